#include "io/hdf5/layout.h"

#include "io/hdf5/stack.h"
#include "io/hdf5/values.h"

#define MAX_VISITED 20000
#define MAX_NAMED 8
#define MAX_DEFAULT_HOPS 8

typedef struct
{
  GStrvBuilder *paths;
  bool takes_booleans;
  uint32_t visited;
  GError **unreadable; /* gets the first thing that could not be opened */
} Search;

static char *
join (const char *parent, const char *name)
{
  return g_build_path ("/", "/", parent, name, NULL);
}

/* h5py writes booleans as an enumeration. */
static bool
is_image (hid_t object, bool takes_booleans)
{
  hsize_t dims[H5S_MAX_RANK];
  const int32_t rank = sc_h5_shape (object, dims);
  g_auto (ScHid) type = rank >= 2 ? H5Dget_type (object) : H5I_INVALID_HID;

  return rank >= 2 && rank <= SC_H5_MAX_RANK
         && (sc_h5_is_number_type (type) || (takes_booleans && H5Tget_class (type) == H5T_ENUM));
}

static bool
is_newer_virtual (hid_t file, const char *path)
{
  g_auto (ScHid) origin = H5I_INVALID_HID;
  g_autoptr (GArray) mappings = sc_h5_mappings_of_newer (file, path, &(ScH5Array){ 0 }, &origin);

  return mappings != NULL;
}

/* A broken link counts, so that reading it names what is missing. */
static bool
offers_image (hid_t file, const char *path)
{
  g_autofree char *parent = g_path_get_dirname (path);
  g_autofree char *name = g_path_get_basename (path);
  g_auto (ScHid) group = sc_h5_open (file, parent, NULL);
  g_auto (ScHid) object = sc_h5_open (group, name, NULL);

  return object >= 0 ? is_image (object, true) : sc_h5_has (group, name);
}

static bool
has_series (hid_t file, const char *path)
{
  g_auto (ScHid) group = sc_h5_open (file, path, NULL);

  return sc_h5_has (group, "data_000001") || sc_h5_has (group, "data_000000");
}

static herr_t
consider (hid_t root, const char *name, const H5L_info_t *link, void *data)
{
  Search *search = data;
  g_auto (ScHid) object =
      link->type != H5L_TYPE_SOFT
          ? sc_h5_open (root, name, *search->unreadable == NULL ? search->unreadable : NULL)
          : H5I_INVALID_HID;

  if (is_image (object, search->takes_booleans)
      || (object < 0 && link->type == H5L_TYPE_HARD && is_newer_virtual (root, name)))
    {
      g_autofree char *path = join ("", name);

      g_strv_builder_add (search->paths, path);
    }
  return ++search->visited >= MAX_VISITED;
}

static GStrv
search_for (hid_t file, bool takes_booleans, GError **unreadable)
{
  g_autoptr (GStrvBuilder) paths = g_strv_builder_new ();
  Search search = { paths, takes_booleans, 0, unreadable };

  if (H5Lvisit (file, H5_INDEX_NAME, H5_ITER_INC, consider, &search) < 0 && *unreadable == NULL)
    sc_h5_fail (unreadable, _ ("cannot list its contents"));
  return g_strv_builder_end (paths);
}

/* Booleans beside numbers are remarks on those. */
static GStrv
search_file (hid_t file, GError **unreadable)
{
  g_auto (GStrv) numbers = search_for (file, false, unreadable);

  return numbers[0] != NULL ? g_steal_pointer (&numbers) : search_for (file, true, unreadable);
}

GStrv
sc_h5_candidates (hid_t file)
{
  g_autoptr (GError) unreadable = NULL;

  return search_file (file, &unreadable);
}

GStrv
sc_h5_groups_of_class (hid_t file, const char *parent, const char *nx_class)
{
  g_auto (ScHid) group = sc_h5_open (file, parent, NULL);
  g_auto (GStrv) names = sc_h5_children (group);
  g_autoptr (GStrvBuilder) paths = g_strv_builder_new ();

  for (uint32_t i = 0; names[i] != NULL && i < MAX_VISITED; i++)
    {
      g_auto (ScHid) child =
          sc_h5_is_series_name (names[i]) ? H5I_INVALID_HID : sc_h5_open (group, names[i], NULL);
      g_autofree char *path = join (parent, names[i]);

      if (H5Iget_type (child) == H5I_GROUP && sc_h5_string_is (child, "@NX_class", nx_class))
        g_strv_builder_add (paths, path);
    }
  return g_strv_builder_end (paths);
}

