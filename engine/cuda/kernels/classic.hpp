/* One pass of the classic finder. A warp takes one block of one wave; each lane keeps the sums of
 * 8 columns in registers. The screen of rule.h rejects nearly every pixel; only when one survives
 * do the sums go to shared memory, where its exact window is put together. */
#pragma once

#include "cuda/kernels/classic-sums.hpp"
#include "cuda/kernels/row-cache.hpp"
#include "cuda/kernels/wave.hpp"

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
  using Row = MarkedPixels; /* by the first pass */
  using Spill = PerLane<OtherSums>;

  Block block;

  SC_DEVICE
  ClassicWindow (const Args &job, const PassLayout &layout, const ScWave &rows, uint32_t index,
                 Shared &memory, Spill &spill)
      : block (layout, rows, index, SC_BLOCK_COLUMNS), args (job), shared (memory),
        others (spill), faults{ job.faults }, owns (rows.owns), main (rows.reads[SC_STAGE_MAIN]),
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
    const bool is_idle = SKIPS_CALM && !block.has_any (args.first, block.readable);

    for (int32_t y = owns.begin; is_idle && y < owns.end; y++)
      for (const uint32_t lane : Lanes ())
        block.store (args.strong, y, lane, 0);
    return !is_idle;
  }

  SC_DEVICE Row
  read (int32_t y, uint32_t lane) const
  {
    const bool is_marked =
        SECOND && !(faults.has (SC_FAULT_RAW_MAIN_LOOP) && sc_rows_contain (main, y));

    return { block.pixels (y, lane), is_marked ? block.bits (args.first, y, lane) : 0 };
  }

  SC_DEVICE void
  enter (int32_t y, const PerLane<Row> &row)
  {
    for (const uint32_t lane : Lanes ())
      columns[lane].slide (admit (row[lane], y, lane), {});
    disturb (y, row);
  }

  SC_DEVICE void
  step (int32_t y, int32_t entering, int32_t leaving, const PerLane<Row> &row)
  {
    if (FAULTY && block.is_probed (y))
      probe (y);
    decide (y);
    for (const uint32_t lane : Lanes ())
      {
        const ColumnSums::Words taken = release (leaving, lane);

        columns[lane].slide (admit (row[lane], entering, lane), taken);
      }
    disturb (entering, row);
  }

