#include "core/parallel.h"

#include <glib.h>
#include <sched.h>
#include <stdatomic.h>

/* Reference-counted, since a helper may only get its turn after the loop has ended. */
typedef struct
{
  ScTaskFunc task;
  void *data;
  uint32_t count;
  atomic_uint next;
  GMutex lock;
  GCond finished;
  uint32_t done;
} Loop;

static void
loop_clear (void *data)
{
  Loop *loop = data;

  g_mutex_clear (&loop->lock);
  g_cond_clear (&loop->finished);
}

static void
take_tasks (Loop *loop)
{
  uint32_t done = 0;

  for (uint32_t index = loop->next++; index < loop->count; index = loop->next++, done++)
    loop->task (index, loop->data);

  g_mutex_lock (&loop->lock);
  loop->done += done;
  if (loop->done == loop->count)
    g_cond_signal (&loop->finished);
  g_mutex_unlock (&loop->lock);
}

static void
help (void *data, G_GNUC_UNUSED void *unused)
{
  take_tasks (data);
  g_atomic_rc_box_release_full (data, loop_clear);
}

static void *
new_pool (G_GNUC_UNUSED void *unused)
{
  return g_thread_pool_new (help, NULL, (int) sc_thread_count (SC_ALL_THREADS), TRUE, NULL);
}

static atomic_uint thread_limit;

void
sc_thread_limit (uint32_t threads)
{
  thread_limit = threads;
}

uint32_t
sc_thread_count (uint32_t threads)
{
  cpu_set_t usable;

  if (threads == SC_ALL_THREADS)
    threads = thread_limit;
  if (threads != SC_ALL_THREADS)
    return threads;
  /* A cluster job is often pinned to fewer cores than the node has. */
  if (sched_getaffinity (0, sizeof usable, &usable) == 0)
    return (uint32_t) CPU_COUNT (&usable);
  return g_get_num_processors ();
}

void
sc_parallel_for (uint32_t count, uint32_t threads, ScTaskFunc task, void *data)
{
  static GOnce pool = G_ONCE_INIT;
  const uint32_t team = MIN (sc_thread_count (threads), count);

  if (team <= 1)
    {
      for (uint32_t index = 0; index < count; index++)
        task (index, data);
      return;
    }

  Loop *loop = g_atomic_rc_box_new0 (Loop);
  loop->task = task;
  loop->data = data;
  loop->count = count;
  g_mutex_init (&loop->lock);
  g_cond_init (&loop->finished);

  g_once (&pool, new_pool, NULL);
  for (uint32_t i = 1; i < team; i++)
    g_thread_pool_push (pool.retval, g_atomic_rc_box_acquire (loop), NULL);
  take_tasks (loop);

  g_mutex_lock (&loop->lock);
  while (loop->done < count)
    g_cond_wait (&loop->finished, &loop->lock);
  g_mutex_unlock (&loop->lock);
  g_atomic_rc_box_release_full (loop, loop_clear);
}
