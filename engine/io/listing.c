#include "io/listing.h"

#include "io/file-kind.h"
#include "io/paths.h"

#define DIGITS "0123456789"

/* Members of a family that are looked into before it is given up as something other than images. */
#define MAX_PROBES 3
/* HDF5 files are each looked into up to this many in a family, since results may be among them. */
#define MAX_PROBED_EACH 200
/* How many files later a straggler may arrive and still be put in its place. */
#define MAX_LATENESS 1000

/* A name around its number. */
typedef struct
{
  const char *name;
  size_t start, length;
} Pattern;

/* Like strcmp(), but runs of digits compare as numbers. */
static int
compare_numerically (const char *a, const char *b)
{
  for (const char *p = a, *q = b; *p != '\0' || *q != '\0';)
    {
      if (!g_ascii_isdigit (*p) || !g_ascii_isdigit (*q))
        {
          if (*p != *q)
            return (uint8_t) *p - (uint8_t) *q;
          p++;
          q++;
          continue;
        }
      p += strspn (p, "0");
      q += strspn (q, "0");

      const size_t length = strspn (p, DIGITS);
      const int order = length != strspn (q, DIGITS) ? (length < strspn (q, DIGITS) ? -1 : 1)
                                                     : strncmp (p, q, length);
      if (order != 0)
        return order;
      p += length;
      q += length;
    }
  return strcmp (a, b);
}

static int
by_number (const void *a, const void *b)
{
  return compare_numerically (*(char *const *) a, *(char *const *) b);
}

/* Its last run of @characters, leaving aside endings such as .h5 and .bz2. Of length 0 without one.
 */
static Pattern
find_pattern (const char *name, const char *characters)
{
  size_t end = strlen (name);

  for (size_t i = end; i-- > 0 && (g_ascii_isalnum (name[i]) || name[i] == '.');)
    if (name[i] == '.' && g_ascii_isalpha (name[i + 1]) && end - i <= 5)
      end = i;
  while (end > 0 && strchr (characters, name[end - 1]) == NULL)
    end--;

  size_t start = end;
  while (start > 0 && strchr (characters, name[start - 1]) != NULL)
    start--;
  return (Pattern){ name, start, end - start };
}

/* A number may outgrow the pattern's width, but not by leading zeros. @any_width allows all. */
static bool
matches (Pattern pattern, const char *name, bool any_width)
{
  if (strncmp (name, pattern.name, pattern.start) != 0)
    return false;

  const char *number = name + pattern.start;
  const size_t length = strspn (number, DIGITS);
  const bool fits = any_width
                        ? length > 0
                        : length == pattern.length || (length > pattern.length && number[0] != '0');
  return fits && g_str_equal (number + length, pattern.name + pattern.start + pattern.length);
}

static GPtrArray *
read_folder (const char *folder, GError **error)
{
  g_autoptr (GError) failure = NULL;
  g_autoptr (GDir) dir = g_dir_open (folder, 0, &failure);

  if (dir == NULL)
    {
      sc_fail (error, SC_ERROR_IO, "%s", failure->message);
      return NULL;
    }

  GPtrArray *names = g_ptr_array_new_with_free_func (g_free);
  for (const char *name = g_dir_read_name (dir); name != NULL; name = g_dir_read_name (dir))
    if (name[0] != '.')
      g_ptr_array_add (names, g_strdup (name));
  return names;
}

static bool
add_matching (GPtrArray *files, const char *path, const char *characters, bool any_width,
              GError **error)
{
  g_autofree char *folder = g_path_get_dirname (path);
  const char *slash = strrchr (path, '/');
  const Pattern pattern = find_pattern (slash != NULL ? slash + 1 : path, characters);
  g_autoptr (GPtrArray) names = pattern.length > 0 ? read_folder (folder, error) : NULL;
  g_autofree char *prefix = g_strndup (path, (size_t) (pattern.name - path));
  const guint before = files->len;

  for (guint i = 0; names != NULL && i < names->len; i++)
    if (matches (pattern, names->pdata[i], any_width))
      g_ptr_array_add (files, g_strconcat (prefix, names->pdata[i], NULL));
  return files->len > before
         || (names != NULL && sc_fail (error, SC_ERROR_IO, _ ("no file matches this template")));
}

static const char *const hdf5_endings[] = { ".h5", ".hdf5", ".hdf", ".nxs", ".nx5", ".cxi", NULL };

/* In lower case and without its ending; NULL unless it is named as HDF5. */
static char *
hdf5_stem (const char *name)
{
  const char *ending = sc_path_ending (name, hdf5_endings);

  return ending != NULL ? g_ascii_strdown (name, ending - name) : NULL;
}

