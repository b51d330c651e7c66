/* Opens datasets and reads frames in the background, keeping a few and reading ahead in the
 * direction of travel. A failure leaves the current frame in place.
 *
 * Signals: "changed" when the frame or the loading state does; "failed" with a message; and
 * "ambiguous" with a file's path and its datasets (a GStrv), when the user must choose. */
#pragma once

#include "io/dataset.h"
#include "render/picture.h"

#include <glib-object.h>

/* For an index: the frame of the file that was named. */
#define SC_NAMED_FRAME UINT32_MAX

#define SC_TYPE_SOURCE (sc_source_get_type ())
G_DECLARE_FINAL_TYPE (ScSource, sc_source, SC, SOURCE, GObject)

ScSource *sc_source_new (void);

/* A lone numbered file brings in its siblings. @options may be NULL. */
void sc_source_open_all (ScSource *self, const char *const *paths, const ScOpenOptions *options,
                         uint32_t index);
void sc_source_open (ScSource *self, const char *path, uint32_t index);

/* The same files with other options, at the same frame unless those choose other data. */
void sc_source_reopen (ScSource *self, const ScOpenOptions *options);

/* Another frame of the open dataset. */
void sc_source_seek (ScSource *self, uint32_t index);

/* These two are NULL until a frame has loaded. */
ScDataset *sc_source_dataset (ScSource *self);
const ScPicture *sc_source_picture (ScSource *self);

/* Those of the open dataset. */
const ScOpenOptions *sc_source_options (ScSource *self);

/* The frame that is shown, and the one last asked for. Stepping starts from the second, so that it
 * gets past a frame that cannot be read. */
uint32_t sc_source_index (ScSource *self);
uint32_t sc_source_wanted_index (ScSource *self);

/* Reading ahead doesn't count as loading, but as being busy. */
bool sc_source_is_loading (ScSource *self);
bool sc_source_is_busy (ScSource *self);
