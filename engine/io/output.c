#include "io/output.h"

#include "io/in-use.h"
#include "io/paths.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAX_LINK_HOPS 40

/* Where a path leads. */
typedef struct
{
  char *path; /* past any symbolic links */
  int fd;     /* the descriptor of ours that it stands for, or −1 */
  bool exists;
  struct stat status;
} Target;

static atomic_bool saved_to_stdout;

static void
target_clear (Target *target)
{
  g_free (target->path);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Target, target_clear)

static bool
fail_errno (GError **error)
{
  return sc_fail (error, SC_ERROR_IO, "%s", g_strerror (errno));
}

static bool
is_open_as (int fd, const struct stat *file)
{
  struct stat status;

  return fstat (fd, &status) == 0 && status.st_dev == file->st_dev && status.st_ino == file->st_ino;
}

/* Links are followed one by one, since /dev/stdout leads through our own descriptor to a file that
 * must not be replaced, and since the last may lead to a file that is yet to be made. */
static Target
find_target (const char *path)
{
  Target target = { .path = g_strdup (path), .fd = -1 };

  target.exists = stat (path, &target.status) == 0;
  for (uint32_t hop = 0; hop < MAX_LINK_HOPS; hop++)
    {
      g_autofree char *next = g_file_read_link (target.path, NULL);
      g_autofree char *folder = g_path_get_dirname (target.path);
      g_autofree char *name = g_path_get_basename (target.path);

      if (next == NULL)
        break;
      if (sc_is_same_file (folder, "/proc/self/fd"))
        {
          target.fd = (int) g_ascii_strtoll (name, NULL, 10);
          return target;
        }
      g_free (target.path);
      target.path = g_build_filename (g_path_is_absolute (next) ? "/" : folder, next, NULL);
    }
  /* A job's log may also be named outright. */
  for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO && target.fd < 0; fd++)
    if (target.exists && S_ISREG (target.status.st_mode) && is_open_as (fd, &target.status))
      target.fd = fd;
  return target;
}

static bool
is_stream (const Target *target)
{
  return target->fd >= 0
         || (target->exists
             && (S_ISCHR (target->status.st_mode) || S_ISFIFO (target->status.st_mode)));
}

bool
sc_is_stream (const char *path)
{
  g_auto (Target) target = find_target (path);

  return is_stream (&target);
}

bool
sc_saved_to_stdout (void)
{
  return saved_to_stdout;
}

bool
sc_file_has_content (const char *path)
{
  g_auto (Target) target = find_target (path);

  return target.exists && !is_stream (&target) && target.status.st_size > 0;
}

static bool
check_content (const char *path, ScFileKind kind, GError **error)
{
  const ScFileKind held = sc_file_kind (path);
  const bool is_edited = held == kind && sc_file_kind_is_edited (kind);

  if (held == SC_FILE_NOTHING)
    return true;
  if (!is_edited && sc_is_in_use (path, held))
    return sc_fail (error, SC_ERROR_ARGUMENT, _ ("this is the input, which is never written to"));
  if (held == SC_FILE_FRAMES || held == SC_FILE_EVENT)
    return sc_fail (error, SC_ERROR_ARGUMENT,
                    _ ("this holds detector data, which are never written over"));
  if (held == kind || (held == SC_FILE_TEXT && sc_file_kind_fits_name (kind, path)))
    return true;
  return sc_fail (error, SC_ERROR_ARGUMENT,
                  _ ("this is %s, which would be lost; choose another name"),
                  sc_file_kind_label (held));
}

/* The mode counts for root too, whom access() allows everything. */
static bool
check_target (const char *path, const Target *target, ScFileKind kind, GError **error)
{
  g_autofree char *folder = g_path_get_dirname (target->path);

  if (is_stream (target))
    return true;
  if (g_file_test (target->path, G_FILE_TEST_IS_SYMLINK))
    return sc_fail (error, SC_ERROR_IO, "%s", g_strerror (ELOOP));
  if (target->exists && !S_ISREG (target->status.st_mode))
    return sc_fail (error, SC_ERROR_IO, _ ("not a regular file"));
  if (target->exists && ((target->status.st_mode & S_IWUSR) == 0 || access (path, W_OK) != 0))
    return sc_fail (error, SC_ERROR_IO, _ ("the file is read-only, and is left as it is"));
  if (access (folder, W_OK) != 0)
    return fail_errno (error);
  return !target->exists || check_content (path, kind, error);
}

