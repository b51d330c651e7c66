#include "io/geometry/geom.h"

#include "core/number.h"
#include "io/input.h"

#define MAX_BYTES ((size_t) 4 << 20)
#define MAX_DIMS 6
#define MAX_NAMED_KEYS 200

static const char number_keys[] = "^((min|max)_(fs|ss|x|y)|corner_[xy]|res|coffset|max_adu|mask_"
                                  "edge_pixels|flag_(less|more)than|mask[0-7]_(good|bad)bits)$";
static const char other_keys[] = "^(fs|ss|clen|photon_energy|wavelength|detector_shift_[xy]|data|"
                                 "dim[0-9]|no_index|flag_equal|panel|mask[0-7]_(data|file))$";
static const char ignored_keys[] =
    "^(rigid_group.*|group_.*|adu_per_.*|badrow_direction|peak_list.*|bandwidth|photon_energy_("
    "scale|bandwidth)|rail_direction|clen_for_centering|saturation_map.*)$";

static bool
matches (const char *pattern, const char *key)
{
  return g_regex_match_simple (pattern, key, G_REGEX_RAW, 0);
}

static void
part_clear (ScGeomPart *part)
{
  g_free (part->name);
  g_hash_table_unref (part->keys);
}

static void
part_free (void *part)
{
  part_clear (part);
  g_free (part);
}

void
sc_geom_free (ScGeom *geom)
{
  part_clear (&geom->bare);
  g_ptr_array_unref (geom->panels);
  g_ptr_array_unref (geom->regions);
  g_string_free (geom->unknown_keys, TRUE);
  g_free (geom);
}

const char *
sc_geom_text (const ScGeomPart *part, const char *key)
{
  return g_hash_table_lookup (part->keys, key);
}

double
sc_geom_number (const ScGeomPart *part, const char *key)
{
  return sc_geom_text (part, key) != NULL ? g_ascii_strtod (sc_geom_text (part, key), NULL) : NAN;
}

static GHashTable *
keys_new (void)
{
  return g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
}

static void
copy_key (void *key, void *value, void *to)
{
  g_hash_table_insert (to, g_strdup (key), g_strdup (value));
}

static ScGeomPart *
part_called (ScGeom *geom, const char *name)
{
  GPtrArray *parts = g_str_has_prefix (name, "bad") ? geom->regions : geom->panels;

  for (guint i = parts->len; i-- > 0;)
    if (g_str_equal (((ScGeomPart *) parts->pdata[i])->name, name))
      return parts->pdata[i];

  ScGeomPart *part = g_memdup2 (&(ScGeomPart){ g_strdup (name), keys_new () }, sizeof *part);
  if (parts == geom->panels)
    g_hash_table_foreach (geom->bare.keys, copy_key, part->keys);
  g_ptr_array_add (parts, part);
  return part;
}

static const char *
current_name (const char *key)
{
  static const char *const renamed[][2] = { { "mask", "mask0_data" },
                                            { "mask_file", "mask0_file" },
                                            { "mask_good", "mask0_goodbits" },
                                            { "mask_bad", "mask0_badbits" } };

  for (size_t i = 0; i < G_N_ELEMENTS (renamed); i++)
    if (g_str_equal (key, renamed[i][0]))
      return renamed[i][1];
  return key;
}

/* Such as "-0.5x +0.8y -z". */
static bool
parse_direction (const char *text, ScVector *direction)
{
  g_autoptr (GString) bare = g_string_new (text);
  double parts[3] = { 0, 0, 0 };

  g_string_replace (bare, " ", "", 0);
  for (const char *next = bare->str; *next != '\0';)
    {
      const size_t length = strcspn (next, "xyz");
      g_autofree char *number = g_strndup (next, length);
      double factor = *next == '-' ? -1 : 1;

      if (next[length] == '\0'
          || (length > strspn (number, "+-") && !sc_parse_number (number, &factor)))
        return false;
      parts[next[length] - 'x'] = factor;
      next += length + 1;
    }
  *direction = (ScVector){ parts[0], parts[1], parts[2] };
  return sc_vector_length (*direction) > 0;
}

ScVector
sc_geom_direction (const ScGeomPart *panel, const char *key)
{
  ScVector direction = { 0 };

  parse_direction (sc_geom_text (panel, key), &direction);
  return direction;
}

