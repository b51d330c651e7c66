#include "exchange/battery/suite.h"

#include "core/names.h"
#include "core/number.h"
#include "exchange/mask-file.h"
#include "io/in-use.h"
#include "io/input.h"
#include "io/paths.h"
#include "run/engine.h"

#define FORMAT "spotcheck-suite"
#define VERSION 1
#define MAX_BYTES ((size_t) 4 << 20)
#define MAX_TRIALS 20000U

/* One algorithm with one entry of the settings. */
typedef struct
{
  const char *name;
  ScSide sides[SC_N_SIDES];
} Variant;

typedef struct
{
  JsonObject *root;
  const char *folder;
  const char *sides[SC_N_SIDES];
  GPtrArray *algorithms;
  GArray *variants;
  ScSuite *suite;
} Reader;

G_GNUC_PRINTF (1, 2) static const char *interned (const char *format, ...)
{
  va_list args;

  va_start (args, format);
  g_autofree char *text = g_strdup_vprintf (format, args);
  va_end (args);
  return g_intern_string (text);
}

/* A mistyped key would silently test less. */
static bool
check_keys (JsonObject *object, const char *const *known, GError **error)
{
  g_autoptr (GList) keys = json_object_get_members (object);

  for (const GList *key = keys; key != NULL; key = key->next)
    if (!g_strv_contains (known, key->data))
      return sc_fail_choice (error, _ ("there is no key"), key->data, known);
  return true;
}

/* A string, number or switch as on the command line, interned; NULL for anything else. */
static const char *
text_of (JsonNode *node)
{
  if (node == NULL || !JSON_NODE_HOLDS_VALUE (node))
    return NULL;
  if (json_node_get_value_type (node) == G_TYPE_STRING)
    return g_intern_string (json_node_get_string (node));
  if (json_node_get_value_type (node) == G_TYPE_BOOLEAN)
    return json_node_get_boolean (node) ? "true" : "false";
  return g_intern_string (sc_format_exact (json_node_get_double (node)).text);
}

/* *@text stays if there is no such member. */
static bool
read_text (JsonObject *object, const char *key, const char **text, GError **error)
{
  if (!sc_json_has (object, key))
    return true;
  *text = text_of (json_object_get_member (object, key));
  return *text != NULL || sc_fail (error, SC_ERROR_CORRUPT, _ ("“%s” must be one value"), key);
}

static bool
read_switch (JsonObject *object, const char *key, bool *value, GError **error)
{
  const char *text = "false";

  if (!read_text (object, key, &text, error))
    return false;
  *value = g_ascii_strcasecmp (text, "true") == 0;
  return *value || g_ascii_strcasecmp (text, "false") == 0
         || sc_fail (error, SC_ERROR_CORRUPT, _ ("“%s” must be true or false"), key);
}

/* The nodes of a list, or the member itself if it is none. */
static GList *
items_of (JsonObject *object, const char *key)
{
  if (sc_json_array (object, key) != NULL)
    return json_array_get_elements (sc_json_array (object, key));
  return sc_json_has (object, key) ? g_list_append (NULL, json_object_get_member (object, key))
                                   : NULL;
}

static bool
read_sides (Reader *reader, const char *const *given, GError **error)
{
  for (ScSideId id = SC_SIDE_A; id < SC_N_SIDES; id++)
    {
      const char *key = id == SC_SIDE_A ? "a" : "b";
      const char *text = given[id];

      if (text == NULL && !read_text (reader->root, key, &text, error))
        return false;
      reader->sides[id] = text != NULL ? text : sc_default_engine (id);

      g_autofree char *name = g_strndup (reader->sides[id], strcspn (reader->sides[id], ":,"));
      const ScEngine *engine = sc_engine_lookup (name, error);

      if (engine == NULL)
        return false;
      if (given[id] == NULL && engine->runs_user_code)
        return sc_fail (
            error, SC_ERROR_ARGUMENT,
            _ ("a plugin named in a file is not started unasked; if you trust it, give --%s %s"),
            key, text);
      if (given[id] == NULL && engine->is_foreign && text != NULL && text[strlen (name)] == ':'
          && !g_path_is_absolute (text + strlen (name) + 1))
        reader->sides[id] = interned ("%s:%s/%s", name, reader->folder, text + strlen (name) + 1);
    }
  return true;
}

