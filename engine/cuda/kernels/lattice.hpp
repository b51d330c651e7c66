/* The steps of indexing. */
#pragma once

#include "algorithms/lattice/request.h"
#include "cuda/kernels/frame.hpp"

/* One item a direction. */
struct CountRingBins
{
  ScLatticeRequest all;
  uint32_t *totals; /* for each ring and bin */

  SC_DEVICE void
  operator() (uint32_t item) const
  {
    const ScQuad direction = all.vectors[item];

    for (uint32_t i = 0; i < all.n_points; i++)
      atomic_add (totals + static_cast<uint32_t> (direction.w) * SC_BINS
                      + sc_bin_along (direction, all.points[i]),
                  1U);
  }
};

/* One warp for two directions, which are the real and imaginary parts of a transform in its shared
 * memory. */
struct ScanDirections
{
  struct Shared
  {
    uint32_t counts[SC_BINS]; /* 16 bits for each direction */
    float re[SC_BINS], im[SC_BINS];
  };

  ScLatticeRequest all;
  const uint32_t *totals;
  const ScFloatPair *twiddles;

  SC_DEVICE float
  mean (ScQuad direction, uint32_t bin) const
  {
    const auto ring = static_cast<uint32_t> (direction.w);

    return static_cast<float> (totals[ring * SC_BINS + bin])
           / static_cast<float> (all.ring_starts[ring + 1] - all.ring_starts[ring]);
  }

  SC_DEVICE void
  fill (const ScQuad *pair, Shared &shared) const
  {
    for (const uint32_t lane : Lanes ())
      for (uint32_t bin = lane; bin < SC_BINS; bin += WARP)
        shared.counts[bin] = 0;
    sync_lanes ();
    for (const uint32_t lane : Lanes ())
      for (uint32_t i = lane; i < 2 * all.n_points; i += WARP)
        add_for_warp (&shared.counts[sc_bin_along (pair[i % 2], all.points[i / 2])],
                      1U << i % 2 * 16);
    sync_lanes ();
    for (const uint32_t lane : Lanes ())
      for (uint32_t bin = lane; bin < SC_BINS; bin += WARP)
        {
          shared.re[bin] = static_cast<float> (shared.counts[bin] & 0xffff) - mean (pair[0], bin);
          shared.im[bin] = static_cast<float> (shared.counts[bin] >> 16) - mean (pair[1], bin);
        }
    sync_lanes ();
  }

  SC_DEVICE void
  transform (Shared &shared) const
  {
    for (uint32_t half = SC_BINS / 2, stride = 1; half > 0; half /= 2, stride *= 2)
      {
        for (const uint32_t lane : Lanes ())
          for (uint32_t i = lane; i < SC_BINS / 2; i += WARP)
            {
              const uint32_t within = i & (half - 1);
              const uint32_t a = 2 * i - within, b = a + half;
              const ScFloatPair twiddle = twiddles[within * stride];
              const float re = shared.re[a] - shared.re[b], im = shared.im[a] - shared.im[b];

              shared.re[a] += shared.re[b];
              shared.im[a] += shared.im[b];
              shared.re[b] = re * twiddle.first - im * twiddle.second;
              shared.im[b] = re * twiddle.second + im * twiddle.first;
            }
        sync_lanes ();
      }
  }

  SC_DEVICE void
  operator() (uint32_t warp, Shared &shared) const
  {
    /* The less, the better: a power's distance from the top, in 16ths, above its term. */
    constexpr uint32_t TOP = (1U << 24) - 1;
    PerLane<uint32_t> ranks[2];

    fill (all.vectors + 2 * warp, shared);
    transform (shared);
    for (const uint32_t lane : Lanes ())
      {
        ranks[0][lane] = ranks[1][lane] = UINT32_MAX;
        for (uint32_t k = SC_FIRST_TERM + lane; k <= SC_LAST_TERM; k += WARP)
          {
            const uint32_t at = sc_place_of_term (k), mirror = sc_place_of_term (SC_BINS - k);
            const ScFloatPair powers = sc_powers_of_pair ({ shared.re[at], shared.im[at] },
                                                          { shared.re[mirror], shared.im[mirror] });

            for (uint32_t i = 0; i < 2; i++)
              {
                const uint32_t rank =
                    (TOP - static_cast<uint32_t> (16 * (i == 0 ? powers.first : powers.second)))
                        << 8
                    | k;

                ranks[i][lane] = rank < ranks[i][lane] ? rank : ranks[i][lane];
              }
          }
      }
    for (uint32_t i = 0; i < 2; i++)
      {
        const uint32_t best = least_of_lanes (ranks[i]);

        for (const uint32_t lane : Lanes ())
          if (lane == 0)
            all.answers[2 * warp + i] = { static_cast<float> (TOP - (best >> 8)) / 16,
                                          static_cast<float> (best & 0xff) };
      }
  }
};

