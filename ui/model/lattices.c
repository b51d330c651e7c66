#include "model/lattices.h"
#include "pipeline/worker.h"

/* So that frames that only pass by are not indexed. */
#define PASSING_MS 120

struct _ScLattices
{
  ScModel parent;
  ScPipeline *pipeline;
  ScSetupModel *setup;
  const char *cell; /* interned */
  bool in_scans;

  ScWorker *weigher, *gatherer;
  ScResult *asked[SC_N_SIDES];
  ScWeighing *weighing;
  const char *weighed_cell;
  ScWitnesses *witnesses; /* only the running job touches it */
  ScComparison *tried;
  ScEvidence evidence;
  bool has_evidence;
};

typedef struct
{
  ScResult *results[SC_N_SIDES];
  const char *cell;
  bool is_trial;
  ScWeighing *weighing; /* the earlier one or NULL, and then the new */
} WeighJob;

typedef struct
{
  ScWitnesses *witnesses;
  ScDataset *dataset;
  ScPreparation preparation;
  uint32_t index;
  ScComparison *comparison;
  ScEvidence evidence;
} GatherJob;

G_DEFINE_FINAL_TYPE (ScLattices, sc_lattices, SC_TYPE_MODEL)

static ScIndexOptions
options_for (const char *cell)
{
  ScIndexOptions options;

  sc_index_options_parse (cell, &options, NULL);
  return options;
}

static void
weigh (void *data, G_GNUC_UNUSED GCancellable *cancellable)
{
  WeighJob *job = data;
  g_autoptr (ScWeighing) earlier = job->weighing;
  ScIndexOptions options = options_for (job->cell);

  options.more_crystals = job->results[SC_SIDE_B] == NULL ? SC_MAX_CRYSTALS - 1 : 0;
  job->weighing = sc_weighing_new (job->results[SC_SIDE_A], job->results[SC_SIDE_B], options,
                                   job->is_trial, earlier);
}

/* An overtaken one is still the newest that there is, as during a drag. */
static void
take_weighing (void *owner, void *data, G_GNUC_UNUSED bool is_overtaken)
{
  ScLattices *self = owner;
  WeighJob *job = data;

  g_clear_pointer (&self->weighing, sc_weighing_unref);
  self->weighing = g_steal_pointer (&job->weighing);
  self->weighed_cell = job->cell;
  sc_model_changed (self);
}

static void
hold_results (ScResult **held, const ScResult *a, const ScResult *b)
{
  for (size_t id = 0; id < SC_N_SIDES; id++)
    {
      const ScResult *result = id == SC_SIDE_A ? a : b;

      g_clear_pointer (&held[id], sc_result_unref);
      held[id] = result != NULL ? sc_result_ref (result) : NULL;
    }
}

static void
weigh_job_free (void *data)
{
  WeighJob *job = data;

  hold_results (job->results, NULL, NULL);
  g_clear_pointer (&job->weighing, sc_weighing_unref);
  g_free (job);
}

static void
ask_to_weigh (ScLattices *self, const ScResult *a, const ScResult *b)
{
  const bool knows_a = self->weighing != NULL && self->weighing->results[SC_SIDE_A] == a
                       && self->weighed_cell == self->cell;
  const bool is_trial = sc_setup_baseline (self->setup) != NULL;

  if (a == self->asked[SC_SIDE_A] && b == self->asked[SC_SIDE_B])
    return;
  hold_results (self->asked, a, b);
  if (a == NULL)
    {
      sc_worker_cancel (self->weigher);
      return;
    }

  WeighJob *job = g_memdup2 (&(WeighJob){ .cell = self->cell,
                                          is_trial,
                                          knows_a ? sc_weighing_ref (self->weighing) : NULL },
                             sizeof *job);
  const uint32_t delay = b != NULL && !is_trial ? SC_STILL_MS : PASSING_MS;

  hold_results (job->results, a, b);
  sc_worker_submit (
      self->weigher,
      (ScJobClass){ weigh, take_weighing, weigh_job_free, knows_a && is_trial ? 0 : delay }, job);
}

static void
gather (void *data, GCancellable *cancellable)
{
  GatherJob *job = data;

  job->evidence = sc_gather_evidence (job->witnesses, job->dataset, &job->preparation, job->index,
                                      job->comparison, cancellable);
}

static void
take_evidence (void *owner, void *job, bool is_overtaken)
{
  ScLattices *self = owner;

  if (is_overtaken)
    return;
  self->evidence = ((GatherJob *) job)->evidence;
  self->has_evidence = true;
  sc_model_changed (self);
}

static void
gather_job_free (void *data)
{
  GatherJob *job = data;

  sc_dataset_unref (job->dataset);
  sc_shapes_unref (job->preparation.shapes);
  sc_comparison_unref (job->comparison);
  g_free (job);
}

