#include "render/rings.h"

#include "core/ice.h"
#include "core/number.h"

#define AUTOMATIC_RINGS 4
#define ICE_RINGS 11
#define LABEL_MARGIN 26
#define BEAM_ARM 9

ScRings
sc_scene_rings (const ScScene *scene)
{
  const ScFrame *frame = scene->picture->frame;
  ScRings rings = { 0 };
  ScPanel panel;
  double farthest = 0;

  if (!sc_geometry_panel (scene->geometry, &panel))
    return rings;
  if (scene->rings.count > 0)
    return scene->rings;
  /* Out to the middle of the farthest edge. The frame's own geometry keeps them still during a
   * drag. */
  sc_geometry_panel (&frame->geometry, &panel);
  for (uint32_t edge = 0; edge < 4; edge++)
    farthest =
        fmax (farthest, sc_panel_inverse_d_squared (&panel, frame->width * (edge < 2 ? edge : 0.5),
                                                    frame->height * (edge < 2 ? 0.5 : edge - 2)));
  for (uint32_t i = 1; farthest > 0 && i <= AUTOMATIC_RINGS; i++)
    rings.d[rings.count++] = sc_round_to_digits (1.06 * AUTOMATIC_RINGS / (i * sqrt (farthest)), 2);
  return rings;
}

uint32_t
sc_scene_ice_rings (const ScScene *scene, double *rings)
{
  uint32_t count = 0;

  if (scene->layers & SC_LAYER_ALL_ICE)
    {
      memcpy (rings, sc_ice_rings (&count), ICE_RINGS * sizeof *rings);
      return ICE_RINGS;
    }
  for (; scene->ice != NULL && count < scene->ice->count; count++)
    rings[count] = scene->ice->rings[count].inverse_d_squared;
  return count;
}

ScPoint
sc_beam_position (const ScGeometry *geometry)
{
  ScPanel panel;
  ScPoint at = { geometry->beam_x_px - 0.5, geometry->beam_y_px - 0.5 };

  return !sc_geometry_panel (geometry, &panel) || sc_panel_ring_point (&panel, 0, 0, &at.x, &at.y)
             ? at
             : (ScPoint){ NAN, NAN };
}

static bool
is_within (const ScViewport *view, ScPoint at, double margin)
{
  return at.x >= margin && at.y >= margin && at.x <= view->width - margin
         && at.y <= view->height - margin;
}

ScPoint
sc_trace_ring (const ScPainter *painter, const ScPanel *panel, double inverse_d_squared,
               double azimuth)
{
  const ScFrame *frame = painter->scene->picture->frame;
  const ScViewport *view = &painter->view;
  const double radius = MAX (frame->width, frame->height) * view->zoom;
  /* Chords this short stay within a fifth of a screen pixel of the ring. */
  const uint32_t segments = (uint32_t) CLAMP (5 * sqrt (radius), 90, 20000);
  ScPoint label = { NAN, NAN };
  bool is_drawing = false;

  for (uint32_t i = 0; i <= segments; i++)
    {
      ScPoint at;
      const bool exists = sc_panel_ring_point (panel, inverse_d_squared,
                                               azimuth + 2 * G_PI * i / segments, &at.x, &at.y);
      const ScPoint shown = sc_viewport_to_view (view, at);
      const bool is_near = exists && is_within (view, shown, -2 * G_PI * radius / segments);

      if (is_near)
        (is_drawing ? cairo_line_to : cairo_move_to) (painter->cr, shown.x, shown.y);
      is_drawing = is_near;
      if (is_near && isnan (label.x) && is_within (view, shown, LABEL_MARGIN * painter->scale)
          && at.x >= 0 && at.y >= 0 && at.x < frame->width && at.y < frame->height)
        label = shown;
    }
  return label;
}

/* Ice is dashed, so that the ring itself still shows. */
static void
paint_ring (const ScPainter *painter, const ScPanel *panel, double inverse_d_squared,
            double azimuth, bool is_ice)
{
  const ScColourMap *colours = painter->scene->colours;
  char text[32];

  /* The ring ends at the frame's edge, but its label must stay whole. */
  cairo_save (painter->cr);
  sc_clip_to_frame (painter);

  const ScPoint label = sc_trace_ring (painter, panel, inverse_d_squared, azimuth);
  cairo_set_dash (painter->cr, (double[]){ 7.0 * painter->scale, 11.0 * painter->scale },
                  is_ice ? 2 : 0, 0);
  cairo_set_line_width (painter->cr, (is_ice ? 1.5 : 1) * painter->scale);
  sc_set_colour (painter->cr, is_ice ? SC_ICE_COLOUR : sc_ring_colour (colours), is_ice ? 1 : 0.6);
  cairo_stroke (painter->cr);
  cairo_restore (painter->cr);
  g_snprintf (text, sizeof text, _ ("%.3g Å"), 1 / sqrt (inverse_d_squared));
  if (!isnan (label.x))
    sc_draw_label (painter, text, (ScPoint){ label.x, label.y - 7 * painter->scale },
                   !is_ice             ? sc_ring_colour (colours)
                   : colours->is_light ? 0x006a80
                                       : SC_ICE_COLOUR);
}

static void
paint_beam (const ScPainter *painter)
{
  const ScPoint at =
      sc_viewport_to_view (&painter->view, sc_beam_position (painter->scene->geometry));
  const double arm = BEAM_ARM * painter->scale;

  if (!is_within (&painter->view, at, -arm))
    return;
  cairo_move_to (painter->cr, at.x - arm, at.y);
  cairo_line_to (painter->cr, at.x + arm, at.y);
  cairo_move_to (painter->cr, at.x, at.y - arm);
  cairo_line_to (painter->cr, at.x, at.y + arm);
  cairo_set_line_width (painter->cr, 1.5 * painter->scale);
  sc_set_colour (painter->cr, sc_ring_colour (painter->scene->colours), 1);
  cairo_stroke (painter->cr);
}

void
sc_paint_rings (const ScPainter *painter)
{
  const ScScene *scene = painter->scene;
  const ScRings rings = scene->layers & SC_LAYER_RINGS ? sc_scene_rings (scene) : (ScRings){ 0 };
  double ice[SC_MAX_ICE_RINGS];
  const uint32_t n_ice = sc_scene_ice_rings (scene, ice);
  ScPanel panel;

  if (scene->layers & SC_LAYER_RINGS)
    paint_beam (painter);
  if (rings.count + n_ice == 0 || !sc_geometry_panel (scene->geometry, &panel))
    return;
  for (uint32_t i = 0; i < rings.count; i++)
    paint_ring (painter, &panel, 1 / (rings.d[i] * rings.d[i]), -G_PI / 4, false);
  for (uint32_t i = 0; i < n_ice; i++)
    paint_ring (painter, &panel, ice[i], G_PI / 4 + (i % 3) * G_PI / 2 + 0.12 * i, true);
}
