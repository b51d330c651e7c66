#include "exchange/presets.h"

#include "core/names.h"
#include "core/number.h"
#include "exchange/phil.h"
#include "io/input.h"
#include "io/json.h"
#include "io/output.h"

#define MAX_FILE_BYTES ((size_t) 64 << 20)

static const char format_name[] = "spotcheck-settings";

static const char *
intern_name (const char *name)
{
  g_autofree char *printable = sc_printable (name);

  return g_intern_string (printable);
}

static GArray *
list_new (void)
{
  return g_array_new (FALSE, FALSE, sizeof (ScPreset));
}

ScPreset
sc_preset_from_side (const char *name, const ScSide *side)
{
  return (ScPreset){ intern_name (name), side->algorithm, side->settings };
}

void
sc_preset_apply (const ScPreset *preset, ScSide *side)
{
  sc_side_follow (side, &(ScSide){ .algorithm = preset->algorithm, .settings = preset->settings });
}

void
sc_preset_add_assignments (const ScPreset *preset, GStrvBuilder *assignments)
{
  for (uint32_t i = 0; i < preset->settings.table->count; i++)
    {
      const ScSettingSpec *spec = &preset->settings.table->specs[i];
      g_autofree char *value = sc_setting_format (spec, preset->settings.values[i]);
      g_autofree char *assignment = g_strjoin ("=", spec->name, value, NULL);

      if (spec->group < SC_GROUP_KERNEL)
        g_strv_builder_add (assignments, assignment);
    }
}

GArray *
sc_builtin_presets (void)
{
  GArray *presets = list_new ();

  for (const ScAlgorithm *const *algorithm = sc_algorithms; *algorithm != NULL; algorithm++)
    if ((*algorithm)->starter != NULL)
      g_array_append_vals (
          presets,
          &(ScPreset){ (*algorithm)->starter->name, *algorithm, sc_algorithm_starter (*algorithm) },
          1);
  return presets;
}

static bool
check_keys (JsonObject *object, const char *const *keys, GError **error)
{
  g_autoptr (GList) names = json_object_get_members (object);

  for (const GList *name = names; name != NULL; name = name->next)
    if (!g_strv_contains (keys, name->data))
      return sc_fail_choice (error, _ ("there is no key"), name->data, keys);
  return true;
}

static bool
read_value (JsonObject *values, const char *name, ScSettings *settings, GError **error)
{
  const ScSettingSpec *spec = sc_settings_lookup (settings, name, error);
  JsonNode *node = json_object_get_member (values, name);

  if (spec == NULL)
    return false;

  const double number = sc_json_member (values, name);
  g_autofree char *text =
      !isnan (number) ? g_strdup (sc_format_exact (number).text)
      : JSON_NODE_HOLDS_NULL (node) && spec->unset_word != NULL ? g_strdup (spec->unset_word)
      : sc_json_text (values, name) != NULL ? g_strdup (sc_json_text (values, name))
                                            : json_to_string (node, FALSE);
  /* The rest are an engine's own, as in the output of find. */
  return spec->group >= SC_GROUP_KERNEL
         || sc_setting_parse (spec, text, &settings->values[spec - settings->table->specs], error);
}

static bool
read_preset (JsonObject *object, ScPreset *preset, GError **error)
{
  JsonNode *values = json_object_get_member (object, "settings");

  if (sc_json_text (object, "algorithm") == NULL || values == NULL
      || !JSON_NODE_HOLDS_OBJECT (values))
    return sc_fail (error, SC_ERROR_CORRUPT,
                    _ ("it needs an “algorithm” and an object of “settings”"));
  preset->algorithm = sc_algorithm_lookup (sc_json_text (object, "algorithm"), error);
  if (preset->algorithm == NULL)
    return false;
  preset->settings = sc_settings_defaults (&preset->algorithm->settings);

  g_autoptr (GList) names = json_object_get_members (json_node_get_object (values));
  for (const GList *name = names; name != NULL; name = name->next)
    if (!read_value (json_node_get_object (values), name->data, &preset->settings, error))
      return false;
  return sc_settings_check (&preset->settings, error);
}

static bool
read_presets (JsonObject *root, GArray *presets, GError **error)
{
  JsonNode *all = json_object_get_member (root, "presets");
  const char *usual = sc_json_text (root, "default");

  if (sc_json_member (root, "version") > SC_SETTINGS_VERSION)
    return sc_fail (error, SC_ERROR_UNSUPPORTED,
                    _ ("the settings are from a later version of Spotcheck"));
  if (!check_keys (root, (const char *[]){ "format", "version", "default", "presets", NULL },
                   error))
    return false;
  if (sc_json_member (root, "version") != SC_SETTINGS_VERSION || all == NULL
      || !JSON_NODE_HOLDS_OBJECT (all) || json_object_get_size (json_node_get_object (all)) == 0)
    return sc_fail (error, SC_ERROR_CORRUPT,
                    _ ("a settings file needs “version” 1 and an object of “presets”"));

  g_autoptr (GList) names = json_object_get_members (json_node_get_object (all));
  for (const GList *name = names; name != NULL; name = name->next)
    {
      JsonNode *node = json_object_get_member (json_node_get_object (all), name->data);
      ScPreset preset = { .name = intern_name (name->data) };

      if (JSON_NODE_HOLDS_OBJECT (node)
              ? !check_keys (json_node_get_object (node),
                             (const char *[]){ "algorithm", "settings", NULL }, error)
                    || !read_preset (json_node_get_object (node), &preset, error)
              : !sc_fail (error, SC_ERROR_CORRUPT, _ ("it is not an object")))
        {
          g_prefix_error (error, _ ("preset “%s”: "), preset.name);
          return false;
        }
      g_array_insert_val (presets, g_strcmp0 (usual, name->data) == 0 ? 0 : presets->len, preset);
    }
  return usual == NULL || sc_presets_find (presets, intern_name (usual), error) != NULL;
}

