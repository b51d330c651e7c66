/* The tuned dispersion test on narrow sums, once for each instruction set. */
#pragma once

#include "algorithms/spots/dispersion/rule.h"

#include <stdalign.h>

#define SC_NARROW_WORDS 16 /* mask words, of 64 pixels each */
#define SC_NARROW_MARGIN 16
#define SC_NARROW_COLUMNS (SC_NARROW_WORDS * 64 + 2 * SC_NARROW_MARGIN)

/* Per-column sums over the window's rows. The strip's first pixel is column SC_NARROW_MARGIN. */
typedef struct
{
  alignas (64) uint32_t counted[SC_NARROW_COLUMNS];
  alignas (64) uint32_t squares[SC_NARROW_COLUMNS];
} ScNarrowStrip;

/* What float32 can say of 64 pixels. */
typedef struct
{
  uint64_t valid;    /* only for the extended finder, like the next */
  uint64_t sure;     /* dispersed, given a min_local that they meet */
  uint64_t doubtful; /* they need the exact test; all others fail it */
} ScNarrowVerdict;

typedef struct
{
  /* Adds @entering to @count columns from @column on, and takes @leaving away. */
  void (*slide) (ScNarrowStrip *strip, uint32_t column, uint32_t count, uint32_t cap,
                 const int32_t *entering, const int32_t *leaving);

  /* Screens @n_words · 64 pixels of @row. As many of @next are fetched meanwhile, since sliding is
   * too quick to hide that. */
  void (*screen) (const ScNarrowStrip *strip, const int32_t *row, const int32_t *next,
                  uint32_t n_words, const ScDispersionParams *params, const ScNarrowRule *rule,
                  bool extended, ScNarrowVerdict *verdicts);
} ScNarrowOps;

extern const ScNarrowOps sc_narrow_portable, sc_narrow_avx2, sc_narrow_avx512;
