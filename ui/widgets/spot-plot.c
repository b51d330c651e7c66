/* One histogram of the spots. Its axes stay put while a slider moves, unless a trial outgrows them.
 */
#include "widgets/chart.h"
#include "widgets/parts.h"
#include "widgets/spots.h"

#define HEADROOM 1.3

typedef struct
{
  ScModels *models;
  ScHistogramKind kind;
  GtkWidget *box, *chart;
} Plot;

/* Returns the highest. */
static double
count_spots (const ScSurvey *survey, ScHistogramKind kind, ScBins bins, double *values)
{
  uint32_t counts[SC_MAX_BINS] = { 0 };
  double most = 0;

  sc_count_into_bins (kind, &survey->result->list, bins, counts);
  for (uint32_t i = 0; i < bins.count; i++)
    most = fmax (most, values[i] = counts[i]);
  return most;
}

static void
update (Plot *self)
{
  static const ScChartAxis axes[] = { SC_AXIS_RECIPROCAL_SQUARE, SC_AXIS_PLAIN, SC_AXIS_DECADES };
  const char *const titles[] = { _ ("Resolution (Å)"),
                                 _ ("Size (px); the last bar holds all larger"),
                                 _ ("Intensity (counts)") };
  const ScSurvey *shown = sc_findings_survey (self->models->findings);
  const ScSurvey *baseline = sc_findings_baseline (self->models->findings);
  double values[SC_N_SIDES][SC_MAX_BINS];

  if (shown == NULL || !gtk_widget_get_mapped (self->box))
    return;

  const bool has_new_baseline =
      sc_is_news (self->box, "sc-baseline", baseline, (GDestroyNotify) sc_survey_unref);

  if (!sc_is_news (self->box, "sc-survey", shown, (GDestroyNotify) sc_survey_unref)
      && !has_new_baseline)
    return;

  const ScBins bins = sc_fixed_bins (self->kind, shown->result->frame);
  const double most =
      count_spots (baseline != NULL ? baseline : shown, self->kind, bins, values[0]);
  const double estimate = (pow (shown->resolution, -2) - bins.first) / bins.step;
  ScChart chart = { .count = bins.count,
                    .first = bins.first,
                    .step = bins.step,
                    .axis = axes[self->kind],
                    .x_title = titles[self->kind],
                    .y_title = _ ("Spots"),
                    .series = { { values[0], SC_GREEN, NULL } },
                    .has_bars = true,
                    .least_top = fmax (HEADROOM * most, 4),
                    .marks = &estimate,
                    .mark_label = _ ("estimate"),
                    .n_marks = self->kind == SC_BY_RESOLUTION && !isnan (estimate) };

  if (baseline != NULL)
    {
      count_spots (shown, self->kind, bins, values[1]);
      chart.series[0] = (ScSeries){ values[0], SC_BLUE, _ ("Baseline") };
      chart.series[1] = (ScSeries){ values[1], SC_ORANGE, _ ("Trial") };
    }
  gtk_widget_set_visible (self->chart, bins.count > 0);
  sc_chart_show (self->chart, &chart);
}

GtkWidget *
sc_spot_plot_new (ScModels *models, ScHistogramKind kind)
{
  GtkWidget *chart = sc_chart_new (sc_histogram_name (kind), sc_histogram_label (kind));
  GtkWidget *box = g_object_new (ADW_TYPE_BIN, "child", chart, NULL);
  Plot *self = sc_part_state (box, sizeof *self);

  *self = (Plot){ models, kind, box, chart };
  sc_part_watch (box, box, "map", G_CALLBACK (update), self);
  sc_part_watch (box, models, "changed", G_CALLBACK (update), self);
  return box;
}
