/* Runs one or two sides over many frames as fast as they can be read.
 *
 * Each worker thread has finders and a reader of its own, and on a GPU its own stream and pinned
 * buffer, so one frame is read while another is uploaded and a third is searched. For one side,
 * frames that are one bitshuffle+LZ4 chunk travel compressed. Plain "cuda" uses every GPU. */
#pragma once

#include "find/finder.h"
#include "prepare/preparation.h"

/* Gets a frame's result for each side, or NULL and its error, which names the file. Workers call it
 * at once, in no fixed order. A lone result may lack masks and pixels. Returning false ends the
 * stream. */
typedef bool (*ScStreamFunc) (uint32_t index, ScResult *const *results, const GError *error,
                              void *data);

typedef struct
{
  ScDataset *dataset;
  ScSide side;
  uint32_t first, count; /* past the last frame it goes on from the dataset's first */
  uint32_t threads;      /* may be SC_ALL_THREADS */
  ScStreamFunc found;
  void *data;

  /* These may be left zero. */
  const ScSide *second;
  ScPreparation preparation;
  bool (*skips) (uint32_t index, void *data);
  size_t frame_pixels; /* for keeping all workers' frames within a bound on memory */
} ScStream;

uint32_t sc_stream_workers (const ScStream *stream);
void sc_stream_run (const ScStream *stream);
