/* The launches for seeding an event and for fitting tracks. */
#pragma once

#include "cuda/kernels/seeding.hpp"
#include "cuda/kernels/track-fit.hpp"
#include "cuda/workspace.hpp"

#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <string>

template <typename Device> class Tracker
{
public:
  explicit Tracker (Device &own) : device (own) {}

  void
  seed (ScSeedRequest &request)
  {
    const uint32_t count = request.task.n_middles;

    if (count == 0)
      return;

    const double allowed = request.memory_share * static_cast<double> (device.memory_bytes ());
    const size_t fixed = load_grid (request.task, allowed);

    device.for_warps (count, CountDoublets{ task, work.reserve (count) });
    device.download (request.work, work.get (), count * sizeof (ScMiddleWork));
    request.is_too_much =
        std::any_of (request.work, request.work + count, [this] (const ScMiddleWork &own) {
          return uint64_t{ own.bottoms } * own.tops > task.cuts.most_pairs;
        });
    for (uint32_t first = 0;
         first < count && !request.is_too_much && !request.is_abandoned (request.data);
         request.batches++)
      first += run_batch (request, first,
                          std::min (allowed - static_cast<double> (fixed), LARGEST_BATCH));
    device.download (request.work, work.get (), count * sizeof (ScMiddleWork));
  }

  void
  fit (ScFitRequest &request)
  {
    const size_t n_in = size_t{ request.count } * (1 + request.hits * SC_HIT_NUMBERS);
    const size_t n_out = request.count * SC_FIT_NUMBERS;
    ScFitRequest batch = request;

    batch.output = numbers.reserve (n_in + n_out);
    batch.input = batch.output + n_out;
    upload (batch.output + n_out, request.input, n_in * sizeof (double));
    device.wait ();
    device.start_timer ();
    if (batch.method == SC_FIT_RIEMANN)
      launch_fit<SC_FIT_RIEMANN> (batch);
    else
      launch_fit<SC_FIT_BROKEN_LINE> (batch);
    device.stop_timer ();
    device.download (request.output, batch.output, n_out * sizeof (double));
    request.ms = device.timer_ms ();
  }

private:
  /* A larger batch is no faster, and would keep memory from other programs. */
  static constexpr double LARGEST_BATCH = 1 << 30;

  Device &device;
  ScSeedTask task = {};
  Buffer<Device, uint8_t> grid, arena;
  Buffer<Device, uint8_t, Memory::HOST> staged;
  Buffer<Device, MiddleRoom, Memory::HOST> host_rooms;
  Buffer<Device, ScSeed, Memory::HOST> host_seeds;
  Buffer<Device, ScMiddleWork> work;
  Buffer<Device, uint32_t> counts;
  Buffer<Device, double> numbers;

  void
  upload (void *to, const void *from, size_t bytes)
  {
    device.upload_rows (to, bytes, from, bytes, 1);
  }

  [[noreturn]] static void
  refuse (double missing_bytes)
  {
    throw std::runtime_error ("gpu_memory is too low for this event, by at least "
                              + std::to_string (static_cast<uint64_t> (missing_bytes / 1000) + 1)
                              + " kB");
  }

  template <ScFitMethod METHOD>
  void
  launch_fit (const ScFitRequest &batch)
  {
    if (batch.hits == 3)
      device.for_heavy_items (batch.count, FitTracks<METHOD, 3>{ batch });
    else if (batch.hits == 4)
      device.for_heavy_items (batch.count, FitTracks<METHOD, 4>{ batch });
    else
      device.for_heavy_items (batch.count, FitTracks<METHOD, 5>{ batch });
  }

  /* All of it travels as one copy from pinned memory. Returns the bytes that every batch needs. */
  size_t
  load_grid (const ScSeedTask &from, double allowed)
  {
    const size_t n_starts = size_t{ from.phi_bins } * from.z_bins + 1;
    const size_t bytes =
        from.n_points * sizeof (ScGridPoint)
        + (3 * size_t{ from.n_places } + n_starts + from.n_middles) * sizeof (uint32_t);
    const size_t fixed = bytes + from.n_middles * sizeof (ScMiddleWork);
    size_t used = 0;

    if (static_cast<double> (fixed) > allowed)
      refuse (static_cast<double> (fixed) - allowed);
    grid.reserve (bytes);
    staged.reserve (bytes);

    const auto stage = [&] (const auto *&items, size_t count) {
      memcpy (staged.get () + used, items, count * sizeof *items);
      items = reinterpret_cast<std::remove_reference_t<decltype (items)>> (grid.get () + used);
      used += count * sizeof *items;
    };

    task = from;
    stage (task.points, from.n_points);
    stage (task.r, from.n_places);
    stage (task.z, from.n_places);
    stage (task.indexes, from.n_places);
    stage (task.starts, n_starts);
    stage (task.middles, from.n_middles);
    upload (grid.get (), staged.get (), bytes);
    return fixed;
  }

  size_t
  bytes_of_batch (size_t keys, size_t tops, size_t middles) const
  {
    return keys * sizeof (uint64_t) + tops * sizeof (ScDoublet)
           + middles * (sizeof (MiddleRoom) + task.cuts.ranks * sizeof (ScSeed))
           + (middles + 2) * sizeof (uint32_t);
  }

  /* So that none of the long ones is left to end alone. A coarse order is enough. */
  static void
  put_largest_first (const ScMiddleWork *sizes, uint32_t count, MiddleRoom *rooms)
  {
    constexpr uint32_t CLASSES = 64;
    const auto class_of = [sizes] (uint32_t i) {
      return CLASSES - 1 - std::min ((sizes[i].bottoms + sizes[i].tops) / WARP, CLASSES - 1);
    };
    uint32_t starts[CLASSES + 1] = {};

    for (uint32_t i = 0; i < count; i++)
      starts[class_of (i) + 1]++;
    for (uint32_t i = 0; i < CLASSES; i++)
      starts[i + 1] += starts[i];
    for (uint32_t i = 0; i < count; i++)
      rooms[starts[class_of (i)]++].turn = i;
  }

  /* Takes as many middles as fit, and returns how many. */
  uint32_t
  run_batch (ScSeedRequest &request, uint32_t first, double allowed)
  {
    MiddleRoom *rooms = host_rooms.reserve (task.n_middles);
    MiddleRoom total = {};
    uint32_t count = 0;

    for (; first + count < task.n_middles; count++)
      {
        const ScMiddleWork &own = request.work[first + count];
        const MiddleRoom more = { total.keys + own.bottoms + own.tops, total.tops + own.tops, 0 };
        const auto needed = static_cast<double> (bytes_of_batch (more.keys, more.tops, count + 1));

        if (needed > allowed && count == 0)
          refuse (needed - allowed);
        if (needed > allowed)
          break;
        rooms[count] = std::exchange (total, more);
      }

    put_largest_first (request.work + first, count, rooms);

    FindSeeds kernel = { task,    nullptr, nullptr, nullptr, nullptr, work.get () + first,
                         nullptr, nullptr };
    uint32_t ends[2] = {};

    kernel.task.middles += first;
    kernel.keys = reinterpret_cast<uint64_t *> (arena.reserve_within (
        bytes_of_batch (total.keys, total.tops, count), static_cast<size_t> (allowed)));

    auto *device_rooms = reinterpret_cast<MiddleRoom *> (kernel.keys + total.keys);

    kernel.rooms = device_rooms;
    kernel.all_tops = reinterpret_cast<ScDoublet *> (device_rooms + count);
    kernel.all_best = reinterpret_cast<ScSeed *> (kernel.all_tops + total.tops);
    kernel.kept = counts.reserve (count + 2);
    kernel.is_too_much = kernel.kept + count + 1;
    upload (device_rooms, rooms, count * sizeof *rooms);
    device.zero (kernel.kept + count, sizeof ends);
    device.for_warps (count, kernel);
    device.exclusive_sum (kernel.kept, count + 1);
    device.download (ends, kernel.kept + count, sizeof ends);
    request.is_too_much = ends[1] != 0;
    device.for_items (count, GatherSeeds{ kernel.all_best, kernel.kept, task.cuts.ranks,
                                          host_seeds.reserve (ends[0] + 1) });
    device.wait ();
    request.take (host_seeds.get (), ends[0], request.data);
    return count;
  }
};
