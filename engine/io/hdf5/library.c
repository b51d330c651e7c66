#include "io/hdf5/library.h"

#include "io/hdf5/driver.h"
#include "io/hdf5/trial-run.h"
#include "io/paths.h"

#include <errno.h>
#include <sys/stat.h>

#define MAX_LINK_HOPS 32
#define MAX_LINK_BYTES 8192
#define ORIGIN "${ORIGIN}"

/* The way along one path. */
typedef struct
{
  uint32_t hops;
  ScHid unopened_in; /* the group of an object that HDF5 could not open… */
  uint64_t address;  /* …and where that lies */
} Walk;

/* A recursive mutex knows its owner by thread id, which a fork changes. This one counts instead. */
struct ScH5Lock
{
  GMutex mutex;
};

static _Thread_local uint32_t lock_depth;

void
sc_h5_unlock (ScH5Lock *lock)
{
  if (--lock_depth == 0)
    g_mutex_unlock (&lock->mutex);
}

ScH5Lock *
sc_h5_lock (void)
{
  static ScH5Lock lock;
  static _Thread_local bool silenced;

  if (lock_depth++ == 0)
    g_mutex_lock (&lock.mutex);
  sc_h5_made_progress ();

  if (!silenced)
    {
      /* Closing down at exit only prints complaints about what a damaged file left half open. */
      H5dont_atexit ();
      H5Eset_auto2 (H5E_DEFAULT, NULL, NULL);
      silenced = true;
    }
  return &lock;
}

void
sc_h5_close (ScHid id)
{
  SC_H5_LOCKED;

  if (id >= 0)
    H5Idec_ref (id);
}

static herr_t
keep_innermost (unsigned depth, const H5E_error2_t *entry, void *data)
{
  if (depth == 0)
    *(char **) data = g_strdup (entry->desc);
  return 0;
}

bool
sc_h5_fail (GError **error, const char *what)
{
  g_autofree char *reason = NULL;

  H5Ewalk2 (H5E_DEFAULT, H5E_WALK_UPWARD, keep_innermost, &reason);
  if (reason != NULL && strstr (reason, "bad version number") != NULL)
    return sc_fail (error, SC_ERROR_UNSUPPORTED,
                    _ ("%s: it is damaged, or needs a newer HDF5 than %d.%d (%.100s)"), what,
                    H5_VERS_MAJOR, H5_VERS_MINOR, reason);
  return sc_fail (error, SC_ERROR_CORRUPT, "%s: %.200s", what,
                  reason != NULL ? reason : _ ("the file is damaged"));
}

ScHid
sc_h5_open_file (const char *path, GError **error)
{
  g_auto (ScHid) access = H5Pcreate (H5P_FILE_ACCESS);
  g_autoptr (GError) first_failure = NULL;
  struct stat status;

  if (stat (path, &status) != 0)
    {
      sc_fail (error, SC_ERROR_IO, "%s", g_strerror (errno));
      return H5I_INVALID_HID;
    }
  if (!S_ISREG (status.st_mode))
    {
      sc_fail (error, SC_ERROR_IO, _ ("not a regular file"));
      return H5I_INVALID_HID;
    }
  H5Pset_driver (access, sc_h5_driver (), NULL);
  H5Pset_file_locking (access, false, true);

  hid_t file = H5Fopen (path, H5F_ACC_RDONLY, access);
  if (file >= 0)
    return file;
  sc_h5_fail (&first_failure, _ ("cannot be opened as HDF5"));
  /* Only then, since this mode takes a truncated file for a growing one. */
  if (strstr (first_failure->message, "already open for write") != NULL)
    file = H5Fopen (path, H5F_ACC_RDONLY | H5F_ACC_SWMR_READ, access);
  if (file < 0)
    g_propagate_error (error, g_steal_pointer (&first_failure));
  return file;
}

static char *
read_name (ssize_t (*getter) (hid_t, char *, size_t), hid_t object)
{
  const ssize_t length = getter (object, NULL, 0);
  char *name = g_malloc0 ((size_t) MAX (length, 0) + 1);

  if (length > 0)
    getter (object, name, (size_t) length + 1);
  return name;
}

char *
sc_h5_path (hid_t object)
{
  return read_name (H5Iget_name, object);
}

char *
sc_h5_file_name (hid_t object)
{
  return read_name (H5Fget_name, object);
}

uint64_t
sc_h5_file_bytes (hid_t file)
{
  hsize_t bytes = 0;

  H5Fget_filesize (file, &bytes);
  return bytes;
}

/* HDF5's own order, except that the current folder is left out. Data get moved, so a path that
 * leads nowhere is also tried as a bare name, and beside the linking file's real place. */
static char *
locate (const char *own_path, const char *name, const char *variable)
{
  g_autofree char *own_folder = g_path_get_dirname (own_path);
  g_autofree char *real_folder = sc_folder_of (own_path);
  g_autofree char *bare = g_path_get_basename (name);
  g_auto (GStrv) named =
      g_strsplit (g_getenv (variable) != NULL ? g_getenv (variable) : "", ":", -1);
  g_autoptr (GPtrArray) folders = g_ptr_array_new_with_free_func (g_free);

  if (g_path_is_absolute (name) && g_file_test (name, G_FILE_TEST_EXISTS))
    return g_strdup (name);
  for (char **folder = named; *folder != NULL; folder++)
    if (g_str_has_prefix (*folder, ORIGIN))
      g_ptr_array_add (folders, g_strconcat (own_folder, "/", *folder + strlen (ORIGIN), NULL));
    else if (**folder != '\0')
      g_ptr_array_add (folders, g_strdup (*folder));
  g_ptr_array_add (folders, g_steal_pointer (&own_folder));
  g_ptr_array_add (folders, g_steal_pointer (&real_folder));
  for (guint i = 0; i < 2 * folders->len; i++)
    {
      const bool as_bare = i % 2 == 1 || g_path_is_absolute (name);
      g_autofree char *path = g_build_filename (folders->pdata[i / 2], as_bare ? bare : name, NULL);

      if (g_file_test (path, G_FILE_TEST_EXISTS))
        return g_steal_pointer (&path);
    }
  return NULL;
}

