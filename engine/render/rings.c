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
  ScSurface surface;
  double farthest = 0;

  if (!sc_geometry_surface (scene->geometry, &surface))
    return rings;
  if (scene->rings.count > 0)
    return scene->rings;
  /* Out to the middle of the farthest edge. The frame's own geometry keeps them still during a
   * drag. */
  sc_geometry_surface (&frame->geometry, &surface);
  for (uint32_t i = 0; i < 4 * sc_surface_panels (&surface); i++)
    {
      const ScRegion block = sc_surface_block (&surface, i / 4, frame->width, frame->height);
      const ScSurface flat = sc_surface_of_panel (&surface, i / 4);
      const uint32_t edge = i % 4;

      farthest = fmax (farthest,
                       sc_surface_inverse_d_squared (
                           &flat, block.left + (block.right - block.left) * (edge < 2 ? edge : 0.5),
                           block.top + (block.bottom - block.top) * (edge < 2 ? 0.5 : edge - 2)));
    }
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
  ScSurface surface;
  ScPoint at = { geometry->beam_x_px - 0.5, geometry->beam_y_px - 0.5 };

  return !sc_geometry_surface (geometry, &surface)
                 || sc_surface_ring_point (&surface, 0, 0, &at.x, &at.y)
             ? at
             : (ScPoint){ NAN, NAN };
}

static bool
is_within (const ScViewport *view, ScPoint at, double margin)
{
  return at.x >= margin && at.y >= margin && at.x <= view->width - margin
         && at.y <= view->height - margin;
}

/* Chords this short stay within a fifth of a screen pixel of the ring. */
static uint32_t
count_segments (const ScPainter *painter, double *radius)
{
  const ScFrame *frame = painter->scene->picture->frame;

  *radius = MAX (frame->width, frame->height) * painter->view.zoom;
  return (uint32_t) CLAMP (5 * sqrt (*radius), 90, 20000);
}

void
sc_trace_ring (const ScPainter *painter, const ScSurface *surface, double inverse_d_squared)
{
  const ScViewport *view = &painter->view;
  const ScSurface flat =
      sc_surface_of_panel (surface, view->only != NULL && surface->detector != NULL
                                        ? (uint32_t) (view->only - surface->detector->panels)
                                        : 0);
  double radius = 0;
  const uint32_t segments = count_segments (painter, &radius);
  bool is_drawing = false;

  for (uint32_t i = 0; i <= segments; i++)
    {
      ScPoint at;
      const bool exists =
          sc_surface_ring_point (&flat, inverse_d_squared, 2 * G_PI * i / segments, &at.x, &at.y);
      const ScPoint shown = sc_viewport_to_view (view, at);
      const bool is_near = exists && is_within (view, shown, -2 * G_PI * radius / segments);

      if (is_near)
        (is_drawing ? cairo_line_to : cairo_move_to) (painter->cr, shown.x, shown.y);
      is_drawing = is_near;
    }
}

/* The first place from @azimuth on where the ring is on a panel, and well in view. */
static ScPoint
place_label (const ScPainter *painter, const ScSurface *surface, double inverse_d_squared,
             double azimuth)
{
  const ScFrame *frame = painter->scene->picture->frame;
  const uint32_t segments = count_segments (painter, &(double){ 0 });

  for (uint32_t i = 0; i < segments; i++)
    for (uint32_t panel = 0; panel < sc_surface_panels (surface); panel++)
      {
        const ScSurface flat = sc_surface_of_panel (surface, panel);
        ScPoint at;

        if (sc_surface_ring_point (&flat, inverse_d_squared, azimuth + 2 * G_PI * i / segments,
                                   &at.x, &at.y)
            && sc_region_holds (sc_surface_block (surface, panel, frame->width, frame->height),
                                at.x, at.y)
            && is_within (&painter->view, sc_viewport_to_view (&painter->view, at),
                          LABEL_MARGIN * painter->scale))
          return sc_viewport_to_view (&painter->view, at);
      }
  return (ScPoint){ NAN, NAN };
}

/* Ice is dashed, so that the ring itself still shows. */
static void
paint_ring (const ScPainter *painter, const ScSurface *surface, double inverse_d_squared,
            G_GNUC_UNUSED double azimuth, bool is_ice)
{
  sc_trace_ring (painter, surface, inverse_d_squared);
  cairo_set_dash (painter->cr, (double[]){ 7.0 * painter->scale, 11.0 * painter->scale },
                  is_ice ? 2 : 0, 0);
  cairo_set_line_width (painter->cr, (is_ice ? 1.5 : 1) * painter->scale);
  sc_set_colour (painter->cr, is_ice ? SC_ICE_COLOUR : sc_ring_colour (painter->scene->colours),
                 is_ice ? 1 : 0.6);
  cairo_stroke (painter->cr);
}

static void
label_ring (const ScPainter *painter, const ScSurface *surface, double inverse_d_squared,
            double azimuth, bool is_ice)
{
  const ScColourMap *colours = painter->scene->colours;
  const ScPoint label = place_label (painter, surface, inverse_d_squared, azimuth);
  const uint32_t ice_colour = colours->is_light ? 0x006a80 : SC_ICE_COLOUR;
  char text[32];

  g_snprintf (text, sizeof text, _ ("%.3g Å"), 1 / sqrt (inverse_d_squared));
  if (!isnan (label.x))
    sc_draw_label (painter, text, (ScPoint){ label.x, label.y - 7 * painter->scale },
                   is_ice ? ice_colour : sc_ring_colour (colours));
}

static void
paint_beam (const ScPainter *painter)
{
  const ScGeometry *geometry = painter->scene->geometry;
  const ScPoint beam = sc_beam_position (geometry);
  const ScPoint at =
      sc_picture_to_view (&painter->view, painter->view.arrangement != NULL ? sc_panel_to_picture (
                                              painter->view.arrangement, geometry->beam_panel, beam)
                                                                            : beam);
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

static void
for_each_ring (const ScPainter *painter,
               void (*act) (const ScPainter *, const ScSurface *, double, double, bool))
{
  const ScScene *scene = painter->scene;
  const ScRings rings = scene->layers & SC_LAYER_RINGS ? sc_scene_rings (scene) : (ScRings){ 0 };
  double ice[SC_MAX_ICE_RINGS];
  const uint32_t n_ice = sc_scene_ice_rings (scene, ice);
  ScSurface surface;

  if (rings.count + n_ice == 0 || !sc_geometry_surface (scene->geometry, &surface))
    return;
  for (uint32_t i = 0; i < rings.count; i++)
    act (painter, &surface, 1 / (rings.d[i] * rings.d[i]), -G_PI / 4, false);
  for (uint32_t i = 0; i < n_ice; i++)
    act (painter, &surface, ice[i], G_PI / 4 + (i % 3) * G_PI / 2 + 0.12 * i, true);
}

void
sc_paint_rings (const ScPainter *painter)
{
  sc_clip_to_frame (painter);
  for_each_ring (painter, paint_ring);
}

void
sc_paint_ring_labels (const ScPainter *painter)
{
  if (painter->scene->layers & SC_LAYER_RINGS)
    paint_beam (painter);
  for_each_ring (painter, label_ring);
}
