/* Triplet seeding, with a warp for each middle point. */
#pragma once

#include "algorithms/track/shortcuts.h"
#include "cuda/kernels/frame.hpp"

/* A longer list of doublets is sorted where it is, in global memory. */
constexpr uint32_t SHARED_KEYS = 1024;

/* Calls @found (lane, place, is_top, position in that list) for each doublet, and returns their
 * counts. */
template <typename Found>
SC_DEVICE ScMiddleWork
for_doublets (const ScSeedTask &task, const ScGridPoint &middle, Found found)
{
  ScMiddleWork work = {};

  for (uint32_t run = 0; run < 3; run++)
    for (ScPlaces places = sc_neighbours (&task, middle.cell, run); places.begin < places.end;
         places.begin += WARP)
      {
        PerLane<uint32_t> is_bottom;
        PerLane<uint32_t> is_top;

        for (const uint32_t lane : Lanes ())
          {
            const uint32_t place =
                places.begin + lane < places.end ? places.begin + lane : places.begin;
            const bool is_outer = task.r[place] > middle.r;
            const bool passes =
                places.begin + lane < places.end
                && sc_doublet_cut (&task.cuts, &middle, task.r[place], task.z[place], is_outer)
                       == SC_CUT_NONE;

            is_bottom[lane] = passes && !is_outer;
            is_top[lane] = passes && is_outer;
          }

        const uint32_t bottoms = lanes_where (is_bottom);
        const uint32_t tops = lanes_where (is_top);

        for (const uint32_t lane : Lanes ())
          if ((is_bottom[lane] | is_top[lane]) != 0)
            found (places.begin + lane, is_top[lane] != 0,
                   (is_top[lane] != 0 ? work.tops : work.bottoms)
                       + count_bits ((is_top[lane] != 0 ? tops : bottoms) & ((1U << lane) - 1)));
        work.bottoms += count_bits (bottoms);
        work.tops += count_bits (tops);
      }
  return work;
}

struct CountDoublets
{
  using Shared = NothingShared;

  ScSeedTask task;
  ScMiddleWork *work;

  SC_DEVICE void
  operator() (uint32_t number, Shared &) const
  {
    const ScMiddleWork own =
        for_doublets (task, task.points[task.middles[number]], [] (uint32_t, bool, uint32_t) {});

    for (const uint32_t lane : Lanes ())
      if (lane == 0)
        work[number] = own;
  }
};

/* A bitonic network whose comparisons all point one way, so that keys past the end can be left out.
 */
SC_DEVICE void
sort_in_place (uint64_t *keys, uint32_t count)
{
  for (uint32_t size = 2; size < 2 * count; size *= 2)
    for (uint32_t distance = size / 2; distance > 0; distance /= 2)
      {
        for (const uint32_t lane : Lanes ())
          for (uint32_t pair = lane; 2 * pair - (pair & (distance - 1)) < count; pair += WARP)
            {
              const uint32_t low = 2 * pair - (pair & (distance - 1));
              const uint32_t high = low ^ (2 * distance == size ? size - 1 : distance);
              const uint64_t a = keys[low];
              const uint64_t b = high < count ? keys[high] : UINT64_MAX;

              keys[low] = a < b ? a : b;
              if (high < count)
                keys[high] = a < b ? b : a;
            }
        sync_lanes ();
      }
}

SC_DEVICE void
sort_keys (uint64_t *keys, uint32_t count, uint64_t *shared)
{
  if (count > SHARED_KEYS)
    return sort_in_place (keys, count);
  for (const uint32_t lane : Lanes ())
    for (uint32_t i = lane; i < count; i += WARP)
      shared[i] = keys[i];
  sync_lanes ();
  sort_in_place (shared, count);
  for (const uint32_t lane : Lanes ())
    for (uint32_t i = lane; i < count; i += WARP)
      keys[i] = shared[i];
  sync_lanes ();
}

/* Where a middle of the batch has its room. */
struct MiddleRoom
{
  uint32_t keys, tops;
  uint32_t turn; /* the middle that the warp of this number takes */
};

struct FindSeeds
{
  struct Shared
  {
    uint64_t keys[SHARED_KEYS];
  };

  /* One bottom's scan of the tops. */
  struct Scan
  {
    uint32_t from, start; /* of the window, before it and after */
    uint32_t accepted, first, end;
  };

  ScSeedTask task; /* with the batch's middles */
  const MiddleRoom *rooms;
  uint64_t *keys;
  ScDoublet *all_tops;
  ScSeed *all_best;
  ScMiddleWork *work;
  uint32_t *kept, *is_too_much;

