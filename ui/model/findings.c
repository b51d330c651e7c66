#include "model/findings.h"
#include "core/system.h"
#include "pipeline/worker.h"

#include <stdatomic.h>

struct _ScFindings
{
  ScModel parent;
  ScPipeline *pipeline;
  ScSetupModel *setup;
  ScWorker *surveyors[SC_N_SIDES], *mapper, *checker, *diagnoser;
  ScResult *surveyed[SC_N_SIDES]; /* what each was last asked about */
  double survey_ms[SC_N_SIDES];
  ScSurvey *surveys[SC_N_SIDES];
  ScCurves *curves;
};

typedef struct
{
  ScResult *result;
  ScSideId id;
  ScMap map;
  ScSurvey *survey;
  ScPicture *picture;
  char *title;
  bool disagrees;
  GError *error;
} Job;

typedef struct
{
  ScComparison *comparison;
  _Atomic double share;
  const char *_Atomic step;
  ScDiagnosis *diagnosis;
  GError *error;
} Diagnosing;

G_DEFINE_FINAL_TYPE (ScFindings, sc_findings, SC_TYPE_MODEL)

static Job *
job_new (const ScResult *result, ScSideId id, ScMap map)
{
  return g_memdup2 (&(Job){ sc_result_ref (result), id, .map = map }, sizeof (Job));
}

static void
job_free (void *data)
{
  Job *job = data;

  sc_result_unref (job->result);
  g_clear_pointer (&job->survey, sc_survey_unref);
  g_clear_pointer (&job->picture, sc_picture_unref);
  g_clear_error (&job->error);
  g_free (job->title);
  g_free (job);
}

static void
make_survey (void *job, G_GNUC_UNUSED GCancellable *cancellable)
{
  ((Job *) job)->survey = sc_survey_new (((Job *) job)->result);
}

/* An overtaken survey is still the newest that there is, as while playing. */
static void
take_survey (void *owner, void *data, G_GNUC_UNUSED bool is_overtaken)
{
  ScFindings *self = owner;
  Job *job = data;

  g_clear_pointer (&self->surveys[job->id], sc_survey_unref);
  self->surveys[job->id] = g_steal_pointer (&job->survey);
  sc_model_changed (self);
}

/* A new frame is surveyed at once, and new settings when the sliders are still. While frames fly
 * by, only a few a second are: a survey costs as much as reading one. */
static void
survey (ScFindings *self, ScSideId id, const ScResult *result)
{
  const ScResult *last = self->surveyed[id];

  if (result == NULL || result == last)
    return;
  const bool waits =
      last != NULL
      && (last->frame == result->frame || sc_now_ms () - self->survey_ms[id] < 2 * SC_STILL_MS);

  if (!waits)
    self->survey_ms[id] = sc_now_ms ();
  sc_worker_submit (self->surveyors[id],
                    (ScJobClass){ make_survey, take_survey, job_free, waits ? SC_STILL_MS : 0 },
                    job_new (result, id, SC_MAP_COUNTS));
  g_clear_pointer (&self->surveyed[id], sc_result_unref);
  self->surveyed[id] = sc_result_ref (result);
}

static void
make_map (void *data, G_GNUC_UNUSED GCancellable *cancellable)
{
  Job *job = data;
  g_autoptr (ScFrame) image = sc_map_new (job->result, job->map, &job->title, &job->error);

  job->picture = image != NULL ? sc_picture_new (image, &job->error) : NULL;
}

static void
check (void *data, GCancellable *cancellable)
{
  Job *job = data;
  g_autoptr (ScRunner) runner = sc_runner_new (SC_ALL_THREADS);
  ScSide side;

  sc_side_parse ("cpu", &side, NULL);
  sc_side_follow (&side, &job->result->side);

  ScAnswer answer =
      sc_answer_find (runner, &side, (ScQuestion){ job->result->frame, NULL }, cancellable, NULL);
  g_autoptr (ScComparison) comparison =
      answer.result != NULL ? sc_compare (answer.result, job->result) : NULL;

  job->disagrees = comparison != NULL && !comparison->agree;
  sc_answer_clear (&answer);
}

static void
note_step (double share, const char *step, void *data)
{
  ((Diagnosing *) data)->share = share;
  ((Diagnosing *) data)->step = step;
}

static void
diagnose (void *data, GCancellable *cancellable)
{
  Diagnosing *job = data;

  job->diagnosis =
      sc_diagnose (job->comparison, &(ScWatcher){ cancellable, note_step, job }, &job->error);
}

static void
diagnosing_free (void *data)
{
  Diagnosing *job = data;

  sc_comparison_unref (job->comparison);
  g_clear_pointer (&job->diagnosis, sc_diagnosis_free);
  g_clear_error (&job->error);
  g_free (job);
}

static void
ask_why (ScFindings *self)
{
  const ScComparison *comparison = sc_pipeline_comparison (self->pipeline);
  const Diagnosing *last = sc_worker_newest (self->diagnoser);
  const bool differ =
      comparison != NULL && !comparison->agree && sc_setup_view (self->setup) == SC_VIEW_COMPARE;

  if (!differ && last != NULL)
    sc_worker_cancel (self->diagnoser);
  else if (differ && (last == NULL || last->comparison != comparison))
    sc_worker_submit (self->diagnoser, (ScJobClass){ diagnose, NULL, diagnosing_free, SC_STILL_MS },
                      g_memdup2 (&(Diagnosing){ .comparison = sc_comparison_ref (comparison) },
                                 sizeof (Diagnosing)));
}

