#include "io/input.h"

#include "core/system.h"
#include "io/bzip2-blocks.h"
#include "io/expander.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/* A compressed stream can only be read forwards, so its start is kept for readers that jump back.
 * Going back to anything later starts the stream again. */
#define KEPT_BYTES ((uint64_t) 256 << 20)
#define STEP_BYTES ((size_t) 64 << 10)

/* Padding and closing text that may follow the declared data. */
#define TRAILER_BYTES ((uint64_t) 1 << 20)

struct ScInput
{
  char *path;
  int fd;
  uint64_t file_size;
  ScExpander *expander; /* NULL for a plain file */
  uint64_t position;    /* of the expander */
  GByteArray *kept;
  bool kept_all;
};

static bool
fail_errno (GError **error)
{
  return sc_fail (error, SC_ERROR_IO, "%s", g_strerror (errno));
}

static int64_t read_plain (const ScInput *input, uint64_t offset, uint8_t *to, size_t count,
                           GError **error);

static void
try_whole_bzip2 (ScInput *input)
{
  uint8_t magic = 0;

  if (input->expander == NULL || input->file_size > SC_BZIP2_MAX_FILE_BYTES
      || read_plain (input, 0, &magic, 1, NULL) != 1 || magic != 'B')
    return;

  g_autofree uint8_t *bytes = g_malloc (input->file_size);
  GByteArray *content =
      read_plain (input, 0, bytes, input->file_size, NULL) == (int64_t) input->file_size
          ? sc_bzip2_expand (bytes, input->file_size)
          : NULL;
  if (content != NULL)
    {
      g_byte_array_unref (input->kept);
      input->kept = content;
      input->kept_all = true;
    }
}

ScInput *
sc_input_open (const char *path, GError **error)
{
  ScInput *input = sc_input_peek (path, error);

  if (input != NULL)
    try_whole_bzip2 (input);
  return input;
}

ScInput *
sc_input_peek (const char *path, GError **error)
{
  g_autoptr (ScInput) input = g_new0 (ScInput, 1);
  struct stat status;

  input->path = g_strdup (path);
  input->kept = g_byte_array_new ();
  /* Without O_NONBLOCK, opening a named pipe waits for a writer. */
  input->fd = open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (input->fd < 0 || fstat (input->fd, &status) != 0)
    fail_errno (error);
  else if (!S_ISREG (status.st_mode))
    sc_fail (error, SC_ERROR_IO, _ ("not a regular file"));
  else if (status.st_size == 0)
    sc_fail (error, SC_ERROR_CORRUPT, _ ("the file is empty"));
  else
    {
      input->file_size = (uint64_t) status.st_size;
      input->expander = sc_expander_new (input->fd);
      return g_steal_pointer (&input);
    }
  return NULL;
}

void
sc_input_free (ScInput *input)
{
  g_clear_pointer (&input->expander, sc_expander_free);
  if (input->fd >= 0)
    close (input->fd);
  g_byte_array_unref (input->kept);
  g_free (input->path);
  g_free (input);
}

const char *
sc_input_path (const ScInput *input)
{
  return input->path;
}

bool
sc_input_is_compressed (const ScInput *input)
{
  return input->expander != NULL;
}

uint64_t
sc_input_size_bound (const ScInput *input)
{
  if (input->kept_all)
    return input->kept->len;
  return input->expander != NULL ? sc_expander_size_bound (input->expander, input->file_size)
                                 : input->file_size;
}

static int64_t
read_plain (const ScInput *input, uint64_t offset, uint8_t *to, size_t count, GError **error)
{
  size_t done = 0;

  while (done < count)
    {
      const ssize_t got = pread (input->fd, to + done, count - done, (off_t) (offset + done));

      if (got == 0)
        break;
      if (got < 0 && errno != EINTR)
        {
          fail_errno (error);
          return -1;
        }
      done += (size_t) MAX (got, 0);
    }
  return (int64_t) done;
}

static size_t
copy_overlap (uint8_t *to, uint64_t offset, size_t count, const uint8_t *from, uint64_t from_offset,
              size_t from_count)
{
  if (offset < from_offset || offset >= from_offset + from_count)
    return 0;

  const size_t overlap = MIN (count, from_offset + from_count - offset);
  memcpy (to, from + (offset - from_offset), overlap);
  return overlap;
}

