#include "analysis/prepare/raster.h"

#include "core/parallel.h"

/* A band's pixels are only tested one by one in stretches near it. */
#define STRETCH 16

/* The pixels of row @y whose centres lie in [@from, @to]. */
static void
fill_span (ScMask *mask, double y, double from, double to)
{
  const uint32_t end = (uint32_t) CLAMP (floor (to) + 1, 0, mask->width);

  for (uint32_t x = (uint32_t) CLAMP (ceil (from), 0, mask->width); y < mask->height && x < end;)
    {
      const uint32_t bits = MIN (64 - x % 64, end - x);

      sc_mask_row (mask, (uint32_t) y)[x / 64] |= UINT64_MAX >> (64 - bits) << x % 64;
      x += bits;
    }
}

ScRegion
sc_rectangle_pixels (const double *corners, uint32_t width, uint32_t height)
{
  const double left = ceil (fmin (corners[0], corners[2]));
  const double right = floor (fmax (corners[0], corners[2])) + 1;
  const double top = ceil (fmin (corners[1], corners[3]));
  const double bottom = floor (fmax (corners[1], corners[3])) + 1;

  return (ScRegion){ (uint32_t) CLAMP (left, 0, width), (uint32_t) CLAMP (right, 0, width),
                     (uint32_t) CLAMP (top, 0, height), (uint32_t) CLAMP (bottom, 0, height) };
}

double
sc_polygon_edge_x (ScShape polygon, uint32_t edge, double y)
{
  const double *from = polygon.numbers + 2 * edge;
  const double *to = polygon.numbers + (2 * edge + 2) % polygon.count;

  return from[0] + (to[0] - from[0]) * (y - from[1]) / (to[1] - from[1]);
}

static int
by_x (const void *a, const void *b)
{
  const double p = ((const ScCrossing *) a)->x;
  const double q = ((const ScCrossing *) b)->x;

  return (p > q) - (p < q);
}

uint32_t
sc_polygon_crossings (ScShape polygon, double y, ScCrossing *crossings)
{
  uint32_t count = 0;

  for (uint32_t edge = 0; edge < polygon.count / 2; edge++)
    if ((polygon.numbers[2 * edge + 1] <= y)
        != (polygon.numbers[(2 * edge + 3) % polygon.count] <= y))
      crossings[count++] = (ScCrossing){ sc_polygon_edge_x (polygon, edge, y), edge };
  qsort (crossings, count, sizeof *crossings, by_x);
  return count;
}

static void
fill_polygon (ScShape polygon, ScMask *mask)
{
  ScCrossing crossings[SC_MAX_CORNERS];

  for (uint32_t y = 0; y < mask->height; y++)
    {
      const uint32_t count = sc_polygon_crossings (polygon, y, crossings);

      for (uint32_t i = 0; i + 1 < count; i += 2)
        fill_span (mask, y, crossings[i].x, crossings[i + 1].x);
    }
}

typedef struct
{
  const ScSurface *surface;
  ScRegion block;
  ScMask *mask;
  double lowest, highest; /* of 1/d */
} Band;

static void
fill_band_row (uint32_t row, void *data)
{
  const Band *band = data;
  const uint32_t y = band->block.top + row;
  const double margin = (STRETCH / 2.0 + 1) * sc_surface_steepest_change (band->surface);

  for (uint32_t left = band->block.left; left < band->block.right; left += STRETCH)
    {
      const uint32_t right = MIN (left + STRETCH, band->block.right);
      const double middle =
          sqrt (sc_surface_inverse_d_squared (band->surface, left + STRETCH / 2.0, y));

      if (middle - margin > band->lowest && middle + margin < band->highest)
        fill_span (band->mask, y, left, right - 1);
      else if (!(middle + margin < band->lowest || middle - margin > band->highest))
        for (uint32_t x = left; x < right; x++)
          {
            const double here = sqrt (sc_surface_inverse_d_squared (band->surface, x, y));

            if (here >= band->lowest && here <= band->highest)
              sc_mask_set (band->mask, x, y);
          }
    }
}

void
sc_shape_fill (ScShape shape, const ScSurface *surface, ScMask *mask)
{
  const double *n = shape.numbers;

  if (shape.kind == SC_SHAPE_RECTANGLE)
    {
      const ScRegion region = sc_rectangle_pixels (n, mask->width, mask->height);

      for (uint32_t y = region.top; y < region.bottom; y++)
        fill_span (mask, y, region.left, region.right - 1.0);
    }
  else if (shape.kind == SC_SHAPE_CIRCLE)
    for (uint32_t y = 0; y < mask->height; y++)
      {
        const double squared = n[2] * n[2] - (y - n[1]) * (y - n[1]);

        if (squared > 0)
          fill_span (mask, y, floor (n[0] - sqrt (squared)) + 1, ceil (n[0] + sqrt (squared)) - 1);
      }
  else if (shape.kind == SC_SHAPE_POLYGON)
    fill_polygon (shape, mask);
  else if (shape.kind == SC_SHAPE_PIXELS)
    for (uint32_t i = 0; i < shape.count; i += 3)
      fill_span (mask, n[i + 1], n[i], n[i] + n[i + 2] - 1);
  else
    for (uint32_t i = 0; surface != NULL && i < sc_surface_panels (surface); i++)
      {
        const double coarse = fmax (n[0], n[1]);
        const ScSurface flat = sc_surface_of_panel (surface, i);
        const ScRegion block = sc_surface_block (surface, i, mask->width, mask->height);

        sc_parallel_for (block.bottom - block.top, SC_ALL_THREADS, fill_band_row,
                         &(Band){ &flat, block, mask,
                                  coarse >= SC_UP_TO_THE_BEAM_A ? 0 : 1 / coarse,
                                  1 / fmin (n[0], n[1]) });
      }
}