const ScDiagnosis *
sc_findings_diagnosis (ScFindings *self, const char **failure)
{
  const Diagnosing *answer = sc_worker_answer (self->diagnoser);

  if (failure != NULL)
    *failure = answer != NULL && answer->error != NULL ? answer->error->message : NULL;
  return answer != NULL ? answer->diagnosis : NULL;
}

const char *
sc_findings_diagnosis_step (ScFindings *self, double *share)
{
  const Diagnosing *job = sc_worker_newest (self->diagnoser);

  if (job == NULL || sc_worker_answer (self->diagnoser) != NULL)
    return NULL;
  *share = job->share;
  return job->step != NULL ? job->step : _ ("Working out why…");
}

static void
diagnosed (ScFindings *self)
{
  if (sc_worker_answer (self->diagnoser) != NULL)
    sc_model_changed (self);
}

static void
ask (ScWorker *worker, ScJobClass klass, const ScResult *result, ScMap map)
{
  const Job *last = sc_worker_newest (worker);

  if (result == NULL && last != NULL)
    sc_worker_cancel (worker);
  else if (result != NULL && (last == NULL || last->result != result || last->map != map))
    sc_worker_submit (worker, klass, job_new (result, SC_SIDE_A, map));
}

/* The map is of B, which is the side under suspicion, unless that has no mask. */
void
sc_findings_update (ScFindings *self, ScMap map)
{
  const ScSideId id = sc_setup_shown_id (self->setup);
  const ScResult *shown = sc_pipeline_result (self->pipeline, id);
  const ScResult *a = sc_pipeline_result (self->pipeline, SC_SIDE_A);
  const ScResult *mapped = sc_pipeline_result (self->pipeline, SC_SIDE_B);
  const bool is_unchecked = shown != NULL && shown->side.engine->runs_kernels
                            && sc_setup_view (self->setup) != SC_VIEW_COMPARE;

  if (!sc_pipeline_runs_b (self->pipeline) || (mapped != NULL && mapped->strong == NULL))
    mapped = a;
  ask_why (self);
  survey (self, id, shown);
  if (sc_setup_baseline (self->setup) != NULL)
    survey (self, SC_SIDE_A, a);
  ask (self->mapper, (ScJobClass){ make_map, .free = job_free },
       map != SC_MAP_COUNTS ? mapped : NULL, map);
  ask (self->checker, (ScJobClass){ check, NULL, job_free, 2 * SC_STILL_MS },
       is_unchecked ? shown : NULL, SC_MAP_COUNTS);
}

const ScSurvey *
sc_findings_survey (ScFindings *self)
{
  const ScSideId id = sc_setup_shown_id (self->setup);

  if (sc_pipeline_failure (self->pipeline, id) != NULL)
    return NULL;
  return self->surveys[id] != NULL ? self->surveys[id] : self->surveys[1 - id];
}

bool
sc_findings_survey_is_current (ScFindings *self)
{
  const ScSurvey *shown = sc_findings_survey (self);

  return shown != NULL
         && shown->result == sc_pipeline_result (self->pipeline, sc_setup_shown_id (self->setup));
}

const ScSurvey *
sc_findings_baseline (ScFindings *self)
{
  return sc_setup_baseline (self->setup) != NULL ? self->surveys[SC_SIDE_A] : NULL;
}

const ScPicture *
sc_findings_map (ScFindings *self, const char **title)
{
  const Job *answer = sc_worker_answer (self->mapper);
  const ScPicture *map = answer != NULL ? answer->picture : NULL;

  *title = map != NULL ? answer->title : NULL;
  return map;
}

ScCurves *
sc_findings_curves (ScFindings *self)
{
  return self->curves;
}

bool
sc_findings_doubt_gpu (ScFindings *self)
{
  const Job *answer = sc_worker_answer (self->checker);

  return answer != NULL && answer->disagrees;
}

static void
answered (ScFindings *self, ScWorker *worker)
{
  const Job *answer = sc_worker_answer (worker);

  if (answer == NULL)
    return;
  if (answer->error != NULL)
    sc_model_fail (self, answer->error->message);
  sc_model_changed (self);
}

static void
sc_findings_finalize (GObject *object)
{
  ScFindings *self = SC_FINDINGS (object);

  for (size_t id = 0; id < SC_N_SIDES; id++)
    {
      g_object_unref (self->surveyors[id]);
      g_clear_pointer (&self->surveyed[id], sc_result_unref);
      g_clear_pointer (&self->surveys[id], sc_survey_unref);
    }
  g_object_unref (self->mapper);
  g_object_unref (self->checker);
  g_object_unref (self->diagnoser);
  g_object_unref (self->curves);
  g_object_unref (self->setup);
  g_object_unref (self->pipeline);
  G_OBJECT_CLASS (sc_findings_parent_class)->finalize (object);
}

static void
sc_findings_class_init (ScFindingsClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = sc_findings_finalize;
}

static void
sc_findings_init (ScFindings *self)
{
  for (size_t id = 0; id < SC_N_SIDES; id++)
    self->surveyors[id] = sc_worker_new (self);
  self->mapper = sc_worker_new (NULL);
  self->checker = sc_worker_new (NULL);
  self->diagnoser = sc_worker_new (NULL);
  self->curves = sc_curves_new ();
  g_signal_connect_object (self->diagnoser, "changed", G_CALLBACK (diagnosed), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (self->mapper, "changed", G_CALLBACK (answered), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->checker, "changed", G_CALLBACK (answered), self,
                           G_CONNECT_SWAPPED);
}

ScFindings *
sc_findings_new (ScPipeline *pipeline, ScSetupModel *setup)
{
  ScFindings *self = g_object_new (SC_TYPE_FINDINGS, NULL);

  self->pipeline = g_object_ref (pipeline);
  self->setup = g_object_ref (setup);
  return self;
}
