/* Generated datasets, opened as "demo:NAME". */
#pragma once

#include "io/format.h"

#define SC_DEMO_PREFIX "demo:"
#define SC_DEMO_DEFAULT SC_DEMO_PREFIX "crystal"
#define SC_DEMO_CRYSTAL_FRAMES 60

ScReader *sc_demo_open (const char *name, GError **error);

/* One frame of a rotating protein crystal. */
ScFrame *sc_demo_crystal (uint32_t index, GError **error);

/* The ground of the small cases: pixel i is @base + 5 · (i mod 2). */
ScFrame *sc_demo_background (uint32_t width, uint32_t height, int32_t base, GError **error);

/* Poisson noise on @mean, with broad spots and a few masked pixels. */
ScFrame *sc_demo_noise (uint32_t width, uint32_t height, double mean, uint64_t seed,
                        GError **error);
