#include "analysis/explain/coverage.h"

#include "analysis/explain/classic.h"

const char *
sc_stage_name (ScStage stage)
{
  static const char *const names[SC_N_STAGES] = { N_ ("priming"), N_ ("main"), N_ ("drain") };

  return names[stage];
}

const char *
sc_stage_label (ScStage stage)
{
  return _ (sc_stage_name (stage));
}

ScNumberText
sc_rows_text (ScRows rows)
{
  ScNumberText text = { "-" };

  if (rows.end > rows.begin)
    g_snprintf (text.text, sizeof text.text, "%d–%d", rows.begin, rows.end - 1);
  return text;
}

void
sc_json_stage_rows (ScJson *json, const char *key, const ScRows *rows)
{
  sc_json_begin_object (json, key);
  for (ScStage stage = SC_STAGE_PRIMING; stage < SC_N_STAGES; stage++)
    {
      sc_json_begin_array (json, sc_stage_name (stage));
      sc_json_number (json, NULL, rows[stage].begin);
      sc_json_number (json, NULL, rows[stage].end);
      sc_json_end (json);
    }
  sc_json_end (json);
}

uint32_t
sc_main_rows (ScPartition partition)
{
  uint32_t count = 0;

  for (uint32_t index = 0; index < partition.waves; index++)
    {
      const ScRows rows = sc_partition_wave (partition, index).decides[SC_STAGE_MAIN];

      count += (uint32_t) (rows.end - rows.begin);
    }
  return count;
}

GStrv
sc_coverage_warnings (ScPartition partition, const ScFrameTotals *totals)
{
  GPtrArray *warnings = g_ptr_array_new ();
  const uint32_t empty = partition.waves - sc_partition_busy_waves (partition);

  if (sc_main_rows (partition) == 0)
    g_ptr_array_add (warnings,
                     g_strdup_printf (_ ("At %u rows and %u waves the main loop never runs."),
                                      partition.height, partition.waves));
  if (empty > 0)
    g_ptr_array_add (
        warnings, g_strdup_printf (
                      ngettext ("%u wave has no rows.", "%u waves have no rows.", empty), empty));
  if (partition.waves - empty == 1)
    g_ptr_array_add (warnings, g_strdup (_ ("With one wave there is no seam between waves.")));
  if (partition.width > 0 && partition.width <= partition.block)
    g_ptr_array_add (
        warnings,
        g_strdup_printf (_ ("At %u columns there is no seam between blocks."), partition.width));
  if (totals != NULL && !(totals->max > SC_LARGEST_32_BIT_ROOT))
    g_ptr_array_add (
        warnings, g_strdup_printf (_ ("There is no value above %d, so no square passes 32 bits."),
                                   SC_LARGEST_32_BIT_ROOT));
  if (totals != NULL && totals->masked == 0)
    g_ptr_array_add (warnings, g_strdup (_ ("There is no masked pixel.")));
  if (totals != NULL && totals->saturated == 0)
    g_ptr_array_add (warnings, g_strdup (_ ("There is no saturated pixel.")));
  g_ptr_array_add (warnings, NULL);
  return (GStrv) g_ptr_array_free (warnings, FALSE);
}
