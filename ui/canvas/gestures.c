/* Pointer, touch and keys on the canvas. */
#include "canvas/canvas.h"

#include "canvas/tools.h"
#include "widgets/parts.h"

#define WHEEL_FACTOR 1.25
#define TOUCHPAD_UNITS_A_NOTCH 12.0
#define KEY_STEP 60
#define CLICK_SLACK 3

typedef struct
{
  ScCanvas *canvas;
  ScTools tools;
  bool uses_tool; /* for the present drag; the other buttons always pan */
  ScPoint pointer, start, dragged;
  double zoom_at_pinch;
} Gestures;

static void
pointer_moved (Gestures *self, double x, double y)
{
  self->pointer = (ScPoint){ x, y };
  if (!self->tools.is_pressed && !isnan (x))
    sc_tools_move (&self->tools, sc_canvas_to_picture (self->canvas, self->pointer));
  sc_canvas_point (self->canvas, self->pointer);
}

static void
pointer_left (Gestures *self)
{
  pointer_moved (self, NAN, NAN);
}

static ScPoint
dragged_to (const Gestures *self, double x, double y)
{
  return sc_canvas_to_picture (self->canvas, (ScPoint){ self->start.x + x, self->start.y + y });
}

static void
drag_began (Gestures *self, double x, double y, GtkGestureSingle *gesture)
{
  self->start = (ScPoint){ x, y };
  self->dragged = (ScPoint){ 0, 0 };
  self->uses_tool = sc_editor_tool (self->tools.models->editor) != SC_TOOL_PAN
                    && gtk_gesture_single_get_current_button (gesture) <= GDK_BUTTON_PRIMARY;
  gtk_widget_grab_focus (GTK_WIDGET (self->canvas));
  if (self->uses_tool)
    sc_tools_press (&self->tools, dragged_to (self, 0, 0), sc_canvas_viewport (self->canvas).zoom);
}

static void
drag_moved (Gestures *self, double x, double y)
{
  if (self->uses_tool)
    {
      sc_tools_move (&self->tools, dragged_to (self, x, y));
      return;
    }
  if (self->dragged.x == 0 && self->dragged.y == 0 && hypot (x, y) < CLICK_SLACK)
    return;
  sc_canvas_pan (self->canvas, x - self->dragged.x, y - self->dragged.y);
  self->dragged = (ScPoint){ x, y };
}

static void
drag_ended (Gestures *self, double x, double y)
{
  if (self->uses_tool)
    sc_tools_release (&self->tools, dragged_to (self, x, y));
  else if (self->dragged.x == 0 && self->dragged.y == 0)
    sc_canvas_inspect (self->canvas, true);
}

static gboolean
scrolled (Gestures *self, G_GNUC_UNUSED double dx, double dy, GtkEventControllerScroll *controller)
{
  const double notches = gtk_event_controller_scroll_get_unit (controller) == GDK_SCROLL_UNIT_WHEEL
                             ? dy
                             : dy / TOUCHPAD_UNITS_A_NOTCH;
  const ScPoint anchor = { floor (self->pointer.x) + 0.5, floor (self->pointer.y) + 0.5 };

  sc_canvas_zoom (self->canvas,
                  sc_canvas_viewport (self->canvas).zoom * pow (WHEEL_FACTOR, -notches),
                  isnan (anchor.x) ? NULL : &anchor);
  return GDK_EVENT_STOP;
}

static void
pinch_began (Gestures *self)
{
  self->zoom_at_pinch = sc_canvas_viewport (self->canvas).zoom;
}

static void
pinched (Gestures *self, double scale, GtkGesture *gesture)
{
  ScPoint anchor;

  if (gtk_gesture_get_bounding_box_center (gesture, &anchor.x, &anchor.y))
    sc_canvas_zoom (self->canvas, self->zoom_at_pinch * scale, &anchor);
}

static gboolean
key_pressed (Gestures *self, guint key)
{
  const double dx = (key == GDK_KEY_Left) - (key == GDK_KEY_Right);
  const double dy = (key == GDK_KEY_Up) - (key == GDK_KEY_Down);

  if (key == GDK_KEY_Delete || key == GDK_KEY_BackSpace)
    sc_editor_remove (self->tools.models->editor, sc_editor_selected (self->tools.models->editor));
  if (key == GDK_KEY_Return && !sc_tools_finish (&self->tools))
    sc_canvas_inspect (self->canvas, false);
  if (dx == 0 && dy == 0)
    return key == GDK_KEY_Return;
  sc_canvas_pan (self->canvas, KEY_STEP * dx, KEY_STEP * dy);
  return GDK_EVENT_STOP;
}

/* Putting a tool down in the middle of a drag undoes the drag. */
static void
tool_changed (Gestures *self)
{
  const ScTool tool = sc_editor_tool (self->tools.models->editor);

  if (self->tools.is_pressed)
    sc_display_preview_geometry (self->tools.models->display, NULL);
  self->tools.is_pressed = false;
  if (tool == SC_TOOL_GEOMETRY || tool == SC_TOOL_SELECT)
    gtk_widget_set_cursor_from_name (GTK_WIDGET (self->canvas), "move");
  else
    gtk_widget_set_cursor_from_name (GTK_WIDGET (self->canvas),
                                     tool == SC_TOOL_PAN ? "crosshair" : "cell");
}

static void *
add (Gestures *self, void *controller, const char *signal, GCallback callback)
{
  return sc_part_control (GTK_WIDGET (self->canvas), controller, signal, callback, self);
}

void
sc_canvas_add_gestures (ScCanvas *canvas, ScModels *models)
{
  Gestures *self = sc_part_state (GTK_WIDGET (canvas), sizeof *self);

  *self = (Gestures){ .canvas = canvas, .tools.models = models, .pointer = { NAN, NAN } };

  void *motion =
      add (self, gtk_event_controller_motion_new (), "motion", G_CALLBACK (pointer_moved));
  g_signal_connect_swapped (motion, "enter", G_CALLBACK (pointer_moved), self);
  g_signal_connect_swapped (motion, "leave", G_CALLBACK (pointer_left), self);

  void *drag = add (self, gtk_gesture_drag_new (), "drag-begin", G_CALLBACK (drag_began));
  gtk_gesture_single_set_button (drag, 0);
  g_signal_connect_swapped (drag, "drag-end", G_CALLBACK (drag_ended), self);
  g_signal_connect_swapped (drag, "drag-update", G_CALLBACK (drag_moved), self);

  void *pinch = add (self, gtk_gesture_zoom_new (), "begin", G_CALLBACK (pinch_began));
  g_signal_connect_swapped (pinch, "scale-changed", G_CALLBACK (pinched), self);

  add (self, gtk_event_controller_scroll_new (GTK_EVENT_CONTROLLER_SCROLL_VERTICAL), "scroll",
       G_CALLBACK (scrolled));
  add (self, gtk_event_controller_key_new (), "key-pressed", G_CALLBACK (key_pressed));
  sc_part_watch (GTK_WIDGET (canvas), models->editor, "notify::tool", G_CALLBACK (tool_changed),
                 self);
  tool_changed (self);
}
