/* Rings of equal resolution. They come from the scene's geometry, as the pointer's read-out does.
 */
#pragma once

#include "render/scene.h"

/* The resolution rings that the scene has, with automatic ones chosen. None without geometry. */
ScRings sc_scene_rings (const ScScene *scene);
/* 1/d² of each ice ring that it shows, of at most SC_MAX_ICE_RINGS. */
uint32_t sc_scene_ice_rings (const ScScene *scene, double *rings);
/* Where the beam meets the frame's plane; NAN if that is unknown. */
ScPoint sc_beam_position (const ScGeometry *geometry);

/* Adds the ring to the path, on the panel that is being painted. */
void sc_trace_ring (const ScPainter *painter, const ScSurface *surface, double inverse_d_squared);
