/* From a strong-pixel mask to spots: runs, union-find over them, the size filter, and sums.
 * Runs are in raster order and a component's root is its first run, so the result doesn't depend
 * on the order in which threads arrive. */
#pragma once

#include "algorithms/spots/rings/peak.h"
#include "cuda/kernels/frame.hpp"

struct SpotCounts
{
  uint32_t runs, spots;
  uint32_t places; /* for listing the pixels of peaks */
  uint32_t strong_pixels;
};

/* A number that only the device knows, and the room that the host has made for it. */
struct DeviceCount
{
  const uint32_t *needed;
  uint32_t room;

  /* If they don't all fit, nothing is done. */
  SC_DEVICE uint32_t
  get () const
  {
    return *needed <= room ? *needed : 0;
  }
};

struct SpotTable
{
  ScSpotSums *spots;
  DeviceCount count;
};

/* The strong pixels within the resolution limits. */
struct SpotPixels
{
  const uint64_t *strong;
  const uint64_t *allowed; /* may be null */
  uint32_t words;

  SC_DEVICE uint64_t
  word (uint32_t y, uint32_t w) const
  {
    if (w >= words)
      return 0;
    return strong[y * words + w] & (allowed != nullptr ? allowed[y * words + w] : UINT64_MAX);
  }

  /* The pixels of a word at which a run begins. */
  SC_DEVICE uint64_t
  beginnings (uint32_t y, uint32_t w) const
  {
    const uint64_t bits = word (y, w);

    return bits == 0 ? 0 : bits & ~(bits << 1 | word (y, w - 1) >> 63);
  }

  SC_DEVICE uint32_t
  end_of_run (uint32_t y, uint32_t begin) const
  {
    uint32_t w = begin / 64;
    uint64_t gaps = ~word (y, w) & UINT64_MAX << begin % 64;

    while (gaps == 0)
      gaps = ~word (y, ++w);
    return w * 64 + lowest_bit (gaps);
  }
};

struct RunForest
{
  ScRun *runs;
  uint32_t *parents;
  uint32_t *sizes; /* in pixels, at a root */
  DeviceCount count;

  SC_DEVICE uint32_t
  root (uint32_t run) const
  {
    for (uint32_t parent = atomic_read (parents + run); parent != run;)
      {
        const uint32_t grandparent = atomic_read (parents + parent);

        if (grandparent != parent)
          atomic_min (parents + run, grandparent);
        run = parent;
        parent = grandparent;
      }
    return run;
  }

  /* If another thread gave the larger root a parent first, that parent still has to be joined. */
  SC_DEVICE void
  join (uint32_t a, uint32_t b) const
  {
    for (a = root (a), b = root (b); a != b; a = root (a), b = root (b))
      {
        const uint32_t low = a < b ? a : b;
        const uint32_t high = a < b ? b : a;

        a = atomic_min (parents + high, low);
        b = low;
      }
  }
};

/* One warp a row, and one more. */
struct CountRuns
{
  using Shared = NothingShared;
  SpotPixels pixels;
  uint32_t height;
  uint32_t *row_counts, *strong_pixels;

  SC_DEVICE void
  operator() (uint32_t y, Shared &) const
  {
    /* Both fit 16 bits in a row. */
    PerLane<uint32_t> counts = {};

    for (const uint32_t lane : Lanes ())
      for (uint32_t w = lane; y < height && w < pixels.words; w += WARP)
        counts[lane] += count_bits (pixels.beginnings (y, w))
                        + (count_bits (pixels.strong[y * pixels.words + w]) << 16);

    const uint32_t total = scan_lanes (counts);
    for (const uint32_t lane : Lanes ())
      if (lane == 0)
        row_counts[y] = total & 0xffff;
      else if (lane == 1 && total != 0)
        atomic_add (strong_pixels, total >> 16);
  }
};

/* One warp a row. */
struct ListRuns
{
  using Shared = NothingShared;
  SpotPixels pixels;
  const uint32_t *row_starts;
  RunForest forest;

  SC_DEVICE void
  operator() (uint32_t y, Shared &) const
  {
    if (forest.count.get () == 0)
      return;
    for (uint32_t base = 0, next = row_starts[y]; next < row_starts[y + 1]; base += WARP)
      {
        PerLane<uint64_t> beginnings;
        PerLane<uint32_t> offsets;

        for (const uint32_t lane : Lanes ())
          {
            beginnings[lane] = pixels.beginnings (y, base + lane);
            offsets[lane] = count_bits (beginnings[lane]);
          }

        const uint32_t total = scan_lanes (offsets);
        for (const uint32_t lane : Lanes ())
          for (uint64_t rest = beginnings[lane]; rest != 0; rest &= rest - 1)
            add (next + offsets[lane]++, y, (base + lane) * 64 + lowest_bit (rest));
        next += total;
      }
  }

  SC_DEVICE void
  add (uint32_t run, uint32_t y, uint32_t begin) const
  {
    forest.runs[run] = { static_cast<uint16_t> (y), static_cast<uint16_t> (begin),
                         static_cast<uint16_t> (pixels.end_of_run (y, begin)), 0, SC_NO_SPOT };
    forest.parents[run] = run;
    forest.sizes[run] = 0;
  }
};

/* One item a run: joins it to those that it touches in the row above. */
struct LinkRuns
{
  const uint32_t *row_starts;
  RunForest forest;
  int32_t reach;

