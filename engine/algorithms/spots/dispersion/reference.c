/* The definition. Nothing slides or is approximated here: every window is summed afresh. */
#include "algorithms/spots/dispersion/dispersion.h"

/* The window of each pixel of row @y. */
static void
sum_windows (const ScBox *box, int64_t y, ScMoments *windows)
{
  const int64_t width = box->frame->width;
  const int64_t halo = box->halo;
  g_autofree ScMoments *columns = g_new0 (ScMoments, box->frame->width);

  for (int64_t row = MAX (y - halo, 0); row <= MIN (y + halo, box->frame->height - 1); row++)
    for (uint32_t x = 0; x < width; x++)
      if (sc_box_counts (box, x, (uint32_t) row))
        sc_moments_add (&columns[x], box->frame->pixels[row * width + x]);
  for (int64_t x = 0; x < width; x++)
    {
      ScMoments window = { 0, 0, 0 };

      for (int64_t c = MAX (x - halo, 0); c <= MIN (x + halo, width - 1); c++)
        window = (ScMoments){ window.n + columns[c].n, window.sum + columns[c].sum,
                              window.squares + columns[c].squares };
      windows[x] = window;
    }
}

ScMask *
sc_dispersed_reference (const ScFrame *frame, const ScDispersionParams *params)
{
  const ScBox box = sc_dispersion_box (frame, params);
  ScMask *dispersed = sc_mask_new (frame->width, frame->height);
  g_autofree ScMoments *windows = g_new (ScMoments, frame->width);

  for (uint32_t y = 0; y < frame->height; y++)
    {
      sum_windows (&box, y, windows);
      for (uint32_t x = 0; x < frame->width; x++)
        if (sc_dispersion_valid (sc_frame_row (frame, y)[x])
            && sc_is_dispersed (windows[x], params))
          sc_mask_set (dispersed, x, y);
    }
  return dispersed;
}

static bool
is_near_quiet (const ScFrame *frame, const ScMask *dispersed, uint32_t x, uint32_t y,
               uint32_t reach)
{
  for (uint32_t row = y - MIN (y, reach); row <= y + reach && row < frame->height; row++)
    for (uint32_t column = x - MIN (x, reach); column <= x + reach && column < frame->width;
         column++)
      if (sc_dispersion_valid (sc_frame_row (frame, row)[column])
          && !sc_mask_get (dispersed, column, row))
        return true;
  return false;
}

ScMask *
sc_core_reference (const ScFrame *frame, const ScMask *dispersed, const ScDispersionParams *params)
{
  ScMask *core = sc_mask_new (frame->width, frame->height);

  for (uint32_t y = 0; y < frame->height; y++)
    for (uint32_t x = 0; x < frame->width; x++)
      if (sc_mask_get (dispersed, x, y)
          && !is_near_quiet (frame, dispersed, x, y, (uint32_t) params->kernel_size - 1))
        sc_mask_set (core, x, y);
  return core;
}

void
sc_dispersion_reference (const ScFindTask *task, ScThreshold *threshold)
{
  const ScFrame *frame = task->frame;
  const ScDispersionParams *params = &task->params.dispersion;
  ScMask *dispersed = sc_dispersed_reference (frame, params);
  g_autoptr (ScMask) core =
      task->params.dispersion.is_extended ? sc_core_reference (frame, dispersed, params) : NULL;
  const ScBox box =
      core != NULL ? sc_background_box (frame, params, core) : sc_dispersion_box (frame, params);

  threshold->first = dispersed;
  threshold->strong = sc_mask_new (frame->width, frame->height);
  for (uint32_t y = 0; y < frame->height; y++)
    for (uint32_t x = 0; x < frame->width; x++)
      {
        const int32_t v = sc_frame_row (frame, y)[x];

        if (core != NULL ? sc_mask_get (core, x, y)
                               && sc_extended_strong (v, sc_box_sum (&box, x, y), params)
                         : sc_mask_get (dispersed, x, y) && v > params->threshold
                               && sc_is_bright (v, sc_box_sum (&box, x, y), params))
          sc_mask_set (threshold->strong, x, y);
      }
}
