/* Ice rings, and the reasons beside rejected spots. */
#include "render/scene.h"

#define RING_SEGMENTS 720
#define REASONS_FROM_ZOOM 2
#define MAX_REASONS 60
#define LABEL_SIZE 11
#define LABEL_WIDTH 80

static void
draw_label (const ScPainter *painter, const char *text, ScPoint at, uint32_t colour)
{
  cairo_t *cr = painter->cr;
  cairo_text_extents_t extents;

  cairo_select_font_face (cr, "sans-serif", CAIRO_FONT_SLANT_NORMAL, CAIRO_FONT_WEIGHT_NORMAL);
  cairo_set_font_size (cr, LABEL_SIZE * painter->scale);
  cairo_text_extents (cr, text, &extents);
  at = (ScPoint){ round (at.x - extents.x_advance / 2), round (at.y) };
  sc_set_colour (cr, painter->scene->colours->is_light ? 0xffffff : 0x000000, 0.85);
  cairo_rectangle (cr, at.x - 2, at.y, extents.x_advance + 4, (LABEL_SIZE + 3) * painter->scale);
  cairo_fill (cr);
  sc_set_colour (cr, colour, 1);
  cairo_move_to (cr, at.x, at.y + LABEL_SIZE * painter->scale);
  cairo_show_text (cr, text);
  cairo_new_path (cr);
}

/* False if that point of the ring is off the frame. */
static bool
ring_point (const ScPainter *painter, const ScPanel *panel, double inverse_d_squared,
            int32_t segment, ScPoint *in_view)
{
  const ScFrame *frame = painter->scene->picture->frame;
  ScPoint at;

  if (!sc_panel_ring_point (panel, inverse_d_squared, 2 * G_PI * segment / RING_SEGMENTS, &at.x,
                            &at.y))
    return false;
  *in_view = sc_viewport_to_view (&painter->view, at);
  return at.x >= 0 && at.y >= 0 && at.x < frame->width && at.y < frame->height;
}

/* Dashed, so that the ring itself still shows. */
void
sc_paint_ice (const ScPainter *painter)
{
  const ScIce *ice = painter->scene->ice;
  ScPanel panel;

  if (ice == NULL || !sc_geometry_panel (&painter->scene->picture->frame->geometry, &panel))
    return;
  cairo_set_line_width (painter->cr, 1.5 * painter->scale);
  for (uint32_t i = 0; i < ice->count; i++)
    {
      const double s = ice->rings[i].inverse_d_squared;
      ScPoint from, to;
      char text[32];

      for (int32_t segment = 0; segment < RING_SEGMENTS; segment += 8)
        if (ring_point (painter, &panel, s, segment, &from)
            && ring_point (painter, &panel, s, segment + 3, &to))
          {
            cairo_move_to (painter->cr, from.x, from.y);
            cairo_line_to (painter->cr, to.x, to.y);
          }
      sc_set_colour (painter->cr, SC_ICE_COLOUR, 1);
      cairo_stroke (painter->cr);
      g_snprintf (text, sizeof text, _ ("%.2f Å"), 1 / sqrt (s));
      if (ring_point (painter, &panel, s, RING_SEGMENTS / 8 + (int32_t) (i % 3) * RING_SEGMENTS / 4,
                      &from))
        draw_label (painter, text, from,
                    painter->scene->colours->is_light ? 0x006a80 : SC_ICE_COLOUR);
    }
}

static bool
is_visible (const ScSpot *spot, ScRegion visible)
{
  return spot->x >= visible.left && spot->x < visible.right && spot->y >= visible.top
         && spot->y < visible.bottom;
}

/* Only once there are few enough in view to read. */
void
sc_paint_reasons (const ScPainter *painter)
{
  const ScFunnel *funnel = painter->scene->rejected;
  const ScFrame *frame = painter->scene->picture->frame;
  const ScRegion visible = sc_viewport_visible (&painter->view, frame->width, frame->height);
  ScPoint places[MAX_REASONS];
  uint32_t count = 0;
  uint32_t drawn = 0;

  if (funnel == NULL || painter->view.zoom < REASONS_FROM_ZOOM * painter->scale)
    return;
  for (uint32_t i = 0; i < funnel->n_rejected; i++)
    count += is_visible (&funnel->components.spots[funnel->rejected[i]], visible);
  for (uint32_t i = 0; count <= MAX_REASONS && i < funnel->n_rejected; i++)
    {
      const ScSpot *spot = &funnel->components.spots[funnel->rejected[i]];
      ScPoint at = sc_viewport_to_view (&painter->view, (ScPoint){ spot->x, spot->bottom + 1 });
      bool has_room = is_visible (spot, visible);

      at.y += 3 * painter->scale;
      for (uint32_t j = 0; j < drawn; j++)
        has_room = has_room
                   && (fabs (places[j].x - at.x) > LABEL_WIDTH * painter->scale
                       || fabs (places[j].y - at.y) > (LABEL_SIZE + 3) * painter->scale);
      if (!has_room)
        continue;
      places[drawn++] = at;
      draw_label (painter, sc_fate_label (funnel->fates[funnel->rejected[i]]), at,
                  sc_match_colour (SC_MARK_REJECTED, painter->scene->colours));
    }
}
