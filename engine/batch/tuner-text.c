#include "batch/tuner.h"
#include "core/number.h"

char *
sc_trial_text (const ScTrial *trial)
{
  const ScSettingTable *table = trial->settings.table;
  GString *text = g_string_new (NULL);

  for (uint32_t i = 0; i < table->count; i++)
    if (table->specs[i].tries != NULL)
      {
        g_autofree char *value = sc_setting_format (&table->specs[i], trial->settings.values[i]);

        g_string_append_printf (text, "%s%s=%s", text->len > 0 ? " " : "", table->specs[i].name,
                                value);
      }
  return g_string_free (text, FALSE);
}

static void
append_gain (GString *text, ScYield before, ScYield after)
{
  g_string_append_printf (text,
                          _ (": %+.0f%% real spots; %.0f%% of all are real, against %.0f%%.\n"),
                          100 * (after.real / before.real - 1), 100 * after.real / after.spots,
                          100 * before.real / before.spots);
}

char *
sc_tuning_text (const ScTuning *tuning)
{
  GString *text = g_string_new (NULL);

  g_string_printf (
      text, ngettext ("On the %u frame tuned on", "On the %u frames tuned on", tuning->frames),
      tuning->frames);
  append_gain (text, tuning->baseline.yield, tuning->best.yield);
  if (tuning->is_cross_check)
    g_string_append (text, _ ("On each of them, when tuned on the rest"));
  else if (tuning->checked_frames > 0)
    g_string_append_printf (
        text, ngettext ("On %u other frame", "On %u other frames", tuning->checked_frames),
        tuning->checked_frames);
  if (tuning->checked_frames > 0)
    append_gain (text, tuning->checked_baseline, tuning->checked_best);
  else
    g_string_append (text, _ ("No other frame indexed, so the choice is unchecked.\n"));
  if (tuning->blanks > 0)
    g_string_append_printf (
        text, _ ("Spots on a blank frame: %s, against %s.\n"),
        sc_format_count (rint (tuning->best.yield.blank_spots / tuning->blanks)).text,
        sc_format_count (rint (tuning->baseline.yield.blank_spots / tuning->blanks)).text);
  g_string_append (text, _ ("That is more spots on the lattice, which need not mean better data."));
  return g_string_free (text, FALSE);
}