ScHid
sc_h5_open_linked_file (hid_t from, const char *name, const char *variable, GError **error)
{
  if (g_str_equal (name, "."))
    return H5Iget_file_id (from);

  g_autofree char *own_path = sc_h5_file_name (from);
  g_autofree char *path = locate (own_path, name, variable);
  if (path == NULL)
    {
      sc_fail (error, SC_ERROR_IO, _ ("the data file %s is missing"), name);
      return H5I_INVALID_HID;
    }

  const hid_t file = sc_h5_open_file (path, error);
  if (file < 0)
    sc_error_name_file (error, name);
  return file;
}

static ScHid follow_path (hid_t from, const char *path, Walk *walk, GError **error);

static ScHid
follow_link (hid_t group, const char *name, Walk *walk, GError **error)
{
  H5L_info_t link;
  const char *file_name = NULL;
  const char *target = NULL;

  if (!sc_h5_has (group, name) || H5Lget_info (group, name, &link, H5P_DEFAULT) < 0)
    {
      sc_fail (error, SC_ERROR_CORRUPT, _ ("there is nothing called “%.100s” in the file"), name);
      return H5I_INVALID_HID;
    }
  if (link.type == H5L_TYPE_HARD)
    {
      const hid_t object = H5Oopen (group, name, H5P_DEFAULT);

      if (object < 0)
        sc_h5_fail (error, name);
#if !H5_VERSION_GE(1, 12, 0)
      if (object < 0 && H5Iinc_ref (group) > 0)
        *walk = (Walk){ walk->hops, group, link.u.address };
#endif
      return object;
    }

  g_autofree char *value = g_malloc0 (MAX_LINK_BYTES + 1);
  if (++walk->hops > MAX_LINK_HOPS)
    sc_fail (error, SC_ERROR_CORRUPT, _ ("the link “%.100s” leads back to itself"), name);
  else if (link.u.val_size > MAX_LINK_BYTES
           || H5Lget_val (group, name, value, link.u.val_size, H5P_DEFAULT) < 0
           || (link.type != H5L_TYPE_SOFT
               && H5Lunpack_elink_val (value, link.u.val_size, NULL, &file_name, &target) < 0))
    sc_h5_fail (error, name);
  else if (link.type == H5L_TYPE_SOFT)
    return follow_path (group, value, walk, error);
  else
    {
      g_auto (ScHid) file = sc_h5_open_linked_file (group, file_name, SC_H5_LINK_FOLDERS, error);
      const hid_t object = file >= 0 ? follow_path (file, target, walk, error) : H5I_INVALID_HID;

      if (file >= 0 && object < 0 && walk->hops <= MAX_LINK_HOPS)
        sc_error_name_file (error, file_name);
      return object;
    }
  return H5I_INVALID_HID;
}

static ScHid
follow_path (hid_t from, const char *path, Walk *walk, GError **error)
{
  g_auto (GStrv) names = g_strsplit (path, "/", -1);
  g_auto (ScHid) here = H5Oopen (from, path[0] == '/' ? "/" : ".", H5P_DEFAULT);

  if (here < 0)
    sc_h5_fail (error, path);
  for (char **name = names; here >= 0 && *name != NULL; name++)
    if (**name != '\0' && !g_str_equal (*name, "."))
      {
        g_auto (ScHid) group = sc_h5_steal (&here);

        here = follow_link (group, *name, walk, error);
      }
  return sc_h5_steal (&here);
}

ScHid
sc_h5_open (hid_t from, const char *path, GError **error)
{
  Walk walk = { .unopened_in = H5I_INVALID_HID };
  const hid_t object = follow_path (from, path, &walk, error);

  if (walk.unopened_in >= 0)
    sc_h5_close (walk.unopened_in);
  return object;
}

ScHid
sc_h5_find_unopened (hid_t from, const char *path, uint64_t *address)
{
  Walk walk = { .unopened_in = H5I_INVALID_HID };

  sc_h5_close (follow_path (from, path, &walk, NULL));
  *address = walk.address;
  return walk.unopened_in;
}

bool
sc_h5_has (hid_t group, const char *name)
{
  return H5Iget_type (group) == H5I_GROUP && H5Lexists (group, name, H5P_DEFAULT) > 0;
}

static herr_t
collect_name (G_GNUC_UNUSED hid_t group, const char *name, G_GNUC_UNUSED const H5L_info_t *link,
              void *names)
{
  g_strv_builder_add (names, name);
  return 0;
}

GStrv
sc_h5_children (hid_t group)
{
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();

  if (H5Iget_type (group) == H5I_GROUP)
    H5Literate (group, H5_INDEX_NAME, H5_ITER_INC, NULL, collect_name, names);
  return g_strv_builder_end (names);
}

int32_t
sc_h5_shape (hid_t object, hsize_t *dims)
{
  g_auto (ScHid) space =
      H5Iget_type (object) == H5I_DATASET ? H5Dget_space (object) : H5I_INVALID_HID;

  return space >= 0 ? H5Sget_simple_extent_dims (space, dims, NULL) : -1;
}