/* A master file stands for the data and metadata files that share its prefix. */
static bool
belongs_to_master (const char *name, GHashTable *masters)
{
  g_autofree char *stem = hdf5_stem (name);

  if (stem == NULL || g_str_has_suffix (stem, "_master"))
    return false;
  if (sc_path_ending (name, (const char *[]){ ".nxs", NULL }) != NULL
      && g_strcmp0 (g_hash_table_lookup (masters, stem), name) != 0)
    return true;
  for (const char *rest = strchr (stem, '_'); rest != NULL; rest = strchr (rest + 1, '_'))
    {
      g_autofree char *prefix = g_strndup (stem, (size_t) (rest - stem));

      if (g_hash_table_contains (masters, prefix)
          && (g_str_has_prefix (rest, "_data_") || g_str_equal (rest, "_meta")
              || (strspn (rest + 1, DIGITS) == 6 && rest[7] == '\0')))
        return true;
    }
  return false;
}

/* From each prefix to its master, where NAME_master.h5 outranks NAME.nxs. */
static GHashTable *
master_prefixes (const GPtrArray *names)
{
  GHashTable *masters = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint i = 0; i < names->len; i++)
    {
      g_autofree char *stem = hdf5_stem (names->pdata[i]);

      if (stem != NULL && g_str_has_suffix (stem, "_master"))
        g_hash_table_insert (masters, g_strndup (stem, strlen (stem) - strlen ("_master")),
                             names->pdata[i]);
      else if (sc_path_ending (names->pdata[i], (const char *[]){ ".nxs", NULL }) != NULL
               && !g_hash_table_contains (masters, stem))
        g_hash_table_insert (masters, g_steal_pointer (&stem), names->pdata[i]);
    }
  return masters;
}

/* Of a file and its compressed copies only one counts: the plain one, if that is there. @names are
 * sorted, so it comes first. */
static bool
is_copy (const char *name, GHashTable *seen)
{
  const char *ending = sc_path_ending (name, (const char *[]){ ".gz", ".bz2", NULL });

  return !g_hash_table_add (
      seen, g_strndup (name, ending != NULL ? (size_t) (ending - name) : strlen (name)));
}

/* Names that differ only in their number are a family. Returns lists that borrow from @paths. */
static GHashTable *
families_of (const GPtrArray *paths)
{
  GHashTable *families =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_ptr_array_unref);

  for (guint i = 0; i < paths->len; i++)
    {
      const char *slash = strrchr (paths->pdata[i], '/');
      const Pattern pattern = find_pattern (slash != NULL ? slash + 1 : paths->pdata[i], DIGITS);
      g_autofree char *key = g_strdup_printf ("%.*s/%s", (int) pattern.start, pattern.name,
                                              pattern.name + pattern.start + pattern.length);

      if (!g_hash_table_contains (families, key))
        g_hash_table_insert (families, g_strdup (key), g_ptr_array_new ());
      g_ptr_array_add (g_hash_table_lookup (families, key), paths->pdata[i]);
    }
  return families;
}

static ScFileKind
family_kind (const GPtrArray *family)
{
  ScFileKind best = SC_FILE_NOTHING;

  for (guint i = 0; i < MIN (family->len, MAX_PROBES) && best != SC_FILE_FRAMES; i++)
    {
      const ScFileKind kind = sc_file_kind (family->pdata[i]);

      if (sc_file_kind_has_frames (kind))
        best = kind;
    }
  return best;
}

/* Scans and spot lists are no frames, whether a folder, a template or the shell brought them. */
static void
drop_results (GPtrArray *files)
{
  g_autoptr (GHashTable) families = families_of (files);
  g_autoptr (GList) all = g_hash_table_get_values (families);
  g_autoptr (GPtrArray) results = g_ptr_array_new ();

  for (const GList *item = all; item != NULL; item = item->next)
    {
      const GPtrArray *family = item->data;

      for (guint i = 0; family->len <= MAX_PROBED_EACH && i < family->len; i++)
        {
          const bool is_hdf5 = sc_path_ending (family->pdata[i], hdf5_endings) != NULL;
          const ScFileKind kind = is_hdf5 ? sc_file_kind (family->pdata[i]) : SC_FILE_UNKNOWN;

          if (kind == SC_FILE_SCAN || kind == SC_FILE_SPOTS || kind == SC_FILE_OTHER_DOCUMENT)
            g_ptr_array_add (results, family->pdata[i]);
        }
    }
  for (guint i = 0; results->len < files->len + i && i < results->len; i++)
    g_ptr_array_remove (files, results->pdata[i]);
}

/* One look serves for a whole family. Images that Spotcheck made, and a lone one that is called a
 * mask, count only where there are no detector data. */
