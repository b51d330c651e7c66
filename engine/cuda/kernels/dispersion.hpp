/* DIALS's two finders. Small windows use rule.h's narrow sums, where float32 settles nearly every
 * pixel. Large ones use 64-bit sums, and every pixel gets the exact test. */
#pragma once

#include "cuda/kernels/box.hpp"
#include "cuda/kernels/wave.hpp"

#include <type_traits>

/* Wide sums keep n above S, which may be negative. */
constexpr uint32_t WIDE_SHIFT = 44;

SC_DEVICE uint64_t
wide_count (int32_t value)
{
  return sc_dispersion_summed (value) ? static_cast<uint64_t> ((int64_t{ 1 } << WIDE_SHIFT) + value)
                                      : 0;
}

SC_DEVICE ScMoments
wide_moments (uint64_t counted, uint64_t squares)
{
  const uint64_t n = (counted + (uint64_t{ 1 } << (WIDE_SHIFT - 1))) >> WIDE_SHIFT;

  return { static_cast<int64_t> (n), static_cast<int64_t> (counted - (n << WIDE_SHIFT)),
           static_cast<int64_t> (squares) };
}

struct DispersionArgs
{
  ScDispersionParams params;
  ScNarrowRule rule;
  uint8_t *passed; /* the strong pixels, or for the extended finder the dispersed ones */
  uint8_t *quiet;
};

/* DIALS's default window, whose neighbouring columns come by shuffles and not through shared
 * memory. */
constexpr uint32_t USUAL_KERNEL = 3;

