/* The picture of a failure in a report. */
#include "render/image-export.h"

#define SIDE 380
#define NEAR_ZOOM 9

static void
draw (const void *data, cairo_t *cr)
{
  ScScene scene = *(const ScScene *) data;
  const ScComparison *comparison = scene.comparison;
  ScViewport view = { .width = SIDE, .height = SIDE };
  uint32_t width = 0, height = 0;

  sc_scene_size (&scene, &width, &height);
  sc_viewport_fit (&view, width, height);
  if (comparison->n_differences > 0)
    scene.selected = (ScPoint){ comparison->differences[comparison->n_differences / 2].x,
                                comparison->differences[comparison->n_differences / 2].y };
  sc_scene_draw (&scene, &view, 1, cr);
  view.zoom = NEAR_ZOOM;
  if (comparison->n_differences > 0)
    view.centre = sc_to_picture (sc_scene_arrangement (&scene), scene.selected);
  scene.layers |= SC_LAYER_AGREEING;
  cairo_translate (cr, SIDE + SC_SPLIT_GAP, 0);
  sc_scene_draw (&scene, &view, 1, cr);
}

GBytes *
sc_difference_picture (const ScComparison *comparison, const ScSketch *sketch)
{
  const ScLook look = sc_look_default ();
  g_autoptr (ScPicture) picture = sc_picture_new (comparison->results[SC_SIDE_A]->frame, NULL);
  ScScene scene = sc_scene_from_look (&look, picture, NULL);

  scene.results[SC_SIDE_A] = comparison->results[SC_SIDE_A];
  scene.results[SC_SIDE_B] = comparison->results[SC_SIDE_B];
  scene.comparison = comparison;
  scene.sketch = sketch;
  scene.layers = SC_LAYER_DIFFERENCES | SC_LAYER_PIXELS;
  return picture != NULL
             ? sc_draw_to_bytes (SC_IMAGE_PNG, 2 * SIDE + SC_SPLIT_GAP, SIDE, 1, draw, &scene, NULL)
             : NULL;
}
