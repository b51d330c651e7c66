/* Small pictures for reports and notebooks. */
#include "render/image-export.h"

#define SIDE 380
#define NEAR_ZOOM 9

static void
draw (const void *data, cairo_t *cr)
{
  ScScene scene = *(const ScScene *) data;
  ScViewport view = { .width = SIDE, .height = SIDE };
  uint32_t width = 0, height = 0;

  sc_scene_size (&scene, &width, &height);
  sc_viewport_fit (&view, width, height);
  sc_scene_draw (&scene, &view, 1, cr);
  view.zoom = NEAR_ZOOM;
  if (!isnan (scene.selected.x))
    view.centre = sc_to_picture (sc_scene_arrangement (&scene), scene.selected);
  scene.layers |= SC_LAYER_AGREEING;
  cairo_translate (cr, SIDE + SC_SPLIT_GAP, 0);
  sc_scene_draw (&scene, &view, 1, cr);
}

/* With the place that is shown from near. */
static GBytes *
make (const ScResult *a, const ScComparison *comparison, const ScSketch *sketch, ScPoint place)
{
  const ScLook look = sc_look_default ();
  g_autoptr (ScPicture) picture = sc_picture_new (a->frame, NULL);
  ScScene scene = sc_scene_from_look (&look, picture, NULL);

  scene.results[SC_SIDE_A] = a;
  scene.results[SC_SIDE_B] = comparison != NULL ? comparison->results[SC_SIDE_B] : NULL;
  scene.is_lone = comparison == NULL;
  scene.comparison = comparison;
  scene.sketch = sketch;
  scene.selected = place;
  scene.layers =
      SC_LAYER_DIFFERENCES | SC_LAYER_PIXELS | (comparison == NULL ? SC_LAYER_AGREEING : 0);
  return picture != NULL
             ? sc_draw_to_bytes (SC_IMAGE_PNG, 2 * SIDE + SC_SPLIT_GAP, SIDE, 1, draw, &scene, NULL)
             : NULL;
}

GBytes *
sc_difference_picture (const ScComparison *comparison, const ScSketch *sketch)
{
  const ScDifference middle = comparison->n_differences > 0
                                  ? comparison->differences[comparison->n_differences / 2]
                                  : (ScDifference){ .x = NAN, .y = NAN };

  return make (comparison->results[SC_SIDE_A], comparison, sketch, (ScPoint){ middle.x, middle.y });
}

GBytes *
sc_result_picture (const ScResult *result)
{
  const ScSpot middle = result->list.n_spots > 0 ? result->list.spots[result->list.n_spots / 2]
                                                 : (ScSpot){ .x = NAN, .y = NAN };

  return make (result, NULL, NULL, (ScPoint){ middle.x, middle.y });
}
