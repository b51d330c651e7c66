#include "render/event-scene.h"

#include "core/number.h"
#include "render/strokes.h"

#define FARTHEST_MM 30000
#define PAPER 0xffffffU
#define POINT_COLOUR 0x3d3846U
#define HELIX_COLOUR 0x1a1a1aU
/* More agreeing seeds than this only make a blot, so they are thinned. */
#define MOST_AGREEING 20000
#define MOST_DIFFERING 20000
#define MOST_MARKS 600
#define HELIX_STEPS 200

typedef struct
{
  const ScEventScene *scene;
  ScPlane plane;
  ScPainter painter;
  ScPoint origin; /* of the coordinates, in the view */
} Sheet;

static ScPoint
origin_of (const ScEvent *event, ScPlane plane)
{
  const double r = ceil (fmin (event->r_reach * 1.03, FARTHEST_MM)) + 1;

  return (ScPoint){ plane == SC_PLANE_XY ? r : ceil (fmin (event->z_reach * 1.03, FARTHEST_MM)) + 1,
                    r };
}

void
sc_plane_size (const ScEvent *event, ScPlane plane, uint32_t *width, uint32_t *height)
{
  const ScPoint origin = origin_of (event, plane);

  *width = 2 * (uint32_t) origin.x + 1;
  *height = (plane == SC_PLANE_XY ? 2 : 1) * (uint32_t) origin.y + 1;
}

static ScPoint
project (ScPlane plane, ScPoint origin, double zoom, const ScSpacePoint *p)
{
  return plane == SC_PLANE_XY
             ? (ScPoint){ origin.x + zoom * p->x, origin.y - zoom * p->y }
             : (ScPoint){ origin.x + zoom * p->z,
                          origin.y - zoom * sqrt ((double) p->x * p->x + (double) p->y * p->y) };
}

ScPoint
sc_plane_place (const ScEvent *event, ScPlane plane, const ScSpacePoint *point)
{
  return project (plane, origin_of (event, plane), 1, point);
}

ScPoint
sc_plane_coordinates (const ScEvent *event, ScPlane plane, ScPoint place)
{
  return (ScPoint){ place.x - origin_of (event, plane).x, origin_of (event, plane).y - place.y };
}

static ScPoint
in_view (const Sheet *self, uint32_t index)
{
  return project (self->plane, self->origin, self->painter.view.zoom,
                  &self->scene->event->points[index]);
}

static bool
is_near (const Sheet *self, ScPoint at, double margin)
{
  return at.x > -margin && at.y > -margin && at.x < self->painter.view.width + margin
         && at.y < self->painter.view.height + margin;
}

/* Whether the box round its points meets the view. */
static bool
shows (const Sheet *self, const ScSeed *seed)
{
  const ScPoint b = in_view (self, seed->middle);

  if (is_near (self, b, 0))
    return true;

  const ScPoint a = in_view (self, seed->bottom);
  const ScPoint c = in_view (self, seed->top);

  return MAX (MAX (a.x, b.x), c.x) >= 0 && MAX (MAX (a.y, b.y), c.y) >= 0
         && MIN (MIN (a.x, b.x), c.x) <= self->painter.view.width
         && MIN (MIN (a.y, b.y), c.y) <= self->painter.view.height;
}

/* The seeds to draw, either those that agree or the others. Each is listed with its ScMatch. */
static GArray *
list_seeds (const Sheet *self, bool differing)
{
  const ScEventScene *scene = self->scene;
  GArray *list = g_array_new (FALSE, FALSE, sizeof (ScSeedDifference));

  for (uint32_t id = 0;
       id < SC_N_SIDES && (scene->layers & (differing ? SC_LAYER_DIFFERENCES : SC_LAYER_AGREEING));
       id++)
    {
      const ScSeeding *seeding = scene->seedings[id];
      const bool repeats =
          scene->shown == SC_SHOW_BOTH && id == SC_SIDE_B && scene->seedings[SC_SIDE_A] != NULL;

      for (uint32_t i = 0; seeding != NULL && (scene->shown == SC_SHOW_BOTH || scene->shown == id)
                           && i < seeding->n_seeds;
           i++)
        {
          const ScMatch kind =
              scene->comparison != NULL ? scene->comparison->matches[id][i] : SC_MATCH_SAME;

          if ((kind != SC_MATCH_SAME) == differing && (!repeats || kind == SC_MATCH_ONLY_B)
              && shows (self, &seeding->seeds[i]))
            g_array_append_vals (list, &(ScSeedDifference){ kind, seeding->seeds[i] }, 1);
        }
    }
  return list;
}

