#include "algorithms/spots/dispersion/untrusted.h"

#include "core/number.h"

#define MAX_NUMBERS 4096

const char *const sc_untrusted_names[] = { "panel", "rectangle", "circle", "polygon",
                                           "pixel", "roi",       "range" };

static void
shape_clear (void *shape)
{
  g_free (((ScUntrusted *) shape)->numbers);
}

static bool
parse_shape (const char *text, ScUntrusted *shape)
{
  static const uint32_t counts[SC_N_UNTRUSTED_KINDS] = { 0, 4, 3, 0, 2, 4, 2 };
  double n[MAX_NUMBERS];

  *shape = (ScUntrusted){ 0 };
  if (g_str_has_prefix (text, "panel "))
    {
      char *end = NULL;

      shape->panel =
          (uint32_t) MIN (g_ascii_strtoull (text + strlen ("panel "), &end, 10), UINT32_MAX);
      if (end == text + strlen ("panel "))
        return false;
      text = end + strspn (end, " ");
      if (*text == '\0')
        return true;
    }
  while (++shape->kind < SC_N_UNTRUSTED_KINDS
         && !g_str_has_prefix (text, sc_untrusted_names[shape->kind]))
    ;
  if (shape->kind == SC_N_UNTRUSTED_KINDS)
    return false;
  shape->count = sc_parse_numbers (text + strlen (sc_untrusted_names[shape->kind]), n, MAX_NUMBERS);
  if (shape->kind == SC_UNTRUSTED_POLYGON ? shape->count < 6 || shape->count % 2 != 0
                                          : shape->count != counts[shape->kind])
    return false;
  if (shape->count == 4 && (n[0] >= n[1] || n[2] >= n[3]))
    return false;
  shape->numbers = g_memdup2 (n, shape->count * sizeof *n);
  return true;
}

GArray *
sc_untrusted_parse (const char *text)
{
  g_auto (GStrv) items = g_strsplit (text, ";", -1);
  g_autoptr (GArray) shapes = g_array_new (FALSE, FALSE, sizeof (ScUntrusted));

  g_array_set_clear_func (shapes, shape_clear);
  for (char **item = items; *item != NULL; item++)
    {
      ScUntrusted shape;

      if (*g_strstrip (*item) == '\0')
        continue;
      if (!parse_shape (*item, &shape))
        return NULL;
      g_array_append_val (shapes, shape);
    }
  return g_steal_pointer (&shapes);
}

bool
sc_untrusted_is_valid (const char *text)
{
  g_autoptr (GArray) shapes = sc_untrusted_parse (text);

  return shapes != NULL && shapes->len > 0;
}

/* The pixels of a block with @x0 ≤ x < @x1 and @y0 ≤ y < @y1, counted from its corner. */
static ScRegion
part_of (ScRegion block, double x0, double x1, double y0, double y1)
{
  const double width = block.right - block.left, height = block.bottom - block.top;

  return (ScRegion){ block.left + (uint32_t) CLAMP (ceil (x0), 0, width),
                     block.left + (uint32_t) CLAMP (ceil (x1), 0, width),
                     block.top + (uint32_t) CLAMP (ceil (y0), 0, height),
                     block.top + (uint32_t) CLAMP (ceil (y1), 0, height) };
}

static void
fill (ScMask *mask, ScRegion region)
{
  for (uint32_t y = region.top; y < region.bottom; y++)
    for (uint32_t x = region.left; x < region.right; x++)
      sc_mask_set (mask, x, y);
}

void
sc_fill_border (ScMask *mask, ScRegion block, ScRegion within)
{
  fill (mask, (ScRegion){ block.left, block.right, block.top, MIN (within.top, block.bottom) });
  fill (mask, (ScRegion){ block.left, block.right, MAX (within.bottom, block.top), block.bottom });
  fill (mask, (ScRegion){ block.left, MIN (within.left, block.right), block.top, block.bottom });
  fill (mask, (ScRegion){ MAX (within.right, block.left), block.right, block.top, block.bottom });
}

