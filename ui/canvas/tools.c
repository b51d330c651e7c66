/* Shapes snap to where DIALS and XDS can take them exactly: a circle to a pixel's centre and a
 * whole radius, and a polygon to the corners of pixels. */
#include "canvas/tools.h"

#include "analysis/prepare/shape-edit.h"
#include "core/number.h"
#include "render/rings.h"

/* In screen pixels. */
#define CLICK_REACH 3
#define CORNER_REACH 7

const char *
sc_tool_hint (ScTool tool)
{
  static const char *const hints[] = {
    [SC_TOOL_RECTANGLE] = N_ ("Drag from corner to corner; Esc ends"),
    [SC_TOOL_CIRCLE] = N_ ("Drag from the centre outwards; Esc ends"),
    [SC_TOOL_POLYGON] = N_ ("Click each corner, then the first again; Esc ends"),
    [SC_TOOL_BAND] = N_ ("Drag from one resolution to another; Esc ends"),
    [SC_TOOL_SELECT] = N_ ("Drag a shape or its handles; Delete removes it; Esc ends"),
    [SC_TOOL_LINE] = N_ ("Drag along a row of spots; Esc ends"),
    [SC_TOOL_AREA] = N_ ("Drag from corner to corner; Esc ends"),
    [SC_TOOL_GEOMETRY] =
        N_ ("Drag the beam centre or a ring; an ice ring sets the distance; Esc ends"),
    [SC_TOOL_RING] = N_ ("Click near a powder or ice ring; Esc ends"),
    [SC_TOOL_PAN] = N_ ("Scroll to zoom, drag to pan"),
  };

  return _ (hints[tool]);
}

static double
screen_distance (const ScTools *tools, ScPoint a, ScPoint b)
{
  return hypot (a.x - b.x, a.y - b.y) * tools->zoom;
}

/* Tools are given places in the picture. */
static const ScArrangement *
arrangement_of (const ScTools *tools)
{
  const ScScene scene = sc_models_scene (tools->models);

  return sc_scene_arrangement (&scene);
}

static ScPoint
on_detector (const ScTools *tools, ScPoint at)
{
  const ScPicture *picture = sc_models_scene (tools->models).picture;

  return picture != NULL && arrangement_of (tools) == NULL
             ? sc_to_stored (picture->frame, at.x, at.y)
             : at;
}

static double
resolution_at (const ScTools *tools, ScPoint at)
{
  const ScGeometry *geometry = sc_models_scene (tools->models).geometry;
  at = sc_from_picture (arrangement_of (tools), at);

  const double d = sc_geometry_resolution (geometry, at.x, at.y);

  return isnan (d) ? NAN
         : d < SC_UP_TO_THE_BEAM_A
                 && screen_distance (tools, at, sc_beam_position (geometry)) > CORNER_REACH
             ? sc_round_to_digits (d, 4)
             : SC_UP_TO_THE_BEAM_A;
}

static void
add_shape (const ScTools *tools, ScShape shape)
{
  const ScFrame *frame = sc_models_scene (tools->models).picture->frame;
  g_autoptr (GError) error = NULL;
  g_autoptr (GArray) runs = sc_is_assembled (arrangement_of (tools)) && shape.kind != SC_SHAPE_BAND
                                ? sc_shape_runs_on_panels (shape, arrangement_of (tools))
                                : NULL;

  if (runs != NULL)
    shape = (ScShape){ SC_SHAPE_PIXELS, (const double *) runs->data, runs->len };
  if (shape.count == 0)
    {
      sc_editor_set_draft (tools->models->editor, shape);
      return;
    }

  ScShapes *longer = sc_shapes_add (sc_setup_shapes (tools->models->setup), shape,
                                    sc_stored_width (frame), sc_stored_height (frame), &error);

  sc_editor_take_shapes (tools->models->editor, longer, sc_shapes_count (longer) - 1, error);
}

/* A polygon's draft has its corners, and then one that follows the pointer. */
static void
move_corner (const ScTools *tools, ScPoint at, bool adds_one)
{
  const ScShape draft = sc_models_scene (tools->models).draft;
  double numbers[2 * SC_MAX_CORNERS + 2];
  uint32_t count = MAX (draft.count, 2) - 2;

  if (count > 0)
    memcpy (numbers, draft.numbers, count * sizeof *numbers);
  for (uint32_t i = 0; i <= adds_one && count < G_N_ELEMENTS (numbers); i++)
    {
      numbers[count++] = floor (at.x) + 0.5;
      numbers[count++] = floor (at.y) + 0.5;
    }
  sc_editor_set_draft (tools->models->editor, (ScShape){ SC_SHAPE_POLYGON, numbers, count });
}

bool
sc_tools_finish (ScTools *tools)
{
  ScShape draft = sc_models_scene (tools->models).draft;

  if (draft.count == 0 || draft.kind != SC_SHAPE_POLYGON
      || sc_models_scene (tools->models).picture == NULL)
    return false;
  draft.count -= 2;
  if (draft.count >= 6)
    add_shape (tools, draft);
  return true;
}

/* A click on the first corner closes it, and so does a second one on the last. */
static void
click_corner (ScTools *tools, ScPoint at)
{
  const ScShape draft = sc_models_scene (tools->models).draft;
  const double *n = draft.numbers;
  const double slack = tools->zoom / 2;

  if (draft.count >= 4
      && (screen_distance (tools, at, (ScPoint){ n[0], n[1] }) < CORNER_REACH + slack
          || screen_distance (tools, at, (ScPoint){ n[draft.count - 4], n[draft.count - 3] })
                 < CLICK_REACH + slack))
    sc_tools_finish (tools);
  else
    move_corner (tools, at, true);
}