/* @kinds remembers which keys take a number, since a file repeats few keys many times. */
static bool
take_line (ScGeom *geom, char *line, GHashTable *kinds, GError **error)
{
  char *value = strchr (line, '=');

  if (value == NULL)
    return true;
  *value++ = '\0';

  char *slash = strchr (g_strstrip (line), '/');
  const char *key = current_name (slash != NULL ? slash + 1 : line);
  const char *kind = g_hash_table_lookup (kinds, key);
  if (kind == NULL)
    {
      kind = matches (number_keys, key)  ? number_keys
             : matches (other_keys, key) ? other_keys
                                         : ignored_keys;
      if (kind == ignored_keys && !matches (ignored_keys, key)
          && geom->unknown_keys->len < MAX_NAMED_KEYS)
        g_string_append_printf (geom->unknown_keys, "%s%.40s",
                                geom->unknown_keys->len > 0 ? ", " : "", key);
      g_hash_table_insert (kinds, g_strdup (key), (char *) kind);
    }
  if (kind == ignored_keys)
    return true;

  char *end = NULL;
  const double number = g_ascii_strtod (g_strstrip (value), &end);
  if ((kind == number_keys && (end == value || *end != '\0' || !isfinite (number)))
      || ((g_str_equal (key, "fs") || g_str_equal (key, "ss"))
          && !parse_direction (value, &(ScVector){ 0 })))
    return sc_fail (error, SC_ERROR_CORRUPT, _ ("%.80s cannot be “%.40s”"), line, value);
  if (slash != NULL)
    *slash = '\0';

  ScGeomPart *part = slash != NULL ? part_called (geom, line) : &geom->bare;
  const char *earlier = g_str_equal (key, "flag_equal") ? sc_geom_text (part, key) : NULL;
  g_hash_table_insert (part->keys, g_strdup (key),
                       earlier != NULL && strlen (earlier) < MAX_NAMED_KEYS
                           ? g_strjoin (" ", earlier, value, NULL)
                           : g_strdup (value));
  return (geom->panels->len <= SC_MAX_PANELS && geom->regions->len <= SC_MAX_PANELS)
         || sc_fail (error, SC_ERROR_TOO_LARGE, _ ("it has over %u panels or bad regions"),
                     SC_MAX_PANELS);
}

/* A letter for each dimension: % for frames, s and f, and n for a fixed index. */
static ScGeomDims
read_dims (const ScGeomPart *panel, char *letters)
{
  ScGeomDims dims = { 0 };

  for (uint32_t i = 0; i < MAX_DIMS; i++)
    {
      const char key[] = { 'd', 'i', 'm', (char) ('0' + i), '\0' };
      const char *text = sc_geom_text (panel, key);
      uint64_t index = 0;

      if (text == NULL)
        continue;
      *letters++ =
          g_ascii_string_to_unsigned (text, 10, 0, SC_MAX_SIDE, &index, NULL) ? 'n' : text[0];
      if (letters[-1] == 'n')
        dims = (ScGeomDims){ i == 0 ? SC_MODULES_FIRST : SC_MODULES_SECOND, (uint32_t) index, i,
                             false };
    }
  *letters = '\0';
  return dims;
}

ScGeomDims
sc_geom_dims (const ScGeomPart *panel)
{
  char letters[MAX_DIMS + 1];
  ScGeomDims dims = read_dims (panel, letters);

  dims.is_transposed = g_str_has_suffix (letters, "fs");
  return dims;
}

static bool
check_panel (const ScGeomPart *panel, const ScGeomPart *first, GError **error)
{
  static const char *const needed[] = { "min_fs",   "max_fs", "min_ss", "max_ss", "corner_x",
                                        "corner_y", "fs",     "ss",     "res" };
  char letters[MAX_DIMS + 1];

  for (size_t i = 0; i < G_N_ELEMENTS (needed); i++)
    if (sc_geom_text (panel, needed[i]) == NULL)
      return sc_fail (error, SC_ERROR_CORRUPT, _ ("panel %.60s lacks %s"), panel->name, needed[i]);
  if (!(sc_geom_number (panel, "res") > 0))
    return sc_fail (error, SC_ERROR_CORRUPT, _ ("the %s of panel %.60s does not fit the data"),
                    "res", panel->name);
  if (read_dims (panel, letters).modules != sc_geom_dims (first).modules
      || !matches ("^((%|n|%n|n%)?(sf|fs))?$", letters))
    return sc_fail (error, SC_ERROR_UNSUPPORTED,
                    _ ("the dim keys of panel %.60s are not supported: ss and fs come last, after "
                       "at most a %% and an index"),
                    panel->name);
  return g_strcmp0 (sc_geom_text (panel, "data"), sc_geom_text (first, "data")) == 0
         || sc_fail (error, SC_ERROR_UNSUPPORTED,
                     _ ("panel %.60s has other data than panel %.60s, which is not supported"),
                     panel->name, first->name);
}

ScGeom *
sc_geom_parse (const char *text, GError **error)
{
  g_autoptr (ScGeom) geom = g_new (ScGeom, 1);
  g_auto (GStrv) lines = g_strsplit_set (text, "\r\n", -1);
  g_autoptr (GHashTable) kinds = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  *geom = (ScGeom){ { NULL, keys_new () },
                    g_ptr_array_new_with_free_func (part_free),
                    g_ptr_array_new_with_free_func (part_free),
                    g_string_new (NULL) };
  for (char **line = lines; *line != NULL; line++)
    if (!take_line (geom, g_strdelimit (g_strdelimit (*line, "\t", ' '), ";", '\0'), kinds, error))
      return NULL;
  if (geom->panels->len == 0)
    {
      sc_fail (error, SC_ERROR_CORRUPT,
               _ ("it is neither a DIALS .expt nor a CrystFEL .geom with panels"));
      return NULL;
    }
  for (guint i = 0; i < geom->panels->len; i++)
    if (!check_panel (geom->panels->pdata[i], geom->panels->pdata[0], error))
      return NULL;
  return g_steal_pointer (&geom);
}

ScGeom *
sc_geom_load (const char *path, GError **error)
{
  g_autofree char *text = sc_load_text (path, MAX_BYTES, error);
  ScGeom *geom = text != NULL ? sc_geom_parse (text, error) : NULL;

  if (geom == NULL)
    sc_error_name_file (error, path);
  return geom;
}
