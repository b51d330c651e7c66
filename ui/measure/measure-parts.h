/* The Measure page and its parts, and the window that projects a stack. */
#pragma once

#include "run/image/deviation.h"
#include "run/runner-pair.h"
#include "window.h"

GtkWidget *sc_measure_page_new (ScView *view);
GtkWidget *sc_profiles_page_new (ScView *view);
GtkWidget *sc_centre_page_new (ScView *view);
GtkWidget *sc_drift_page_new (ScView *view);
GtkWidget *sc_binning_page_new (ScView *view);
void sc_show_projection (ScWindow *window);

/* A reference to a pair with the view's engines, which @owner keeps for the next time. Beside a
 * foreign engine there is only one side. */
ScRunnerPair *sc_view_runners (ScView *view, GtkWidget *owner);
/* Appends the engines' times and, if there are two, their @deviation. */
void sc_append_agreement (GString *text, ScRunnerPair *pair, ScDeviation deviation);

/* Shows one plane of numbers, as large as fits, with their range beneath. */
GtkWidget *sc_plane_view_new (const char *name, const char *label, int32_t height);
/* @plane may be NULL. A @tolerance that isn't NAN shows it as differences, in blue and red up to
 * that. */
void sc_plane_view_show (GtkWidget *view, const ScVolume *plane, double tolerance);
