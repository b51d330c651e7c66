#include "batch/record.h"

#include "algorithms/lattice/cell.h"
#include "analysis/survey/resolution.h"
#include "run/engine.h"

static const char *const texts[SC_N_METRICS][2] = {
  { "spots", N_ ("Spots") },
  { "strong_pixels", N_ ("Strong pixels") },
  { "total_intensity", N_ ("Total intensity") },
  { "resolution_a", N_ ("Resolution (Å)") },
  { "overloads", N_ ("Overloads") },
  { "differences", N_ ("Differences") },
  { "differing_pixels", N_ ("Differing pixels") },
  { "spots_b", N_ ("Spots in B") },
  { "strong_pixels_b", N_ ("Strong pixels in B") },
  { "matched", N_ ("Matched") },
  { "changed", N_ ("Changed") },
  { "only_a", N_ ("A only") },
  { "only_b", N_ ("B only") },
  { "indexed", N_ ("Indexed") },
  { "on_lattice", N_ ("On the lattice") },
  { "cell_a", N_ ("Cell a (Å)") },
  { "cell_b", N_ ("Cell b (Å)") },
  { "cell_c", N_ ("Cell c (Å)") },
  { "cell_alpha", "α" },
  { "cell_beta", "β" },
  { "cell_gamma", "γ" },
};

const char *
sc_metric_name (ScMetric metric)
{
  return texts[metric][0];
}

const char *
sc_metric_label (ScMetric metric)
{
  return _ (texts[metric][1]);
}

const char *
sc_record_state_label (ScRecordState state)
{
  static const char *const labels[] = { N_ ("not scanned yet"), N_ ("scanned"), N_ ("unreadable"),
                                        N_ ("side A failed"), N_ ("side B failed") };

  return _ (labels[state]);
}

ScRecord
sc_record_blank (ScRecordState state)
{
  ScRecord record = { .state = state };

  for (ScMetric metric = 0; metric < SC_N_METRICS; metric++)
    record.metrics[metric] = NAN;
  return record;
}

static void
add_differences (double *metrics, const ScResult *a, const ScResult *b)
{
  g_autoptr (ScComparison) comparison = sc_compare (a, b);

  metrics[SC_METRIC_DIFFERENCES] = comparison->agree ? 0 : MAX (comparison->n_differences, 1);
  metrics[SC_METRIC_DIFFERING_PIXELS] =
      comparison->differing != NULL ? (double) comparison->differing_pixels : NAN;
  metrics[SC_METRIC_SPOTS_B] = b->list.n_spots;
  metrics[SC_METRIC_STRONG_PIXELS_B] = b->strong != NULL ? (double) b->strong_pixels : NAN;
  metrics[SC_METRIC_MATCHED] = comparison->counts[SC_MATCH_SAME];
  metrics[SC_METRIC_CHANGED] = comparison->counts[SC_MATCH_CHANGED];
  metrics[SC_METRIC_ONLY_A] = comparison->counts[SC_MATCH_ONLY_A];
  metrics[SC_METRIC_ONLY_B] = comparison->counts[SC_MATCH_ONLY_B];
}

ScRecord
sc_record_of (const ScResult *a, const ScResult *b)
{
  ScRecord record = sc_record_blank (SC_RECORD_DONE);
  double *metrics = record.metrics;

  metrics[SC_METRIC_SPOTS] = a->list.n_spots;
  metrics[SC_METRIC_STRONG_PIXELS] =
      a->strong != NULL || !a->side.engine->is_foreign ? (double) a->strong_pixels : NAN;
  metrics[SC_METRIC_INTENSITY] = 0;
  for (uint32_t i = 0; i < a->list.n_spots; i++)
    metrics[SC_METRIC_INTENSITY] += a->list.spots[i].intensity;
  const ScSharpRings rings = sc_find_sharp_rings (a->frame, &a->list, false);

  metrics[SC_METRIC_RESOLUTION] = sc_estimate_resolution (a->frame, &a->list, &rings);
  metrics[SC_METRIC_OVERLOADS] =
      a->frame->pixels != NULL ? sc_frame_totals (a->frame).saturated : a->decoded_saturated;
  if (b != NULL)
    add_differences (metrics, a, b);
  return record;
}

void
sc_record_add_lattice (ScRecord *record, const ScIndexing *indexing)
{
  const bool is_indexed = indexing->n_crystals > 0;

  record->metrics[SC_METRIC_INDEXED] = is_indexed;
  record->metrics[SC_METRIC_ON_LATTICE] = is_indexed ? indexing->crystals[0].count.on : 0;
  if (is_indexed)
    sc_cell_numbers (indexing->crystals[0].lattice.basis, &record->metrics[SC_METRIC_CELL_A]);
}
