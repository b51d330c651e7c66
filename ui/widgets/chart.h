/* A small plot of evenly spaced values, as lines or bars. */
#pragma once

#include "widgets/plot.h"
#include <gtk/gtk.h>

#define SC_CHART_SERIES 2

typedef enum
{
  SC_AXIS_PLAIN,
  SC_AXIS_RECIPROCAL,        /* labelled with one over the position */
  SC_AXIS_RECIPROCAL_SQUARE, /* with one over its root */
  SC_AXIS_DECADES,           /* labelled with ten to the position */
} ScChartAxis;

typedef struct
{
  const double *values; /* NAN is a gap; NULL for no series */
  uint32_t colour;
  const char *label; /* static; may be NULL */
} ScSeries;

typedef struct
{
  uint32_t count;
  double first, step;
  ScChartAxis axis;
  const char *x_title, *y_title; /* static, with their units */
  ScSeries series[SC_CHART_SERIES];
  bool has_bars;
  double ceiling;      /* higher values are cut; 0 for none */
  double least_top;    /* to which the axis reaches in any case */
  const double *marks; /* indexes to tick */
  uint32_t n_marks;
  const char *mark_label; /* static, for the first; may be NULL */
} ScChart;

GtkWidget *sc_chart_new (const char *name, const char *label);
/* Copies @chart, which may be NULL. */
void sc_chart_show (GtkWidget *widget, const ScChart *chart);
/* The position of the value at @x in the widget, or NAN. */
double sc_chart_position_at (GtkWidget *widget, double x);