static bool
read_algorithms (Reader *reader, GError **error)
{
  g_autoptr (GList) items = items_of (reader->root, "algorithms");

  for (const GList *item = items; item != NULL; item = item->next)
    {
      const ScAlgorithm *algorithm =
          sc_algorithm_lookup (text_of (item->data) != NULL ? text_of (item->data) : "", error);

      if (algorithm == NULL)
        return false;
      if (!g_ptr_array_find (reader->algorithms, algorithm, NULL))
        g_ptr_array_add (reader->algorithms, (void *) algorithm);
    }
  if (items == NULL)
    g_ptr_array_add (reader->algorithms, (void *) sc_algorithms[0]);
  return true;
}

static bool
has_setting (const ScAlgorithm *algorithm, const char *name)
{
  return sc_settings_find (&(ScSettings){ .table = &algorithm->settings }, name) >= 0;
}

/* An entry is for the algorithms that have all of its settings. *@fits is set if this one does. */
static bool
add_variant (Reader *reader, JsonObject *entry, const ScAlgorithm *algorithm, bool *fits,
             GError **error)
{
  g_autoptr (GList) keys = entry != NULL ? json_object_get_members (entry) : NULL;
  g_autoptr (GPtrArray) assignments = g_ptr_array_new_null_terminated (0, NULL, TRUE);
  const char *name = sc_json_text (entry, "name");
  Variant variant;

  for (const GList *key = keys; key != NULL; key = key->next)
    {
      const char *value = "auto";

      if (g_str_equal (key->data, "name"))
        continue;
      if (!has_setting (algorithm, key->data))
        return true;
      if (!read_text (entry, key->data, &value, error))
        return false;
      g_ptr_array_add (assignments, (void *) interned ("%s=%s", (const char *) key->data, value));
    }
  *fits = true;

  g_autofree char *listed =
      assignments->len > 0 ? g_strjoinv (",", (char **) assignments->pdata) : g_strdup ("defaults");

  variant.name = interned ("%s / %s", algorithm->name, name != NULL ? name : listed);
  if (!sc_sides_parse (
          reader->sides, SC_N_SIDES,
          (ScSideDefaults){ algorithm->name, (const char *const *) assignments->pdata, false },
          variant.sides, error))
    return false;
  g_array_append_val (reader->variants, variant);
  return true;
}

static bool
refuse_entry (const Reader *reader, JsonObject *entry, GError **error)
{
  const ScAlgorithm *first = reader->algorithms->pdata[0];
  g_autoptr (GList) keys = json_object_get_members (entry);

  for (const GList *key = keys; key != NULL; key = key->next)
    if (!g_str_equal (key->data, "name")
        && sc_settings_lookup (&(ScSettings){ .table = &first->settings }, key->data, error)
               == NULL)
      break;
  g_prefix_error (error, "%s", _ ("an entry of “settings” suits none of the algorithms: "));
  return false;
}

/* An algorithm that no entry is for runs with its defaults. */
static bool
read_variants (Reader *reader, GError **error)
{
  g_autoptr (GList) entries = items_of (reader->root, "settings");
  g_autofree bool *is_used = g_new0 (bool, reader->algorithms->len);

  for (const GList *entry = entries; entry != NULL; entry = entry->next)
    {
      bool has_user = false;

      if (!JSON_NODE_HOLDS_OBJECT (entry->data) || reader->variants->len > MAX_TRIALS)
        return sc_fail (error, SC_ERROR_CORRUPT,
                        _ ("“settings” must be a list of up to %u objects"), MAX_TRIALS);
      for (guint i = 0; i < reader->algorithms->len; i++)
        {
          bool fits = false;

          if (!add_variant (reader, json_node_get_object (entry->data),
                            reader->algorithms->pdata[i], &fits, error))
            return false;
          has_user |= fits;
          is_used[i] |= fits;
        }
      if (!has_user)
        return refuse_entry (reader, json_node_get_object (entry->data), error);
    }
  for (guint i = 0; i < reader->algorithms->len; i++)
    if (!is_used[i]
        && !add_variant (reader, NULL, reader->algorithms->pdata[i], &is_used[i], error))
      return false;
  return true;
}

