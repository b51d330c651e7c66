/* A pass of a finder that slides a window. */
#pragma once

#include "cuda/workspace.hpp"

inline uint32_t
count_warps (ScPartition partition)
{
  return sc_partition_busy_waves (partition) * sc_partition_blocks (partition);
}

template <typename Window, typename Device>
void
launch_pass (Workspace<Device> &space, ScPartition partition, uint32_t pass,
             Instruments instruments, const typename Window::Args &args)
{
  const uint32_t warps = count_warps (partition);

  instruments.probe = instruments.probe != nullptr ? instruments.probe + pass : nullptr;
  instruments.times = instruments.times != nullptr ? instruments.times + pass * warps : nullptr;
  space.device.for_warps (warps, WavePass<Window>{ { space.frame, partition, instruments }, args });
}
