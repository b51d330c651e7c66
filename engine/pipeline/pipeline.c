#include "pipeline/pipeline.h"

#include "core/parallel.h"
#include "pipeline/worker.h"

/* Time for the window to draw side A before side B takes the cores. */
#define HEAD_START_MS 30

/* A linker writes a library in several steps. */
#define RELOAD_MS 300

typedef struct
{
  ScPipeline *pipeline;
  ScSide side;
  ScWorker *worker;
  ScRunner *runner; /* only the worker's running job touches it */
  ScAnswer answer;
  GError *failure;
  GFileMonitor *monitor; /* of a plugin or a file */
  guint reload_timer;
} Party;

struct _ScPipeline
{
  GObject parent;
  ScSource *source;
  ScQuestion question;
  Party parties[SC_N_SIDES];
  ScRoleOfB role;
  bool b_is_due; /* it waits for A */
  guint b_timer;
  ScWorker *compare_worker;
  ScJudgement judgement;
};

typedef struct
{
  Party *party;
  ScSide side;
  ScQuestion question;
  ScAnswer answer;
  GError *error;
} Find;

typedef struct
{
  ScAnswer a, b;
  ScJudgement judgement;
} Compare;

enum
{
  CHANGED,
  SIDES_CHANGED,
  N_SIGNALS
};
static guint signals[N_SIGNALS];

G_DEFINE_FINAL_TYPE (ScPipeline, sc_pipeline, G_TYPE_OBJECT)

static bool
is_current (const Party *party)
{
  return sc_answer_side (party->answer) != NULL
         && sc_side_equal (sc_answer_side (party->answer), &party->side);
}

static void
compare_work (void *job, G_GNUC_UNUSED GCancellable *cancellable)
{
  Compare *compare = job;

  compare->judgement = sc_judge (compare->a, compare->b);
}

static void
compare_done (void *owner, void *job, G_GNUC_UNUSED bool is_overtaken)
{
  ScPipeline *self = owner;
  Compare *compare = job;
  const Party *a = &self->parties[SC_SIDE_A];
  const Party *b = &self->parties[SC_SIDE_B];

  if (sc_answer_side (compare->a) == sc_answer_side (a->answer) && is_current (a)
      && (self->role == SC_B_TRIAL
              ? sc_answer_side (b->answer) != NULL
              : sc_answer_side (compare->b) == sc_answer_side (b->answer) && is_current (b)))
    {
      sc_judgement_clear (&self->judgement);
      self->judgement = compare->judgement;
      compare->judgement = (ScJudgement){ 0 };
    }
  g_signal_emit (self, signals[CHANGED], 0);
}

static void
compare_free (void *job)
{
  Compare *compare = job;

  sc_answer_clear (&compare->a);
  sc_answer_clear (&compare->b);
  sc_judgement_clear (&compare->judgement);
  g_free (compare);
}

static void
find_work (void *job, GCancellable *cancellable)
{
  Find *find = job;

  find->answer =
      sc_answer_find (find->party->runner, &find->side, find->question, cancellable, &find->error);
}

static void find_done (void *owner, void *job, bool is_overtaken);
static void find_free (void *job);

static void
submit (ScPipeline *self, Party *party)
{
  const Find find = { .party = party,
                      .side = party->side,
                      .question = sc_question_ref (self->question.frame, self->question.event) };

  sc_worker_submit (party->worker, (ScJobClass){ find_work, find_done, find_free, 0 },
                    g_memdup2 (&find, sizeof find));
}

static void
start_b (void *data)
{
  ScPipeline *self = data;

  self->b_timer = 0;
  self->b_is_due = sc_worker_is_busy (self->parties[SC_SIDE_A].worker);
  if (!self->b_is_due)
    submit (self, &self->parties[SC_SIDE_B]);
}

