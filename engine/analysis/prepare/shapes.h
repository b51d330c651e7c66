/* A mask that the user makes: a list of shapes. Lists are immutable and shared between threads, and
 * NULL is the empty one. A pixel is masked if its centre lies in a shape. */
#pragma once

#include "core/frame.h"
#include "core/mask.h"

#define SC_MAX_SHAPES 10000U
#define SC_MAX_CORNERS 1000U
#define SC_MAX_RUNS 500000U
/* A band that reaches this resolution goes on to the beam. */
#define SC_UP_TO_THE_BEAM_A 99999.0

/* Their numbers are in pixels, with the first pixel's centre at (0, 0). */
typedef enum
{
  SC_SHAPE_RECTANGLE, /* x, y of one corner and of the opposite one */
  SC_SHAPE_CIRCLE,    /* x, y, radius; its rim is left out, as in DIALS */
  SC_SHAPE_POLYGON,   /* x, y of each corner */
  SC_SHAPE_BAND,      /* two resolutions, in Å */
  SC_SHAPE_PIXELS,    /* x, y and length of each run along a row */
  SC_N_SHAPE_KINDS,
} ScShapeKind;

typedef struct
{
  ScShapeKind kind;
  const double *numbers;
  uint32_t count;
} ScShape;

typedef struct ScShapes ScShapes;

/* For files and options, and for people. */
const char *sc_shape_name (ScShapeKind kind);
const char *sc_shape_label (ScShapeKind kind);
/* "Circle at (10, 20), radius 5" */
char *sc_shape_describe (ScShape shape);

/* A list with one more shape, which is copied and checked. An empty list becomes one for frames
 * of @width × @height. */
ScShapes *sc_shapes_add (const ScShapes *shapes, ScShape shape, uint32_t width, uint32_t height,
                         GError **error);
/* The same for @count shapes. */
ScShapes *sc_shapes_add_all (const ScShapes *shapes, const ScShape *more, uint32_t count,
                             uint32_t width, uint32_t height, GError **error);
/* The same from numbers between commas or spaces. */
ScShapes *sc_shapes_add_text (const ScShapes *shapes, ScShapeKind kind, const char *text,
                              const ScFrame *frame, GError **error);
/* The same for the set bits of @pixels, of which there is at least one. */
ScShapes *sc_shapes_add_pixels (const ScShapes *shapes, const ScMask *pixels, GError **error);
ScShapes *sc_shapes_replace (const ScShapes *shapes, uint32_t index, ScShape shape, GError **error);
ScShapes *sc_shapes_remove (const ScShapes *shapes, uint32_t index);

/* These two take NULL. */
ScShapes *sc_shapes_ref (const ScShapes *shapes);
void sc_shapes_unref (ScShapes *shapes);

uint32_t sc_shapes_count (const ScShapes *shapes);
ScShape sc_shapes_get (const ScShapes *shapes, uint32_t index);
uint32_t sc_shapes_width (const ScShapes *shapes);
uint32_t sc_shapes_height (const ScShapes *shapes);

/* Refuses a frame of another size, or one without the geometry that a band needs. */
bool sc_shapes_check_fit (const ScShapes *shapes, const ScFrame *frame, GError **error);
/* The pixels of @frame that a list with shapes covers, as far as it fits, joined with those of
 * @also, which may be NULL. The last answer is kept, so that a run of like frames gets the same
 * one. */
ScMask *sc_shapes_cover (const ScShapes *shapes, const ScFrame *frame, const ScMask *also);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ScShapes, sc_shapes_unref)