template <typename Word, bool USUAL, bool EXTENDED> class DispersionWindow
{
public:
  using Args = DispersionArgs;
  using Shared = std::conditional_t<USUAL, NothingShared, RunningSums<Word>>;

  using Row = LanePixels;
  using Spill = NothingShared;

  const Block block;

  SC_DEVICE
  DispersionWindow (const Args &job, const PassLayout &layout, const ScWave &wave, uint32_t index,
                    Shared &memory, Spill &)
      : block (layout, wave, index,
               USUAL ? sc_block_columns (USUAL_KERNEL) : layout.partition.block),
        args (job), shared (memory), halo (USUAL ? USUAL_KERNEL : layout.partition.halo)
  {
  }

  SC_DEVICE static bool
  has_work ()
  {
    return true;
  }

  SC_DEVICE Row
  read (int32_t y, uint32_t lane) const
  {
    return block.pixels (y, lane);
  }

  SC_DEVICE void
  enter (int32_t, const PerLane<Row> &in)
  {
    for (const uint32_t lane : Lanes ())
      slide (lane, in[lane], absent_pixels ());
  }

  SC_DEVICE void
  step (int32_t y, int32_t, int32_t leaving, const PerLane<Row> &in)
  {
    PerLane<Row> out;

    for (const uint32_t lane : Lanes ())
      out[lane] = read (leaving, lane);
    decide (y);
    for (const uint32_t lane : Lanes ())
      slide (lane, in[lane], out[lane]);
  }

private:
  static constexpr bool NARROW = sizeof (Word) == sizeof (uint32_t);

  struct Sums
  {
    PerLane<LaneSums<Word>> counted, squares;
  };

  const Args &args;
  Shared &shared;
  const uint32_t halo;
  Sums columns = {};

  /* A pixel's share of n and S. */
  SC_DEVICE Word
  count (int32_t value) const
  {
    const auto pixel = static_cast<uint32_t> (value);
    const uint32_t word = (pixel < args.rule.cap ? pixel : args.rule.cap) + (1U << SC_NARROW_SHIFT);

    if constexpr (NARROW)
      return sc_narrow_summed (value) ? word : 0;
    else
      return wide_count (value);
  }

  /* It squares the whole word, which saves taking it apart; squares_of() undoes that. */
  SC_DEVICE void
  slide (uint32_t lane, const LanePixels &in, const LanePixels &out)
  {
    SC_UNROLL
    for (uint32_t j = 0; j < LANE_COLUMNS; j++)
      {
        const Word added = count (in.v[j]);
        const Word taken = count (out.v[j]);

        columns.counted[lane].v[j] += added - taken;
        columns.squares[lane].v[j] += (added - taken) * (added + taken);
      }
  }

  /* (v + 2^s)² = v² + 2^(s+1) · v, once the word has overflowed. */
  SC_DEVICE static Word
  squares_of (const Sums &windows, uint32_t lane, uint32_t j)
  {
    return windows.squares[lane].v[j]
           - (windows.counted[lane].v[j] << ((NARROW ? SC_NARROW_SHIFT : WIDE_SHIFT) + 1));
  }

  SC_DEVICE void
  sum_across (const PerLane<LaneSums<Word>> &from, PerLane<LaneSums<Word>> &to) const
  {
    if constexpr (USUAL)
      sum_neighbours<USUAL_KERNEL> (from, to);
    else
      {
        shared.set (from);
        sync_lanes ();
        for (const uint32_t lane : Lanes ())
          {
            to[lane] = {};
            SC_UNROLL
            for (uint32_t j = 0; j < LANE_COLUMNS; j++)
              if (block.decides (lane))
                to[lane].v[j] = shared.window (lane, j, halo);
          }
        sync_lanes ();
      }
  }

  SC_DEVICE ScMoments
  sum_afresh (uint32_t x, int32_t y) const
  {
    const auto reach = static_cast<int32_t> (halo);
    ScMoments sums = { 0, 0, 0 };

    SC_UNROLL_BY (1)
    for (int32_t row = y - reach; row <= y + reach; row++)
      {
        /* Past the row's end lies the next row's margin. */
        const int32_t *centre = block.layout.frame.row (block.row_of (row)) + x;

        for (int32_t column = -reach; column <= reach; column++)
          {
            const int32_t value = centre[column];
            const bool summed = sc_dispersion_summed (value);

            sums.n += summed;
            sums.sum += summed ? value : 0;
            sums.squares += int64_t{ summed ? value : 0 } * value;
          }
      }
    return sums;
  }

  SC_DEVICE bool
  passes (int32_t value, ScMoments window) const
  {
    return EXTENDED ? sc_is_dispersed (window, &args.params)
                    : sc_dispersion_strong (value, window, &args.params);
  }

  struct Floats
  {
    float n, sum, spread; /* the last is n·Q */
    bool is_cut;
  };

  SC_DEVICE Floats
  floats_of (const Sums &windows, uint32_t lane, uint32_t j) const
  {
    const auto counted = static_cast<int32_t> (windows.counted[lane].v[j]);
    const auto squares = static_cast<int32_t> (squares_of (windows, lane, j));
    const auto n = static_cast<float> (counted >> SC_NARROW_SHIFT);

    return { n, static_cast<float> (counted & ((1 << SC_NARROW_SHIFT) - 1)),
             n * static_cast<float> (squares),
             squares >= static_cast<int32_t> (args.rule.cap * args.rule.cap) };
  }

  SC_DEVICE bool
  passes_sieve (const Sums &windows, uint32_t lane) const
  {
    uint32_t any = 0;

    SC_UNROLL
    for (uint32_t j = 0; j < LANE_COLUMNS; j++)
      {
        const Floats w = floats_of (windows, lane, j);

        any |= (w.spread
                > w.sum * rough_multiply_add (w.n, args.rule.sieve, w.sum * (1 - SC_NARROW_SLACK)))
               | w.is_cut;
      }
    return any != 0;
  }

  /* Returns the pixels that surely pass, and sets those that float32 cannot settle in @doubtful. */
  SC_DEVICE uint32_t
  screen (const Sums &windows, uint32_t lane, const LanePixels &centre, uint32_t &doubtful) const
  {
    const ScNarrowRule &rule = args.rule;
    uint32_t passed = 0;
    uint32_t unsure = 0;

    SC_UNROLL
    for (uint32_t j = 0; j < LANE_COLUMNS; j++)
      {
        const Floats w = floats_of (windows, lane, j);
        const float bar = w.sum
                          * rough_multiply_add (rough_sqrt (w.n - 1), rule.spread,
                                                rough_multiply_add (w.n - 1, rule.gain, w.sum));
        const float excess = rough_multiply_add (w.n, static_cast<float> (centre.v[j]), -w.sum);
        const float brightness = excess * fabsf (excess);
        const float dimness = w.sum * w.n * rule.brightness;
        const bool maybe = (w.spread * (1 + SC_NARROW_SLACK) > bar) & (w.n >= rule.min_local)
                           & (EXTENDED | ((brightness > dimness) & (centre.v[j] > rule.threshold)));
        const bool sure = (w.spread * (1 - SC_NARROW_SLACK) > bar)
                          & (EXTENDED | (brightness > dimness * (1 + 2 * SC_NARROW_SLACK)))
                          & !w.is_cut;

        passed |= (maybe & sure) ? 1U << j : 0;
        unsure |= ((maybe | w.is_cut) & !sure) ? 1U << j : 0;
      }
    doubtful = unsure;
    return passed;
  }

  /* Doubtful pixels lie side by side, so they are dealt out a pixel to a lane. */
  SC_DEVICE void
  settle (int32_t y, const PerLane<uint32_t> &doubtful, PerLane<uint32_t> &passed) const
  {
    const uint32_t owners = lanes_where (doubtful);

    SC_UNROLL_BY (1)
    for (uint32_t first = 0; first < WARP; first += WARP / LANE_COLUMNS)
      {
        PerLane<uint32_t> verdicts;

        if ((owners >> first & 15) == 0)
          continue;
        for (const uint32_t lane : Lanes ())
          {
            const uint32_t x = block.x_of (first * LANE_COLUMNS + lane);
            const uint32_t asked =
                from_lane (doubtful, first + lane / LANE_COLUMNS) >> lane % LANE_COLUMNS & 1;

            verdicts[lane] = asked != 0
                             && passes (block.layout.frame.row (static_cast<uint32_t> (y))[x],
                                        sum_afresh (x, y));
          }

        const uint32_t bits = lanes_where (verdicts);
        for (const uint32_t lane : Lanes ())
          passed[lane] |= lane - first < 4 ? bits >> (lane - first) * LANE_COLUMNS & 0xff : 0;
      }
  }

  SC_DEVICE static uint32_t
  valid_among (const LanePixels &pixels)
  {
    uint32_t valid = 0;

    SC_UNROLL
    for (uint32_t j = 0; j < LANE_COLUMNS; j++)
      valid |= sc_dispersion_valid (pixels.v[j]) ? 1U << j : 0;
    return valid;
  }

  SC_DEVICE uint32_t
  test_wide (const Sums &windows, uint32_t lane, const LanePixels &centre) const
  {
    uint32_t passed = 0;

    SC_UNROLL
    for (uint32_t j = 0; j < LANE_COLUMNS; j++)
      passed |= passes (centre.v[j],
                        wide_moments (windows.counted[lane].v[j], squares_of (windows, lane, j)))
                    ? 1U << j
                    : 0;
    return passed;
  }

  SC_DEVICE void
  probe (const Sums &windows, int32_t y) const
  {
    for (const uint32_t lane : Lanes ())
      {
        SC_UNROLL
        for (uint32_t j = 0; j < LANE_COLUMNS; j++)
          if (lane * LANE_COLUMNS + j == block.probed_column ())
            block.layout.instruments.probe->around =
                NARROW ? sc_narrow_moments (static_cast<uint32_t> (windows.counted[lane].v[j]),
                                            static_cast<uint32_t> (squares_of (windows, lane, j)))
                       : wide_moments (windows.counted[lane].v[j], squares_of (windows, lane, j));
        if (lane != block.probed_column () / LANE_COLUMNS)
          continue;

        ScKernelProbe &held = *block.layout.instruments.probe;
        held.reached = 1;
        if (NARROW && held.around.squares >= args.rule.cap * args.rule.cap)
          held.around = sum_afresh (block.layout.instruments.x, y);
      }
  }

  SC_DEVICE void
  decide (int32_t y) const
  {
    PerLane<uint32_t> passed = {}, doubtful = {}, valid = {};
    Sums windows;

    sum_across (columns.counted, windows.counted);
    sum_across (columns.squares, windows.squares);
    if (block.is_probed (y))
      probe (windows, y);
    for (const uint32_t lane : Lanes ())
      {
        const bool is_near = !NARROW || passes_sieve (windows, lane);

        if (!block.decides (lane) || !(is_near || EXTENDED))
          continue;

        const LanePixels centre = block.pixels (y, lane);
        valid[lane] = valid_among (centre);
        if (is_near)
          passed[lane] = NARROW ? screen (windows, lane, centre, doubtful[lane])
                                : test_wide (windows, lane, centre);
        passed[lane] &= valid[lane];
        doubtful[lane] &= valid[lane];
      }
    if (NARROW && any_lane (doubtful))
      settle (y, doubtful, passed);
    for (const uint32_t lane : Lanes ())
      {
        block.store (args.passed, y, lane, passed[lane]);
        if (EXTENDED)
          block.store (args.quiet, y, lane, valid[lane] & ~passed[lane]);
      }
  }
};
