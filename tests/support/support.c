#include "support/support.h"

#include "core/system.h"
#include "io/demo/demo.h"
#include "run/gpu.h"

#include <ftw.h>
#include <locale.h>
#include <stdio.h>

static char *scratch_folder;

static int
remove_entry (const char *path, G_GNUC_UNUSED const struct stat *status, G_GNUC_UNUSED int kind,
              G_GNUC_UNUSED struct FTW *walk)
{
  return remove (path);
}

static void
remove_scratch (void)
{
  nftw (scratch_folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

void
test_init (int *argc, char ***argv)
{
  setlocale (LC_ALL, "C.UTF-8");
  scratch_folder = g_dir_make_tmp ("spotcheck-test-XXXXXX", NULL);
  g_assert (scratch_folder != NULL);
  atexit (remove_scratch);
  g_setenv ("XDG_CONFIG_HOME", scratch_folder, TRUE);
  g_setenv ("XDG_CACHE_HOME", scratch_folder, TRUE);
  g_setenv ("XDG_STATE_HOME", scratch_folder, TRUE);
  g_test_init (argc, argv, NULL);
}

const char *
format (const char *format, ...)
{
  static GMutex lock;
  static GStringChunk *kept;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);
  va_list args;

  va_start (args, format);
  g_autofree char *text = g_strdup_vprintf (format, args);
  va_end (args);
  if (kept == NULL)
    kept = g_string_chunk_new (4096);
  return g_string_chunk_insert_const (kept, text);
}

const char *
scratch (const char *name)
{
  return format ("%s/%s", scratch_folder, name);
}

const char *
data_file (const char *name)
{
  const char *folder = g_getenv ("SPOTCHECK_TEST_DATA");
  const char *path = format (
      "%s/frames/%s",
      folder != NULL ? folder : g_test_get_filename (G_TEST_DIST, "..", "..", "shared", NULL),
      name);

  if (g_file_test (path, G_FILE_TEST_EXISTS))
    return path;
  g_test_skip_printf ("no %s; set SPOTCHECK_TEST_DATA", name);
  return NULL;
}

JsonArray *
data_list (const char *name)
{
  const char *path = data_file (name);
  g_autoptr (JsonParser) parser = json_parser_new ();

  if (path == NULL)
    return NULL;
  g_assert_true (json_parser_load_from_file (parser, path, NULL));
  return json_node_dup_array (json_parser_get_root (parser));
}

bool
engine_is_usable (const char *engine)
{
  if (!g_str_has_prefix (engine, "cuda") || sc_gpus ()->first >= 0)
    return true;
  g_test_skip_printf ("no GPU: %s", sc_gpus ()->why_none);
  return false;
}

void
add_for_engines (const char *path, int first, void (*test) (const void *engine))
{
  static const char *const engines[] = { "reference", "cpu", "emulated", "cuda" };

  for (size_t i = first; i < G_N_ELEMENTS (engines); i++)
    g_test_add_data_func (format ("%s/%s", path, engines[i]), engines[i], test);
}

static ScFrame *
try_load (const char *path, uint32_t index, GError **error)
{
  g_autoptr (ScDataset) dataset = sc_dataset_open (path, error);

  return dataset != NULL ? sc_dataset_read (dataset, index, error) : NULL;
}

ScFrame *
load (const char *path, uint32_t index)
{
  g_autoptr (GError) error = NULL;
  ScFrame *frame = try_load (path, index, &error);

  g_assert_no_error (error);
  return frame;
}

void
assert_contains (const char *text, const char *part)
{
  if (text == NULL || strstr (text, part) == NULL)
    g_error ("“%s” lacks “%s”", text != NULL ? text : "NULL", part);
}

void
assert_refused (const char *path, uint32_t index, const char *cause)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *name = sc_printable (path);

  g_assert_null (try_load (path, index, &error));
  assert_contains (error->message, name);
  assert_contains (error->message, cause);
  g_assert_null (strchr (error->message, '\n'));
}

ScSide
side_of (const char *text)
{
  g_autoptr (GError) error = NULL;
  ScSide side;

  sc_side_parse (text, &side, &error);
  g_assert_no_error (error);
  return side;
}

ScResult *
find (const ScFrame *frame, const char *text)
{
  g_autoptr (GError) error = NULL;
  const ScSide side = side_of (text);
  ScResult *result = sc_find (&side, frame, &error);

  g_assert_no_error (error);
  return result;
}

void
assert_same_result (const ScResult *a, const ScResult *b, const char *what)
{
  g_autoptr (ScComparison) comparison = sc_compare (a, b);

  if (!comparison->agree)
    g_error ("%s on %u × %u: %u pixels differ; %u spots against %u", what, a->frame->width,
             a->frame->height, comparison->differing_pixels, a->list.n_spots, b->list.n_spots);
}

void
assert_same_pixels (const ScFrame *a, const ScFrame *b)
{
  g_assert_cmpuint (a->width, ==, b->width);
  g_assert_cmpuint (a->height, ==, b->height);
  for (size_t i = 0; i < sc_frame_size (a); i++)
    if (a->pixels[i] != b->pixels[i])
      g_error ("pixel %zu is %d, not %d", i, a->pixels[i], b->pixels[i]);
}

