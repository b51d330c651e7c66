/* Sends a compressed frame to the device through pinned memory, and decodes it there. */
#pragma once

#include "cuda/kernels/unpack.hpp"
#include "cuda/workspace.hpp"

template <typename Device> class Unpacker
{
public:
  explicit Unpacker (Workspace<Device> &workspace) : space (workspace) {}

  ScKernelStage
  stage (uint32_t bytes, uint32_t most_blocks)
  {
    return { host_chunk.reserve (bytes), host_starts.reserve (most_blocks + 1) };
  }

  /* It doesn't wait: the job's kernels queue up behind it. */
  void
  launch (const ScPacking &packing, const uint64_t *mask, bool mask_is_new)
  {
    const size_t index_bytes = (packing.n_blocks + 1) * sizeof (uint32_t);
    space.resize (packing.width, packing.height);
    if (mask != nullptr && mask_is_new)
      space.upload (masked.reserve (space.mask_words ()), mask, space.mask_words ());
    *is_corrupt.reserve (1) = 0;
    space.device.zero (saturated.reserve (1), sizeof (uint32_t));
    space.device.upload_rows (chunk.reserve (packing.bytes), packing.bytes, host_chunk.get (),
                              packing.bytes, 1);
    space.device.upload_rows (starts.reserve (packing.n_blocks + 1), index_bytes,
                              host_starts.get (), index_bytes, 1);
    space.device.for_warps (packing.n_blocks + 1,
                            UnpackBlocks{ packing, chunk.get (), starts.get (),
                                          mask != nullptr ? masked.get () : nullptr, space.frame,
                                          is_corrupt.get (), saturated.get (),
                                          UnpackBlocks::count_plain (packing) });
    space.device.for_items (1, PublishCount{ saturated.get (), host_saturated.reserve (1) });
  }

  /* Of the last chunk, once the device has been waited for. Asking clears it. */
  bool
  take_failure ()
  {
    return is_corrupt.get () != nullptr && std::exchange (*is_corrupt.get (), 0U) != 0;
  }

  /* Likewise. */
  uint32_t
  take_saturated ()
  {
    return host_saturated.get () != nullptr ? std::exchange (*host_saturated.get (), 0U) : 0;
  }

private:
  Workspace<Device> &space;
  Buffer<Device, uint8_t, Memory::HOST> host_chunk;
  Buffer<Device, uint32_t, Memory::HOST> host_starts, is_corrupt, host_saturated;
  Buffer<Device, uint8_t> chunk;
  Buffer<Device, uint32_t> starts, saturated;
  Buffer<Device, uint64_t> masked;
};
