/* The launches that make up a job, for a real or an emulated device. A Device throws on failure. */
#pragma once

#include "cuda/buffer.hpp"
#include "cuda/kernels/classic.hpp"
#include "cuda/kernels/spots.hpp"
#include "cuda/module.h"

#include <stdexcept>

template <typename Device> class Context
{
public:
  Context (uint32_t index, ScKernelHost host) : device (index, host) {}

  void
  load_frame (const int32_t *from, uint32_t width, uint32_t height)
  {
    const uint32_t blocks = (width + SC_BLOCK_COLUMNS - 1) / SC_BLOCK_COLUMNS;
    DeviceFrame wanted = { nullptr, width, height, blocks * SC_BLOCK_COLUMNS + 2 * SC_BLOCK_MARGIN,
                           (width + 63) / 64 };

    device.select ();
    has_limits = false;
    if (frame.pixels == nullptr || width != frame.width || height != frame.height)
      {
        const size_t size = size_t{ wanted.pitch } * (height + 1);
        const size_t words = size_t{ wanted.mask_words } * (height + 1);

        frame = {};
        wanted.pixels = pixels.reserve (size);
        device.for_items (static_cast<uint32_t> (size), FillMasked{ wanted.pixels });
        device.zero (first.reserve (words), words * sizeof (uint64_t));
        device.zero (strong.reserve (words), words * sizeof (uint64_t));
        row_starts.reserve (height + 1);
        frame = wanted;
      }
    device.upload_rows (frame.pixels + SC_BLOCK_MARGIN, frame.pitch * sizeof *from, from,
                        width * sizeof *from, height);
    device.wait ();
  }

  void
  load_allowed (const uint64_t *from)
  {
    begin ();
    has_limits = from != nullptr;
    if (!has_limits)
      return;
    device.upload_rows (allowed.reserve (mask_words ()), mask_words () * sizeof *from, from,
                        mask_words () * sizeof *from, 1);
    device.wait ();
  }

  ScKernelOutput
  find (const ScKernelJob &job)
  {
    begin ();
    device.start_timer ();
    if (job.faults != 0)
      threshold<true> (job);
    else
      threshold<false> (job);
    device.stop_timer ();

    list_runs ();
    const uint32_t n_spots = n_runs > 0 ? make_spots (job.spot_rule) : 0;
    return { host_spots.get (), n_spots, n_runs, device.timer_ms () };
  }

  void
  instrument (const ScKernelJob &job, uint32_t x, uint32_t y, ScKernelProbe *to_probes,
              ScWarpTime *to_times)
  {
    const size_t n_times = to_times != nullptr ? 2 * size_t{ count_warps (job) } : 0;

    begin ();
    device.zero (probes.reserve (2), 2 * sizeof *to_probes);
    if (n_times > 0)
      device.zero (times.reserve (n_times), n_times * sizeof *to_times);
    threshold<true> (job, { x, y, probes.get (), n_times > 0 ? times.get () : nullptr });
    device.download (to_probes, probes.get (), 2 * sizeof *to_probes);
    device.download (to_times, times.get (), n_times * sizeof *to_times);
  }

  void
  fetch (uint64_t *first_mask, uint64_t *mask, ScRun *to)
  {
    begin ();
    device.download (first_mask, ran_twice ? first.get () : strong.get (),
                     mask_words () * sizeof *mask);
    device.download (mask, strong.get (), mask_words () * sizeof *mask);
    device.download (to, runs.get (), n_runs * sizeof *to);
  }

  double
  time_read ()
  {
    const uint32_t groups = frame.pitch / LANE_COLUMNS * frame.height;
    const uint32_t items = (groups + Device::GROUPS_PER_READER - 1) / Device::GROUPS_PER_READER;

    begin ();
    device.start_timer ();
    device.for_items (items, ReadFrame{ reinterpret_cast<const LanePixels *> (frame.pixels), groups,
                                        items, row_starts.get () });
    device.stop_timer ();
    return device.timer_ms ();
  }

private:
  Device device;
  DeviceFrame frame = {};
  bool has_limits = false, ran_twice = false;
  Buffer<Device, ScKernelProbe> probes;
  Buffer<Device, ScWarpTime> times;
  uint32_t n_runs = 0;
  Buffer<Device, int32_t> pixels;
  Buffer<Device, uint64_t> first, strong, allowed;
  Buffer<Device, uint32_t> row_starts, parents, sizes, spots_before;
  Buffer<Device, ScRun> runs;
  Buffer<Device, ScSpotSums> spots;
  Buffer<Device, ScSpotSums, Memory::HOST> host_spots;
  Buffer<Device, uint32_t, Memory::HOST> host_count;

  void
  begin ()
  {
    if (frame.pixels == nullptr)
      throw std::logic_error ("no frame is loaded");
    device.select ();
  }

  size_t
  mask_words () const
  {
    return size_t{ frame.mask_words } * frame.height;
  }

  RunForest
  forest () const
  {
    return { runs.get (), parents.get (), sizes.get () };
  }

  static uint32_t
  count_warps (const ScKernelJob &job)
  {
    return sc_partition_busy_waves (job.partition) * sc_partition_blocks (job.partition);
  }

  template <bool FAULTY>
  void
  threshold (const ScKernelJob &job, Instruments instruments = {})
  {
    const uint32_t warps = count_warps (job);
    auto *first_bytes = reinterpret_cast<uint8_t *> (first.get ());
    auto *strong_bytes = reinterpret_cast<uint8_t *> (strong.get ());
    const bool twice = (job.faults & SC_FAULT_SINGLE_PASS) == 0;
    ClassicArgs args = { frame,           job.partition, job.classic,
                         job.faults,      first_bytes,   twice ? first_bytes : strong_bytes,
                         job.fault_block, instruments };

    ran_twice = twice;

    device.for_warps (warps, ClassicPass<false, FAULTY>{ args });
    args.strong = strong_bytes;
    if (twice)
      device.for_warps (warps, ClassicPass<true, FAULTY>{ args });
  }

  /* Turns @count numbers into their running sums, and returns the total, also left after them. */
  uint32_t
  scan (uint32_t *numbers, uint32_t count)
  {
    device.zero (numbers + count, sizeof *numbers);
    device.exclusive_sum (numbers, count + 1);
    device.download (host_count.reserve (1), numbers + count, sizeof *numbers);
    return *host_count.get ();
  }

  /* Buffers are sized from a count, so no run or spot is ever dropped. */
  void
  list_runs ()
  {
    const SpotPixels input = { strong.get (), has_limits ? allowed.get () : nullptr,
                               frame.mask_words };

    device.for_warps (frame.height, CountRuns{ input, row_starts.get () });
    n_runs = scan (row_starts.get (), frame.height);
    runs.reserve (n_runs);
    parents.reserve (n_runs);
    sizes.reserve (n_runs);
    device.for_warps (frame.height, ListRuns{ input, row_starts.get (), forest () });
  }

  uint32_t
  make_spots (ScSpotRule rule)
  {
    device.for_items (n_runs, LinkRuns{ row_starts.get (), forest () });
    device.for_items (n_runs, SizeComponents{ forest () });
    device.for_items (n_runs,
                      FilterComponents{ forest (), rule, spots_before.reserve (n_runs + 1) });

    const uint32_t n_spots = scan (spots_before.get (), n_runs);
    if (n_spots == 0)
      return 0;
    device.for_items (n_spots, ClearSpots{ spots.reserve (n_spots) });
    device.for_items (n_runs,
                      SumSpots{ frame, forest (), rule, spots_before.get (), spots.get () });
    device.download (host_spots.reserve (n_spots), spots.get (), n_spots * sizeof (ScSpotSums));
    return n_spots;
  }
};
