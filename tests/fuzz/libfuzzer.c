/* libFuzzer's entry, for the target that SPOTCHECK_FUZZ names. See build-aux/fuzz. */
#include "core/parallel.h"
#include "fuzz/targets.h"

#include <glib.h>

int
LLVMFuzzerTestOneInput (const uint8_t *bytes, size_t size)
{
  static const FuzzTarget *target;

  if (target == NULL)
    {
      for (target = fuzz_targets; g_strcmp0 (target->name, g_getenv ("SPOTCHECK_FUZZ")) != 0;
           target++)
        g_assert_nonnull (target->name);
      g_log_set_always_fatal (G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
      sc_thread_limit (1);
    }
  target->run (bytes, size);
  return 0;
}
