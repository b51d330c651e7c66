/* One open device, real or emulated, with what it keeps between calls. module.h says what each call
 * does, and exports.hpp hands them to C. */
#pragma once

#include "cuda/finders/windowed.hpp"
#include "cuda/image-operations.hpp"
#include "cuda/indexer.hpp"
#include "cuda/labeller.hpp"
#include "cuda/tracker.hpp"
#include "cuda/unpacker.hpp"
#include "method-launchers.hpp"

#include <stdexcept>

template <typename Device> class Context
{
public:
  Context (uint32_t index, ScKernelHost host)
      : space (index, host), labeller (space), unpacker (space), operations (space),
        tracker (space.device), indexer (space.device)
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

  void
  stage (uint32_t bytes, uint32_t most_blocks, ScKernelStage *staged)
  {
    space.device.select ();
    *staged = unpacker.stage (bytes, most_blocks);
  }

  void
  load_staged (const ScPacking *packing, const uint64_t *mask, bool mask_is_new)
  {
    space.device.select ();
    unpacker.launch (*packing, mask, mask_is_new);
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
  load_rings (const ScKernelRings *from)
  {
    const size_t size = size_t{ from->pitch } * from->height;

    begin ();
    space.upload (space.rings.reserve (size), from->rings, size);
    space.ring_map = *from;
    space.levels.reserve (from->n_rings);
  }

  void
  operate (ScImageRequest *request)
  {
    space.device.select ();
    operations.run (*request);
  }

  void
  seed (ScSeedRequest *request)
  {
    space.device.select ();
    tracker.seed (*request);
  }

  void
  fit (ScFitRequest *request)
  {
    space.device.select ();
    tracker.fit (*request);
  }

  void
  index (const ScLatticeRequest *request)
  {
    space.device.select ();
    indexer.run (*request);
  }

  void
  find (const ScFindParams *params, bool keeps_mask, ScKernelOutput *output)
  {
    begin ();
    space.device.start_timer ();
    if (!keeps_mask)
      launch (*params, {});
    space.device.stop_timer ();
    *output = labeller.run (*params);
    output->threshold_ms = keeps_mask ? 0 : space.device.timer_ms ();
    output->is_corrupt = unpacker.take_failure ();
    output->saturated = unpacker.take_saturated ();
  }

  void
  instrument (const ScFindParams *params, uint32_t x, uint32_t y, ScKernelProbe *to_probes,
              ScWarpTime *to_times)
  {
    const size_t n_times = 2 * size_t{ count_warps (params->partition) };

    begin ();
    space.device.zero (probes.reserve (2), 2 * sizeof *to_probes);
    space.device.zero (times.reserve (n_times), n_times * sizeof *to_times);
    launch (*params, { x, y, probes.get (), times.get () });
    space.download (to_probes, probes.get (), 2);
    space.download (to_times, times.get (), n_times);
  }

  void
  fetch (const ScKernelCopies *to)
  {
    begin ();
    space.download (to->first, space.first.get (), space.mask_words ());
    space.download (to->strong, space.strong.get (), space.mask_words ());
    labeller.fetch (to->runs);
    space.download (to->levels, space.levels.get (), space.ring_map.n_rings);
  }

  void
  time_read (double *ms)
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
    *ms = space.device.timer_ms ();
  }

private:
  Workspace<Device> space;
#define SC_METHOD(constant, name, ...) launchers::name<Device> name;
#include "algorithms/spots/methods.def"
#undef SC_METHOD
  Labeller<Device> labeller;
  Unpacker<Device> unpacker;
  ImageOperations<Device> operations;
  Tracker<Device> tracker;
  Indexer<Device> indexer;
  Buffer<Device, ScKernelProbe> probes;
  Buffer<Device, ScWarpTime> times;
  Buffer<Device, uint32_t> sink;

  void
  launch (const ScFindParams &params, Instruments instruments)
  {
#define SC_METHOD(constant, name, ...)                                                             \
  if (params.method == SC_METHOD_##constant)                                                       \
    (name).launch (space, params, instruments);
#include "algorithms/spots/methods.def"
#undef SC_METHOD
  }

  void
  begin ()
  {
    if (space.frame.pixels == nullptr)
      throw std::logic_error ("no frame is loaded");
    space.device.select ();
  }
};
