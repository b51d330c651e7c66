/* What the pages for image operations share. */
#pragma once

#include "inspect/inspect.h"
#include "run/image/deviation.h"
#include "run/runner-pair.h"

/* A reference to a pair with the view's engines, which @owner keeps for the next time. Outside
 * Compare, and beside a foreign engine, there is only one side. */
ScRunnerPair *sc_models_runners (ScModels *models, GtkWidget *owner);
/* If there are two engines, appends their times and their @deviation. */
void sc_append_agreement (GString *text, ScRunnerPair *pair, ScDeviation deviation);

/* Shows one plane of numbers, as large as fits, with their range beneath. */
GtkWidget *sc_plane_view_new (const char *name, const char *label, int32_t height);
/* @plane may be NULL. A @tolerance that isn't NAN shows it as differences, in blue and red up to
 * that. */
void sc_plane_view_show (GtkWidget *models, const ScVolume *plane, double tolerance);
