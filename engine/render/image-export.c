#include "render/image-export.h"

#include "compare/verdict.h"
#include "core/names.h"
#include "core/number.h"

#include "io/facts.h"
#include "render/legend.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>

#define MARGIN 10
#define FONT 12
#define LINE 17
#define HEAD (2 * MARGIN + 3 * LINE)
#define ROW 26
#define RAMP 120
#define LEAST_WIDTH 360

static const ScFont plain = { .size = FONT };
static const char *const format_names[] = { "png", "svg", "pdf", NULL };

bool
sc_image_format (const char *name, const char *path, ScImageFormat *format, GError **error)
{
  const char *dot = strrchr (name != NULL ? "" : path, '.');
  const char *given = dot != NULL ? dot + 1 : name;
  g_autofree char *ending = g_ascii_strdown (given != NULL ? given : "", -1);
  const int32_t found = sc_choose_name (ending, format_names, _ ("picture format"), error);

  *format = (ScImageFormat) MAX (found, 0);
  if (found < 0 && name == NULL)
    sc_error_name_file (error, path);
  return found >= 0;
}

char *
sc_frame_title (const ScFrame *frame)
{
  const ScNumberText first = sc_format_count (frame->index + 1);

  if (frame->combined == 0)
    return g_strdup_printf (_ ("Frame %s"), first.text);
  /* Translators: the first is "Sum", "Mean" or "Maximum". */
  return g_strdup_printf (_ ("%s of frames %s–%s"), frame->combined_by, first.text,
                          sc_format_count (frame->index + frame->combined).text);
}

char *
sc_frame_conditions (const ScFrame *frame)
{
  const double exposure = sc_frame_exposure (frame);
  const double values[] = { frame->geometry.wavelength_a, frame->geometry.distance_mm,
                            exposure < 1 ? 1e3 * exposure : exposure,
                            frame->geometry.rotation.start_deg };
  const char *const formats[] = { "%.4g Å", "%.4g mm", exposure < 1 ? "%.3g ms" : "%.3g s",
                                  "%.1f°" };
  GString *text = g_string_new (NULL);

  for (size_t i = 0; i < G_N_ELEMENTS (values); i++)
    if (!isnan (values[i]))
      g_string_append_printf (g_string_append (text, text->len > 0 ? " · " : ""), formats[i],
                              values[i]);
  return g_string_free (text, FALSE);
}

static void
draw_text (cairo_t *cr, const char *text, double x, double y)
{
  sc_set_colour (cr, 0x1e1e22, 1);
  sc_draw_text (cr, text, x, y, plain);
}

/* Takes @text, and makes it smaller if it would not fit. */
static void
draw_line (cairo_t *cr, char *text, uint32_t line, double width)
{
  g_autofree char *owned = text;
  g_autofree char *printable = sc_printable (owned);
  ScFont font = { FONT, line == 0, 0 };

  font.size *= fmin ((width - 2 * MARGIN) / sc_text_width (printable, font), 1);
  sc_set_colour (cr, 0x1e1e22, 1);
  sc_draw_text (cr, printable, MARGIN, MARGIN + FONT + line * LINE, font);
}

static void
draw_head (cairo_t *cr, const ScScene *scene, double width)
{
  const ScFrame *frame = scene->picture->frame;
  g_autofree char *name = g_filename_display_basename (frame->path != NULL ? frame->path : "");
  g_autofree char *title = sc_frame_title (frame);
  g_autofree char *conditions = sc_frame_conditions (frame);
  GString *sides = g_string_new (NULL);

  for (ScSideId id = SC_SIDE_A; id < SC_N_SIDES; id++)
    if (scene->results[id] != NULL && (scene->is_lone || scene->is_trial))
      g_string_assign (sides, _ (scene->results[id]->side.algorithm->label));
    else if (scene->results[id] != NULL)
      g_string_append_printf (sides, "%s%c: %s, %s", sides->len > 0 ? " · " : "",
                              id == SC_SIDE_A ? 'A' : 'B', scene->results[id]->label,
                              scene->results[id]->side.algorithm->name);
  draw_line (cr, g_strjoin (" · ", name, title, *conditions != '\0' ? conditions : NULL, NULL), 0,
             width);
  draw_line (cr, g_string_free (sides, FALSE), 1, width);
  if (scene->comparison != NULL)
    draw_line (cr, sc_verdict (scene->comparison), 2, width);
  else if (sc_scene_single_result (scene) != NULL)
    draw_line (cr, sc_spots_text (sc_scene_single_result (scene)->list.n_spots), 2, width);
}

/* Returns where an item of the legend goes, and moves @next past it. */
static ScPoint
make_room (ScPoint *next, double item_width, double width)
{
  if (next->x + item_width > width - MARGIN)
    *next = (ScPoint){ MARGIN, next->y + ROW };
  next->x += item_width + 14;
  return (ScPoint){ next->x - item_width - 14, next->y };
}

