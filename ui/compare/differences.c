#include "compare/compare-parts.h"
#include "compare/verdict.h"
#include "widgets/record-list.h"

static double
key (const void *records, uint32_t index, uint32_t column)
{
  const ScComparison *comparison = records;
  const ScDifference *d = &comparison->differences[index];
  const ScFrame *frame = comparison->results[SC_SIDE_A]->frame;

  return (double[]){ d->kind, sc_to_stored (frame, d->x, d->y).x,
                     sc_to_stored (frame, d->x, d->y).y, d->pixels[SC_SIDE_A],
                     d->pixels[SC_SIDE_B] }[column];
}

static uint32_t
count (const void *records)
{
  return ((const ScComparison *) records)->n_differences;
}

static void
reveal (ScModels *models, const void *records, uint32_t index)
{
  if (records == sc_current_comparison (models))
    sc_selection_select_difference (models->selection, index);
}

GtkWidget *
sc_differences_page_new (ScModels *models)
{
  static const ScColumn columns[] = {
    { N_ ("Kind"), 0, 8, sc_match_word },
    { "x", 1, 6, NULL },
    { "y", 1, 6, NULL },
    { N_ ("Px in A"), 0, 4, NULL },
    { N_ ("Px in B"), 0, 4, NULL },
  };
  static const ScRecordListClass klass = {
    .name = "differences",
    .label = N_ ("Differences"),
    .empty_text = N_ ("No differences.\n\nTo see some, choose “Show Me a Disagreement” in the "
                      "menu, or unlink the sides and change a setting."),
    .columns = columns,
    .n_columns = G_N_ELEMENTS (columns),
    .key = key,
    .current = sc_current_comparison,
    .ref = sc_ref_comparison,
    .unref = (GDestroyNotify) sc_comparison_unref,
    .count = count,
    .reveal = reveal,
    .selected = sc_current_difference,
  };

  return sc_record_list_new (&klass, models);
}
