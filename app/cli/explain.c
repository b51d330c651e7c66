#include "analysis/explain/explain.h"
#include "analysis/measure/spot.h"
#include "cli/command.h"
#include "core/number.h"

static bool
parse_pixel (const char *text, uint64_t *at, GError **error)
{
  g_auto (GStrv) parts = g_strsplit (text != NULL ? text : "", ",", 2);

  return (g_strv_length (parts) == 2
          && g_ascii_string_to_unsigned (g_strstrip (parts[0]), 10, 0, UINT32_MAX, &at[0], NULL)
          && g_ascii_string_to_unsigned (g_strstrip (parts[1]), 10, 0, UINT32_MAX, &at[1], NULL))
         || sc_fail (error, SC_ERROR_ARGUMENT, _ ("--pixel takes X,Y, counted from 0"));
}

static void
print_json (const ScExplanation *const *sides)
{
  ScJson json = { .file = stdout };

  sc_json_begin_object (&json, NULL);
  sc_json_number (&json, "x", sc_to_stored (sides[0]->result->frame, sides[0]->x, sides[0]->y).x);
  sc_json_number (&json, "y", sc_to_stored (sides[0]->result->frame, sides[0]->x, sides[0]->y).y);
  sc_json_number (&json, "value", sides[0]->value);
  for (ScSideId id = SC_SIDE_A; id < SC_N_SIDES; id++)
    {
      sc_json_begin_object (&json, id == SC_SIDE_A ? "a" : "b");
      sc_json_result (&json, sides[id]->result);
      sc_explanation_json (sides[id], &json);

      const ScResult *result = sides[id]->result;
      const ScSpot *spot = sc_spot_near (result, sides[id]->x, sides[id]->y, 0);

      sc_json_number (&json, "spot_i_over_sigma",
                      spot != NULL ? sc_spot_signal_to_noise (result, spot) : NAN);
      sc_json_number (&json, "spot_peaks",
                      spot != NULL ? (double) sc_spot_peaks (result, spot).count : NAN);
      sc_json_end (&json);
    }
  sc_json_end (&json);
}

static void
print_text (const ScExplanation *const *sides)
{
  g_autoptr (GString) text = g_string_new (NULL);

  sc_explanation_append_heading (sides[0], text);
  g_string_append_printf (
      text, "%s\n\n",
      _ ("@ this pixel   . counted   M masked   S saturated   1 left out after an earlier pass"));
  for (size_t row = 0; sides[0]->cells[row] != NULL; row++)
    {
      g_string_append_printf (text, "%6d ", (int32_t) (sides[0]->y + row - sides[0]->reach));
      for (size_t column = 0; sides[0]->cells[row][column] != '\0'; column++)
        g_string_append_printf (text, " %c", sides[0]->cells[row][column]);
      g_string_append_c (text, '\n');
    }
  sc_explanations_append (sides, text);
  g_print ("%s", text->str);
}

ScExit
sc_command_explain (GOptionContext *context, char **argv, GError **error)
{
  g_auto (ScOptions) options = { 0 };
  g_auto (ScSubject) subject = { 0 };
  g_autofree char *pixel = NULL;
  const GOptionEntry entries[] = {
    { "pixel", 0, 0, G_OPTION_ARG_STRING, &pixel, N_ ("The pixel, counted from 0"), "X,Y" },
    { "engine", 0, 0, G_OPTION_ARG_FILENAME, &options.sides[SC_SIDE_B], N_ ("The same as --b"),
      "SIDE" },
    G_OPTION_ENTRY_NULL,
  };
  uint64_t at[2] = { 0, 0 };

  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
  if (!sc_options_parse (&options, context, SC_OPTIONS_OF_COMPARE, argv, error)
      || !parse_pixel (pixel, at, error))
    return SC_EXIT_ERROR;

  g_autoptr (ScComparison) comparison = sc_subject_compare (&subject, &options, error);
  if (comparison == NULL)
    return SC_EXIT_ERROR;

  const ScPoint place =
      sc_from_stored (comparison->results[SC_SIDE_A]->frame, (double) at[0], (double) at[1]);
  g_autoptr (ScExplanation) a =
      sc_explain (comparison->results[SC_SIDE_A], (uint32_t) (place.x + 0.5),
                  (uint32_t) (place.y + 0.5), error);
  g_autoptr (ScExplanation) b =
      a != NULL ? sc_explain (comparison->results[SC_SIDE_B], a->x, a->y, error) : NULL;
  if (b == NULL)
    return SC_EXIT_ERROR;
  (options.json ? print_json : print_text) ((const ScExplanation *[]){ a, b });
  return SC_EXIT_DONE;
}
