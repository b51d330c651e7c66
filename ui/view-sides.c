/* How the user changes the sides: linking, pinning, undo, and cases. */
#include "compare/case.h"
#include "core/system.h"
#include "io/demo/demo.h"
#include "view-private.h"

ScSetup
sc_view_setup (ScView *self)
{
  return (ScSetup){ { *sc_pipeline_side (self->pipeline, SC_SIDE_A),
                      *sc_pipeline_side (self->pipeline, SC_SIDE_B) },
                    self->linked,
                    sc_source_preparation (sc_view_source (self))->shapes };
}

/* Linked sides are shown as A. Once they part, B is the one being tuned. */
static void
restore (ScView *self, ScSetup setup)
{
  const bool relinked = setup.linked != self->linked;

  ScPreparation preparation = *sc_source_preparation (sc_view_source (self));

  self->linked = setup.linked;
  if (preparation.shapes != setup.shapes)
    {
      preparation.shapes = setup.shapes;
      sc_source_prepare (sc_view_source (self), &preparation);
    }
  sc_pipeline_set_sides (self->pipeline, setup.sides);
  if (relinked)
    {
      g_object_notify (G_OBJECT (self), "linked");
      g_object_set (self, "side", setup.linked ? "a" : "b", NULL);
    }
  g_signal_emit_by_name (self, "changed");
}

void
sc_view_change (ScView *self, ScSetup setup)
{
  sc_history_record (self->history, &setup, sc_now_ms ());
  restore (self, setup);
}

bool
sc_view_is_linked (ScView *self)
{
  return self->linked;
}

void
sc_view_set_linked (ScView *self, bool linked)
{
  ScSetup setup = sc_view_setup (self);

  setup.linked = linked;
  if (linked)
    sc_side_follow (&setup.sides[1 - self->side], sc_view_side (self));
  sc_view_change (self, setup);
}

void
sc_view_set_side (ScView *self, ScSideId id, const ScSide *side)
{
  ScSetup setup = sc_view_setup (self);

  setup.sides[id] = *side;
  if (setup.linked)
    sc_side_follow (&setup.sides[1 - id], side);
  sc_view_change (self, setup);
}

void
sc_view_set_algorithm (ScView *self, ScSideId id, const ScAlgorithm *algorithm)
{
  ScSide side = *sc_pipeline_side (self->pipeline, id);

  if (algorithm == side.algorithm)
    return;
  sc_history_resume (self->history, id, algorithm, &side);
  sc_view_set_side (self, id, &side);
}

ScSideId
sc_view_side_id (ScView *self)
{
  return self->side;
}

const ScSide *
sc_view_side (ScView *self)
{
  return sc_pipeline_side (self->pipeline, self->side);
}

void
sc_view_pin (ScView *self)
{
  ScSetup setup = sc_view_setup (self);

  setup.linked = false;
  sc_side_follow (&setup.sides[1 - self->side], sc_view_side (self));
  sc_view_change (self, setup);
  g_object_set (self, "side", "b", NULL);
}

bool
sc_view_can_undo (ScView *self, int32_t step)
{
  return sc_history_can_step (self->history, step);
}

void
sc_view_undo (ScView *self, int32_t step)
{
  restore (self, *sc_history_step (self->history, step));
}

void
sc_view_keep_sides (ScView *self)
{
  self->keeps_sides = true;
}

static void
adopt_sides (ScView *self, const ScSide *sides, const GError *error)
{
  if (error != NULL)
    g_signal_emit_by_name (self, "failed", error->message);
  else
    sc_view_change (self, (ScSetup){ { sides[SC_SIDE_A], sides[SC_SIDE_B] },
                                     sc_sides_ask_alike (&sides[SC_SIDE_A], &sides[SC_SIDE_B]),
                                     sc_view_setup (self).shapes });
}

void
sc_view_parse_sides (ScView *self, const char *a, const char *b)
{
  g_autoptr (GError) error = NULL;
  ScSide sides[SC_N_SIDES];

  sc_sides_parse ((const char *[]){ a, b }, SC_N_SIDES, (ScSideDefaults){ 0 }, sides, &error);
  adopt_sides (self, sides, error);
}

void
sc_view_show_faults (ScView *self)
{
  g_autofree char *faulty =
      g_strconcat (sc_default_engine (SC_SIDE_B), ",fault=raw-main-loop+square-32", NULL);

  sc_source_open (sc_view_source (self), SC_DEMO_DEFAULT, SC_NAMED_FRAME);
  sc_view_parse_sides (self, sc_default_engine (SC_SIDE_A), faulty);
  self->shown_faults = sc_side_faults (sc_pipeline_side (self->pipeline, SC_SIDE_B));
}

/* A plugin that the user has chosen stays, since it is what a case is for. */
void
sc_view_adopt_case (ScView *self, const ScFrame *frame, bool is_trusted)
{
  g_autoptr (GError) error = NULL;
  g_auto (GStrv) texts = g_new0 (char *, SC_N_SIDES + 1);
  const char *kept[SC_N_SIDES];
  ScSide sides[SC_N_SIDES];
  bool wants_plugin = false;

  for (ScSideId id = SC_SIDE_A; id < SC_N_SIDES; id++)
    {
      ScSide side = *sc_pipeline_side (self->pipeline, id);
      const char *plugin = sc_case_plugin (frame, id);

      if (!self->keeps_sides)
        sc_side_set (&side, "waves", NAN);
      texts[id] =
          self->keeps_sides ? sc_side_to_text (&side) : sc_side_to_text_against (&side, &side);
      kept[id] = self->keeps_sides || side.engine == &sc_plugin_engine ? texts[id] : NULL;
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

void
sc_view_suit_sides (ScView *self, const ScFrame *frame)
{
  ScSide b = *sc_pipeline_side (self->pipeline, SC_SIDE_B);
  const uint32_t shown = self->shown_faults;

  if (frame == NULL || g_str_has_prefix (frame->path, "demo:"))
    return;
  self->shown_faults = 0;
  if (self->is_restoring)
    return;
  if (sc_frame_is_case (frame))
    sc_view_adopt_case (self, frame, false);
  else if (shown != 0 && shown == sc_side_faults (&b))
    {
      sc_side_set (&b, "fault", 0);
      sc_view_set_side (self, SC_SIDE_B, &b);
    }
}
