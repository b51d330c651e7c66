/* Runs one or two sides over many frames as fast as they can be read.
 *
 * Each worker thread has runners and a reader of its own, and on a GPU its own stream and pinned
 * buffer, so one frame is read while another is uploaded and a third is searched. For one side,
 * frames that are one bitshuffle+LZ4 chunk travel compressed. Plain "cuda" uses every GPU. */
#pragma once

#include "analysis/prepare/preparation.h"
#include "run/runner-pair.h"

/* What became of one frame. */
typedef struct
{
  ScDataset *dataset;
  uint32_t index;
  ScResult *results[SC_N_SIDES]; /* a lone one may lack masks and pixels */
  GError *error;                 /* or NULL; it names the file */
  int32_t failed_side;           /* whose error that is, or −1 if the frame could not be read */
} ScStreamed;

/* Workers call it at once, in no fixed order. Returning false ends the stream. */
typedef bool (*ScStreamFunc) (const ScStreamed *frame, void *data);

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
  /* For frames that are yet to arrive: waits for a dataset of one frame, which the stream takes, or
   * returns NULL at the end. Then @dataset and @first are not used, and @count only limits the
   * workers. */
  ScDataset *(*next) (void *data);
  size_t frame_pixels; /* for keeping all workers' frames within a bound on memory */
  bool needs_pixels;   /* and masks, so no frame travels compressed */
} ScStream;

uint32_t sc_stream_workers (const ScStream *stream);
/* With fewer workers, if there are not enough threads to be had. */
void sc_stream_run (const ScStream *stream);
