/* The definitions of classic and the dispersion finders once more, with a knob on each step. It
 * shares no code with the engines. With all knobs at 0 it gives the reference's mask. */
#pragma once

#include "algorithms/spots/params.h"
#include "core/frame.h"

/* A stage is one of classic's passes; or the dispersion test, the erosion and the background. */
#define SC_MODEL_STAGES 3U

typedef enum
{
  /* Pixels that a stage's window reaches further to the left, right, top and bottom. */
  SC_KNOB_REACH,
  /* Bits for n, S and Q that treat the centre the other way. */
  SC_KNOB_CENTRE = SC_KNOB_REACH + 4 * SC_MODEL_STAGES,
  SC_KNOB_EROSION_SHAPE, /* 1 a diamond, 2 a cross, 3 a disc */

  /* Tiles, across and then down; and by how much their halos are short on each side. */
  SC_KNOB_PERIOD,
  SC_KNOB_PHASE = SC_KNOB_PERIOD + 2,
  SC_KNOB_SHORT = SC_KNOB_PHASE + 2,
  SC_KNOB_UNCUT_STAGES = SC_KNOB_SHORT + 4,

  /* Each is an ScReading. */
  SC_KNOB_MASKED,
  SC_KNOB_SATURATED,
  SC_KNOB_NEGATIVE,
  SC_KNOB_ZERO,
  SC_KNOB_AS_NUMBER,   /* for SC_READ_AS_NUMBER */
  SC_KNOB_WINDOW_ONLY, /* those readings leave the tested pixel alone */
  SC_KNOB_BORDER,      /* an ScBorderRule */
  SC_KNOB_ERODED_BY,   /* bits: 1 masked pixels, 2 the border */
  SC_KNOB_NEEDS_WHOLE, /* bits: a window must have no 1 masked pixel, 2 border */

  SC_KNOB_TIES,     /* ScConditions that take equality the other way */
  SC_KNOB_LEFT_OUT, /* ScConditions */
  SC_KNOB_FORMULA,  /* an ScFormula */
  SC_KNOB_COUNT,    /* added to n */
  /* Added to the settings. */
  SC_KNOB_THRESHOLD,
  SC_KNOB_SIGMA,
  SC_KNOB_SIGMA_BACKGROUND,
  SC_KNOB_GAIN,
  SC_KNOB_LEAST_COUNT,

  SC_KNOB_FLOW, /* an ScFlow */

  /* Each is an ScNarrowType. */
  SC_KNOB_INPUT,
  SC_KNOB_SQUARE,
  SC_KNOB_COUNTS,
  SC_KNOB_SUM,
  SC_KNOB_SQUARES,
  SC_KNOB_PRODUCTS,
  SC_KNOB_WHOLE_DIVISION, /* bits: 1 the mean, 2 the variance, 4 its root, 8 the last test's mean */
  SC_N_KNOBS,
} ScKnob;

typedef enum
{
  SC_READ_AS_DEFINED,
  SC_READ_AS_MASKED,
  SC_READ_AS_STRONG,
  SC_READ_AS_NUMBER,
} ScReading;

typedef enum
{
  SC_BORDER_CUT,
  SC_BORDER_ZERO,
  SC_BORDER_REPEAT,
  SC_BORDER_MIRROR,
  SC_BORDER_REFLECT, /* about the outermost pixel */
  SC_BORDER_WRAP,
  SC_BORDER_NEXT_ROW,
  SC_N_BORDER_RULES,
} ScBorderRule;

typedef enum
{
  SC_CONDITION_THRESHOLD = 1,
  SC_CONDITION_BRIGHT = 2,
  SC_CONDITION_DISPERSED = 4,
  SC_CONDITION_COUNT = 8,
  SC_CONDITION_SIGN = 16,
} ScCondition;

typedef enum
{
  SC_FORMULA_AS_DEFINED,
  SC_FORMULA_OTHER_DIVISOR, /* of the variance: n − 1 for n, or n for n − 1 */
  SC_FORMULA_N_THROUGHOUT,
  SC_FORMULA_N_IN_ROOT,
  SC_FORMULA_EITHER, /* of the two tests */
  SC_FORMULA_POISSON,
  SC_FORMULA_NO_ROOT,
  SC_FORMULA_NO_MEAN,     /* is taken from the pixel */
  SC_FORMULA_MEAN_SQUARE, /* for the variance */
  SC_FORMULA_ABOVE_MEAN,  /* is what the threshold is set against */
} ScFormula;

typedef enum
{
  SC_FLOW_AS_DEFINED,
  SC_FLOW_ONE_PASS,
  SC_FLOW_THREE_PASSES,
  SC_FLOW_RETESTED,   /* the first pass's pixels must pass the second */
  SC_FLOW_FIRST_ZERO, /* they count as 0 in it */
  SC_FLOW_FIRST_LOST, /* they are left out of the result */
  SC_FLOW_SIBLING,
  SC_FLOW_NO_EROSION,
  SC_FLOW_ERODED_TWICE,
  SC_FLOW_DILATED,
  SC_FLOW_GIVES_CORE,
  SC_FLOW_GIVES_DISPERSED,
  SC_FLOW_BACKGROUND_OF_ALL,
  SC_FLOW_BACKGROUND_OF_QUIET,
  SC_FLOW_BACKGROUND_OF_CORE,
  SC_FLOW_TESTS_DISPERSED,
  SC_FLOW_TESTS_ALL,
  SC_FLOW_FIRST_MEAN,    /* the last test takes the first stage's */
  SC_FLOW_STARTS_STRONG, /* the first stage has the plain finder's two tests */
} ScFlow;

typedef enum
{
  SC_TYPE_WIDE,
  SC_TYPE_INT8,
  SC_TYPE_UINT8,
  SC_TYPE_INT16,
  SC_TYPE_UINT16,
  SC_TYPE_INT32,
  SC_TYPE_UINT32,
  SC_TYPE_CLAMPED = SC_TYPE_UINT32, /* added to one of those */
  SC_TYPE_INT64 = 2 * SC_TYPE_CLAMPED + 1,
  SC_TYPE_HALF,
  SC_TYPE_FLOAT,
  SC_N_NARROW_TYPES,
} ScNarrowType;

typedef struct
{
  double at[SC_N_KNOBS];
} ScKnobs;

static inline bool
sc_model_serves (const ScFindParams *params)
{
  return params->method == SC_METHOD_CLASSIC || params->method == SC_METHOD_DISPERSION;
}

/* The reach of a stage's window as defined, or −1 if there is no such stage. */
int32_t sc_model_reach (const ScFindParams *params, uint32_t stage);

/* Decides a @region of the frame into a byte for each of its pixels. @margins, unless it is NULL,
 * gets each one's statistic over its limit, less 1. */
void sc_model_run (const ScFindParams *params, const ScKnobs *knobs, const ScFrame *frame,
                   ScRegion region, uint8_t *strong, float *margins);
