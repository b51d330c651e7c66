/* The launches of the finders that slide a window. */
#pragma once

#include "cuda/kernels/background.hpp"
#include "cuda/kernels/classic.hpp"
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

template <typename Word, bool USUAL, typename Device>
void
launch_dispersion (Workspace<Device> &space, const ScFindParams &params, Instruments instruments)
{
  DispersionArgs args = { params.dispersion, sc_narrow_rule (&params.dispersion),
                          bytes_of (space.strong), bytes_of (space.quiet) };
  ScPartition wider = params.partition;

  if (params.method == SC_METHOD_DISPERSION)
    return launch_pass<DispersionWindow<Word, USUAL, false>> (space, params.partition, 0,
                                                              instruments, args);

  args.passed = bytes_of (space.first);
  wider.halo += SC_BACKGROUND_EXTRA;
  launch_pass<DispersionWindow<Word, USUAL, true>> (space, params.partition, 0, instruments, args);
  space.device.for_items (static_cast<uint32_t> (space.mask_words ()),
                          ErodeCores{ space.frame, params.partition.halo - 1, space.first.get (),
                                      space.quiet.get (), space.core.get (), space.strong.get () });
  launch_pass<BackgroundWindow> (
      space, wider, 1, instruments,
      { params.dispersion, bytes_of (space.core), bytes_of (space.strong) });
}

template <typename Device>
void
launch_windowed (Workspace<Device> &space, const ScFindParams &params, Instruments instruments = {})
{
  if (params.method != SC_METHOD_CLASSIC && params.partition.halo == USUAL_KERNEL)
    launch_dispersion<uint32_t, true> (space, params, instruments);
  else if (params.method != SC_METHOD_CLASSIC && params.partition.halo <= SC_NARROW_MAX_KERNEL)
    launch_dispersion<uint32_t, false> (space, params, instruments);
  else if (params.method != SC_METHOD_CLASSIC)
    launch_dispersion<uint64_t, false> (space, params, instruments);
  else if (params.faults != 0 || instruments.probe != nullptr)
    launch_classic<true> (space, params, instruments);
  else
    launch_classic<false> (space, params, instruments);
}
