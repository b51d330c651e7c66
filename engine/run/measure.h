/* From components to spots: measuring, and the filters. Every engine ends here. */
#pragma once

#include "algorithms/spots/label.h"
#include "run/result.h"

/* Sets the spots of @list, of which the result's engine has measured the @components. Returns each
 * one's ScFate, for g_free(). */
uint8_t *sc_judge_components (const ScResult *result, ScComponents components, ScSpotList *list);

/* The same, measuring them on the host. */
uint8_t *sc_judge_runs (const ScResult *result, ScSpotList *list);

/* Leaves the result only the spots that @fates keep, with a note if a limit on their number bit. */
void sc_keep_spots (ScResult *result, const uint8_t *fates);

/* Makes the result's spots from its mask, on the host, and its time from that of the mask. */
void sc_make_spots (ScResult *result, ScLabelFunc *label);

/* For JSON, and for people. */
const char *sc_fate_name (ScFate fate);
const char *sc_fate_label (ScFate fate);