ScFrame *
noisy_frame (uint32_t width, uint32_t height, double mean, uint64_t seed)
{
  return sc_demo_noise (width, height, mean, seed, NULL);
}

const char *
cli (int status, const char *arguments)
{
  g_autofree char *program =
      g_shell_quote (g_test_get_filename (G_TEST_BUILT, "..", "app", "spotcheck-cli", NULL));
  g_autofree char *output = NULL;
  g_autofree char *errors = NULL;
  int wait_status = 0;

  g_assert_true (g_spawn_command_line_sync (format ("%s %s", program, arguments), &output, &errors,
                                            &wait_status, NULL));
  if (!WIFEXITED (wait_status) || WEXITSTATUS (wait_status) != status)
    g_error ("%s: wait status %d: %s", arguments, wait_status, errors);
  g_assert_cmpstr (status == 2 ? output : errors, ==, "");
  if (status == 2)
    g_assert_cmpstr (strchr (errors, '\n'), ==, "\n");
  return g_intern_string (status == 2 ? errors : output);
}

int
cli_shell (const char *line, const char **output, const char **errors)
{
  g_autofree char *path = g_canonicalize_filename (
      g_test_get_filename (G_TEST_BUILT, "..", "app", "spotcheck-cli", NULL), NULL);
  g_autofree char *program = g_shell_quote (path);
  g_autoptr (GString) command = g_string_new (line);
  g_autofree char *out = NULL;
  g_autofree char *err = NULL;
  int status = 0;

  g_string_replace (command, "@", program, 0);
  g_assert_true (g_spawn_sync (scratch ("."), (char *[]){ "/bin/bash", "-c", command->str, NULL },
                               NULL, 0, NULL, NULL, &out, &err, &status, NULL));
  if (output != NULL)
    *output = g_intern_string (out);
  if (errors != NULL)
    *errors = g_intern_string (err);
  return WIFEXITED (status) ? WEXITSTATUS (status) : 128 + WTERMSIG (status);
}

/* It stays reachable, and so is no leak. */
static JsonObject *
keep (JsonObject *object)
{
  static GSList *kept;

  kept = g_slist_prepend (kept, object);
  return object;
}

JsonObject *
cli_json (int status, const char *arguments)
{
  g_autoptr (JsonNode) root =
      json_from_string (cli (status, format ("%s --json", arguments)), NULL);

  g_assert_nonnull (root);
  return json_object_ref (keep (json_node_dup_object (root)));
}

ScFrame *
flat_frame (uint32_t width, uint32_t height, int32_t value)
{
  ScFrame *frame = sc_frame_new (width, height, NULL);

  for (size_t i = 0; i < sc_frame_size (frame); i++)
    frame->pixels[i] = value;
  return frame;
}

uint32_t
check_parity (const ScFrame *frame, const char *engine, const char *settings)
{
  g_autoptr (ScResult) expected = find (frame, format ("reference,%s", settings));
  const ScIsa highest = g_str_equal (engine, "cpu") ? SC_ISA_AVX512 : SC_ISA_AVX2;

  for (ScIsa isa = g_str_equal (engine, "cuda") ? highest : SC_ISA_PORTABLE; isa <= highest; isa++)
    {
      sc_isa_limit (isa);

      g_autoptr (ScResult) result = find (frame, format ("%s,%s", engine, settings));
      assert_same_result (expected, result,
                          format ("%s,%s with %s", engine, settings, sc_isa_name (isa)));
      if (result->first != NULL)
        g_assert_true (sc_mask_equal (result->first, expected->first));
      if (result->levels != NULL)
        g_assert_cmpmem (result->levels, result->task.rings->n_rings * sizeof (ScRingLevel),
                         expected->levels, expected->task.rings->n_rings * sizeof (ScRingLevel));
    }
  sc_isa_limit (SC_ISA_AVX512);
  return expected->strong_pixels;
}

const char *
shared_file (const char *folder, const char *name)
{
  return data_file (format ("../%s/%s", folder, name));
}

JsonObject *
shared_json (const char *folder, const char *name)
{
  const char *path = shared_file (folder, name);
  g_autofree char *text = NULL;

  if (path == NULL)
    return NULL;
  g_assert_true (g_file_get_contents (path, &text, NULL, NULL));
  return keep (sc_json_parse_object (text, NULL));
}

static size_t
flatten (JsonNode *node, double *values)
{
  size_t count = 0;

  if (!JSON_NODE_HOLDS_ARRAY (node))
    {
      *values = JSON_NODE_HOLDS_NULL (node) ? NAN : json_node_get_double (node);
      return 1;
    }
  for (guint i = 0; i < json_array_get_length (json_node_get_array (node)); i++)
    count += flatten (json_array_get_element (json_node_get_array (node), i), values + count);
  return count;
}

size_t
json_numbers (JsonObject *object, const char *key, double *values)
{
  return flatten (json_object_get_member (object, key), values);
}
