/* A detector of several flat panels, each of which is a block of the stored frame.
 *
 * Finders know nothing of panels. They get the frame with its panels set apart by masked gutters
 * that no window spans, so one pass serves all panels and every engine stops at their edges. */
#pragma once

#include "core/error.h"
#include "core/pixel.h"
#include "core/vector.h"

#define SC_MAX_PANELS 1024
/* No finder looks further than this from a pixel. */
#define SC_GUTTER 56

typedef enum
{
  SC_AS_STORED,
  SC_SET_APART,
  SC_N_LAYOUTS,
} ScLayout;

typedef struct
{
  ScRegion blocks[SC_N_LAYOUTS];
  ScVector corner;       /* the first pixel's outer one, in mm */
  ScVector fast, slow;   /* from one pixel to the next, in mm */
  double gain, pedestal; /* a gain of 0 stands for the frame's gain and pedestal */
} ScPanel;

/* The panels' edges cut a layout into cells. */
typedef struct
{
  uint32_t width, height;
  uint32_t n_columns, n_rows;
  uint32_t *lefts, *tops;
  uint16_t *owners; /* of each cell; for one between panels, a panel beside it */
} ScPanelGrid;

/* A panel within a picture: where the outer corner of its first pixel is, and the steps from there.
 */
typedef struct
{
  ScPoint corner, fast, slow;
} ScPlacement;

/* A picture of the whole detector, whose own first pixel has its centre at (0, 0). */
typedef struct
{
  const struct ScDetector *detector;
  uint32_t width, height;
  ScPlacement *placements; /* NULL if there can be no such picture */
} ScArrangement;

/* Immutable, and interned like a string: equal ones have one address, and none is ever freed. */
typedef struct ScDetector
{
  uint32_t count;
  const ScPanel *panels;
  ScPanelGrid grids[SC_N_LAYOUTS];
  ScArrangement as_stored, assembled; /* the second as seen from the source */
} ScDetector;

/* Of @panels, only the stored blocks need be set. Refuses blocks that overlap or leave the frame,
 * and impossible axes. @names, for those messages, may be NULL. */
const ScDetector *sc_detector_intern (const ScPanel *panels, const char *const *names,
                                      uint32_t count, uint32_t width, uint32_t height,
                                      GError **error);

/* The panel that holds a position, or else one beside it. The first pixel's centre is (0, 0). */
uint32_t sc_detector_panel_at (const ScDetector *detector, ScLayout layout, double x, double y);

/* Moves a position into the other layout, along with its panel. */
ScPoint sc_detector_move (const ScDetector *detector, ScLayout from, ScPoint at);

static inline bool
sc_region_holds (ScRegion region, double x, double y)
{
  return x >= region.left - 0.5 && x < region.right - 0.5 && y >= region.top - 0.5
         && y < region.bottom - 0.5;
}