static void
draw_ramp (cairo_t *cr, const ScScene *scene, ScPoint *next, double width)
{
  const ScNumberText low = sc_format_figure (scene->contrast.low);
  const ScNumberText high = sc_format_figure (scene->contrast.high);
  const double left = ceil (sc_text_width (low.text, plain)) + 5;
  const ScPoint at = make_room (next, left + RAMP + 5 + sc_text_width (high.text, plain), width);
  draw_text (cr, low.text, at.x, at.y + 14);
  draw_text (cr, high.text, at.x + left + RAMP + 5, at.y + 14);
  cairo_save (cr);
  cairo_translate (cr, at.x + left, at.y + 3);
  sc_legend_draw_scale (scene, cr, RAMP, 14);
  cairo_restore (cr);
}

/* Returns its height. */
static double
draw_legend (cairo_t *cr, const ScImageExport *figure, double top, double width)
{
  const ScScene *scene = &figure->scene;
  const uint32_t entries = sc_legend_entries (scene, &figure->view);
  ScPoint next = { MARGIN, top + MARGIN };

  for (uint32_t entry = 0; entry < SC_N_LEGEND_ENTRIES; entry++)
    {
      const char *label = sc_legend_label (entry, scene);

      if ((entries >> entry & 1) == 0)
        continue;

      const ScPoint at =
          make_room (&next, SC_SWATCH_SIZE + 5 + ceil (sc_text_width (label, plain)), width);

      cairo_save (cr);
      cairo_translate (cr, at.x, at.y);
      sc_legend_draw_swatch (entry, scene->colours, cr);
      cairo_restore (cr);
      draw_text (cr, label, at.x + SC_SWATCH_SIZE + 5, at.y + 14);
    }
  draw_ramp (cr, scene, &next, width);
  return next.y - top + SC_SWATCH_SIZE + MARGIN;
}

static int32_t
panes_width (const ScImageExport *figure)
{
  return figure->is_split ? 2 * figure->view.width + SC_SPLIT_GAP : figure->view.width;
}

static bool
has_gutter (const ScScene *scene)
{
  return (scene->layers & SC_LAYER_WAVES) && sc_scene_wave_result (scene) != NULL;
}

/* A round length of about a fifth of the width, in millimetres on the detector if those are known.
 */
static void
draw_scale_bar (cairo_t *cr, const ScImageExport *figure)
{
  const ScFrame *frame = figure->scene.picture->frame;
  const bool has_size = frame->geometry.pixel_x_mm > 0;
  const double unit = (has_size ? frame->geometry.pixel_x_mm : frame->bin_x) / figure->view.zoom;
  const double length = sc_round_step (unit * figure->view.width / 8);
  const double bar = length / unit;
  const double y = figure->view.height - MARGIN;
  g_autofree char *text = g_strdup_printf (has_size ? "%g mm" : "%g px", length);

  sc_set_colour (cr, 0xffffff, 0.85);
  cairo_rectangle (cr, MARGIN, y - 28, fmax (bar, sc_text_width (text, plain)) + 12, 28);
  cairo_fill (cr);
  draw_text (cr, text, MARGIN + 6, y - 13);
  cairo_rectangle (cr, MARGIN + 6, y - 9, bar, 4);
  cairo_fill (cr);
}

static int32_t
gutter_heading (const ScScene *scene)
{
  return has_gutter (scene) ? SC_GUTTER_HEADING : 0;
}

static void
draw_panes (cairo_t *cr, const ScImageExport *figure, double width)
{
  ScScene scene = figure->scene;

  cairo_translate (cr, 0, gutter_heading (&scene));
  cairo_rectangle (cr, 0, -gutter_heading (&scene), width,
                   figure->view.height + gutter_heading (&scene));
  cairo_clip (cr);
  sc_set_colour (cr, SC_BACKDROP, 1);
  cairo_paint (cr);
  for (ScSideId id = SC_SIDE_A; id <= (figure->is_split ? SC_SIDE_B : SC_SIDE_A); id++)
    {
      const double left = id == SC_SIDE_A ? 0 : figure->view.width + SC_SPLIT_GAP;

      scene.shown = figure->is_split ? (ScShown) id : SC_SHOW_BOTH;
      cairo_save (cr);
      cairo_translate (cr, left, 0);
      cairo_scale (cr, 1.0 / figure->scale, 1.0 / figure->scale);
      sc_scene_draw (&scene, &figure->view, figure->scale, cr);
      cairo_restore (cr);
      if (figure->is_split && scene.results[id] != NULL)
        sc_draw_side_caption (cr, id, &scene.results[id]->side, &figure->view, left);
    }
  if (figure->has_scale_bar)
    draw_scale_bar (cr, figure);
  cairo_translate (cr, panes_width (figure), 0);
  if (has_gutter (&scene))
    sc_paint_gutter (&scene, &figure->view, cr, SC_GUTTER_WIDTH, -SC_GUTTER_HEADING);
}

