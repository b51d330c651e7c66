#include "io/output.h"

#include <errno.h>
#include <sys/stat.h>

static bool
write_in_place (const char *path, const void *bytes, size_t size, GError **error)
{
  FILE *file = fopen (path, "we");
  const bool written = file != NULL && fwrite (bytes, 1, size, file) == size;

  return ((file == NULL || fclose (file) == 0) && written)
         || sc_fail (error, SC_ERROR_IO, "%s", g_strerror (errno));
}

bool
sc_save (const char *path, GBytes *content, GError **error)
{
  size_t size = 0;
  const char *bytes = g_bytes_get_data (content, &size);
  g_autofree char *target = realpath (path, NULL);
  struct stat status = { .st_mode = S_IFREG | 0666 };

  stat (path, &status);
  if (S_ISREG (status.st_mode) ? g_file_set_contents_full (
          target != NULL ? target : path, size > 0 ? bytes : "", (gssize) size,
          G_FILE_SET_CONTENTS_CONSISTENT, (int) (status.st_mode & 0777), error)
                               : write_in_place (path, size > 0 ? bytes : "", size, error))
    return true;
  sc_error_name_file (error, path);
  return false;
}

bool
sc_check_not_input (const char *path, const ScFrame *frame, GError **error)
{
  g_autofree char *output = realpath (path, NULL);
  g_autofree char *input =
      frame != NULL && frame->path != NULL ? realpath (frame->path, NULL) : NULL;

  return output == NULL || g_strcmp0 (output, input) != 0
         || sc_fail (error, SC_ERROR_ARGUMENT,
                     _ ("%s: this is the input, which is never written to"), path);
}

bool
sc_check_not_holding (const char *path, const char *sign, const char *what, GError **error)
{
  FILE *file = g_file_test (path, G_FILE_TEST_IS_REGULAR) ? fopen (path, "re") : NULL;
  char head[1 << 15] = "";

  if (file == NULL)
    return true;
  head[fread (head, 1, sizeof head - 1, file)] = '\0';
  fclose (file);
  return strstr (head, sign) == NULL
         || sc_fail (error, SC_ERROR_ARGUMENT,
                     _ ("%s: this is %s, which would be lost; choose another name"), path, what);
}

GBytes *
sc_capture (void (*print) (FILE *file, const void *data), const void *data)
{
  char *text = NULL;
  size_t size = 0;
  FILE *file = open_memstream (&text, &size);

  if (file == NULL)
    g_error ("out of memory");
  print (file, data);
  fclose (file);
  return g_bytes_new_with_free_func (text, size, free, text);
}

bool
sc_file_has_content (const char *path)
{
  struct stat status;

  return stat (path, &status) == 0 && S_ISREG (status.st_mode) && status.st_size > 0;
}
