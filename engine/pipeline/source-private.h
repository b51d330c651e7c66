/* For the files that make up ScSource. */
#pragma once

#include "pipeline/picture-cache.h"
#include "pipeline/source.h"
#include "pipeline/worker.h"

typedef struct
{
  bool on;
  bool stays; /* at the wanted frame, once the paths are open again */
  ScWorker *worker;
  guint timer;
  uint32_t complete; /* frames; 0 until the first look */
  GStrv paths;       /* to be opened once they hold a frame, or NULL */
  ScOpenOptions options;
  char *awaited;
} ScFollowing;

typedef struct
{
  ScReceiver *receiver;
  ScLiveAddress address;
  bool is_paused;
  uint64_t next_arrival; /* earlier images are no news */
  GPtrArray *kept;
} ScWatching;

struct _ScSource
{
  GObject parent;
  ScWorker *worker;
  uint32_t opens; /* requests to open, ever */
  bool opening;

  GStrv paths;
  ScOpenOptions options;
  ScDataset *dataset;
  ScEvent *event;
  uint32_t document;
  ScPreparation preparation;
  uint32_t revision; /* changes when the cached pictures no longer hold */

  ScPictureCache cache;
  ScFrame
      *unmasked; /* the last one read for showing, which saves reading it again for a new mask */
  ScPicture *picture;
  uint32_t index, wanted_index;
  bool waiting;      /* for the wanted frame */
  int32_t direction; /* the last step; 0 stops reading ahead */
  ScFollowing following;
  ScWatching watching;
};

/* Reading one frame, and first opening its dataset if there are @paths. */
typedef struct
{
  GStrv paths;
  ScOpenOptions options;
  uint32_t within; /* added to the named frame */
  ScPreparation preparation;
  GCancellable *cancellable;
  uint32_t opens, revision, end;
  bool ahead;

  ScDataset *dataset;
  uint32_t index;
  ScFrame *unmasked; /* may be there from the start */
  ScPicture *picture;
  ScEvent *event; /* instead of all those */
  GStrv choices;
  GError *error;
} ScLoad;

void sc_load_work (void *load, GCancellable *cancellable);
void sc_load_free (void *load);

/* Makes @dataset the open one, with nothing cached. Takes @paths. */
void sc_source_adopt (ScSource *self, ScDataset *dataset, GStrv paths,
                      const ScOpenOptions *options);
/* Forgets the cached pictures, and any that are being made. */
void sc_source_invalidate (ScSource *self);
/* Asks for a frame, even if it was the last one asked for. */
void sc_source_want (ScSource *self, uint32_t index);
/* It ends watching too. */
void sc_source_end_following (ScSource *self);

void sc_source_end_watching (ScSource *self);
/* Shows the live images again, with other @options. */
void sc_source_reopen_live (ScSource *self, const ScOpenOptions *options);
