/* A mask's shapes in the words of DIALS and XDS. Both take whole numbers. */
#include "analysis/prepare/raster.h"
#include "core/number.h"
#include "exchange/mask-file.h"

typedef void (*RegionFunc) (FILE *file, ScRegion region);

/* A rectangle as itself, and runs as a rectangle each, joined down a column where they follow one
 * another. */
static void
print_regions (FILE *file, const ScShapes *shapes, ScShape shape, RegionFunc print)
{
  const bool is_runs = shape.kind == SC_SHAPE_PIXELS;
  g_autoptr (GArray) regions = g_array_new (FALSE, FALSE, sizeof (ScRegion));
  g_autofree uint32_t *last_at =
      g_new0 (uint32_t, sc_shapes_width (shapes)); /* by left edge, from 1 */

  for (const double *n = shape.numbers; n < shape.numbers + shape.count; n += is_runs ? 3 : 4)
    {
      const ScRegion region =
          sc_rectangle_pixels (is_runs ? (const double[]){ n[0], n[1], n[0] + n[2] - 1, n[1] } : n,
                               sc_shapes_width (shapes), sc_shapes_height (shapes));

      if (region.left >= region.right || region.top >= region.bottom || (is_runs && n[2] == 0))
        continue;

      ScRegion *above = last_at[region.left] > 0
                            ? &g_array_index (regions, ScRegion, last_at[region.left] - 1)
                            : NULL;

      if (above != NULL && above->right == region.right && above->bottom == region.top)
        above->bottom = region.bottom;
      else
        last_at[region.left] = g_array_append_vals (regions, &region, 1)->len;
    }
  for (guint i = 0; i < regions->len; i++)
    print (file, g_array_index (regions, ScRegion, i));
}

static void
print_size (FILE *file, const char *comment, const ScShapes *shapes)
{
  if (shapes != NULL)
    fprintf (file, "%s " SC_MASK_SIZE "%u x %u pixels.\n", comment, sc_shapes_width (shapes),
             sc_shapes_height (shapes));
}

static void
print_dials_region (FILE *file, ScRegion region)
{
  fprintf (file, "  untrusted {\n    rectangle = %u %u %u %u\n  }\n", region.left, region.right,
           region.top, region.bottom);
}

/* DIALS counts within each panel, so what the shapes cover there is given row by row, joined down
 * where rows are alike. */
static void
print_panel (FILE *file, const ScMask *cover, ScRegion block, uint32_t panel)
{
  for (uint32_t top = block.top, bottom = top; top < block.bottom; top = bottom)
    {
      bool is_alike = true;

      while (is_alike && ++bottom < block.bottom)
        for (uint32_t x = block.left; x < block.right; x++)
          is_alike &= sc_mask_get (cover, x, bottom) == sc_mask_get (cover, x, top);
      for (uint32_t x = block.left; x < block.right; x++)
        {
          const uint32_t left = x;

          while (x < block.right && sc_mask_get (cover, x, top))
            x++;
          if (x > left)
            fprintf (file, "  untrusted {\n    panel = %u\n    rectangle = %u %u %u %u\n  }\n",
                     panel, left - block.left, x - block.left, top - block.top, bottom - block.top);
        }
    }
}

static void
print_panels (FILE *file, const ScShapes *shapes, const ScDetector *detector)
{
  g_autoptr (ScMask) cover =
      sc_mask_new (detector->grids[SC_AS_STORED].width, detector->grids[SC_AS_STORED].height);

  for (uint32_t i = 0; i < sc_shapes_count (shapes); i++)
    sc_shape_fill (sc_shapes_get (shapes, i), NULL, cover);
  for (uint32_t i = 0; i < detector->count; i++)
    print_panel (file, cover, detector->panels[i].blocks[SC_AS_STORED], i);
}

