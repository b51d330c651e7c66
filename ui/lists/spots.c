#include "lists/lists.h"
#include "lists/record-list.h"
#include "parts.h"

static const ScSpot *
at (const void *records, uint32_t index)
{
  return &((const ScResult *) records)->list.spots[index];
}

static double
key (const void *records, uint32_t index, uint32_t column)
{
  const ScSpot spot = sc_unbinned_spot (at (records, index), ((const ScResult *) records)->frame);

  return (double[]){ spot.x, spot.y, spot.intensity, spot.pixels, spot.d_a }[column];
}

static const void *
current (ScView *view)
{
  return sc_pipeline_result (sc_view_pipeline (view), sc_view_side_id (view));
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
  sc_view_reveal (view, (ScPoint){ at (records, index)->x, at (records, index)->y });
}

GtkWidget *
sc_spot_list_page_new (ScView *view)
{
  static const ScColumn columns[] = {
    { "x", 1, 6, NULL },           { "y", 1, 6, NULL },          { N_ ("Intensity"), 0, 7, NULL },
    { N_ ("Pixels"), 0, 4, NULL }, { N_ ("d (Å)"), 2, 5, NULL },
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
  return sc_record_list_new (&klass, view);
}
