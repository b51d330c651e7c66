#include "io/geometry/expt.h"

#include "core/number.h"
#include "io/geometry/expt-detector.h"
#include "io/input.h"
#include "io/listing.h"
#include "io/paths.h"

#define MAX_BYTES ((size_t) 64 << 20)

struct ScExpt
{
  JsonObject *root;
  char *folder;
  GHashTable *owners; /* the experiment of each named image, by its file's name and its index */
};

bool
sc_is_expt (const char *path)
{
  g_autoptr (ScInput) input =
      g_file_test (path, G_FILE_TEST_IS_REGULAR) ? sc_input_peek (path, NULL) : NULL;
  char head[256] = "";

  return input != NULL && sc_input_read_some (input, 0, head, sizeof head - 1, NULL) > 0
         && (strstr (head, "\"ExperimentList\"") != NULL
             || sc_path_ending (path, (const char *[]){ ".expt", NULL }) != NULL);
}

/* The model that an experiment refers to, or NULL. */
static JsonObject *
model_of (const ScExpt *expt, JsonObject *experiment, const char *kind)
{
  return sc_json_element (sc_json_array (expt->root, kind), sc_json_member (experiment, kind));
}

static JsonObject *
experiment_at (const ScExpt *expt, uint32_t index)
{
  return sc_json_element (sc_json_array (expt->root, "experiment"), index);
}

static const char *
text_at (JsonArray *array, uint32_t index)
{
  JsonNode *node = array != NULL && index < json_array_get_length (array)
                       ? json_array_get_element (array, index)
                       : NULL;

  return node != NULL && json_node_get_value_type (node) == G_TYPE_STRING
             ? json_node_get_string (node)
             : NULL;
}

static char *
owner_key (const char *path, double index)
{
  g_autofree char *name = g_path_get_basename (path);

  return g_strdup_printf ("%s/%.0f", name, index);
}

static void
note_owner (ScExpt *expt, JsonObject *experiment)
{
  JsonObject *set = model_of (expt, experiment, "imageset");
  JsonArray *images = sc_json_array (set, "images");
  uint32_t count = 0;
  g_autofree double *indexes =
      images != NULL ? sc_json_number_list (set, "single_file_indices", &count) : NULL;

  for (uint32_t i = 0; text_at (images, count > 0 ? 0 : i) != NULL && (count == 0 || i < count);
       i++)
    {
      g_autofree char *key =
          owner_key (text_at (images, count > 0 ? 0 : i), count > 0 ? indexes[i] : 0);

      if (!g_hash_table_contains (expt->owners, key))
        g_hash_table_insert (expt->owners, g_steal_pointer (&key), experiment);
    }
}

static void
expt_clear (void *data)
{
  ScExpt *expt = data;

  g_clear_pointer (&expt->root, json_object_unref);
  g_hash_table_unref (expt->owners);
  g_free (expt->folder);
}

void
sc_expt_unref (ScExpt *expt)
{
  g_atomic_rc_box_release_full (expt, expt_clear);
}

ScExpt *
sc_expt_parse (const char *text, const char *folder, GError **error)
{
  g_autoptr (ScExpt) expt = g_atomic_rc_box_new (ScExpt);
  g_autoptr (GHashTable) sets = g_hash_table_new (NULL, NULL);

  *expt = (ScExpt){ sc_json_parse_object (text, error), g_strdup (folder),
                    g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL) };
  if (expt->root == NULL)
    return NULL;
  if (model_of (expt, experiment_at (expt, 0), "detector") == NULL)
    {
      sc_fail (error, SC_ERROR_CORRUPT, _ ("it has no experiment with a detector"));
      return NULL;
    }
  for (uint32_t i = 0; experiment_at (expt, i) != NULL; i++)
    if (g_hash_table_add (sets, model_of (expt, experiment_at (expt, i), "imageset")))
      note_owner (expt, experiment_at (expt, i));
  return g_steal_pointer (&expt);
}

ScExpt *
sc_expt_load (const char *path, GError **error)
{
  static GMutex lock;
  static ScExpt *last;
  static struct stat last_status;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);
  g_autofree char *folder = sc_folder_of (path);
  struct stat status = { 0 };

  if (stat (path, &status) != 0 || last == NULL || !sc_file_is_unchanged (&last_status, &status)
      || !g_str_equal (folder, last->folder))
    {
      g_autofree char *text = sc_load_text (path, MAX_BYTES, error);

      g_clear_pointer (&last, sc_expt_unref);
      last = text != NULL ? sc_expt_parse (text, folder, error) : NULL;
      last_status = status;
    }
  if (last == NULL)
    sc_error_name_file (error, path);
  return last != NULL ? g_atomic_rc_box_acquire (last) : NULL;
}

/* The template's last run of "#" as a number. */
static char *
fill_template (const char *template, double number)
{
  const char *end = strrchr (template, '#');
  const char *begin = end;

  if (end == NULL)
    return g_strdup (template);
  while (begin > template && begin[-1] == '#')
    begin--;
  return g_strdup_printf ("%.*s%0*.0f%s", (int) (begin - template), template,
                          (int) (end + 1 - begin), number, end + 1);
}

static bool
add_file (const ScExpt *expt, const char *named, GHashTable *seen, GPtrArray *files, GError **error)
{
  g_autofree char *name = g_path_get_basename (named);
  g_autofree char *stated = sc_path_resolve (expt->folder, named);
  g_autofree char *beside = sc_path_resolve (expt->folder, name);
  const char *path =
      !g_file_test (stated, G_FILE_TEST_EXISTS) && g_file_test (beside, G_FILE_TEST_EXISTS)
          ? beside
          : stated;

  if (g_hash_table_add (seen, g_strdup (path)))
    g_ptr_array_add (files, g_strdup (path));
  return files->len > 1 ? files->len <= SC_MAX_FRAMES / 10
                              || sc_fail (error, SC_ERROR_TOO_LARGE, _ ("it names too many images"))
                        : sc_check_exists (path, error);
}

