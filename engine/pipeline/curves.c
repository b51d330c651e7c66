#include "pipeline/curves.h"

#include "core/parallel.h"
#include "pipeline/worker.h"

#define STILL_MS 400

/* A request, and as a job also a copy of one. */
typedef struct
{
  const void *owner;
  ScSide side;
  ScFrame *frame;
  ScAxis axis;
  ScLattice lattice; /* without a wavelength for none */
  ScSweepPoint *points;
  bool is_due;

  ScRunner *runner;
} Curve;

struct _ScCurves
{
  GObject parent;
  GHashTable *curves; /* by owner */
  ScWorker *worker;
  ScRunner *runner; /* only the running job touches it */
};

static guint changed_signal;

G_DEFINE_FINAL_TYPE (ScCurves, sc_curves, G_TYPE_OBJECT)

static Curve *
curve_new (const void *owner, const ScSide *side, const ScFrame *frame, const ScAxis *axis,
           const ScLattice *lattice)
{
  return g_memdup2 (
      &(Curve){ .owner = owner,
                .side = *side,
                .frame = sc_frame_ref (frame),
                .axis = { axis->spec, g_array_ref (axis->values) },
                .lattice = lattice != NULL ? *lattice : (ScLattice){ .wavelength = 0 },
                .is_due = true },
      sizeof (Curve));
}

static void
curve_free (void *data)
{
  Curve *curve = data;

  sc_frame_unref (curve->frame);
  sc_axis_clear (&curve->axis);
  g_free (curve->points);
  g_free (curve);
}

static void
work (void *data, GCancellable *cancellable)
{
  Curve *job = data;

  job->points = sc_sweep (job->runner, &job->side, job->frame, &job->axis, 1,
                          job->lattice.wavelength > 0 ? &job->lattice : NULL, cancellable, NULL);
}

static void done (void *owner, void *data, bool is_overtaken);

/* Filters come first, since they all share one mask. */
static void
start_next (ScCurves *self, uint32_t delay_ms)
{
  const Curve *next = NULL;
  GHashTableIter iter;
  Curve *curve = NULL;

  g_hash_table_iter_init (&iter, self->curves);
  while (g_hash_table_iter_next (&iter, NULL, (void **) &curve))
    if (curve->is_due && (next == NULL || curve->axis.spec->is_filter > next->axis.spec->is_filter))
      next = curve;
  if (next == NULL)
    {
      sc_worker_cancel (self->worker);
      return;
    }

  Curve *job = curve_new (next->owner, &next->side, next->frame, &next->axis, &next->lattice);
  job->runner = self->runner;
  sc_worker_submit (self->worker, (ScJobClass){ work, done, curve_free, delay_ms }, job);
}

static void
done (void *owner, void *data, bool is_overtaken)
{
  ScCurves *self = owner;
  Curve *job = data;
  Curve *curve = g_hash_table_lookup (self->curves, job->owner);

  if (is_overtaken)
    return;
  g_free (curve->points);
  curve->points = g_steal_pointer (&job->points);
  curve->is_due = false;
  start_next (self, 0);
  g_signal_emit (self, changed_signal, 0);
}

void
sc_curves_want (ScCurves *self, const void *owner, const ScSide *side, const ScFrame *frame,
                const ScAxis *axis, const ScLattice *lattice)
{
  Curve *old = g_hash_table_lookup (self->curves, owner);
  ScSide plain = { &sc_cpu_engine, NULL, side->algorithm,
                   sc_settings_defaults (side->settings.table) };

  sc_side_follow (&plain, side);
  sc_side_set (&plain, axis->spec->name, 0);
  if (old != NULL && old->frame == frame && sc_side_equal (&old->side, &plain)
      && (lattice == NULL || lattice->q2 == old->lattice.q2))
    return;

  Curve *curve = curve_new (owner, &plain, frame, axis, lattice);
  curve->points = old != NULL ? g_steal_pointer (&old->points) : NULL;
  g_hash_table_insert (self->curves, (void *) owner, curve);
  start_next (self, STILL_MS);
}

void
sc_curves_forget (ScCurves *self, const void *owner)
{
  if (g_hash_table_remove (self->curves, owner))
    start_next (self, STILL_MS);
}

const ScSweepPoint *
sc_curves_get (ScCurves *self, const void *owner, bool *is_stale)
{
  const Curve *curve = g_hash_table_lookup (self->curves, owner);

  *is_stale = curve != NULL && curve->is_due;
  return curve != NULL ? curve->points : NULL;
}

static void
sc_curves_finalize (GObject *object)
{
  ScCurves *self = SC_CURVES (object);

  g_object_unref (self->worker);
  g_hash_table_unref (self->curves);
  sc_runner_free (self->runner);
  G_OBJECT_CLASS (sc_curves_parent_class)->finalize (object);
}

static void
sc_curves_class_init (ScCurvesClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = sc_curves_finalize;
  changed_signal = g_signal_new ("changed", SC_TYPE_CURVES, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                 G_TYPE_NONE, 0);
}

static void
sc_curves_init (ScCurves *self)
{

  self->curves = g_hash_table_new_full (NULL, NULL, NULL, curve_free);
  self->worker = sc_worker_new (self);
  self->runner = sc_runner_new (MAX (sc_thread_count (SC_ALL_THREADS) / 2, 1));
}

ScCurves *
sc_curves_new (void)
{
  return g_object_new (SC_TYPE_CURVES, NULL);
}