private:
  const ClassicArgs &args;
  ClassicShared &shared;
  Spill &others;
  const ClassicFaults<FAULTY> faults;
  const ScRows owns, main;
  int32_t least;
  const float snr_squared;
  PerLane<ColumnSums> columns = {};
  /* The first row whose windows hold no first-pass pixel any more, and so decide as they did. */
  PerLane<int32_t> calm_from = {};
  static constexpr bool SKIPS_CALM = SECOND && !FAULTY;

  /* A window reaches two lanes to either side. */
  SC_DEVICE void
  disturb (int32_t y, const PerLane<Row> &row)
  {
    PerLane<uint32_t> marked;

    for (const uint32_t lane : Lanes ())
      marked[lane] = row[lane].marked;

    const uint32_t lanes = SKIPS_CALM ? lanes_where (marked) : 0;
    for (const uint32_t lane : Lanes ())
      if ((lanes & static_cast<uint32_t> (uint64_t{ 31 } << lane >> 2)) != 0)
        calm_from[lane] = y + SC_CLASSIC_HALO + 1;
  }

  /* Caches a row that enters, and returns its small pixels. Those of the first pass count as
   * saturated. */
  SC_DEVICE ColumnSums::Words
  admit (const Row &row, int32_t y, uint32_t lane)
  {
    CachedPixels &cached = shared.cache.at (y, lane);

    if (row.marked == 0 && CachedPixels::fit (row.pixels))
      return ColumnSums::words_of (cached = CachedPixels::whole (row.pixels));

    LanePixels pixels = row.pixels;
    const uint32_t saturated = largest (pixels) < SC_CLASSIC_LIMIT
                                   ? row.marked
                                   : row.marked | above (pixels, SC_CLASSIC_LIMIT - 1);
    replace_pixels (pixels, saturated, SC_MASKED);
    cached = CachedPixels::summary (saturated, largest (pixels));
    columns[lane].template count_others<1> (pixels, largest (pixels), faults, others[lane]);
    return ColumnSums::words_of (pixels);
  }

  /* The same for a row that leaves. One above the frame never entered. */
  SC_DEVICE ColumnSums::Words
  release (int32_t y, uint32_t lane)
  {
    const CachedPixels cached =
        y >= 0 ? shared.cache.at (y, lane) : CachedPixels::whole (absent_pixels ());

    if (cached.is_whole ())
      return ColumnSums::words_of (cached);

    LanePixels pixels = block.pixels (y, lane);
    replace_pixels (pixels, cached.saturated (), SC_MASKED);
    columns[lane].template count_others<-1> (pixels, static_cast<int32_t> (cached.words[1]), faults,
                                             others[lane]);
    return ColumnSums::words_of (pixels);
  }

  SC_DEVICE LanePixels
  recall (int32_t y, uint32_t lane) const
  {
    const CachedPixels cached = shared.cache.at (y, lane);

    return cached.is_whole () ? cached.pixels () : block.pixels (y, lane);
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
  decide (int32_t y)
  {
    PerLane<CachedPixels> centre;
    PerLane<uint32_t> is_busy, strong = {};
    PerLane<int32_t> limits;

    for (const uint32_t lane : Lanes ())
      {
        centre[lane] = shared.cache.at (y, lane);
        is_busy[lane] = block.decides (lane) && (!SKIPS_CALM || y < calm_from[lane])
                        && centre[lane].exceeds (least);
      }
    if (any_lane (is_busy))
      {
        screen (centre, is_busy, limits);
        if (any_lane (is_busy))
          confirm (y, is_busy, limits, strong);
      }
    for (const uint32_t lane : Lanes ())
      block.store (args.strong, y, lane, strong[lane] | centre[lane].saturated ());
  }

  SC_DEVICE static float
  with_neighbours (const PerLane<float> &values, uint32_t lane)
  {
    return from_lane (values, lane - 1) + values[lane] + from_lane (values, lane + 1);
  }

  /* Leaves busy the lanes with a pixel above their limit. */
  SC_DEVICE void
  screen (const PerLane<CachedPixels> &centre, PerLane<uint32_t> &is_busy,
          PerLane<int32_t> &limits) const
  {
    PerLane<float> n, sum, squares;

    for (const uint32_t lane : Lanes ())
      {
        const RoughMoments total = columns[lane].rough_total ();

        n[lane] = total.n;
        sum[lane] = total.sum;
        squares[lane] = total.squares;
      }
    for (const uint32_t lane : Lanes ())
      {
        const RoughMoments core = { with_neighbours (n, lane), with_neighbours (sum, lane),
                                    with_neighbours (squares, lane) };

        limits[lane] = faults.breaks_screen () || (!IS_GPU && is_busy[lane] == 0)
                           ? least
                           : sc_screen_limit (core.n, core.sum, core.squares, snr_squared, least);
        is_busy[lane] &= centre[lane].exceeds (limits[lane]);
      }
  }

  SC_DEVICE void
  share_sums ()
  {
    for (const uint32_t lane : Lanes ())
      columns[lane].share (others[lane], shared.prefix, lane);
    sync_lanes ();
  }

  SC_DEVICE void
  probe (int32_t y)
  {
    const uint32_t column = block.probed_column ();

    share_sums ();
    for (const uint32_t lane : Lanes ())
      if (lane == column / LANE_COLUMNS)
        {
          LanePixels centre = recall (y, lane);

          replace_pixels (centre, shared.cache.at (y, lane).saturated (), SC_SATURATED);
          *block.layout.instruments.probe = { around (pick (centre, column % LANE_COLUMNS), column),
                                              1 };
        }
    sync_lanes ();
  }

  /* Gives the exact test to each pixel of a busy lane that is above its limit. */
  SC_DEVICE void
  confirm (int32_t y, const PerLane<uint32_t> &is_busy, const PerLane<int32_t> &limits,
           PerLane<uint32_t> &strong)
  {
    PerLane<LanePixels> centre;

    for (const uint32_t lane : Lanes ())
      centre[lane] = is_busy[lane] != 0 ? recall (y, lane) : absent_pixels ();
    if (args.params.snr_milli != 0)
      share_sums ();
    for (const uint32_t lane : Lanes ())
      {
        strong[lane] = above (centre[lane], limits[lane]) & ~shared.cache.at (y, lane).saturated ();
        for (uint32_t rest = args.params.snr_milli != 0 ? strong[lane] : 0; rest != 0;
             rest &= rest - 1)
          {
            const uint32_t j = lowest_bit (rest);
            const int32_t value = pick (centre[lane], j);

            if (!faults.stands_out (value, around (value, lane * LANE_COLUMNS + j),
                                    args.params.snr_milli))
              strong[lane] ^= 1U << j;
          }
      }
    sync_lanes ();
  }

  /* The sum of the block's columns after @before, up to and including @last. */
  SC_DEVICE PackedMoments
  span (uint32_t before, uint32_t last) const
  {
    const PackedMoments head = shared.prefix[before % LANE_COLUMNS][before / LANE_COLUMNS];
    PackedMoments total = shared.prefix[last % LANE_COLUMNS][last / LANE_COLUMNS];

    /* It crosses three lanes' ends, or four. */
    SC_UNROLL_ALWAYS
    for (uint32_t i = 0; i < 4; i++)
      {
        const uint32_t lane = before / LANE_COLUMNS + i;
        const PackedMoments whole = i < 3 || lane < last / LANE_COLUMNS
                                        ? shared.prefix[LANE_COLUMNS - 1][lane]
                                        : PackedMoments{ 0, 0 };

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
};
