/* Side A against side B on one frame. Immutable and shared between threads. */
#pragma once

#include "run/result.h"

typedef enum
{
  SC_MATCH_SAME,    /* equal pixel sets */
  SC_MATCH_CHANGED, /* overlapping, but other pixels */
  SC_MATCH_ONLY_A,
  SC_MATCH_ONLY_B,
  SC_MATCH_PIXELS, /* differing pixels that are in no spot of either side */
  SC_N_MATCHES,
} ScMatch;

/* A spot that one side lacks, a group of changed spots, or a patch of stray pixels. */
typedef struct
{
  ScMatch kind;
  double x, y;
  uint32_t spots[SC_N_SIDES], pixels[SC_N_SIDES];
  double intensity[SC_N_SIDES];
} ScDifference;

typedef struct
{
  ScResult *results[SC_N_SIDES];
  bool agree;        /* equal masks and spot lists; if a side has no mask, every spot matched */
  bool is_tuning;    /* the settings differ, and no engine is faulty or foreign: every difference is
                        the settings' doing */
  ScMask *differing; /* NULL unless both sides have a mask */
  double offset_x, offset_y; /* the median of B − A over spots matched by position, or NAN */
  uint32_t differing_pixels;
  uint32_t
      excused; /* spots that are too weak for the other side's capped list; they are in no count */
  uint32_t counts[SC_N_MATCHES]; /* a changed group counts once */
  uint8_t *matches[SC_N_SIDES];  /* an ScMatch for each spot */
  ScDifference *differences;     /* spots first, each part from top to bottom */
  uint32_t n_differences;
} ScComparison;

ScComparison *sc_compare (const ScResult *a, const ScResult *b);
ScComparison *sc_comparison_ref (const ScComparison *comparison);
void sc_comparison_unref (ScComparison *comparison);

/* 100 · matched / the larger spot count. */
double sc_comparison_agreement (const ScComparison *comparison);

/* A's time over B's. */
double sc_comparison_speedup (const ScComparison *comparison);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ScComparison, sc_comparison_unref)
