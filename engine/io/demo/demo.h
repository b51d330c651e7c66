/* Generated datasets, opened as "demo:NAME". */
#pragma once

#include "io/format.h"

#define SC_DEMO_PREFIX "demo:"
#define SC_DEMO_DEFAULT SC_DEMO_PREFIX "crystal"
#define SC_DEMO_CRYSTAL_FRAMES 60
#define SC_DEMO_POWDER_FRAMES 12

ScReader *sc_demo_open (const char *name, GError **error);

/* One frame of a rotating protein crystal. */
ScFrame *sc_demo_crystal (uint32_t index, GError **error);

/* A calibration target of 6 × 6 separate squares, and so 144 corners. */
ScFrame *sc_demo_target (uint32_t index, GError **error);
/* Rings of CeO₂ at 100 mm. The beam starts at (407.25, 388.5), drifts by (0.3, −0.2) pixels a
 * frame, and is not where the header has it. */
ScFrame *sc_demo_powder (uint32_t index, GError **error);
/* The ground of the small cases: pixel i is @base + 5 · (i mod 2). */
ScFrame *sc_demo_background (uint32_t width, uint32_t height, int32_t base, GError **error);

/* Poisson noise on @mean, with broad spots and a few masked pixels. */
ScFrame *sc_demo_noise (uint32_t width, uint32_t height, double mean, uint64_t seed,
                        GError **error);
