/* What a scientist wants to know of a result's spots as a whole. Immutable and shared. */
#pragma once

#include "analysis/survey/funnel.h"
#include "analysis/survey/ice-rings.h"
#include "analysis/survey/resolution.h"

#define SC_MAX_BINS 40

typedef enum
{
  SC_BY_RESOLUTION, /* even in 1/d², with edges in Å */
  SC_BY_SIZE,
  SC_BY_INTENSITY,
  SC_N_HISTOGRAMS,
} ScHistogramKind;

/* Bin i runs from edge i up to edge i + 1. */
typedef struct
{
  uint32_t n_bins; /* 0 if no spot has such a value */
  double edges[SC_MAX_BINS + 1];
  uint32_t counts[SC_MAX_BINS];
} ScHistogram;

typedef struct
{
  ScResult *result;
  ScFunnel *funnel; /* NULL for a list of spots */
  ScHistogram histograms[SC_N_HISTOGRAMS];
  uint32_t overloaded;        /* spots that hold or touch a saturated pixel */
  uint32_t *overloaded_spots; /* their indexes */
  double resolution;          /* in Å, or NAN */
  ScIce ice;
  ScSharpRings rings;
} ScSurvey;

ScSurvey *sc_survey_new (const ScResult *result);
ScSurvey *sc_survey_ref (const ScSurvey *survey);
void sc_survey_unref (ScSurvey *survey);

/* The resolution, overloads and ice, a line each. */
char *sc_survey_text (const ScSurvey *survey);

/* "no ice", "ice" or "sharp rings"; NULL if it cannot tell. */
const char *sc_survey_rings_word (const ScSurvey *survey);

/* Even bins of a spot's 1/d², its size, or the logarithm of its intensity. */
typedef struct
{
  double first, step;
  uint32_t count;
} ScBins;

/* Bins that depend on the frame's geometry alone, so that a plot keeps its axis while settings
 * change. None for resolution without geometry. */
ScBins sc_fixed_bins (ScHistogramKind kind, const ScFrame *frame);
/* Adds to @counts. The last bin takes all that lie beyond it. */
void sc_count_into_bins (ScHistogramKind kind, const ScSpotList *list, ScBins bins,
                         uint32_t *counts);

/* For JSON, and for people. */
const char *sc_histogram_name (ScHistogramKind kind);
const char *sc_histogram_label (ScHistogramKind kind);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ScSurvey, sc_survey_unref)
