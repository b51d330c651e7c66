/* Moving and resizing a shape of the mask. A drag only changes the draft, so that it is one step to
 * undo. */
#include "analysis/prepare/shape-edit.h"
#include "canvas/tools.h"

/* In screen pixels. */
#define HANDLE_REACH 8

/* The select tool takes any shape. The others only take the one just drawn, or none could be drawn
 * over another. */
void
sc_tools_grip_shape (ScTools *tools, ScPoint at, double d)
{
  ScMaskEditor *editor = tools->models->editor;
  const ScScene scene = sc_models_scene (tools->models);
  const ScShape gripped = scene.gripped;
  double nearest = HANDLE_REACH / tools->zoom * scene.picture->frame->bin_x;
  uint32_t picked = SC_NO_SHAPE;

  tools->handle = UINT32_MAX;
  for (uint32_t i = 0; gripped.count > 0 && i < sc_shape_count_handles (gripped); i++)
    {
      ScPoint handle;

      sc_shape_handle (gripped, i, &handle.x, &handle.y);
      if (hypot (handle.x - at.x, handle.y - at.y) >= nearest)
        continue;
      nearest = hypot (handle.x - at.x, handle.y - at.y);
      tools->handle = i;
    }
  if (gripped.count > 0
      && (tools->handle != UINT32_MAX || sc_shape_contains (gripped, at.x, at.y, d)))
    picked = sc_editor_selected (editor);
  for (uint32_t i = sc_shapes_count (scene.shapes);
       sc_editor_tool (editor) == SC_TOOL_SELECT && picked == SC_NO_SHAPE && i-- > 0;)
    if (sc_shape_contains (sc_shapes_get (scene.shapes, i), at.x, at.y, d))
      picked = i;
  tools->holds_shape = picked != SC_NO_SHAPE;
  sc_editor_select (editor, picked);

  /* A band has no handles: the limit that is nearer follows the pointer. */
  if (tools->holds_shape && sc_shapes_get (scene.shapes, picked).kind == SC_SHAPE_BAND)
    {
      const double *limits = sc_shapes_get (scene.shapes, picked).numbers;

      tools->handle = fabs (1 / limits[1] - 1 / d) < fabs (1 / limits[0] - 1 / d);
    }
}

void
sc_tools_drag_shape (ScTools *tools, ScPoint from, ScPoint to, double d)
{
  const uint32_t index = sc_editor_selected (tools->models->editor);

  if (index == SC_NO_SHAPE)
    return;

  const ScShape shape = sc_shapes_get (sc_setup_shapes (tools->models->setup), index);
  g_autofree double *numbers = g_memdup2 (shape.numbers, shape.count * sizeof *numbers);

  if (shape.kind == SC_SHAPE_BAND)
    numbers[tools->handle & 1] = d;
  else if (tools->handle == UINT32_MAX)
    sc_shape_move (shape, to.x - from.x, to.y - from.y, numbers);
  else
    sc_shape_move_handle (shape, tools->handle, to.x, to.y, numbers);
  sc_editor_set_draft (tools->models->editor, (ScShape){ shape.kind, numbers, shape.count });
}

void
sc_tools_drop_shape (ScTools *tools)
{
  const ScScene scene = sc_models_scene (tools->models);
  const uint32_t index = sc_editor_selected (tools->models->editor);
  g_autoptr (GError) error = NULL;

  if (index == SC_NO_SHAPE || scene.draft.count == 0)
    {
      sc_editor_set_draft (tools->models->editor, (ScShape){ 0 });
      return;
    }

  ScShapes *changed = sc_shapes_replace (scene.shapes, index, scene.draft, &error);

  sc_editor_take_shapes (tools->models->editor, changed, index, error);
}
