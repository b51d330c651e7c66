#include "algorithms/spots/rings/ring-map.h"

#include "core/parallel.h"
#include "core/system.h"

/* Panels share their rings. Those that go round the sample have them as they are stored. */
uint32_t
sc_ring_map_ring_at (const ScRingMap *map, uint32_t x, uint32_t y, float *radius)
{
  const ScDetector *detector = map->surface.detector;

  if (detector == NULL)
    return sc_ring_of (&map->params, x, y, radius);

  const ScPoint stored = sc_detector_move (detector, SC_SET_APART, (ScPoint){ x, y });
  if (detector->assembled.placements == NULL)
    return sc_ring_of (&map->params, stored.x, stored.y, radius);

  const ScVector place = sc_vector_scale (sc_surface_position (&map->surface, stored.x, stored.y),
                                          1 / sc_vector_length (map->surface.step_x));
  return sc_ring_of (&(ScRingParams){ .kind = map->params.kind, .beam_x = 0.5, .beam_y = 0.5 },
                     place.x, place.y, radius);
}

static void
fill_row (uint32_t y, void *data)
{
  const ScRingMap map = *(const ScRingMap *) data;
  const ScRingParams *params = &map.params;
  uint16_t *row = sc_ring_map_row (&map, y);

  for (uint32_t x = 0; x < map.pitch; x++)
    {
      float r = 0;
      const uint32_t ring = sc_ring_map_ring_at (&map, x, y, &r) - map.first_ring;
      const bool used = params->kind == SC_RINGS_ADAPTIVE
                        || (r > params->min_res && (params->max_res == 0 || r < params->max_res));

      row[x] = used && x < map.width && ring < map.n_rings ? (uint16_t) ring : SC_NO_RING;
    }
}

static void
find_range (ScRingMap *map)
{
  const ScRingParams *params = &map->params;
  const double shift = params->kind == SC_RINGS_ADAPTIVE ? 0.5 : 0;
  const double right = map->width - 1;
  const double bottom = map->height - 1;
  float radius = 0;

  if (params->has_panels)
    {
      map->first_ring = UINT32_MAX;
      /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): panels are a detector's. */
      for (uint32_t i = 0; i < map->surface.detector->count; i++)
        {
          const ScRegion block = map->surface.detector->panels[i].blocks[SC_SET_APART];

          for (uint32_t k = 0; k < 9; k++)
            map->n_rings =
                MAX (map->n_rings,
                     4
                         + sc_ring_map_ring_at (
                             map, block.left + (block.right - 1 - block.left) * (k % 3) / 2,
                             block.top + (block.bottom - 1 - block.top) * (k / 3) / 2, &radius));
        }
      return;
    }
  map->first_ring = sc_ring_of (params, CLAMP (params->beam_x - shift, 0, right),
                                CLAMP (params->beam_y - shift, 0, bottom), &radius);
  map->n_rings = 1 - map->first_ring
                 + sc_ring_of (params, params->beam_x - shift < right / 2 ? right : 0,
                               params->beam_y - shift < bottom / 2 ? bottom : 0, &radius);
}

static bool
fits (const ScRingMap *map, const ScFrame *frame, const ScRingParams *params)
{
  return map != NULL && map->width == frame->width && map->height == frame->height
         && map->params.kind == params->kind && map->params.beam_x == params->beam_x
         && map->params.beam_y == params->beam_y && map->params.min_res == params->min_res
         && map->params.max_res == params->max_res;
}

bool
sc_ring_map_update (ScRingMap **map, const ScFrame *frame, const ScRingParams *params,
                    uint32_t threads, GError **error)
{
  ScRingMap wanted = { .params = *params,
                       .width = frame->width,
                       .height = frame->height,
                       .pitch = (frame->width + SC_CELL_SIDE - 1) / SC_CELL_SIDE * SC_CELL_SIDE };

  ScGeometry geometry = frame->geometry;

  geometry.beam_x_px = params->beam_x;
  geometry.beam_y_px = params->beam_y;
  geometry.wavelength_a = 1;
  geometry.layout = SC_AS_STORED;
  if (params->has_panels)
    sc_geometry_surface (&geometry, &wanted.surface);
  if (fits (*map, frame, params) && sc_surface_equal (&(*map)->surface, &wanted.surface))
    return true;
  g_clear_pointer (map, sc_ring_map_unref);
  find_range (&wanted);
  if (wanted.n_rings > SC_NO_RING)
    return sc_fail (error, SC_ERROR_TOO_LARGE, _ ("the frame spans more than %d rings"),
                    SC_NO_RING);
  wanted.rings = sc_try_alloc ((size_t) wanted.pitch * wanted.height, sizeof *wanted.rings, error);
  if (wanted.rings == NULL)
    return false;
  sc_parallel_for (wanted.height, threads, fill_row, &wanted);
  *map = g_atomic_rc_box_dup (sizeof wanted, &wanted);
  return true;
}

ScRingMap *
sc_ring_map_ref (const ScRingMap *map)
{
  return g_atomic_rc_box_acquire ((ScRingMap *) map);
}

static void
map_clear (void *data)
{
  g_free (((ScRingMap *) data)->rings);
}

void
sc_ring_map_unref (ScRingMap *map)
{
  g_atomic_rc_box_release_full (map, map_clear);
}
