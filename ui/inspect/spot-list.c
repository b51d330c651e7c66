#include "analysis/measure/spot.h"
#include "inspect/inspect.h"
#include "widgets/parts.h"
#include "widgets/record-list.h"

static const ScSpot *
at (const void *records, uint32_t index)
{
  return &((const ScResult *) records)->list.spots[index];
}

static double
key (const void *records, uint32_t index, uint32_t column)
{
  const ScSpot spot = sc_stored_spot (at (records, index), ((const ScResult *) records)->frame);

  if (column == 3)
    return sc_spot_signal_to_noise (records, at (records, index));
  return (double[]){ spot.x, spot.y, spot.intensity, NAN, spot.pixels, spot.d_a }[column];
}

static const void *
current (ScModels *models)
{
  return sc_models_result (models);
}

static void *
ref (const void *records)
{
  return sc_result_ref (records);
}

static uint32_t
count (const void *records)
{
  return ((const ScResult *) records)->list.n_spots;
}

static void
reveal (ScModels *models, const void *records, uint32_t index)
{
  sc_selection_reveal (models->selection,
                       (ScPoint){ at (records, index)->x, at (records, index)->y });
}

GtkWidget *
sc_spot_list_page_new (ScModels *models)
{
  static const ScColumn columns[] = {
    { "x", 1, 6, NULL },   { "y", 1, 6, NULL },       { N_ ("Intensity"), 0, 7, NULL },
    { "I/σ", 1, 4, NULL }, { N_ ("Px"), 0, 3, NULL }, { N_ ("d (Å)"), 2, 5, NULL },
  };
  static const ScRecordListClass klass = {
    .name = "spots",
    .label = N_ ("Spots"),
    .empty_text = N_ ("No spots with these settings."),
    .columns = columns,
    .n_columns = G_N_ELEMENTS (columns),
    .key = key,
    .current = current,
    .ref = ref,
    .unref = (GDestroyNotify) sc_result_unref,
    .count = count,
    .reveal = reveal,
  };
  return sc_record_list_new (&klass, models);
}