static const char *
resolve (const Reader *reader, const char *path)
{
  g_autofree char *whole = sc_path_resolve (reader->folder, path);

  g_ptr_array_add (reader->suite->inputs, sc_in_use_new (whole));
  return g_intern_string (whole);
}

static void
add_flag (ScSuiteDataset *dataset, const char *flag, const char *value)
{
  g_autofree char *quoted = g_shell_quote (value);

  dataset->flags = interned ("%s --%s %s", dataset->flags, flag, quoted);
}

/* A dataset's keys are these, and the flags of the options for reading. */
static bool
read_option (const Reader *reader, ScSuiteDataset *dataset, const char *key, const char *value,
             GError **error)
{

  if (g_str_equal (key, "name") || g_str_equal (key, "frames"))
    {
      *(*key == 'n' ? &dataset->name : &dataset->frames) = value;
      return true;
    }
  if (g_str_equal (key, "mask"))
    {
      add_flag (dataset, key, value = resolve (reader, value));
      return sc_mask_load (value, &dataset->preparation.shapes, error);
    }
  if (g_str_equal (key, "cell"))
    return sc_index_options_parse (value, &dataset->index, error);
  add_flag (dataset, key, value = g_str_equal (key, "geometry") ? resolve (reader, value) : value);
  return sc_open_options_set (&dataset->open, key, value, error);
}

static bool
read_dataset (const Reader *reader, JsonNode *node, GError **error)
{
  JsonObject *object = JSON_NODE_HOLDS_OBJECT (node) ? json_node_get_object (node) : NULL;
  g_autoptr (GList) files =
      object != NULL ? items_of (object, "files") : g_list_append (NULL, node);
  g_autoptr (GList) keys = object != NULL ? json_object_get_members (object) : NULL;
  ScSuiteDataset *dataset = g_new (ScSuiteDataset, 1);
  size_t count = 0;

  *dataset = (ScSuiteDataset){ .files = g_new0 (char *, g_list_length (files) + 1),
                               .frames = "all",
                               .flags = "",
                               .open = sc_open_options_default () };
  g_ptr_array_add (reader->suite->datasets, dataset);
  sc_index_options_parse (NULL, &dataset->index, NULL);
  for (const GList *file = files; file != NULL && text_of (file->data) != NULL; file = file->next)
    dataset->files[count++] = g_strdup (resolve (reader, text_of (file->data)));
  for (const GList *key = keys; key != NULL; key = key->next)
    {
      const char *value = NULL;

      if (!g_str_equal (key->data, "files")
          && (!read_text (object, key->data, &value, error)
              || (value != NULL && !read_option (reader, dataset, key->data, value, error))))
        return false;
    }
  if (files == NULL || count < g_list_length (files))
    return sc_fail (error, SC_ERROR_CORRUPT, _ ("a dataset is a path, or an object with “files”"));
  if (dataset->name == NULL)
    dataset->name = g_str_equal (dataset->frames, "all")
                        ? text_of (files->data)
                        : interned ("%s %s", text_of (files->data), dataset->frames);
  return true;
}

/* Baselines go by names, so a repeated one gets a number. */
static void
add_trial (ScSuite *suite, GHashTable *names, const char *name, const ScSuiteDataset *dataset,
           const ScSide *sides)
{
  ScSuiteTrial trial = { name, dataset, { sides[SC_SIDE_A], sides[SC_SIDE_B] } };

  if (!g_hash_table_add (names, (void *) name))
    trial.name = interned ("%s #%u", name, suite->trials->len + 1);
  g_array_append_val (suite->trials, trial);
}

