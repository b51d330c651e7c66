/* Histograms of both sides' fitted seeds. */
#pragma once

#include "run/track/fitting.h"

#include <gio/gio.h>

#define SC_FIT_BINS 40

typedef enum
{
  SC_FIT_PT,
  SC_FIT_CHI2,
  SC_FIT_DIFFERENCE, /* of the parameter that differs most, for the seeds that both sides have */
  SC_N_FIT_FIGURES,
} ScFitFigure;

/* Bins are even in the logarithm, and the outer ones take what lies beyond. */
typedef struct
{
  double first, step; /* in decades */
  double counts[SC_N_SIDES][SC_FIT_BINS];
} ScFitHistogram;

typedef struct
{
  ScFitHistogram histograms[SC_N_FIT_FIGURES];
  uint32_t fitted[SC_N_SIDES], failed[SC_N_SIDES];
  uint32_t shared, identical, beyond;
} ScFitSurvey;

/* Either of the two @seedings may be NULL. */
bool sc_survey_fits (const ScSeeding *const *seedings, ScFitMethod method,
                     GCancellable *cancellable, ScFitSurvey *survey, GError **error);