  SC_DEVICE Scan
  scan (const ScGridPoint &middle, const ScDoublet &bottom, const ScTops &tops,
        uint32_t start) const
  {
    Scan own = { start, start, 0, 0, 0 };

    for (ScPlaces t = sc_tops_to_try (&task.cuts, &middle, &bottom, &tops, start); t.begin < t.end;
         t.begin++)
      {
        const ScDoublet top = tops.items[t.begin];
        ScTriplet triplet;
        const ScSeedCut cut = sc_triplet_cut (&task.cuts, &middle, &bottom, &top, &triplet);

        if (cut == SC_CUT_NONE)
          {
            own.first = own.accepted++ == 0 ? t.begin : own.first;
            own.end = t.begin + 1;
          }
        else if (task.cuts.has_window && !sc_move_window (cut, &bottom, &top, t.begin, &own.start))
          break;
      }
    return own;
  }

  /* Each bottom's window starts where the one before left it. The lanes guess, and scan again until
   * each has started where the lanes before it ended; lane k is right after k rounds at the latest.
   */
  SC_DEVICE void
  scan_together (const ScGridPoint &middle, const PerLane<ScDoublet> &bottoms, uint32_t count,
                 const ScTops &tops, uint32_t &start, PerLane<Scan> &scans) const
  {
    PerLane<uint32_t> wanted;
    PerLane<uint32_t> is_wrong;
    PerLane<uint32_t> reached;

    for (const uint32_t lane : Lanes ())
      {
        wanted[lane] = start;
        is_wrong[lane] = lane < count;
        scans[lane] = { start, start, 0, 0, 0 };
      }
    do
      {
        for (const uint32_t lane : Lanes ())
          {
            if (is_wrong[lane] != 0)
              scans[lane] = scan (middle, bottoms[lane], tops, wanted[lane]);
            reached[lane] = scans[lane].start > scans[lane].from ? scans[lane].start : start;
          }
        most_up_to_lane (reached);
        for (const uint32_t lane : Lanes ())
          {
            const uint32_t before = from_lane (reached, lane + WARP - 1);

            wanted[lane] = lane > 0 ? before : start;
            is_wrong[lane] = lane < count && wanted[lane] != scans[lane].from;
          }
      }
    while (any_lane (is_wrong));
    start = from_lane (reached, WARP - 1);
  }

  /* Accepted tops are few, and are found again instead of being listed. */
  SC_DEVICE uint32_t
  count_confirmers (const ScGridPoint &middle, const ScDoublet &bottom, const ScTops &tops,
                    ScPlaces span, float curvature, float r) const
  {
    ScConfirmer first = { INFINITY, 0, 0 };

    for (uint32_t pass = 0; pass < 2 && (pass == 0 || first.curvature < INFINITY); pass++)
      for (uint32_t t = span.begin; t < span.end; t++)
        {
          const ScDoublet other = tops.items[t];
          ScTriplet triplet;

          if (fabsf (other.r - r) < SC_CONFIRMING_GAP
              || sc_triplet_cut (&task.cuts, &middle, &bottom, &other, &triplet) != SC_CUT_NONE
              || !sc_may_confirm (curvature, r, triplet.curvature, other.r))
            continue;
          if (pass == 0)
            sc_offer_confirmer (&first, triplet.curvature, &other);
          else if (fabsf (first.r - other.r) >= SC_CONFIRMING_GAP)
            return 2;
        }
    return first.curvature < INFINITY;
  }

  /* Moves @next past the bottom's next accepted top. Returns whether that makes a @seed. */
  SC_DEVICE bool
  weigh_next (uint32_t index, const ScDoublet &bottom, const ScTops &tops, const Scan &own,
              uint32_t &next, ScSeed &seed) const
  {
    const ScGridPoint middle = task.points[index];
    ScTriplet triplet = {};

    while (sc_triplet_cut (&task.cuts, &middle, &bottom, &tops.items[next], &triplet)
           != SC_CUT_NONE)
      next++;

    const ScDoublet top = tops.items[next++];

    seed = { bottom.index, index, top.index, 0, middle.z - middle.r * bottom.cot };
    return sc_weigh (&task.cuts, triplet.impact,
                     own.accepted > 1 ? count_confirmers (
                         middle, bottom, tops, { own.first, own.end }, triplet.curvature, top.r)
                                      : 0,
                     bottom.r, top.r, &seed.weight);
  }