GPtrArray *
sc_expt_files (const ScExpt *expt, GError **error)
{
  g_autoptr (GPtrArray) files = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (uint32_t i = 0; experiment_at (expt, i) != NULL; i++)
    {
      JsonObject *set = model_of (expt, experiment_at (expt, i), "imageset");
      const char *template =
          sc_json_text (set, sc_json_has (set, "template") ? "template" : "master");
      double range[2] = { 1, 1 };

      if (template != NULL && strchr (template, '#') != NULL)
        sc_json_read_numbers (model_of (expt, experiment_at (expt, i), "scan"), "image_range",
                              range, 2);
      for (uint32_t k = 0; template != NULL && k <= fmin (range[1] - range[0], SC_MAX_FRAMES); k++)
        {
          g_autofree char *named = fill_template (template, range[0] + k);

          if (!add_file (expt, named, seen, files, error))
            return NULL;
        }
      for (uint32_t k = 0; text_at (sc_json_array (set, "images"), k) != NULL; k++)
        if (!add_file (expt, text_at (sc_json_array (set, "images"), k), seen, files, error))
          return NULL;
    }
  if (files->len == 0)
    sc_fail (error, SC_ERROR_CORRUPT, _ ("it names no images; give it with --geometry"));
  return files->len > 0 ? g_steal_pointer (&files) : NULL;
}

/* Whether an experiment's sequence has the frame, and as which image number. */
static bool
has_image (const ScExpt *expt, JsonObject *experiment, const char *path, uint32_t index,
           double *number)
{
  const char *template = sc_json_text (model_of (expt, experiment, "imageset"), "template");
  double range[2];

  if (template == NULL
      || !sc_json_read_numbers (model_of (expt, experiment, "scan"), "image_range", range, 2))
    return false;
  *number = strchr (template, '#') != NULL ? (double) sc_file_number (path) : index + 1;

  g_autofree char *named = fill_template (template, *number);
  g_autofree char *wanted = g_path_get_basename (named);
  g_autofree char *name = g_path_get_basename (path);
  return (g_str_has_prefix (name, wanted) || g_str_has_prefix (wanted, name)) && *number >= range[0]
         && *number <= range[1];
}

static void
read_rotation (JsonObject *scan, JsonObject *goniometer, double number, ScRotation *rotation)
{
  JsonObject *properties = sc_json_object (scan, "properties");
  uint32_t count = 0;
  g_autofree double *angles =
      sc_json_number_list (properties != NULL ? properties : scan, "oscillation", &count);
  double range[2], axis[3], setting[9] = { 1, 0, 0, 0, 1, 0, 0, 0, 1 }, width = 0;

  if (count == 0 || !sc_json_read_numbers (scan, "image_range", range, 2))
    return;
  /* Newer files list each image's start, and older ones give the first and the width. */
  if (count > 1)
    width = properties != NULL
                ? sc_round_to_digits ((angles[count - 1] - angles[0]) / (count - 1), 12)
                : angles[1];
  else
    sc_json_read_numbers (properties, "oscillation_width", &width, 1);
  rotation->start_deg = sc_round_to_digits (angles[0] + (number - range[0]) * width, 12);
  rotation->width_deg = width;
  sc_json_read_numbers (goniometer, "setting_rotation", setting, 9);
  if (sc_json_read_numbers (goniometer, "rotation_axis", axis, 3))
    rotation->axis = sc_from_dials (
        (ScVector){ setting[0] * axis[0] + setting[1] * axis[1] + setting[2] * axis[2],
                    setting[3] * axis[0] + setting[4] * axis[1] + setting[5] * axis[2],
                    setting[6] * axis[0] + setting[7] * axis[1] + setting[8] * axis[2] });
}

bool
sc_expt_apply (const ScExpt *expt, const char *path, uint32_t index, bool sets_saturation,
               ScFrame *frame, GError **error)
{
  g_autofree char *key = owner_key (path, index);
  JsonObject *experiment = g_hash_table_lookup (expt->owners, key);
  double number = NAN;

  for (uint32_t i = 0; experiment == NULL && experiment_at (expt, i) != NULL; i++)
    if (has_image (expt, experiment_at (expt, i), path, index, &number))
      {
        experiment = experiment_at (expt, i);
        read_rotation (model_of (expt, experiment, "scan"),
                       model_of (expt, experiment, "goniometer"), number,
                       &frame->geometry.rotation);
      }
  if (experiment == NULL)
    experiment = experiment_at (expt, 0);

  JsonObject *beam = model_of (expt, experiment, "beam");
  double direction[3] = { 0, 0, 1 };
  sc_json_read_numbers (beam, "direction", direction, 3);
  if (sc_json_member (beam, "wavelength") > 0)
    frame->geometry.wavelength_a = sc_json_member (beam, "wavelength");
  if (sc_json_has (model_of (expt, experiment, "imageset"), "mask")
      && g_strcmp0 (sc_json_text (model_of (expt, experiment, "imageset"), "mask"), "") != 0)
    sc_header_warn (frame->header, _ ("The mask %s is not applied: %s"), "imageset.mask",
                    _ ("it is a Python pickle"));
  return sc_expt_place (model_of (expt, experiment, "detector"),
                        (ScVector){ direction[0], direction[1], direction[2] }, sets_saturation,
                        frame, error);
}
