/* What a diagnosis concludes. */
#pragma once

#include "core/error.h"
#include "core/pixel.h"
#include "core/vector.h"

typedef enum
{
  SC_FAMILY_RACE,
  SC_FAMILY_STATE,
  SC_FAMILY_POSITION,
  SC_FAMILY_COVERAGE,
  SC_FAMILY_DECISION,
  SC_FAMILY_WINDOW,
  SC_FAMILY_STAGES,
  SC_FAMILY_ARITHMETIC,
  SC_FAMILY_MASKING,
  SC_FAMILY_PARTITION,
} ScFamily;

/* From the weakest. */
typedef enum
{
  SC_LEVEL_NONE,
  SC_LEVEL_EVIDENCE,  /* the wrong pixels have a property far more often than chance */
  SC_LEVEL_PROBE,     /* an experiment on the side showed it */
  SC_LEVEL_PARTIAL,   /* a hypothesis removes most of them */
  SC_LEVEL_EXACT,     /* it reproduces the mask on this frame */
  SC_LEVEL_CONFIRMED, /* and predicts the side on a second */
} ScCertainty;

#define SC_SKETCH_REACH 18

/* What can be drawn of a cause. Zeroed, it is nothing. */
typedef struct
{
  uint32_t periods[2], phases[2]; /* of seams, across and down */
  ScRegion region;
  bool is_rim; /* it is what lies outside the region */
  bool has_move;
  ScPoint from, to; /* of one pixel */
  /* The window that the side uses, about pixel @from: a bit for each column of each row. */
  uint32_t right_reach;
  uint64_t window[2 * SC_SKETCH_REACH + 1];
} ScSketch;

/* A plain value, whose level is SC_LEVEL_NONE if there is none. */
typedef struct
{
  ScFamily family;
  ScCertainty level;
  char text[600];
  ScSketch sketch;
} ScCause;

ScCause sc_cause (ScFamily family, ScCertainty level, const char *format, ...) G_GNUC_PRINTF (3, 4);
void sc_cause_append (ScCause *cause, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* For JSON, and for people. */
const char *sc_family_name (ScFamily family);
const char *sc_level_name (ScCertainty level);
const char *sc_level_label (ScCertainty level);
