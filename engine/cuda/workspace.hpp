/* What every launcher works on: the device, and the frame and masks in its memory. A Device throws
 * on failure. */
#pragma once

#include "cuda/buffer.hpp"
#include "cuda/kernels/wave.hpp"
#include "cuda/module.h"

/* Each method's launch (space, params, instruments) fills in the workspace's strong pixels. */
namespace launchers
{
#define SC_METHOD(constant, name, ...) template <typename Device> struct name;
#include "algorithms/spots/methods.def"
#undef SC_METHOD
}

template <typename Device> struct Workspace
{
  Device device;
  DeviceFrame frame = {};
  Buffer<Device, int32_t> pixels;
  /* These have an empty row below the frame, and no bit set beyond its width. */
  Buffer<Device, uint64_t> first, strong, quiet, core;
  Buffer<Device, uint64_t> allowed;
  bool has_limits = false;
  ScKernelRings ring_map = {};
  Buffer<Device, uint16_t> rings;
  Buffer<Device, ScRingLevel> levels;

  Workspace (uint32_t index, ScKernelHost host) : device (index, host) {}

  size_t
  mask_words () const
  {
    return size_t{ frame.mask_words } * frame.height;
  }

  ScRingScene
  ring_scene () const
  {
    return { frame.pixels + FRAME_MARGIN,
             rings.get (),
             frame.pitch,
             ring_map.pitch,
             frame.width,
             frame.height,
             ring_map.first_ring,
             levels.get () };
  }

  /* Leaves the frame's own pixels to be filled in. */
  void
  resize (uint32_t width, uint32_t height)
  {
    const uint32_t groups = (width + LANE_COLUMNS - 1) / LANE_COLUMNS;
    DeviceFrame wanted = { nullptr, width, height,
                           (groups + 3) / 4 * 4 * LANE_COLUMNS + FRAME_MARGIN, (width + 63) / 64 };
    const size_t size = size_t{ wanted.pitch } * (height + 1) + FRAME_MARGIN;
    const size_t words = size_t{ wanted.mask_words } * (height + 1);

    if (frame.pixels != nullptr && width == frame.width && height == frame.height)
      return;
    has_limits = false;
    frame = {};
    wanted.pixels = pixels.reserve (size);
    device.for_items (static_cast<uint32_t> (size), FillMasked{ wanted.pixels });
    for (auto *mask : { &first, &strong, &quiet, &core })
      device.zero (mask->reserve (words), words * sizeof (uint64_t));
    frame = wanted;
  }

  template <typename T>
  void
  upload (T *to, const T *from, size_t count)
  {
    device.upload_rows (to, count * sizeof (T), from, count * sizeof (T), 1);
    device.wait ();
  }

  /* Does nothing without a place to put them. */
  template <typename T>
  void
  download (T *to, const T *from, size_t count)
  {
    if (to != nullptr)
      device.download (to, from, count * sizeof (T));
  }
};

template <typename Device>
uint8_t *
bytes_of (const Buffer<Device, uint64_t> &mask)
{
  return reinterpret_cast<uint8_t *> (mask.get ());
}
