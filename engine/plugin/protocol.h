/* Between Spotcheck and the process that runs a plugin. One byte on the socket asks, and one
 * answers; the rest is in shared memory: this record, the pixels, then the two masks. */
#pragma once

#include "plugin/spotcheck-plugin.h"

#define SC_PLUGIN_SOCKET_FD 3
#define SC_PLUGIN_MEMORY_FD 4

/* A multiple of any page size, so that the pixels can be made read-only. */
#define SC_PLUGIN_ALIGNMENT ((size_t) 64 << 10)

enum
{
  SC_PLUGIN_FAILED,
  SC_PLUGIN_DONE,
  SC_PLUGIN_NO_ENTRY,
  SC_PLUGIN_TOO_NEW
};

typedef struct
{
  uint32_t width, height, n_settings;
  char algorithm[32];
  SpotcheckSetting settings[32];

  int32_t status;
  uint32_t has_first_pass, waves, block;
  double ms;
  char error[512];
} ScPluginRecord;

static inline size_t
sc_plugin_masks_offset (size_t pixels)
{
  return SC_PLUGIN_ALIGNMENT
         * (1 + (pixels * sizeof (int32_t) + SC_PLUGIN_ALIGNMENT - 1) / SC_PLUGIN_ALIGNMENT);
}

static inline size_t
sc_plugin_memory_bytes (size_t pixels)
{
  return sc_plugin_masks_offset (pixels) + 2 * pixels;
}
