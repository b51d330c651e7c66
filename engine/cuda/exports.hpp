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

  /* The C function for a method of the context that takes @Args. */
  template <typename... Args> struct Call
  {
    template <void (Context<Device>::*METHOD) (Args...)>
    static bool
    of (ScKernelContext *context, Args... args, ScKernelError *error)
    {
      return guarded (error, [&] { (unwrap (context)->*METHOD) (args...); });
    }
  };

  /* Deduces those arguments. */
  template <typename... Args> static Call<Args...> call_for (void (Context<Device>::*) (Args...));

  template <auto METHOD>
  static constexpr auto call = decltype (call_for (METHOD))::template of<METHOD>;

  using Own = Context<Device>;

  static constexpr ScKernelModule module = { SC_MODULE_VERSION,
                                             count_devices,
                                             describe,
                                             try_kernels,
                                             open,
                                             close,
                                             call<&Own::load_frame>,
                                             call<&Own::stage>,
                                             call<&Own::load_staged>,
                                             call<&Own::load_allowed>,
                                             call<&Own::load_rings>,
                                             call<&Own::find>,
                                             call<&Own::fetch>,
                                             call<&Own::instrument>,
                                             call<&Own::time_read>,
                                             call<&Own::operate>,
                                             call<&Own::seed>,
                                             call<&Own::fit>,
                                             call<&Own::index> };
};
