/* The kinds of benchmark besides finding spots. bench.c chooses among them. */
#pragma once

#include "cli/command.h"

/* --read. */
ScExit sc_bench_reading (const ScOptions *options, uint32_t threads, GError **error);
/* --stream, on the subject's dataset, or on copies of @frame if that is tiled or stands alone; or
 * --live, on @frame. */
bool sc_bench_streaming (const ScSubject *subject, const ScFrame *frame, const ScSide *sides,
                         uint32_t count, uint32_t threads, bool is_live, bool as_json,
                         GError **error);
/* --operations, or only the one that is @named. */
bool sc_bench_operating (const ScSubject *subject, const char *named, const ScSide *sides,
                         uint32_t count, uint32_t threads, bool as_json, GError **error);
