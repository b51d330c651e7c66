/* Runs sides on frames, keeping what can serve the next run: the open engine, the frame on the
 * GPU, the resolution mask. One thread at a time uses a finder. */
#pragma once

#include "run/engine.h"
#include "run/track/seeding.h"

typedef struct ScFinder ScFinder;

/* @threads may be SC_ALL_THREADS. */
ScFinder *sc_finder_new (uint32_t threads);
void sc_finder_free (ScFinder *finder);

/* From now on, a run that only changes filters takes the last run's mask, and that mask's time. */
void sc_finder_reuse_masks (ScFinder *finder);

/* After a failure the next run starts the engine afresh. */
ScResult *sc_finder_run (ScFinder *finder, const ScSide *side, const ScFrame *frame,
                         GError **error);

/* A long seeding fails early once @overtaken, which is borrowed and may be NULL, is cancelled. */
void sc_finder_heed (ScFinder *finder, GCancellable *overtaken);
ScSeeding *sc_finder_seed (ScFinder *finder, const ScSide *side, const ScEvent *event,
                           GError **error);
/* On the side's engine, or on the CPU if that is foreign. */
bool sc_finder_fit (ScFinder *finder, const ScSide *side, ScFitRequest *request, GError **error);
/* Whether the side can take a frame that is still compressed. */
bool sc_side_takes_packed (const ScSide *side);

/* The engine decodes it. The result has spots and a count of strong pixels, but no mask, and its
 * frame no pixels. */
ScResult *sc_finder_run_packed (ScFinder *finder, const ScSide *side, const ScPacked *packed,
                                GError **error);

/* Times one read of the frame by the side's engine: the floor under any finder. */
bool sc_finder_time_read (ScFinder *finder, const ScSide *side, const ScFrame *frame, double *ms,
                          GError **error);

/* A separate, instrumented run of a result whose side has waves and runs kernels, watching pixel
 * (@x, @y). */
bool sc_instrument (const ScResult *result, uint32_t x, uint32_t y, ScInstruments *instruments,
                    GError **error);

/* What the reference finds with a result's frame and settings. */
ScResult *sc_find_reference (const ScResult *result, GError **error);

/* Whether the side's engine starts, and its settings suit the frame. */
bool sc_side_check_frame (const ScSide *side, const ScFrame *frame, GError **error);

/* One run on all threads. */
ScResult *sc_find (const ScSide *side, const ScFrame *frame, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ScFinder, sc_finder_free)
