#include "pipeline/worker.h"

typedef struct
{
  ScJobClass klass;
  void *job;
  GCancellable *cancellable;
} Order;

struct _ScWorker
{
  GObject parent;
  void *owner;
  GQueue waiting;
  Order *running, *answer;
  guint timer;
};

static guint changed_signal;
static int32_t owed; /* on the main thread */

G_DEFINE_FINAL_TYPE (ScWorker, sc_worker, G_TYPE_OBJECT)

static void
order_free (void *data)
{
  Order *order = data;

  owed -= order->klass.done == NULL && order->cancellable != NULL;
  order->klass.free (order->job);
  g_clear_object (&order->cancellable);
  g_free (order);
}

static void
work (GTask *task, G_GNUC_UNUSED void *source, void *data, G_GNUC_UNUSED GCancellable *unused)
{
  const Order *order = data;

  order->klass.work (order->job, order->cancellable);
  g_task_return_boolean (task, TRUE);
}

static void start_next (ScWorker *self);

/* The references are held here and not by the task, whose last one may be the other thread's. */
static void
finished (G_GNUC_UNUSED GObject *source, G_GNUC_UNUSED GAsyncResult *result, void *data)
{
  g_autoptr (ScWorker) self = data;
  g_autoptr (GObject) owner = self->owner;
  Order *order = g_steal_pointer (&self->running);
  const bool is_overtaken = g_cancellable_is_cancelled (order->cancellable);

  start_next (self);
  if (order->klass.done != NULL)
    order->klass.done (owner, order->job, is_overtaken);
  else if (!is_overtaken)
    {
      owed--;
      g_clear_object (&order->cancellable);
      self->answer = order;
      g_signal_emit (self, changed_signal, 0);
      return;
    }
  order_free (order);
}

static void
start_next (ScWorker *self)
{
  if (self->running != NULL || self->timer != 0 || g_queue_is_empty (&self->waiting))
    return;

  g_autoptr (GTask) task = g_task_new (NULL, NULL, finished, g_object_ref (self));

  if (self->owner != NULL)
    g_object_ref (self->owner);
  self->running = g_queue_pop_head (&self->waiting);
  g_task_set_task_data (task, self->running, NULL);
  g_task_run_in_thread (task, work);
}

static void
end_delay (void *self)
{
  SC_WORKER (self)->timer = 0;
  start_next (self);
}

static void
enqueue (ScWorker *self, ScJobClass klass, void *job)
{
  owed += klass.done == NULL;
  g_queue_push_tail (&self->waiting,
                     g_memdup2 (&(Order){ klass, job, g_cancellable_new () }, sizeof (Order)));
  if (klass.delay_ms > 0)
    self->timer = g_timeout_add_once (klass.delay_ms, end_delay, self);
  start_next (self);
}

void
sc_worker_queue (ScWorker *self, ScJobClass klass, void *job)
{
  g_return_if_fail (klass.done != NULL && klass.delay_ms == 0);

  enqueue (self, klass, job);
}

void
sc_worker_submit (ScWorker *self, ScJobClass klass, void *job)
{
  Order *old = g_steal_pointer (&self->answer);

  g_clear_handle_id (&self->timer, g_source_remove);
  g_queue_clear_full (&self->waiting, order_free);
  if (self->running != NULL)
    g_cancellable_cancel (self->running->cancellable);
  if (job != NULL)
    enqueue (self, klass, job);
  if (old != NULL)
    g_signal_emit (self, changed_signal, 0);
  g_clear_pointer (&old, order_free);
}

void
sc_worker_cancel (ScWorker *self)
{
  sc_worker_submit (self, (ScJobClass){ 0 }, NULL);
}

void *
sc_worker_answer (ScWorker *self)
{
  return self->answer != NULL ? self->answer->job : NULL;
}

void *
sc_worker_newest (ScWorker *self)
{
  const Order *order = self->waiting.tail != NULL ? self->waiting.tail->data : self->running;

  return order != NULL && !g_cancellable_is_cancelled (order->cancellable)
             ? order->job
             : sc_worker_answer (self);
}

bool
sc_worker_is_busy (ScWorker *self)
{
  return self->running != NULL;
}

bool
sc_workers_owe_answers (void)
{
  return owed > 0;
}

static void
sc_worker_dispose (GObject *object)
{
  sc_worker_cancel (SC_WORKER (object));
  G_OBJECT_CLASS (sc_worker_parent_class)->dispose (object);
}

static void
sc_worker_class_init (ScWorkerClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = sc_worker_dispose;
  changed_signal = g_signal_new ("changed", SC_TYPE_WORKER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                 G_TYPE_NONE, 0);
}

static void
sc_worker_init (G_GNUC_UNUSED ScWorker *self)
{
}

ScWorker *
sc_worker_new (void *owner)
{
  ScWorker *self = g_object_new (SC_TYPE_WORKER, NULL);

  self->owner = owner;
  return self;
}
