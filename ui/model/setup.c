#include "model/setup.h"
#include "compare/case.h"
#include "core/system.h"
#include "io/demo/demo.h"
#include "pipeline/history.h"

struct _ScSetupModel
{
  ScModel parent;
  ScPipeline *pipeline;
  ScHistory *history;
  ScSetup now; /* the history holds its shapes */
  ScViewKind view;
  ScSideId side;
  bool runs_b, shows_kernel_settings;
  double held_since_ms; /* or 0 */
  bool keeps_sides, is_for_events;
  uint32_t shown_faults; /* that sc_setup_show_faults() gave side B */
  ScSetup other_kind;    /* the sides that the other kind of document had */
};

G_DEFINE_FINAL_TYPE (ScSetupModel, sc_setup_model, SC_TYPE_MODEL)

ScViewKind
sc_setup_view (ScSetupModel *self)
{
  return sc_setup_current (self)->algorithm->is_for_events ? SC_VIEW_COMPARE : self->view;
}

const ScSide *
sc_setup_side (ScSetupModel *self, ScSideId id)
{
  return &self->now.sides[id];
}

ScSideId
sc_setup_side_id (ScSetupModel *self)
{
  return self->side;
}

const ScSide *
sc_setup_current (ScSetupModel *self)
{
  return &self->now.sides[self->side];
}

const ScSide *
sc_setup_baseline (ScSetupModel *self)
{
  return sc_setup_view (self) == SC_VIEW_TUNE && self->now.baseline.engine != NULL
             ? &self->now.baseline
             : NULL;
}

ScSideId
sc_setup_shown_id (ScSetupModel *self)
{
  if (sc_setup_view (self) == SC_VIEW_COMPARE)
    return self->side;
  return sc_setup_baseline (self) != NULL ? SC_SIDE_B : SC_SIDE_A;
}

bool
sc_setup_is_linked (ScSetupModel *self)
{
  return self->now.linked;
}

const ScShapes *
sc_setup_shapes (ScSetupModel *self)
{
  return self->now.shapes;
}

/* A GPU that the user has chosen by its number stays the one to use. */
static ScSide
on_fastest_engine (const ScSetupModel *self, const ScSide *leader)
{
  const ScSide *b = &self->now.sides[SC_SIDE_B];
  ScSide side;

  sc_side_parse (g_str_equal (sc_default_engine (SC_SIDE_B), "cuda") ? "cuda" : "cpu", &side, NULL);
  side.argument = b->engine == side.engine ? b->argument : NULL;
  sc_side_follow (&side, leader);
  return side;
}

static void
run (void *model, G_GNUC_UNUSED uint32_t before)
{
  ScSetupModel *self = model;
  const ScSide *baseline = sc_setup_baseline (self);
  const ScSide *current = sc_setup_current (self);

  if (sc_setup_view (self) == SC_VIEW_COMPARE)
    sc_pipeline_set_roles (self->pipeline, self->now.sides,
                           self->runs_b ? SC_B_COMPARED : SC_B_OFF);
  else
    sc_pipeline_set_roles (
        self->pipeline,
        (ScSide[]){ on_fastest_engine (self, baseline != NULL ? baseline : current),
                    on_fastest_engine (self, current) },
        baseline != NULL ? SC_B_TRIAL : SC_B_OFF);
}

/* Linked sides are shown as A. Once they part, B is the one being changed. */
static void
take (ScSetupModel *self, const ScSetup *setup)
{
  ScSource *source = sc_pipeline_source (self->pipeline);
  ScPreparation preparation = *sc_source_preparation (source);

  if (setup->linked != self->now.linked)
    self->side = setup->linked ? SC_SIDE_A : SC_SIDE_B;
  self->now = *setup;
  if (preparation.shapes != setup->shapes)
    {
      preparation.shapes = setup->shapes;
      sc_source_prepare (source, &preparation);
    }
  run (self, 0);
  sc_model_changed (self);
}

static void
change (ScSetupModel *self, ScSetup setup)
{
  if (setup.baseline.engine != NULL
      && sc_sides_ask_alike (&setup.baseline, &setup.sides[self->side]))
    setup.baseline.engine = NULL;
  sc_history_record (self->history, &setup,
                     self->held_since_ms != 0 ? self->held_since_ms : sc_now_ms ());
  take (self, &setup);
}

static ScSetup
with_side (const ScSetupModel *self, ScSideId id, const ScSide *side)
{
  ScSetup setup = self->now;

  setup.sides[id] = *side;
  if (setup.linked)
    sc_side_follow (&setup.sides[1 - id], side);
  return setup;
}

void
sc_setup_set_side (ScSetupModel *self, ScSideId id, const ScSide *side)
{
  ScSetup setup = with_side (self, id, side);

  if (sc_setup_view (self) == SC_VIEW_TUNE && setup.baseline.engine == NULL)
    setup.baseline = on_fastest_engine (self, sc_setup_current (self));
  change (self, setup);
}

