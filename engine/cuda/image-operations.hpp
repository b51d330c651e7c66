/* The launches for each step of an image operation. */
#pragma once

#include "cuda/kernels/binning.hpp"
#include "cuda/kernels/peak.hpp"
#include "cuda/kernels/projection.hpp"
#include "cuda/kernels/ring-fit.hpp"
#include "cuda/workspace.hpp"

#include <algorithm>
#include <vector>

template <typename Device> class ImageOperations
{
public:
  explicit ImageOperations (Workspace<Device> &workspace)
      : space (workspace), device (workspace.device)
  {
  }

  void
  run (ScImageRequest &request)
  {
    if (request.input_is_new)
      {
        const size_t count = sc_size_of (request.input.size);

        space.upload (samples.reserve (count + LANE_COLUMNS),
                      static_cast<const int32_t *> (request.input.samples), count);
      }
    input = request.input;
    input.samples = samples.get ();
    switch (request.kind)
      {
      case SC_STEP_READ:
        read ();
        break;
      case SC_STEP_BIN:
        bin (request);
        break;
      case SC_STEP_TOP:
        find_top (request);
        break;
      case SC_STEP_REFINE:
        refine (request);
        break;
      case SC_STEP_PREPARE:
        prepare (request.view);
        break;
      case SC_STEP_RING:
        sum_ring (request);
        break;
      default:
        project (request);
      }
    request.ms = device.timer_ms ();
  }

private:
  Workspace<Device> &space;
  Device &device;
  ScSamples input = {};
  Buffer<Device, int32_t> samples;
  Buffer<Device, double> output, stages[2], weights;
  Buffer<Device, uint32_t> counts, flag;
  Buffer<Device, Top> top;
  Buffer<Device, float> prepared[SC_N_SLOTS];
  Buffer<Device, ScRingPoint> points;

  const float *
  floats () const
  {
    return static_cast<const float *> (input.samples);
  }

  void
  read ()
  {
    const auto groups = static_cast<uint32_t> (sc_size_of (input.size) / LANE_COLUMNS);
    const uint32_t items = groups / Device::GROUPS_PER_READER + 1;

    device.zero (flag.reserve (1), sizeof (uint32_t));
    device.start_timer ();
    device.for_items (items, ReadFrame{ static_cast<const LanePixels *> (input.samples), groups,
                                        items, flag.get () });
    device.stop_timer ();
  }

  template <typename Sample, uint32_t SIDE>
  void
  launch_bin (const ScImageRequest &request)
  {
    const ScBinStep &step = request.bin;

    device.for_items (step.size[0] * ((step.size[1] + BINNED_ROWS - 1) / BINNED_ROWS)
                          * step.size[2],
                      BinBlocks<Sample, SIDE>{ input, step, output.get (),
                                               request.counts != nullptr ? counts.get () : nullptr,
                                               flag.get () });
  }

  void
  bin (ScImageRequest &request)
  {
    const ScBinStep &step = request.bin;
    const size_t count = sc_size_of (step.size);
    const size_t bytes = count * (step.is_narrow ? sizeof (int32_t) : sizeof (double));
    const uint32_t side =
        step.factors[0] == step.factors[1] && step.factors[2] == 1 ? step.factors[0] : 0;
    uint32_t overflowed = 0;

    output.reserve (bytes / sizeof (double) + 1);
    counts.reserve (request.counts != nullptr ? count : 0);
    device.zero (flag.reserve (1), sizeof overflowed);
    device.start_timer ();
    if (input.is_float)
      launch_bin<float, 0> (request);
    else if (side == 2)
      launch_bin<int32_t, 2> (request);
    else if (side == 3)
      launch_bin<int32_t, 3> (request);
    else if (side == 4)
      launch_bin<int32_t, 4> (request);
    else
      launch_bin<int32_t, 0> (request);
    device.stop_timer ();
    device.download (request.output, output.get (), bytes);
    space.download (request.counts, counts.get (), count);
    space.download (&overflowed, flag.get (), 1);
    request.overflowed = overflowed > 0;
  }

  void
  start_search ()
  {
    const Top none = { INT64_MIN, UINT32_MAX };

    space.upload (top.reserve (1), &none, 1);
    device.start_timer ();
  }

  template <typename Number>
  uint32_t
  finish_search (const Number *numbers, uint32_t count)
  {
    const uint32_t items = count / NUMBERS_AN_ITEM + 1;
    Top found = {};

    for (const bool wants_place : { false, true })
      device.for_items (items, FindTop<Number>{ numbers, count, items, wants_place, top.get () });
    device.stop_timer ();
    space.download (&found, top.get (), 1);
    return found.index;
  }

  void
  find_top (ScImageRequest &request)
  {
    start_search ();
    request.index = finish_search (floats () + request.first, request.count);
  }

  void
  refine (ScImageRequest &request)
  {
    const ScRefineStep &step = request.refine;
    uint32_t size[] = { step.taps[0], step.taps[1], step.taps[2] };
    size_t starts[4] = {};
    size_t room = 1;
    uint32_t inner = 1;

    for (uint32_t axis = 0; axis < 3; axis++)
      {
        starts[axis + 1] = starts[axis] + step.taps[axis] * step.points[axis];
        room *= std::max (step.taps[axis], step.points[axis]);
      }
    weights.reserve (starts[3]);
    for (uint32_t axis = 0; axis < 3; axis++)
      space.upload (weights.get () + starts[axis], step.weights[axis],
                    starts[axis + 1] - starts[axis]);
    space.upload (stages[0].reserve (room), step.window, sc_size_of (size));
    stages[1].reserve (room);
    start_search ();
    for (uint32_t axis = 0; axis < 3; inner *= size[axis++])
      {
        size[axis] = step.points[axis];
        device.for_items (static_cast<uint32_t> (sc_size_of (size)),
                          Contract{ stages[axis % 2].get (), weights.get () + starts[axis],
                                    step.taps[axis], step.points[axis], inner,
                                    stages[1 - axis % 2].get () });
      }
    request.index = finish_search (stages[1].get (), inner);
    space.download (&request.value, stages[1].get () + request.index, 1);
  }

  void
  prepare (const ScViewStep &view)
  {
    const auto count = static_cast<uint32_t> (sc_size_of (view.padded));
    Buffer<Device, float> spare;
    float *const volumes[] = { spare.reserve (view.is_cubic ? count : 0),
                               prepared[view.slot].reserve (count) };
    FilterAxis filter = { nullptr, 1, 0, {}, nullptr };
    std::copy_n (view.taps, SC_SPLINE_REACH + 1, filter.taps);
    device.start_timer ();
    device.for_items (count, PadVolume{ input, view, volumes[!view.is_cubic] });
    for (uint32_t axis = 0; view.is_cubic && axis < 3; filter.stride *= view.padded[axis++])
      {
        filter.from = volumes[axis % 2];
        filter.to = volumes[1 - axis % 2];
        filter.length = view.padded[axis];
        device.for_items (count, filter);
      }
    device.stop_timer ();
    device.wait ();
  }

  void
  project (const ScImageRequest &request)
  {
    const ScViewStep &view = request.view;
    const uint32_t count = view.width * view.height;
    const uint32_t tiles = (view.width + TILE_WIDTH - 1) / TILE_WIDTH
                           * ((view.height + TILE_HEIGHT - 1) / TILE_HEIGHT);
    auto *image = reinterpret_cast<float *> (output.reserve (count / 2 + 1));

    device.start_timer ();
    if (request.kind == SC_STEP_SLICE)
      device.for_items (count, CutSlice{ view, floats (), image });
    else if (view.is_cubic)
      device.for_warps (tiles, CastRays<true>{ view, prepared[view.slot].get (), image });
    else
      device.for_warps (tiles, CastRays<false>{ view, prepared[view.slot].get (), image });
    device.stop_timer ();
    device.download (request.output, image, count * sizeof *image);
  }

  void
  sum_ring (ScImageRequest &request)
  {
    ScRingStep step = request.ring;
    const uint32_t chunks = (step.count + SC_RING_CHUNK - 1) / SC_RING_CHUNK;
    std::vector<double> sums (size_t{ chunks } * SC_RING_SUMS);

    if (step.stage == 0)
      space.upload (points.reserve (step.count), step.points, step.count);
    step.points = points.get ();
    output.reserve (sums.size ());
    device.start_timer ();
    device.for_items (chunks, SumRingChunks{ step, output.get () });
    device.stop_timer ();
    space.download (sums.data (), output.get (), sums.size ());
    for (size_t i = 0; i < sums.size (); i++)
      request.sums[i % SC_RING_SUMS] += sums[i];
  }
};
