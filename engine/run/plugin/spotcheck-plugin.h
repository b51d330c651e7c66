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

#define SPOTCHECK_PLUGIN_VERSION 1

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
} SpotcheckJob;

/* Returns 0, or anything else for failure. */
SPOTCHECK_EXPORT int spotcheck_find (SpotcheckJob *job);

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
