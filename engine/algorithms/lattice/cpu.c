/* The tuned steps. A library transforms one line at a time; here 16 directions go through one
 * transform, as the real and imaginary parts of 8 lanes. */
#include "algorithms/lattice/host.h"
#include "core/parallel.h"
#include "core/system.h"

#define LANES 8U
#define WAVES_A_TASK 256U

typedef float Floats __attribute__ ((vector_size (4 * LANES), aligned (32)));
typedef int32_t Ints __attribute__ ((vector_size (4 * LANES), aligned (32)));

typedef struct
{
  Floats re, im;
} Bin;

typedef struct
{
  const ScLatticeRequest *request;
  ScFloatPair twiddles[SC_BINS / 2];
  uint16_t places[SC_BINS];
} Scan;

static inline __attribute__ ((always_inline)) void
butterfly (Bin *a, Bin *b, ScFloatPair twiddle)
{
  const Floats re = a->re - b->re, im = a->im - b->im;

  a->re += b->re;
  a->im += b->im;
  b->re = re * twiddle.first - im * twiddle.second;
  b->im = re * twiddle.second + im * twiddle.first;
}

/* Powers are positive, so their bits rank as they do, and the last eight can hold the term. */
static inline __attribute__ ((always_inline)) void
keep_higher (Ints *best, const Floats *a, const Floats *b, int32_t term)
{
  const Ints key = ((Ints) ((*a * *a + *b * *b) * 0.25F) & ~0xff) | term;
  const Ints lead = key - *best;

  *best += lead & ~(lead >> 31);
}

/* Gives the key of the highest power of each of the 16. Three stages at a time stay in registers.
 */
SC_VECTORISED static void
transform (const Scan *scan, Bin *bins, Ints *best)
{
  for (size_t gap = SC_BINS / 8, stride = 1; gap > 0; gap /= 8, stride *= 8)
    for (Bin *block = bins; block < bins + SC_BINS; block += 8 * gap)
      for (size_t i = 0; i < gap; i++)
        {
          Bin own[8];

#pragma GCC unroll 8
          for (size_t j = 0; j < 8; j++)
            own[j] = (Bin){ block[i + j * gap].re, block[i + j * gap].im };
#pragma GCC unroll 12
          for (size_t n = 0; n < 12; n++)
            {
              const size_t half = 4U >> n / 4, within = n % half, a = n % 4 * 2 - within;

              butterfly (&own[a], &own[a + half],
                         scan->twiddles[(i + within * gap) * stride << n / 4]);
            }
#pragma GCC unroll 8
          for (size_t j = 0; j < 8; j++)
            {
              block[i + j * gap].re = own[j].re;
              block[i + j * gap].im = own[j].im;
            }
        }
  for (int32_t k = SC_FIRST_TERM; k <= (int32_t) SC_LAST_TERM; k++)
    {
      const Bin *z = &bins[scan->places[k]];
      const Bin *mirror = &bins[scan->places[(int32_t) SC_BINS - k]];
      const Floats parts[] = { z->re + mirror->re, z->im - mirror->im, z->re - mirror->re,
                               z->im + mirror->im };

      keep_higher (&best[0], &parts[0], &parts[1], k);
      keep_higher (&best[1], &parts[2], &parts[3], k);
    }
}

SC_VECTORISED static void
find_bins (const ScQuad *restrict points, uint32_t count, ScQuad direction, uint16_t *restrict bins)
{
  for (size_t i = 0; i < count; i++)
    bins[i] = (uint16_t) sc_bin_along (direction, points[i]);
}

static void
scan_ring (uint32_t ring, void *data)
{
  const Scan *scan = data;
  const ScLatticeRequest *request = scan->request;
  const uint32_t first = request->ring_starts[ring];
  const uint32_t count = request->ring_starts[ring + 1] - first;
  uint16_t found[SC_LARGEST_RING][SC_SEARCH_SPOTS];
  float means[SC_BINS] = { 0 };
  _Alignas(64) Bin bins[SC_BINS];

  for (uint32_t i = 0; i < count; i++)
    {
      find_bins (request->points, request->n_points, request->vectors[first + i], found[i]);
      for (uint32_t j = 0; j < request->n_points; j++)
        means[found[i][j]]++;
    }
  for (uint32_t bin = 0; bin < SC_BINS; bin++)
    means[bin] /= (float) count;
  for (uint32_t batch = 0; batch < count; batch += 2 * LANES)
    {
      const uint32_t used = MIN (2 * LANES, count - batch);
      float *const counts = (float *) bins;
      Ints best[2] = { 0 };

      for (size_t bin = 0; bin < SC_BINS; bin++)
        for (size_t i = 0; i < 2 * (size_t) LANES; i++)
          counts[bin * 2 * LANES + i] = -means[bin];
      for (size_t i = 0; i < used; i++)
        for (uint32_t j = 0; j < request->n_points; j++)
          counts[(size_t) found[batch + i][j] * 2 * LANES + i]++;
      transform (scan, bins, best);
      for (uint32_t i = 0; i < used; i++)
        request->answers[first + batch + i] =
            (ScFloatPair){ ((Floats) best[i / LANES])[i % LANES],
                           (float) (best[i / LANES][i % LANES] & 0xff) };
    }
}

SC_VECTORISED static void
add_waves (const ScQuad *restrict vectors, uint32_t count, ScQuad point, ScFloatPair *restrict sums)
{
  for (size_t i = 0; i < count; i++)
    sums[i] = sc_add_wave (sums[i], vectors[i], point);
}

static void
sum_waves (uint32_t task, void *data)
{
  const ScLatticeRequest *request = data;
  const uint32_t first = task * WAVES_A_TASK;
  const uint32_t count = MIN (WAVES_A_TASK, request->n_vectors - first);

  memset (request->answers + first, 0, count * sizeof *request->answers);
  for (uint32_t i = 0; i < request->n_points; i++)
    add_waves (request->vectors + first, count, request->points[i], request->answers + first);
}

void
sc_lattice_cpu (const ScLatticeRequest *request, uint32_t threads)
{
  if (request->step == SC_LATTICE_REFINE)
    sc_parallel_for (request->n_lattices, threads, sc_lattice_refine, (void *) request);
  else if (request->step == SC_LATTICE_WAVES)
    sc_parallel_for ((request->n_vectors + WAVES_A_TASK - 1) / WAVES_A_TASK, threads, sum_waves,
                     (void *) request);
  else
    {
      Scan scan = { .request = request };

      for (uint32_t k = 0; k < SC_BINS; k++)
        scan.places[k] = (uint16_t) sc_place_of_term (k);
      for (uint32_t k = 0; k < SC_BINS / 2; k++)
        scan.twiddles[k] = sc_twiddle (k);
      sc_parallel_for (SC_DIRECTION_RINGS, threads, scan_ring, &scan);
    }
}
