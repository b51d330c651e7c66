/* What the soaks share. SPOTCHECK_SOAK gives their seconds and SPOTCHECK_SEED their seed; by
 * default they take a fixed number of steps. */
#pragma once

#include "pipeline/pipeline.h"
#include "support/support.h"

extern ScRandom soak_random;

/* Whether to take step @step. It also checks that memory has stopped growing. */
bool soak_goes_on (uint32_t step, uint32_t usual_steps);

uint32_t below (uint32_t limit);
#define ANY(array) ((array)[below (G_N_ELEMENTS (array))])

/* Frames, a series with a bad file, events, and a file that is not there. */
const char *any_document (void);
/* Among them the GPU, if there is one. */
const char *any_engine (void);
/* Moves one of a side's settings within its slider. */
void change_any_setting (ScSide *side);

/* At any time: what is drawn is of the open document, and a verdict is about the present sides. */
/* A trial is compared also for overtaken settings. */
void assert_not_stale (ScPipeline *pipeline, bool is_trial);
/* When it is idle: each side has what a fresh run gives. Returns how many spots or seeds A has. */
uint32_t assert_up_to_date (ScPipeline *pipeline);
