/* Opens datasets and reads frames in the background, keeping a few and reading ahead in the
 * direction of travel. A failure leaves the current frame in place.
 *
 * Signals: "changed" when the frame or the loading state does; "failed" with a message; "ambiguous"
 * with a file's path and its datasets (a GStrv), when the user must choose; and "grown" with the
 * number of frames that are as before, when following finds more. */
#pragma once

#include "analysis/prepare/preparation.h"
#include "core/event.h"
#include "io/live/receiver.h"
#include "render/picture.h"

/* For an index: the frame of the file that was named. */
#define SC_NAMED_FRAME UINT32_MAX

#define SC_TYPE_SOURCE (sc_source_get_type ())
G_DECLARE_FINAL_TYPE (ScSource, sc_source, SC, SOURCE, GObject)

ScSource *sc_source_new (void);

/* A lone numbered file brings in its siblings. @options may be NULL. This ends following. Of live
 * addresses it only takes the demo's. */
void sc_source_open_all (ScSource *self, const char *const *paths, const ScOpenOptions *options,
                         uint32_t index);
void sc_source_open (ScSource *self, const char *path, uint32_t index);
/* The same at the frame @within that file; past the first of a file that has only one, within its
 * series. The user's geometry and saturation stay. */
void sc_source_open_within (ScSource *self, const char *path, uint32_t within);
/* The same files with other options, at the same frame unless those choose other data. */
void sc_source_reopen (ScSource *self, const ScOpenOptions *options);
/* Another frame of the open dataset. */
void sc_source_seek (ScSource *self, uint32_t index);

/* It stays for every dataset. Shapes that don't fit a frame cause a warning in its header. */
void sc_source_prepare (ScSource *self, const ScPreparation *preparation);
const ScPreparation *sc_source_preparation (ScSource *self);

/* Watches files that may not hold a frame yet, and shows the newest complete one as it arrives,
 * unless the user has gone back from it. NULL @paths are those of the open dataset. */
void sc_source_follow (ScSource *self, const char *const *paths, const ScOpenOptions *options);
void sc_source_stop_following (ScSource *self);
bool sc_source_is_following (ScSource *self);
/* Whether following has found its first complete frame. */
bool sc_source_has_followed (ScSource *self);
/* Why following has no frame to show yet, or NULL. */
const char *sc_source_awaited (ScSource *self);

/* Closes what is open, and takes a live source instead. Its newest image is then the dataset, and
 * while it is paused its history is. Opening anything else disconnects. */
bool sc_source_connect (ScSource *self, const char *address, bool takes_frames,
                        const ScOpenOptions *options, GError **error);
/* Its history stays open. */
void sc_source_disconnect (ScSource *self);
/* NULL unless it is connected. */
ScReceiver *sc_source_receiver (ScSource *self);
/* Whether it is connected, and not paused. */
bool sc_source_is_live (ScSource *self);
void sc_source_pause (ScSource *self, bool is_paused);
/* Asks for the newest image, if that is news. */
void sc_source_catch_up (ScSource *self);
/* The shown frame's, or NULL. */
const ScLiveImage *sc_source_live_image (ScSource *self);
/* Keeps that in the history when others have left it. */
void sc_source_keep_image (ScSource *self);
uint32_t sc_source_kept_count (ScSource *self);
/* Pauses, and goes to the kept image before the shown one, or else the last. */
void sc_source_seek_kept (ScSource *self);

/* A tracker event, if that is what is open; then there is no dataset and no picture. */
const ScEvent *sc_source_event (ScSource *self);
/* These three are NULL until a frame has loaded. */
ScDataset *sc_source_dataset (ScSource *self);
const ScPicture *sc_source_picture (ScSource *self);
const char *const *sc_source_paths (ScSource *self);
/* Those of the open dataset. */
const ScOpenOptions *sc_source_options (ScSource *self);
/* Its frames; while following, up to the newest complete one. */
uint32_t sc_source_count (ScSource *self);
/* Changes when other data are opened, but not when the same are reopened or grow. 0 before the
 * first. */
uint32_t sc_source_document (ScSource *self);

/* The frame that is shown, and the one last asked for. Stepping starts from the second, so that it
 * gets past a frame that cannot be read. */
uint32_t sc_source_index (ScSource *self);
uint32_t sc_source_wanted_index (ScSource *self);

/* Reading ahead doesn't count as loading, but as being busy. */
bool sc_source_is_opening (ScSource *self);
bool sc_source_is_loading (ScSource *self);
bool sc_source_is_busy (ScSource *self);
