#include "io/listing.h"

#include "io/format.h"

#define DIGITS "0123456789"

/* Members of a family that are looked into before it is given up as something other than images. */
#define MAX_PROBES 3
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

/* A master file stands for the data and metadata files that share its prefix. */
static bool
belongs_to_master (const char *name, GHashTable *prefixes)
{
  if (!g_str_has_suffix (name, ".h5") && !g_str_has_suffix (name, ".nxs"))
    return false;
  if (g_str_has_suffix (name, "_master.h5"))
    return false;
  for (size_t i = 0; name[i] != '\0'; i++)
    {
      g_autofree char *prefix = name[i] == '_' || name[i] == '.' ? g_strndup (name, i) : NULL;
      const char *master = prefix != NULL ? g_hash_table_lookup (prefixes, prefix) : NULL;
      const char *rest = name + i + 1;

      if (master != NULL && !g_str_equal (master, name)
          && (g_str_has_prefix (rest, "data_") || g_str_equal (rest, "meta.h5")
              || g_str_equal (rest, "nxs")
              || (strspn (rest, DIGITS) == 6 && g_str_equal (rest + 6, ".h5"))))
        return true;
    }
  return false;
}

static GHashTable *
master_prefixes (const GPtrArray *names)
{
  static const char *const endings[] = { ".nxs", "_master.h5" };
  GHashTable *prefixes = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (size_t e = 0; e < G_N_ELEMENTS (endings); e++)
    for (guint i = 0; i < names->len; i++)
      if (g_str_has_suffix (names->pdata[i], endings[e]))
        g_hash_table_insert (
            prefixes, g_strndup (names->pdata[i], strlen (names->pdata[i]) - strlen (endings[e])),
            names->pdata[i]);
  return prefixes;
}

static bool
has_plain_twin (const char *folder, const char *name)
{
  if (!g_str_has_suffix (name, ".gz") && !g_str_has_suffix (name, ".bz2"))
    return false;

  g_autofree char *path = g_build_filename (folder, name, NULL);
  *strrchr (path, '.') = '\0';
  return g_file_test (path, G_FILE_TEST_IS_REGULAR);
}

static bool
family_holds_images (const char *folder, char *const *names, guint count)
{
  for (guint i = 0; i < MIN (count, MAX_PROBES); i++)
    {
      g_autofree char *path = g_build_filename (folder, names[i], NULL);

      if (sc_is_image_file (path))
        return true;
    }
  return false;
}

/* Names that differ only in their number are a family, and one look serves for all of it. */
static bool
add_folder (GPtrArray *files, const char *folder, GError **error)
{
  g_autoptr (GPtrArray) names = read_folder (folder, error);
  const guint before = files->len;

  if (names == NULL)
    return false;

  g_autoptr (GHashTable) masters = master_prefixes (names);
  g_autoptr (GHashTable) families =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_ptr_array_unref);
  for (guint i = 0; i < names->len; i++)
    {
      const Pattern pattern = find_pattern (names->pdata[i], DIGITS);
      g_autofree char *key = g_strdup_printf ("%.*s/%s", (int) pattern.start, pattern.name,
                                              pattern.name + pattern.start + pattern.length);

      if (belongs_to_master (pattern.name, masters) || has_plain_twin (folder, pattern.name))
        continue;
      if (!g_hash_table_contains (families, key))
        g_hash_table_insert (families, g_strdup (key), g_ptr_array_new ());
      g_ptr_array_add (g_hash_table_lookup (families, key), names->pdata[i]);
    }

  g_autoptr (GList) all = g_hash_table_get_values (families);
  for (const GList *item = all; item != NULL; item = item->next)
    {
      const GPtrArray *family = item->data;

      if (!family_holds_images (folder, (char *const *) family->pdata, family->len))
        continue;
      for (guint i = 0; i < family->len; i++)
        g_ptr_array_add (files, g_build_filename (folder, family->pdata[i], NULL));
    }
  return files->len > before
         || sc_fail (error, SC_ERROR_IO, _ ("the folder holds no detector images"));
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
