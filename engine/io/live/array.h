/* The pixels of a stream's message, as they were sent. */
#pragma once

#include "io/hdf5/chunk.h"
#include "io/live/cbor.h"
#include "io/samples.h"

/* Starts zeroed. */
typedef struct
{
  GBytes *bytes;
  uint32_t width, height;
  ScSampleType type;
  ScCodec codec;
} ScLiveArray;

/* Checks every stated size, but decompresses nothing. */
bool sc_live_array_parse (const ScCbor *cbor, const ScCborItem *item, ScLiveArray *array,
                          GError **error);
/* Holds a reference to a frame of whole numbers. */
ScLiveArray sc_live_array_of_frame (const ScFrame *frame);
ScFrame *sc_live_array_decode (const ScLiveArray *array, const ScMarkers *markers, GError **error);
void sc_live_array_clear (ScLiveArray *array);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (ScLiveArray, sc_live_array_clear)
