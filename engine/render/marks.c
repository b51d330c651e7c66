/* Hollow marks on spots. Each shape and size is drawn once and then stamped, which is many times
 * faster than stroking 100,000 paths. */
#include "render/scene.h"

#define MAX_STAMP_RADIUS 40
#define STAMP_MARGIN 5

/* Above these numbers of marks of a kind in view, they shrink so that the image still shows. */
#define BUSY 400
#define CROWD 6000
/* Agreeing marks take this share of the distance between them, and once that makes them dots, only
 * one in a square of this many screen pixels is drawn. */
#define SHARE_OF_SPACING 0.15
#define THINNED_SIDE 8

typedef struct
{
  int16_t x, y;
  uint32_t argb; /* premultiplied */
} Dot;

typedef struct
{
  const ScPainter *painter;
  GArray *stamps[SC_N_MARKS][MAX_STAMP_RADIUS + 1];
  uint8_t *taken;   /* for each 2 × 2 screen pixels, the kinds of mark centred there */
  uint32_t visible; /* marks of the kind being drawn, counted up to just past CROWD */
  double spacing;   /* between them, were they spread evenly over what shows of the frame */
  bool minor;
} Marker;

static void
trace_shape (cairo_t *cr, ScMatch match, ScPoint at, double r)
{
  static const ScPoint shapes[SC_N_MARKS][4] = {
    [SC_MARK_REJECTED] = { { -0.8, -0.8 }, { 0.8, -0.8 }, { 0.8, 0.8 }, { -0.8, 0.8 } },
    [SC_MATCH_CHANGED] = { { 0, -1.4 }, { 1.25, 0.85 }, { -1.25, 0.85 }, { 0, -1.4 } },
    [SC_MATCH_ONLY_A] = { { -1, -1 }, { 1, -1 }, { 1, 1 }, { -1, 1 } },
    [SC_MATCH_ONLY_B] = { { 0, -1.3 }, { 1.3, 0 }, { 0, 1.3 }, { -1.3, 0 } },
    [SC_MATCH_PIXELS] = { { 0, -1 }, { 1, 0 }, { 0, 1 }, { -1, 0 } },
  };

  cairo_new_path (cr);
  if (match == SC_MATCH_SAME || match == SC_MARK_OFF_LATTICE)
    {
      cairo_arc (cr, at.x, at.y, r, G_PI_4, G_PI_4 + 2 * G_PI);
      if (match == SC_MARK_OFF_LATTICE)
        cairo_rel_line_to (cr, MIN (r, 4), MIN (r, 4));
      return;
    }
  for (size_t i = 0; i < 4; i++)
    {
      const ScPoint corner = shapes[match][i];

      /* Stray pixels and rejected spots get an open cross. */
      if (match >= SC_MATCH_PIXELS)
        cairo_move_to (cr, at.x + 0.45 * r * corner.x, at.y + 0.45 * r * corner.y);
      cairo_line_to (cr, at.x + r * corner.x, at.y + r * corner.y);
    }
  if (match < SC_MATCH_PIXELS)
    cairo_close_path (cr);
}

void
sc_draw_mark (cairo_t *cr, ScMatch match, const ScColourMap *colours, ScPoint at, double radius,
              double scale)
{
  const bool loud = match != SC_MATCH_SAME && match != SC_MARK_OFF_LATTICE && radius > 3 * scale;

  trace_shape (cr, match, at, radius);
  cairo_set_line_join (cr, CAIRO_LINE_JOIN_ROUND);
  if (loud)
    {
      sc_set_colour (cr, colours->is_light ? 0xffffff : 0x000000, 0.75);
      cairo_set_line_width (cr, (radius > 4 * scale ? 4 : 2.5) * scale);
      cairo_stroke_preserve (cr);
    }
  sc_set_colour (cr, sc_match_colour (match, colours), loud ? 1 : 0.85);
  if (loud)
    cairo_set_line_width (cr, (radius > 4 * scale ? 2 : 1.5) * scale);
  else
    cairo_set_line_width (cr, (radius > 6 * scale ? 1.5 : 1) * scale);
  cairo_stroke (cr);
}