static bool
list_trials (const Reader *reader, bool conforms, GError **error)
{
  ScSuite *suite = reader->suite;
  g_autoptr (GHashTable) names = g_hash_table_new (NULL, NULL);

  for (guint i = 0; i < suite->datasets->len * reader->variants->len; i++)
    {
      const ScSuiteDataset *dataset = suite->datasets->pdata[i / reader->variants->len];
      const Variant *variant =
          &g_array_index (reader->variants, Variant, i % reader->variants->len);

      add_trial (suite, names, interned ("%s / %s", dataset->name, variant->name), dataset,
                 variant->sides);
    }
  for (guint i = 0; conforms && i < reader->algorithms->len; i++)
    {
      const char *algorithm = ((const ScAlgorithm *) reader->algorithms->pdata[i])->name;
      ScSide sides[SC_N_SIDES];

      if (!sc_sides_parse (reader->sides, SC_N_SIDES, (ScSideDefaults){ .algorithm = algorithm },
                           sides, error))
        return false;
      add_trial (suite, names, interned ("conform / %s", algorithm), NULL, sides);
    }
  return suite->trials->len > 0
         || sc_fail (error, SC_ERROR_CORRUPT, _ ("it has no “datasets”, and so tests nothing"));
}

static bool
read_suite (Reader *reader, const char *const *sides, GError **error)
{
  static const char *const keys[] = { "format",  "version",    "name",       "a",
                                      "b",       "datasets",   "algorithms", "settings",
                                      "conform", "allow_ties", NULL };
  g_autoptr (GList) datasets = items_of (reader->root, "datasets");
  const char *format = FORMAT;
  uint32_t version = VERSION;
  bool conforms = false;

  if (!read_text (reader->root, "format", &format, error))
    return false;
  if (!g_str_equal (format, FORMAT))
    return sc_fail (error, SC_ERROR_UNSUPPORTED, _ ("its “format” is not %s"), FORMAT);
  if ((sc_json_has (reader->root, "version")
       && !sc_json_read_count (reader->root, "version", 1, VERSION, &version, error))
      || !check_keys (reader->root, keys, error)
      || !read_text (reader->root, "name", &reader->suite->name, error)
      || !read_switch (reader->root, "conform", &conforms, error)
      || !read_switch (reader->root, "allow_ties", &reader->suite->allows_ties, error)
      || !read_sides (reader, sides, error) || !read_algorithms (reader, error)
      || !read_variants (reader, error))
    return false;
  if ((uint64_t) g_list_length (datasets) * reader->variants->len > MAX_TRIALS)
    return sc_fail (error, SC_ERROR_TOO_LARGE, _ ("it has more than %u cases"), MAX_TRIALS);
  for (const GList *dataset = datasets; dataset != NULL; dataset = dataset->next)
    if (!read_dataset (reader, dataset->data, error))
      return false;
  return list_trials (reader, conforms, error);
}

static void
dataset_free (void *data)
{
  ScSuiteDataset *dataset = data;

  g_strfreev (dataset->files);
  sc_shapes_unref (dataset->preparation.shapes);
  g_free (dataset);
}

ScSuite *
sc_suite_load (const char *path, const char *const *sides, GError **error)
{
  g_autofree char *text = sc_load_text (path, MAX_BYTES, error);
  g_autoptr (JsonObject) root = text != NULL ? sc_json_parse_object (text, error) : NULL;
  g_autofree char *folder = sc_folder_of (path);
  g_autofree char *name = g_filename_display_basename (path);
  g_autoptr (GPtrArray) algorithms = g_ptr_array_new ();
  g_autoptr (GArray) variants = g_array_new (FALSE, FALSE, sizeof (Variant));
  g_autoptr (ScSuite) suite = g_new (ScSuite, 1);

  *suite = (ScSuite){ g_intern_string (name), false, g_ptr_array_new_with_free_func (dataset_free),
                      g_array_new (FALSE, FALSE, sizeof (ScSuiteTrial)),
                      g_ptr_array_new_with_free_func ((GDestroyNotify) sc_in_use_free) };
  g_ptr_array_add (suite->inputs, sc_in_use_new (path));
  if (root != NULL
      && read_suite (
          &(Reader){ root, folder, .algorithms = algorithms, .variants = variants, .suite = suite },
          sides, error))
    return g_steal_pointer (&suite);
  sc_error_name_file (error, path);
  return NULL;
}

void
sc_suite_free (ScSuite *suite)
{
  g_ptr_array_unref (suite->datasets);
  g_array_unref (suite->trials);
  g_ptr_array_unref (suite->inputs);
  g_free (suite);
}
