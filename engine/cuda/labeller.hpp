/* The launches from a mask to spots. The host waits only once, at the end: it guesses the room
 * needed from the last frame, and if the device counts more than that, makes room and goes again.
 * So nothing is ever dropped. */
#pragma once

#include "cuda/kernels/spots.hpp"
#include "cuda/workspace.hpp"

#include <algorithm>

template <typename Device> class Labeller
{
public:
  explicit Labeller (Workspace<Device> &workspace) : space (workspace) {}

  ScKernelOutput
  run (const ScFindParams &params)
  {
    for (;;)
      {
        const SpotCounts had = room;

        launch (params);
        space.device.wait ();
        needed = *host_counts.get ();
        room = { next_room (had.runs, needed.runs), next_room (had.spots, needed.spots),
                 next_room (had.places, needed.places), 0 };
        if (needed.runs <= had.runs && needed.spots <= had.spots && needed.places <= had.places)
          return { host_spots.get (),
                   params.measures_peaks ? host_peaks.get () : nullptr,
                   needed.spots,
                   needed.runs,
                   needed.strong_pixels,
                   0,
                   false,
                   0 };
        room = { std::max (room.runs, had.runs), std::max (room.spots, had.spots),
                 std::max (room.places, had.places), 0 };
      }
  }

  void
  fetch (ScRun *to)
  {
    space.download (to, runs.get (), needed.runs);
  }

private:
  static constexpr uint32_t LEAST_ROOM = 4096;

  Workspace<Device> &space;
  SpotCounts room = { LEAST_ROOM, LEAST_ROOM, LEAST_ROOM, 0 }, needed = {};
  Buffer<Device, uint32_t> row_starts, parents, sizes, spots_before, places;
  Buffer<Device, SpotCounts> tally;
  Buffer<Device, uint64_t> unlisted;
  Buffer<Device, ScRun> runs;
  Buffer<Device, ScSpotSums> spots;
  Buffer<Device, ScSpotSums, Memory::HOST> host_spots;
  Buffer<Device, ScPeak, Memory::HOST> host_peaks;
  Buffer<Device, SpotCounts, Memory::HOST> host_counts;

  /* Idle threads cost little, so room is given up slowly. */
  static uint32_t
  next_room (uint32_t had, uint32_t need)
  {
    return std::max (need + need / 2 + LEAST_ROOM, had - had / 4);
  }

  void
  launch (const ScFindParams &params)
  {
    Device &device = space.device;
    const DeviceFrame &frame = space.frame;
    const SpotPixels input = { space.strong.get (),
                               space.has_limits ? space.allowed.get () : nullptr,
                               frame.mask_words };
    uint32_t *starts = row_starts.reserve (frame.height + 1);
    uint32_t *before = spots_before.reserve (room.runs + 1);
    const RunForest forest = { runs.reserve (room.runs),
                               parents.reserve (room.runs),
                               sizes.reserve (room.runs),
                               { starts + frame.height, room.runs } };
    const SpotTable table = { spots.reserve (room.spots), { before + room.runs, room.spots } };

    if (tally.get () == nullptr)
      device.zero (tally.reserve (1), sizeof (SpotCounts));

    /* Each scan leaves its total after the last number. */
    device.for_warps (frame.height + 1,
                      CountRuns{ input, frame.height, starts, &tally.get ()->strong_pixels });
    device.exclusive_sum (starts, frame.height + 1);
    device.for_warps (frame.height, ListRuns{ input, starts, forest });
    device.for_items (room.runs, LinkRuns{ starts, forest, sc_run_reach (params.spot_rule) });
    device.for_items (room.runs, SizeComponents{ forest });
    device.for_items (std::max (room.runs + 1, room.spots),
                      FilterComponents{ forest, params.spot_rule, before, table });
    device.exclusive_sum (before, room.runs + 1);
    device.for_items (room.runs, SumSpots{ frame, forest, params.spot_rule, before, table });
    if (params.measures_peaks)
      {
        device.for_items (
            static_cast<uint32_t> (space.mask_words ()),
            CopyWords{ input.strong, input.allowed, unlisted.reserve (space.mask_words ()) });
        device.for_warps ((room.spots + MeasurePeaks::LANES - 1) / MeasurePeaks::LANES,
                          MeasurePeaks{ space.ring_scene (), params.rings, table, unlisted.get (),
                                        places.reserve (room.places), &tally.get ()->places,
                                        room.places, host_peaks.reserve (room.spots) });
      }
    device.for_items (PublishSpots::ITEMS,
                      PublishSpots{ forest, table, tally.get (), host_spots.reserve (room.spots),
                                    host_counts.reserve (1) });
  }
};
