#include "analysis/survey/survey.h"

#include "core/number.h"

static const char *const histogram_texts[SC_N_HISTOGRAMS][2] = {
  { "resolution", N_ ("Spots by resolution") },
  { "size", N_ ("Spots by size") },
  { "intensity", N_ ("Spots by intensity") },
};

const char *
sc_histogram_name (ScHistogramKind kind)
{
  return histogram_texts[kind][0];
}

const char *
sc_histogram_label (ScHistogramKind kind)
{
  return _ (histogram_texts[kind][1]);
}

/* What the bins are even in. */
static double
position_of (ScHistogramKind kind, const ScSpot *spot)
{
  return kind == SC_BY_RESOLUTION ? 1 / (spot->d_a * spot->d_a)
         : kind == SC_BY_SIZE     ? (spot->pixels > 0 ? (double) spot->pixels : NAN)
                                  : log10 (spot->intensity < 1 ? 1 : spot->intensity);
}

ScBins
sc_fixed_bins (ScHistogramKind kind, const ScFrame *frame)
{
  double highest = 0;

  if (kind != SC_BY_RESOLUTION)
    return (ScBins){ kind == SC_BY_SIZE ? 1 : 0, kind == SC_BY_SIZE ? 1 : 0.145, SC_MAX_BINS };
  for (uint32_t corner = 0; corner < 4; corner++)
    highest =
        fmax (highest, pow (sc_geometry_resolution (&frame->geometry, (corner & 1) * frame->width,
                                                    (corner >> 1) * frame->height),
                            -2));
  return (ScBins){ 0, highest / SC_MAX_BINS, highest > 0 ? SC_MAX_BINS : 0 };
}

void
sc_count_into_bins (ScHistogramKind kind, const ScSpotList *list, ScBins bins, uint32_t *counts)
{
  for (uint32_t i = 0; bins.count > 0 && i < list->n_spots; i++)
    {
      const double bin = (position_of (kind, &list->spots[i]) - bins.first) / bins.step;

      if (bin >= 0)
        counts[(size_t) fmin (bin, bins.count - 1)]++;
    }
}

static ScHistogram
histogram_of (ScHistogramKind kind, const ScSpotList *list)
{
  ScHistogram histogram = { 0 };
  double low = INFINITY;
  double high = -INFINITY;

  for (uint32_t i = 0; i < list->n_spots; i++)
    {
      low = fmin (low, position_of (kind, &list->spots[i]));
      high = fmax (high, position_of (kind, &list->spots[i]));
    }
  if (!isfinite (high))
    return histogram;

  low = kind == SC_BY_RESOLUTION ? 0 : kind == SC_BY_SIZE ? 1 : floor (low);
  const double step = kind == SC_BY_RESOLUTION ? fmax (high, 1e-9) / (SC_MAX_BINS - 0.5)
                      : kind == SC_BY_SIZE     ? ceil (high / SC_MAX_BINS)
                                               : (floor (high) + 1 - low) / SC_MAX_BINS;
  histogram.n_bins = kind == SC_BY_SIZE ? (uint32_t) MAX (ceil (high / step), 10) : SC_MAX_BINS;
  for (uint32_t i = 0; i <= histogram.n_bins; i++)
    histogram.edges[i] = kind == SC_BY_RESOLUTION ? 1 / sqrt (i * step)
                         : kind == SC_BY_SIZE     ? low + i * step
                                                  : pow (10, low + i * step);
  sc_count_into_bins (kind, list, (ScBins){ low, step, histogram.n_bins }, histogram.counts);
  return histogram;
}

/* DIALS and peakfinder8 leave a saturated pixel out, so a spot's surroundings count too. */
static uint32_t
list_overloaded (const ScResult *result, uint32_t *indexes)
{
  const ScFrame *frame = result->task.frame;
  const ScSpotList *list = &result->list;
  g_autofree bool *overloaded = g_new0 (bool, list->n_spots + 1);
  uint32_t count = 0;

  for (uint32_t i = 0; i < list->n_runs; i++)
    {
      const ScRun run = list->runs[i];

      for (uint32_t y = MAX (run.y, 1U) - 1;
           run.spot != SC_NO_SPOT && y <= run.y + 1U && y < frame->height; y++)
        for (uint32_t x = MAX (run.begin, 1U) - 1; x <= run.end && x < frame->width; x++)
          if (sc_frame_row (frame, y)[x] >= result->task.params.spot_rule.saturated_from
              && !overloaded[run.spot])
            {
              overloaded[run.spot] = true;
              indexes[count++] = run.spot;
            }
    }
  return count;
}