  /* The lanes weigh a triplet each, and take turns to rank those that are good enough. */
  SC_DEVICE void
  rank (uint32_t index, const PerLane<ScDoublet> &bottoms, const ScTops &tops,
        const PerLane<Scan> &scans, ScSeed *best, uint32_t &ranked) const
  {
    PerLane<uint32_t> next;
    PerLane<uint32_t> has_more;
    PerLane<uint32_t> is_good;
    PerLane<ScSeed> seeds;

    for (const uint32_t lane : Lanes ())
      {
        next[lane] = scans[lane].first;
        has_more[lane] = scans[lane].accepted;
      }
    while (any_lane (has_more))
      {
        for (const uint32_t lane : Lanes ())
          {
            is_good[lane] =
                has_more[lane] != 0
                && weigh_next (index, bottoms[lane], tops, scans[lane], next[lane], seeds[lane])
                && (ranked < task.cuts.ranks || sc_seed_outranks (&seeds[lane], &best[ranked - 1]));
            has_more[lane] = next[lane] < scans[lane].end;
          }
        sync_lanes ();
        for (uint32_t waiting = lanes_where (is_good); waiting != 0; waiting &= waiting - 1)
          {
            for (const uint32_t lane : Lanes ())
              if (lane == lowest_bit (waiting))
                sc_rank_seed (best, ranked, task.cuts.ranks, &seeds[lane]);
            ranked += ranked < task.cuts.ranks;
            sync_lanes ();
          }
      }
  }

  SC_DEVICE ScTops
  sort_doublets (uint32_t number, const ScGridPoint &middle, const ScMiddleWork &own,
                 Shared &shared) const
  {
    uint64_t *const bottom_keys = keys + rooms[number].keys;
    uint64_t *const top_keys = bottom_keys + own.bottoms;
    ScDoublet *const items = all_tops + rooms[number].tops;

    for_doublets (task, middle, [&] (uint32_t place, bool is_top, uint32_t position) {
      const uint32_t other = task.indexes[place];

      (is_top ? top_keys : bottom_keys)[position] =
          sc_doublet_key (sc_doublet (&middle, &task.points[other], other, is_top).cot, other);
    });
    sync_lanes ();
    sort_keys (bottom_keys, own.bottoms, shared.keys);
    sort_keys (top_keys, own.tops, shared.keys);
    for (const uint32_t lane : Lanes ())
      for (uint32_t i = lane; i < own.tops; i += WARP)
        items[i] = sc_doublet (&middle, &task.points[static_cast<uint32_t> (top_keys[i])],
                               static_cast<uint32_t> (top_keys[i]), true);
    sync_lanes ();
    return sc_tops (&task.cuts, items, own.tops);
  }

  SC_DEVICE void
  operator() (uint32_t warp, Shared &shared) const
  {
    const uint32_t number = rooms[warp].turn;
    const uint32_t index = task.middles[number];
    const ScGridPoint middle = task.points[index];
    ScMiddleWork own = work[number];
    ScSeed *const best = all_best + size_t{ number } * task.cuts.ranks;
    const ScTops tops = sort_doublets (number, middle, own, shared);
    uint64_t confirmations = 0;
    uint32_t start = 0;
    uint32_t ranked = 0;

    for (uint32_t first = 0;
         first < own.bottoms && own.tops > 0 && confirmations <= task.cuts.most_confirmations;
         first += WARP)
      {
        PerLane<ScDoublet> bottoms;
        PerLane<Scan> scans;
        PerLane<uint32_t> accepted;
        PerLane<uint64_t> squares;
        PerLane<uint32_t> is_in_vain;

        for (const uint32_t lane : Lanes ())
          {
            const auto other = static_cast<uint32_t> (
                keys[rooms[number].keys + (first + lane < own.bottoms ? first + lane : first)]);

            bottoms[lane] = sc_doublet (&middle, &task.points[other], other, false);
            is_in_vain[lane] = lane == 0 && atomic_read (is_too_much) != 0;
          }
        if (any_lane (is_in_vain))
          break;
        scan_together (middle, bottoms, own.bottoms - first, tops, start, scans);
        for (const uint32_t lane : Lanes ())
          {
            accepted[lane] = scans[lane].accepted;
            squares[lane] = uint64_t{ accepted[lane] } * accepted[lane];
          }
        own.triplets += scan_lanes (accepted);
        confirmations += scan_lanes (squares);
        if (confirmations <= task.cuts.most_confirmations)
          rank (index, bottoms, tops, scans, best, ranked);
      }
    for (const uint32_t lane : Lanes ())
      if (lane == 0)
        {
          kept[number] = own.seeds = sc_select_seeds (&task, best, ranked);
          work[number] = own;
          if (confirmations > task.cuts.most_confirmations)
            atomic_add (is_too_much, 1U);
        }
  }
};

/* One item a middle. */
struct GatherSeeds
{
  const ScSeed *best;
  const uint32_t *starts;
  uint32_t ranks;
  ScSeed *seeds;

  SC_DEVICE void
  operator() (uint32_t number) const
  {
    for (uint32_t i = starts[number]; i < starts[number + 1]; i++)
      seeds[i] = best[size_t{ number } * ranks + i - starts[number]];
  }
};
