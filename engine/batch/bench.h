/* Times a side on a frame, beside the floor of reading that frame once. */
#pragma once

#include "core/event.h"
#include "io/dataset.h"
#include "run/result.h"

typedef struct
{
  double threshold_ms, total_ms, floor_ms; /* medians */
  uint32_t runs;
  uint32_t threads; /* 1 for an engine that takes no more */
  uint32_t waves, strong_pixels, spots;
} ScTiming;

typedef struct
{
  double frames_per_s;
  double floor_frames_per_s; /* of only reading the compressed chunks, with as many threads; NAN if
                                the frames don't travel so */
  double chunk_bytes;        /* of the first frame, likewise */
  double picture_ms;         /* from sending a live message to its picture; else NAN */
  uint32_t frames, workers;  /* the frames that were timed */
  uint32_t strong_pixels, spots; /* of the first frame */
} ScThroughput;

/* Streams the dataset round and round for a few seconds. Timing starts a second after the first
 * result. */
bool sc_bench_stream (const ScSide *side, ScDataset *dataset, uint32_t threads,
                      ScThroughput *throughput, GError **error);

/* The same for copies of @frame that are sent over loopback as fast as they are taken. The floor is
 * the rate of a client that only receives them. */
bool sc_bench_live (const ScSide *side, const ScFrame *frame, uint32_t threads,
                    ScThroughput *throughput, GError **error);

/* Runs rotate over copies of the frame, so that no cache holds the one being read. */
bool sc_bench (const ScSide *side, const ScFrame *frame, uint32_t threads, ScTiming *timing,
               GError **error);

typedef struct
{
  ScSide side;
  const char *name, *work; /* the second is translated */
  double ms, floor_ms; /* medians; the floor is one read of the input, or NAN where that is tiny */
  double seeds;        /* NAN unless it is seeding */
  uint32_t threads;
} ScWorkTiming;

/* Appends ScWorkTimings for seeding the event, and for each kind of fit. */
bool sc_bench_tracker (const ScSide *side, const ScEvent *event, uint32_t threads, GArray *timings,
                       GError **error);

/* Up to a NULL. */
extern const char *const sc_benched_operations[];

/* Times the operation that has this @index in that list. */
bool sc_bench_operation (const ScSide *side, uint32_t index, const ScFrame *frame, uint32_t threads,
                         ScWorkTiming *timing, GError **error);
