/* A frame described for people, the same in the window and on the command line. */
#pragma once

#include "io/dataset.h"

#define SC_N_FACTS 19

/* @key is its name in JSON. */
typedef struct
{
  const char *key, *label;
  double value; /* NAN if it isn't stated */
} ScFact;

/* Fills SC_N_FACTS. */
void sc_frame_facts (const ScDataset *dataset, uint32_t index, const ScFrame *frame,
                     ScFrameTotals totals, ScFact *facts);

/* The file, the facts, and where the mask and the saturation value came from. */
ScHeader *sc_frame_summary (const ScDataset *dataset, uint32_t index, const ScFrame *frame,
                            ScFrameTotals totals);

/* From the header, in seconds; NAN if it doesn't say. */
double sc_frame_exposure (const ScFrame *frame);
