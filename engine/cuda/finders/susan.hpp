/* SUSAN's launches. */
#pragma once

#include "cuda/kernels/susan.hpp"
#include "cuda/workspace.hpp"

template <typename Device> class CornerFinder
{
public:
  explicit CornerFinder (Workspace<Device> &workspace) : space (workspace) {}

  void
  load (ScSusanTable from)
  {
    space.upload (weights.reserve (from.last + 1), from.weights, from.last + 1);
    table = { weights.get (), from.last };
  }

  void
  launch (const ScSusanParams &params)
  {
    const DeviceFrame &frame = space.frame;
    const uint32_t pixels = frame.width * frame.height;

    responses.reserve (pixels);
    if (params.radius == 3)
      space.device.for_items (pixels, SusanResponses<3>{ frame, params, table, responses.get () });
    else
      space.device.for_items (pixels, SusanResponses<0>{ frame, params, table, responses.get () });
    space.device.for_items (
        static_cast<uint32_t> (8 * space.mask_words ()),
        SusanCorners{ frame, params, responses.get (), bytes_of (space.strong) });
  }

private:
  Workspace<Device> &space;
  ScSusanTable table = {};
  Buffer<Device, uint32_t> weights, responses;
};
