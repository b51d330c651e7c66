/* The launches of the finders that take a threshold from each ring. */
#pragma once

#include "cuda/kernels/rings.hpp"
#include "cuda/workspace.hpp"

template <typename Device> struct launchers::rings
{
  void
  launch (Workspace<Device> &space, const ScFindParams &find, Instruments /* unused */)
  {
    const ScRingParams &params = find.rings;
    const ScKernelRings &map = space.ring_map;
    const auto &levels = space.levels;
    const uint32_t across = map.pitch / SC_CELL_SIDE;
    const uint32_t down = (map.height + SC_CELL_SIDE - 1) / SC_CELL_SIDE;
    const RingCells all = { space.ring_scene (), params.kind,
                            cells.reserve (size_t{ across } * down), across, down };
    const uint32_t visitors = (across * down + WARP - 1) / WARP;
    Device &device = space.device;
    ScTail tail = { 0, 0 };

    device.for_items (map.n_rings, StartRings{ params.kind, totals.reserve (map.n_rings),
                                               left_out.reserve (map.n_rings), levels.get () });
    device.zero (space.strong.get (), space.mask_words () * sizeof (uint64_t));
    device.for_warps (SumRings::count_warps (across, down), SumRings{ all, totals.get () });
    if (params.kind == SC_RINGS_ADAPTIVE)
      {
        space.download (host_totals.reserve (map.n_rings), totals.get (), map.n_rings);
        tail = sc_ring_tail (&params, host_totals.get (), map.n_rings);
      }
    for (uint32_t round = 0; round < sc_ring_rounds (params.kind); round++)
      {
        device.for_warps (visitors, VisitCells{ all, left_out.get (), nullptr });
        device.for_items (
            map.n_rings, NextLevels{ params, tail, totals.get (), left_out.get (), levels.get () });
      }
    device.for_warps (visitors, VisitCells{ all, nullptr, space.strong.get () });
  }

private:
  Buffer<Device, ScRingCell> cells;
  Buffer<Device, ScRingSums> totals, left_out;
  Buffer<Device, ScRingSums, Memory::HOST> host_totals;
};
