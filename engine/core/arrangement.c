#include "core/arrangement.h"

#define LEAST_FACING 0.866 /* the cosine of 30° */

static ScPoint
place_of (ScPlacement placement, double x, double y)
{
  return (ScPoint){ placement.corner.x + x * placement.fast.x + y * placement.slow.x,
                    placement.corner.y + x * placement.fast.y + y * placement.slow.y };
}

static void
assemble (ScDetector *detector)
{
  const double unit = sc_vector_length (detector->panels[0].fast);
  g_autofree ScPlacement *placements = g_new (ScPlacement, detector->count);
  ScPoint low = { INFINITY, INFINITY }, high = { -INFINITY, -INFINITY };

  for (uint32_t i = 0; i < detector->count; i++)
    {
      const ScPanel *panel = &detector->panels[i];
      const ScRegion block = panel->blocks[SC_AS_STORED];

      if (fabs (sc_vector_unit (sc_vector_cross (panel->fast, panel->slow)).z) < LEAST_FACING)
        return;
      placements[i] = (ScPlacement){ { panel->corner.x / unit, panel->corner.y / unit },
                                     { panel->fast.x / unit, panel->fast.y / unit },
                                     { panel->slow.x / unit, panel->slow.y / unit } };
      for (uint32_t k = 0; k < 4; k++)
        {
          const ScPoint at = place_of (placements[i], (k & 1) * (block.right - block.left),
                                       (k >> 1) * (block.bottom - block.top));

          low = (ScPoint){ fmin (low.x, at.x), fmin (low.y, at.y) };
          high = (ScPoint){ fmax (high.x, at.x), fmax (high.y, at.y) };
        }
    }
  if (!(fmax (high.x - low.x, high.y - low.y) < SC_MAX_SIDE))
    return;
  for (uint32_t i = 0; i < detector->count; i++)
    placements[i].corner =
        (ScPoint){ placements[i].corner.x - low.x - 0.5, placements[i].corner.y - low.y - 0.5 };
  detector->assembled =
      (ScArrangement){ detector, (uint32_t) ceil (high.x - low.x), (uint32_t) ceil (high.y - low.y),
                       g_steal_pointer (&placements) };
}

void
sc_detector_arrange (ScDetector *detector)
{
  const ScPanelGrid *stored = &detector->grids[SC_AS_STORED];

  detector->as_stored = (ScArrangement){ detector, stored->width, stored->height,
                                         g_new (ScPlacement, detector->count) };
  for (uint32_t i = 0; i < detector->count; i++)
    {
      const ScRegion block = detector->panels[i].blocks[SC_AS_STORED];

      detector->as_stored.placements[i] =
          (ScPlacement){ { block.left - 0.5, block.top - 0.5 }, { 1, 0 }, { 0, 1 } };
    }
  assemble (detector);
}

const ScArrangement *
sc_frame_arrangement (const ScFrame *frame, bool as_stored)
{
  const ScDetector *detector = frame->geometry.detector;

  if (!sc_frame_is_apart (frame))
    return NULL;
  return as_stored || detector->assembled.placements == NULL ? &detector->as_stored
                                                             : &detector->assembled;
}

ScPoint
sc_panel_to_picture (const ScArrangement *arrangement, uint32_t panel, ScPoint at)
{
  const ScRegion block = arrangement->detector->panels[panel].blocks[SC_SET_APART];

  return place_of (arrangement->placements[panel], at.x + 0.5 - block.left, at.y + 0.5 - block.top);
}

ScPoint
sc_panel_from_picture (const ScArrangement *arrangement, uint32_t panel, ScPoint at)
{
  const ScRegion block = arrangement->detector->panels[panel].blocks[SC_SET_APART];
  const ScPlacement *p = &arrangement->placements[panel];
  const double area = p->fast.x * p->slow.y - p->fast.y * p->slow.x;
  const double dx = at.x - p->corner.x, dy = at.y - p->corner.y;

  return (ScPoint){ (dx * p->slow.y - dy * p->slow.x) / area - 0.5 + block.left,
                    (dy * p->fast.x - dx * p->fast.y) / area - 0.5 + block.top };
}

