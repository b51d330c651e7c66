#include "compare/weighing.h"

#include "algorithms/lattice/cell.h"
#include "analysis/survey/resolution.h"
#include "core/number.h"

/* In sc_lattice_merit(), and as a share of the real spots. */
#define LEAST_LEAD 3
#define LEAST_LEAD_SHARE 0.01

static double
real_share (const ScIndexing *indexing)
{
  return indexing->n_crystals > 0
             ? indexing->crystals[0].count.real / indexing->crystals[0].count.spots
             : 0;
}

static void
count_side (ScWeighing *self, ScSideId id)
{
  const ScResult *result = self->results[id];
  g_autofree uint8_t *on = g_malloc0 (result->list.n_spots + 1);
  g_autofree ScSpot *spots = g_new (ScSpot, result->list.n_spots + 1);
  ScSpotList real = { .spots = spots };

  self->counts[id] = sc_lattice_count_spots (sc_weighing_lattice (self), &result->frame->geometry,
                                             &result->list, on);
  for (uint32_t i = 0; i < result->list.n_spots; i++)
    if (on[i])
      spots[real.n_spots++] = result->list.spots[i];
  self->resolution[id] = sc_estimate_resolution (result->frame, &real, &(ScSharpRings){ 0 });
  if (id != SC_SIDE_A)
    return;
  for (uint32_t i = 1; i < self->indexing.n_crystals; i++)
    sc_lattice_count_spots (&self->indexing.crystals[i].lattice, &result->frame->geometry,
                            &result->list, on);
  self->on_any = g_steal_pointer (&on);
}

ScWeighing *
sc_weighing_new (const ScResult *a, const ScResult *b, ScIndexOptions options, bool is_baseline,
                 const ScWeighing *earlier)
{
  ScWeighing *self = g_atomic_rc_box_new0 (ScWeighing);

  self->results[SC_SIDE_A] = sc_result_ref (a);
  self->results[SC_SIDE_B] = b != NULL ? sc_result_ref (b) : NULL;
  self->options = options;
  self->indexing = earlier != NULL && earlier->results[SC_SIDE_A] == a
                           && earlier->indexed_side == SC_SIDE_A
                           && earlier->options.more_crystals >= options.more_crystals
                       ? earlier->indexing
                       : sc_index_on_cpu (a, options, SC_ALL_THREADS);
  if (b != NULL && !(is_baseline && self->indexing.n_crystals > 0))
    {
      const ScIndexing other = sc_index_on_cpu (b, options, SC_ALL_THREADS);

      if (real_share (&other) > real_share (&self->indexing))
        {
          self->indexing = other;
          self->indexed_side = SC_SIDE_B;
        }
    }
  for (ScSideId id = SC_SIDE_A; self->indexing.n_crystals > 0 && id < SC_N_SIDES; id++)
    if (self->results[id] != NULL)
      count_side (self, id);
  return self;
}

ScWeighing *
sc_weighing_ref (const ScWeighing *weighing)
{
  return g_atomic_rc_box_acquire ((ScWeighing *) weighing);
}

static void
weighing_clear (void *data)
{
  ScWeighing *self = data;

  for (size_t id = 0; id < SC_N_SIDES; id++)
    g_clear_pointer (&self->results[id], sc_result_unref);
  g_free (self->on_any);
}

void
sc_weighing_unref (ScWeighing *weighing)
{
  g_atomic_rc_box_release_full (weighing, weighing_clear);
}

const ScLattice *
sc_weighing_lattice (const ScWeighing *weighing)
{
  return weighing != NULL && weighing->indexing.n_crystals > 0
             ? &weighing->indexing.crystals[0].lattice
             : NULL;
}

ScSideId
sc_weighing_better (const ScWeighing *weighing)
{
  const ScLatticeCount *a = &weighing->counts[SC_SIDE_A], *b = &weighing->counts[SC_SIDE_B];
  const double lead = sc_lattice_merit (b->spots, b->real) - sc_lattice_merit (a->spots, a->real);

  if (weighing->results[SC_SIDE_B] == NULL
      || fabs (lead) < fmax (LEAST_LEAD, LEAST_LEAD_SHARE * fmax (a->real, b->real)))
    return SC_N_SIDES;
  return lead > 0 ? SC_SIDE_B : SC_SIDE_A;
}

static char *
signed_count (double change)
{
  return g_strconcat (rint (change) < 0 ? "−" : "+", sc_format_count (fabs (rint (change))).text,
                      NULL);
}

char *
sc_weighing_text (const ScWeighing *weighing, bool is_trial)
{
  static const char *const verdicts[2][SC_N_SIDES + 1] = {
    { N_ ("A is better."), N_ ("B is better."), N_ ("Neither side is clearly better.") },
    { N_ ("The baseline is better."), N_ ("The trial is better."),
      N_ ("Neither is clearly better.") },
  };
  const ScLatticeCount *a = &weighing->counts[SC_SIDE_A], *b = &weighing->counts[SC_SIDE_B];

  if (weighing->indexing.n_crystals == 0)
    return g_strdup_printf (_ ("No lattice can tell which is better: %s."),
                            weighing->indexing.reason);

  g_autofree char *real = signed_count (rint (b->real) - rint (a->real));
  g_autofree char *others =
      signed_count ((b->spots - rint (b->real)) - (a->spots - rint (a->real)));

  return g_strdup_printf (is_trial ? _ ("%s Against the baseline: %s real spots, %s others.")
                                   : _ ("%s B against A: %s real spots, %s others."),
                          _ (verdicts[is_trial][sc_weighing_better (weighing)]), real, others);
}

char *
sc_indexing_text (const ScIndexing *indexing)
{
  if (indexing->n_crystals == 0)
    return g_strdup_printf (_ ("Not indexed: %s"), indexing->reason);

  GString *text = g_string_new (NULL);

  for (const ScCrystal *crystal = indexing->crystals;
       crystal < indexing->crystals + indexing->n_crystals; crystal++)
    {
      g_autofree char *cell = sc_cell_text (crystal->lattice.basis);

      g_string_append_printf (text, text->len == 0 ? _ ("Cell %s") : _ ("\nAnother crystal: %s"),
                              cell);
      g_string_append_printf (text, _ ("\n%s of %s spots on its lattice (%.0f%%)"),
                              sc_format_count (crystal->count.on).text,
                              sc_format_count (indexing->crystals[0].count.spots).text,
                              100.0 * crystal->count.on / indexing->crystals[0].count.spots);
      if (crystal->is_other_cell)
        g_string_append (text, _ ("\nThat is not the cell that was given"));
    }
  return g_string_free (text, FALSE);
}
