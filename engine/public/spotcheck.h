/* libspotcheck: open detector data, find spots, and compare two finders.
 *
 *   cc program.c $(pkg-config --cflags --libs spotcheck)
 *
 * A call that fails returns NULL, and spotcheck_error() says why. The library never prints or
 * exits. Objects are immutable, so threads may share them; they may be freed in any order, and
 * freeing NULL does nothing. Later versions only add to this header.
 * SPDX-License-Identifier: MIT */
#ifndef SPOTCHECK_H
#define SPOTCHECK_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C"
{
#endif

/* Pixels that hold no count. */
#define SPOTCHECK_MASKED INT32_MIN
#define SPOTCHECK_SATURATED INT32_MAX

  typedef struct SpotcheckDataset SpotcheckDataset;
  typedef struct SpotcheckFrame SpotcheckFrame;
  typedef struct SpotcheckResult SpotcheckResult;
  typedef struct SpotcheckComparison SpotcheckComparison;

  typedef struct
  {
    double x, y; /* the centroid; the first pixel's centre is (0, 0) */
    double intensity;
    double d_a; /* the resolution in ångström, or NAN without geometry */
    uint32_t pixels;
    int32_t max;
  } SpotcheckSpot;

  typedef enum
  {
    SPOTCHECK_MATCHED, /* spots of equal pixels */
    SPOTCHECK_CHANGED, /* groups of spots that overlap, but have other pixels */
    SPOTCHECK_ONLY_A,
    SPOTCHECK_ONLY_B,
  } SpotcheckMatch;

  const char *spotcheck_version (void);

  /* One line of UTF-8 about this thread's last failure, valid until its next; "" before the first.
   */
  const char *spotcheck_error (void);

  /* @path is a file, a folder, a template such as name_####.cbf, or "demo:crystal". */
  SpotcheckDataset *spotcheck_dataset_open (const char *path);
  uint32_t spotcheck_dataset_frames (const SpotcheckDataset *dataset);
  /* Frames count from 1, as on the command line. */
  SpotcheckFrame *spotcheck_dataset_read (const SpotcheckDataset *dataset, uint32_t number);
  void spotcheck_dataset_free (SpotcheckDataset *dataset);

  /* A frame without geometry, from a copy of @pixels, which are in row order. */
  SpotcheckFrame *spotcheck_frame_new (const int32_t *pixels, uint32_t width, uint32_t height);
  uint32_t spotcheck_frame_width (const SpotcheckFrame *frame);
  uint32_t spotcheck_frame_height (const SpotcheckFrame *frame);
  /* They last as long as the frame. */
  const int32_t *spotcheck_frame_pixels (const SpotcheckFrame *frame);
  /* @side is as on the command line: "cpu", or "cuda,algorithm=dispersion,sigma_strong=4". */
  SpotcheckResult *spotcheck_frame_find (const SpotcheckFrame *frame, const char *side);
  void spotcheck_frame_free (SpotcheckFrame *frame);

  uint32_t spotcheck_result_count (const SpotcheckResult *result);
  /* That many spots, in the order of "spotcheck-cli find". They last as long as the result. */
  const SpotcheckSpot *spotcheck_result_spots (const SpotcheckResult *result);
  /* Before resolution limits and spot filters. */
  uint32_t spotcheck_result_strong_pixels (const SpotcheckResult *result);
  void spotcheck_result_free (SpotcheckResult *result);

  /* Both must be results of the same frame. */
  SpotcheckComparison *spotcheck_compare (const SpotcheckResult *a, const SpotcheckResult *b);
  /* Whether masks and spot lists are equal. */
  bool spotcheck_comparison_agrees (const SpotcheckComparison *comparison);
  uint32_t spotcheck_comparison_count (const SpotcheckComparison *comparison, SpotcheckMatch match);
  /* The verdict, and where the sides differ the diagnosis, a sentence a line; for free(). A
   * diagnosis runs the reference finder, and can take seconds. */
  char *spotcheck_comparison_describe (const SpotcheckComparison *comparison);
  void spotcheck_comparison_free (SpotcheckComparison *comparison);

#ifdef __cplusplus
}
#endif

#endif
