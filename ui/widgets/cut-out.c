#include "widgets/spots.h"

ScScene
sc_bare_scene (ScModels *models)
{
  const ScScene whole = sc_models_scene (models);

  return (ScScene){ .picture = whole.picture,
                    .colours = whole.colours,
                    .contrast = whole.map == NULL
                                    ? whole.contrast
                                    : sc_picture_contrast_of (whole.picture, NULL, whole.scale),
                    .scale = whole.scale,
                    .shown = SC_SHOW_BOTH,
                    .selected = { NAN, NAN } };
}

void
sc_draw_cut_out (GtkDrawingArea *area, cairo_t *cr, const ScScene *scene, const ScViewport *view)
{
  const int32_t scale = gtk_widget_get_scale_factor (GTK_WIDGET (area));
  cairo_surface_t *surface =
      cairo_image_surface_create (CAIRO_FORMAT_RGB24, view->width * scale, view->height * scale);

  ScScene unturned = *scene;
  ScViewport own = *view;

  unturned.layers |= SC_LAYER_AS_STORED;
  own.centre = sc_to_picture (sc_scene_arrangement (&unturned), view->centre);
  sc_scene_paint (&unturned, &own, scale, surface, 0);
  cairo_surface_set_device_scale (surface, scale, scale);
  cairo_set_source_surface (cr, surface, 0, 0);
  cairo_paint (cr);
  cairo_surface_destroy (surface);
}
