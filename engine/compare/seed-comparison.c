#include "compare/seed-comparison.h"

#include "core/number.h"
#include "run/engine.h"

/* A file may have left numbers out, or rounded them to about six digits. */
#define FILE_TOLERANCE 1e-5F

static bool
differ (float a, float b, bool is_listed)
{
  return is_listed ? fabsf (a - b) > FILE_TOLERANCE * fmaxf (fabsf (a), 100) : a != b;
}

ScSeedComparison *
sc_compare_seeds (const ScSeeding *a, const ScSeeding *b)
{
  ScSeedComparison *self = g_atomic_rc_box_new0 (ScSeedComparison);
  GArray *differences = g_array_new (FALSE, FALSE, sizeof (ScSeedDifference));
  const bool is_listed = a->side.engine->is_foreign || b->side.engine->is_foreign;

  *self = (ScSeedComparison){ .seedings = { sc_seeding_ref (a), sc_seeding_ref (b) },
                              .matches = { g_malloc (a->n_seeds + 1), g_malloc (b->n_seeds + 1) } };
  for (uint32_t i = 0, j = 0; i < a->n_seeds || j < b->n_seeds;)
    {
      const int order = i == a->n_seeds   ? 1
                        : j == b->n_seeds ? -1
                                          : sc_compare_seed_points (&a->seeds[i], &b->seeds[j]);
      ScMatch kind = SC_MATCH_SAME;

      if (order != 0)
        kind = order < 0 ? SC_MATCH_ONLY_A : SC_MATCH_ONLY_B;
      else if (differ (a->seeds[i].weight, b->seeds[j].weight, is_listed)
               || differ (a->seeds[i].z_origin, b->seeds[j].z_origin, is_listed))
        kind = SC_MATCH_CHANGED;

      self->counts[kind]++;
      if (kind != SC_MATCH_SAME)
        g_array_append_vals (differences,
                             &(ScSeedDifference){ kind, order > 0 ? b->seeds[j] : a->seeds[i] }, 1);
      if (order <= 0)
        self->matches[SC_SIDE_A][i++] = (uint8_t) kind;
      if (order >= 0)
        self->matches[SC_SIDE_B][j++] = (uint8_t) kind;
    }
  self->n_differences = differences->len;
  self->agree = differences->len == 0;
  self->differences = (ScSeedDifference *) g_array_free (differences, FALSE);
  return self;
}

ScSeedComparison *
sc_seed_comparison_ref (const ScSeedComparison *comparison)
{
  return g_atomic_rc_box_acquire ((ScSeedComparison *) comparison);
}

static void
comparison_clear (void *data)
{
  ScSeedComparison *self = data;

  for (size_t id = 0; id < SC_N_SIDES; id++)
    {
      sc_seeding_unref (self->seedings[id]);
      g_free (self->matches[id]);
    }
  g_free (self->differences);
}

void
sc_seed_comparison_unref (ScSeedComparison *comparison)
{
  g_atomic_rc_box_release_full (comparison, comparison_clear);
}

double
sc_seed_agreement (const ScSeedComparison *comparison)
{
  const uint32_t of_a = comparison->seedings[SC_SIDE_A]->n_seeds;

  if (of_a == 0)
    return comparison->agree ? 100 : 0;
  return 100.0 * (comparison->counts[SC_MATCH_SAME] + comparison->counts[SC_MATCH_CHANGED]) / of_a;
}

char *
sc_seed_verdict (const ScSeedComparison *comparison)
{
  const uint32_t *counts = comparison->counts;
  g_autofree char *same = sc_seeds_text (counts[SC_MATCH_SAME]);
  g_autoptr (GString) details = g_string_new (same);

  if (!comparison->agree)
    g_string_printf (details, _ ("%s the same"), same);
  sc_append_count (details, _ ("%s only in A"), counts[SC_MATCH_ONLY_A]);
  sc_append_count (details, _ ("%s only in B"), counts[SC_MATCH_ONLY_B]);
  sc_append_count (details, _ ("%s with another weight"), counts[SC_MATCH_CHANGED]);
  return sc_verdict_on_sides (&comparison->seedings[SC_SIDE_A]->side,
                              &comparison->seedings[SC_SIDE_B]->side, comparison->agree,
                              details->str);
}
