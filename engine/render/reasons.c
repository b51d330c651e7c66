/* The reasons beside rejected spots. */
#include "render/scene.h"

#define REASONS_FROM_ZOOM 2
#define MAX_REASONS 60
#define LABEL_WIDTH 80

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
                       || fabs (places[j].y - at.y) > (SC_LABEL_SIZE + 3) * painter->scale);
      if (!has_room)
        continue;
      places[drawn++] = at;
      sc_draw_label (painter, sc_fate_label (funnel->fates[funnel->rejected[i]]), at,
                     sc_match_colour (SC_MARK_REJECTED, painter->scene->colours));
    }
}
