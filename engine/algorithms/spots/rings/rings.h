/* The finders that take a threshold from each ring about the beam. See docs/algorithms.md. */
#pragma once

#include "algorithms/spots/method.h"

extern const ScAlgorithm sc_peakfinder8_algorithm, sc_adaptive_algorithm;

/* Measures the components that have a seed and pass the size filter; for g_free(). */
ScPeak *sc_measure_peaks (const ScFindTask *task, const ScMask *strong, const ScRingLevel *levels,
                          const ScSpotSums *sums, uint32_t count);

/* For both settings tables. */
void sc_resolve_beam (const ScFrame *frame, ScSettings *settings);
bool sc_describe_rings (const ScSettings *settings, ScRingKind kind, ScFindParams *params,
                        GError **error);
