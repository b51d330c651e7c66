#include "analysis/measure/spot.h"

#include "core/number.h"

/* The background lies from this far outside the spot's box to that. */
#define GAP 1
#define REACH 4
#define SADDLE_SIGMAS 3
#define MOST_PIXELS 4096

typedef struct
{
  int32_t value;
  uint32_t x, y;
  uint32_t summit; /* the highest pixel that it is joined to so far */
} Pixel;

double
sc_spot_signal_to_noise (const ScResult *result, const ScSpot *spot)
{
  const ScFrame *frame = result->task.frame;
  double n = 0, sum = 0;

  if (result->strong == NULL || result->side.algorithm->gives_scores)
    return NAN;
  for (uint32_t y = MAX (spot->top, REACH) - REACH;
       y < MIN (spot->bottom + REACH + 0U, frame->height); y++)
    for (uint32_t x = MAX (spot->left, REACH) - REACH;
         x < MIN (spot->right + REACH + 0U, frame->width); x++)
      {
        const int32_t value = sc_frame_row (frame, y)[x];
        const bool is_near = x + GAP >= spot->left && x < spot->right + GAP + 0U
                             && y + GAP >= spot->top && y < spot->bottom + GAP + 0U;

        if (is_near || value == SC_MASKED || value == SC_SATURATED
            || sc_mask_get (result->strong, x, y))
          continue;
        n++;
        sum += value;
      }

  /* peakfinder8 has taken its own background off already. */
  const double background = spot->pixels * sum / n;
  const double counts = spot->intensity + (result->task.params.measures_peaks ? background : 0);

  return (counts - background) / sqrt (counts + background * spot->pixels / n);
}

static int
by_value (const void *a, const void *b)
{
  return (((const Pixel *) a)->value < ((const Pixel *) b)->value)
         - (((const Pixel *) a)->value > ((const Pixel *) b)->value);
}

static uint32_t
summit_of (const Pixel *pixels, uint32_t index)
{
  while (pixels[index].summit != index)
    index = pixels[index].summit;
  return index;
}

/* Going down from the top, a pixel that joins two hills is the saddle between them. */
ScSpotPeaks
sc_spot_peaks (const ScResult *result, const ScSpot *spot)
{
  ScSpotPeaks peaks = { 1, NAN };
  g_autofree Pixel *pixels = g_new (Pixel, MOST_PIXELS);
  uint32_t count = 0;
  uint32_t second = UINT32_MAX;

  for (const ScRun *run = result->list.runs; run < result->list.runs + result->list.n_runs; run++)
    for (uint32_t x = run->begin;
         run->spot == spot - result->list.spots && x < run->end && count < MOST_PIXELS; x++)
      pixels[count++] = (Pixel){ sc_frame_row (result->task.frame, run->y)[x], x, run->y, 0 };
  if (count == 0 || count == MOST_PIXELS)
    return (ScSpotPeaks){ 0, NAN };
  qsort (pixels, count, sizeof *pixels, by_value);
  for (uint32_t i = 0; i < count; i++)
    {
      pixels[i].summit = i;
      for (uint32_t j = 0; j < i; j++)
        {
          if (pixels[i].x - pixels[j].x + 1 > 2 || pixels[i].y - pixels[j].y + 1 > 2)
            continue;

          const uint32_t a = summit_of (pixels, i), b = summit_of (pixels, j);
          const double top = pixels[MAX (a, b)].value;

          pixels[MAX (a, b)].summit = MIN (a, b);
          if (a != b
              && top - pixels[i].value > SADDLE_SIGMAS * sqrt (fmax (top + pixels[i].value, 1)))
            {
              peaks.count++;
              second = MIN (second, MAX (a, b));
            }
        }
    }
  if (peaks.count > 1)
    peaks.apart =
        hypot ((double) pixels[second].x - pixels[0].x, (double) pixels[second].y - pixels[0].y);
  return peaks;
}

char *
sc_spot_peaks_text (ScSpotPeaks peaks)
{
  if (peaks.count < 2)
    return peaks.count == 1 ? g_strdup (_ ("One peak")) : NULL;
  return g_strdup_printf (_ ("%u peaks, %.1f px apart: it may be split"), peaks.count, peaks.apart);
}

const ScSpot *
sc_spot_near (const ScResult *result, double x, double y, double reach)
{
  const ScSpotList *list = &result->list;
  const ScRun *run = x > -0.5 && y > -0.5
                         ? sc_spot_list_run_at (list, (uint32_t) lround (x), (uint32_t) lround (y))
                         : NULL;
  const ScSpot *nearest = NULL;

  if (run != NULL && run->spot != SC_NO_SPOT)
    return &list->spots[run->spot];
  for (const ScSpot *spot = list->spots; spot < list->spots + list->n_spots; spot++)
    if (fabs (spot->y - y) <= reach && hypot (spot->x - x, spot->y - y) <= reach)
      {
        reach = hypot (spot->x - x, spot->y - y);
        nearest = spot;
      }
  return nearest;
}
