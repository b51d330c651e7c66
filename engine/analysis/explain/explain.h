/* Why one side found a pixel strong or not. */
#pragma once

#include "io/json.h"
#include "run/engine.h"

/* What the reference does with a pixel of the window. */
typedef enum
{
  SC_CELL_COUNTED = '.',
  SC_CELL_OUTSIDE = ' ',
  SC_CELL_MASKED = 'M',
  SC_CELL_SATURATED = 'S',
  SC_CELL_FIRST_PASS = '1', /* left out because of an earlier pass or round */
  SC_CELL_CENTRE = '@',
} ScCell;

#define SC_MAX_PASSES 2
#define SC_MAX_FIGURES 6

/* Texts are untranslated. */
typedef struct
{
  const char *key, *label;
  double value; /* NAN where it is undefined */
} ScFigure;

/* One test of a pixel, taken apart. Texts are untranslated. */
typedef struct
{
  const char *title;
  uint32_t halo;   /* of its window */
  uint32_t n_sums; /* how many of n, S and Q it uses */
  ScMoments around;
  ScFigure figures[SC_MAX_FIGURES + 1]; /* up to one without a key */
  bool strong;                          /* it passed */
  const char *outcome, *outcome_label;  /* why, or the first condition that it failed */
} ScStep;

typedef struct
{
  ScResult *result;
  uint32_t x, y;
  int32_t value; /* as finders see it */
  uint32_t reach;
  GStrv cells; /* rows of ScCell, up to @reach from the pixel */
  uint32_t n_passes;
  ScStep reference[SC_MAX_PASSES]; /* with the side's settings */

  bool probed;
  bool reached[SC_MAX_PASSES];
  ScStep kernel[SC_MAX_PASSES];
  int32_t differing_pass;    /* of the first sum that differs, or −1 */
  const char *differing_sum; /* "n", "S" or "Q" */

  const char *fate;   /* what the side made of it, for JSON */
  char *fate_text;    /* and for people */
  const char *filter; /* the setting that removed its spot, or NULL */
} ScExplanation;

/* For a side that runs kernels, this runs them once more. */
ScExplanation *sc_explain (const ScResult *result, uint32_t x, uint32_t y, GError **error);
void sc_explanation_free (ScExplanation *self);

/* The pixel and its value. */
void sc_explanation_append_heading (const ScExplanation *self, GString *text);

/* Sides A and B, which may be NULL, in lines for a fixed-width font. The window itself is left to
 * the caller. */
void sc_explanations_append (const ScExplanation *const *sides, GString *text);

/* Adds its keys to an open object. */
void sc_explanation_json (const ScExplanation *self, ScJson *json);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ScExplanation, sc_explanation_free)