/* One item a vector. */
struct SumWaves
{
  ScLatticeRequest all;

  SC_DEVICE void
  operator() (uint32_t item) const
  {
    ScFloatPair sum = { 0, 0 };

    for (uint32_t i = 0; i < all.n_points; i++)
      sum = sc_add_wave (sum, all.vectors[item], all.points[i]);
    all.answers[item] = sum;
  }
};

/* A round of refinement is the next three. */
struct Round
{
  static constexpr uint32_t CHUNK = 32;
  static constexpr uint32_t SUMS = sizeof (ScNormal) / sizeof (double);

  ScLatticeRequest all;
  ScTerm *terms;   /* for each lattice and place */
  double *partial; /* for each lattice and chunk of places, an ScNormal's numbers */
  uint32_t chunks;
};

/* One item for each term. */
struct MakeTerms : Round
{
  SC_DEVICE void
  operator() (uint32_t item) const
  {
    sc_lattice_term (all.lattices + item / all.n_places, all.places[item % all.n_places],
                     terms + item);
  }
};

/* One item for each partial sum. */
struct SumTerms : Round
{
  SC_DEVICE void
  operator() (uint32_t item) const
  {
    const uint32_t lattice = item / SUMS / chunks, first = item / SUMS % chunks * CHUNK;
    const uint32_t count = all.n_places - first < CHUNK ? all.n_places - first : CHUNK;
    const uint32_t j = item % SUMS / SC_ROW, k = item % SUMS % SC_ROW;
    const double *sigma = all.lattices[lattice].sigma;
    const ScTerm *own = terms + lattice * all.n_places + first;
    double sums[3] = { 0, 0, 0 };

    if (j == SC_ROW)
      {
        SC_UNROLL_BY (8)
        for (uint32_t n = 0; n < count; n++)
          sums[0] += own[n].weight * (k == 0 ? 1 : own[n].q2);
        partial[item] = sums[0];
        return;
      }
    if (k >= j)
      {
        SC_UNROLL_BY (8)
        for (uint32_t n = 0; n < count; n++)
          for (uint32_t i = 0; i < 3; i++)
            sums[i] += own[n].weight * own[n].rows[i][j] * own[n].rows[i][k];
      }
    partial[item] = sums[0] / (sigma[0] * sigma[0]) + sums[1] / (sigma[1] * sigma[1])
                    + sums[2] / (sigma[2] * sigma[2]);
  }
};

/* One warp a lattice. */
struct StepLattices : Round
{
  struct Shared
  {
    union
    {
      ScNormal normal;
      double sums[SUMS];
    };
    ScLattice lattice;
    double step[SC_UNKNOWNS];
  };

  SC_DEVICE void
  operator() (uint32_t warp, Shared &shared) const
  {
    PerLane<double> parts[3];
    double squares[3];

    if (all.lattices[warp].is_lost)
      return;
    for (const uint32_t lane : Lanes ())
      for (uint32_t i = lane; i < SUMS; i += WARP)
        {
          double sum = 0;

          SC_UNROLL_BY (8)
          for (uint32_t chunk = 0; chunk < chunks; chunk++)
            sum += partial[(warp * chunks + chunk) * SUMS + i];
          shared.sums[i] = sum;
        }
    sync_lanes ();
    for (const uint32_t lane : Lanes ())
      if (lane == 0)
        {
          shared.lattice = all.lattices[warp];
          sc_lattice_step (&shared.lattice, &all.restraints, &shared.normal, shared.step);
        }
    sync_lanes ();
    for (const uint32_t lane : Lanes ())
      {
        double own[3] = { 0, 0, 0 };

        /* NOLINTNEXTLINE(clang-analyzer-core.uninitialized.*): lane 0 has set it. */
        for (uint32_t i = lane; i < all.n_places && !shared.lattice.is_lost; i += WARP)
          sc_lattice_add_squares (&shared.lattice, &shared.normal, terms + warp * all.n_places + i,
                                  shared.step, own);
        for (uint32_t i = 0; i < 3; i++)
          parts[i][lane] = own[i];
      }
    for (uint32_t i = 0; i < 3; i++)
      squares[i] = scan_lanes (parts[i]);
    sync_lanes ();
    for (const uint32_t lane : Lanes ())
      if (lane == 0)
        {
          /* NOLINTNEXTLINE(clang-analyzer-core.uninitialized.*): lane 0 has set it. */
          if (!shared.lattice.is_lost)
            sc_lattice_settle (&shared.lattice, &shared.normal, squares, all.n_places);
          all.lattices[warp] = shared.lattice;
        }
  }
};