static void
fill_circle (const double *n, ScRegion block, ScMask *mask)
{
  const ScRegion box = part_of (block, n[0] - n[2], n[0] + n[2] + 1, n[1] - n[2], n[1] + n[2] + 1);

  for (uint32_t y = box.top; y < box.bottom; y++)
    for (uint32_t x = box.left; x < box.right; x++)
      if (pow (x - block.left - n[0], 2) + pow (y - block.top - n[1], 2) < n[2] * n[2])
        sc_mask_set (mask, x, y);
}

static void
fill_polygon (const ScUntrusted *polygon, ScRegion block, ScMask *mask)
{
  double crossings[MAX_NUMBERS / 2];

  for (uint32_t y = 0; y < block.bottom - block.top; y++)
    {
      uint32_t count = 0;

      for (uint32_t i = 0; i < polygon->count; i += 2)
        {
          const double *from = polygon->numbers + i;
          const double *to = polygon->numbers + (i + polygon->count - 2) % polygon->count;

          if ((from[1] > y + 0.5) != (to[1] > y + 0.5))
            crossings[count++] =
                (to[0] - from[0]) * (y + 0.5 - from[1]) / (to[1] - from[1]) + from[0];
        }
      sc_sort_numbers (crossings, count);
      for (uint32_t i = 0; i + 1 < count; i += 2)
        fill (mask, part_of (block, crossings[i] - 0.5, crossings[i + 1] - 0.5, y, y + 1));
    }
}

bool
sc_untrusted_fill (const ScUntrusted *shape, const ScSurface *surface, ScMask *mask, GError **error)
{
  const double *n = shape->numbers;

  if (shape->panel >= sc_surface_panels (surface))
    return sc_fail (error, SC_ERROR_ARGUMENT, _ ("untrusted names panel %u, but the last is %u"),
                    shape->panel, sc_surface_panels (surface) - 1);

  const ScRegion block = sc_surface_block (surface, shape->panel, mask->width, mask->height);
  const uint32_t width = block.right - block.left, height = block.bottom - block.top;
  if ((shape->kind == SC_UNTRUSTED_RECTANGLE
       && (fmin (n[0], n[2]) < 0 || n[1] > width || n[3] > height))
      || (shape->kind == SC_UNTRUSTED_PIXEL
          && (fmin (n[0], n[1]) < 0 || n[1] >= width || n[0] >= height)))
    return sc_fail (error, SC_ERROR_ARGUMENT,
                    _ ("an untrusted %s reaches beyond panel %u, which has %u × %u pixels"),
                    sc_untrusted_names[shape->kind], shape->panel, width, height);
  if (shape->kind == SC_UNTRUSTED_PANEL)
    fill (mask, block);
  else if (shape->kind == SC_UNTRUSTED_RECTANGLE)
    fill (mask, part_of (block, n[0], n[1], n[2], n[3]));
  else if (shape->kind == SC_UNTRUSTED_PIXEL)
    fill (mask, part_of (block, n[1], n[1] + 1, n[0], n[0] + 1));
  else if (shape->kind == SC_UNTRUSTED_CIRCLE)
    fill_circle (n, block, mask);
  else if (shape->kind == SC_UNTRUSTED_POLYGON)
    fill_polygon (shape, block, mask);
  for (uint32_t i = 0; shape->kind == SC_UNTRUSTED_ROI && i < sc_surface_panels (surface); i++)
    {
      const ScRegion each = sc_surface_block (surface, i, mask->width, mask->height);

      sc_fill_border (mask, each, part_of (each, n[0], n[1], n[2], n[3]));
    }
  return true;
}

/* Returns how many of the ranges have @image, or −1 if one is no range. */
static int32_t
count_ranges_with (const char *text, double image)
{
  g_auto (GStrv) items = g_strsplit (text, ";", -1);
  int32_t count = 0;

  for (char **item = items; *item != NULL; item++)
    {
      double n[2];

      if (sc_parse_numbers (*item, n, 2) != 2 || n[0] > n[1])
        return -1;
      count += image >= n[0] && image <= n[1];
    }
  return count;
}

bool
sc_scan_range_is_valid (const char *text)
{
  return *text != '\0' && count_ranges_with (text, 0) >= 0;
}

bool
sc_scan_range_has (const char *text, double image)
{
  return *text == '\0' || count_ranges_with (text, image) > 0;
}