/* A result for overtaken settings is still shown, so that the overlay follows a dragged slider. */
static void
find_done (void *owner, void *job, bool is_overtaken)
{
  ScPipeline *self = owner;
  Find *find = job;
  Party *party = find->party;
  const Party *a = &self->parties[SC_SIDE_A];
  const Party *b = &self->parties[SC_SIDE_B];

  if (sc_question_equal (find->question, self->question) && (party == a || self->role != SC_B_OFF)
      && (find->error == NULL || !is_overtaken))
    {
      if (party == a || self->role != SC_B_TRIAL || find->error != NULL)
        sc_judgement_clear (&self->judgement);
      sc_answer_clear (&party->answer);
      g_clear_error (&party->failure);
      party->answer = sc_answer_ref (find->answer);
      party->failure = g_steal_pointer (&find->error);
      if (is_current (a)
          && (is_current (b) || (self->role == SC_B_TRIAL && b->answer.result != NULL)))
        {
          const Compare compare = { sc_answer_ref (a->answer), sc_answer_ref (b->answer), { 0 } };

          sc_worker_submit (self->compare_worker,
                            (ScJobClass){ compare_work, compare_done, compare_free, 0 },
                            g_memdup2 (&compare, sizeof compare));
        }
    }
  if (party == a && self->b_is_due)
    {
      g_clear_handle_id (&self->b_timer, g_source_remove);
      self->b_timer = g_timeout_add_once (HEAD_START_MS, start_b, self);
    }
  g_signal_emit (self, signals[CHANGED], 0);
}

static void
find_free (void *job)
{
  Find *find = job;

  sc_question_clear (&find->question);
  sc_answer_clear (&find->answer);
  g_clear_error (&find->error);
  g_free (find);
}

/* Two sides that share the cores take turns: A then follows a slider at full speed, and each
 * side's time is its own. */
static void
restart (ScPipeline *self, Party *party)
{
  const Party *a = &self->parties[SC_SIDE_A];

  if (party == a || self->role != SC_B_TRIAL || party->answer.result == NULL)
    sc_judgement_clear (&self->judgement);
  g_clear_error (&party->failure);
  if (party != a)
    {
      g_clear_handle_id (&self->b_timer, g_source_remove);
      self->b_is_due = self->role != SC_B_OFF && sc_worker_is_busy (a->worker)
                       && a->side.engine->is_threaded && party->side.engine->is_threaded;
    }
  if (party != a && (self->b_is_due || self->role == SC_B_OFF))
    sc_worker_cancel (party->worker);
  else if (self->question.frame != NULL || self->question.event != NULL)
    submit (self, party);
}

static void
reload (void *data)
{
  Party *party = data;

  g_clear_handle_id (&party->reload_timer, g_source_remove);
  sc_answer_clear (&party->answer);
  restart (party->pipeline, party);
  g_signal_emit (party->pipeline, signals[CHANGED], 0);
}

static void
file_changed (Party *party)
{
  g_clear_handle_id (&party->reload_timer, g_source_remove);
  party->reload_timer = g_timeout_add_once (RELOAD_MS, reload, party);
}

static void
unwatch (Party *party)
{
  if (party->monitor != NULL)
    g_signal_handlers_disconnect_by_data (party->monitor, party);
  g_clear_object (&party->monitor);
  g_clear_handle_id (&party->reload_timer, g_source_remove);
}

static void
set_side (Party *party, const ScSide *side)
{
  if (side->argument != party->side.argument)
    {
      g_autoptr (GFile) file =
          sc_side_file (side) != NULL ? g_file_new_for_path (sc_side_file (side)) : NULL;

      unwatch (party);
      party->monitor =
          file != NULL ? g_file_monitor_file (file, G_FILE_MONITOR_NONE, NULL, NULL) : NULL;
      if (party->monitor != NULL)
        g_signal_connect_swapped (party->monitor, "changed", G_CALLBACK (file_changed), party);
    }
  party->side = *side;
}

static void
source_changed (ScPipeline *self)
{
  const ScPicture *picture = sc_source_picture (self->source);
  const ScQuestion open = { picture != NULL ? picture->frame : NULL,
                            (ScEvent *) sc_source_event (self->source) };

  if ((open.frame != NULL || open.event != NULL) && !sc_question_equal (open, self->question))
    {
      sc_question_clear (&self->question);
      self->question = sc_question_ref (open.frame, open.event);
      for (Party *party = self->parties; party < self->parties + SC_N_SIDES; party++)
        {
          sc_answer_clear (&party->answer);
          restart (self, party);
        }
    }
  g_signal_emit (self, signals[CHANGED], 0);
}

void
sc_pipeline_set_roles (ScPipeline *self, const ScSide *sides, ScRoleOfB role)
{
  const bool has_new_role = role != self->role;
  bool changed = false;

  self->role = role;
  if (has_new_role)
    sc_answer_clear (&self->parties[SC_SIDE_B].answer);
  for (size_t id = 0; id < SC_N_SIDES; id++)
    {
      if (sc_side_equal (&sides[id], &self->parties[id].side) && !(id == SC_SIDE_B && has_new_role))
        continue;
      set_side (&self->parties[id], &sides[id]);
      restart (self, &self->parties[id]);
      changed = true;
    }
  if (changed)
    {
      g_signal_emit (self, signals[SIDES_CHANGED], 0);
      g_signal_emit (self, signals[CHANGED], 0);
    }
}

