/* The launches for the steps of indexing. */
#pragma once

#include "cuda/kernels/lattice.hpp"
#include "cuda/workspace.hpp"

template <typename Device> class Indexer
{
public:
  explicit Indexer (Device &on) : device (on) {}

  void
  run (const ScLatticeRequest &request)
  {
    ScLatticeRequest there = request;

    if (request.step == SC_LATTICE_REFINE)
      {
        there.lattices = put (lattices, request.lattices, request.n_lattices);
        there.places = put (places, request.places, request.n_places);
        refine (there);
        device.download (request.lattices, there.lattices, request.n_lattices * sizeof (ScLattice));
        return;
      }
    there.points = put (points, request.points, request.n_points);
    there.vectors = put (vectors, request.vectors, request.n_vectors);
    there.answers = answers.reserve (request.n_vectors);
    if (request.step == SC_LATTICE_SCAN)
      scan (there);
    else
      device.for_items (request.n_vectors, SumWaves{ there });
    device.download (request.answers, there.answers, request.n_vectors * sizeof (ScFloatPair));
  }

private:
  Device &device;
  Buffer<Device, ScQuad> points, vectors;
  Buffer<Device, ScFloatPair> answers, twiddles;
  Buffer<Device, uint32_t> ring_starts, totals;
  Buffer<Device, ScLattice> lattices;
  Buffer<Device, ScPlace> places;
  Buffer<Device, ScTerm> terms;
  Buffer<Device, double> partial;

  template <typename T>
  T *
  put (Buffer<Device, T> &buffer, const T *from, uint32_t count)
  {
    device.upload_rows (buffer.reserve (count), 0, from, count * sizeof (T), 1);
    return buffer.get ();
  }

  void
  scan (ScLatticeRequest there)
  {
    constexpr uint32_t n_totals = SC_DIRECTION_RINGS * SC_BINS;

    if (twiddles.get () == nullptr)
      {
        ScFloatPair table[SC_BINS / 2];

        for (uint32_t k = 0; k < SC_BINS / 2; k++)
          table[k] = sc_twiddle (k);
        put (twiddles, table, SC_BINS / 2);
        put (ring_starts, there.ring_starts, SC_DIRECTION_RINGS + 1);
      }
    there.ring_starts = ring_starts.get ();
    device.zero (totals.reserve (n_totals), n_totals * sizeof (uint32_t));
    device.for_heavy_items (there.n_vectors, CountRingBins{ there, totals.get () });
    device.for_warps (there.n_vectors / 2, ScanDirections{ there, totals.get (), twiddles.get () });
  }

  void
  refine (const ScLatticeRequest &there)
  {
    const uint32_t chunks = (there.n_places + Round::CHUNK - 1) / Round::CHUNK;
    const uint32_t n_terms = there.n_lattices * there.n_places;
    const uint32_t n_sums = there.n_lattices * chunks * Round::SUMS;
    const Round round = { there, terms.reserve (n_terms), partial.reserve (n_sums), chunks };

    for (uint32_t i = 0; i < there.rounds; i++)
      {
        device.for_heavy_items (n_terms, MakeTerms{ round });
        device.for_items (n_sums, SumTerms{ round });
        device.for_warps (there.n_lattices, StepLattices{ round });
      }
  }
};
