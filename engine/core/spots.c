#include "core/spots.h"

#include <math.h>

static void
add_sums (ScSpotSums *total, const ScSpotSums *part)
{
  total->intensity += part->intensity;
  total->weighted_x.high += part->weighted_x.high;
  total->weighted_x.low += part->weighted_x.low;
  total->weighted_y.high += part->weighted_y.high;
  total->weighted_y.low += part->weighted_y.low;
  total->plain_x += part->plain_x;
  total->plain_y += part->plain_y;
  total->pixels += part->pixels;
  total->peak = MAX (total->peak, part->peak);
  total->first_inner = MIN (total->first_inner, part->first_inner);
  total->left = MIN (total->left, part->left);
  total->right = MAX (total->right, part->right);
  total->top = MIN (total->top, part->top);
  total->bottom = MAX (total->bottom, part->bottom);
}

ScInt128
sc_wide_sum_value (ScWideSum sum)
{
  return (ScInt128) sum.high * (INT64_C (1) << 32) + sum.low;
}

static double
centroid (ScWideSum weighted, int64_t plain, const ScSpotSums *sums)
{
  const ScInt128 total = sc_wide_sum_value (weighted);

  if (sums->intensity == 0)
    return (double) plain / sums->pixels;
  /* The same either way, but 128 bits convert slowly. */
  return (total == (int64_t) total ? (double) (int64_t) total : (double) total)
         / (double) sums->intensity;
}

void
sc_spot_list_measure (ScSpotList *list, const ScSpotSums *sums)
{
  list->spots = g_new (ScSpot, list->n_spots);
  for (uint32_t i = 0; i < list->n_spots; i++)
    {
      const ScSpotSums *s = &sums[i];

      list->spots[i] = (ScSpot){
        .x = centroid (s->weighted_x, s->plain_x, s),
        .y = centroid (s->weighted_y, s->plain_y, s),
        .intensity = (double) s->intensity,
        .d_a = NAN,
        .pixels = s->pixels,
        .max = (int32_t) (s->peak >> 32),
        .left = (uint16_t) s->left,
        .right = (uint16_t) s->right,
        .top = (uint16_t) s->top,
        .bottom = (uint16_t) s->bottom,
      };
    }
}

void
sc_spot_list_set_resolution (ScSpotList *list, const ScGeometry *geometry)
{
  ScSurface surface;

  if (!sc_geometry_surface (geometry, &surface))
    return;
  for (uint32_t i = 0; i < list->n_spots; i++)
    list->spots[i].d_a =
        1 / sqrt (sc_surface_inverse_d_squared (&surface, list->spots[i].x, list->spots[i].y));
}

ScSpotSums *
sc_spot_list_sum_runs (const ScSpotList *list, const ScFrame *frame, ScSpotRule rule)
{
  ScSpotSums *sums = g_new (ScSpotSums, list->n_spots);

  for (uint32_t i = 0; i < list->n_spots; i++)
    sums[i] = sc_spot_sums_empty ();
  for (uint32_t i = 0; i < list->n_runs; i++)
    {
      const ScRun run = list->runs[i];

      if (run.spot < list->n_spots)
        {
          const ScSpotSums part =
              sc_run_sums (run, sc_frame_row (frame, run.y), rule, frame->width, frame->height);
          add_sums (&sums[run.spot], &part);
        }
    }
  return sums;
}

void
sc_spot_list_filter (ScSpotList *list, const uint8_t *fates)
{
  g_autofree uint32_t *numbers = g_new (uint32_t, list->n_spots);
  uint32_t kept = 0;

  for (uint32_t i = 0; i < list->n_spots; i++)
    {
      numbers[i] = fates[i] == SC_FATE_KEPT ? kept++ : SC_NO_SPOT;
      if (numbers[i] < i)
        list->spots[numbers[i]] = list->spots[i];
    }
  for (uint32_t i = 0; kept < list->n_spots && i < list->n_runs; i++)
    if (list->runs[i].spot < list->n_spots)
      list->runs[i].spot = numbers[list->runs[i].spot];
  list->n_spots = kept;
}

/* The first run that is not before pixel (@x, @y) in raster order; perhaps one past the last. */
static const ScRun *
seek_run (const ScSpotList *list, uint32_t x, uint32_t y)
{
  uint32_t low = 0;

  for (uint32_t high = list->n_runs; low < high;)
    {
      const uint32_t middle = (low + high) / 2;

      if (sc_place (list->runs[middle].end, list->runs[middle].y) <= sc_place (x, y))
        low = middle + 1;
      else
        high = middle;
    }
  return low > 0 ? list->runs + low : list->runs;
}

const ScRun *
sc_spot_list_run_at (const ScSpotList *list, uint32_t x, uint32_t y)
{
  const ScRun *run = seek_run (list, x, y);

  return list->n_runs > 0 && run < list->runs + list->n_runs && run->y == y && run->begin <= x
             ? run
             : NULL;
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

ScSpot
sc_stored_spot (const ScSpot *spot, const ScFrame *frame)
{
  const ScPoint at = sc_to_stored (frame, spot->x, spot->y);
  const bool moves = sc_frame_is_apart (frame) && spot->right > 0;
  const int32_t dx = moves ? (int32_t) lround (at.x - spot->x) : 0;
  const int32_t dy = moves ? (int32_t) lround (at.y - spot->y) : 0;
  ScSpot placed = *spot;

  placed.x = at.x;
  placed.y = at.y;
  placed.left = (uint16_t) (spot->left * (int32_t) frame->bin_x + dx);
  placed.right = (uint16_t) (spot->right * (int32_t) frame->bin_x + dx);
  placed.top = (uint16_t) (spot->top * (int32_t) frame->bin_y + dy);
  placed.bottom = (uint16_t) (spot->bottom * (int32_t) frame->bin_y + dy);
  return placed;
}
