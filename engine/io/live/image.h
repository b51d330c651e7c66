/* One exposure as it arrived, still compressed. Immutable once a receiver has shared it. */
#pragma once

#include "io/live/array.h"
#include "io/live/series.h"

typedef struct
{
  char *name; /* may be NULL */
  ScLiveArray array;
} ScLiveChannel;

typedef struct
{
  ScLiveSeries *series;
  uint32_t id;      /* within its series, from 0 */
  uint64_t arrival; /* how many the receiver had before it */
  size_t bytes;     /* that it keeps in memory */
  ScLiveChannel channels[SC_MAX_CHANNELS];
  uint32_t n_channels;
  GArray *spots; /* of ScSentSpot, or NULL */
} ScLiveImage;

/* These two have no series yet. @usual_id is for a message that states none. */
ScLiveImage *sc_live_image_parse (const ScCbor *message, uint32_t usual_id, GError **error);
ScLiveImage *sc_live_image_of_frame (const ScFrame *frame, uint32_t id);
ScLiveImage *sc_live_image_ref (const ScLiveImage *image);
void sc_live_image_unref (ScLiveImage *image);
/* An array that holds references to images. */
GPtrArray *sc_live_images_new (void);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ScLiveImage, sc_live_image_unref)