static double
measure_legend (const ScImageExport *figure, double width)
{
  cairo_surface_t *surface = cairo_image_surface_create (CAIRO_FORMAT_RGB24, 1, 1);
  cairo_t *cr = cairo_create (surface);
  const double height = draw_legend (cr, figure, 0, width);

  cairo_destroy (cr);
  cairo_surface_destroy (surface);
  return height;
}

static cairo_status_t
collect (void *bytes, const unsigned char *data, unsigned int length)
{
  g_byte_array_append (bytes, data, length);
  return CAIRO_STATUS_SUCCESS;
}

void
sc_image_export_crop (ScImageExport *figure)
{
  ScViewport *view = &figure->view;
  uint32_t width = 0, height = 0;

  sc_scene_size (&figure->scene, &width, &height);

  const ScPoint first = sc_picture_to_view (view, (ScPoint){ -0.5, -0.5 });
  const ScPoint last = sc_picture_to_view (view, (ScPoint){ width - 0.5, height - 0.5 });
  const ScPoint from = { fmax (first.x, 0), fmax (first.y, 0) };
  const ScPoint to = { fmin (last.x, view->width), fmin (last.y, view->height) };

  view->centre =
      sc_viewport_to_picture (view, (ScPoint){ (from.x + to.x) / 2, (from.y + to.y) / 2 });
  view->width = (int32_t) fmax (to.x - from.x, 1);
  view->height = (int32_t) fmax (to.y - from.y, 1);
}

void
sc_image_export_size (const ScImageExport *figure, int32_t *width, int32_t *height)
{
  *width = panes_width (figure) + (has_gutter (&figure->scene) ? SC_GUTTER_WIDTH : 0);
  if (!figure->lacks_caption || !figure->lacks_legend)
    *width = MAX (*width, LEAST_WIDTH);
  *height = (figure->lacks_caption ? 0 : HEAD) + gutter_heading (&figure->scene)
            + figure->view.height
            + (figure->lacks_legend ? 0 : (int32_t) measure_legend (figure, *width));
}

void
sc_image_export_draw (const ScImageExport *figure, cairo_t *cr)
{
  int32_t width = 0, height = 0;

  sc_image_export_size (figure, &width, &height);
  if (!figure->lacks_caption)
    {
      draw_head (cr, &figure->scene, width);
      cairo_translate (cr, 0, HEAD);
    }
  if (!figure->lacks_legend)
    draw_legend (cr, figure, gutter_heading (&figure->scene) + figure->view.height, width);
  draw_panes (cr, figure, width);
}

GBytes *
sc_draw_to_bytes (ScImageFormat format, int32_t width, int32_t height, int32_t scale,
                  void (*draw) (const void *data, cairo_t *cr), const void *data, GError **error)
{
  g_autoptr (GByteArray) bytes = g_byte_array_new ();
  cairo_surface_t *surface =
      format == SC_IMAGE_PNG
          ? cairo_image_surface_create (CAIRO_FORMAT_RGB24, width * scale, height * scale)
          : (format == SC_IMAGE_SVG
                 ? cairo_svg_surface_create_for_stream
                 : cairo_pdf_surface_create_for_stream) (collect, bytes, width, height);
  cairo_t *cr = cairo_create (surface);

  if (format == SC_IMAGE_PNG)
    cairo_scale (cr, scale, scale);
  sc_set_colour (cr, 0xffffff, 1);
  cairo_paint (cr);
  draw (data, cr);

  cairo_status_t status = cairo_status (cr);

  cairo_destroy (cr);
  if (format == SC_IMAGE_PNG && status == CAIRO_STATUS_SUCCESS)
    status = cairo_surface_write_to_png_stream (surface, collect, bytes);
  cairo_surface_finish (surface);
  status = status != CAIRO_STATUS_SUCCESS ? status : cairo_surface_status (surface);
  cairo_surface_destroy (surface);
  if (status == CAIRO_STATUS_SUCCESS)
    return g_byte_array_free_to_bytes (g_steal_pointer (&bytes));
  sc_fail (error, SC_ERROR_TOO_LARGE, _ ("cannot draw the picture: %s"),
           cairo_status_to_string (status));
  return NULL;
}

static void
draw_figure (const void *figure, cairo_t *cr)
{
  sc_image_export_draw (figure, cr);
}

GBytes *
sc_image_export_make (const ScImageExport *figure, ScImageFormat format, GError **error)
{
  int32_t width = 0, height = 0;

  sc_image_export_size (figure, &width, &height);
  return sc_draw_to_bytes (format, width, height, figure->scale, draw_figure, figure, error);
}
