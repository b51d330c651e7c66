/* The classic test on single pixels, taken apart. Frames here are as finders see them. */
#pragma once

#include "algorithms/spots/classic/rule.h"
#include "core/frame.h"
#include "core/mask.h"

/* The largest value whose square fits 32 bits. */
#define SC_LARGEST_32_BIT_ROOT 46340

/* Why a pixel is strong, or the first condition that it fails. */
typedef enum
{
  SC_TEST_STRONG,
  SC_TEST_SATURATED,
  SC_TEST_ALREADY_STRONG,
  SC_TEST_MASKED,
  SC_TEST_COUNT,
  SC_TEST_FEW_NEIGHBOURS,
  SC_TEST_BELOW_MEAN,
  SC_TEST_SNR,
} ScOutcome;

typedef struct
{
  int32_t value;
  ScMoments around;
  double mean, deviation, snr; /* NAN where they are undefined */
  double margin;               /* the SNR less the setting */
  ScOutcome outcome;

} ScPixelTest;

/* @first is the first pass's mask for the second pass, and NULL for the first. */
ScPixelTest sc_test_pixel (const ScFrame *frame, const ScMask *first, ScClassicParams params,
                           uint32_t x, uint32_t y);

static inline bool
sc_outcome_is_strong (ScOutcome outcome)
{
  return outcome <= SC_TEST_ALREADY_STRONG;
}
