/* The subcommands as they are for a tracker event. */
#pragma once

#include "cli/command.h"
#include "run/track/seeding.h"

/* Loads the event, and reads @count sides, of which NULL texts take their default. */
ScEvent *sc_load_event_with_sides (const ScOptions *options, const char *const *texts,
                                   uint32_t count, ScSide *sides, GError **error);
/* An error names the file. */
ScSeeding *sc_seed_event (const ScEvent *event, const ScSide *side, GError **error);

ScExit sc_describe_event (const ScOptions *options, GError **error);
/* @output and @format may be NULL. */
ScExit sc_find_seeds (const ScOptions *options, const char *output, const char *format,
                      GError **error);
ScExit sc_compare_event (const ScOptions *options, GError **error);
/* @engines ends in a NULL. */
ScExit sc_bench_event (const ScOptions *options, const char *const *engines, uint32_t threads,
                       GError **error);