static void
ask_for_evidence (ScLattices *self, const ScComparison *comparison)
{
  ScSource *source = sc_pipeline_source (self->pipeline);

  if (comparison == self->tried)
    return;
  g_clear_pointer (&self->tried, sc_comparison_unref);
  self->has_evidence = false;
  if (comparison == NULL)
    {
      sc_worker_cancel (self->gatherer);
      return;
    }

  const GatherJob job = { self->witnesses, sc_dataset_ref (sc_source_dataset (source)),
                          *sc_source_preparation (source), sc_source_index (source),
                          .comparison = sc_comparison_ref (comparison) };

  self->tried = sc_comparison_ref (comparison);
  sc_shapes_ref (job.preparation.shapes);
  sc_worker_submit (self->gatherer,
                    (ScJobClass){ gather, take_evidence, gather_job_free, SC_STILL_MS },
                    g_memdup2 (&job, sizeof job));
}

void
sc_lattices_update (ScLattices *self)
{
  const ScComparison *comparison = sc_pipeline_comparison (self->pipeline);
  const bool is_trial = sc_setup_baseline (self->setup) != NULL;

  if (!is_trial && sc_setup_view (self->setup) != SC_VIEW_COMPARE)
    ask_to_weigh (self, sc_pipeline_result (self->pipeline, SC_SIDE_A), NULL);
  else if (comparison != NULL && (is_trial || !comparison->agree))
    ask_to_weigh (self, comparison->results[SC_SIDE_A], comparison->results[SC_SIDE_B]);
  else
    ask_to_weigh (self, NULL, NULL);
  ask_for_evidence (self, is_trial && sc_source_count (sc_pipeline_source (self->pipeline)) > 1
                              ? comparison
                              : NULL);
}

const char *
sc_lattices_cell (ScLattices *self)
{
  return self->cell;
}

bool
sc_lattices_set_cell (ScLattices *self, const char *text, GError **error)
{
  if (!sc_index_options_parse (text, &(ScIndexOptions){ .has_cell = false }, error))
    return false;
  self->cell = g_intern_string (text);
  hold_results (self->asked, NULL, NULL);
  sc_model_changed (self);
  return true;
}

ScIndexOptions
sc_lattices_options (ScLattices *self)
{
  return options_for (self->cell);
}

bool
sc_lattices_in_scans (ScLattices *self)
{
  return self->in_scans;
}

const ScWeighing *
sc_lattices_weighing (ScLattices *self)
{
  const ScPicture *picture = sc_source_picture (sc_pipeline_source (self->pipeline));

  return self->weighing != NULL && picture != NULL
                 && self->weighing->results[SC_SIDE_A]->frame == picture->frame
             ? self->weighing
             : NULL;
}

bool
sc_lattices_are_current (ScLattices *self)
{
  return sc_lattices_weighing (self) != NULL && self->weighed_cell == self->cell
         && self->weighing->results[SC_SIDE_A] == self->asked[SC_SIDE_A]
         && self->weighing->results[SC_SIDE_B] == self->asked[SC_SIDE_B];
}

const ScEvidence *
sc_lattices_evidence (ScLattices *self)
{
  return self->has_evidence ? &self->evidence : NULL;
}

static void
sc_lattices_finalize (GObject *object)
{
  ScLattices *self = SC_LATTICES (object);

  g_object_unref (self->weigher);
  g_object_unref (self->gatherer);
  hold_results (self->asked, NULL, NULL);
  g_clear_pointer (&self->weighing, sc_weighing_unref);
  g_clear_pointer (&self->tried, sc_comparison_unref);
  sc_witnesses_free (self->witnesses);
  g_object_unref (self->setup);
  g_object_unref (self->pipeline);
  G_OBJECT_CLASS (sc_lattices_parent_class)->finalize (object);
}

static void
sc_lattices_class_init (ScLatticesClass *klass)
{
  static const ScProperty properties[] = { { "scan-indexes",
                                             .offset = offsetof (ScLattices, in_scans) } };

  G_OBJECT_CLASS (klass)->finalize = sc_lattices_finalize;
  sc_model_class_declare (klass, properties, G_N_ELEMENTS (properties));
}

static void
sc_lattices_init (ScLattices *self)
{
  self->cell = g_intern_static_string ("");
  self->weigher = sc_worker_new (self);
  self->gatherer = sc_worker_new (self);
  self->witnesses = sc_witnesses_new ();
}

ScLattices *
sc_lattices_new (ScPipeline *pipeline, ScSetupModel *setup)
{
  ScLattices *self = g_object_new (SC_TYPE_LATTICES, NULL);

  self->pipeline = g_object_ref (pipeline);
  self->setup = g_object_ref (setup);
  return self;
}