static int64_t
read_expanded (ScInput *input, uint64_t offset, uint8_t *to, size_t count, GError **error)
{
  size_t done = copy_overlap (to, offset, count, input->kept->data, 0, input->kept->len);

  if (input->kept_all)
    return (int64_t) done;
  if (done < count && offset + done < input->position)
    {
      sc_expander_rewind (input->expander);
      input->position = 0;
    }
  while (done < count)
    {
      uint8_t step[STEP_BYTES];
      const int64_t got = sc_expander_read (
          input->expander, step, MIN (sizeof step, offset + count - input->position), error);

      if (got < 0)
        {
          input->position = UINT64_MAX;
          return -1;
        }
      if (got == 0)
        break;
      if (input->position == input->kept->len && input->position < KEPT_BYTES)
        g_byte_array_append (input->kept, step, (guint) got);
      done += copy_overlap (to + done, offset + done, count - done, step, input->position,
                            (size_t) got);
      input->position += (uint64_t) got;
    }
  return (int64_t) done;
}

int64_t
sc_input_read_some (ScInput *input, uint64_t offset, void *to, size_t count, GError **error)
{
  if (offset > INT64_MAX / 2)
    return 0;
  return input->expander != NULL ? read_expanded (input, offset, to, count, error)
                                 : read_plain (input, offset, to, count, error);
}

static bool
fail_truncated (uint64_t offset, uint64_t count, GError **error)
{
  return sc_fail (error, SC_ERROR_CORRUPT,
                  _ ("the file is truncated: its data should reach byte %.0f"),
                  (double) offset + (double) count);
}

bool
sc_input_read (ScInput *input, uint64_t offset, void *to, size_t count, GError **error)
{
  const int64_t got = sc_input_read_some (input, offset, to, count, error);

  return got >= 0 && ((size_t) got == count || fail_truncated (offset, count, error));
}

bool
sc_input_can_hold (const ScInput *input, uint64_t offset, uint64_t count, GError **error)
{
  const uint64_t bound = sc_input_size_bound (input);

  return (count <= bound && offset <= bound - count) || fail_truncated (offset, count, error);
}

uint8_t *
sc_input_load (ScInput *input, uint64_t offset, uint64_t count, GError **error)
{
  if (!sc_input_can_hold (input, offset, count, error))
    return NULL;

  g_autofree uint8_t *bytes = sc_try_alloc (count + 1, 1, error);
  if (bytes == NULL || !sc_input_read (input, offset, bytes, count, error))
    return NULL;
  bytes[count] = 0;
  return g_steal_pointer (&bytes);
}

bool
sc_input_check_end (ScInput *input, uint64_t end, GError **error)
{
  uint8_t byte = 0;

  if (input->expander == NULL)
    return true;

  const int64_t got = sc_input_read_some (input, end + TRAILER_BYTES, &byte, 1, error);
  if (got > 0)
    return sc_fail (error, SC_ERROR_TOO_LARGE,
                    _ ("the compressed file expands past the size that its header declares"));
  return got == 0;
}

char *
sc_load_text (const char *path, size_t most_bytes, GError **error)
{
  g_autoptr (ScInput) input = sc_input_open (path, error);
  const size_t room = input != NULL ? MIN (most_bytes, sc_input_size_bound (input)) + 1 : 0;
  g_autofree char *bytes = input != NULL ? sc_try_alloc (room + 2, 1, error) : NULL;
  const int64_t size = bytes != NULL ? sc_input_read_some (input, 0, bytes, room, error) : -1;

  if (size < 0)
    return NULL;
  if ((size_t) size > most_bytes)
    {
      sc_fail (error, SC_ERROR_TOO_LARGE,
               _ ("the file is too large: the limit for its kind is %.0f kB"),
               (double) most_bytes / 1e3);
      return NULL;
    }
  bytes[size] = bytes[size + 1] = '\0';
  const int64_t mark = g_str_has_prefix (bytes, "\xef\xbb\xbf") ? 3 : 0;
  char *text = g_str_has_prefix (bytes, "\xff\xfe") || g_str_has_prefix (bytes, "\xfe\xff")
                   ? g_convert (bytes, size, "UTF-8", "UTF-16", NULL, NULL, error)
                   : g_utf8_make_valid (bytes + mark, size - mark);

  /* A carriage return alone ends a line too. */
  for (char *c = text; c != NULL && *c != '\0'; c++)
    if (c[0] == '\r' && c[1] != '\n')
      *c = '\n';
  return text;
}