/* Returns the step by which they were thinned. */
static uint32_t
stroke_seeds (const Sheet *self, const GArray *list, uint32_t most, double opacity, int32_t width)
{
  const uint32_t step = list->len / most + 1;

  for (guint i = 0; i < list->len; i += step)
    {
      const ScSeedDifference *own = &g_array_index (list, ScSeedDifference, i);
      const ScPen pen = { sc_match_colour (own->kind, sc_colour_maps), (uint32_t) (256 * opacity),
                          width };

      sc_stroke (&self->painter, pen, in_view (self, own->seed.bottom),
                 in_view (self, own->seed.middle));
      sc_stroke (&self->painter, pen, in_view (self, own->seed.middle),
                 in_view (self, own->seed.top));
    }
  return step;
}

static void
dot_points (const Sheet *self)
{
  const ScViewport *view = &self->painter.view;
  const int32_t scale = self->painter.scale;
  const ScPen pen = { POINT_COLOUR, view->zoom < 3 * scale ? 110 : 256,
                      view->zoom < 3 * scale    ? scale
                      : view->zoom < 12 * scale ? 2 * scale
                                                : 4 * scale };

  for (uint32_t i = 0; i < self->scene->event->count; i++)
    sc_dot_at (&self->painter, pen, in_view (self, i));
}

static void
draw_helix (const Sheet *self, const ScSeeding *seeding, const ScSeed *seed)
{
  const ScTrack track = sc_seed_track (seeding, seed);
  const ScFit fit = sc_fit_track (&track, self->scene->method);
  const double phi = fit.perigee.par[0];
  const double curvature = fit.charge * track.field / fit.perigee.par[2] / 10;
  const double length = fmin (1.3 * self->scene->event->r_reach, G_PI / fabs (curvature));
  const double tip = 10 * fit.perigee.par[1];
  const ScPoint start = { tip * sin (phi) + sc_settings_get (&seeding->side.settings, "beam_x"),
                          -tip * cos (phi) + sc_settings_get (&seeding->side.settings, "beam_y") };
  ScPoint before = { NAN, NAN };

  for (uint32_t i = 0; !sc_fit_failed (&fit) && i <= HELIX_STEPS; i++)
    {
      const double s = length * i / HELIX_STEPS;
      const ScSpacePoint on = {
        .x = (float) (start.x + (sin (phi) - sin (phi - curvature * s)) / curvature),
        .y = (float) (start.y + (cos (phi - curvature * s) - cos (phi)) / curvature),
        .z = (float) (10 * fit.line[1] + s * fit.line[0])
      };
      const ScPoint at = project (self->plane, self->origin, self->painter.view.zoom, &on);

      if (is_near (self, at, 1e5) && is_near (self, before, 1e5))
        {
          cairo_move_to (self->painter.cr, before.x, before.y);
          cairo_line_to (self->painter.cr, at.x, at.y);
        }
      before = at;
    }
}

static void
draw_selected (const Sheet *self)
{
  const ScEventScene *scene = self->scene;
  const ScSeeding *seeding = scene->seedings[scene->seedings[SC_SIDE_A] == NULL];
  cairo_t *cr = self->painter.cr;

  if (scene->selected == NULL || seeding == NULL)
    return;

  const uint32_t indexes[] = { scene->selected->bottom, scene->selected->middle,
                               scene->selected->top };

  draw_helix (self, seeding, scene->selected);
  for (size_t i = 0; i < G_N_ELEMENTS (indexes); i++)
    if (is_near (self, in_view (self, indexes[i]), 20))
      {
        cairo_new_sub_path (cr);
        cairo_arc (cr, in_view (self, indexes[i]).x, in_view (self, indexes[i]).y,
                   4.0 * self->painter.scale, 0, 2 * G_PI);
      }
  cairo_set_line_cap (cr, CAIRO_LINE_CAP_ROUND);
  cairo_set_line_width (cr, 4.5 * self->painter.scale);
  sc_set_colour (cr, PAPER, 1);
  cairo_stroke_preserve (cr);
  cairo_set_line_width (cr, 1.8 * self->painter.scale);
  sc_set_colour (cr, HELIX_COLOUR, 1);
  cairo_stroke (cr);
}

/* The plane's name, and a bar of a round length. */
static void
draw_scale (const Sheet *self, uint32_t thinning)
{
  const ScPainter *painter = &self->painter;
  const double unit = painter->scale;
  const double room = 120 * unit / painter->view.zoom;
  const double decade = pow (10, floor (log10 (room)));
  const double length = decade * (room >= 5 * decade ? 5 : room >= 2 * decade ? 2 : 1);
  const double y = 22 * unit;
  g_autofree char *bar =
      g_strdup_printf (self->plane == SC_PLANE_XY ? _ ("x–y · %g mm") : _ ("r–z · %g mm"), length);
  g_autofree char *note =
      g_strdup_printf (_ ("One seed in %u is drawn; zoom in for more"), thinning);

  sc_set_colour (painter->cr, POINT_COLOUR, 1);
  cairo_rectangle (painter->cr, 120 * unit - length * painter->view.zoom / 2, y,
                   length * painter->view.zoom, 2 * unit);
  cairo_fill (painter->cr);
  sc_draw_label (painter, bar, (ScPoint){ 120 * unit, y + 3 * unit }, POINT_COLOUR);
  if (thinning > 1)
    sc_draw_label (painter, note, (ScPoint){ painter->view.width / 2.0, 2 * unit }, POINT_COLOUR);
}

