/* Between Spotcheck and the process that runs a plugin. One byte on the socket asks, and one
 * answers; the rest is in shared memory: this record, the pixels, then the two masks.
 *
 * A write outside a mask shows: each is followed by a margin of known bytes, and then by a gap that
 * can only be read, like the pixels before the first. */
#pragma once

#include "run/plugin/spotcheck-plugin.h"

#define SC_PLUGIN_SOCKET_FD 3
#define SC_PLUGIN_MEMORY_FD 4
#define SC_PLUGIN_MASKS 2
#define SC_PLUGIN_MARGIN_BYTE 0xa5

/* A multiple of any page size, so that the pixels can be made read-only. */
#define SC_PLUGIN_ALIGNMENT ((size_t) 64 << 10)

enum
{
  SC_PLUGIN_FAILED,
  SC_PLUGIN_DONE,
  SC_PLUGIN_NO_ENTRY,
  SC_PLUGIN_TOO_NEW
};

/* The byte that is sent. */
enum
{
  SC_PLUGIN_FIND,
  SC_PLUGIN_QUIT
};

#define SC_PLUGIN_SETTINGS 36

/* app/python-host.py has this layout too. */
typedef struct
{
  uint32_t width, height, n_settings, watched_x, watched_y;
  uint64_t pixels_offset, mask_offsets[SC_PLUGIN_MASKS];
  char algorithm[32], options[1024];
  SpotcheckSetting settings[SC_PLUGIN_SETTINGS];

  int32_t status;
  uint32_t version, has_first_pass, waves, block, tile_height;
  double ms, kernel_ms;
  SpotcheckSums sums[2];
  char error[4096];
} ScPluginRecord;

static inline size_t
sc_plugin_aligned (size_t bytes)
{
  return (bytes + SC_PLUGIN_ALIGNMENT - 1) / SC_PLUGIN_ALIGNMENT * SC_PLUGIN_ALIGNMENT;
}

/* With its margin. */
static inline size_t
sc_plugin_mask_bytes (size_t pixels)
{
  return sc_plugin_aligned (pixels) + SC_PLUGIN_ALIGNMENT;
}

/* Of the strong pixels for 0, and of the first pass for 1. A gap is as long as a mask of int32. */
static inline size_t
sc_plugin_mask_offset (size_t pixels, size_t mask)
{
  const size_t words = sc_plugin_aligned (pixels * sizeof (int32_t));

  return SC_PLUGIN_ALIGNMENT + words + mask * (sc_plugin_mask_bytes (pixels) + words);
}

static inline size_t
sc_plugin_memory_bytes (size_t pixels)
{
  return sc_plugin_mask_offset (pixels, SC_PLUGIN_MASKS);
}
