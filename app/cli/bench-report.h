/* What all benchmarks print alike. @frame is NULL for an event. */
#pragma once

#include "batch/bench.h"
#include "cli/command.h"

void sc_print_bench_heading (const char *file, const ScFrame *frame);
/* These two open an object. */
void sc_json_begin_bench (ScJson *json, const char *file, const ScFrame *frame);
void sc_json_begin_side (ScJson *json, const ScSide *side);
/* @timings are ScWorkTimings. */
void sc_print_work_timings (const char *file, const ScFrame *frame, const GArray *timings,
                            bool as_json);