ScPoint
sc_to_picture (const ScArrangement *arrangement, ScPoint at)
{
  return arrangement != NULL ? sc_panel_to_picture (
             arrangement, sc_detector_panel_at (arrangement->detector, SC_SET_APART, at.x, at.y),
             at)
                             : at;
}

/* A place far from every panel ends up at the edge of the nearest one's gutter. */
ScPoint
sc_from_picture (const ScArrangement *arrangement, ScPoint at)
{
  const double reach = SC_GUTTER / 2.0 - 1;
  double nearest = INFINITY;
  ScPoint best = at;

  for (uint32_t i = 0; arrangement != NULL && i < arrangement->detector->count && nearest > 0; i++)
    {
      const ScRegion block = arrangement->detector->panels[i].blocks[SC_SET_APART];
      const ScPoint own = sc_panel_from_picture (arrangement, i, at);
      const double distance = hypot (own.x - CLAMP (own.x, block.left - 0.5, block.right - 0.5),
                                     own.y - CLAMP (own.y, block.top - 0.5, block.bottom - 0.5));

      if (!(distance < nearest))
        continue;
      nearest = distance;
      best = (ScPoint){ CLAMP (own.x, block.left - reach, block.right + reach - 1),
                        CLAMP (own.y, block.top - reach, block.bottom + reach - 1) };
    }
  return best;
}

static void
draw_panel (const ScFrame *frame, const ScArrangement *arrangement, uint32_t panel,
            ScFrame *picture)
{
  const ScRegion block = arrangement->detector->panels[panel].blocks[SC_SET_APART];
  const ScPoint middle = sc_panel_to_picture (
      arrangement, panel,
      (ScPoint){ (block.left + block.right) / 2.0, (block.top + block.bottom) / 2.0 });
  const ScPlacement *p = &arrangement->placements[panel];
  const double across = (fabs (p->fast.x) * (block.right - block.left)
                         + fabs (p->slow.x) * (block.bottom - block.top))
                            / 2
                        + 2;
  const double down = (fabs (p->fast.y) * (block.right - block.left)
                       + fabs (p->slow.y) * (block.bottom - block.top))
                          / 2
                      + 2;

  for (uint32_t y = (uint32_t) fmax (middle.y - down, 0);
       y < fmin (middle.y + down, picture->height); y++)
    for (uint32_t x = (uint32_t) fmax (middle.x - across, 0);
         x < fmin (middle.x + across, picture->width); x++)
      {
        const ScPoint own = sc_panel_from_picture (arrangement, panel, (ScPoint){ x, y });

        if (!sc_region_holds (block, own.x, own.y))
          continue;

        const size_t from = (size_t) (own.y + 0.5) * frame->width + (size_t) (own.x + 0.5);
        sc_frame_row (picture, y)[x] = frame->pixels[from];
        if (picture->stored != NULL)
          picture->stored[(size_t) y * picture->width + x] = frame->stored[from];
      }
}

ScFrame *
sc_frame_as_pictured (const ScFrame *frame, const ScArrangement *arrangement, GError **error)
{
  if (arrangement == NULL)
    return sc_frame_ref (frame);

  ScFrame *picture = sc_frame_new_masked (frame, arrangement->width, arrangement->height, error);
  if (picture == NULL)
    return NULL;
  for (uint32_t i = 0; i < arrangement->detector->count; i++)
    draw_panel (frame, arrangement, i, picture);
  sc_geometry_set_layout (&picture->geometry, SC_AS_STORED);
  if (!sc_is_assembled (arrangement))
    return picture;

  const ScPoint beam = sc_panel_to_picture (
      arrangement, frame->geometry.beam_panel,
      (ScPoint){ frame->geometry.beam_x_px - 0.5, frame->geometry.beam_y_px - 0.5 });
  picture->geometry = sc_geometry_unknown ();
  picture->geometry.wavelength_a = frame->geometry.wavelength_a;
  picture->geometry.distance_mm = frame->geometry.distance_mm;
  picture->geometry.pixel_x_mm = picture->geometry.pixel_y_mm =
      sc_vector_length (arrangement->detector->panels[0].fast);
  picture->geometry.beam_x_px = beam.x + 0.5;
  picture->geometry.beam_y_px = beam.y + 0.5;
  return picture;
}
