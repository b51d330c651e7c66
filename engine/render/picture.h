/* A frame made ready for display. Immutable and shared between threads. */
#pragma once

#include "core/frame.h"

#define SC_MAX_LEVELS 17

/* Keys order as their values do, with SC_MASKED below and SC_SATURATED above all. */
typedef struct
{
  uint32_t width, height;
  int32_t *keys;
} ScLevel;

/* The values at the two ends of the colour map. */
typedef struct
{
  double low, high;
} ScContrast;

typedef enum
{
  SC_SCALE_LINEAR,
  SC_SCALE_ROOT,
  SC_SCALE_LOG,
} ScScale;

typedef struct
{
  ScFrame *frame;
  ScFrame *shown;  /* the frame, or that before the user's mask */
  ScMask *covered; /* by that mask, or NULL */
  /* Each level holds the 2 × 2 maxima of the one before, so that no spot vanishes. */
  ScLevel levels[SC_MAX_LEVELS];
  uint32_t n_levels;
  bool float_keys;
  double *sample; /* sorted values of pixels spread over the frame */
  uint32_t n_sample;
  ScFrameTotals totals;
  double max; /* 0 if no pixel has a value */
} ScPicture;

ScPicture *sc_picture_new (const ScFrame *frame, GError **error);
/* The pixels of @beneath, which may be NULL, show through where only @frame has them masked. */
ScPicture *sc_picture_new_over (const ScFrame *frame, const ScFrame *beneath, GError **error);
ScPicture *sc_picture_ref (const ScPicture *picture);
void sc_picture_unref (ScPicture *picture);

/* Leaves the background pale and makes spots solid. */
ScContrast sc_picture_auto_contrast (const ScPicture *picture);
/* The same from a @region, or from all for NULL, and for any scale. */
ScContrast sc_picture_contrast_of (const ScPicture *picture, const ScRegion *region, ScScale scale);
/* How far up the colour map a value is that lies a @share of the way between the limits. */
double sc_scale_apply (ScScale scale, double share);

/* Maps between a float's bits and its key, either way. */
static inline int32_t
sc_float_key (int32_t bits)
{
  return bits < 0 ? bits ^ INT32_MAX : bits;
}

static inline float
sc_picture_value (const ScPicture *picture, int32_t key)
{
  const union
  {
    int32_t bits;
    float value;
  } number = { sc_float_key (key) };

  return picture->float_keys ? number.value : (float) key;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ScPicture, sc_picture_unref)
