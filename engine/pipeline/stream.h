/* Runs a side over many frames as fast as they can be read.
 *
 * Each worker thread has a finder of its own, and on a GPU its own stream and pinned buffer, so one
 * frame is read while another is uploaded and a third is searched. Frames that are one
 * bitshuffle+LZ4 chunk travel compressed. Plain "cuda" uses every GPU. */
#pragma once

#include "find/finder.h"
#include "io/dataset.h"

/* Gets each frame's result or its error, which names the file. It is called by one worker at a
 * time, in no fixed order. The result may lack masks and pixels. Returning false ends the stream.
 */
typedef bool (*ScStreamFunc) (uint32_t index, const ScResult *result, const GError *error,
                              void *data);

typedef struct
{
  ScDataset *dataset;
  ScSide side;
  uint32_t first, count; /* past the last frame it goes on from the dataset's first */
  uint32_t threads;      /* may be SC_ALL_THREADS */
  ScStreamFunc found;
  void *data;
} ScStream;

uint32_t sc_stream_workers (const ScStream *stream);
void sc_stream_run (const ScStream *stream);