ScSurvey *
sc_survey_new (const ScResult *result)
{
  ScSurvey *survey = g_atomic_rc_box_new0 (ScSurvey);

  survey->result = sc_result_ref (result);
  survey->funnel = result->strong != NULL ? sc_funnel_new (result) : NULL;
  for (ScHistogramKind kind = SC_BY_RESOLUTION; kind < SC_N_HISTOGRAMS; kind++)
    survey->histograms[kind] = histogram_of (kind, &result->list);
  survey->overloaded_spots = g_new (uint32_t, result->list.n_spots + 1);
  survey->overloaded = list_overloaded (result, survey->overloaded_spots);
  /* A grainy ring is mostly specks that the filters remove. */
  survey->rings = sc_find_sharp_rings (
      result->task.frame, survey->funnel != NULL ? &survey->funnel->components : &result->list,
      true);
  survey->ice = sc_detect_ice (result->task.frame, &result->list);
  survey->resolution = sc_estimate_resolution (result->task.frame, &result->list, &survey->rings);
  return survey;
}

ScSurvey *
sc_survey_ref (const ScSurvey *survey)
{
  return g_atomic_rc_box_acquire ((ScSurvey *) survey);
}

static void
survey_clear (void *data)
{
  ScSurvey *survey = data;

  sc_result_unref (survey->result);
  g_free (survey->overloaded_spots);
  g_clear_pointer (&survey->funnel, sc_funnel_unref);
}

void
sc_survey_unref (ScSurvey *survey)
{
  g_atomic_rc_box_release_full (survey, survey_clear);
}

const char *
sc_survey_rings_word (const ScSurvey *survey)
{
  if (survey->ice.count > 0)
    return _ ("ice");
  if (survey->rings.count > 0)
    return _ ("sharp rings");
  return sc_geometry_surface (&survey->result->frame->geometry, &(ScSurface){ 0 }) ? _ ("no ice")
                                                                                   : NULL;
}

static void
append_sharp_rings (GString *text, const ScSurvey *survey, bool has_geometry)
{
  const ScSharpRings *rings = &survey->rings;
  const ScFrame *frame = survey->result->frame;

  if (rings->count == 0 || survey->ice.count > 0)
    return;
  if (isnan (rings->x))
    g_string_append (text, _ ("Sharp rings (Å):"));
  else
    g_string_append_printf (text, _ ("Sharp rings about pixel %.0f, %.0f, of radius (px):"),
                            sc_to_stored (frame, rings->x, rings->y).x,
                            sc_to_stored (frame, rings->x, rings->y).y);
  for (uint32_t i = 0; i < rings->count; i++)
    g_string_append_printf (text, isnan (rings->x) ? " %.2f" : " %.0f",
                            isnan (rings->x) ? sc_sharp_ring_spacing (rings, frame, i)
                                             : rings->radii[i] * frame->bin_x);
  g_string_append_c (text, '\n');
  if (has_geometry && !isnan (rings->x))
    g_string_append (text, _ ("That is not the stated beam centre: check the geometry.\n"));
}

char *
sc_survey_text (const ScSurvey *survey)
{
  GString *text = g_string_new (NULL);
  ScSurface surface;
  const bool has_geometry = sc_geometry_surface (&survey->result->frame->geometry, &surface);

  if (survey->funnel != NULL)
    g_string_append_printf (text, _ ("Overloaded spots: %s\n"),
                            sc_format_count (survey->overloaded).text);
  append_sharp_rings (text, survey, has_geometry);
  if (!has_geometry)
    return g_string_free (
        g_string_append (text, _ ("Resolution and ice need the frame’s geometry.")), FALSE);
  if (isnan (survey->resolution))
    g_string_append (text, _ ("Resolution estimate: too few spots\n"));
  else
    g_string_append_printf (text, _ ("Resolution estimate: %.2f Å\n"), survey->resolution);
  if (survey->ice.count > 0)
    g_string_append (text, _ ("Ice rings (Å):"));
  else
    g_string_append (text, survey->rings.count > 0
                               ? _ ("Ice rings: none where this geometry puts them")
                               : _ ("Ice rings: none detected"));
  for (uint32_t i = 0; i < survey->ice.count; i++)
    g_string_append_printf (text, " %.2f", 1 / sqrt (survey->ice.rings[i].inverse_d_squared));
  return g_string_free (text, FALSE);
}