static void
expand (hid_t file, const char *done, const char *rest, GPtrArray *paths)
{
  const char *wild = strchr (rest, '%');
  g_autofree char *fixed = g_strndup (rest, wild != NULL ? (size_t) (wild - rest) : strlen (rest));
  g_autofree char *path = join (done, fixed);
  g_auto (ScHid) object = sc_h5_open (file, path, NULL);
  g_auto (GStrv) names = wild != NULL ? sc_h5_children (object) : NULL;

  if (wild == NULL && offers_image (file, path))
    g_ptr_array_add (paths, g_steal_pointer (&path));
  for (size_t i = 0; names != NULL && names[i] != NULL && paths->len < SC_MAX_FRAMES; i++)
    {
      g_autofree char *child = join (path, names[i]);

      expand (file, child, wild + 1, paths);
    }
}

GStrv
sc_h5_expand_groups (hid_t file, const char *pattern)
{
  GPtrArray *paths = g_ptr_array_new ();

  expand (file, "/", pattern, paths);
  g_ptr_array_add (paths, NULL);
  return (GStrv) g_ptr_array_free (paths, FALSE);
}

/* A group names its signal; in older files the dataset says so itself. */
static char *
signal_of (hid_t file, const char *group_path)
{
  g_auto (ScHid) group = sc_h5_open (file, group_path, NULL);
  g_autofree char *named = sc_h5_string (group, "@signal");
  g_auto (GStrv) names = sc_h5_children (group);

  for (uint32_t i = 0; named == NULL && names[i] != NULL && i < MAX_VISITED; i++)
    {
      g_autofree char *attribute = g_strconcat (names[i], "@signal", NULL);

      if (sc_h5_number (group, attribute) == 1 || sc_h5_string_is (group, attribute, "1"))
        named = g_strdup (names[i]);
    }

  g_autofree char *path = named != NULL ? join (group_path, named) : NULL;
  return path != NULL && offers_image (file, path) ? g_steal_pointer (&path) : NULL;
}

static char *
follow_defaults (hid_t file)
{
  g_autofree char *path = g_strdup ("/");

  for (uint32_t hop = 0; hop < MAX_DEFAULT_HOPS; hop++)
    {
      g_autofree char *attribute = g_strconcat (path, "@default", NULL);
      g_autofree char *next = sc_h5_string (file, attribute);
      g_autofree char *parent = g_steal_pointer (&path);

      if (next == NULL)
        return hop > 0 ? signal_of (file, parent) : NULL;
      path = join (parent, next);
    }
  return NULL;
}

static GPtrArray *
marked_signals (hid_t file)
{
  g_auto (GStrv) entries = sc_h5_groups_of_class (file, "/", "NXentry");
  GPtrArray *signals = g_ptr_array_new_with_free_func (g_free);

  for (char **entry = entries; *entry != NULL; entry++)
    {
      g_auto (GStrv) groups = sc_h5_groups_of_class (file, *entry, "NXdata");

      for (char **group = groups; *group != NULL; group++)
        {
          char *signal = signal_of (file, *group);

          if (signal != NULL)
            g_ptr_array_add (signals, signal);
        }
    }
  return signals;
}

static bool
is_calibration (const char *path)
{
  g_autofree char *name = g_ascii_strdown (strrchr (path, '/'), -1);

  return strstr (name, "mask") != NULL || strstr (name, "flatfield") != NULL
         || strstr (path, "/detectorSpecific/") != NULL;
}

static char *
only_candidate (hid_t file, GError **error)
{
  g_autoptr (GError) unreadable = NULL;
  g_auto (GStrv) all = search_file (file, &unreadable);
  g_autoptr (GString) names = g_string_new (NULL);
  const char *last = NULL;
  uint32_t count = 0;

  bool is_velox = false;

  for (char **path = all; *path != NULL; path++)
    is_velox |= sc_h5_is_velox_path (*path);
  for (char **path = all; *path != NULL; path++)
    {
      if (is_velox ? !sc_h5_is_velox_path (*path) : all[1] != NULL && is_calibration (*path))
        continue;
      last = *path;
      if (++count <= MAX_NAMED)
        g_string_append_printf (names, "%s%s", count > 1 ? ", " : "", last);
    }
  if (count == 1)
    return g_strdup (last);
  if (count == 0 && unreadable != NULL)
    g_propagate_error (error, g_steal_pointer (&unreadable));
  else if (count == 0)
    sc_fail (error, SC_ERROR_UNSUPPORTED,
             _ ("this HDF5 file holds no frames: no dataset of numbers in 2 to 4 dimensions, other "
                "than masks"));
  else
    sc_fail (error, SC_ERROR_AMBIGUOUS,
             _ ("several datasets could be the frames; choose one with --dataset: %s%s"),
             names->str, count > MAX_NAMED ? ", …" : "");
  return NULL;
}

