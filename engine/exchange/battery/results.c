#include "exchange/battery/results.h"

#include "compare/junit.h"
#include "core/names.h"
#include "io/document.h"

#define FORMAT "spotcheck-battery"
#define VERSION 1

static const char *const outcome_names[] = { "passed", "failed", "error", NULL };
static const char *const text_keys[SC_N_CASE_TEXTS] = {
  "name",  "key",    "message", "kind",      "command",   "cost",     "picture",
  "cause", "family", "level",   "diagnosis", "case_file", "case_note"
};
static const char *const figure_keys[SC_N_CASE_FIGURES] = {
  "number",   "frames",    "failed_frames", "differing_pixels", "spots_a", "spots_b", "digest_a",
  "digest_b", "time_a_ms", "time_b_ms",     "real_a",           "real_b",  "seconds"
};

static void
print (const ScBattery *battery, const char *const *changes, bool with_pictures, FILE *file)
{
  ScJson json = { .file = file };

  sc_document_begin (&json, FORMAT, VERSION);
  sc_json_string (&json, "name", battery->name);
  sc_json_string (&json, "a", battery->labels[SC_SIDE_A]);
  sc_json_string (&json, "b", battery->labels[SC_SIDE_B]);
  sc_json_string (&json, "key", battery->key);
  sc_json_count (&json, "planned", battery->planned);
  sc_json_count (&json, "shard", battery->shard + 1);
  sc_json_count (&json, "shards", battery->n_shards);
  sc_json_bool (&json, "finished", battery->is_finished);
  for (ScOutcome outcome = 0; outcome < SC_N_OUTCOMES; outcome++)
    sc_json_count (&json, outcome == SC_OUTCOME_ERROR ? "errors" : outcome_names[outcome],
                   sc_battery_count (battery, outcome));
  sc_json_begin_array (&json, "changes");
  for (; changes != NULL && *changes != NULL; changes++)
    sc_json_string (&json, NULL, *changes);
  sc_json_end (&json);
  sc_json_begin_array (&json, "cases");
  for (guint i = 0; i < battery->cases->len; i++)
    {
      const ScBatteryCase *one = battery->cases->pdata[i];

      sc_json_begin_object (&json, NULL);
      sc_json_string (&json, "outcome", outcome_names[one->outcome]);
      for (ScCaseText text = 0; text < SC_N_CASE_TEXTS; text++)
        if (with_pictures || text != SC_CASE_PICTURE)
          sc_json_string (&json, text_keys[text], one->texts[text]);
      for (ScCaseFigure figure = 0; figure < SC_N_CASE_FIGURES; figure++)
        sc_json_number (&json, figure_keys[figure], one->figures[figure]);
      sc_json_end (&json);
    }
  sc_json_end (&json);
  sc_json_end (&json);
}

void
sc_battery_print_json (const ScBattery *battery, const char *const *changes, FILE *file)
{
  print (battery, changes, false, file);
}

static void
print_whole (FILE *file, const void *battery)
{
  print (battery, NULL, true, file);
}

bool
sc_battery_save (const ScBattery *battery, const char *path, GError **error)
{
  g_autoptr (GBytes) content = sc_capture (print_whole, battery);

  return sc_save (path, SC_FILE_BATTERY, content, error);
}

static bool
read_case (ScBattery *battery, JsonObject *object, GError **error)
{
  ScBatteryCase *one = sc_battery_add (battery);
  const int32_t outcome =
      sc_choose_name (sc_json_text (object, "outcome"), outcome_names, _ ("outcome"), error);

  if (outcome < 0)
    return false;
  one->outcome = (ScOutcome) outcome;
  for (ScCaseFigure figure = 0; figure < SC_N_CASE_FIGURES; figure++)
    one->figures[figure] = sc_json_member (object, figure_keys[figure]);
  for (ScCaseText text = 0; text < SC_N_CASE_TEXTS; text++)
    if ((one->texts[text] = g_strdup (sc_json_text (object, text_keys[text]))) == NULL
        && text <= SC_CASE_MESSAGE)
      return sc_fail (error, SC_ERROR_CORRUPT, _ ("“%s” must be one value"), text_keys[text]);
  return true;
}

static bool
read_battery (ScBattery *battery, JsonObject *root, GError **error)
{
  const char *const keys[] = { "name", "a", "b", "key" };
  char **const texts[] = { &battery->name, &battery->labels[SC_SIDE_A], &battery->labels[SC_SIDE_B],
                           &battery->key };
  JsonArray *cases = sc_json_array (root, "cases");

  for (size_t i = 0; i < G_N_ELEMENTS (keys); i++)
    if ((*texts[i] = g_strdup (sc_json_text (root, keys[i]))) == NULL)
      return sc_fail (error, SC_ERROR_CORRUPT, _ ("“%s” must be one value"), keys[i]);
  if (!sc_json_read_count (root, "planned", 1, UINT32_MAX, &battery->planned, error)
      || !sc_json_read_count (root, "shards", 1, UINT32_MAX, &battery->n_shards, error)
      || !sc_json_read_count (root, "shard", 1, battery->n_shards, &battery->shard, error))
    return false;
  battery->shard--;
  battery->is_finished = sc_json_has (root, "finished")
                         && JSON_NODE_HOLDS_VALUE (json_object_get_member (root, "finished"))
                         && json_object_get_boolean_member (root, "finished");
  for (guint i = 0; cases != NULL && i < json_array_get_length (cases); i++)
    if (!read_case (battery, sc_json_element (cases, i), error))
      return false;
  return true;
}

