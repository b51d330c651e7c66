#include "pipeline/lane.h"

static void
work (GTask *task, G_GNUC_UNUSED void *source, void *data, G_GNUC_UNUSED GCancellable *cancellable)
{
  const ScLane *lane = data;

  lane->jobs->work (lane->running);
  g_task_return_boolean (task, TRUE);
}

static void start_waiting (ScLane *lane);

/* The owner's reference is held here and not by the task, whose last reference may be the worker's.
 */
static void
finished (G_GNUC_UNUSED GObject *source, G_GNUC_UNUSED GAsyncResult *result, void *data)
{
  ScLane *lane = data;
  g_autoptr (GObject) owner = lane->owner;
  void *job = g_steal_pointer (&lane->running);

  start_waiting (lane);
  lane->jobs->done (owner, job);
  lane->jobs->free (job);
}

static void
start_waiting (ScLane *lane)
{
  if (lane->running != NULL || lane->waiting == NULL)
    return;

  g_autoptr (GTask) task = g_task_new (NULL, NULL, finished, lane);
  lane->running = g_steal_pointer (&lane->waiting);
  g_object_ref (lane->owner);
  g_task_set_task_data (task, lane, NULL);
  g_task_run_in_thread (task, work);
}

void
sc_lane_submit (ScLane *lane, void *job)
{
  g_clear_pointer (&lane->waiting, lane->jobs->free);
  lane->waiting = job;
  start_waiting (lane);
}
