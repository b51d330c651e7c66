/* Which frames a run takes. */
#pragma once

#include "batch/scan-spec.h"

/* "A:B", counted from 1 and with both ends. Either may be left out, and "A" is one frame. */
bool sc_parse_frame_range (const char *text, uint32_t count, uint32_t *begin, uint32_t *end,
                           GError **error);

/* Sets the spec's shard from "I/N". For NULL or "auto" it is the task of a Slurm job array, and
 * for NULL outside one, the whole. */
bool sc_parse_shard (const char *text, ScScanSpec *spec, GError **error);