static GArray *
make_stamp (const ScPainter *painter, ScMatch match, int32_t radius)
{
  const int32_t reach = radius * 3 / 2 + STAMP_MARGIN * painter->scale;
  cairo_surface_t *surface =
      cairo_image_surface_create (CAIRO_FORMAT_ARGB32, 2 * reach + 1, 2 * reach + 1);
  cairo_t *cr = cairo_create (surface);
  GArray *dots = g_array_new (FALSE, FALSE, sizeof (Dot));

  sc_draw_mark (cr, match, painter->scene->colours, (ScPoint){ reach + 0.5, reach + 0.5 }, radius,
                painter->scale);
  cairo_destroy (cr);
  cairo_surface_flush (surface);
  for (int32_t y = -reach; y <= reach; y++)
    {
      const uint32_t *row =
          (const uint32_t *) (cairo_image_surface_get_data (surface)
                              + (ptrdiff_t) (y + reach) * cairo_image_surface_get_stride (surface));

      for (int32_t x = -reach; x <= reach; x++)
        {
          const Dot dot = { (int16_t) x, (int16_t) y, row[x + reach] };

          if (dot.argb >> 24 > 8)
            g_array_append_val (dots, dot);
        }
    }
  cairo_surface_destroy (surface);
  return dots;
}

static void
stamp (const ScPainter *painter, const GArray *dots, int32_t x, int32_t y)
{
  for (uint32_t i = 0; i < dots->len; i++)
    {
      const Dot dot = g_array_index (dots, Dot, i);
      const uint32_t column = (uint32_t) (x + dot.x);
      const uint32_t row = (uint32_t) (y + dot.y);

      if (column >= (uint32_t) painter->view.width || row >= (uint32_t) painter->view.height)
        continue;

      uint32_t *pixel = &painter->pixels[row * painter->stride + column];
      const uint32_t keep = 256 - (dot.argb >> 24);
      *pixel = (dot.argb & 0xffffff) + ((*pixel & 0xff00ff) * keep >> 8 & 0xff00ff)
               + ((*pixel & 0xff00) * keep >> 8 & 0xff00);
    }
}

static bool
in_view (const ScViewport *view, ScPoint at, double margin)
{
  return at.x >= -margin && at.y >= -margin && at.x < view->width + margin
         && at.y < view->height + margin;
}

static double
least_radius (const Marker *marker, ScMatch match)
{
  if (match == SC_MATCH_SAME || match == SC_MARK_OFF_LATTICE)
    return CLAMP (SHARE_OF_SPACING * marker->spacing, match == SC_MATCH_SAME ? 1 : 3, 5);
  if (marker->minor || marker->visible > CROWD)
    return 3;
  if (marker->visible > BUSY)
    return 4;
  return match >= SC_MATCH_PIXELS || marker->visible > BUSY / 8 ? 5 : 7;
}

/* @extent is the spot's size in frame pixels. */
static void
mark (Marker *marker, ScMatch match, ScPoint position, double extent)
{
  const ScPainter *painter = marker->painter;
  const ScPoint at = sc_viewport_to_view (&painter->view, position);
  const double least = least_radius (marker, match) * painter->scale;
  const double fitting = (0.6 * MIN (extent, 40) + 1.2) * painter->view.zoom;
  const double radius = MAX (least, fitting);

  if (!in_view (&painter->view, at, 1.5 * radius))
    return;
  if (in_view (&painter->view, at, 0))
    {
      /* In a crowd, a mark that would all but cover another adds nothing. */
      const bool thins = match == SC_MATCH_SAME && marker->spacing < THINNED_SIDE;
      const int32_t coarse =
          thins ? -THINNED_SIDE / 2 * painter->scale : -1 - (marker->visible > CROWD);
      uint8_t *taken = &marker->taken[((int32_t) at.y / 2 & coarse) * (painter->view.width / 2 + 1)
                                      + ((int32_t) at.x / 2 & coarse)];

      if (*taken >> match & 1)
        return;
      *taken |= (uint8_t) (1U << match);
    }
  if (radius > MAX_STAMP_RADIUS || painter->is_vector)
    {
      sc_draw_mark (painter->cr, match, painter->scene->colours, at, radius, painter->scale);
      return;
    }

  GArray **dots = &marker->stamps[match][(size_t) radius];
  if (*dots == NULL)
    *dots = make_stamp (painter, match, (int32_t) radius);
  stamp (painter, *dots, (int32_t) floor (at.x), (int32_t) floor (at.y));
}

/* Nearly any change of settings moves the edge of every spot, so in a trial that is no difference.
 */
static ScMatch
match_of (const ScScene *scene, const uint8_t *matches, uint32_t spot)
{
  return matches == NULL || (scene->is_trial && matches[spot] == SC_MATCH_CHANGED) ? SC_MATCH_SAME
                                                                                   : matches[spot];
}

