#include "algorithms/spots/box.h"

/* The frame's pixels within the halo of @region. */
static ScRegion
widened (const ScBox *box, ScRegion region)
{
  return (ScRegion){ region.left - MIN (region.left, box->halo),
                     MIN (region.right + box->halo, box->frame->width),
                     region.top - MIN (region.top, box->halo),
                     MIN (region.bottom + box->halo, box->frame->height) };
}

/* @columns begins at the area's left edge. A row outside the area adds nothing. */
static inline void
add_row (const ScBox *box, ScRegion area, uint32_t y, int64_t sign, ScMoments *restrict columns)
{
  if (y < area.top || y >= area.bottom)
    return;

  const ScBox own = *box;
  const int32_t *row = sc_frame_row (own.frame, y);
  for (uint32_t x = area.left; x < area.right; x++, columns++)
    {
      const int64_t weight = sc_box_counts (&own, x, y) ? sign : 0;

      columns->n += weight;
      columns->sum += weight * row[x];
      columns->squares += weight * row[x] * row[x];
    }
}

static inline ScMoments
moved (ScMoments window, ScMoments entering, ScMoments leaving)
{
  return (ScMoments){ window.n + (entering.n - leaving.n),
                      window.sum + (entering.sum - leaving.sum),
                      window.squares + (entering.squares - leaving.squares) };
}

void
sc_box_slide (const ScBox *box, ScRegion region, ScBoxRowFunc row, void *data)
{
  const ScRegion area = widened (box, region);
  const uint32_t width = region.right - region.left;
  const uint32_t side = 2 * box->halo + 1;
  /* Column 0 lies just left of the first window, and stays empty. */
  g_autofree ScMoments *columns = g_new0 (ScMoments, width + side);
  g_autofree ScMoments *windows = g_new (ScMoments, width);
  ScMoments *summed = columns + 1 + box->halo - (region.left - area.left);

  for (uint32_t y = area.top; y < region.top + box->halo; y++)
    add_row (box, area, y, 1, summed);
  for (uint32_t y = region.top; y < region.bottom; y++)
    {
      ScMoments window = { 0, 0, 0 };

      add_row (box, area, y + box->halo, 1, summed);
      for (uint32_t c = 1; c < side; c++)
        window = moved (window, columns[c], columns[0]);
      for (uint32_t i = 0; i < width; i++)
        windows[i] = window = moved (window, columns[i + side], columns[i]);
      row (y, region.left, region.right, windows, data);
      add_row (box, area, y - box->halo, -1, summed);
    }
}

ScMoments
sc_box_sum (const ScBox *box, uint32_t x, uint32_t y)
{
  const ScRegion area = widened (box, (ScRegion){ x, x + 1, y, y + 1 });
  ScMoments window = { 0, 0, 0 };

  for (uint32_t row = area.top; row < area.bottom; row++)
    for (uint32_t column = area.left; column < area.right; column++)
      if (sc_box_counts (box, column, row))
        sc_moments_add (&window, sc_frame_row (box->frame, row)[column]);
  return window;
}
