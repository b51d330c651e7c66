#include "io/paths.h"

#include "io/demo/demo.h"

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