/* Marks either the agreeing spots of one side or the others. */
static void
mark_spots (Marker *marker, const ScSpotList *list, const uint8_t *matches, bool agreeing)
{
  const ScScene *scene = marker->painter->scene;
  const ScViewport *view = &marker->painter->view;
  const ScFrame *frame = scene->picture->frame;
  uint32_t visible = 0;

  for (uint32_t i = 0; i < list->n_spots; i++)
    visible +=
        (match_of (scene, matches, i) == SC_MATCH_SAME) == agreeing
        && in_view (view,
                    sc_viewport_to_view (view, (ScPoint){ list->spots[i].x, list->spots[i].y }), 0);
  marker->visible = visible;
  marker->spacing = sqrt (fmin (view->width, frame->width * view->zoom)
                          * fmin (view->height, frame->height * view->zoom) / MAX (visible, 1))
                    / marker->painter->scale;
  for (uint32_t i = 0; i < list->n_spots; i++)
    {
      const ScSpot *spot = &list->spots[i];
      const ScMatch match = match_of (scene, matches, i);

      const bool is_off = scene->off_lattice != NULL && !scene->off_lattice->on_any[i];

      if ((match == SC_MATCH_SAME) == agreeing)
        mark (marker, is_off ? SC_MARK_OFF_LATTICE : match, (ScPoint){ spot->x, spot->y },
              MAX (spot->right - spot->left, spot->bottom - spot->top));
    }
}

/* Between two settings, what matters is which spots come and go. */
static bool
is_minor (const ScComparison *comparison, const ScDifference *difference)
{
  return comparison->is_tuning
         && (difference->kind == SC_MATCH_CHANGED || difference->kind == SC_MATCH_PIXELS);
}

/* Backwards, so that spots lie over stray pixels. */
static void
mark_differences (Marker *marker, const ScComparison *comparison, bool minor)
{
  const ScViewport *view = &marker->painter->view;
  uint32_t visible = 0;

  for (const ScDifference *d = comparison->differences;
       d < comparison->differences + comparison->n_differences && visible <= CROWD; d++)
    visible += is_minor (comparison, d) == minor
               && in_view (view, sc_viewport_to_view (view, (ScPoint){ d->x, d->y }), 0);
  marker->visible = visible;
  marker->minor = minor;
  for (uint32_t i = comparison->n_differences; i-- > 0;)
    {
      const ScDifference *difference = &comparison->differences[i];
      const uint32_t pixels = MAX (difference->pixels[SC_SIDE_A], difference->pixels[SC_SIDE_B]);

      if (is_minor (comparison, difference) == minor
          && !(minor && difference->kind == SC_MATCH_PIXELS))
        mark (marker, difference->kind, (ScPoint){ difference->x, difference->y },
              1.3 * sqrt (pixels));
    }
}

static void
mark_rejected (Marker *marker, const ScFunnel *funnel)
{
  const ScViewport *view = &marker->painter->view;
  const ScSpotList *list = &funnel->components;

  marker->visible = 0;
  for (uint32_t i = 0; i < list->n_spots && marker->visible <= CROWD; i++)
    marker->visible +=
        funnel->fates[i] != SC_FATE_KEPT
        && in_view (view,
                    sc_viewport_to_view (view, (ScPoint){ list->spots[i].x, list->spots[i].y }), 0);
  for (uint32_t i = 0; i < list->n_spots; i++)
    if (funnel->fates[i] != SC_FATE_KEPT)
      mark (marker, SC_MARK_REJECTED, (ScPoint){ list->spots[i].x, list->spots[i].y },
            1.3 * sqrt (list->spots[i].pixels));
}

void
sc_paint_marks (const ScPainter *painter)
{
  const ScScene *scene = painter->scene;
  const ScComparison *comparison = scene->comparison;
  const ScResult *result = sc_scene_single_result (scene);

  if (result == NULL)
    return;

  g_autofree uint8_t *taken =
      g_malloc0 ((size_t) (painter->view.width / 2 + 1) * (size_t) (painter->view.height / 2 + 1));
  const uint8_t *matches =
      comparison != NULL ? comparison->matches[scene->shown == SC_SHOW_B ? SC_SIDE_B : SC_SIDE_A]
                         : NULL;
  Marker marker = { .painter = painter, .taken = taken };

  if (scene->rejected != NULL)
    mark_rejected (&marker, scene->rejected);
  if (scene->layers & SC_LAYER_AGREEING)
    mark_spots (&marker, &result->list, matches, true);
  if ((scene->layers & SC_LAYER_DIFFERENCES) && comparison != NULL)
    {
      if (scene->shown == SC_SHOW_BOTH && comparison->n_differences > 0)
        {
          if (!scene->is_trial)
            mark_differences (&marker, comparison, true);
          mark_differences (&marker, comparison, false);
        }
      else if (scene->shown != SC_SHOW_BOTH)
        mark_spots (&marker, &result->list, matches, false);
    }
  for (size_t match = 0; match < SC_N_MARKS; match++)
    for (size_t radius = 0; radius <= MAX_STAMP_RADIUS; radius++)
      g_clear_pointer (&marker.stamps[match][radius], g_array_unref);
}