static GArray *
presets_from_json (const char *text, GError **error)
{
  g_autoptr (JsonObject) root = sc_json_parse_object (text, error);
  g_autoptr (GArray) presets = list_new ();
  ScPreset lone = { .name = "default" };

  if (root == NULL)
    return NULL;
  if (g_strcmp0 (sc_json_text (root, "format"), format_name) == 0
      || json_object_has_member (root, "presets"))
    return read_presets (root, presets, error) ? g_steal_pointer (&presets) : NULL;
  /* The output of find has many more keys. */
  if (!json_object_has_member (root, "engine")
      && !check_keys (root, (const char *[]){ "algorithm", "settings", NULL }, error))
    return NULL;
  return read_preset (root, &lone, error) ? g_array_append_val (g_steal_pointer (&presets), lone)
                                          : NULL;
}

static bool
is_json (const char *text)
{
  return text[strspn (text, " \t\r\n")] == '{';
}

GArray *
sc_presets_load (const char *path, GError **error)
{
  g_autofree char *text = sc_load_text (path, MAX_FILE_BYTES, error);
  g_autofree char *name = g_path_get_basename (path);
  ScPreset preset = { .name = intern_name (name) };
  GArray *presets = text == NULL                          ? NULL
                    : is_json (text)                      ? presets_from_json (text, error)
                    : sc_phil_read (text, &preset, error) ? g_array_append_val (list_new (), preset)
                                                          : NULL;

  if (presets == NULL)
    sc_error_name_file (error, path);
  return presets;
}

const ScPreset *
sc_presets_find (const GArray *presets, const char *name, GError **error)
{
  g_autofree const char **names = g_new0 (const char *, presets->len + 1);

  for (guint i = 0; i < presets->len; i++)
    {
      names[i] = g_array_index (presets, ScPreset, i).name;
      if (g_str_equal (names[i], name))
        return &g_array_index (presets, ScPreset, i);
    }
  sc_fail_choice (error, _ ("there is no preset"), name, names);
  return NULL;
}

static void
print_presets (FILE *file, const void *data)
{
  const GArray *presets = data;
  ScJson json = { .file = file, .is_tall = true };

  sc_json_begin_object (&json, NULL);
  sc_json_string (&json, "format", format_name);
  sc_json_count (&json, "version", SC_SETTINGS_VERSION);
  sc_json_string (&json, "default", g_array_index (presets, ScPreset, 0).name);
  sc_json_begin_object (&json, "presets");
  for (guint i = 0; i < presets->len; i++)
    {
      const ScPreset *preset = &g_array_index (presets, ScPreset, i);

      sc_json_begin_object (&json, preset->name);
      sc_json_string (&json, "algorithm", preset->algorithm->name);
      sc_json_settings (&json, "settings", &preset->settings, SC_GROUP_FLOATS);
      sc_json_end (&json);
    }
  sc_json_end (&json);
  sc_json_end (&json);
}

GBytes *
sc_presets_to_json (const GArray *presets)
{
  return sc_capture (print_presets, presets);
}

bool
sc_preset_store (const ScPreset *preset, const char *path, GError **error)
{
  if (!sc_check_output (path, SC_FILE_PRESETS, error))
    return false;

  g_autoptr (GArray) presets =
      sc_file_has_content (path) ? sc_presets_load (path, error) : list_new ();

  if (presets == NULL)
    {
      g_prefix_error (error, "%s", _ ("nothing is saved, so as not to lose what is there: "));
      return false;
    }
  for (guint i = presets->len; i-- > 0;)
    if (g_str_equal (g_array_index (presets, ScPreset, i).name, preset->name))
      g_array_remove_index (presets, i);
  g_array_prepend_vals (presets, preset, 1);

  g_autoptr (GBytes) json = sc_presets_to_json (presets);
  return sc_save (path, SC_FILE_PRESETS, json, error);
}

char *
sc_user_presets_path (void)
{
  return g_build_filename (g_get_user_config_dir (), "spotcheck", "presets.json", NULL);
}

GArray *
sc_known_presets (GError **error)
{
  g_autofree char *path = sc_user_presets_path ();
  g_autoptr (GArray) builtin = sc_builtin_presets ();
  GArray *presets =
      g_file_test (path, G_FILE_TEST_EXISTS) ? sc_presets_load (path, error) : list_new ();

  return g_array_append_vals (presets != NULL ? presets : list_new (), builtin->data, builtin->len);
}