void
sc_setup_set_algorithm (ScSetupModel *self, ScSideId id, const ScAlgorithm *algorithm)
{
  ScSide side = self->now.sides[id];

  if (algorithm == side.algorithm)
    return;
  sc_history_resume (self->history, id, algorithm, &side);
  sc_setup_set_side (self, id, &side);
}

void
sc_setup_end_trial (ScSetupModel *self, bool keeps)
{
  ScSide side = *sc_setup_current (self);

  if (self->now.baseline.engine == NULL)
    return;
  if (!keeps)
    sc_side_follow (&side, &self->now.baseline);

  ScSetup setup = with_side (self, self->side, &side);

  setup.baseline.engine = NULL;

  /* It is a step of its own, however soon it follows the slider. */
  sc_history_step (self->history, 0);
  change (self, setup);
  sc_history_step (self->history, 0);
}

static void
relink (void *model, uint32_t before)
{
  ScSetupModel *self = model;
  const ScSetup setup = with_side (self, self->side, sc_setup_current (self));

  self->now.linked = before != 0;
  change (self, setup);
}

void
sc_setup_pin (ScSetupModel *self)
{
  ScSetup setup = self->now;

  setup.linked = false;
  sc_side_follow (&setup.sides[1 - self->side], sc_setup_current (self));
  self->side = SC_SIDE_B;
  change (self, setup);
}

void
sc_setup_set_shapes (ScSetupModel *self, const ScShapes *shapes)
{
  ScSetup setup = self->now;

  setup.shapes = (ScShapes *) shapes;
  change (self, setup);
}

void
sc_setup_hold (ScSetupModel *self, bool is_held)
{
  self->held_since_ms = is_held ? sc_now_ms () : 0;
}

bool
sc_setup_can_undo (ScSetupModel *self, int32_t step)
{
  return sc_history_can_step (self->history, step);
}

void
sc_setup_undo (ScSetupModel *self, int32_t step)
{
  take (self, sc_history_step (self->history, step));
}

void
sc_setup_keep_sides (ScSetupModel *self)
{
  self->keeps_sides = true;
}

static void
adopt_sides (ScSetupModel *self, const ScSide *sides, const GError *error)
{
  if (error != NULL)
    {
      sc_model_fail (self, error->message);
      return;
    }
  self->view = SC_VIEW_COMPARE;
  change (self, (ScSetup){ { sides[SC_SIDE_A], sides[SC_SIDE_B] },
                           sc_sides_ask_alike (&sides[SC_SIDE_A], &sides[SC_SIDE_B]),
                           .shapes = self->now.shapes });
}

void
sc_setup_parse_sides (ScSetupModel *self, const char *a, const char *b)
{
  g_autoptr (GError) error = NULL;
  ScSide sides[SC_N_SIDES];

  sc_sides_parse ((const char *[]){ a, b }, SC_N_SIDES, (ScSideDefaults){ 0 }, sides, &error);
  adopt_sides (self, sides, error);
}

void
sc_setup_show_faults (ScSetupModel *self)
{
  g_autofree char *faulty =
      g_strconcat (sc_default_engine (SC_SIDE_B), ",fault=raw-main-loop+square-32", NULL);

  sc_source_open (sc_pipeline_source (self->pipeline), SC_DEMO_DEFAULT, SC_NAMED_FRAME);
  sc_setup_parse_sides (self, sc_default_engine (SC_SIDE_A), faulty);
  self->shown_faults = sc_side_faults (&self->now.sides[SC_SIDE_B]);
}

/* A plugin that the user has chosen stays, since it is what a case is for. */
void
sc_setup_adopt_case (ScSetupModel *self, const ScFrame *frame, bool is_trusted)
{
  g_autoptr (GError) error = NULL;
  g_auto (GStrv) texts = g_new0 (char *, SC_N_SIDES + 1);
  const char *kept[SC_N_SIDES];
  ScSide sides[SC_N_SIDES];
  bool wants_plugin = false;

  for (ScSideId id = SC_SIDE_A; id < SC_N_SIDES; id++)
    {
      ScSide side = self->now.sides[id];
      const char *plugin = sc_case_plugin (frame, id);

      if (!self->keeps_sides)
        sc_side_set (&side, "waves", NAN);
      texts[id] =
          self->keeps_sides ? sc_side_to_text (&side) : sc_side_to_text_against (&side, &side);
      kept[id] = self->keeps_sides || sc_side_is_plugin (&side) ? texts[id] : NULL;
      if (kept[id] != NULL || plugin == NULL)
        continue;
      kept[id] = is_trusted ? plugin : sc_default_engine (id);
      wants_plugin = !is_trusted;
    }
  sc_sides_for_frame (frame, kept, SC_N_SIDES, (ScSideDefaults){ 0 }, sides, &error);
  adopt_sides (self, sides, error);
  if (wants_plugin && error == NULL)
    g_signal_emit_by_name (self, "wants-plugin");
}

