/* Follows one triplet through the reference, to the cut that removes it. */
#include "algorithms/track/host.h"
#include "run/engine.h"
#include "run/track/seeding.h"

static const char *const cut_texts[] = {
  [SC_CUT_DELTA_R] = N_ ("the radial gap is outside delta_r_min to delta_r_max"),
  [SC_CUT_COLLISION] = N_ ("it points outside the collision region (collision_z)"),
  [SC_CUT_COT_THETA] = N_ ("it is too steep (cot_theta_max)"),
  [SC_CUT_SIGN] = N_ ("its two slopes have opposite signs, or one is 0"),
  [SC_CUT_SLOPE] =
      N_ ("its two slopes differ by more than scattering at min_pt allows (sigma_scattering)"),
  [SC_CUT_SAME_U] = N_ ("its points give no circle"),
  [SC_CUT_PT] = N_ ("its circle is too tight (min_pt)"),
  [SC_CUT_MEASURED_SLOPE] =
      N_ ("its two slopes differ by more than scattering at its own pT allows (sigma_scattering)"),
  [SC_CUT_IMPACT] = N_ ("its circle passes too far from the beam (impact_max)"),
};

static const char *
why_no_middle (const ScSeeding *seeding, const ScSeed *seed)
{
  const ScSeedTask *task = &seeding->grid.task;
  const ScSettings *settings = &seeding->side.settings;
  const ScGridPoint *middle = &task->points[seed->middle];
  const ScSeed numbered = sc_seeding_report (seeding, *seed);

  if (MAX (MAX (numbered.bottom, numbered.top), numbered.middle) == UINT32_MAX)
    return _ ("one of its points repeats an earlier one (drop_duplicates)");
  if (MAX (MAX (task->points[seed->bottom].cell, task->points[seed->top].cell), middle->cell)
      == SC_NO_CELL)
    return _ ("one of its points lies outside the grid (r_max, z_min, z_max)");
  if (middle->r < (float) sc_settings_get (settings, "middle_r_min")
      || middle->r > (float) sc_settings_get (settings, "middle_r_max"))
    return _ ("its middle point is outside middle_r_min to middle_r_max");
  return middle->cell >= sc_settings_get (settings, "max_cells")
             ? _ ("its middle point’s cell was not searched (max_cells)")
             : NULL;
}

static const char *
why_no_doublet (const ScSeedTask *task, const ScGridPoint *middle, uint32_t index, bool is_top)
{
  const ScGridPoint *other = &task->points[index];
  const ScSeedCut cut = sc_doublet_cut (&task->cuts, middle, other->r, other->z, is_top);
  const uint32_t turn =
      (other->cell / task->z_bins + task->phi_bins - middle->cell / task->z_bins) % task->phi_bins;

  if ((turn > 1 && turn + 1 < task->phi_bins)
      || abs ((int32_t) (other->cell % task->z_bins) - (int32_t) (middle->cell % task->z_bins)) > 1)
    return _ ("its cells are not neighbours, in the grid that min_pt and b_field give");
  return cut != SC_CUT_NONE ? _ (cut_texts[cut]) : NULL;
}

static char *
why_not_selected (const ScSeeding *seeding, const ScSeed *seed)
{
  const ScSeedTask *task = &seeding->grid.task;
  g_autoptr (GArray) seeds = g_array_new (FALSE, FALSE, sizeof (ScSeed));
  ScSeedWatch watch = { .bottom = seed->bottom, .top = seed->top };

  if (!sc_seed_middle (task, seed->middle, seeds, &(ScMiddleWork){ 0 }, &watch))
    return g_strdup (_ ("its middle point is too much work to follow"));
  if (!watch.was_tried)
    return g_strdup (_ ("it passes every cut, but the sliding window never tries it (window)"));
  if (!watch.was_ranked)
    return g_strdup_printf (
        _ ("its weight of %.1f is too low for so far out a bottom (experiment_cuts)"),
        watch.weight);
  for (guint i = 0; i < seeds->len; i++)
    if (sc_compare_seed_points (&g_array_index (seeds, ScSeed, i), seed) == 0)
      return g_strdup (_ ("no cut removes it: the reference finds it with these settings"));
  if (task->cuts.has_experiment_cuts
      && (watch.rank >= SC_EXPERIMENT_RANKS
          || !sc_rank_is_kept (task, &(ScSeed){ .bottom = seed->bottom, .weight = watch.weight },
                               watch.rank)))
    return g_strdup_printf (watch.rank >= SC_EXPERIMENT_RANKS
                                ? _ ("with weight %.1f it ranks %u for its middle, and only five "
                                     "are looked at (experiment_cuts)")
                                : _ ("with weight %.1f it ranks %u for its middle, and is too weak "
                                     "for so far in a bottom (experiment_cuts)"),
                            watch.weight, watch.rank + 1);
  return g_strdup_printf (_ ("with weight %.1f it ranks %u for its middle (max_seeds)"),
                          watch.weight, watch.rank + 1);
}

char *
sc_why_no_seed (const ScSeeding *seeding, const ScSeed *seed)
{
  const ScSeedTask *task = &seeding->grid.task;
  const ScGridPoint *middle = &task->points[seed->middle];
  ScDoublet doublets[2];

  if (why_no_middle (seeding, seed) != NULL)
    return g_strdup (why_no_middle (seeding, seed));
  for (size_t is_top = 0; is_top < 2; is_top++)
    {
      const uint32_t index = is_top ? seed->top : seed->bottom;
      const char *why = why_no_doublet (task, middle, index, is_top);

      if (why != NULL)
        return g_strdup_printf (
            is_top ? _ ("its top doublet fails: %s") : _ ("its bottom doublet fails: %s"), why);
      doublets[is_top] = sc_doublet (middle, &task->points[index], index, is_top);
    }

  const ScSeedCut cut =
      sc_triplet_cut (&task->cuts, middle, &doublets[0], &doublets[1], &(ScTriplet){ 0 });

  return cut != SC_CUT_NONE ? g_strdup (_ (cut_texts[cut])) : why_not_selected (seeding, seed);
}
