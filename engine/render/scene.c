#include "render/scene.h"

ScScene
sc_scene_from_look (const ScLook *look, const ScPicture *picture, const ScPicture *map)
{
  return (ScScene){
    .picture = picture,
    .map = map,
    .colours = look->colours,
    .contrast = look->auto_contrast && picture != NULL
                    ? sc_picture_contrast_of (map != NULL ? map : picture, NULL, look->scale)
                    : look->contrast,
    .scale = look->scale,
    .layers = look->layers,
    .shown = SC_SHOW_BOTH,
    .selected = { NAN, NAN },
    .geometry = picture != NULL ? &picture->frame->geometry : NULL,
    .rings = look->rings,
    .probe = look->probe,
  };
}

void
sc_scene_add_survey (ScScene *scene, const ScSurvey *survey)
{
  scene->rejected = scene->layers & SC_LAYER_REJECTED ? survey->funnel : NULL;
  scene->ice = (scene->layers & SC_LAYER_ICE) && survey->ice.count > 0 ? &survey->ice : NULL;
}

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
         && a->contrast.high == b->contrast.high && a->scale == b->scale
         && a->is_trial == b->is_trial && a->layers == b->layers && a->shown == b->shown
         && a->rejected == b->rejected && a->ice == b->ice && a->off_lattice == b->off_lattice
         && a->sketch == b->sketch && a->shapes == b->shapes && a->edits == b->edits
         && same_selection;
}

void
sc_scene_size (const ScScene *scene, uint32_t *width, uint32_t *height)
{
  const ScArrangement *arrangement = sc_scene_arrangement (scene);

  *width = *height = 0;
  if (scene->picture == NULL)
    return;
  *width = arrangement != NULL ? arrangement->width : scene->picture->frame->width;
  *height = arrangement != NULL ? arrangement->height : scene->picture->frame->height;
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

  cairo_scale (painter->cr, painter->scale, painter->scale);
  if (painter->scene->map_title != NULL)
    sc_draw_caption (
        painter->cr, painter->scene->map_title,
        (ScPoint){ SC_CAPTION_INDENT, painter->scene->shown == SC_SHOW_BOTH ? 8 : 38 });
}

/* How a layer gets onto a detector of several panels. */
typedef enum
{
  BY_POINTS, /* the view places each of its points */
  BY_PANELS, /* likewise, for what shows of one panel at a time */
  TURNED,    /* it paints each panel as a flat frame, through a cairo that turns and clips that */
} Way;

static const struct
{
  void (*paint) (const ScPainter *painter);
  Way way;
} overlays[] = {
  { sc_paint_waves, TURNED },         { sc_paint_cause, TURNED },
  { sc_paint_draft, BY_POINTS },      { sc_paint_shapes, TURNED },
  { sc_paint_strong_pixels, TURNED }, { sc_paint_marks, BY_POINTS },
  { sc_paint_rings, TURNED },         { sc_paint_ring_labels, BY_POINTS },
  { sc_paint_sent_marks, BY_POINTS }, { sc_paint_reasons, BY_POINTS },
  { sc_paint_values, BY_PANELS },     { sc_paint_wave_focus, TURNED },
  { sc_paint_probe, BY_POINTS },      { paint_selection, BY_POINTS },
  { paint_map_title, BY_POINTS },
};

/* The panel's own view is a flat one of just what shows of it. */
static void
turn_to_panel (ScPainter *painter, uint32_t panel, ScRegion visible)
{
  const ScViewport view = painter->view;
  const ScPlacement *placement = &view.arrangement->placements[panel];
  const ScPoint first = { visible.left - 0.5, visible.top - 0.5 };
  const ScPoint corner =
      sc_picture_to_view (&view, sc_panel_to_picture (view.arrangement, panel, first));
  const ScPoint size = { (visible.right - visible.left) * view.zoom,
                         (visible.bottom - visible.top) * view.zoom };

  cairo_transform (painter->cr,
                   &(cairo_matrix_t){ placement->fast.x, placement->fast.y, placement->slow.x,
                                      placement->slow.y, round (corner.x), round (corner.y) });
  cairo_rectangle (painter->cr, 0, 0, round (size.x), round (size.y));
  cairo_clip (painter->cr);
  painter->is_vector = true;
  painter->view = (ScViewport){ .zoom = view.zoom,
                                .width = (int32_t) ceil (size.x),
                                .height = (int32_t) ceil (size.y),
                                .only = view.only };
  painter->view.centre = (ScPoint){ first.x + painter->view.width / 2.0 / view.zoom,
                                    first.y + painter->view.height / 2.0 / view.zoom };
}

