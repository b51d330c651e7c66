#include "analysis/survey/ice-rings.h"

#include "core/ice.h"

#define BIN (SC_ICE_REACH / 2)
#define N_BINS 1200 /* up to 1.3 Å */
#define SAMPLES 500000
/* In bins from a ring's middle. */
#define RING_BINS 2
#define FLANK_FROM 5
#define FLANK_TO 9

#define MIN_SAMPLES 50
#define MIN_EXCESS 0.05
#define MIN_SIGNIFICANCE 6
#define MIN_SPOTS 10
#define INNER_RINGS 5 /* as far as 2.25 Å */

/* Counts are averaged as roots, which evens out their noise and tames the spots. */
typedef struct
{
  double n, sum, squares, spots;
} Band;

static void
sample_frame (const ScFrame *frame, const ScSurface *surface, Band *bins)
{
  const uint32_t step = (uint32_t) ceil (sqrt ((double) sc_frame_size (frame) / SAMPLES));

  for (uint32_t y = 0; y < frame->height; y += step)
    for (uint32_t x = y / step % step; x < frame->width; x += step)
      {
        const int32_t value = sc_frame_row (frame, y)[x];
        const double bin = sc_surface_inverse_d_squared (surface, x, y) / BIN;

        if (value == SC_MASKED || value == SC_SATURATED || !(bin < N_BINS))
          continue;

        const double root = sqrt (MAX (value, 0) + 0.375);
        bins[(size_t) bin].n++;
        bins[(size_t) bin].sum += root;
        bins[(size_t) bin].squares += root * root;
      }
}

static Band
band_of (const Band *bins, int32_t from, int32_t to)
{
  Band band = { 0, 0, 0, 0 };

  for (int32_t i = from; i < to; i++)
    band = (Band){ band.n + bins[i].n, band.sum + bins[i].sum, band.squares + bins[i].squares,
                   band.spots + bins[i].spots };
  return band;
}

static double
mean_of (Band band)
{
  return band.sum / band.n;
}

static double
error_squared (Band band)
{
  return (band.squares / band.n - mean_of (band) * mean_of (band)) / band.n;
}

/* A smooth ring stands above both flanks. A grainy one has far more spots than either. */
static bool
is_present (const Band *bins, ScIceRing *found)
{
  const int32_t middle = (int32_t) lround (found->inverse_d_squared / BIN);
  const Band ring = band_of (bins, middle - RING_BINS, middle + RING_BINS);
  const Band inner = band_of (bins, middle - FLANK_TO, middle - FLANK_FROM);
  const Band outer = band_of (bins, middle + FLANK_FROM, middle + FLANK_TO);
  const Band flank = mean_of (inner) > mean_of (outer) ? inner : outer;
  const double expected = (inner.spots + outer.spots + 1) * ring.n / (inner.n + outer.n);

  if (ring.n < MIN_SAMPLES || inner.n < MIN_SAMPLES || outer.n < MIN_SAMPLES)
    return false;
  found->excess = pow (mean_of (ring) / mean_of (flank), 2) - 1;
  found->spots = (uint32_t) ring.spots;
  return (found->excess > MIN_EXCESS
          && mean_of (ring) - mean_of (flank)
                 > MIN_SIGNIFICANCE * sqrt (error_squared (ring) + error_squared (flank)))
         || (ring.spots >= MIN_SPOTS
             && ring.spots > 2 * expected + MIN_SIGNIFICANCE * sqrt (expected));
}

ScIce
sc_detect_ice (const ScFrame *frame, const ScSpotList *list)
{
  g_autofree Band *bins = g_new0 (Band, N_BINS);
  uint32_t count = 0;
  const double *rings = sc_ice_rings (&count);
  ScIce ice = { .count = 0 };
  ScSurface surface;

  if (!sc_geometry_surface (&frame->geometry, &surface))
    return ice;
  sample_frame (frame, &surface, bins);
  for (uint32_t i = 0; i < list->n_spots; i++)
    {
      const double bin = 1 / (list->spots[i].d_a * list->spots[i].d_a) / BIN;

      if (bin < N_BINS)
        bins[(size_t) bin].spots++;
    }
  for (uint32_t i = 0; i < MIN (count, SC_MAX_ICE_RINGS) && rings[i] / BIN + FLANK_TO + 1 < N_BINS;
       i++)
    {
      ice.rings[ice.count] = (ScIceRing){ .inverse_d_squared = rings[i] };
      ice.count += is_present (bins, &ice.rings[ice.count]);
    }
  /* Ice has so many rings at high resolution that another powder often shares one. */
  if (ice.count == 1 && ice.rings[0].inverse_d_squared > rings[INNER_RINGS - 1])
    ice.count = 0;
  return ice;
}
