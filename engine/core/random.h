/* Seeded random numbers that are the same on every machine (SplitMix64). */
#pragma once

#include <stdint.h>

typedef struct
{
  uint64_t state;
} ScRandom;

uint64_t sc_random_bits (ScRandom *random);

/* An independent stream for each @seed and @stream. */
ScRandom sc_random_new (uint64_t seed, uint64_t stream);

/* In (0, 1). */
double sc_random_uniform (ScRandom *random);

uint32_t sc_random_below (ScRandom *random, uint32_t limit);

int32_t sc_random_poisson (ScRandom *random, double mean);
