/* Wraps a Context in module.h's functions. No exception crosses into C. */
#pragma once

#include "cuda/context.hpp"

#include <cstdio>

template <typename Action>
bool
guarded (ScKernelError *error, Action action) noexcept
{
  try
    {
      action ();
      return true;
    }
  catch (const std::exception &failure)
    {
      snprintf (error->text, sizeof error->text, "%s", failure.what ());
      return false;
    }
}

template <typename Device> struct Exports
{
  static Context<Device> *
  unwrap (ScKernelContext *context)
  {
    return reinterpret_cast<Context<Device> *> (context);
  }

  static bool
  count_devices (uint32_t *count, ScKernelError *error)
  {
    return guarded (error, [=] { *count = Device::count (); });
  }

  static bool
  describe (uint32_t device, ScDeviceInfo *info, ScKernelError *error)
  {
    return guarded (error, [=] { *info = Device::describe (device); });
  }

  static bool
  try_kernels (uint32_t device, ScKernelError *error)
  {
    return guarded (error, [=] { const Device tried (device, ScKernelHost{}); });
  }

  static ScKernelContext *
  open (uint32_t device, ScKernelHost host, ScKernelError *error)
  {
    Context<Device> *context = nullptr;

    guarded (error, [&] { context = new Context<Device> (device, host); });
    return reinterpret_cast<ScKernelContext *> (context);
  }

  static void
  close (ScKernelContext *context)
  {
    delete unwrap (context);
  }

  static bool
  load_frame (ScKernelContext *context, const int32_t *pixels, uint32_t width, uint32_t height,
              ScKernelError *error)
  {
    return guarded (error, [=] { unwrap (context)->load_frame (pixels, width, height); });
  }

  static bool
  stage (ScKernelContext *context, uint32_t bytes, uint32_t most_blocks, ScKernelStage *staged,
         ScKernelError *error)
  {
    return guarded (error, [=] { *staged = unwrap (context)->stage (bytes, most_blocks); });
  }

  static bool
  load_staged (ScKernelContext *context, const ScPacking *packing, const uint64_t *mask,
               bool mask_is_new, ScKernelError *error)
  {
    return guarded (error, [=] { unwrap (context)->load_staged (*packing, mask, mask_is_new); });
  }

  static bool
  load_allowed (ScKernelContext *context, const uint64_t *allowed, ScKernelError *error)
  {
    return guarded (error, [=] { unwrap (context)->load_allowed (allowed); });
  }

  static bool
  load_rings (ScKernelContext *context, const ScKernelRings *rings, ScKernelError *error)
  {
    return guarded (error, [=] { unwrap (context)->load_rings (*rings); });
  }

  static bool
  find (ScKernelContext *context, const ScFindParams *params, bool keeps_mask,
        ScKernelOutput *output, ScKernelError *error)
  {
    return guarded (error, [=] { *output = unwrap (context)->find (*job, keeps_mask); });
  }

  static bool
  fetch (ScKernelContext *context, const ScKernelCopies *to, ScKernelError *error)
  {
    return guarded (error, [=] { unwrap (context)->fetch (*to); });
  }

  static bool
  instrument (ScKernelContext *context, const ScFindParams *params, uint32_t x, uint32_t y,
              ScKernelProbe *probes, ScWarpTime *times, ScKernelError *error)
  {
    return guarded (error, [=] { unwrap (context)->instrument (*job, x, y, probes, times); });
  }

  static bool
  time_read (ScKernelContext *context, double *ms, ScKernelError *error)
  {
    return guarded (error, [=] { *ms = unwrap (context)->time_read (); });
  }

  static bool
  load_weights (ScKernelContext *context, ScSusanTable table, ScKernelError *error)
  {
    return guarded (error, [=] { unwrap (context)->load_weights (table); });
  }

  static bool
  operate (ScKernelContext *context, ScImageRequest *request, ScKernelError *error)
  {
    return guarded (error, [=] { unwrap (context)->operate (*request); });
  }

  static bool
  seed (ScKernelContext *context, ScSeedRequest *request, ScKernelError *error)
  {
    return guarded (error, [=] { unwrap (context)->seed (*request); });
  }

  static bool
  fit (ScKernelContext *context, ScFitRequest *request, ScKernelError *error)
  {
    return guarded (error, [=] { unwrap (context)->fit (*request); });
  }

  static constexpr ScKernelModule module = { SC_MODULE_VERSION,
                                             count_devices,
                                             describe,
                                             try_kernels,
                                             open,
                                             close,
                                             load_frame,
                                             stage,
                                             load_staged,
                                             load_allowed,
                                             load_rings,
                                             find,
                                             fetch,
                                             instrument,
                                             time_read,
                                             load_weights,
                                             operate,
                                             seed,
                                             fit };
};
