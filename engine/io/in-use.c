#include "io/in-use.h"

#include "io/paths.h"

struct ScInUse
{
  GList link;
  GPtrArray *paths;
  bool are_frames;
};

static GMutex lock;
static GQueue uses = G_QUEUE_INIT;

static ScInUse *
add (GPtrArray *paths, bool are_frames)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);
  ScInUse *use = g_new (ScInUse, 1);

  *use = (ScInUse){ { .data = use }, g_ptr_array_ref (paths), are_frames };
  g_queue_push_tail_link (&uses, &use->link);
  return use;
}

ScInUse *
sc_in_use_new (const char *path)
{
  g_autoptr (GPtrArray) paths = g_ptr_array_new_with_free_func (g_free);

  if (path != NULL)
    g_ptr_array_add (paths, g_strdup (path));
  return add (paths, false);
}

ScInUse *
sc_in_use_new_frames (GPtrArray *paths)
{
  return add (paths, true);
}

void
sc_in_use_free (ScInUse *use)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

  g_queue_unlink (&uses, &use->link);
  g_ptr_array_unref (use->paths);
  g_free (use);
}

bool
sc_is_in_use (const char *path, ScFileKind kind)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

  for (const GList *link = uses.head; link != NULL; link = link->next)
    {
      const ScInUse *use = link->data;

      if (use->are_frames && !sc_file_kind_has_frames (kind))
        continue;
      for (guint i = 0; i < use->paths->len; i++)
        if (sc_is_same_file (use->paths->pdata[i], path))
          return true;
    }
  return false;
}
