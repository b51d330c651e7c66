#include "pipeline/worker.h"

#include "pipeline/lane.h"

typedef struct
{
  ScWorkFunc work;
  void *job;
  GDestroyNotify free_job;
  GCancellable *cancellable;
} Order;

struct _ScBackground
{
  GObject parent;
  ScLane lane;
  GCancellable *newest;
  void *answer;
  GDestroyNotify free_answer;
};

static guint changed_signal;
static guint orders; /* on the main thread */

G_DEFINE_FINAL_TYPE (ScBackground, sc_background, G_TYPE_OBJECT)

static void
order_work (void *data)
{
  const Order *order = data;

  order->work (order->job, order->cancellable);
}

static void
order_done (void *owner, void *data)
{
  ScBackground *self = owner;
  Order *order = data;

  if (order->cancellable != self->newest)
    return;
  self->answer = g_steal_pointer (&order->job);
  self->free_answer = order->free_job;
  g_signal_emit (self, changed_signal, 0);
}

static void
order_free (void *data)
{
  Order *order = data;

  g_clear_pointer (&order->job, order->free_job);
  g_object_unref (order->cancellable);
  g_free (order);
  orders--;
}

void
sc_background_submit (ScBackground *self, ScWorkFunc work, void *job, GDestroyNotify free_job)
{
  void *old = g_steal_pointer (&self->answer);

  g_cancellable_cancel (self->newest);
  g_clear_object (&self->newest);
  self->newest = job != NULL ? g_cancellable_new () : NULL;
  orders += job != NULL;
  sc_lane_submit (&self->lane,
                  job != NULL ? g_memdup2 (
                      &(Order){ work, job, free_job, g_object_ref (self->newest) }, sizeof (Order))
                              : NULL);
  if (old != NULL)
    {
      g_signal_emit (self, changed_signal, 0);
      self->free_answer (old);
    }
}

void *
sc_background_answer (ScBackground *self)
{
  return self->answer;
}

bool
sc_backgrounds_are_busy (void)
{
  return orders > 0;
}

static void
sc_background_finalize (GObject *object)
{
  ScBackground *self = SC_BACKGROUND (object);

  g_clear_object (&self->newest);
  g_clear_pointer (&self->answer, self->free_answer);
  G_OBJECT_CLASS (sc_background_parent_class)->finalize (object);
}

static void
sc_background_class_init (ScBackgroundClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = sc_background_finalize;
  changed_signal = g_signal_new ("changed", SC_TYPE_BACKGROUND, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);
}

static void
sc_background_init (ScBackground *self)
{
  static const ScJobClass jobs = { order_work, order_done, order_free };

  self->lane = (ScLane){ .jobs = &jobs, .owner = self };
}

ScBackground *
sc_background_new (void)
{
  return g_object_new (SC_TYPE_BACKGROUND, NULL);
}
