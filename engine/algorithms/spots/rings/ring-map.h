/* The ring of every pixel. Built once on the host, for every engine; immutable and shared. */
#pragma once

#include "algorithms/spots/rings/rule.h"
#include "core/frame.h"

typedef struct
{
  ScRingParams params;
  uint32_t width, height;
  uint32_t pitch;               /* whole cells, filled up with SC_NO_RING */
  uint32_t first_ring, n_rings; /* of the whole frame; the map counts from the first */
  uint16_t *rings;
  ScSurface surface; /* of a detector of several panels, with the beam where the params put it */
} ScRingMap;

/* Replaces *@map, which may be NULL, unless it fits already. */
bool sc_ring_map_update (ScRingMap **map, const ScFrame *frame, const ScRingParams *params,
                         uint32_t threads, GError **error);
/* sc_ring_of(), on any detector. */
uint32_t sc_ring_map_ring_at (const ScRingMap *map, uint32_t x, uint32_t y, float *radius);
ScRingMap *sc_ring_map_ref (const ScRingMap *map);
void sc_ring_map_unref (ScRingMap *map);

static inline uint16_t *
sc_ring_map_row (const ScRingMap *map, uint32_t y)
{
  return map->rings + (size_t) y * map->pitch;
}
