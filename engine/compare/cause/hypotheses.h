/* The changes to a definition that a refit tries, one step at a time. */
#pragma once

#include "compare/cause/cause.h"
#include "compare/cause/model.h"

typedef struct
{
  ScKnobs knobs;
  ScFamily family;
  char text[300];

  /* For a threshold that is still to be fitted, its knob, its setting and that one's value. */
  ScKnob free_knob;
  const char *setting; /* or NULL */
  double usual;

  uint32_t wrong; /* the pixels that it leaves so */
} ScHypothesis;

/* Of ScHypothesis, the plainest first. @seams has the tiles that were stated or measured. */
GArray *sc_hypotheses_new (const ScFindParams *params, const ScFrame *frame, const ScSketch *seams,
                           uint32_t n_seams);
/* Gives a free threshold its @value. */
void sc_hypothesis_settle (ScHypothesis *hypothesis, double value);
/* What can be drawn of it, about a wrong pixel. */
ScSketch sc_hypothesis_sketch (const ScHypothesis *hypothesis, const ScFindParams *params,
                               ScPoint pixel);
