/* A partition in words, and what a frame leaves untried in a kernel. */
#pragma once

#include "algorithms/spots/waves.h"
#include "core/frame.h"
#include "core/number.h"
#include "io/json.h"

/* For JSON, and for people. */
const char *sc_stage_name (ScStage stage);
const char *sc_stage_label (ScStage stage);

/* "64–94", or "-" for none. */
ScNumberText sc_rows_text (ScRows rows);

/* An object with [begin, end) for each stage. */
void sc_json_stage_rows (ScJson *json, const char *key, const ScRows *rows);

/* Rows decided by the main loop, in all waves. */
uint32_t sc_main_rows (ScPartition partition);

/* Sentences. @totals may be NULL, and the partition's width 0, if there is no frame. */
GStrv sc_coverage_warnings (ScPartition partition, const ScFrameTotals *totals);
