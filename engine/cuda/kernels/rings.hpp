/* The ring finders. One pass sums every ring and notes each cell's range; the rounds and the mask
 * then visit only cells that the range cannot settle. */
#pragma once

#include "algorithms/spots/rings/rule.h"
#include "cuda/kernels/frame.hpp"

static_assert (SC_CELL_SIDE == LANE_COLUMNS, "a lane reads a cell's row");

struct alignas (16) LaneRings
{
  uint16_t v[LANE_COLUMNS];
};

struct RingCells
{
  ScRingScene scene;
  ScRingKind kind;
  ScRingCell *cells;
  uint32_t across, down;
};

SC_DEVICE void
atomic_add (ScRingSums *total, ScRingSums part)
{
  atomic_add (&total->n, part.n);
  atomic_add (&total->sum, part.sum);
  atomic_add (&total->squares.low, part.squares.low);
  if (part.squares.high != 0)
    atomic_add (&total->squares.high, part.squares.high);
}

/* One item a ring. */
struct StartRings
{
  ScRingKind kind;
  ScRingSums *totals, *left_out;
  ScRingLevel *levels;

  SC_DEVICE void
  operator() (uint32_t ring) const
  {
    totals[ring] = left_out[ring] = {};
    levels[ring] = sc_ring_first_level (kind);
  }
};

/* One warp for a tile of 8 × 4 cells, and a lane for each. Small values are summed in shared memory
 * first. */
struct SumRings
{
  static constexpr uint32_t TILE_CELLS = 8;
  /* A tile's diagonal is under 72 pixels, so these hold its rings unless it spans two panels. */
  static constexpr uint32_t SLOTS = 128;
  static constexpr uint32_t SMALL = 512;
  static constexpr uint32_t COUNT_SHIFT = 20;

  struct Shared
  {
    uint32_t counted[SLOTS], squares[SLOTS];
  };

  RingCells all;
  ScRingSums *totals;

  static uint32_t
  count_warps (uint32_t across, uint32_t down)
  {
    return (across + TILE_CELLS - 1) / TILE_CELLS * ((down + 3) / 4);
  }

  SC_DEVICE void
  operator() (uint32_t warp, Shared &shared) const
  {
    const uint32_t tiles = (all.across + TILE_CELLS - 1) / TILE_CELLS;
    PerLane<uint32_t> column, row, corner;

    for (const uint32_t lane : Lanes ())
      for (uint32_t slot = lane; slot < SLOTS; slot += WARP)
        shared.counted[slot] = shared.squares[slot] = 0;
    for (const uint32_t lane : Lanes ())
      {
        column[lane] = warp % tiles * TILE_CELLS + lane % TILE_CELLS;
        row[lane] = warp / tiles * 4 + lane / TILE_CELLS;
        corner[lane] =
            column[lane] < all.across && row[lane] < all.down
                ? all.scene.rings[(row[lane] * all.scene.ring_pitch + column[lane]) * SC_CELL_SIDE]
                : SC_NO_RING;
      }
    sync_lanes ();

    const uint32_t least = least_of_lanes (corner);
    const uint32_t base = least < 2 * SC_CELL_SIDE ? 0 : least - 2 * SC_CELL_SIDE;
    for (const uint32_t lane : Lanes ())
      if (column[lane] < all.across && row[lane] < all.down)
        sum_cell (column[lane], row[lane], base, shared);
    sync_lanes ();
    for (const uint32_t lane : Lanes ())
      for (uint32_t ring = base + lane; ring < base + SLOTS; ring += WARP)
        {
          const uint32_t counted = shared.counted[ring % SLOTS];

          if (counted != 0)
            atomic_add (totals + ring, { counted >> COUNT_SHIFT,
                                         counted & ((1U << COUNT_SHIFT) - 1),
                                         { 0, shared.squares[ring % SLOTS] } });
        }
  }

