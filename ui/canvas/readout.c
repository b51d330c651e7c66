/* What is under the pointer, and how to use the tool in hand. */
#include "canvas/canvas.h"
#include "canvas/tools.h"
#include "core/number.h"
#include "widgets/parts.h"

#define GAP " · "

typedef struct
{
  ScModels *models;
  GtkWidget *readout;
} Readout;

static void
describe_value (GString *text, const ScScene *scene, uint32_t x, uint32_t y)
{
  const ScFrame *frame = sc_scene_image (scene)->frame;
  const size_t index = (size_t) y * frame->width + x;
  const double d = sc_geometry_resolution (scene->geometry, x, y);

  g_string_append_printf (text, "x %g  y %g" GAP, sc_to_stored (frame, x, y).x,
                          sc_to_stored (frame, x, y).y);
  if (sc_frame_is_apart (frame))
    g_string_append_printf (g_string_append (text, _ ("panel")), " %u" GAP,
                            sc_detector_panel_at (frame->geometry.detector, SC_SET_APART, x, y));
  if (frame->pixels[index] == SC_MASKED)
    g_string_append (text, _ ("masked"));
  else if (frame->pixels[index] == SC_SATURATED)
    g_string_append (text, _ ("saturated"));
  else
    g_string_append (text, sc_format_count (sc_frame_value (frame, index)).text);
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
update_readout (Readout *self)
{
  const ScScene scene = sc_models_scene (self->models);
  const ScPoint at = sc_selection_pointer (self->models->selection);
  const ScTool tool = sc_editor_tool (self->models->editor);
  g_autoptr (GString) text = g_string_new (NULL);

  if (sc_models_event_scene (self->models).event != NULL)
    g_string_printf (text,
                     isnan (at.x) ? _ ("Scroll to zoom, drag to pan, click a seed")
                     : sc_selection_pointer_plane (self->models->selection) == SC_PLANE_XY
                         ? "x %.1f mm" GAP "y %.1f mm"
                         : "z %.1f mm" GAP "r %.1f mm",
                     at.x, at.y);
  else if (scene.picture != NULL && at.x >= 0 && at.y >= 0 && at.x < scene.picture->frame->width
           && at.y < scene.picture->frame->height)
    {
      describe_value (text, &scene, (uint32_t) at.x, (uint32_t) at.y);
      if (tool == SC_TOOL_PAN && sc_setup_view (self->models->setup) == SC_VIEW_COMPARE)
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
  gtk_widget_set_opacity (self->readout, text->len > 0);
}

GtkWidget *
sc_readout_new (ScModels *models)
{
  GtkWidget *readout =
      g_object_new (GTK_TYPE_LABEL, "name", "readout", "halign", GTK_ALIGN_START, "valign",
                    GTK_ALIGN_END, "ellipsize", PANGO_ELLIPSIZE_END, "css-classes",
                    (const char *[]){ "plate", "numeric", NULL }, NULL);
  Readout *self = sc_part_state (readout, sizeof *self);

  *self = (Readout){ models, readout };
  sc_part_watch (readout, models, "changed", G_CALLBACK (update_readout), self);
  sc_part_watch (readout, models->selection, "pointer-moved", G_CALLBACK (update_readout), self);
  update_readout (self);
  return readout;
}
