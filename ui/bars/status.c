/* What is under the pointer, and the zoom. */
#include "bars/bars.h"
#include "canvas/tools.h"
#include "core/number.h"
#include "parts.h"

#define GAP "    "

typedef struct
{
  ScView *view;
  ScCanvas *canvas;
  GtkWidget *readout, *zoom;
} Status;

static void
describe_value (GString *text, const ScScene *scene, uint32_t x, uint32_t y)
{
  const ScFrame *frame = sc_scene_image (scene)->frame;
  const size_t index = (size_t) y * frame->width + x;
  const double d = sc_geometry_resolution (scene->geometry, x, y);

  g_string_append_printf (text, "x %g" GAP "y %g" GAP, sc_unbinned_x (frame, x),
                          sc_unbinned_y (frame, y));
  if (frame->pixels[index] == SC_MASKED)
    g_string_append (text, _ ("masked"));
  else if (frame->pixels[index] == SC_SATURATED)
    g_string_append (text, _ ("saturated"));
  else
    g_string_append_printf (text, _ ("value %s"),
                            sc_format_count (sc_frame_value (frame, index)).text);
  if (isfinite (d))
    g_string_append_printf (text, GAP "%.2f Å", d);
}

static void
describe_finding (GString *text, const ScScene *scene, uint32_t x, uint32_t y)
{
  const ScResult *a = scene->results[SC_SIDE_A];
  const ScResult *b = scene->results[SC_SIDE_B];
  const bool in_a = a != NULL && a->strong != NULL && sc_mask_get (a->strong, x, y);
  const bool in_b = b != NULL && b->strong != NULL && sc_mask_get (b->strong, x, y);
  const ScResult *waved = sc_scene_wave_result (scene);

  if (waved != NULL)
    {
      const uint32_t index = y / sc_partition_rows (waved->partition);
      const bool main = sc_rows_contain (
          sc_partition_wave (waved->partition, index).decides[SC_STAGE_MAIN], (int32_t) y);

      g_string_append (text, GAP);
      g_string_append_printf (text,
                              main ? _ ("wave %u, block %u, decided in main")
                                   : _ ("wave %u, block %u, decided in drain"),
                              index, waved->partition.block > 0 ? x / waved->partition.block : 0);
    }
  if (in_a || in_b)
    g_string_append_printf (text, GAP "%s",
                            !in_b   ? _ ("strong in A")
                            : !in_a ? _ ("strong in B")
                                    : _ ("strong in A and B"));
}

static ScNumberText
format_tenths (double value)
{
  ScNumberText number = sc_format_figure (NAN);

  if (!isnan (value))
    g_snprintf (number.text, sizeof number.text, "%.1f", value);
  return number;
}

static void
update_readout (Status *self)
{
  const ScScene scene = sc_view_scene (self->view);
  const ScPoint at = sc_view_pointer (self->view);
  const ScTool tool = sc_view_tool (self->view);
  g_autoptr (GString) text = g_string_new (NULL);

  if (sc_view_event_scene (self->view).event != NULL)
    g_string_printf (text,
                     isnan (at.x) ? _ ("Scroll to zoom, drag to pan, click a seed")
                     : sc_view_pointer_plane (self->view) == SC_PLANE_XY
                         ? "x %.1f mm" GAP "y %.1f mm"
                         : "z %.1f mm" GAP "r %.1f mm",
                     at.x, at.y);
  else if (scene.picture != NULL && at.x >= 0 && at.y >= 0 && at.x < scene.picture->frame->width
           && at.y < scene.picture->frame->height)
    {
      describe_value (text, &scene, (uint32_t) at.x, (uint32_t) at.y);
      if (tool == SC_TOOL_PAN)
        describe_finding (text, &scene, (uint32_t) at.x, (uint32_t) at.y);
    }
  if (scene.picture != NULL && tool == SC_TOOL_GEOMETRY)
    g_string_append_printf (
        g_string_append (text, text->len > 0 ? GAP : ""), _ ("beam %s, %s px, distance %s mm"),
        format_tenths (scene.geometry->beam_x_px * scene.picture->frame->bin_x).text,
        format_tenths (scene.geometry->beam_y_px * scene.picture->frame->bin_y).text,
        format_tenths (scene.geometry->distance_mm).text);
  if (scene.picture != NULL && (text->len == 0 || tool != SC_TOOL_PAN))
    g_string_append (g_string_append (text, text->len > 0 ? GAP : ""), sc_tool_hint (tool));
  sc_label_update (self->readout, text->str);
}

static void
update_zoom (Status *self)
{
  g_autofree char *text =
      g_strdup_printf ("%.0f%%", 100 * sc_canvas_viewport (self->canvas).zoom
                                     * gtk_widget_get_scale_factor (self->zoom));

  sc_label_update (self->zoom, text);
}

static GtkWidget *
text_button (const char *label, const char *action, const char *name)
{
  GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "label", label, "action-name", action,
                                    "has-frame", FALSE, NULL);

  gtk_widget_set_tooltip_text (button, name);
  return button;
}

GtkWidget *
sc_status_bar_new (ScView *view, ScCanvas *canvas)
{
  GtkWidget *readout = g_object_new (GTK_TYPE_LABEL, "name", "readout", "xalign", 0.0, "hexpand",
                                     TRUE, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
  GtkWidget *zoom = g_object_new (GTK_TYPE_LABEL, "width-chars", 7, NULL);
  GtkWidget *bar = sc_box_new (
      GTK_ORIENTATION_HORIZONTAL, 2, readout,
      sc_icon_toggle_new ("edit-find-symbolic", "win.show-magnifier", _ ("Magnifier (M)")),
      sc_icon_button_new ("zoom-out-symbolic", "win.zoom(-1)", _ ("Zoom out (−)")), zoom,
      sc_icon_button_new ("zoom-in-symbolic", "win.zoom(1)", _ ("Zoom in (+)")),
      text_button (_ ("Fit"), "win.zoom-fit", _ ("Fit the frame to the window (0)")),
      text_button (
          _ ("1:1"), "win.zoom-actual",
          _ ("One detector pixel to each screen pixel (1; spotcheck-cli render --zoom 1)")),
      NULL);
  Status *self = sc_part_state (bar, sizeof *self);

  *self = (Status){ view, canvas, readout, zoom };
  gtk_widget_add_css_class (bar, "strip");
  gtk_widget_add_css_class (bar, "numeric");
  sc_part_watch (bar, view, "changed", G_CALLBACK (update_readout), self);
  sc_part_watch (bar, view, "pointer-moved", G_CALLBACK (update_readout), self);
  sc_part_watch (bar, canvas, "zoomed", G_CALLBACK (update_zoom), self);
  update_readout (self);
  return bar;
}
