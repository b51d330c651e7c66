/* The interface of a Spotcheck plugin: your own spot finder in a shared library.
 *
 * Include this header, write SPOTCHECK_PLUGIN once, and define spotcheck_find(). Spotcheck calls it
 * in a process of its own, on one thread, once for each frame or change of settings.
 *
 * Later versions only add fields at the end of SpotcheckJob, and go on loading version 1.
 * SPDX-License-Identifier: MIT */
#ifndef SPOTCHECK_PLUGIN_H
#define SPOTCHECK_PLUGIN_H

#include <stdint.h>
#include <string.h>

#define SPOTCHECK_PLUGIN_VERSION 2

/* Pixels that hold no count. */
#define SPOTCHECK_MASKED INT32_MIN
#define SPOTCHECK_SATURATED INT32_MAX

#ifdef __cplusplus
#define SPOTCHECK_EXPORT extern "C" __attribute__ ((visibility ("default")))
#else
#define SPOTCHECK_EXPORT __attribute__ ((visibility ("default")))
#endif

typedef struct
{
  char name[32];
  double value; /* NAN for "off" or "auto" */
} SpotcheckSetting;

/* What a pass held for one pixel's window: its valid pixels, their sum, and the sum of their
 * squares. */
typedef struct
{
  int64_t n, sum, squares;
  uint32_t is_filled; /* set it if you filled these in */
} SpotcheckSums;

typedef struct
{
  /* Given. The pixels are in row order, and read-only. */
  const int32_t *pixels;
  uint32_t width, height;
  const char *algorithm;
  const SpotcheckSetting *settings;
  uint32_t n_settings;

  /* To fill in: a byte a pixel, non-zero for strong. Both start as zeros. */
  uint8_t *strong;
  uint8_t *first_pass;
  uint32_t has_first_pass; /* set it if you filled that in */

  /* Optional: the bands of rows that you cut the frame into, and the columns a block. */
  uint32_t waves, block;

  char error[256]; /* say here why you fail */

  /* From version 2 on, and all optional. */
  const char *options;  /* the side's setting "options", or "" */
  void *state;          /* yours: it starts as NULL, and is kept from call to call */
  double kernel_ms;     /* your own time, without copies; it replaces that of the whole call */
  uint32_t tile_height; /* instead of waves, if your tiles have a fixed height */

  /* To have "explain" set your sums beside the reference's, fill them in for this pixel. They are
   * those of classic's two passes, or of the dispersion test and the extended finder's background.
   * While no pixel is watched, both are UINT32_MAX. */
  uint32_t watched_x, watched_y;
  SpotcheckSums sums[2];
} SpotcheckJob;

/* Returns 0, or anything else for failure. */
SPOTCHECK_EXPORT int spotcheck_find (SpotcheckJob *job);

/* Optional, and not timed. The first gets the first job before spotcheck_find() does, and may fail
 * likewise. The second gets the state when Spotcheck is done, or the library or its options change.
 */
SPOTCHECK_EXPORT int spotcheck_set_up (SpotcheckJob *job);
SPOTCHECK_EXPORT void spotcheck_tear_down (void *state);

SPOTCHECK_EXPORT uint32_t spotcheck_plugin_version (void);

#define SPOTCHECK_PLUGIN                                                                           \
  uint32_t spotcheck_plugin_version (void) { return SPOTCHECK_PLUGIN_VERSION; }

/* A setting by its command-line name, or @otherwise if it is unset. */
static inline double
spotcheck_setting (const SpotcheckJob *job, const char *name, double otherwise)
{
  for (uint32_t i = 0; i < job->n_settings; i++)
    if (strcmp (job->settings[i].name, name) == 0 && !__builtin_isnan (job->settings[i].value))
      return job->settings[i].value;
  return otherwise;
}

#endif
