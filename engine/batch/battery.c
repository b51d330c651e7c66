/* The cases of a run, and how two runs differ. */
#include "batch/battery.h"

#include "core/number.h"

/* A change of speed is told beyond this factor, which is above the noise of a quiet machine. */
#define NOTABLE_RATIO 1.25

static void
case_free (void *data)
{
  ScBatteryCase *one = data;

  for (size_t i = 0; i < SC_N_CASE_TEXTS; i++)
    g_free (one->texts[i]);
  g_free (one);
}

ScBattery *
sc_battery_new (void)
{
  return g_memdup2 (
      &(ScBattery){ .n_shards = 1, .cases = g_ptr_array_new_with_free_func (case_free) },
      sizeof (ScBattery));
}

void
sc_battery_free (ScBattery *battery)
{
  g_ptr_array_unref (battery->cases);
  g_free (battery->name);
  g_free (battery->key);
  g_free (battery->labels[SC_SIDE_A]);
  g_free (battery->labels[SC_SIDE_B]);
  g_free (battery);
}

ScBatteryCase *
sc_battery_add (ScBattery *battery)
{
  ScBatteryCase *one = g_new0 (ScBatteryCase, 1);

  for (size_t i = 0; i < SC_N_CASE_FIGURES; i++)
    one->figures[i] = NAN;
  g_ptr_array_add (battery->cases, one);
  return one;
}

ScBatteryCase *
sc_battery_add_copy (ScBattery *battery, const ScBatteryCase *from)
{
  ScBatteryCase *one = sc_battery_add (battery);

  *one = *from;
  for (size_t i = 0; i < SC_N_CASE_TEXTS; i++)
    one->texts[i] = g_strdup (from->texts[i]);
  return one;
}

uint32_t
sc_battery_count (const ScBattery *battery, ScOutcome outcome)
{
  uint32_t count = 0;

  for (guint i = 0; i < battery->cases->len; i++)
    count += ((const ScBatteryCase *) battery->cases->pdata[i])->outcome == outcome;
  return count;
}

const ScBatteryCase *
sc_battery_find (const ScBattery *battery, ScCaseText which, const char *text)
{
  for (guint i = 0; text != NULL && i < battery->cases->len; i++)
    if (g_strcmp0 (((const ScBatteryCase *) battery->cases->pdata[i])->texts[which], text) == 0)
      return battery->cases->pdata[i];
  return NULL;
}

const ScBatteryCase *
sc_battery_example (const ScBattery *battery, const ScBatteryCase *failed)
{
  const ScBatteryCase *first = sc_battery_find (battery, SC_CASE_KIND, failed->texts[SC_CASE_KIND]);

  if (first == NULL || first->texts[SC_CASE_DIAGNOSIS] == NULL)
    return NULL;
  return first->texts[SC_CASE_CAUSE] != NULL
             ? sc_battery_find (battery, SC_CASE_CAUSE, first->texts[SC_CASE_CAUSE])
             : first;
}

char *
sc_battery_tally_text (const ScBattery *battery)
{
  return g_strdup_printf (
      _ ("%u passed, %u failed, %u could not run"), sc_battery_count (battery, SC_OUTCOME_PASSED),
      sc_battery_count (battery, SC_OUTCOME_FAILED), sc_battery_count (battery, SC_OUTCOME_ERROR));
}

/* NULL if its results are the same. */
static char *
describe_change (const ScBatteryCase *now, const ScBatteryCase *then)
{
  const char *const outcomes[] = { _ ("%s now passes."), _ ("%s now fails."),
                                   _ ("%s can no longer run.") };
  const char *name = now->texts[SC_CASE_NAME];

  if (then == NULL)
    return g_strdup_printf (_ ("%s is new."), name);
  if (now->outcome != then->outcome)
    return g_strdup_printf (outcomes[now->outcome], name);
  for (ScSideId id = SC_SIDE_A; id < SC_N_SIDES; id++)
    if (!sc_same_value (now->figures[SC_CASE_DIGEST_A + id], then->figures[SC_CASE_DIGEST_A + id])
        || !sc_same_value (now->figures[SC_CASE_SPOTS_A + id], then->figures[SC_CASE_SPOTS_A + id]))
      return g_strdup_printf (_ ("%s: side %c’s result has changed. Spots: %s, from %s. Differing "
                                 "pixels: %s, from %s."),
                              name, 'A' + id,
                              sc_format_figure (now->figures[SC_CASE_SPOTS_A + id]).text,
                              sc_format_figure (then->figures[SC_CASE_SPOTS_A + id]).text,
                              sc_format_figure (now->figures[SC_CASE_DIFFERING_PIXELS]).text,
                              sc_format_figure (then->figures[SC_CASE_DIFFERING_PIXELS]).text);
  return NULL;
}

static void
add_speed (GPtrArray *lines, const ScBattery *battery, const ScBattery *baseline, ScSideId id)
{
  const ScBatteryCase *slowest = NULL;
  double logs = 0, count = 0, most = NOTABLE_RATIO * NOTABLE_RATIO;

  for (guint i = 0; i < battery->cases->len; i++)
    {
      const ScBatteryCase *now = battery->cases->pdata[i];
      const ScBatteryCase *then =
          sc_battery_find (baseline, SC_CASE_NAME, now->texts[SC_CASE_NAME]);
      const double ratio =
          then != NULL ? now->figures[SC_CASE_MS_A + id] / then->figures[SC_CASE_MS_A + id] : NAN;

      if (!isnormal (ratio))
        continue;
      logs += log (ratio);
      count++;
      slowest = ratio > most ? now : slowest;
      most = fmax (most, ratio);
    }
  if (count == 0)
    return;

  const double ratio = exp (logs / count);
  const char *const forms[] = { _ ("Side %c is faster: it takes %.2f times as long."),
                                _ ("Side %c is about as fast: it takes %.2f times as long."),
                                _ ("Side %c is slower: it takes %.2f times as long.") };

  g_ptr_array_add (lines,
                   g_strdup_printf (forms[(ratio > 1 / NOTABLE_RATIO) + (ratio > NOTABLE_RATIO)],
                                    'A' + id, ratio));
  if (slowest != NULL && most > NOTABLE_RATIO * ratio)
    g_ptr_array_add (lines, g_strdup_printf (_ ("On %s it takes %.2f times as long."),
                                             slowest->texts[SC_CASE_NAME], most));
}

GStrv
sc_battery_changes (const ScBattery *battery, const ScBattery *baseline)
{
  GPtrArray *lines = g_ptr_array_new ();

  for (guint i = 0; i < battery->cases->len; i++)
    {
      const ScBatteryCase *now = battery->cases->pdata[i];
      char *line =
          describe_change (now, sc_battery_find (baseline, SC_CASE_NAME, now->texts[SC_CASE_NAME]));

      if (line != NULL)
        g_ptr_array_add (lines, line);
    }
  for (guint i = 0; battery->n_shards == 1 && i < baseline->cases->len; i++)
    {
      const char *name = ((const ScBatteryCase *) baseline->cases->pdata[i])->texts[SC_CASE_NAME];

      if (sc_battery_find (battery, SC_CASE_NAME, name) == NULL)
        g_ptr_array_add (lines, g_strdup_printf (_ ("%s is gone."), name));
    }
  if (lines->len == 0)
    g_ptr_array_add (lines, g_strdup (_ ("No result has changed.")));
  for (ScSideId id = SC_SIDE_A; id < SC_N_SIDES; id++)
    add_speed (lines, battery, baseline, id);
  g_ptr_array_add (lines, NULL);
  return (GStrv) g_ptr_array_free (lines, FALSE);
}
