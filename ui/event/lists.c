#include "event/event.h"
#include "widgets/parts.h"
#include "widgets/record-list.h"

static double
field_of (const ScSeeding *seeding, const ScSeed *seed, uint32_t field)
{
  const ScSeed own = sc_seeding_report (seeding, *seed);

  return (double[]){ own.bottom, own.middle, own.top, own.weight, own.z_origin }[field];
}

static double
seed_key (const void *records, uint32_t index, uint32_t column)
{
  const ScSeeding *seeding = records;

  return field_of (seeding, &seeding->seeds[index], column);
}

static const void *
current_seeding (ScModels *models)
{
  return sc_models_event_scene (models).seedings[sc_setup_side_id (models->setup)];
}

static void *
ref_seeding (const void *records)
{
  return sc_seeding_ref (records);
}

static uint32_t
count_seeds (const void *records)
{
  return ((const ScSeeding *) records)->n_seeds;
}

static void
reveal_seed (ScModels *models, const void *records, uint32_t index)
{
  const ScSeeding *seeding = records;

  if (seeding->event == sc_models_event_scene (models).event)
    sc_selection_select_seed (models->selection, &seeding->seeds[index]);
}

GtkWidget *
sc_seeds_page_new (ScModels *models)
{
  static const ScColumn columns[] = { { N_ ("Bottom"), 0, 6, NULL },
                                      { N_ ("Middle"), 0, 6, NULL },
                                      { N_ ("Top"), 0, 6, NULL },
                                      { N_ ("Weight"), 1, 6, NULL },
                                      { N_ ("z (mm)"), 1, 6, NULL } };
  static const ScRecordListClass klass = {
    .name = "seeds",
    .label = N_ ("Seeds"),
    .empty_text = N_ ("No seeds with these settings."),
    .columns = columns,
    .n_columns = G_N_ELEMENTS (columns),
    .key = seed_key,
    .current = current_seeding,
    .ref = ref_seeding,
    .unref = (GDestroyNotify) sc_seeding_unref,
    .count = count_seeds,
    .reveal = reveal_seed,
  };

  return sc_box_new (GTK_ORIENTATION_VERTICAL, 0, sc_seed_box_new (models),
                     sc_record_list_new (&klass, models), NULL);
}

static double
difference_key (const void *records, uint32_t index, uint32_t column)
{
  const ScSeedComparison *comparison = records;
  const ScSeedDifference *difference = &comparison->differences[index];

  return column == 0 ? (double) difference->kind
                     : field_of (comparison->seedings[difference->kind == SC_MATCH_ONLY_B],
                                 &difference->seed, column - 1);
}

static const void *
current_comparison (ScModels *models)
{
  return sc_models_event_scene (models).comparison;
}

static void *
ref_comparison (const void *records)
{
  return sc_seed_comparison_ref (records);
}

static uint32_t
count_differences (const void *records)
{
  return ((const ScSeedComparison *) records)->n_differences;
}

static void
reveal_difference (ScModels *models, const void *records, uint32_t index)
{
  if (records == current_comparison (models))
    sc_selection_select_difference (models->selection, index);
}

GtkWidget *
sc_seed_differences_page_new (ScModels *models)
{
  static const ScColumn columns[] = { { N_ ("Kind"), 0, 8, sc_match_word },
                                      { N_ ("Bottom"), 0, 6, NULL },
                                      { N_ ("Middle"), 0, 6, NULL },
                                      { N_ ("Top"), 0, 6, NULL },
                                      { N_ ("Weight"), 1, 5, NULL } };
  static const ScRecordListClass klass = {
    .name = "seed-differences",
    .label = N_ ("Differences"),
    .empty_text =
        N_ ("No differences.\n\nTo see some, press Pin and switch off side B’s sliding window."),
    .columns = columns,
    .n_columns = G_N_ELEMENTS (columns),
    .key = difference_key,
    .current = current_comparison,
    .ref = ref_comparison,
    .unref = (GDestroyNotify) sc_seed_comparison_unref,
    .count = count_differences,
    .reveal = reveal_difference,
    .selected = sc_current_difference,
  };

  return sc_box_new (GTK_ORIENTATION_VERTICAL, 0, sc_seed_box_new (models),
                     sc_record_list_new (&klass, models), NULL);
}
