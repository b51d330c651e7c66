/* Why one side found a pixel strong or not. */
#pragma once

#include "explain/window.h"
#include "find/engine.h"
#include "io/json.h"

/* What the reference does with a pixel of the window. */
typedef enum
{
  SC_CELL_COUNTED = '.',
  SC_CELL_OUTSIDE = ' ',
  SC_CELL_MASKED = 'M',
  SC_CELL_SATURATED = 'S',
  SC_CELL_FIRST_PASS = '1', /* left out of the second pass */
  SC_CELL_CENTRE = '@',
} ScCell;

typedef struct
{
  ScResult *result;
  uint32_t x, y;
  char cells[SC_CLASSIC_WINDOW][SC_CLASSIC_WINDOW + 1]; /* rows of ScCell, as strings */
  ScPixelTest reference[2]; /* for each pass, with the side's settings */
  bool probed;
  ScKernelProbe kernel[2];
  int32_t differing_pass;    /* of the first sum that differs, or −1 */
  const char *differing_sum; /* "n", "S" or "Q" */
  char *fate;                /* what the side made of it, for people */
  const char *filter;        /* the setting that removed its spot, or NULL */
} ScExplanation;

/* For a side that runs kernels, this runs them once more. */
ScExplanation *sc_explain (const ScResult *result, uint32_t x, uint32_t y, GError **error);
void sc_explanation_free (ScExplanation *self);

/* The pixel and its value. */
void sc_explanation_append_heading (const ScExplanation *self, GString *text);

/* Sides A and B, in lines for a fixed-width font. The window itself is left to the caller. */
void sc_explanations_append (const ScExplanation *const *sides, GString *text);

/* Adds its keys to an open object. */
void sc_explanation_json (const ScExplanation *self, ScJson *json);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ScExplanation, sc_explanation_free)
