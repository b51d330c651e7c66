/* find and compare with --frames. */
#pragma once

#include "batch/series.h"
#include "cli/command.h"

#define SC_FRAMES_OPTION(text)                                                                     \
  {                                                                                                \
    "frames", 0, 0, G_OPTION_ARG_STRING, (text),                                                   \
        N_ ("Take these frames, and join the spots of a sweep"), "FIRST:LAST|all"                  \
  }

/* The first side's spots in the frames that @range names. */
ScReflections *sc_subject_run_series (ScSubject *subject, const ScOptions *options,
                                      const char *range, bool keeps_pixels, GError **error);

ScExit sc_compare_series (const ScOptions *options, const char *range, GError **error);
