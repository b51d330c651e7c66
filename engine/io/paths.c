#include "io/paths.h"

#include "io/demo/demo.h"

#include <errno.h>
#include <unistd.h>

/* With its links followed, if it exists, since ".." leads out of the real folder. */
static char *
real_folder (const char *folder)
{
  g_autofree char *real = realpath (folder, NULL);

  return g_canonicalize_filename (real != NULL ? real : folder, NULL);
}

char *
sc_folder_of (const char *path)
{
  g_autofree char *real = realpath (path, NULL);
  g_autofree char *folder = g_path_get_dirname (real != NULL ? real : path);

  return real_folder (folder);
}

char *
sc_path_from (const char *folder, const char *path)
{
  if (g_str_has_prefix (path, SC_DEMO_PREFIX))
    return g_strdup (path);

  g_autofree char *whole = g_canonicalize_filename (path, NULL);
  g_autofree char *name = g_path_get_basename (whole);
  g_autofree char *parent = g_path_get_dirname (whole);
  g_autofree char *real_parent = real_folder (parent);
  g_autofree char *target = g_build_filename (real_parent, name, NULL);
  g_autofree char *start = g_build_filename (folder, "/", NULL);
  GString *way = g_string_new (NULL);
  size_t shared = 0;

  for (size_t i = 0; start[i] != '\0' && start[i] == target[i]; i++)
    if (start[i] == '/')
      shared = i + 1;
  for (const char *c = start + shared; *c != '\0'; c++)
    if (*c == '/')
      g_string_append (way, "../");
  g_string_append (way, target + shared);
  if (g_str_has_prefix (way->str, SC_DEMO_PREFIX))
    g_string_prepend (way, "./");
  return g_string_free (way, FALSE);
}

char *
sc_path_resolve (const char *folder, const char *path)
{
  return g_str_has_prefix (path, SC_DEMO_PREFIX) ? g_strdup (path)
                                                 : g_canonicalize_filename (path, folder);
}

const char *
sc_path_ending (const char *path, const char *const *endings)
{
  const size_t length = strlen (path);

  for (; *endings != NULL; endings++)
    if (strlen (*endings) <= length
        && g_ascii_strcasecmp (path + length - strlen (*endings), *endings) == 0)
      return path + length - strlen (*endings);
  return NULL;
}

bool
sc_is_same_file (const char *a, const char *b)
{
  struct stat one;
  struct stat other;

  return stat (a, &one) == 0 && stat (b, &other) == 0 && one.st_dev == other.st_dev
         && one.st_ino == other.st_ino;
}

bool
sc_file_is_unchanged (const struct stat *then, const struct stat *now)
{
  return then->st_dev == now->st_dev && then->st_ino == now->st_ino && then->st_size == now->st_size
         && then->st_ctim.tv_sec == now->st_ctim.tv_sec
         && then->st_ctim.tv_nsec == now->st_ctim.tv_nsec;
}

bool
sc_check_exists (const char *path, GError **error)
{
  return g_str_has_prefix (path, SC_DEMO_PREFIX) || access (path, R_OK) == 0
         || sc_fail (error, SC_ERROR_IO, "%s: %s", path, g_strerror (errno));
}
