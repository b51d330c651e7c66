/* One pass of the classic finder. A warp takes one block of one wave; each lane keeps the sums of
 * 8 columns in registers. The screen of rule.h rejects nearly every pixel; only when one survives
 * do the sums go to shared memory, where its exact window is put together. */
#pragma once

#include "cuda/kernels/classic-faults.hpp"
#include "cuda/kernels/row-cache.hpp"
#include "cuda/kernels/wave.hpp"

/* Moments in 16 bytes. A window has fewer than 1024 pixels, so n fits beneath the sum. */
struct alignas (16) PackedMoments
{
  int64_t sum_and_n, squares;
};

struct ClassicShared
{
  /* [j][lane]: the sum of the lane's columns 0 to j. */
  PackedMoments prefix[LANE_COLUMNS][WARP];
  RowCache cache;
};

struct ClassicArgs
{
  ScClassicParams params;
  uint32_t faults, fault_block;
  const uint8_t *first; /* the first pass's mask */
  uint8_t *strong;
};

template <bool SECOND, bool FAULTY> class ClassicWindow
{
public:
  using Args = ClassicArgs;
  using Shared = ClassicShared;

  Block block;

  SC_DEVICE
  ClassicWindow (const Args &job, const PassLayout &layout, const ScWave &rows, uint32_t index,
                 Shared &memory)
      : block (layout, rows, index, SC_BLOCK_COLUMNS), args (job),
        shared (memory), faults{ job.faults }, owns (rows.owns), main (rows.reads[SC_STAGE_MAIN]),
        least (sc_classic_floor (job.params)), snr_squared (sc_screen_snr_squared (job.params))
  {
    if (faults.has (SC_FAULT_SHORT_PRIMING) && rows.owns.begin >= SC_CLASSIC_HALO)
      block.readable.begin++;
    if (faults.has (SC_FAULT_INCLUSIVE_COUNT))
      least = job.params.count_threshold - 1;
  }

  /* Where the first pass found nothing, the second would only repeat it. */
  SC_DEVICE bool
  has_work () const
  {
    const bool is_idle = SECOND && !FAULTY && !block.has_any (args.first, block.readable);

    for (int32_t y = owns.begin; is_idle && y < owns.end; y++)
      for (const uint32_t lane : Lanes ())
        block.store (args.strong, y, lane, 0);
    return !is_idle;
  }

  SC_DEVICE void
  enter (int32_t y)
  {
    for (const uint32_t lane : Lanes ())
      {
        const LanePixels in = read (y, lane);

        shared.cache.keep (y, lane, in);
        slide (columns[lane], in, absent_pixels ());
      }
  }

  SC_DEVICE void
  step (int32_t y, int32_t entering, int32_t leaving)
  {
    PerLane<LanePixels> centre;
    PerLane<LanePixels> in;
    PerLane<LanePixels> out;

    /* All reads are in flight before the first is needed. */
    for (const uint32_t lane : Lanes ())
      {
        in[lane] = block.pixels (entering, lane);
        centre[lane] = read_again (y, lane);
        out[lane] = read_again (leaving, lane);
      }
    if (FAULTY && block.is_probed (y))
      probe (centre);
    decide (y, centre);
    for (const uint32_t lane : Lanes ())
      {
        mark_first (in[lane], entering, lane);
        shared.cache.keep (entering, lane, in[lane]);
        slide (columns[lane], in[lane], out[lane]);
      }
  }

private:
  struct Columns
  {
    int32_t n[LANE_COLUMNS], sum[LANE_COLUMNS];
    int64_t squares[LANE_COLUMNS];
  };

  const ClassicArgs &args;
  ClassicShared &shared;
  const ClassicFaults<FAULTY> faults;
  const ScRows owns, main;
  int32_t least;
  const float snr_squared;
  PerLane<Columns> columns = {};

  SC_DEVICE void
  mark_first (LanePixels &pixels, int32_t y, uint32_t lane) const
  {
    if (SECOND && !(faults.has (SC_FAULT_RAW_MAIN_LOOP) && sc_rows_contain (main, y)))
      replace_pixels (pixels, block.bits (args.first, y, lane), SC_SATURATED);
  }

  SC_DEVICE LanePixels
  read (int32_t y, uint32_t lane) const
  {
    LanePixels pixels = block.pixels (y, lane);

    mark_first (pixels, y, lane);
    return pixels;
  }

  /* A row above the frame never entered. */
  SC_DEVICE LanePixels
  read_again (int32_t y, uint32_t lane) const
  {
    LanePixels pixels;

    if (y < 0 || !shared.cache.recall (y, lane, pixels))
      pixels = read (y, lane);
    return pixels;
  }

  SC_DEVICE void
  slide (Columns &sums, const LanePixels &in, const LanePixels &out) const
  {
    SC_UNROLL
    for (uint32_t j = 0; j < LANE_COLUMNS; j++)
      {
        const bool enters = sc_classic_valid (in.v[j]);
        const bool leaves = sc_classic_valid (out.v[j]);
        const int32_t added = enters ? in.v[j] : 0;
        const int32_t taken = leaves ? out.v[j] : 0;

        sums.n[j] += enters - leaves;
        sums.sum[j] += added - taken;
        sums.squares[j] += FAULTY ? faults.square (added) - faults.square (taken)
                                  : int64_t{ added - taken } * (added + taken);
      }
  }

  SC_DEVICE static int32_t
  largest (const LanePixels &pixels)
  {
    int32_t top = pixels.v[0];

    SC_UNROLL
    for (uint32_t j = 1; j < LANE_COLUMNS; j++)
      top = pixels.v[j] > top ? pixels.v[j] : top;
    return top;
  }

  SC_DEVICE static uint32_t
  above (const LanePixels &pixels, int32_t limit)
  {
    uint32_t bits = 0;

    SC_UNROLL
    for (uint32_t j = 0; j < LANE_COLUMNS; j++)
      bits |= pixels.v[j] > limit ? 1U << j : 0;
    return bits;
  }

  SC_DEVICE void
  decide (int32_t y, const PerLane<LanePixels> &centre)
  {
    PerLane<uint32_t> strong;

    for (const uint32_t lane : Lanes ())
      strong[lane] = block.decides (lane) && largest (centre[lane]) > least;
    if (any_lane (strong))
      {
        screen (centre, strong);
        if (args.params.snr_milli != 0 && any_lane (strong))
          confirm (centre, strong);
      }
    for (const uint32_t lane : Lanes ())
      block.store (args.strong, y, lane, strong[lane]);
  }

  SC_DEVICE static float
  with_neighbours (const PerLane<float> &values, uint32_t lane)
  {
    return from_lane (values, lane - 1) + values[lane] + from_lane (values, lane + 1);
  }

  /* Turns each lane's flag into the bits of its pixels that may be strong. */
  SC_DEVICE void
  screen (const PerLane<LanePixels> &centre, PerLane<uint32_t> &candidates) const
  {
    PerLane<float> n;
    PerLane<float> sum;
    PerLane<float> squares;

    for (const uint32_t lane : Lanes ())
      {
        int32_t pixels = 0;
        ScMoments total = { 0, 0, 0 };

        SC_UNROLL
        for (uint32_t j = 0; j < LANE_COLUMNS; j++)
          {
            pixels += columns[lane].n[j];
            total.sum += columns[lane].sum[j];
            total.squares += columns[lane].squares[j];
          }
        n[lane] = static_cast<float> (pixels);
        sum[lane] = static_cast<float> (total.sum);
        squares[lane] = static_cast<float> (total.squares);
      }
    for (const uint32_t lane : Lanes ())
      {
        const float core_n = with_neighbours (n, lane);
        const float core_sum = with_neighbours (sum, lane);
        const float core_squares = with_neighbours (squares, lane);

        if (candidates[lane] == 0)
          continue;

        const int32_t limit =
            faults.breaks_screen ()
                ? least
                : sc_screen_limit (core_n, core_sum, core_squares, snr_squared, least);
        candidates[lane] = largest (centre[lane]) > limit ? above (centre[lane], limit) : 0;
      }
  }

  SC_DEVICE void
  share_sums ()
  {
    for (const uint32_t lane : Lanes ())
      {
        PackedMoments running = { 0, 0 };

        SC_UNROLL
        for (uint32_t j = 0; j < LANE_COLUMNS; j++)
          {
            running.sum_and_n += int64_t{ columns[lane].sum[j] } * 1024 + columns[lane].n[j];
            running.squares += columns[lane].squares[j];
            shared.prefix[j][lane] = running;
          }
      }
    sync_lanes ();
  }

  SC_DEVICE void
  probe (const PerLane<LanePixels> &centre)
  {
    const uint32_t column = block.probed_column ();
    share_sums ();
    for (const uint32_t lane : Lanes ())
      if (lane == column / LANE_COLUMNS)
        {
          const int32_t value = pick (centre[lane], column % LANE_COLUMNS);

          *block.layout.instruments.probe = { around (value, column), 1 };
        }
    sync_lanes ();
  }

  /* Clears the bits of the candidates that fail the exact test. */
  SC_DEVICE void
  confirm (const PerLane<LanePixels> &centre, PerLane<uint32_t> &strong)
  {
    share_sums ();
    for (const uint32_t lane : Lanes ())
      for (uint32_t rest = strong[lane]; rest != 0; rest &= rest - 1)
        {
          const uint32_t j = lowest_bit (rest);

          if (!passes (pick (centre[lane], j), lane * LANE_COLUMNS + j))
            strong[lane] ^= 1U << j;
        }
    sync_lanes ();
  }

  /* The sum of the block's columns after @before, up to and including @last. */
  SC_DEVICE PackedMoments
  span (uint32_t before, uint32_t last) const
  {
    const PackedMoments head = shared.prefix[before % LANE_COLUMNS][before / LANE_COLUMNS];
    PackedMoments total = shared.prefix[last % LANE_COLUMNS][last / LANE_COLUMNS];

    for (uint32_t lane = before / LANE_COLUMNS; lane < last / LANE_COLUMNS; lane++)
      {
        const PackedMoments whole = shared.prefix[LANE_COLUMNS - 1][lane];

        total.sum_and_n += whole.sum_and_n;
        total.squares += whole.squares;
      }
    return { total.sum_and_n - head.sum_and_n, total.squares - head.squares };
  }

  /* The window of a column of the block, without its own @value. */
  SC_DEVICE ScMoments
  around (int32_t value, uint32_t column) const
  {
    const bool short_halo = faults.has (SC_FAULT_SHORT_HALO);
    const uint32_t place = short_halo ? block.x_of (column) % args.fault_block : 0;
    const uint32_t to_left = SC_CLASSIC_HALO - (short_halo && place == 0);
    const uint32_t to_right = SC_CLASSIC_HALO - (short_halo && place == args.fault_block - 1);
    const PackedMoments window = span (column - to_left - 1, column + to_right);
    const bool counted = !FAULTY || sc_classic_valid (value); /* a probe may land on any pixel */
    const int32_t own = counted ? value : 0;

    return { (window.sum_and_n & 1023) - counted, (window.sum_and_n >> 10) - own,
             window.squares - faults.square (own) };
  }

  SC_DEVICE bool
  passes (int32_t value, uint32_t column) const
  {
    return value >= SC_CLASSIC_LIMIT
           || faults.stands_out (value, around (value, column), args.params.snr_milli);
  }
};
