#include "analysis/measure/depth.h"

#include "core/number.h"

#define MARGIN 1
#define RIM 2

static double
net_counts (const ScFrame *frame, const ScSpot *spot)
{
  const ScRegion box = { spot->left - MIN (spot->left, MARGIN), spot->right + MARGIN,
                         spot->top - MIN (spot->top, MARGIN), spot->bottom + MARGIN };
  g_autoptr (GArray) rim = g_array_new (FALSE, FALSE, sizeof (double));
  double sum = 0, count = 0;

  for (uint32_t y = box.top - MIN (box.top, RIM); y < MIN (box.bottom + RIM, frame->height); y++)
    for (uint32_t x = box.left - MIN (box.left, RIM); x < MIN (box.right + RIM, frame->width); x++)
      {
        const int32_t pixel = sc_frame_row (frame, y)[x];
        const double value = pixel == SC_SATURATED
                                 ? frame->saturation_value
                                 : sc_frame_value (frame, (size_t) y * frame->width + x);

        if (pixel == SC_MASKED || isnan (value))
          continue;
        if (!sc_region_holds (box, x, y))
          g_array_append_val (rim, value);
        sum += sc_region_holds (box, x, y) ? value : 0;
        count += sc_region_holds (box, x, y);
      }
  return (sum - (rim->len > 0 ? count * sc_median ((double *) rim->data, rim->len) : 0))
         / frame->sensor.gain;
}

ScProfile
sc_depth_profile (ScDataset *dataset, uint32_t index, const ScSpot *spot, GCancellable *cancellable)
{
  const uint32_t first = index - MIN (index, SC_DEPTH_REACH);
  ScProfile profile = { .count =
                            MIN (index + SC_DEPTH_REACH + 1, sc_dataset_count (dataset)) - first,
                        .step = 1 };

  profile.values = g_new (double, profile.count);
  for (uint32_t i = 0; i < profile.count; i++)
    {
      g_autoptr (ScFrame) frame = g_cancellable_is_cancelled (cancellable)
                                      ? NULL
                                      : sc_dataset_read (dataset, first + i, NULL);

      profile.values[i] = frame != NULL ? net_counts (frame, spot) : NAN;
    }
  return profile;
}
