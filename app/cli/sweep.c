#include "analysis/survey/sweep.h"
#include "cli/command.h"
#include "core/number.h"
#include "core/parallel.h"

typedef struct
{
  GStrv texts;
  ScSide side;
  ScAxis axes[SC_MAX_AXES];
  uint32_t n_axes;
  ScSweepPoint *points;
} Sweep;

static void
sweep_clear (Sweep *sweep)
{
  g_strfreev (sweep->texts);
  for (size_t i = 0; i < SC_MAX_AXES; i++)
    sc_axis_clear (&sweep->axes[i]);
  g_free (sweep->points);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Sweep, sweep_clear)

static uint32_t
columns_of (const Sweep *sweep)
{
  return sweep->n_axes > 1 ? sweep->axes[1].values->len : 1;
}

static void
print_json (const Sweep *sweep)
{
  g_autofree char *engine = sc_side_engine_text (&sweep->side);
  const uint32_t columns = columns_of (sweep);
  ScJson json = { .file = stdout };

  sc_json_begin_object (&json, NULL);
  sc_json_string (&json, "engine", engine);
  sc_json_string (&json, "algorithm", sweep->side.algorithm->name);
  sc_json_settings (&json, "settings", &sweep->side.settings, SC_GROUP_FLOATS);
  sc_json_begin_array (&json, "vary");
  for (uint32_t axis = 0; axis < sweep->n_axes; axis++)
    sc_json_string (&json, NULL, sweep->axes[axis].spec->name);
  sc_json_end (&json);
  sc_json_begin_array (&json, "points");
  for (uint32_t i = 0; i < sweep->axes[0].values->len * columns; i++)
    {
      sc_json_begin_object (&json, NULL);
      for (uint32_t axis = 0; axis < sweep->n_axes; axis++)
        sc_json_number (&json, sweep->axes[axis].spec->name,
                        sc_axis_value (&sweep->axes[axis], axis == 0 ? i / columns : i % columns));
      sc_json_number (&json, "spots", sweep->points[i].spots);
      sc_json_number (&json, "strong_pixels", sweep->points[i].strong_pixels);
      sc_json_end (&json);
    }
  sc_json_end (&json);
  sc_json_end (&json);
}

static void
add_value (ScTable *table, const ScAxis *axis, uint32_t index)
{
  g_autofree char *text = sc_setting_format (axis->spec, sc_axis_value (axis, index));

  sc_table_add (table, text);
}

static void
add_count (ScTable *table, double count)
{
  sc_table_addf (table, isnan (count) ? "-" : "%.0f", count);
}

/* Two settings give a grid of spot counts. */
static void
print_table (const Sweep *sweep)
{
  const uint32_t columns = columns_of (sweep);
  g_autofree char *alignment = g_strnfill (sweep->n_axes > 1 ? columns + 1 : 3, 'r');
  g_autoptr (ScTable) table = sc_table_new (alignment);

  if (sweep->n_axes > 1)
    sc_table_addf (table, "%s \\ %s", sweep->axes[0].spec->name, sweep->axes[1].spec->name);
  else
    sc_table_add_all (table, sweep->axes[0].spec->name, _ ("Spots"), _ ("Strong pixels"), NULL);
  for (uint32_t column = 0; sweep->n_axes > 1 && column < columns; column++)
    add_value (table, &sweep->axes[1], column);
  for (uint32_t row = 0; row < sweep->axes[0].values->len; row++)
    {
      add_value (table, &sweep->axes[0], row);
      for (uint32_t column = 0; column < columns; column++)
        add_count (table, sweep->points[row * columns + column].spots);
      if (sweep->n_axes == 1)
        add_count (table, sweep->points[row].strong_pixels);
    }
  sc_print_table (table);
  for (uint32_t i = 0; i < sweep->axes[0].values->len * columns; i++)
    if (isnan (sweep->points[i].spots))
      {
        g_print ("%s\n", _ ("A dash marks settings that contradict each other."));
        break;
      }
}

static bool
parse_axes (Sweep *sweep, GError **error)
{
  for (uint32_t i = 0; i < sweep->n_axes; i++)
    if (!sc_axis_parse (sweep->texts[i], &sweep->side.settings, &sweep->axes[i], error))
      return false;
  return sweep->axes[0].spec != sweep->axes[1].spec
         || sc_fail (error, SC_ERROR_ARGUMENT, _ ("--vary names the same setting twice"));
}

ScExit
sc_command_sweep (GOptionContext *context, char **argv, GError **error)
{
  g_auto (ScOptions) options = { 0 };
  g_auto (ScSubject) subject = { 0 };
  g_auto (Sweep) sweep = { 0 };
  g_autoptr (ScRunner) runner = sc_runner_new (SC_ALL_THREADS);
  const GOptionEntry entries[] = {
    { "vary", 0, 0, G_OPTION_ARG_STRING_ARRAY, &sweep.texts,
      N_ ("A setting and its values, also as NAME=A,B,C; once or twice"), "NAME=FROM:TO:STEP" },
    G_OPTION_ENTRY_NULL,
  };

  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
  if (!sc_options_parse (&options, context, SC_OPTIONS_OF_FIND, argv, error))
    return SC_EXIT_ERROR;
  sweep.n_axes = sweep.texts != NULL ? g_strv_length (sweep.texts) : 0;
  if (sweep.n_axes < 1 || sweep.n_axes > SC_MAX_AXES)
    {
      sc_fail (error, SC_ERROR_ARGUMENT,
               _ ("give --vary once or twice, as in --vary snr=2:8:0.25"));
      return SC_EXIT_ERROR;
    }
  if (!sc_subject_load_with_sides (&subject, &options, options.sides, 1, &sweep.side, error)
      || !parse_axes (&sweep, error))
    return SC_EXIT_ERROR;
  sweep.points =
      sc_sweep (runner, &sweep.side, subject.frame, sweep.axes, sweep.n_axes, NULL, NULL, error);
  if (sweep.points == NULL)
    {
      sc_error_name_file (error, sc_subject_file (&subject));
      return SC_EXIT_ERROR;
    }
  (options.json ? print_json : print_table) (&sweep);
  return SC_EXIT_DONE;
}
