#include "core/parallel.h"

#include "core/system.h"

#include <pthread.h>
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

static struct Pool
{
  GAsyncQueue *loops;
  GMutex lock; /* for starting threads */
  atomic_uint threads;
} pool;

static void *
help (void *loops)
{
  for (;;)
    {
      Loop *loop = g_async_queue_pop (loops);

      take_tasks (loop);
      g_atomic_rc_box_release_full (loop, loop_clear);
    }
  return NULL;
}

/* A forked child has none of the threads, and may have their locks held, so it starts afresh. */
static void
renew_pool (void)
{
  memset (&pool, 0, sizeof pool);
}

static void
watch_forks (void)
{
  pthread_atfork (NULL, NULL, renew_pool);
}

/* Starts threads as they are first wanted. Returns how many of the @wanted there are. */
static uint32_t
get_helpers (uint32_t wanted)
{
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  const uint32_t most = MIN (wanted, sc_thread_count (SC_ALL_THREADS));

  pthread_once (&once, watch_forks);
  if (pool.threads >= most)
    return most;

  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&pool.lock);

  if (pool.loops == NULL)
    pool.loops = g_async_queue_new ();
  while (pool.threads < most && sc_has_memory_for (0))
    {
      g_autoptr (GThread) thread = g_thread_try_new ("pool", help, pool.loops, NULL);

      if (thread == NULL)
        break;
      pool.threads++;
    }
  return MIN (most, pool.threads);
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

  for (uint32_t helpers = get_helpers (team - 1); helpers > 0; helpers--)
    g_async_queue_push (pool.loops, g_atomic_rc_box_acquire (loop));
  take_tasks (loop);

  g_mutex_lock (&loop->lock);
  while (loop->done < count)
    g_cond_wait (&loop->finished, &loop->lock);
  g_mutex_unlock (&loop->lock);
  g_atomic_rc_box_release_full (loop, loop_clear);
}
