#pragma once

#include "cuda/finders/windowed.hpp"
#include "cuda/kernels/background.hpp"

template <typename Word, bool USUAL, typename Device>
void
launch_dispersion (Workspace<Device> &space, const ScFindParams &params, Instruments instruments)
{
  DispersionArgs args = { params.dispersion, sc_narrow_rule (&params.dispersion),
                          bytes_of (space.strong), bytes_of (space.quiet) };
  ScPartition wider = params.partition;

  if (!params.dispersion.is_extended)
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

template <typename Device> struct launchers::dispersion
{
  void
  launch (Workspace<Device> &space, const ScFindParams &params, Instruments instruments)
  {
    if (params.dispersion.has_negatives || params.partition.halo > SC_NARROW_MAX_KERNEL)
      launch_dispersion<uint64_t, false> (space, params, instruments);
    else if (params.partition.halo == USUAL_KERNEL)
      launch_dispersion<uint32_t, true> (space, params, instruments);
    else
      launch_dispersion<uint32_t, false> (space, params, instruments);
  }
};
