#include "core/spots.h"

#include <math.h>

void
sc_spot_sums_add (ScSpotSums *total, const ScSpotSums *part)
{
  total->intensity += part->intensity;
  total->weighted_x.high += part->weighted_x.high;
  total->weighted_x.low += part->weighted_x.low;
  total->weighted_y.high += part->weighted_y.high;
  total->weighted_y.low += part->weighted_y.low;
  total->plain_x += part->plain_x;
  total->plain_y += part->plain_y;
  total->pixels += part->pixels;
  total->max = MAX (total->max, part->max);
  total->left = MIN (total->left, part->left);
  total->right = MAX (total->right, part->right);
  total->top = MIN (total->top, part->top);
  total->bottom = MAX (total->bottom, part->bottom);
}

static double
centroid (ScWideSum weighted, int64_t plain, const ScSpotSums *sums)
{
  if (sums->intensity == 0)
    return (double) plain / sums->pixels;
  return (double) ((ScInt128) weighted.high * (INT64_C (1) << 32) + weighted.low)
         / (double) sums->intensity;
}

void
sc_spot_list_measure (ScSpotList *list, const ScSpotSums *sums, uint32_t n_spots,
                      const ScGeometry *geometry)
{
  ScPanel panel;
  const bool has_resolution = sc_geometry_panel (geometry, &panel);

  list->spots = g_new (ScSpot, n_spots);
  list->n_spots = n_spots;
  for (uint32_t i = 0; i < n_spots; i++)
    {
      const ScSpotSums *s = &sums[i];
      const double x = centroid (s->weighted_x, s->plain_x, s);
      const double y = centroid (s->weighted_y, s->plain_y, s);

      list->spots[i] = (ScSpot){
        .x = x,
        .y = y,
        .intensity = (double) s->intensity,
        .d_a = has_resolution ? 1 / sqrt (sc_panel_inverse_d_squared (&panel, x, y)) : NAN,
        .pixels = s->pixels,
        .max = s->max,
        .left = (uint16_t) s->left,
        .right = (uint16_t) s->right,
        .top = (uint16_t) s->top,
        .bottom = (uint16_t) s->bottom,
      };
    }
}

void
sc_spot_list_sum_runs (ScSpotList *list, uint32_t n_spots, const ScFrame *frame, ScSpotRule rule)
{
  g_autofree ScSpotSums *sums = g_new (ScSpotSums, n_spots);

  for (uint32_t i = 0; i < n_spots; i++)
    sums[i] = sc_spot_sums_empty ();
  for (uint32_t i = 0; i < list->n_runs; i++)
    {
      const ScRun run = list->runs[i];

      if (run.spot < n_spots)
        {
          const ScSpotSums part = sc_run_sums (run, sc_frame_row (frame, run.y), rule);

          sc_spot_sums_add (&sums[run.spot], &part);
        }
    }
  sc_spot_list_measure (list, sums, n_spots, &frame->geometry);
}

void
sc_spot_list_clear (ScSpotList *list)
{
  g_free (list->spots);
  g_free (list->runs);
  *list = (ScSpotList){ 0 };
}

bool
sc_spot_equal (const ScSpot *a, const ScSpot *b)
{
  return a->x == b->x && a->y == b->y && a->intensity == b->intensity && a->pixels == b->pixels
         && a->max == b->max && a->left == b->left && a->right == b->right && a->top == b->top
         && a->bottom == b->bottom;
}
