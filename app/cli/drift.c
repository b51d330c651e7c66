#include "analysis/calibrate/drift.h"
#include "cli/operation.h"

#define MAX_FACTOR 64

static void
print_json (const ScDrift *drift, ScJson *json)
{
  sc_json_begin_object (json, NULL);
  sc_json_string (json, "against", drift->is_stepwise ? "previous" : "first");
  sc_json_count (json, "factor", drift->factor);
  sc_json_count (json, "hot_pixels", drift->hot_pixels);
  sc_json_begin_array (json, "frames");
  for (guint i = 0; i < drift->shifts->len; i++)
    {
      const ScShift *shift = &g_array_index (drift->shifts, ScShift, i);

      sc_json_begin_object (json, NULL);
      sc_json_count (json, "frame", shift->index + 1);
      sc_json_number (json, "shift_x_px", shift->x[SC_SIDE_A]);
      sc_json_number (json, "shift_y_px", shift->y[SC_SIDE_A]);
      sc_json_number (json, "score", shift->score);
      sc_json_string (json, "error", shift->failure);
      sc_json_end (json);
    }
  sc_json_end (json);
}

static void
print_table (const ScDrift *drift)
{
  g_autoptr (ScTable) table = sc_table_new ("rrrrl");
  g_autofree char *text = sc_drift_text (drift);

  sc_table_add_all (table, _ ("Frame"), _ ("Shift x (px)"), _ ("Shift y (px)"), _ ("Score"), "",
                    NULL);
  for (guint i = 0; i < drift->shifts->len; i++)
    {
      const ScShift *shift = &g_array_index (drift->shifts, ScShift, i);
      const char *format = shift->failure != NULL ? "-" : "%.3f";

      sc_table_addf (table, "%u", shift->index + 1);
      sc_table_addf (table, format, shift->x[SC_SIDE_A]);
      sc_table_addf (table, format, shift->y[SC_SIDE_A]);
      sc_table_addf (table, format, shift->score);
      sc_table_add (table, shift->failure != NULL ? shift->failure : "");
    }
  sc_print_table (table);
  g_print ("\n%s\n", text);
}

ScExit
sc_command_drift (GOptionContext *context, char **argv, GError **error)
{
  static const char *const references[] = { "first", "previous", NULL };
  g_auto (ScOperation) operation = { 0 };
  g_auto (ScDrift) drift = { 0 };
  g_autofree char *against = NULL;
  g_autofree char *factor = NULL;
  ScJson json = { .file = stdout };
  const GOptionEntry entries[] = {
    { "against", 0, 0, G_OPTION_ARG_STRING, &against,
      N_ ("The frame to measure from (default: first)"), "first|previous" },
    { "factor", 0, 0, G_OPTION_ARG_STRING, &factor,
      N_ ("Bin by this before correlating (default: to suit the frame)"), "N" },
    G_OPTION_ENTRY_NULL,
  };

  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
  sc_operation_take_frames (&operation, context);
  if (!sc_operation_start (&operation, context, SC_OPTIONS_FILES | SC_OPTIONS_PREPARATION, argv,
                           error)
      || !sc_parse_count_option ("factor", factor, 1, MAX_FACTOR, &drift.factor, error))
    return SC_EXIT_ERROR;
  drift.is_stepwise = sc_parse_choice_option ("against", against, references, error) == 1;
  drift.dataset = operation.dataset;
  drift.preparation = operation.options.preparation;
  drift.begin = operation.begin;
  drift.end = operation.end;
  drift.step = MAX (drift.preparation.frames, 1);
  drift.pair = operation.pair;
  if (*error != NULL || !sc_drift_run (&drift, NULL, error))
    return SC_EXIT_ERROR;

  const ScDeviation deviation = sc_drift_deviation (&drift);

  if (operation.options.json)
    print_json (&drift, &json);
  else
    print_table (&drift);
  return sc_operation_conclude (&operation, &deviation, operation.options.json ? &json : NULL);
}
