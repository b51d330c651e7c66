/* A job from start to end, on a real or an emulated device. */
#pragma once

#include "cuda/finders/rings.hpp"
#include "cuda/finders/susan.hpp"
#include "cuda/finders/windowed.hpp"
#include "cuda/image-operations.hpp"
#include "cuda/labeller.hpp"
#include "cuda/tracker.hpp"
#include "cuda/unpacker.hpp"

#include <stdexcept>

template <typename Device> class Context
{
public:
  Context (uint32_t index, ScKernelHost host)
      : space (index, host), rings (space), corners (space), labeller (space), unpacker (space),
        operations (space), tracker (space.device)
  {
  }

  void
  load_frame (const int32_t *from, uint32_t width, uint32_t height)
  {
    space.device.select ();
    space.resize (width, height);
    space.device.upload_rows (space.frame.pixels + FRAME_MARGIN, space.frame.pitch * sizeof *from,
                              from, width * sizeof *from, height);
    space.device.wait ();
  }

  ScKernelStage
  stage (uint32_t bytes, uint32_t most_blocks)
  {
    space.device.select ();
    return unpacker.stage (bytes, most_blocks);
  }

  void
  load_staged (const ScPacking &packing, const uint64_t *mask, bool mask_is_new)
  {
    space.device.select ();
    unpacker.launch (packing, mask, mask_is_new);
  }

  void
  load_allowed (const uint64_t *from)
  {
    begin ();
    space.has_limits = from != nullptr;
    if (space.has_limits)
      space.upload (space.allowed.reserve (space.mask_words ()), from, space.mask_words ());
  }

  void
  load_rings (const ScKernelRings &from)
  {
    begin ();
    rings.load (from);
  }

  void
  load_weights (ScSusanTable table)
  {
    space.device.select ();
    corners.load (table);
  }

  void
  operate (ScImageRequest &request)
  {
    space.device.select ();
    operations.run (request);
  }

  void
  seed (ScSeedRequest &request)
  {
    space.device.select ();
    tracker.seed (request);
  }

  void
  fit (ScFitRequest &request)
  {
    space.device.select ();
    tracker.fit (request);
  }

  ScKernelOutput
  find (const ScFindParams &params, bool keeps_mask)
  {
    begin ();
    space.device.start_timer ();
    if (!keeps_mask && params.method == SC_METHOD_RINGS)
      rings.launch (params.rings);
    else if (!keeps_mask && params.method == SC_METHOD_SUSAN)
      corners.launch (params.susan);
    else if (!keeps_mask)
      launch_windowed (space, params);
    space.device.stop_timer ();

    ScKernelOutput output = labeller.run (params, rings.scene ());
    output.threshold_ms = keeps_mask ? 0 : space.device.timer_ms ();
    output.is_corrupt = unpacker.take_failure ();
    output.saturated = unpacker.take_saturated ();
    return output;
  }

  void
  instrument (const ScFindParams &params, uint32_t x, uint32_t y, ScKernelProbe *to_probes,
              ScWarpTime *to_times)
  {
    const size_t n_times = 2 * size_t{ count_warps (params.partition) };

    begin ();
    space.device.zero (probes.reserve (2), 2 * sizeof *to_probes);
    space.device.zero (times.reserve (n_times), n_times * sizeof *to_times);
    launch_windowed (space, params, { x, y, probes.get (), times.get () });
    space.download (to_probes, probes.get (), 2);
    space.download (to_times, times.get (), n_times);
  }

  void
  fetch (const ScKernelCopies &to)
  {
    begin ();
    space.download (to.first, space.first.get (), space.mask_words ());
    space.download (to.strong, space.strong.get (), space.mask_words ());
    labeller.fetch (to.runs);
    rings.fetch (to.levels);
  }

  double
  time_read ()
  {
    const uint32_t groups = space.frame.pitch / LANE_COLUMNS * space.frame.height;
    const uint32_t items = (groups + Device::GROUPS_PER_READER - 1) / Device::GROUPS_PER_READER;

    begin ();
    space.device.zero (sink.reserve (1), sizeof (uint32_t));
    space.device.start_timer ();
    space.device.for_items (items,
                            ReadFrame{ reinterpret_cast<const LanePixels *> (space.frame.pixels),
                                       groups, items, sink.get () });
    space.device.stop_timer ();
    return space.device.timer_ms ();
  }

private:
  Workspace<Device> space;
  RingFinder<Device> rings;
  CornerFinder<Device> corners;
  Labeller<Device> labeller;
  Unpacker<Device> unpacker;
  ImageOperations<Device> operations;
  Tracker<Device> tracker;
  Buffer<Device, ScKernelProbe> probes;
  Buffer<Device, ScWarpTime> times;
  Buffer<Device, uint32_t> sink;

  void
  begin ()
  {
    if (space.frame.pixels == nullptr)
      throw std::logic_error ("no frame is loaded");
    space.device.select ();
  }
};