bool
sc_check_output (const char *path, ScFileKind kind, GError **error)
{
  g_auto (Target) target = find_target (path);

  if (check_target (path, &target, kind, error))
    return true;
  sc_error_name_file (error, path);
  return false;
}

static bool
write_all (int fd, GBytes *content, GError **error)
{
  size_t size = 0;
  const char *bytes = g_bytes_get_data (content, &size);

  for (size_t done = 0; done < size;)
    {
      const ssize_t written = write (fd, bytes + done, size - done);

      if (written < 0 && errno != EINTR)
        return fail_errno (error);
      done += (size_t) MAX (written, 0);
    }
  return true;
}

static bool
write_stream (const Target *target, GBytes *content, GError **error)
{
  const int fd = target->fd >= 0 ? dup (target->fd) : open (target->path, O_WRONLY | O_CLOEXEC);

  if (fd < 0)
    return fail_errno (error);
  if (target->fd == STDOUT_FILENO)
    {
      fflush (stdout);
      saved_to_stdout = true;
    }

  const bool written = write_all (fd, content, error);

  close (fd);
  return written;
}

/* The file has no name until it is whole, so that a kill leaves nothing behind. A file system that
 * cannot do that, such as NFS, has it under a hidden name from the start. */
static bool
write_beside (const Target *target, const char *folder, const char *hidden, GBytes *content,
              GError **error)
{
  const int nameless = open (folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
  const int fd =
      nameless >= 0 ? nameless : open (hidden, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
  g_autofree char *handle = g_strdup_printf ("/proc/self/fd/%d", fd);

  if (fd < 0)
    return fail_errno (error);
  if (target->exists)
    fchmod (fd, target->status.st_mode & 0777);

  const bool written =
      write_all (fd, content, error) && (!target->exists || fsync (fd) == 0 || fail_errno (error))
      && (nameless < 0 || linkat (AT_FDCWD, handle, AT_FDCWD, hidden, AT_SYMLINK_FOLLOW) == 0
          || fail_errno (error));

  return (close (fd) == 0 || !written || fail_errno (error)) && written;
}

static bool
replace (const Target *target, GBytes *content, GError **error)
{
  g_autofree char *folder = g_path_get_dirname (target->path);
  g_autofree char *unique = g_uuid_string_random ();
  g_autofree char *hidden = g_strdup_printf ("%s/.spotcheck-%s", folder, unique);

  if (write_beside (target, folder, hidden, content, error)
      && (rename (hidden, target->path) == 0 || fail_errno (error)))
    return true;
  unlink (hidden);
  return false;
}

bool
sc_save (const char *path, ScFileKind kind, GBytes *content, GError **error)
{
  g_return_val_if_fail (
      (kind >= SC_FILE_COMPUTED_IMAGE || kind == SC_FILE_FRAMES) && content != NULL, false);

  g_auto (Target) target = find_target (path);

  if (check_target (path, &target, kind, error)
      && (is_stream (&target) ? write_stream : replace) (&target, content, error))
    return true;
  sc_error_name_file (error, path);
  return false;
}

GBytes *
sc_capture (void (*print) (FILE *file, const void *data), const void *data)
{
  char *text = NULL;
  size_t size = 0;
  FILE *file = open_memstream (&text, &size);

  if (file != NULL)
    print (file, data);
  /* Running out of memory must not pass for a shorter text. */
  if (file == NULL || ferror (file) || fclose (file) != 0 || text == NULL)
    g_error ("failed to allocate a text");
  return g_bytes_new_with_free_func (text, size, free, text);
}
