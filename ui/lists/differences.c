#include "compare/verdict.h"
#include "lists/lists.h"
#include "lists/record-list.h"

static const ScDifference *
at (const void *records, uint32_t index)
{
  return &((const ScComparison *) records)->differences[index];
}

static double
kind_of (const void *records, uint32_t index)
{
  return at (records, index)->kind;
}

static double
x_of (const void *records, uint32_t index)
{
  return sc_detector_x (((const ScComparison *) records)->results[0]->frame,
                        at (records, index)->x);
}

static double
y_of (const void *records, uint32_t index)
{
  return sc_detector_y (((const ScComparison *) records)->results[0]->frame,
                        at (records, index)->y);
}

static double
pixels_in_a (const void *records, uint32_t index)
{
  return at (records, index)->pixels[SC_SIDE_A];
}

static double
pixels_in_b (const void *records, uint32_t index)
{
  return at (records, index)->pixels[SC_SIDE_B];
}

static const char *
kind_word (double kind)
{
  return sc_match_label ((ScMatch) kind);
}

static uint32_t
count (const void *records)
{
  return ((const ScComparison *) records)->n_differences;
}

static void
reveal (ScView *view, const void *records, uint32_t index)
{
  if (records == sc_current_comparison (view))
    sc_view_select_difference (view, index);
}

GtkWidget *
sc_differences_page_new (ScView *view)
{
  static const ScColumn columns[] = {
    { N_ ("Kind"), kind_of, 0, 8, kind_word },
    { "x", x_of, 1, 6, NULL },
    { "y", y_of, 1, 6, NULL },
    { N_ ("Px in A"), pixels_in_a, 0, 4, NULL },
    { N_ ("Px in B"), pixels_in_b, 0, 4, NULL },
  };
  static const ScRecordListClass klass = {
    .name = "differences",
    .label = N_ ("Differences"),
    .empty_text = N_ ("No differences.\n\nTo see some, choose “Show Me a Disagreement” in the "
                      "menu, or unlink the sides and change a setting."),
    .columns = columns,
    .n_columns = G_N_ELEMENTS (columns),
    .current = sc_current_comparison,
    .ref = sc_ref_comparison,
    .unref = (GDestroyNotify) sc_comparison_unref,
    .count = count,
    .reveal = reveal,
    .selected = sc_view_selected_difference,
  };

  return sc_record_list_new (&klass, view);
}
