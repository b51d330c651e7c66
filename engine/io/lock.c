#include "io/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

struct ScLock
{
  char *path;
  int fd;
};

/* Unlike flock(), this kind is not inherited by a forked child that outlives us. */
ScLock *
sc_lock_take (const char *path, GError **error)
{
  ScLock lock = { g_strconcat (path, ".lock", NULL), -1 };

  lock.fd = open (lock.path, O_WRONLY | O_CREAT | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, 0666);
  if (lock.fd < 0 || fcntl (lock.fd, F_SETLK, &(struct flock){ .l_type = F_WRLCK }) == 0
      || (errno != EAGAIN && errno != EACCES))
    return g_memdup2 (&lock, sizeof lock);
  close (lock.fd);
  g_free (lock.path);
  sc_fail (error, SC_ERROR_IO,
           _ ("%s: another program is writing this file; each shard needs a file of its own"),
           path);
  return NULL;
}

void
sc_lock_release (ScLock *lock)
{
  if (lock->fd >= 0 && lseek (lock->fd, 0, SEEK_END) == 0)
    unlink (lock->path);
  if (lock->fd >= 0)
    close (lock->fd);
  g_free (lock->path);
  g_free (lock);
}
