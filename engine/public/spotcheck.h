/* libspotcheck: open detector data, find spots, and compare two finders.
 *
 *   cc program.c $(pkg-config --cflags --libs spotcheck)
 *
 * A call that fails returns NULL, and spotcheck_error() says why. The library never prints or
 * exits. Objects other than finders are immutable, so threads may share them; they may be freed in
 * any order, and freeing NULL does nothing. Later versions only add to this header.
 * SPDX-License-Identifier: MIT */
#ifndef SPOTCHECK_H
#define SPOTCHECK_H

#include <stdbool.h>
#include <stddef.h>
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
  typedef struct SpotcheckFinder SpotcheckFinder;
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

  typedef enum
  {
    SPOTCHECK_UINT8,
    SPOTCHECK_UINT16,
    SPOTCHECK_UINT32,
    SPOTCHECK_UINT64,
    SPOTCHECK_INT8,
    SPOTCHECK_INT16,
    SPOTCHECK_INT32,
    SPOTCHECK_INT64,
    SPOTCHECK_FLOAT,
    SPOTCHECK_DOUBLE,
  } SpotcheckType;

  typedef struct
  {
    SpotcheckSpot spot;
    double z; /* DIALS's: the image's number less a half */
    uint32_t frames, panel;
  } SpotcheckSweepSpot;

  typedef struct
  {
    char *text;                   /* all of it, a sentence a line */
    char *cause, *family, *level; /* NULL if the cause is unknown */
    char *json;                   /* as in "spotcheck-cli compare --json" */
  } SpotcheckDiagnosis;

  const char *spotcheck_version (void);
  /* For texts, pictures and a sweep's spots. */
  void spotcheck_free (void *memory);
  /* The interpreter of "python:" sides, unless $SPOTCHECK_PYTHON names one. */
  void spotcheck_set_python (const char *program);

  /* One line of UTF-8 about this thread's last failure, valid until its next; "" before the first.
   */
  const char *spotcheck_error (void);

  /* @path is a file, a folder, a template such as name_####.cbf, or "demo:crystal". */
  SpotcheckDataset *spotcheck_dataset_open (const char *path);
  /* Both lists end in a NULL. @options, here and below, may be NULL. They are the command line's
   * options for reading: "wavelength=0.97", "beam-x=1200", "geometry=detector.geom",
   * "saturation=65000". */
  SpotcheckDataset *spotcheck_dataset_open_with (const char *const *paths,
                                                 const char *const *options);
  uint32_t spotcheck_dataset_frames (const SpotcheckDataset *dataset);
  /* Frames count from 1, as on the command line. */
  SpotcheckFrame *spotcheck_dataset_read (const SpotcheckDataset *dataset, uint32_t number);
  void spotcheck_dataset_free (SpotcheckDataset *dataset);

  /* A frame without geometry, from a copy of @pixels, which are in row order. */
  SpotcheckFrame *spotcheck_frame_new (const int32_t *pixels, uint32_t width, uint32_t height);
  /* The same from any type. NAN is masked, and so are the two largest unsigned values of 32 bits or
   * more. A mask, here and below, has a byte a pixel. @masked may be NULL; where it isn't 0, pixels
   * are left out. */
  SpotcheckFrame *spotcheck_frame_from_values (const void *values, SpotcheckType type,
                                               uint32_t width, uint32_t height,
                                               const uint8_t *masked, const char *const *options);
  /* A copy, with more masked pixels or another geometry. */
  SpotcheckFrame *spotcheck_frame_with (const SpotcheckFrame *frame, const uint8_t *masked,
                                        const char *const *options);
  /* JSON, by the options' names. */
  char *spotcheck_frame_geometry (const SpotcheckFrame *frame);
  /* The exact values, where the pixels had to round or clamp some; otherwise NULL, which is no
   * failure. */
  const double *spotcheck_frame_values (const SpotcheckFrame *frame);
  uint32_t spotcheck_frame_width (const SpotcheckFrame *frame);
  uint32_t spotcheck_frame_height (const SpotcheckFrame *frame);
  /* They last as long as the frame. */
  const int32_t *spotcheck_frame_pixels (const SpotcheckFrame *frame);
  /* @side is as on the command line: "cpu", or "cuda,algorithm=dispersion,sigma_strong=4". */
  SpotcheckResult *spotcheck_frame_find (const SpotcheckFrame *frame, const char *side);
  void spotcheck_frame_free (SpotcheckFrame *frame);

  /* A finder keeps its side's engine open. One thread at a time uses it. For @threads, 0 is all
   * cores. */
  SpotcheckFinder *spotcheck_finder_new (const char *side, uint32_t threads);
  /* A setting by its name. The first returns false if it fails; the second gives NAN for one that
   * is unset or unknown. */
  bool spotcheck_finder_set (SpotcheckFinder *finder, const char *name, const char *value);
  double spotcheck_finder_get (const SpotcheckFinder *finder, const char *name);
  SpotcheckResult *spotcheck_finder_find (SpotcheckFinder *finder, const SpotcheckFrame *frame);
  /* The *@count spots of frames @first to @last, joined where those are a sweep. */
  SpotcheckSweepSpot *spotcheck_finder_sweep (SpotcheckFinder *finder,
                                              const SpotcheckDataset *dataset, uint32_t first,
                                              uint32_t last, uint32_t *count);
  /* JSON, as from "spotcheck-cli conform". */
  char *spotcheck_finder_conform (SpotcheckFinder *finder);
  void spotcheck_finder_free (SpotcheckFinder *finder);

  /* Someone else's mask of strong pixels, as a result with the frame and settings of @like. */
  SpotcheckResult *spotcheck_result_with_mask (const SpotcheckResult *like, const uint8_t *strong);
  uint32_t spotcheck_result_count (const SpotcheckResult *result);
  /* That many spots, in the order of "spotcheck-cli find". They last as long as the result. */
  const SpotcheckSpot *spotcheck_result_spots (const SpotcheckResult *result);
  /* Before resolution limits and spot filters. */
  uint32_t spotcheck_result_strong_pixels (const SpotcheckResult *result);
  /* Fills in those, as 0 or 1. Returns false for a side that only lists spots. */
  bool spotcheck_result_mask (const SpotcheckResult *result, uint8_t *strong);
  /* JSON, as from "spotcheck-cli find" without the spots, and from "index". @cell is as for --cell,
   * or NULL. */
  char *spotcheck_result_report (const SpotcheckResult *result);
  char *spotcheck_result_index (const SpotcheckResult *result, const char *cell);
  /* A PNG of *@size bytes. */
  void *spotcheck_result_picture (const SpotcheckResult *result, size_t *size);
  void spotcheck_result_free (SpotcheckResult *result);

  /* Both must be results of the same frame, or of equal pixels. */
  SpotcheckComparison *spotcheck_compare (const SpotcheckResult *a, const SpotcheckResult *b);
  /* Whether masks and spot lists are equal. */
  bool spotcheck_comparison_agrees (const SpotcheckComparison *comparison);
  uint32_t spotcheck_comparison_count (const SpotcheckComparison *comparison, SpotcheckMatch match);
  /* The verdict, and where the sides differ the diagnosis, a sentence a line; for free(). A
   * diagnosis runs the reference finder, and can take seconds. */
  char *spotcheck_comparison_describe (const SpotcheckComparison *comparison);
  /* Its two parts. */
  char *spotcheck_comparison_verdict (const SpotcheckComparison *comparison);
  SpotcheckDiagnosis *spotcheck_comparison_diagnose (const SpotcheckComparison *comparison);
  uint32_t spotcheck_comparison_differing_pixels (const SpotcheckComparison *comparison);
  void *spotcheck_comparison_picture (const SpotcheckComparison *comparison, size_t *size);
  void spotcheck_comparison_free (SpotcheckComparison *comparison);
  void spotcheck_diagnosis_free (SpotcheckDiagnosis *diagnosis);

#ifdef __cplusplus
}
#endif

#endif
