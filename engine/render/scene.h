/* Everything that a view of a frame shows, and the painting of it. */
#pragma once

#include "render/colours.h"
#include "render/picture.h"
#include "render/viewport.h"
#include "survey/survey.h"

typedef enum
{
  SC_LAYER_AGREEING = 1 << 0,
  SC_LAYER_DIFFERENCES = 1 << 1,
  SC_LAYER_PIXELS = 1 << 2,
  SC_LAYER_VALUES = 1 << 3,
  SC_LAYER_WAVES = 1 << 4,
  SC_LAYER_ICE = 1 << 5,
  SC_LAYER_REJECTED = 1 << 6,
  SC_USUAL_LAYERS = (1 << 6) - 1,
} ScLayer;

typedef enum
{
  SC_SHOW_A = SC_SIDE_A,
  SC_SHOW_B = SC_SIDE_B,
  SC_SHOW_BOTH,
} ScShown;

/* A wave to show the halo of, and a step of its work: first a row read in priming, then one
 * decided. */
typedef struct
{
  bool on;
  uint32_t wave, step;
} ScWaveFocus;

/* Borrows what it points to. The results and the comparison may be NULL. */
typedef struct
{
  const ScPicture *picture;
  const ScResult *results[SC_N_SIDES];
  const ScComparison *comparison;
  const ScColourMap *colours;
  ScContrast contrast;
  uint32_t layers; /* of ScLayer */
  ScShown shown;
  ScPoint selected;     /* NAN for nothing */
  const ScPicture *map; /* shown instead of the counts, or NULL */
  const char *map_title;
  ScWaveFocus focus;
  const ScFunnel *rejected; /* these two are NULL if there is nothing to draw */
  const ScIce *ice;
} ScScene;

/* One painting in progress. Everything is in device pixels; sizes are multiplied by @scale. */
typedef struct
{
  const ScScene *scene;
  ScViewport view;
  int32_t scale;
  cairo_t *cr;
  uint32_t *pixels; /* the surface under @cr */
  size_t stride;    /* in pixels */
} ScPainter;

/* Paints the part of an RGB24 image surface that begins @left device pixels from its edge. */
void sc_scene_paint (const ScScene *scene, const ScViewport *view, int32_t scale,
                     cairo_surface_t *surface, int32_t left);

/* Compares pointers, and follows none. */
bool sc_scene_equal (const ScScene *a, const ScScene *b);

static inline const ScPicture *
sc_scene_image (const ScScene *scene)
{
  return scene->map != NULL ? scene->map : scene->picture;
}

/* The one result to draw where there is no comparison, or only one side is shown. */
const ScResult *sc_scene_single_result (const ScScene *scene);

/* The result whose waves are drawn: B's, or else A's. NULL if neither has any. */
const ScResult *sc_scene_wave_result (const ScScene *scene);

/* The layers, from the bottom up. */
void sc_paint_image (const ScPainter *painter);
void sc_paint_waves (const ScPainter *painter);
void sc_paint_ice (const ScPainter *painter);
void sc_paint_strong_pixels (const ScPainter *painter);
void sc_paint_marks (const ScPainter *painter);
void sc_paint_wave_focus (const ScPainter *painter);
void sc_paint_values (const ScPainter *painter);

void sc_paint_reasons (const ScPainter *painter);

/* One mark, as the legend shows it; also for SC_MARK_REJECTED. */
void sc_draw_mark (cairo_t *cr, ScMatch match, const ScColourMap *colours, ScPoint at,
                   double radius, double scale);

/* Each wave's strong and differing pixels, in a strip @width wide beside @view. */
void sc_paint_gutter (const ScScene *scene, const ScViewport *view, cairo_t *cr, double width);

/* A label on a dark plate, with its top left corner at @at. */
void sc_draw_caption (cairo_t *cr, const char *text, ScPoint at);
