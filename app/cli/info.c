#include "cli/events.h"
#include "core/table.h"
#include "io/facts.h"

static void
print_rotation (ScJson *json, ScRotation rotation)
{
  const ScVector axis = sc_from_dials (rotation.axis);

  if (!sc_rotation_turns (rotation))
    {
      sc_json_string (json, "rotation", NULL);
      return;
    }
  sc_json_begin_object (json, "rotation");
  sc_json_number (json, "start_deg", rotation.start_deg);
  sc_json_number (json, "width_deg", rotation.width_deg);
  sc_json_numbers (json, "axis", (double[]){ axis.x, axis.y, axis.z }, 3);
  sc_json_end (json);
}

static void
print_json (const ScSubject *subject, ScFrameTotals totals)
{
  const ScHeader *header = subject->frame->header;
  ScJson json = { .file = stdout };
  ScFact facts[SC_N_FACTS];
  ScSurface surface;

  sc_frame_facts (subject->dataset, subject->index, subject->frame, totals, facts);
  sc_json_begin_object (&json, NULL);
  sc_json_string (&json, "path", sc_subject_file (subject));
  sc_json_string (&json, "format", sc_dataset_format (subject->dataset));
  for (size_t i = 0; i < SC_N_FACTS; i++)
    sc_json_number (&json, facts[i].key, facts[i].value);
  sc_json_bool (&json, "has_resolution", sc_geometry_surface (&subject->frame->geometry, &surface));
  print_rotation (&json, subject->frame->geometry.rotation);
  sc_json_string (&json, "mask_source", header->mask_source);
  sc_json_string (&json, "saturation_source", header->saturation_source);
  sc_json_begin_array (&json, "warnings");
  for (guint i = 0; i < header->warnings->len; i++)
    sc_json_string (&json, NULL, header->warnings->pdata[i]);
  sc_json_end (&json);
  sc_json_begin_array (&json, "header");
  for (guint i = 0; i < header->entries->len; i++)
    {
      sc_json_begin_object (&json, NULL);
      sc_json_string (&json, "key", g_array_index (header->entries, ScHeaderEntry, i).key);
      sc_json_string (&json, "value", g_array_index (header->entries, ScHeaderEntry, i).value);
      sc_json_end (&json);
    }
  sc_json_end (&json);
  sc_json_end (&json);
}

static void
print_entries (const ScHeader *header)
{
  g_autoptr (ScTable) table = sc_table_new ("ll");

  for (guint i = 0; i < header->entries->len; i++)
    sc_table_add_all (table, g_array_index (header->entries, ScHeaderEntry, i).key,
                      g_array_index (header->entries, ScHeaderEntry, i).value, NULL);
  sc_print_table (table);
}

ScExit
sc_command_info (GOptionContext *context, char **argv, GError **error)
{
  g_auto (ScOptions) options = { 0 };
  g_auto (ScSubject) subject = { 0 };
  gboolean whole = FALSE;
  const GOptionEntry entries[] = {
    { "header", 0, 0, G_OPTION_ARG_NONE, &whole,
      N_ ("Also print everything that the file’s header says"), NULL },
    G_OPTION_ENTRY_NULL,
  };

  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
  if (!sc_options_parse (&options, context, SC_OPTIONS_FRAME | SC_OPTIONS_JSON, argv, error))
    return SC_EXIT_ERROR;
  if (options.names_event)
    return sc_describe_event (&options, error);
  if (!sc_subject_load (&subject, &options, error))
    return SC_EXIT_ERROR;

  const ScFrameTotals totals = sc_frame_totals (subject.frame);
  if (options.json)
    {
      print_json (&subject, totals);
      return SC_EXIT_DONE;
    }

  g_autoptr (ScHeader) summary =
      sc_frame_summary (subject.dataset, subject.index, subject.frame, totals);
  print_entries (summary);
  sc_subject_print_warnings (&subject);
  if (whole)
    {
      g_print ("\n");
      print_entries (subject.frame->header);
    }
  return SC_EXIT_DONE;
}
