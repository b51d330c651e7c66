/* The extended finder's later steps: eroding the dispersed pixels to cores, and testing those. */
#pragma once

#include "cuda/kernels/dispersion.hpp"

/* One item a mask word. It also clears the strong pixels, which the next pass sets only near cores.
 */
struct ErodeCores
{
  DeviceFrame frame;
  uint32_t reach;
  const uint64_t *dispersed, *quiet;
  uint64_t *core, *strong;

  SC_DEVICE void
  operator() (uint32_t index) const
  {
    core[index] = sc_core_word (dispersed[index], quiet, frame.mask_words, frame.height,
                                index % frame.mask_words, index / frame.mask_words, reach);
    strong[index] = 0;
  }
};

/* The extended finder's second pass: each core pixel against the mean of what is not core around
 * it. */
class BackgroundWindow
{
public:
  using Shared = RunningSums<uint64_t>;
  using Row = MarkedPixels; /* as core */
  using Spill = NothingShared;

  struct Args
  {
    ScDispersionParams params;
    const uint8_t *core;
    uint8_t *strong;
  };

  const Block block;

  SC_DEVICE
  BackgroundWindow (const Args &job, const PassLayout &layout, const ScWave &wave, uint32_t index,
                    Shared &memory, Spill &)
      : block (layout, wave, index, layout.partition.block), args (job), shared (memory),
        owns (wave.owns)
  {
  }

  SC_DEVICE bool
  has_work () const
  {
    return block.has_any (args.core, owns) || block.layout.instruments.probe != nullptr;
  }

  SC_DEVICE Row
  read (int32_t y, uint32_t lane) const
  {
    return { block.pixels (y, lane), block.bits (args.core, y, lane) };
  }

  SC_DEVICE void
  enter (int32_t, const PerLane<Row> &in)
  {
    for (const uint32_t lane : Lanes ())
      accumulate<true> (lane, in[lane]);
  }

  SC_DEVICE void
  step (int32_t y, int32_t, int32_t leaving, const PerLane<Row> &in)
  {
    PerLane<Row> out;
    PerLane<uint32_t> cores;

    for (const uint32_t lane : Lanes ())
      {
        out[lane] = read (leaving, lane);
        cores[lane] = block.decides (lane) ? block.bits (args.core, y, lane) : 0;
      }
    if (any_lane (cores) || block.is_probed (y))
      decide (y, cores);
    for (const uint32_t lane : Lanes ())
      {
        accumulate<false> (lane, out[lane]);
        accumulate<true> (lane, in[lane]);
      }
  }

private:
  const Args &args;
  Shared &shared;
  const ScRows owns;
  PerLane<LaneSums<uint64_t>> counted = {};

  template <bool ADD>
  SC_DEVICE void
  accumulate (uint32_t lane, const Row &row)
  {
    LanePixels pixels = row.pixels;

    replace_pixels (pixels, row.marked, SC_MASKED);
    SC_UNROLL
    for (uint32_t j = 0; j < LANE_COLUMNS; j++)
      {
        const uint64_t word = wide_count (pixels.v[j]);

        counted[lane].v[j] += ADD ? word : 0 - word;
      }
  }

  SC_DEVICE ScMoments
  window (uint32_t lane, uint32_t j) const
  {
    return wide_moments (shared.window (lane, j, block.layout.partition.halo), 0);
  }

  SC_DEVICE void
  decide (int32_t y, const PerLane<uint32_t> &cores)
  {
    shared.set (counted);
    sync_lanes ();
    for (const uint32_t lane : Lanes ())
      {
        const LanePixels centre = block.pixels (y, lane);
        uint32_t strong = 0;

        for (uint32_t rest = cores[lane]; rest != 0; rest &= rest - 1)
          if (sc_extended_strong (pick (centre, lowest_bit (rest)),
                                  window (lane, lowest_bit (rest)), &args.params))
            strong |= 1U << lowest_bit (rest);
        block.store (args.strong, y, lane, strong);
        if (block.is_probed (y) && lane == block.probed_column () / LANE_COLUMNS)
          *block.layout.instruments.probe = { window (lane, block.probed_column () % LANE_COLUMNS),
                                              1 };
      }
    sync_lanes ();
  }
};
