/* Everything that a view of a frame shows, and the painting of it. */
#pragma once

#include "analysis/prepare/shapes.h"
#include "analysis/survey/survey.h"
#include "compare/cause/cause.h"
#include "compare/weighing.h"
#include "render/look.h"
#include "render/text.h"

#define SC_GUTTER_WIDTH 124
#define SC_SPLIT_GAP 4
#define SC_LABEL_SIZE 11
/* Captions leave room for the window's tools. */
#define SC_CAPTION_INDENT 52

/* A mark that another program asked for. */
typedef struct
{
  ScPoint at;
  double radius;
  uint32_t colour;
} ScSentMark;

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

/* The image beneath the overlays, for as long as only those change, as when a slider moves. */
typedef struct ScImageCache ScImageCache;

ScImageCache *sc_image_cache_new (void);
void sc_image_cache_free (ScImageCache *cache);

/* Borrows what it points to. The results and the comparison may be NULL. */
typedef struct
{
  const ScPicture *picture;
  const ScResult *results[SC_N_SIDES];
  const ScComparison *comparison;
  const ScColourMap *colours;
  ScContrast contrast;
  ScScale scale;
  uint32_t layers; /* of ScLayer */
  bool is_trial;   /* B is a trial of settings against A: only what it adds and loses stands out */
  bool is_lone;    /* there is no side B */
  ScShown shown;
  ScPoint selected;     /* NAN for nothing */
  const ScPicture *map; /* shown instead of the counts, or NULL */
  const char *map_title;
  ScWaveFocus focus;
  const ScFunnel *rejected; /* these two are NULL if there is nothing to draw */
  const ScIce *ice;
  const ScSketch *sketch;        /* of a diagnosis's cause, or NULL */
  const ScWeighing *off_lattice; /* of A alone, if its spots off the lattice are marked */

  const ScGeometry *geometry; /* the frame's, or the one that the user is dragging */
  ScRings rings;
  ScProbe probe;
  const ScShapes *shapes;
  ScShape draft;            /* one being drawn, unless it has no numbers */
  ScShape gripped;          /* one that shows its handles, likewise */
  const GArray *sent_marks; /* of ScSentMark, or NULL */
  uint32_t edits;           /* changes whenever one of these seven does */
  ScImageCache *cache;      /* may be NULL */
} ScScene;

/* All but the results and what is derived from them. @map may be NULL, and so may @picture. */
ScScene sc_scene_from_look (const ScLook *look, const ScPicture *picture, const ScPicture *map);

/* Adds the rejected spots and the ice, as far as its layers have them. */
void sc_scene_add_survey (ScScene *scene, const ScSurvey *survey);

/* One painting in progress. Everything is in device pixels; sizes are multiplied by @scale. */
typedef struct
{
  const ScScene *scene;
  ScViewport view;
  int32_t scale;
  cairo_t *cr;
  uint32_t *pixels; /* the surface under @cr */
  size_t stride;    /* in pixels */
  bool is_vector;   /* @cr draws elsewhere, and @pixels only hold the image */
} ScPainter;

/* Paints the part of an RGB24 image surface that begins @left device pixels from its edge. */
void sc_scene_paint (const ScScene *scene, const ScViewport *view, int32_t scale,
                     cairo_surface_t *surface, int32_t left);

/* The same onto any surface, in device pixels from @cr's origin. Only the image itself is a bitmap.
 */
void sc_scene_draw (const ScScene *scene, const ScViewport *view, int32_t scale, cairo_t *cr);

/* Compares pointers, and follows none. */
bool sc_scene_equal (const ScScene *a, const ScScene *b);

static inline const ScPicture *
sc_scene_image (const ScScene *scene)
{
  return scene->map != NULL ? scene->map : scene->picture;
}

static inline const ScArrangement *
sc_scene_arrangement (const ScScene *scene)
{
  return scene->picture != NULL
             ? sc_frame_arrangement (scene->picture->frame, scene->layers & SC_LAYER_AS_STORED)
             : NULL;
}

/* That of its picture, in which a view has its centre; 0 without one. */
void sc_scene_size (const ScScene *scene, uint32_t *width, uint32_t *height);

/* The one result to draw where there is no comparison, or only one side is shown. */
const ScResult *sc_scene_single_result (const ScScene *scene);

/* The result whose waves are drawn: B's, or else A's. NULL if neither has any. */
const ScResult *sc_scene_wave_result (const ScScene *scene);

/* The layers, from the bottom up. */
void sc_paint_image (const ScPainter *painter);
void sc_paint_cached_image (const ScPainter *painter);
void sc_paint_waves (const ScPainter *painter);
void sc_paint_cause (const ScPainter *painter);
void sc_paint_rings (const ScPainter *painter);
void sc_paint_ring_labels (const ScPainter *painter);
void sc_paint_shapes (const ScPainter *painter);
void sc_paint_draft (const ScPainter *painter);
void sc_paint_probe (const ScPainter *painter);
void sc_paint_sent_marks (const ScPainter *painter);
void sc_paint_strong_pixels (const ScPainter *painter);
void sc_paint_marks (const ScPainter *painter);
void sc_paint_wave_focus (const ScPainter *painter);
void sc_paint_values (const ScPainter *painter);

void sc_paint_reasons (const ScPainter *painter);

/* One mark, as the legend shows it; also for SC_MARK_REJECTED. */
void sc_draw_mark (cairo_t *cr, ScMatch match, const ScColourMap *colours, ScPoint at,
                   double radius, double scale);

/* With the present colour and line width. */
void sc_draw_sent_mark (cairo_t *cr, ScPoint at, double radius);

/* Each wave's strong and differing pixels, in a strip @width wide beside @beside, under a heading
 * that begins at @heading. */
#define SC_GUTTER_HEADING 15
void sc_paint_gutter (const ScScene *scene, const ScViewport *beside, cairo_t *cr, double width,
                      double heading);

void sc_clip_to_frame (const ScPainter *painter);

/* A small label, centred below @at. */
void sc_draw_label (const ScPainter *painter, const char *text, ScPoint at, uint32_t colour);
/* "A  CPU", in the corner of a pane that shows one side and begins at @left. */
void sc_draw_side_caption (cairo_t *cr, ScSideId id, const ScSide *side, const ScViewport *view,
                           double left);

/* A label on a dark plate, with its top left corner at @at. */
void sc_draw_caption (cairo_t *cr, const char *text, ScPoint at);
