#include "analysis/survey/survey.h"
#include "cli/command.h"
#include "core/number.h"

static void
json_funnel (ScJson *json, const ScFunnel *funnel, bool with_rejected)
{
  sc_json_count (json, "pixels_within_limits", funnel->within_limits);
  sc_json_count (json, "components", funnel->components.n_spots);
  sc_json_begin_object (json, "removed");
  for (ScFate fate = SC_FATE_TOO_SMALL; fate < SC_N_FATES; fate++)
    if (funnel->result->side.algorithm->filters[fate] != NULL)
      sc_json_count (json, sc_fate_name (fate), funnel->counts[fate]);
  sc_json_end (json);
  if (!with_rejected)
    return;
  sc_json_begin_array (json, "rejected");
  for (uint32_t i = 0; i < funnel->components.n_spots; i++)
    if (funnel->fates[i] != SC_FATE_KEPT)
      {
        sc_json_begin_object (json, NULL);
        const ScSpot spot = sc_stored_spot (&funnel->components.spots[i], funnel->result->frame);

        sc_json_spot (json, &spot);
        sc_json_string (json, "reason", sc_fate_name (funnel->fates[i]));
        sc_json_end (json);
      }
  sc_json_end (json);
}

static void
json_histogram (ScJson *json, const char *key, const ScHistogram *histogram)
{
  sc_json_begin_object (json, key);
  sc_json_begin_array (json, "edges");
  for (uint32_t i = 0; histogram->n_bins > 0 && i <= histogram->n_bins; i++)
    sc_json_number (json, NULL, sc_round_to_digits (histogram->edges[i], 6));
  sc_json_end (json);
  sc_json_begin_array (json, "counts");
  for (uint32_t i = 0; i < histogram->n_bins; i++)
    sc_json_count (json, NULL, histogram->counts[i]);
  sc_json_end (json);
  sc_json_end (json);
}

static void
print_json (const ScSurvey *survey, bool with_rejected)
{
  ScJson json = { .file = stdout };

  sc_json_begin_object (&json, NULL);
  sc_json_result (&json, survey->result);
  sc_json_count (&json, "spots", survey->result->list.n_spots);
  if (survey->funnel != NULL)
    json_funnel (&json, survey->funnel, with_rejected);
  sc_json_number (&json, "overloaded", survey->funnel != NULL ? (double) survey->overloaded : NAN);
  sc_json_number (&json, "resolution_a", survey->resolution);
  sc_json_string (&json, "resolution_method", sc_resolution_method ());
  sc_json_begin_array (&json, "ice_rings");
  for (const ScIceRing *ring = survey->ice.rings; ring < survey->ice.rings + survey->ice.count;
       ring++)
    {
      sc_json_begin_object (&json, NULL);
      sc_json_number (&json, "d_a", 1 / sqrt (ring->inverse_d_squared));
      sc_json_number (&json, "excess", ring->excess);
      sc_json_count (&json, "spots", ring->spots);
      sc_json_end (&json);
    }
  sc_json_end (&json);
  sc_json_begin_array (&json, "sharp_rings");
  for (uint32_t i = 0; i < survey->rings.count; i++)
    {
      sc_json_begin_object (&json, NULL);
      sc_json_number (&json, "radius_px", survey->rings.radii[i] * survey->result->frame->bin_x);
      sc_json_number (&json, "d_a",
                      sc_sharp_ring_spacing (&survey->rings, survey->result->frame, i));
      sc_json_end (&json);
    }
  sc_json_end (&json);
  sc_json_begin_object (&json, "histograms");
  for (ScHistogramKind kind = SC_BY_RESOLUTION; kind < SC_N_HISTOGRAMS; kind++)
    json_histogram (&json, sc_histogram_name (kind), &survey->histograms[kind]);
  sc_json_end (&json);
  sc_json_end (&json);
}

static void
print_rejected (const ScFunnel *funnel)
{
  g_autoptr (ScTable) table = sc_table_new ("rrrrl");

  sc_table_add_all (table, "x", "y", _ ("Intensity"), _ ("Pixels"), _ ("Reason"), NULL);
  for (uint32_t i = 0; i < funnel->components.n_spots; i++)
    {
      const ScSpot *spot = &funnel->components.spots[i];
      g_autofree char *reason = sc_funnel_reason (funnel, funnel->fates[i]);

      if (funnel->fates[i] == SC_FATE_KEPT)
        continue;
      sc_table_addf (table, "%.2f", sc_to_stored (funnel->result->frame, spot->x, spot->y).x);
      sc_table_addf (table, "%.2f", sc_to_stored (funnel->result->frame, spot->x, spot->y).y);
      sc_table_addf (table, "%.0f", spot->intensity);
      sc_table_addf (table, "%u", spot->pixels);
      sc_table_add (table, reason);
    }
  sc_print_table (table);
  g_print ("\n");
}

static void
print_text (const ScSurvey *survey, bool with_rejected)
{
  g_autoptr (ScTable) table = sc_table_new ("lr");
  g_autofree char *text = sc_survey_text (survey);
  ScFunnelStage stages[SC_MAX_FUNNEL_STAGES];
  const uint32_t count = survey->funnel != NULL ? sc_funnel_stages (survey->funnel, stages) : 0;

  if (with_rejected && survey->funnel != NULL)
    print_rejected (survey->funnel);
  for (uint32_t i = 0; i < count; i++)
    {
      sc_table_addf (table, stages[i].is_loss ? "  − %s" : "%s", stages[i].label);
      sc_table_add (table, sc_format_count (stages[i].count).text);
    }
  sc_print_table (table);
  g_print ("\n%s\n", text);
  if (!isnan (survey->resolution))
    g_print (_ ("\nThe estimate: %s\n"), sc_resolution_method ());
}

ScExit
sc_command_stats (GOptionContext *context, char **argv, GError **error)
{
  g_auto (ScOptions) options = { 0 };
  g_auto (ScSubject) subject = { 0 };
  gboolean with_rejected = FALSE;
  const GOptionEntry entries[] = {
    { "rejected", 0, 0, G_OPTION_ARG_NONE, &with_rejected,
      N_ ("List the rejected spots, each with its reason"), NULL },
    G_OPTION_ENTRY_NULL,
  };

  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
  if (!sc_options_parse (&options, context, SC_OPTIONS_OF_FIND, argv, error))
    return SC_EXIT_ERROR;

  g_autoptr (ScResult) result = sc_subject_run (&subject, &options, error);
  if (result == NULL)
    return SC_EXIT_ERROR;

  g_autoptr (ScSurvey) survey = sc_survey_new (result);
  (options.json ? print_json : print_text) (survey, with_rejected);
  return SC_EXIT_DONE;
}