static bool
add_folder (GPtrArray *files, const char *folder, GError **error)
{
  g_autoptr (GPtrArray) names = read_folder (folder, error);

  if (names == NULL)
    return false;

  g_autoptr (GHashTable) masters = master_prefixes (names);
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GPtrArray) paths = g_ptr_array_new_with_free_func (g_free);

  g_ptr_array_sort (names, by_number);
  for (guint i = 0; i < names->len; i++)
    if (!belongs_to_master (names->pdata[i], masters) && !is_copy (names->pdata[i], seen))
      g_ptr_array_add (paths, g_build_filename (folder, names->pdata[i], NULL));

  g_autoptr (GHashTable) families = families_of (paths);
  g_autoptr (GList) all = g_hash_table_get_values (families);
  g_autoptr (GPtrArray) measured = g_ptr_array_new ();
  g_autoptr (GPtrArray) computed = g_ptr_array_new ();

  for (const GList *family = all; family != NULL; family = family->next)
    {
      const GPtrArray *members = family->data;
      const ScFileKind kind = family_kind (members);
      const bool is_mask = members->len == 1
                           && strcasestr (strrchr (members->pdata[0], '/'), "mask") != NULL
                           && strcasestr (strrchr (members->pdata[0], '/'), "_master.") == NULL;

      if (kind != SC_FILE_NOTHING)
        g_ptr_array_extend (kind == SC_FILE_FRAMES && !is_mask ? measured : computed, family->data,
                            NULL, NULL);
    }

  const GPtrArray *chosen = measured->len > 0 ? measured : computed;

  for (guint i = 0; i < chosen->len; i++)
    g_ptr_array_add (files, g_strdup (chosen->pdata[i]));
  return chosen->len > 0 || sc_fail (error, SC_ERROR_IO, _ ("the folder holds no detector images"));
}

static bool
add_path (GPtrArray *files, const char *path, GError **error)
{
  const char *slash = strrchr (path, '/');

  if (g_file_test (path, G_FILE_TEST_IS_DIR))
    return add_folder (files, path, error);
  if (find_pattern (slash != NULL ? slash + 1 : path, "#?").length > 0
      && !g_file_test (path, G_FILE_TEST_EXISTS))
    return add_matching (files, path, "#?", false, error);
  g_ptr_array_add (files, g_strdup (path));
  return true;
}

GPtrArray *
sc_list_files (const char *const *paths, GError **error)
{
  g_autoptr (GPtrArray) files = g_ptr_array_new_with_free_func (g_free);

  for (; *paths != NULL; paths++)
    if (!add_path (files, *paths, error))
      {
        sc_error_name_file (error, *paths);
        return NULL;
      }
  if (files->len > 1)
    drop_results (files);
  g_ptr_array_sort (files, by_number);
  return g_steal_pointer (&files);
}

GPtrArray *
sc_list_siblings (const char *path, uint32_t *position)
{
  GPtrArray *files = g_ptr_array_new_with_free_func (g_free);

  add_matching (files, path, DIGITS, true, NULL);
  if (!g_ptr_array_find_with_equal_func (files, path, g_str_equal, NULL))
    g_ptr_array_add (files, g_strdup (path));
  g_ptr_array_sort (files, by_number);
  g_ptr_array_find_with_equal_func (files, path, g_str_equal, position);
  return files;
}

int64_t
sc_file_number (const char *path)
{
  const char *slash = strrchr (path, '/');
  const Pattern pattern = find_pattern (slash != NULL ? slash + 1 : path, DIGITS);

  return pattern.length > 0 ? g_ascii_strtoll (pattern.name + pattern.start, NULL, 10) : -1;
}

static GHashTable *
set_of (const GPtrArray *files)
{
  GHashTable *set = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < files->len; i++)
    g_hash_table_add (set, files->pdata[i]);
  return set;
}

static guint
place_of_arrival (const GPtrArray *files, const char *path)
{
  const Pattern pattern = find_pattern (path, DIGITS);
  guint place = files->len;

  for (guint i = files->len; i-- > 0 && files->len - i < MAX_LATENESS;)
    if (matches (pattern, files->pdata[i], true))
      {
        if (compare_numerically (files->pdata[i], path) < 0)
          break;
        place = i;
      }
  return place;
}

GPtrArray *
sc_list_arrivals (const GPtrArray *files, const GPtrArray *now)
{
  g_autoptr (GHashTable) known = set_of (files);
  g_autoptr (GHashTable) present = set_of (now);
  GPtrArray *all = g_ptr_array_new_with_free_func (g_free);

  for (guint i = 0; i < files->len; i++)
    if (g_hash_table_contains (present, files->pdata[i]))
      g_ptr_array_add (all, g_strdup (files->pdata[i]));
  for (guint i = 0; i < now->len; i++)
    {
      const char *path = now->pdata[i];
      if (!g_hash_table_contains (known, path))
        g_ptr_array_insert (all, (gint) place_of_arrival (all, path), g_strdup (path));
    }
  return all;
}
