#include "batch/cache.h"

#include <glib/gstdio.h>

#define KEPT_BYTES ((int64_t) 500 << 20)
#define KEPT_FILES 200

typedef struct
{
  char *path;
  int64_t time, bytes;
} Entry;

static int
newest_first (const void *a, const void *b)
{
  return (((const Entry *) a)->time < ((const Entry *) b)->time)
         - (((const Entry *) a)->time > ((const Entry *) b)->time);
}

static void
prune (const char *folder, const char *wanted)
{
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);
  g_autoptr (GArray) entries = g_array_new (FALSE, FALSE, sizeof (Entry));
  int64_t bytes = 0;

  for (const char *name = dir != NULL ? g_dir_read_name (dir) : NULL; name != NULL;
       name = g_dir_read_name (dir))
    {
      char *path = g_build_filename (folder, name, NULL);
      GStatBuf status = { 0 };

      g_stat (path, &status);
      g_array_append_vals (entries, &(Entry){ path, status.st_mtime, status.st_size }, 1);
    }
  g_array_sort (entries, newest_first);
  for (guint i = 0; i < entries->len; i++)
    {
      g_autofree char *path = g_array_index (entries, Entry, i).path;

      bytes += g_array_index (entries, Entry, i).bytes;
      if ((i >= KEPT_FILES || bytes > KEPT_BYTES) && !g_str_equal (path, wanted))
        g_unlink (path);
    }
}

char *
sc_scan_cache_path (const ScScanSpec *spec, const ScDataset *dataset)
{
  g_autofree char *folder = g_build_filename (g_get_user_cache_dir (), "spotcheck", "scans", NULL);
  g_autofree char *first = g_canonicalize_filename (sc_dataset_file (dataset, 0), NULL);
  g_autofree char *identity = g_strdup_printf (
      "%s\n%s\n%u\n%s\n%s%s%s", SC_VERSION, first, spec->reference_checksum, spec->sides[SC_SIDE_A],
      spec->sides[SC_SIDE_B] != NULL ? spec->sides[SC_SIDE_B] : "", spec->cell != NULL ? "\n" : "",
      spec->cell != NULL ? spec->cell : "");
  g_autofree char *digest = g_compute_checksum_for_string (G_CHECKSUM_SHA256, identity, -1);
  char *path = g_strdup_printf ("%s/%.32s.h5", folder, digest);

  g_mkdir_with_parents (folder, 0700);
  prune (folder, path);
  return path;
}