/* What the file marks comes first, then the places that detectors use, then anything that fits. */
static char *
choose_data (hid_t file, GError **error)
{
  static const char *const usual[] = { "/entry/data/data", "/entry_1/data_1/data",
                                       "/entry/instrument/detector/data",
                                       "/entry_1/instrument_1/detector_1/data" };
  static const char *const series[] = { "/entry/data", "/entry" };
  char *preferred = follow_defaults (file);

  if (preferred != NULL)
    return preferred;
  for (size_t i = 0; i < G_N_ELEMENTS (series); i++)
    if (has_series (file, series[i]))
      return g_strdup (offers_image (file, usual[0]) ? usual[0] : series[i]);

  g_autoptr (GPtrArray) signals = marked_signals (file);
  if (signals->len == 1)
    return g_strdup (signals->pdata[0]);
  /* Signals in different entries are different measurements. */
  if (signals->len > 1
      && strncmp (signals->pdata[0], signals->pdata[signals->len - 1],
                  strcspn ((const char *) signals->pdata[0] + 1, "/") + 2)
             != 0)
    return only_candidate (file, error);
  for (size_t i = 0; i < G_N_ELEMENTS (usual); i++)
    if (offers_image (file, usual[i]))
      return g_strdup (usual[i]);
  return only_candidate (file, error);
}

/* Of several detectors, only the one that holds the data or shares its group's name will do. */
static char *
choose_detector (hid_t file, const ScH5Layout *layout)
{
  static const char *const usual[] = { "instrument/detector", "instrument_1/detector_1" };
  g_autofree char *holder = g_path_get_dirname (layout->data);
  g_auto (GStrv) instruments = sc_h5_groups_of_class (file, layout->entry, "NXinstrument");
  g_auto (GStrv) detectors = sc_h5_groups_of_class (
      file, instruments[0] != NULL ? instruments[0] : layout->entry, "NXdetector");

  for (char **detector = detectors; *detector != NULL; detector++)
    if (detectors[1] == NULL || g_strcmp0 (strrchr (*detector, '/'), strrchr (holder, '/')) == 0)
      return g_strdup (*detector);
  if (strstr (holder, "/instrument_") != NULL && strstr (holder, "/detector_") != NULL)
    return g_steal_pointer (&holder);
  for (size_t i = 0; i < G_N_ELEMENTS (usual); i++)
    {
      g_autofree char *path = join (layout->entry, usual[i]);
      g_auto (ScHid) group = sc_h5_open (file, path, NULL);

      if (group >= 0)
        return g_steal_pointer (&path);
    }
  return NULL;
}

static const char *
name_format (hid_t file, const ScH5Layout *layout)
{
  g_auto (ScHid) root = sc_h5_open (file, "/", NULL);
  g_auto (ScHid) entry = sc_h5_open (file, layout->entry, NULL);
  g_autofree char *first_image = g_strconcat (layout->data, "@image_nr_low", NULL);

  if (sc_h5_has (root, "cxi_version") || g_str_has_prefix (layout->data, "/entry_1/data_1/"))
    return "cxi";
  if (layout->is_series)
    return "dectris";
  if (sc_h5_string_is (entry, "definition", "NXmx"))
    return "nxmx";
  if (!isnan (sc_h5_number (file, first_image)))
    return "dectris";
  return sc_h5_string_is (entry, "@NX_class", "NXentry") ? "nexus" : "hdf5";
}

bool
sc_h5_layout_find (hid_t file, const char *dataset, ScH5Layout *layout, GError **error)
{
  layout->data = dataset != NULL ? join (dataset, NULL) : choose_data (file, error);
  if (layout->data == NULL)
    return false;

  /* A master may mark its first data file as the signal, and mean them all. */
  if (dataset == NULL && sc_h5_is_series_name (strrchr (layout->data, '/') + 1))
    *strrchr (layout->data, '/') = '\0';
  layout->is_series = has_series (file, layout->data);
  layout->entry =
      g_strndup (layout->data, layout->data[0] != '\0' ? 1 + strcspn (layout->data + 1, "/") : 0);
  layout->detector = choose_detector (file, layout);
  layout->format = name_format (file, layout);
  return true;
}

void
sc_h5_layout_clear (ScH5Layout *layout)
{
  g_free (layout->data);
  g_free (layout->entry);
  g_free (layout->detector);
}