static void
paint_by_panels (const ScPainter *whole, void (*paint) (const ScPainter *), Way way)
{
  const ScDetector *detector = whole->view.arrangement->detector;

  for (uint32_t i = 0; i < detector->count; i++)
    {
      ScPainter painter = *whole;

      painter.view.only = &detector->panels[i];

      const ScRegion visible = sc_viewport_visible (&painter.view, 0, 0);
      if (visible.left == visible.right || visible.top == visible.bottom)
        continue;
      cairo_save (painter.cr);
      if (way == TURNED)
        turn_to_panel (&painter, i, visible);
      paint (&painter);
      cairo_restore (painter.cr);
    }
}

/* Layers write pixels directly as well as through cairo. */
static void
paint_overlays (const ScPainter *painter)
{
  for (size_t i = 0; i < G_N_ELEMENTS (overlays); i++)
    {
      cairo_save (painter->cr);
      if (painter->view.arrangement != NULL && overlays[i].way != BY_POINTS)
        paint_by_panels (painter, overlays[i].paint, overlays[i].way);
      else
        overlays[i].paint (painter);
      cairo_restore (painter->cr);
      if (!painter->is_vector)
        {
          cairo_surface_flush (cairo_get_target (painter->cr));
          cairo_surface_mark_dirty (cairo_get_target (painter->cr));
        }
    }
}

static ScViewport
device_view (const ScScene *scene, const ScViewport *view, int32_t scale)
{
  ScViewport scaled = sc_viewport_scaled (view, scale);

  scaled.arrangement = sc_scene_arrangement (scene);
  return scaled;
}

void
sc_scene_draw (const ScScene *scene, const ScViewport *view, int32_t scale, cairo_t *cr)
{
  const ScViewport scaled = device_view (scene, view, scale);
  cairo_surface_t *image =
      cairo_image_surface_create (CAIRO_FORMAT_RGB24, scaled.width, scaled.height);
  const ScPainter painter = { scene,
                              scaled,
                              scale,
                              cr,
                              (uint32_t *) cairo_image_surface_get_data (image),
                              (size_t) cairo_image_surface_get_stride (image) / sizeof (uint32_t),
                              true };

  cairo_save (cr);
  if (painter.pixels != NULL)
    {
      sc_paint_image (&painter);
      cairo_surface_mark_dirty (image);
    }
  cairo_rectangle (cr, 0, 0, scaled.width, scaled.height);
  cairo_clip (cr);
  /* An image that could not be made puts @cr in error here. */
  cairo_set_source_surface (cr, image, 0, 0);
  cairo_paint (cr);
  if (painter.pixels != NULL)
    paint_overlays (&painter);
  cairo_restore (cr);
  cairo_surface_destroy (image);
}

void
sc_scene_paint (const ScScene *scene, const ScViewport *view, int32_t scale,
                cairo_surface_t *surface, int32_t left)
{
  const int stride = cairo_image_surface_get_stride (surface);
  ScPainter painter = {
    .scene = scene,
    .view = device_view (scene, view, scale),
    .scale = scale,
    .pixels = (uint32_t *) cairo_image_surface_get_data (surface) + left,
    .stride = (size_t) stride / sizeof (uint32_t),
  };

  cairo_surface_flush (surface);

  cairo_surface_t *part =
      cairo_image_surface_create_for_data ((uint8_t *) painter.pixels, CAIRO_FORMAT_RGB24,
                                           painter.view.width, painter.view.height, stride);
  painter.cr = cairo_create (part);
  (scene->cache != NULL ? sc_paint_cached_image : sc_paint_image) (&painter);
  cairo_surface_mark_dirty (part);
  paint_overlays (&painter);
  cairo_destroy (painter.cr);
  cairo_surface_destroy (part);
  cairo_surface_mark_dirty (surface);
}

void
sc_clip_to_frame (const ScPainter *painter)
{
  const ScFrame *frame = painter->scene->picture->frame;
  const ScRegion visible = sc_viewport_visible (&painter->view, frame->width, frame->height);
  const ScPoint from =
      sc_viewport_to_view (&painter->view, (ScPoint){ visible.left - 0.5, visible.top - 0.5 });
  const ScPoint to =
      sc_viewport_to_view (&painter->view, (ScPoint){ visible.right - 0.5, visible.bottom - 0.5 });

  cairo_rectangle (painter->cr, round (from.x), round (from.y), round (to.x) - round (from.x),
                   round (to.y) - round (from.y));
  cairo_clip (painter->cr);
}
