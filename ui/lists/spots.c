#include "lists/lists.h"
#include "lists/record-list.h"
#include "parts.h"

static const ScSpot *
at (const void *records, uint32_t index)
{
  return &((const ScResult *) records)->list.spots[index];
}

static double
x_of (const void *records, uint32_t index)
{
  return at (records, index)->x;
}

static double
y_of (const void *records, uint32_t index)
{
  return at (records, index)->y;
}

static double
intensity_of (const void *records, uint32_t index)
{
  return at (records, index)->intensity;
}

static double
pixels_of (const void *records, uint32_t index)
{
  return at (records, index)->pixels;
}

static double
resolution_of (const void *records, uint32_t index)
{
  return at (records, index)->d_a;
}

static const void *
current (ScView *view, void *side)
{
  return sc_pipeline_result (sc_view_pipeline (view), *(const ScSideId *) side);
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
reveal (ScView *view, const void *records, uint32_t index)
{
  sc_view_reveal (view, (ScPoint){ x_of (records, index), y_of (records, index) });
}

GtkWidget *
sc_spots_page_new (ScView *view)
{
  static ScSideId sides[] = { SC_SIDE_A, SC_SIDE_B };
  static const ScColumn columns[] = {
    { "x", x_of, 1, 6, NULL },
    { "y", y_of, 1, 6, NULL },
    { N_ ("Intensity"), intensity_of, 0, 7, NULL },
    { N_ ("Pixels"), pixels_of, 0, 4, NULL },
    { N_ ("d (Å)"), resolution_of, 2, 5, NULL },
  };
  static const ScRecordListClass klass = {
    .name = "spots",
    .label = N_ ("Spots"),
    .empty_text = N_ ("No spots with these settings."),
    .columns = columns,
    .n_columns = G_N_ELEMENTS (columns),
    .current = current,
    .ref = ref,
    .unref = (GDestroyNotify) sc_result_unref,
    .count = count,
    .reveal = reveal,
  };
  GtkWidget *stack = gtk_stack_new ();
  GtkWidget *switcher = g_object_new (GTK_TYPE_STACK_SWITCHER, "stack", stack, "margin-start", 6,
                                      "margin-end", 6, "margin-top", 6, NULL);

  gtk_stack_add_titled (GTK_STACK (stack), sc_record_list_new (&klass, view, &sides[SC_SIDE_A]),
                        "a", _ ("Side A"));
  gtk_stack_add_titled (GTK_STACK (stack), sc_record_list_new (&klass, view, &sides[SC_SIDE_B]),
                        "b", _ ("Side B"));
  return sc_box_new (GTK_ORIENTATION_VERTICAL, 6, switcher, stack, NULL);
}
