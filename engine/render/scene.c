#include "render/scene.h"

#define CAPTION_SIZE 13

bool
sc_scene_equal (const ScScene *a, const ScScene *b)
{
  const bool same_selection =
      isnan (a->selected.x) ? isnan (b->selected.x)
                            : a->selected.x == b->selected.x && a->selected.y == b->selected.y;

  return a->picture == b->picture && a->map == b->map && a->focus.on == b->focus.on
         && a->focus.wave == b->focus.wave && a->focus.step == b->focus.step
         && a->results[SC_SIDE_A] == b->results[SC_SIDE_A]
         && a->results[SC_SIDE_B] == b->results[SC_SIDE_B] && a->comparison == b->comparison
         && a->colours == b->colours && a->contrast.low == b->contrast.low
         && a->contrast.high == b->contrast.high && a->layers == b->layers && a->shown == b->shown
         && a->rejected == b->rejected && a->ice == b->ice && same_selection;
}

const ScResult *
sc_scene_single_result (const ScScene *scene)
{
  if (scene->shown != SC_SHOW_BOTH)
    return scene->results[scene->shown];
  return scene->results[SC_SIDE_A] != NULL ? scene->results[SC_SIDE_A] : scene->results[SC_SIDE_B];
}

const ScResult *
sc_scene_wave_result (const ScScene *scene)
{
  for (int32_t side = SC_SIDE_B; side >= SC_SIDE_A; side--)
    if (scene->results[side] != NULL && scene->results[side]->partition.waves > 0)
      return scene->results[side];
  return NULL;
}

/* Four ticks, which leave the place itself clear. */
static void
paint_selection (const ScPainter *painter)
{
  const ScPoint at = sc_viewport_to_view (&painter->view, painter->scene->selected);
  const double gap = fmax (14.0 * painter->scale, 3.5 * painter->view.zoom);
  const double end = gap + 14.0 * painter->scale;
  const ScPoint directions[] = { { 1, 1 }, { -1, 1 }, { 1, -1 }, { -1, -1 } };

  if (isnan (at.x))
    return;
  for (size_t i = 0; i < G_N_ELEMENTS (directions); i++)
    {
      cairo_move_to (painter->cr, at.x + gap * directions[i].x, at.y + gap * directions[i].y);
      cairo_line_to (painter->cr, at.x + end * directions[i].x, at.y + end * directions[i].y);
    }
  sc_set_colour (painter->cr, 0xffffff, 1);
  cairo_set_line_width (painter->cr, 5.0 * painter->scale);
  cairo_stroke_preserve (painter->cr);
  sc_set_colour (painter->cr, 0x000000, 1);
  cairo_set_line_width (painter->cr, 2.0 * painter->scale);
  cairo_stroke (painter->cr);
}

static void
paint_map_title (const ScPainter *painter)
{
  const double height = (double) painter->view.height / painter->scale;

  cairo_scale (painter->cr, painter->scale, painter->scale);
  if (painter->scene->map != NULL)
    sc_draw_caption (painter->cr, painter->scene->map_title,
                     (ScPoint){ 8, height - CAPTION_SIZE - 20 });
}

void
sc_scene_paint (const ScScene *scene, const ScViewport *view, int32_t scale,
                cairo_surface_t *surface, int32_t left)
{
  static void (*const layers[]) (const ScPainter *) = {
    sc_paint_image,   sc_paint_waves,  sc_paint_strong_pixels, sc_paint_marks,  sc_paint_ice,
    sc_paint_reasons, sc_paint_values, sc_paint_wave_focus,    paint_selection, paint_map_title
  };
  const int stride = cairo_image_surface_get_stride (surface);
  ScPainter painter = {
    .scene = scene,
    .view = sc_viewport_scaled (view, scale),
    .scale = scale,
    .pixels = (uint32_t *) cairo_image_surface_get_data (surface) + left,
    .stride = (size_t) stride / sizeof (uint32_t),
  };

  cairo_surface_flush (surface);

  cairo_surface_t *part =
      cairo_image_surface_create_for_data ((uint8_t *) painter.pixels, CAIRO_FORMAT_RGB24,
                                           painter.view.width, painter.view.height, stride);
  painter.cr = cairo_create (part);
  /* Layers write pixels directly as well as through cairo. */
  for (size_t i = 0; i < G_N_ELEMENTS (layers); i++)
    {
      cairo_save (painter.cr);
      layers[i](&painter);
      cairo_restore (painter.cr);
      cairo_surface_flush (part);
      cairo_surface_mark_dirty (part);
    }
  cairo_destroy (painter.cr);
  cairo_surface_destroy (part);
  cairo_surface_mark_dirty (surface);
}

void
sc_draw_caption (cairo_t *cr, const char *text, ScPoint at)
{
  cairo_text_extents_t extents;

  cairo_select_font_face (cr, "sans-serif", CAIRO_FONT_SLANT_NORMAL, CAIRO_FONT_WEIGHT_BOLD);
  cairo_set_font_size (cr, CAPTION_SIZE);
  cairo_text_extents (cr, text, &extents);
  sc_set_colour (cr, SC_BACKDROP, 0.88);
  cairo_rectangle (cr, at.x, at.y, extents.x_advance + 16, CAPTION_SIZE + 12);
  cairo_fill (cr);
  sc_set_colour (cr, 0xffffff, 1);
  cairo_move_to (cr, at.x + 8, at.y + CAPTION_SIZE + 4);
  cairo_show_text (cr, text);
}
