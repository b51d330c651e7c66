/* DIALS's two finders. With 32-bit Words the sums are rule.h's narrow ones, and float32 settles
 * nearly every pixel. With 64-bit Words, for large windows, every pixel gets the exact test. */
#pragma once

#include "cuda/kernels/box.hpp"
#include "cuda/kernels/wave.hpp"

/* Wide sums keep n above S. */
constexpr uint32_t WIDE_SHIFT = 44;

SC_DEVICE ScMoments
wide_moments (uint64_t counted, uint64_t squares)
{
  return { static_cast<int64_t> (counted >> WIDE_SHIFT),
           static_cast<int64_t> (counted & ((uint64_t{ 1 } << WIDE_SHIFT) - 1)),
           static_cast<int64_t> (squares) };
}

struct DispersionArgs
{
  ScDispersionParams params;
  ScNarrowRule rule;
  uint8_t *passed; /* the strong pixels, or for the extended finder the dispersed ones */
  uint8_t *quiet;
};

template <typename Word, bool EXTENDED> class DispersionWindow
{
public:
  using Args = DispersionArgs;

  struct Shared
  {
    RunningSums<Word> counted, squares;
  };

  SC_DEVICE
  DispersionWindow (const Args &job, const PassLayout &layout, const ScWave &wave, uint32_t index,
                    Shared &memory)
      : args (job), block (layout, wave, index, layout.partition.block), shared (memory),
        halo (layout.partition.halo)
  {
  }

  SC_DEVICE static bool
  has_work ()
  {
    return true;
  }

  SC_DEVICE void
  enter (int32_t y)
  {
    for (const uint32_t lane : Lanes ())
      accumulate<true> (lane, block.pixels (y, lane));
  }

  SC_DEVICE void
  step (int32_t y, int32_t entering, int32_t leaving)
  {
    PerLane<LanePixels> in;
    PerLane<LanePixels> out;

    for (const uint32_t lane : Lanes ())
      {
        in[lane] = block.pixels (entering, lane);
        out[lane] = block.pixels (leaving, lane);
      }
    shared.counted.set (counted);
    shared.squares.set (squares);
    sync_lanes ();
    for (const uint32_t lane : Lanes ())
      {
        if (block.decides (lane))
          decide (y, lane);
        if (block.is_probed (y) && lane == block.probed_column () / LANE_COLUMNS)
          *block.layout.instruments.probe = {
            window (y, lane, block.probed_column () % LANE_COLUMNS),
            pick (block.pixels (y, lane), block.probed_column () % LANE_COLUMNS), 1
          };
        accumulate<false> (lane, out[lane]);
        accumulate<true> (lane, in[lane]);
      }
    sync_lanes ();
  }

private:
  static constexpr bool NARROW = sizeof (Word) == sizeof (uint32_t);

  const Args &args;
  const Block block;
  Shared &shared;
  const uint32_t halo;
  PerLane<LaneSums<Word>> counted = {}, squares = {};

  template <bool ADD>
  SC_DEVICE void
  accumulate (uint32_t lane, const LanePixels &pixels)
  {
    const Word unit = Word{ 1 } << (NARROW ? SC_NARROW_SHIFT : WIDE_SHIFT);
    const uint32_t cap = NARROW ? args.rule.cap : UINT32_MAX;

    SC_UNROLL
    for (uint32_t j = 0; j < LANE_COLUMNS; j++)
      {
        const auto pixel = static_cast<uint32_t> (pixels.v[j]);
        const bool summed = sc_dispersion_summed (pixels.v[j]);
        const Word value = summed ? (pixel < cap ? pixel : cap) : 0;
        const Word one = summed ? unit : 0;

        counted[lane].v[j] += ADD ? value + one : 0 - value - one;
        squares[lane].v[j] += ADD ? value * value : 0 - value * value;
      }
  }

  SC_DEVICE ScMoments
  sum_afresh (uint32_t x, int32_t y) const
  {
    const auto reach = static_cast<int32_t> (halo);
    ScMoments sums = { 0, 0, 0 };

    for (int32_t row = y - reach; row <= y + reach; row++)
      for (int32_t column = static_cast<int32_t> (x) - reach;
           column <= static_cast<int32_t> (x + halo); column++)
        {
          /* Past the row's end lies the next row's margin. */
          const int32_t value = block.layout.frame.row (block.row_of (row))[column];

          if (sc_dispersion_summed (value))
            sc_moments_add (&sums, value);
        }
    return sums;
  }

  SC_DEVICE ScMoments
  window (int32_t y, uint32_t lane, uint32_t j) const
  {
    const Word c = shared.counted.window (lane, j, halo);
    const Word q = shared.squares.window (lane, j, halo);

    if (!NARROW)
      return wide_moments (c, q);
    return q < args.rule.cap * args.rule.cap
               ? sc_narrow_moments (static_cast<uint32_t> (c), static_cast<uint32_t> (q))
               : sum_afresh (block.x_of (lane * LANE_COLUMNS + j), y);
  }

  /* The lane's pixels that may be dispersed. */
  SC_DEVICE uint32_t
  screen (uint32_t lane) const
  {
    const uint32_t exact_below = args.rule.cap * args.rule.cap;
    uint32_t maybe = 0;

    SC_UNROLL
    for (uint32_t j = 0; j < LANE_COLUMNS; j++)
      {
        const auto c = static_cast<uint32_t> (shared.counted.window (lane, j, halo));
        const auto q = static_cast<uint32_t> (shared.squares.window (lane, j, halo));
        const auto n = static_cast<float> (static_cast<int32_t> (c >> SC_NARROW_SHIFT));
        const auto s =
            static_cast<float> (static_cast<int32_t> (c & ((1U << SC_NARROW_SHIFT) - 1)));
        const float bar =
            s * (s + (n - 1) * args.rule.gain + rough_sqrt (n - 1) * args.rule.spread);

        maybe |= (n * static_cast<float> (static_cast<int32_t> (q)) * (1 + SC_NARROW_SLACK) > bar)
                         | (q >= exact_below)
                     ? 1U << j
                     : 0;
      }
    return maybe;
  }

  SC_DEVICE void
  decide (int32_t y, uint32_t lane) const
  {
    uint32_t passed = NARROW ? screen (lane) : 0xff;
    uint32_t valid = 0;

    if (EXTENDED || passed != 0)
      {
        const LanePixels centre = block.pixels (y, lane);

        SC_UNROLL
        for (uint32_t j = 0; j < LANE_COLUMNS; j++)
          valid |= sc_dispersion_valid (centre.v[j]) ? 1U << j : 0;
        passed &= valid;
        for (uint32_t rest = passed; rest != 0; rest &= rest - 1)
          {
            const uint32_t j = lowest_bit (rest);
            const ScMoments sums = window (y, lane, j);

            if (!(EXTENDED ? sc_is_dispersed (sums, &args.params)
                           : sc_dispersion_strong (pick (centre, j), sums, &args.params)))
              passed ^= 1U << j;
          }
      }
    block.store (args.passed, y, lane, passed);
    if (EXTENDED)
      block.store (args.quiet, y, lane, valid & ~passed);
  }
};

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

  struct Args
  {
    ScDispersionParams params;
    const uint8_t *core;
    uint8_t *strong;
  };

  SC_DEVICE
  BackgroundWindow (const Args &job, const PassLayout &layout, const ScWave &wave, uint32_t index,
                    Shared &memory)
      : args (job), block (layout, wave, index, layout.partition.block), shared (memory),
        owns (wave.owns)
  {
  }

  SC_DEVICE bool
  has_work () const
  {
    PerLane<uint32_t> cores = {};

    for (int32_t y = owns.begin; y < owns.end; y++)
      for (const uint32_t lane : Lanes ())
        cores[lane] |= block.bits (args.core, y, lane);
    return any_lane (cores) || block.layout.instruments.probe != nullptr;
  }

  SC_DEVICE void
  enter (int32_t y)
  {
    for (const uint32_t lane : Lanes ())
      accumulate<true> (lane, read (y, lane));
  }

  SC_DEVICE void
  step (int32_t y, int32_t entering, int32_t leaving)
  {
    PerLane<LanePixels> in;
    PerLane<LanePixels> out;
    PerLane<uint32_t> cores;

    for (const uint32_t lane : Lanes ())
      {
        in[lane] = read (entering, lane);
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
  const Block block;
  Shared &shared;
  const ScRows owns;
  PerLane<LaneSums<uint64_t>> counted = {};

  SC_DEVICE LanePixels
  read (int32_t y, uint32_t lane) const
  {
    return block.pixels_without (args.core, SC_MASKED, y, lane);
  }

  template <bool ADD>
  SC_DEVICE void
  accumulate (uint32_t lane, const LanePixels &pixels)
  {
    SC_UNROLL
    for (uint32_t j = 0; j < LANE_COLUMNS; j++)
      {
        const uint64_t word =
            sc_dispersion_summed (pixels.v[j])
                ? uint64_t{ 1 } << WIDE_SHIFT | static_cast<uint32_t> (pixels.v[j])
                : 0;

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
                                              pick (centre, block.probed_column () % LANE_COLUMNS),
                                              1 };
      }
    sync_lanes ();
  }
};