void
sc_pipeline_set_sides (ScPipeline *self, const ScSide *sides)
{
  sc_pipeline_set_roles (self, sides, self->role);
}

ScSource *
sc_pipeline_source (ScPipeline *self)
{
  return self->source;
}

const ScSide *
sc_pipeline_side (ScPipeline *self, ScSideId id)
{
  return &self->parties[id].side;
}

const ScResult *
sc_pipeline_result (ScPipeline *self, ScSideId id)
{
  return self->parties[id].answer.result;
}

const char *
sc_pipeline_failure (ScPipeline *self, ScSideId id)
{
  return self->parties[id].failure != NULL ? self->parties[id].failure->message : NULL;
}

const ScComparison *
sc_pipeline_comparison (ScPipeline *self)
{
  return self->judgement.of_spots;
}

ScAnswer
sc_pipeline_answer (ScPipeline *self, ScSideId id)
{
  return self->parties[id].answer;
}

ScJudgement
sc_pipeline_judgement (ScPipeline *self)
{
  return self->judgement;
}

bool
sc_pipeline_runs_b (ScPipeline *self)
{
  return self->role != SC_B_OFF;
}

bool
sc_pipeline_side_is_busy (ScPipeline *self, ScSideId id)
{
  return sc_worker_is_busy (self->parties[id].worker) || (id == SC_SIDE_B && self->b_is_due);
}

bool
sc_pipeline_is_busy (ScPipeline *self)
{
  return sc_source_is_busy (self->source) || sc_pipeline_side_is_busy (self, SC_SIDE_A)
         || sc_pipeline_side_is_busy (self, SC_SIDE_B) || sc_worker_is_busy (self->compare_worker);
}

bool
sc_pipeline_has_answered (ScPipeline *self)
{
  if (sc_pipeline_failure (self, SC_SIDE_A) != NULL
      || sc_pipeline_failure (self, SC_SIDE_B) != NULL)
    return true;
  return sc_pipeline_runs_b (self) ? sc_pipeline_comparison (self) != NULL
                                   : !sc_pipeline_side_is_busy (self, SC_SIDE_A);
}

static void
sc_pipeline_finalize (GObject *object)
{
  ScPipeline *self = SC_PIPELINE (object);

  for (Party *party = self->parties; party < self->parties + SC_N_SIDES; party++)
    {
      unwatch (party);
      g_object_unref (party->worker);
      sc_runner_free (party->runner);
      sc_answer_clear (&party->answer);
      g_clear_error (&party->failure);
    }
  sc_judgement_clear (&self->judgement);
  sc_question_clear (&self->question);
  g_clear_handle_id (&self->b_timer, g_source_remove);
  g_clear_object (&self->source);
  g_object_unref (self->compare_worker);
  G_OBJECT_CLASS (sc_pipeline_parent_class)->finalize (object);
}

static void
sc_pipeline_class_init (ScPipelineClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = sc_pipeline_finalize;
  signals[CHANGED] = g_signal_new ("changed", SC_TYPE_PIPELINE, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                   NULL, G_TYPE_NONE, 0);
  signals[SIDES_CHANGED] = g_signal_new ("sides-changed", SC_TYPE_PIPELINE, G_SIGNAL_RUN_LAST, 0,
                                         NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
sc_pipeline_init (ScPipeline *self)
{

  for (size_t id = 0; id < SC_N_SIDES; id++)
    {
      self->parties[id].worker = sc_worker_new (self);
      self->parties[id].pipeline = self;
      self->parties[id].runner = sc_runner_new (SC_ALL_THREADS);
      sc_runner_reuse_masks (self->parties[id].runner);
    }
  self->compare_worker = sc_worker_new (self);
}

ScPipeline *
sc_pipeline_new (ScSource *source, const ScSide *sides)
{
  ScPipeline *self = g_object_new (SC_TYPE_PIPELINE, NULL);

  self->source = g_object_ref (source);
  sc_pipeline_set_sides (self, sides);
  g_signal_connect_object (source, "changed", G_CALLBACK (source_changed), self, G_CONNECT_SWAPPED);
  source_changed (self);
  return self;
}