/* Each kind of document keeps its own sides, and undoing never leads to the other's. */
static void
suit_kind (ScSetupModel *self, bool is_event)
{
  ScSetup setup = self->now;
  ScHistory *old = self->history;

  if (setup.sides[SC_SIDE_A].algorithm->is_for_events != is_event)
    {
      const ScSetup kept = self->other_kind;

      self->other_kind = setup;
      setup.baseline = kept.baseline;
      setup.linked = kept.sides[SC_SIDE_A].engine == NULL || kept.linked;
      for (ScSideId id = SC_SIDE_A; id < SC_N_SIDES; id++)
        {
          if (setup.sides[id].engine->is_foreign)
            sc_side_set_engine (&setup.sides[id], sc_default_engine (id), NULL);
          sc_side_set_algorithm (&setup.sides[id],
                                 is_event ? &sc_triplets_algorithm : sc_algorithms[0]);
          if (kept.sides[id].engine != NULL)
            setup.sides[id] = kept.sides[id];
        }
    }
  self->is_for_events = is_event;
  self->runs_b = true;
  self->history = sc_history_new (&setup);
  sc_history_free (old);
  take (self, &setup);
}

/* A case brings its sides, and the user's own data end the demo's faults. */
void
sc_setup_suit_document (ScSetupModel *self, bool with_workspace)
{
  const ScPicture *picture = sc_source_picture (sc_pipeline_source (self->pipeline));
  const bool is_event = picture == NULL;

  if (is_event != self->is_for_events
      || is_event != sc_setup_current (self)->algorithm->is_for_events)
    suit_kind (self, is_event);
  if (!is_event && !g_str_has_prefix (picture->frame->path, SC_DEMO_PREFIX))
    {
      ScSetup setup = self->now;
      const bool has_demo_faults =
          self->shown_faults != 0 && self->shown_faults == sc_side_faults (&setup.sides[SC_SIDE_B]);

      self->shown_faults = 0;
      sc_side_set (&setup.sides[SC_SIDE_B], "fault", 0);
      if (!with_workspace && sc_frame_is_case (picture->frame))
        sc_setup_adopt_case (self, picture->frame, false);
      else if (!with_workspace && has_demo_faults)
        change (self, setup);
    }
  self->keeps_sides = false;
}

void
sc_setup_store (ScSetupModel *self, ScWorkspace *workspace)
{
  memcpy (workspace->sides, self->now.sides, sizeof workspace->sides);
  workspace->linked = self->now.linked;
  workspace->baseline = self->now.baseline;
  workspace->view = self->view;

  /* Only its settings count, and the file may go to a machine without this one's GPU. */
  if (workspace->baseline.engine != NULL)
    sc_side_set_engine (&workspace->baseline, "cpu", NULL);
}

void
sc_setup_restore (ScSetupModel *self, const ScWorkspace *workspace)
{
  self->view = workspace->view;
  self->side = workspace->linked ? SC_SIDE_A : SC_SIDE_B;
  change (self, (ScSetup){ { workspace->sides[SC_SIDE_A], workspace->sides[SC_SIDE_B] },
                           workspace->linked,
                           workspace->preparation.shapes,
                           workspace->baseline });
}

static void
sc_setup_model_finalize (GObject *object)
{
  sc_history_free (SC_SETUP_MODEL (object)->history);
  g_object_unref (SC_SETUP_MODEL (object)->pipeline);
  G_OBJECT_CLASS (sc_setup_model_parent_class)->finalize (object);
}

static void
sc_setup_model_class_init (ScSetupModelClass *klass)
{
  static const char *const side_names[] = { "a", "b", NULL };
  static const ScProperty properties[] = {
    { "view", offsetof (ScSetupModel, view), run, .choices = sc_view_names },
    { "side", offsetof (ScSetupModel, side), run, .choices = side_names },
    { "linked", offsetof (ScSetupModel, now.linked), .react = relink },
    { "runs-b", offsetof (ScSetupModel, runs_b), .react = run },
    { "show-kernel-settings", .offset = offsetof (ScSetupModel, shows_kernel_settings) },
  };

  G_OBJECT_CLASS (klass)->finalize = sc_setup_model_finalize;
  sc_model_class_declare (klass, properties, G_N_ELEMENTS (properties));
  sc_model_class_add_signal (klass, "wants-plugin");
}

static void
sc_setup_model_init (ScSetupModel *self)
{
  self->runs_b = true;
}

ScSetupModel *
sc_setup_model_new (ScPipeline *pipeline)
{
  ScSetupModel *self = g_object_new (SC_TYPE_SETUP_MODEL, NULL);
  const ScSide *a = sc_pipeline_side (pipeline, SC_SIDE_A);
  const ScSide *b = sc_pipeline_side (pipeline, SC_SIDE_B);

  self->pipeline = g_object_ref (pipeline);
  self->now = (ScSetup){ { *a, *b },
                         sc_sides_ask_alike (a, b),
                         .shapes = sc_source_preparation (sc_pipeline_source (pipeline))->shapes };
  self->side = self->now.linked ? SC_SIDE_A : SC_SIDE_B;
  self->history = sc_history_new (&self->now);
  return self;
}