static void
paint (const Sheet *self)
{
  const ScPainter *painter = &self->painter;
  g_autoptr (GArray) agreeing = list_seeds (self, false);
  g_autoptr (GArray) differing = list_seeds (self, true);
  /* The more there are, the paler each is. */
  const double opacity = CLAMP (0.25 * painter->view.zoom / painter->scale * 500
                                    / MIN (agreeing->len + 1, MOST_AGREEING),
                                0.02, 0.6);
  const uint32_t thinning = stroke_seeds (self, agreeing, MOST_AGREEING, opacity, painter->scale);

  dot_points (self);

  const uint32_t step = stroke_seeds (self, differing, MOST_DIFFERING,
                                      differing->len > MOST_MARKS ? 0.4 : 1, painter->scale);

  cairo_surface_mark_dirty (cairo_get_target (painter->cr));
  for (guint i = 0; differing->len <= MOST_MARKS && i < differing->len; i++)
    {
      const ScSeedDifference *own = &g_array_index (differing, ScSeedDifference, i);

      if (is_near (self, in_view (self, own->seed.middle), 20))
        sc_draw_mark (painter->cr, own->kind, sc_colour_maps, in_view (self, own->seed.middle),
                      3.0 * painter->scale, 0.7 * painter->scale);
    }
  draw_selected (self);
  draw_scale (self, MAX (thinning, step));
}

void
sc_event_scene_paint (const ScEventScene *scene, ScPlane plane, const ScViewport *view,
                      int32_t scale, cairo_surface_t *surface, int32_t left)
{
  const ScScene look = { .colours = sc_colour_maps };
  Sheet self = { scene,
                 plane,
                 { .scene = &look,
                   .view = sc_viewport_scaled (view, scale),
                   .scale = scale,
                   .cr = cairo_create (surface) },
                 { 0, 0 } };
  ScPainter *painter = &self.painter;

  painter->view.width = MIN (painter->view.width, cairo_image_surface_get_width (surface) - left);
  painter->view.height = MIN (painter->view.height, cairo_image_surface_get_height (surface));
  painter->pixels = (uint32_t *) cairo_image_surface_get_data (surface) + left;
  painter->stride = (size_t) cairo_image_surface_get_stride (surface) / sizeof (uint32_t);
  self.origin = sc_viewport_to_view (&painter->view, origin_of (scene->event, plane));
  cairo_translate (painter->cr, left, 0);
  cairo_rectangle (painter->cr, 0, 0, painter->view.width, painter->view.height);
  cairo_clip (painter->cr);
  sc_set_colour (painter->cr, PAPER, 1);
  cairo_paint (painter->cr);
  cairo_surface_flush (surface);
  paint (&self);
  cairo_destroy (painter->cr);
}

static double
distance_to_segment (ScPoint at, ScPoint a, ScPoint b)
{
  const ScPoint along = { b.x - a.x, b.y - a.y };
  const double share = fmin (fmax (((at.x - a.x) * along.x + (at.y - a.y) * along.y)
                                       / (along.x * along.x + along.y * along.y),
                                   0),
                             1);

  return hypot (a.x + share * along.x - at.x, a.y + share * along.y - at.y);
}

const ScSeed *
sc_event_scene_pick (const ScEventScene *scene, ScPlane plane, ScPoint place, double reach)
{
  const Sheet sheet = { scene, plane, { .view.zoom = 1 }, origin_of (scene->event, plane) };
  const ScSeed *best = NULL;
  double least = INFINITY;

  for (uint32_t id = 0; id < SC_N_SIDES; id++)
    for (uint32_t i = 0; scene->seedings[id] != NULL && i < scene->seedings[id]->n_seeds; i++)
      {
        const ScSeed *seed = &scene->seedings[id]->seeds[i];
        const ScPoint middle = in_view (&sheet, seed->middle);
        const double away =
            fmin (distance_to_segment (place, in_view (&sheet, seed->bottom), middle),
                  distance_to_segment (place, middle, in_view (&sheet, seed->top)));
        const bool differs =
            scene->comparison != NULL && scene->comparison->matches[id][i] != SC_MATCH_SAME;

        if (away <= reach && (scene->layers & (differs ? SC_LAYER_DIFFERENCES : SC_LAYER_AGREEING))
            && away - differs * reach < least)
          {
            least = away - differs * reach;
            best = seed;
          }
      }
  return best;
}
