#include "canvas/canvas.h"
#include "widgets/parts.h"

#define PIXELS 9
#define ZOOM 27
#define SIZE (PIXELS * ZOOM)

typedef struct
{
  ScModels *models;
  GtkWidget *area;
  ScPoint centre; /* stays when the pointer leaves */
} Magnifier;

static void
draw (GtkDrawingArea *area, cairo_t *cr, int width, int height, void *data)
{
  const Magnifier *self = data;
  const int32_t scale = gtk_widget_get_scale_factor (GTK_WIDGET (area));
  ScScene scene = sc_models_scene (self->models);

  if (scene.picture == NULL)
    return;
  scene.layers = (scene.layers | SC_LAYER_VALUES)
                 & ~(uint32_t) (SC_LAYER_WAVES | SC_LAYER_AGREEING | SC_LAYER_DIFFERENCES);
  scene.selected = (ScPoint){ NAN, NAN };
  scene.map_title = NULL;
  cairo_save (cr);
  cairo_scale (cr, 1.0 / scale, 1.0 / scale);
  const ScPoint middle = { floor (scene.picture->frame->width / 2.0),
                           floor (scene.picture->frame->height / 2.0) };

  sc_scene_draw (&scene,
                 &(ScViewport){ ZOOM,
                                sc_to_picture (sc_scene_arrangement (&scene),
                                               isnan (self->centre.x) ? middle : self->centre),
                                width, .height = height },
                 scale, cr);
  cairo_restore (cr);
  sc_set_colour (cr, SC_PROBE_COLOUR, 1);
  cairo_rectangle (cr, (width - ZOOM) / 2.0, (height - ZOOM) / 2.0, ZOOM, ZOOM);
  cairo_rectangle (cr, 0, 0, width, height);
  cairo_stroke (cr);
}

static void
update (Magnifier *self)
{
  if (!isnan (sc_selection_pointer (self->models->selection).x))
    self->centre = sc_selection_pointer (self->models->selection);
  gtk_widget_queue_draw (self->area);
}

GtkWidget *
sc_magnifier_new (ScModels *models)
{
  GtkWidget *area = g_object_new (GTK_TYPE_DRAWING_AREA, "name", "magnifier", "content-width", SIZE,
                                  "content-height", SIZE, "halign", GTK_ALIGN_END, "valign",
                                  GTK_ALIGN_END, "margin-end", 8, "margin-bottom", 48, "can-target",
                                  FALSE, "accessible-role", GTK_ACCESSIBLE_ROLE_IMG, NULL);
  Magnifier *self = sc_part_state (area, sizeof *self);

  *self = (Magnifier){ models, area, { NAN, NAN } };
  sc_describe (area, _ ("Magnifier"), NULL);
  gtk_drawing_area_set_draw_func (GTK_DRAWING_AREA (area), draw, self, NULL);
  g_object_bind_property (models->display, "show-magnifier", area, "visible",
                          G_BINDING_SYNC_CREATE);
  sc_part_watch (area, models->selection, "pointer-moved", G_CALLBACK (update), self);
  sc_part_watch (area, models, "changed", G_CALLBACK (update), self);
  return area;
}