ScBattery *
sc_battery_load (const char *path, GError **error)
{
  g_autoptr (JsonObject) root = sc_document_load (path, FORMAT, VERSION, error);
  g_autoptr (ScBattery) battery = sc_battery_new ();

  if (root != NULL && read_battery (battery, root, error))
    return g_steal_pointer (&battery);
  sc_error_name_file (error, path);
  return NULL;
}

static int
by_number (const void *a, const void *b)
{
  const double first = (*(ScBatteryCase *const *) a)->figures[SC_CASE_NUMBER],
               second = (*(ScBatteryCase *const *) b)->figures[SC_CASE_NUMBER];

  return (first > second) - (first < second);
}

ScBattery *
sc_battery_merge (const char *const *paths, bool allows_gaps, GError **error)
{
  g_autoptr (ScBattery) whole = sc_battery_load (*paths, error);

  if (whole == NULL)
    return NULL;
  for (const char *const *path = paths + 1; *path != NULL; path++)
    {
      g_autoptr (ScBattery) shard = sc_battery_load (*path, error);

      if (shard == NULL
          || (!g_str_equal (shard->key, whole->key)
              && !sc_fail (error, SC_ERROR_ARGUMENT,
                           _ ("%s: it is of another suite, or other sides, than %s"), *path,
                           *paths)))
        return NULL;
      for (guint i = 0; i < shard->cases->len; i++)
        {
          const ScBatteryCase *one = shard->cases->pdata[i];

          if (sc_battery_find (whole, SC_CASE_NAME, one->texts[SC_CASE_NAME]) != NULL
              && !sc_fail (error, SC_ERROR_ARGUMENT, _ ("%s: another shard has its cases too"),
                           *path))
            return NULL;
          sc_battery_add_copy (whole, one);
        }
    }
  g_ptr_array_sort (whole->cases, by_number);
  whole->shard = 0;
  whole->n_shards = 1;
  whole->is_finished = whole->cases->len >= whole->planned;
  if (whole->is_finished || allows_gaps)
    return g_steal_pointer (&whole);
  sc_fail (error, SC_ERROR_ARGUMENT,
           _ ("the shards have %u of %u cases; --partial joins them anyway"), whole->cases->len,
           whole->planned);
  return NULL;
}

static void
add_line (GString *text, const char *format, const char *value)
{
  if (value != NULL)
    g_string_append_printf (g_string_append (text, text->len > 0 ? "\n" : ""), format, value);
}

char *
sc_battery_case_details (const ScBattery *battery, const ScBatteryCase *one)
{
  const ScBatteryCase *example = sc_battery_example (battery, one);
  GString *text = g_string_new (NULL);

  if (example != NULL && example != one)
    add_line (text, _ ("It looks like %s, whose diagnosis is:"), example->texts[SC_CASE_NAME]);
  if (example != NULL)
    add_line (text, "%s", example->texts[SC_CASE_DIAGNOSIS]);
  add_line (text, "%s", one->texts[SC_CASE_COST]);
  add_line (text, _ ("Shrunk case: %s"), one->texts[SC_CASE_FILE]);
  add_line (text, _ ("Note on the shrunk case: %s"), one->texts[SC_CASE_FILE_NOTE]);
  add_line (text, _ ("To repeat it: %s"), one->texts[SC_CASE_COMMAND]);
  return g_string_free (text, FALSE);
}

bool
sc_battery_save_junit (const ScBattery *battery, const char *path, GError **error)
{
  g_autofree ScJunitCase *cases = g_new0 (ScJunitCase, battery->cases->len + 1);
  g_autoptr (GPtrArray) details = g_ptr_array_new_with_free_func (g_free);

  for (guint i = 0; i < battery->cases->len; i++)
    {
      const ScBatteryCase *one = battery->cases->pdata[i];
      const char *message = one->texts[SC_CASE_MESSAGE];

      g_ptr_array_add (details, sc_battery_case_details (battery, one));
      cases[i] = (ScJunitCase){ one->texts[SC_CASE_NAME],
                                one->figures[SC_CASE_SECONDS],
                                one->outcome == SC_OUTCOME_FAILED ? message : NULL,
                                one->outcome == SC_OUTCOME_ERROR ? message : NULL,
                                NULL,
                                details->pdata[i] };
    }
  return sc_junit_save (battery->name, "battery", cases, battery->cases->len, path, error);
}
