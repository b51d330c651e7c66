#include "model/mask-editor.h"

struct _ScMaskEditor
{
  ScModel parent;
  ScSetupModel *setup;
  ScTool tool;
  uint32_t edits;
  ScShapeKind draft_kind;
  GArray *draft;
  uint32_t selected;
  uint32_t selected_among; /* the number of shapes then, since undoing may shift the rest */
  ScShapes *saved;
  char *file;
};

G_DEFINE_FINAL_TYPE (ScMaskEditor, sc_mask_editor, SC_TYPE_MODEL)

static void
edited (ScMaskEditor *self)
{
  self->edits++;
  sc_model_changed (self);
}

ScTool
sc_editor_tool (ScMaskEditor *self)
{
  return self->tool;
}

uint32_t
sc_editor_selected (ScMaskEditor *self)
{
  return self->tool <= SC_TOOL_SELECT
                 && self->selected_among == sc_shapes_count (sc_setup_shapes (self->setup))
                 && self->selected < self->selected_among
             ? self->selected
             : SC_NO_SHAPE;
}

void
sc_editor_select (ScMaskEditor *self, uint32_t index)
{
  self->selected = index;
  self->selected_among = sc_shapes_count (sc_setup_shapes (self->setup));
  edited (self);
}

void
sc_editor_add_to_scene (ScMaskEditor *self, ScScene *scene)
{
  scene->shapes = sc_setup_shapes (self->setup);
  scene->draft =
      (ScShape){ self->draft_kind, (const double *) self->draft->data, self->draft->len };
  if (sc_editor_selected (self) != SC_NO_SHAPE)
    scene->gripped =
        self->draft->len > 0 ? scene->draft : sc_shapes_get (scene->shapes, self->selected);
  scene->edits += self->edits;
}

void
sc_editor_set_draft (ScMaskEditor *self, ScShape draft)
{
  self->draft_kind = draft.kind;
  g_array_append_vals (g_array_set_size (self->draft, 0), draft.numbers, draft.count);
  edited (self);
}

/* The last corner of the draft is the one that follows the pointer. */
bool
sc_editor_undo_corner (ScMaskEditor *self)
{
  const uint32_t count = self->draft->len;

  if (self->tool != SC_TOOL_POLYGON || count == 0)
    return false;
  g_array_remove_range (self->draft, count > 4 ? count - 4 : 0, count > 4 ? 2 : count);
  edited (self);
  return true;
}

void
sc_editor_pick_ring (ScMaskEditor *self, ScPoint at)
{
  g_signal_emit_by_name (self, "ring-picked", at.x, at.y);
}

void
sc_editor_take_shapes (ScMaskEditor *self, ScShapes *changed, uint32_t index, const GError *error)
{
  g_array_set_size (self->draft, 0);
  if (changed != NULL)
    sc_setup_set_shapes (self->setup, changed);
  else
    sc_model_fail (self, error->message);
  sc_shapes_unref (changed);
  sc_editor_select (self, index);
}

void
sc_editor_remove (ScMaskEditor *self, uint32_t index)
{
  if (index >= sc_shapes_count (sc_setup_shapes (self->setup)))
    return;

  g_autoptr (ScShapes) shorter = sc_shapes_remove (sc_setup_shapes (self->setup), index);

  self->selected = SC_NO_SHAPE;
  sc_setup_set_shapes (self->setup, shorter);
}

void
sc_editor_mark_saved (ScMaskEditor *self, const ScShapes *shapes, const char *mask_file)
{
  G_GNUC_UNUSED g_autoptr (ScShapes) old = self->saved;

  if (mask_file != NULL || shapes != old)
    {
      g_free (self->file);
      self->file = g_strdup (mask_file);
    }
  self->saved = sc_shapes_ref (shapes);
  sc_model_changed (self);
}

bool
sc_editor_is_unsaved (ScMaskEditor *self)
{
  return sc_setup_shapes (self->setup) != NULL && sc_setup_shapes (self->setup) != self->saved;
}

const char *
sc_editor_file (ScMaskEditor *self)
{
  return sc_setup_shapes (self->setup) == self->saved ? self->file : NULL;
}

/* Choosing the tool in hand puts it down. */
static void
change_tool (void *model, uint32_t before)
{
  ScMaskEditor *self = model;

  if (self->tool == before || sc_setup_current (self->setup)->algorithm->is_for_events)
    self->tool = SC_TOOL_PAN;
  if (self->tool != SC_TOOL_SELECT)
    self->selected = SC_NO_SHAPE;
  g_array_set_size (self->draft, 0);
  self->edits++;
}

static void
sc_mask_editor_finalize (GObject *object)
{
  ScMaskEditor *self = SC_MASK_EDITOR (object);

  g_array_unref (self->draft);
  sc_shapes_unref (self->saved);
  g_free (self->file);
  g_object_unref (self->setup);
  G_OBJECT_CLASS (sc_mask_editor_parent_class)->finalize (object);
}

static void
sc_mask_editor_class_init (ScMaskEditorClass *klass)
{
  static const char *const names[] = { "rectangle", "circle",   "polygon", "band", "select", "line",
                                       "area",      "geometry", "ring",    "pan",  NULL };
  static const ScProperty tool = { "tool", offsetof (ScMaskEditor, tool), change_tool,
                                   .choices = names };

  G_OBJECT_CLASS (klass)->finalize = sc_mask_editor_finalize;
  sc_model_class_declare (klass, &tool, 1);
  g_signal_new ("ring-picked", SC_TYPE_MASK_EDITOR, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 2, G_TYPE_DOUBLE, G_TYPE_DOUBLE);
}

static void
sc_mask_editor_init (ScMaskEditor *self)
{
  self->tool = SC_TOOL_PAN;
  self->selected = SC_NO_SHAPE;
  self->draft = g_array_new (FALSE, FALSE, sizeof (double));
}

ScMaskEditor *
sc_mask_editor_new (ScSetupModel *setup)
{
  ScMaskEditor *self = g_object_new (SC_TYPE_MASK_EDITOR, NULL);

  self->setup = g_object_ref (setup);
  return self;
}