/* Its circles are about a pixel's centre, but its polygons count from the first pixel's corner. */
void
sc_print_dials_mask (FILE *file, const void *export)
{
  const ScShapes *shapes = ((const ScMaskExport *) export)->shapes;
  const ScFrame *frame = ((const ScMaskExport *) export)->frame;
  const ScDetector *detector = frame != NULL ? frame->geometry.detector : NULL;

  fputs (SC_DIALS_MASK_START, file);
  print_size (file, "  #", shapes);
  if (detector != NULL)
    print_panels (file, shapes, detector);
  for (uint32_t i = 0; i < sc_shapes_count (shapes); i++)
    {
      const ScShape shape = sc_shapes_get (shapes, i);
      const double *n = shape.numbers;

      if (shape.kind == SC_SHAPE_BAND)
        fprintf (file, "  resolution_range = %s %s\n", sc_format_exact (fmin (n[0], n[1])).text,
                 sc_format_exact (fmax (n[0], n[1]) < SC_UP_TO_THE_BEAM_A ? fmax (n[0], n[1]) : 1e9)
                     .text);
      else if (detector != NULL)
        continue;
      else if (shape.kind == SC_SHAPE_CIRCLE)
        fprintf (file, "  untrusted {\n    circle = %ld %ld %ld\n  }\n", lround (n[0]),
                 lround (n[1]), lround (ceil (n[2])));
      else if (shape.kind == SC_SHAPE_POLYGON)
        {
          fputs ("  untrusted {\n    polygon =", file);
          for (uint32_t j = 0; j <= shape.count + 1; j++)
            fprintf (file, " %ld", lround (n[j % shape.count] + 0.5));
          fputs ("\n  }\n", file);
        }
      else
        print_regions (file, shapes, shape, print_dials_region);
    }
  fputs ("}\n", file);
}

/* It counts from 1, and masks what is strictly between the bounds. */
static void
print_xds_region (FILE *file, ScRegion region)
{
  fprintf (file, "UNTRUSTED_RECTANGLE= %u %u %u %u\n", region.left, region.right + 1, region.top,
           region.bottom + 1);
}

/* XDS has only convex quadrilaterals, so the polygon is cut across at each corner. Rounding goes
 * outwards. */
static void
print_xds_polygon (FILE *file, ScShape polygon)
{
  double heights[SC_MAX_CORNERS];
  ScCrossing crossings[SC_MAX_CORNERS];

  for (uint32_t i = 0; i < polygon.count / 2; i++)
    heights[i] = polygon.numbers[2 * i + 1];
  sc_sort_numbers (heights, polygon.count / 2);
  for (const double *y = heights; y + 1 < heights + polygon.count / 2; y++)
    {
      const uint32_t count =
          y[1] > y[0] ? sc_polygon_crossings (polygon, (y[0] + y[1]) / 2, crossings) : 0;

      for (uint32_t i = 0; i + 1 < count; i += 2)
        {
          fputs ("UNTRUSTED_QUADRILATERAL=", file);
          for (uint32_t corner = 0; corner < 4; corner++)
            {
              const double height = y[corner / 2];
              const double a = sc_polygon_edge_x (polygon, crossings[i].edge, height);
              const double b = sc_polygon_edge_x (polygon, crossings[i + 1].edge, height);

              fprintf (file, " %ld %ld",
                       lround (corner % 3 == 0 ? ceil (fmin (a, b)) : floor (fmax (a, b)) + 2),
                       lround (corner < 2 ? ceil (height) : floor (height) + 2));
            }
          fputc ('\n', file);
        }
    }
}

void
sc_print_xds_mask (FILE *file, const void *export)
{
  const ScShapes *shapes = ((const ScMaskExport *) export)->shapes;
  fputs ("! " SC_MASK_HEADING ", for XDS.INP.\n", file);
  print_size (file, "!", shapes);
  for (uint32_t i = 0; i < sc_shapes_count (shapes); i++)
    {
      const ScShape shape = sc_shapes_get (shapes, i);
      const double *n = shape.numbers;

      if (shape.kind == SC_SHAPE_BAND)
        fprintf (file, "EXCLUDE_RESOLUTION_RANGE= %s %s\n",
                 sc_format_exact (fmax (n[0], n[1])).text,
                 sc_format_exact (fmin (n[0], n[1])).text);
      else if (shape.kind == SC_SHAPE_CIRCLE)
        fprintf (file, "UNTRUSTED_ELLIPSE= %ld %ld %ld %ld\n", lround (floor (n[0] + 1 - n[2])),
                 lround (ceil (n[0] + 1 + n[2])), lround (floor (n[1] + 1 - n[2])),
                 lround (ceil (n[1] + 1 + n[2])));
      else if (shape.kind == SC_SHAPE_POLYGON)
        print_xds_polygon (file, shape);
      else
        print_regions (file, shapes, shape, print_xds_region);
    }
}