  SC_DEVICE void
  operator() (uint32_t index) const
  {
    if (index >= forest.count.get () || forest.runs[index].y == 0)
      return;

    const ScRun run = forest.runs[index];

    const uint32_t row_end = row_starts[run.y];
    uint32_t above = row_starts[run.y - 1];
    for (uint32_t high = row_end; above < high;)
      {
        const uint32_t middle = (above + high) / 2;

        if (forest.runs[middle].end + reach <= run.begin)
          above = middle + 1;
        else
          high = middle;
      }
    for (; above < row_end && forest.runs[above].begin < run.end + reach; above++)
      forest.join (index, above);
  }
};

/* One item a run: points it at its root, and adds its pixels there. */
struct SizeComponents
{
  RunForest forest;

  SC_DEVICE void
  operator() (uint32_t index) const
  {
    if (index >= forest.count.get ())
      return;

    const uint32_t root = forest.root (index);

    atomic_min (forest.parents + index, root);
    atomic_add (forest.sizes + root,
                static_cast<uint32_t> (forest.runs[index].end - forest.runs[index].begin));
  }
};

/* One item for each place in the room for runs and one more: 1 for the root of a component that is
 * kept. Other runs have size 0. It also clears what the next kernels add to. */
struct FilterComponents
{
  RunForest forest;
  ScSpotRule rule;
  uint32_t *kept;
  SpotTable table;

  SC_DEVICE void
  operator() (uint32_t index) const
  {
    if (index <= forest.count.room)
      kept[index] = index < forest.count.get () && sc_size_passes (rule, forest.sizes[index]);
    if (index < table.count.room && index < forest.count.get ())
      table.spots[index] = sc_spot_sums_empty ();
  }
};

/* One item a run. */
struct SumSpots
{
  DeviceFrame frame;
  RunForest forest;
  ScSpotRule rule;
  const uint32_t *spots_before; /* the scan of FilterComponents */
  SpotTable table;

  SC_DEVICE void
  operator() (uint32_t index) const
  {
    if (index >= forest.count.get () || table.count.get () == 0)
      return;

    const uint32_t root = forest.parents[index];
    if (spots_before[root + 1] == spots_before[root])
      return;

    const ScRun run = forest.runs[index];
    const ScSpotSums part = sc_run_sums (run, frame.row (run.y), rule, frame.width, frame.height);
    ScSpotSums *total = table.spots + spots_before[root];

    forest.runs[index].spot = spots_before[root];
    atomic_add (&total->intensity, part.intensity);
    atomic_add (&total->weighted_x.high, part.weighted_x.high);
    atomic_add (&total->weighted_x.low, part.weighted_x.low);
    atomic_add (&total->weighted_y.high, part.weighted_y.high);
    atomic_add (&total->weighted_y.low, part.weighted_y.low);
    atomic_add (&total->plain_x, part.plain_x);
    atomic_add (&total->plain_y, part.plain_y);
    atomic_add (&total->pixels, part.pixels);
    atomic_max (&total->peak, part.peak);
    atomic_min (&total->first_inner, part.first_inner);
    atomic_min (&total->left, part.left);
    atomic_max (&total->right, part.right);
    atomic_min (&total->top, part.top);
    atomic_max (&total->bottom, part.bottom);
  }
};

/* A lane a spot. Each goes its own way, and a warp waits for its slowest, so most lanes stay idle.
 */
struct MeasurePeaks
{
  using Shared = NothingShared;

  static constexpr uint32_t LANES = 2;

  ScRingScene scene;
  ScRingParams params;
  SpotTable table;
  uint64_t *unlisted;
  uint32_t *places, *n_places;
  uint32_t room;
  ScPeak *peaks;

  SC_DEVICE void
  operator() (uint32_t warp, Shared &) const
  {
    for (const uint32_t lane : Lanes ())
      if (lane < LANES && warp * LANES + lane < table.count.get ())
        peaks[warp * LANES + lane] = measure (table.spots[warp * LANES + lane]);
  }

  SC_DEVICE ScPeak
  measure (const ScSpotSums &spot) const
  {
    const uint32_t start = atomic_add (n_places, spot.pixels);

    return spot.first_inner != SC_NO_PLACE && start + spot.pixels <= room ? sc_measure_peak (
               &scene, &params, unlisted, spot.first_inner, spot.pixels, places + start)
                                                                          : ScPeak{};
  }
};

/* Writes the spots and the counts to the host's memory, word by word. */
struct PublishSpots
{
  static constexpr uint32_t ITEMS = 1U << 15;

  RunForest forest;
  SpotTable table;
  SpotCounts *tally; /* of places and strong pixels; it is left at 0 for the next time */
  ScSpotSums *spots;
  SpotCounts *counts;

  SC_DEVICE void
  operator() (uint32_t item) const
  {
    const size_t words = table.count.get () * (sizeof *spots / sizeof (int64_t));

    for (size_t i = item; i < words; i += ITEMS)
      reinterpret_cast<int64_t *> (spots)[i] = reinterpret_cast<const int64_t *> (table.spots)[i];
    if (item == 0)
      {
        *counts = { *forest.count.needed, *table.count.needed, tally->places,
                    tally->strong_pixels };
        *tally = {};
      }
  }
};
