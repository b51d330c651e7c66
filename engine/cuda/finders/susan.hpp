/* SUSAN's launches. */
#pragma once

#include "cuda/kernels/susan.hpp"
#include "cuda/workspace.hpp"

#include <vector>

template <typename Device> struct launchers::susan
{
  void
  launch (Workspace<Device> &space, const ScFindParams &all, Instruments /* unused */)
  {
    const ScSusanParams &params = all.susan;
    const DeviceFrame &frame = space.frame;
    const uint32_t pixels = frame.width * frame.height;

    if (params.t != t)
      {
        std::vector<uint32_t> filled (sc_susan_count_weights (params.t));

        sc_susan_fill_weights (params.t, filled.data ());
        space.upload (weights.reserve (filled.size ()), filled.data (), filled.size ());
        table = { weights.get (), static_cast<uint32_t> (filled.size () - 1) };
        t = params.t;
      }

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
  double t = 0; /* of the table */
  ScSusanTable table = {};
  Buffer<Device, uint32_t> weights, responses;
};
