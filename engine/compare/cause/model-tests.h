/* The model's arithmetic: narrow types, and the tests of one pixel. */
#pragma once

#include "compare/cause/model.h"

/* The settings, with the knobs on them. */
typedef struct
{
  double threshold, sigma, sigma_background, gain, least_count;
  uint32_t ties, left_out, division;
  ScFormula formula;
  ScNarrowType products;
} ScModelRule;

typedef struct
{
  double n, sum, squares;
} ScModelWindow;

ScModelRule sc_model_rule (const ScFindParams *params, const ScKnobs *knobs);
double sc_narrowed (double value, ScNarrowType type);
int64_t sc_narrowed_whole (int64_t value, ScNarrowType type);

/* Each lowers *@margin to that of its own conditions. */
bool sc_model_passes_classic (const ScModelRule *rule, double value, ScModelWindow window,
                              float *margin);
bool sc_model_is_dispersed (const ScModelRule *rule, ScModelWindow window, float *margin);
bool sc_model_passes_plain (const ScModelRule *rule, double value, ScModelWindow window,
                            float *margin);
bool sc_model_passes_extended (const ScModelRule *rule, double value, ScModelWindow background,
                               float *margin);
