#pragma once

#include "cuda/finders/windowed.hpp"
#include "cuda/kernels/classic.hpp"

template <bool FAULTY, typename Device>
void
launch_classic (Workspace<Device> &space, const ScFindParams &params, Instruments instruments)
{
  ClassicArgs args = { params.classic, params.faults, params.fault_block, nullptr,
                       bytes_of (space.first) };

  launch_pass<ClassicWindow<false, FAULTY>> (space, params.partition, 0, instruments, args);
  args.first = bytes_of (space.first);
  args.strong = bytes_of (space.strong);
  if ((params.faults & SC_FAULT_SINGLE_PASS) == 0)
    launch_pass<ClassicWindow<true, FAULTY>> (space, params.partition, 1, instruments, args);
  else
    space.device.for_items (static_cast<uint32_t> (space.mask_words ()),
                            CopyWords{ space.first.get (), nullptr, space.strong.get () });
}

template <typename Device> struct launchers::classic
{
  void
  launch (Workspace<Device> &space, const ScFindParams &params, Instruments instruments)
  {
    if (params.faults != 0 || instruments.probe != nullptr)
      launch_classic<true> (space, params, instruments);
    else
      launch_classic<false> (space, params, instruments);
  }
};
