#include "analysis/measure/area.h"
#include "analysis/measure/profile.h"
#include "cli/command.h"
#include "core/number.h"

static void
print_area (const ScFrame *frame, const double *corners, bool as_json)
{
  g_autoptr (ScTable) table = sc_table_new ("lr");
  ScJson json = { .file = stdout };
  ScFact facts[SC_N_AREA_FACTS];

  sc_area_facts (frame, corners, facts);
  if (as_json)
    sc_json_begin_object (&json, NULL);
  for (size_t i = 0; i < SC_N_AREA_FACTS; i++)
    if (as_json)
      sc_json_number (&json, facts[i].key, facts[i].value);
    else
      sc_table_add_all (table, facts[i].label, sc_format_figure (facts[i].value).text, NULL);
  if (as_json)
    sc_json_end (&json);
  else
    sc_print_table (table);
}

static void
json_profile (const ScProfile *profile, bool is_line)
{
  ScJson json = { .file = stdout };

  sc_json_begin_object (&json, NULL);
  sc_json_number (&json, "step", profile->step);
  sc_json_string (&json, "step_unit", profile->is_reciprocal ? "1/A" : "px");
  if (is_line)
    {
      sc_json_number (&json, "period_px", profile->period_px);
      sc_json_number (&json, "spacing_a", profile->spacing_a);
      sc_json_number (&json, "spacing_error_a", profile->spacing_error_a);
      sc_json_numbers (&json, "peaks", profile->peaks, profile->n_peaks);
    }
  sc_json_numbers (&json, "values", profile->values, profile->count);
  sc_json_end (&json);
}

static void
print_profile (const ScProfile *profile, bool is_line)
{
  g_autoptr (ScTable) table = sc_table_new ("rr");
  g_autofree char *text = sc_line_profile_text (profile);

  sc_table_add_all (table, profile->is_reciprocal ? _ ("d (Å)") : _ ("Position (px)"), _ ("Mean"),
                    NULL);
  for (uint32_t i = profile->is_reciprocal; i < profile->count; i++)
    {
      sc_table_addf (table, "%.3f",
                     profile->is_reciprocal ? 1 / (i * profile->step) : i * profile->step);
      sc_table_add (table, sc_format_figure (profile->values[i]).text);
    }
  sc_print_table (table);
  if (is_line)
    g_print ("\n%s\n", text);
}

static bool
parse_points (const char *text, double *points, GError **error)
{
  bool sound = text == NULL || sc_parse_numbers (text, points, 4) == 4;

  for (size_t i = 0; i < 4; i++)
    sound = sound && fabs (points[i]) <= 2.0 * SC_MAX_SIDE;
  return sound || sc_fail (error, SC_ERROR_ARGUMENT, _ ("“%s” is not x and y of two pixels"), text);
}

ScExit
sc_command_measure (GOptionContext *context, char **argv, GError **error)
{
  g_auto (ScOptions) options = { 0 };
  g_auto (ScSubject) subject = { 0 };
  g_autofree char *line = NULL;
  g_autofree char *rectangle = NULL;
  g_autofree char *width_text = NULL;
  gboolean is_radial = FALSE;
  uint32_t width = SC_USUAL_LINE_WIDTH;
  double points[4] = { 0 };
  const GOptionEntry entries[] = {
    { "line", 0, 0, G_OPTION_ARG_STRING, &line,
      N_ ("The profile and lattice spacing between two pixels"), "X,Y,X,Y" },
    { "width", 0, 0, G_OPTION_ARG_STRING, &width_text,
      N_ ("The line’s width in pixels (default: 3)"), "N" },
    { "rectangle", 0, 0, G_OPTION_ARG_STRING, &rectangle, N_ ("The statistics between two corners"),
      "X,Y,X,Y" },
    { "radial", 0, 0, G_OPTION_ARG_NONE, &is_radial, N_ ("The mean against resolution"), NULL },
    G_OPTION_ENTRY_NULL,
  };

  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
  if (!sc_options_parse (&options, context, SC_OPTIONS_FRAME | SC_OPTIONS_JSON, argv, error))
    return SC_EXIT_ERROR;
  if ((line != NULL) + (rectangle != NULL) + (is_radial != FALSE) != 1)
    {
      sc_fail (error, SC_ERROR_ARGUMENT, _ ("choose one of --line, --rectangle and --radial"));
      return SC_EXIT_ERROR;
    }
  if (!parse_points (line != NULL ? line : rectangle, points, error)
      || !sc_parse_count_option ("width", width_text, 1, SC_MAX_LINE_WIDTH, &width, error)
      || !sc_subject_load (&subject, &options, error))
    return SC_EXIT_ERROR;
  for (size_t i = 0; i < G_N_ELEMENTS (points); i += 2)
    {
      const ScPoint at = sc_from_stored (subject.frame, points[i], points[i + 1]);

      points[i] = at.x;
      points[i + 1] = at.y;
    }
  if (rectangle != NULL)
    {
      print_area (subject.frame, points, options.json);
      return SC_EXIT_DONE;
    }

  g_auto (ScProfile) profile = is_radial ? sc_radial_profile (subject.frame)
                                         : sc_line_profile (subject.frame, points, width);

  (options.json ? json_profile : print_profile) (&profile, !is_radial);
  return SC_EXIT_DONE;
}
