#include "inspect/inspect.h"
#include "widgets/parts.h"
#include "widgets/record-list.h"

static const ScSpot *
at (const void *records, uint32_t index)
{
  const ScFunnel *funnel = records;

  return &funnel->components.spots[funnel->rejected[index]];
}

static double
key (const void *records, uint32_t index, uint32_t column)
{
  const ScFunnel *funnel = records;
  const ScSpot spot = sc_stored_spot (at (records, index), funnel->result->frame);

  return (double[]){ funnel->fates[funnel->rejected[index]], spot.x, spot.y, spot.intensity,
                     spot.pixels }[column];
}

static const char *
fate_word (double fate)
{
  return sc_fate_label ((ScFate) fate);
}

static const void *
current (ScModels *models)
{
  return sc_findings_survey_is_current (models->findings)
             ? sc_findings_survey (models->findings)->funnel
             : NULL;
}

static void *
ref (const void *records)
{
  return sc_funnel_ref (records);
}

static uint32_t
count (const void *records)
{
  return ((const ScFunnel *) records)->n_rejected;
}

static void
reveal (ScModels *models, const void *records, uint32_t index)
{
  g_object_set (models->display, "show-rejected", TRUE, NULL);
  sc_selection_reveal (models->selection,
                       (ScPoint){ at (records, index)->x, at (records, index)->y });
}

GtkWidget *
sc_rejected_page_new (ScModels *models)
{
  static const ScColumn columns[] = {
    { N_ ("Reason"), 0, 13, fate_word }, { "x", 0, 4, NULL },       { "y", 0, 4, NULL },
    { N_ ("Intensity"), 0, 6, NULL },    { N_ ("Px"), 0, 3, NULL },
  };
  static const ScRecordListClass klass = {
    .name = "rejected",
    .label = N_ ("Rejected spots"),
    .empty_text = N_ ("No filter removed anything."),
    .columns = columns,
    .n_columns = G_N_ELEMENTS (columns),
    .key = key,
    .current = current,
    .ref = ref,
    .unref = (GDestroyNotify) sc_funnel_unref,
    .count = count,
    .reveal = reveal,
  };
  GtkWidget *show = g_object_new (
      GTK_TYPE_CHECK_BUTTON, "label", _ ("Mark them on the image"), "action-name",
      "win.show-rejected", "margin-start", 4, "tooltip-text",
      _ ("Zoom in to read each one’s reason (R; spotcheck-cli stats --rejected)"), NULL);

  return sc_box_new (GTK_ORIENTATION_VERTICAL, 0, show, sc_record_list_new (&klass, models), NULL);
}