  SC_DEVICE void
  sum_cell (uint32_t column, uint32_t row, uint32_t base, Shared &shared) const
  {
    const ScRingScene &scene = all.scene;
    const uint32_t bottom =
        (row + 1) * SC_CELL_SIDE < scene.height ? (row + 1) * SC_CELL_SIDE : scene.height;
    int32_t least = INT32_MAX, most = INT32_MIN;
    uint32_t first = SC_NO_RING, last = 0;

    for (uint32_t y = row * SC_CELL_SIDE; y < bottom; y++)
      {
        const LanePixels pixels =
            reinterpret_cast<const LanePixels *> (scene.pixels + y * scene.pitch)[column];
        const LaneRings rings =
            reinterpret_cast<const LaneRings *> (scene.rings + y * scene.ring_pitch)[column];

        SC_UNROLL_ALWAYS
        for (uint32_t j = 0; j < LANE_COLUMNS; j++)
          {
            const int32_t value = pixels.v[j];
            const uint32_t ring = rings.v[j];

            if (ring == SC_NO_RING)
              continue;
            first = ring < first ? ring : first;
            last = ring > last ? ring : last;
            most = value > most ? value : most;
            if (static_cast<uint32_t> (value) < SMALL && ring - base < SLOTS)
              {
                add_for_warp (&shared.counted[ring % SLOTS],
                              (1U << COUNT_SHIFT) + static_cast<uint32_t> (value));
                add_for_warp (&shared.squares[ring % SLOTS], static_cast<uint32_t> (value * value));
              }
            else if (sc_ring_valid (all.kind, value))
              atomic_add (totals + ring, sc_ring_sums_of (value));
            else
              continue;
            least = value < least ? value : least;
          }
      }
    all.cells[row * all.across + column] = { least, most, static_cast<uint16_t> (first),
                                             static_cast<uint16_t> (last) };
  }
};

/* A lane looks at each of a warp's cells, and the whole warp at each busy one. It either sums what
 * a round leaves out, or marks the strong pixels. */
struct VisitCells
{
  using Shared = NothingShared;

  RingCells all;
  ScRingSums *left_out;
  uint64_t *strong;

  SC_DEVICE void
  operator() (uint32_t warp, Shared &) const
  {
    PerLane<uint32_t> busy;

    for (const uint32_t lane : Lanes ())
      busy[lane] =
          warp * WARP + lane < all.across * all.down
          && sc_cell_is_busy (all.cells[warp * WARP + lane], all.scene.levels, strong != nullptr);
    for (uint32_t rest = lanes_where (busy); rest != 0; rest &= rest - 1)
      {
        const uint32_t cell = warp * WARP + lowest_bit (rest);
        const uint32_t left = cell % all.across * SC_CELL_SIDE;
        const uint32_t top = cell / all.across * SC_CELL_SIDE;

        for (const uint32_t lane : Lanes ())
          {
            visit (left + lane % SC_CELL_SIDE, top + lane / SC_CELL_SIDE);
            visit (left + lane % SC_CELL_SIDE, top + lane / SC_CELL_SIDE + SC_CELL_SIDE / 2);
          }
      }
  }

  SC_DEVICE void
  visit (uint32_t x, uint32_t y) const
  {
    const ScRingScene &scene = all.scene;

    if (y >= scene.height)
      return;

    const uint32_t ring = scene.rings[y * scene.ring_pitch + x];
    const int32_t value = scene.pixels[y * scene.pitch + x];
    if (ring == SC_NO_RING)
      return;
    if (strong == nullptr && !sc_ring_counts (scene.levels + ring, value)
        && sc_ring_valid (all.kind, value))
      atomic_add (left_out + ring, sc_ring_sums_of (value));
    else if (strong != nullptr && sc_ring_strong (all.kind, scene.levels + ring, value))
      atomic_or (strong + y * ((scene.width + 63) / 64) + x / 64, uint64_t{ 1 } << x % 64);
  }
};

/* One item a ring. */
struct NextLevels
{
  ScRingParams params;
  ScTail tail;
  const ScRingSums *totals;
  ScRingSums *left_out;
  ScRingLevel *levels;

  SC_DEVICE void
  operator() (uint32_t ring) const
  {
    ScRingSums sums = totals[ring];

    sc_ring_sums_add (&sums, left_out[ring], -1);
    left_out[ring] = {};
    levels[ring] = sc_ring_next_level (&params, tail, sums);
  }
};
