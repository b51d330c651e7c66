/* What the user, or another program, puts on the image. */
#include "core/number.h"
#include "view-private.h"

static void
edited (ScView *self)
{
  self->edits++;
  g_signal_emit_by_name (self, "changed");
}

ScTool
sc_view_tool (ScView *self)
{
  return self->tool;
}

const ScShapes *
sc_view_shapes (ScView *self)
{
  return sc_source_preparation (sc_view_source (self))->shapes;
}

void
sc_view_set_shapes (ScView *self, const ScShapes *shapes)
{
  ScSetup setup = sc_view_setup (self);

  setup.shapes = (ScShapes *) shapes;
  self->edits++;
  sc_view_change (self, setup);
}

void
sc_view_take_shapes (ScView *self, ScShapes *longer, const GError *error)
{
  if (longer != NULL)
    sc_view_set_shapes (self, longer);
  else
    g_signal_emit_by_name (self, "failed", error->message);
  sc_shapes_unref (longer);
}

void
sc_view_mark_saved (ScView *self, const ScShapes *shapes, const char *mask_file)
{
  G_GNUC_UNUSED g_autoptr (ScShapes) old = self->saved_shapes;

  if (mask_file != NULL || shapes != old)
    {
      g_free (self->mask_file);
      self->mask_file = g_strdup (mask_file);
    }
  self->saved_shapes = sc_shapes_ref (shapes);
  g_signal_emit_by_name (self, "changed");
}

bool
sc_view_has_unsaved_mask (ScView *self)
{
  return sc_view_shapes (self) != NULL && sc_view_shapes (self) != self->saved_shapes;
}

const char *
sc_view_mask_file (ScView *self)
{
  return sc_view_shapes (self) == self->saved_shapes ? self->mask_file : NULL;
}

void
sc_view_set_draft (ScView *self, ScShape draft)
{
  self->draft_kind = draft.kind;
  g_array_append_vals (g_array_set_size (self->draft, 0), draft.numbers, draft.count);
  edited (self);
}

void
sc_view_set_probe (ScView *self, ScProbe probe)
{
  self->look.probe = probe;
  edited (self);
}

void
sc_view_pick_ring (ScView *self, ScPoint at)
{
  g_signal_emit_by_name (self, "ring-picked", at.x, at.y);
}

void
sc_view_set_rings (ScView *self, ScRings rings)
{
  self->look.rings = rings;
  edited (self);
}

void
sc_view_preview_geometry (ScView *self, const ScGeometry *geometry)
{
  self->has_preview = geometry != NULL;
  self->preview_is_committed = false;
  if (geometry != NULL)
    self->preview = *geometry;
  edited (self);
}

void
sc_view_commit_geometry (ScView *self)
{
  ScSource *source = sc_view_source (self);
  const ScFrame *frame = sc_source_picture (source)->frame;
  const ScGeometry *was = &frame->geometry;
  ScOpenOptions options = *sc_source_options (source);

  if (!self->has_preview)
    return;
  if (!sc_same_value (was->distance_mm, self->preview.distance_mm))
    options.distance_mm = self->preview.distance_mm;
  if (!sc_same_value (was->beam_x_px, self->preview.beam_x_px)
      || !sc_same_value (was->beam_y_px, self->preview.beam_y_px))
    {
      options.beam_x_px = self->preview.beam_x_px * frame->bin_x;
      options.beam_y_px = self->preview.beam_y_px * frame->bin_y;
    }
  sc_source_reopen (source, &options);
  self->preview_is_committed = true;
}

void
sc_view_set_sent_marks (ScView *self, GArray *marks)
{
  g_clear_pointer (&self->sent_marks, g_array_unref);
  self->sent_marks = marks != NULL && marks->len > 0 ? g_array_ref (marks) : NULL;
  self->marked_frame = 0;
  sc_view_update_drawing (self);
  edited (self);
}

void
sc_view_update_drawing (ScView *self)
{
  ScSource *source = sc_view_source (self);
  const uint64_t frame = (uint64_t) sc_source_document (source) << 32 | sc_source_index (source);

  if (sc_source_is_loading (source))
    return;
  if (self->has_preview && self->preview_is_committed)
    {
      self->has_preview = false;
      self->edits++;
    }
  if (self->sent_marks != NULL && self->marked_frame != 0 && self->marked_frame != frame)
    {
      g_clear_pointer (&self->sent_marks, g_array_unref);
      self->edits++;
    }
  self->marked_frame = frame;
}