void
sc_tools_press (ScTools *tools, ScPoint at, double zoom)
{
  tools->is_pressed = sc_models_scene (tools->models).picture != NULL;
  tools->start = at;
  tools->zoom = zoom;
  tools->holds_shape = false;
  if (arrangement_of (tools) != NULL && sc_editor_tool (tools->models->editor) >= SC_TOOL_GEOMETRY
      && sc_editor_tool (tools->models->editor) != SC_TOOL_PAN)
    {
      tools->is_pressed = false;
      sc_model_fail (tools->models, _ ("A detector of several panels takes its geometry from a "
                                       "file, or from Geometry and Saturation"));
    }
  if (tools->is_pressed && sc_editor_tool (tools->models->editor) == SC_TOOL_GEOMETRY)
    sc_tools_grip (tools);
  else if (tools->is_pressed && sc_editor_tool (tools->models->editor) <= SC_TOOL_SELECT
           && sc_models_scene (tools->models).draft.count == 0)
    {
      const ScPoint own = sc_from_picture (arrangement_of (tools), at);

      /* Across turned panels a shape can be chosen, but it has no way to move. */
      if (!sc_is_assembled (arrangement_of (tools)))
        sc_tools_grip_shape (tools, on_detector (tools, at), resolution_at (tools, at));
      else if (sc_editor_tool (tools->models->editor) == SC_TOOL_SELECT)
        {
          sc_tools_grip_shape (
              tools, sc_to_stored (sc_models_scene (tools->models).picture->frame, own.x, own.y),
              resolution_at (tools, at));
          tools->is_pressed = tools->holds_shape = false;
        }
    }
}

void
sc_tools_move (ScTools *tools, ScPoint at)
{
  const ScScene scene = sc_models_scene (tools->models);
  const ScTool tool = sc_editor_tool (tools->models->editor);
  const ScPoint start = on_detector (tools, tools->start);
  const ScPoint end = on_detector (tools, at);
  const ScPoint from = { floor (start.x + 0.5), floor (start.y + 0.5) };
  const ScPoint to = { floor (end.x + 0.5), floor (end.y + 0.5) };

  if (tools->is_pressed && tools->holds_shape && scene.picture != NULL)
    {
      if (scene.draft.count > 0 || screen_distance (tools, at, tools->start) >= CLICK_REACH)
        sc_tools_drag_shape (tools, start, end, resolution_at (tools, at));
      return;
    }
  if (tool == SC_TOOL_POLYGON && scene.draft.count > 0)
    move_corner (tools, end, false);
  if (!tools->is_pressed || scene.picture == NULL)
    return;
  if (tool == SC_TOOL_RECTANGLE)
    sc_editor_set_draft (tools->models->editor,
                         (ScShape){ SC_SHAPE_RECTANGLE,
                                    (double[]){ fmin (from.x, to.x), fmin (from.y, to.y),
                                                fmax (from.x, to.x), fmax (from.y, to.y) },
                                    4 });
  else if (tool == SC_TOOL_CIRCLE)
    sc_editor_set_draft (
        tools->models->editor,
        (ScShape){
            SC_SHAPE_CIRCLE,
            (double[]){ from.x, from.y, fmax (round (hypot (end.x - from.x, end.y - from.y)), 1) },
            3 });
  else if (tool == SC_TOOL_BAND && !isnan (resolution_at (tools, at)))
    sc_editor_set_draft (
        tools->models->editor,
        (ScShape){ SC_SHAPE_BAND,
                   (double[]){ resolution_at (tools, tools->start), resolution_at (tools, at) },
                   2 });
  else if (tool == SC_TOOL_LINE || tool == SC_TOOL_AREA)
    sc_display_set_probe (tools->models->display,
                          (ScProbe){ tool == SC_TOOL_LINE ? SC_PROBE_LINE : SC_PROBE_RECTANGLE,
                                     { from.x, from.y, to.x, to.y },
                                     scene.probe.width });
  else if (tool == SC_TOOL_GEOMETRY
           && (screen_distance (tools, at, tools->start) >= 1
               || scene.geometry != &scene.picture->frame->geometry))
    sc_tools_drag_geometry (tools, at);
}

/* A click masks one pixel where that can be seen, and removes what was measured. */
void
sc_tools_release (ScTools *tools, ScPoint at)
{
  const ScTool tool = sc_editor_tool (tools->models->editor);
  const bool is_click = screen_distance (tools, at, tools->start) < CLICK_REACH;

  if (!tools->is_pressed)
    return;
  sc_tools_move (tools, at);
  tools->is_pressed = false;

  const ScScene scene = sc_models_scene (tools->models);

  /* An event can open during a drag. */
  if (scene.picture == NULL)
    return;
  if (tools->holds_shape)
    sc_tools_drop_shape (tools);
  else if (tool == SC_TOOL_POLYGON)
    click_corner (tools, on_detector (tools, at));
  else if (tool == SC_TOOL_RING)
    sc_editor_pick_ring (tools->models->editor, on_detector (tools, at));
  else if (tool == SC_TOOL_GEOMETRY)
    sc_display_commit_geometry (tools->models->display);
  else if (tool == SC_TOOL_BAND && scene.draft.count == 0)
    sc_model_fail (tools->models,
                   _ ("A resolution band needs the wavelength, distance, pixel size and "
                      "beam centre; set them in Geometry and Saturation"));
  else if (tool > SC_TOOL_SELECT && is_click)
    sc_display_set_probe (tools->models->display, (ScProbe){ .width = scene.probe.width });
  else if (scene.draft.count > 0
           && (!is_click || (tool == SC_TOOL_RECTANGLE && tools->zoom > CLICK_REACH)))
    add_shape (tools, scene.draft);
  else
    sc_editor_set_draft (tools->models->editor, (ScShape){ 0 });
}
