/* A tracker event, drawn from the front or the side. Each plane counts as a frame with a pixel to
 * the mm, so that the same viewport pans and zooms it. */
#pragma once

#include "compare/seed-comparison.h"
#include "render/scene.h"
#include "run/track/fitting.h"

typedef enum
{
  SC_PLANE_XY,
  SC_PLANE_RZ,
} ScPlane;

/* Borrows what it points to. All but the event may be NULL. */
typedef struct
{
  const ScEvent *event;
  const ScSeeding *seedings[SC_N_SIDES];
  const ScSeedComparison *comparison;
  const ScSeed *selected;
  ScFitMethod method; /* for its helix */
  uint32_t layers;    /* of ScLayer */
  ScShown shown;
} ScEventScene;

void sc_plane_size (const ScEvent *event, ScPlane plane, uint32_t *width, uint32_t *height);
ScPoint sc_plane_place (const ScEvent *event, ScPlane plane, const ScSpacePoint *point);
/* Back to x and y, or to z and r, in mm. */
ScPoint sc_plane_coordinates (const ScEvent *event, ScPlane plane, ScPoint place);

/* As sc_scene_paint(). */
void sc_event_scene_paint (const ScEventScene *scene, ScPlane plane, const ScViewport *view,
                           int32_t scale, cairo_surface_t *surface, int32_t left);
/* The seed that is drawn nearest to a place, within @reach; differences come first. NULL if there
 * is none. */
const ScSeed *sc_event_scene_pick (const ScEventScene *scene, ScPlane plane, ScPoint place,
                                   double reach);
