/* One detector image. Its maker fills it in; after that it is immutable and threads share it. */
#pragma once

#include "core/error.h"
#include "core/geometry.h"
#include "core/header.h"
#include "core/mask.h"
#include "core/pixel.h"
#include "core/sensor.h"

#include <math.h>

/* A spot as an online receiver listed it. Its intensity may be NAN. */
typedef struct
{
  double x, y, intensity;
} ScSentSpot;

typedef struct ScFrame
{
  uint32_t width, height;
  int32_t *pixels;           /* row order; SC_MASKED and SC_SATURATED are markers */
  double *stored;            /* the file's values where @pixels cannot hold them, else NULL */
  bool had_fractions;        /* it was scaled from a frame with those */
  uint32_t bin_x, bin_y;     /* detector pixels to each of its own */
  uint32_t spare_x, spare_y; /* those past its last block */
  double saturation_value;   /* the highest trusted count, or NAN */
  ScGeometry geometry;
  ScSensor sensor;
  bool is_never_negative; /* its reader knows so; false says nothing */
  ScHeader *header;

  /* Where it came from, if from a dataset. */
  char *path;
  uint32_t index, index_in_file;
  const char *array;         /* interned: the HDF5 dataset that holds it, or NULL */
  uint32_t index_in_array;   /* a master file has several of those */
  const char *geometry_file; /* interned: the .geom or .expt that describes it, or NULL */
  bool is_whole_file;
  uint32_t combined;       /* how many frames, from that one on, went into it; 0 for itself alone */
  const char *combined_by; /* then: how, for people (static, translated) */
  uint32_t unwritten;      /* pixels that are masked because the file has no data for them */

  GArray *sent_spots; /* the ScSentSpots that came with it in a live message, or NULL */
  bool is_list_full;  /* those are as many as the receiver lists */

  struct ScFrame *apart; /* kept by sc_frame_set_apart() */
} ScFrame;

typedef struct
{
  uint32_t masked, saturated;
  double sum, max; /* of the other pixels; max is NAN if there are none */
} ScFrameTotals;

bool sc_frame_check_size (uint64_t width, uint64_t height, GError **error);

/* The pixels are uninitialised. */
ScFrame *sc_frame_new (uint64_t width, uint64_t height, GError **error);

/* For a frame whose pixels only a device will see. */
ScFrame *sc_frame_new_without_pixels (uint32_t width, uint32_t height);

/* All masked, and otherwise like @frame. */
ScFrame *sc_frame_new_masked (const ScFrame *frame, uint32_t width, uint32_t height,
                              GError **error);

/* The frame that finders and pictures take: with its panels set apart, if it has several. */
ScFrame *sc_frame_set_apart (const ScFrame *frame, GError **error);

ScFrame *sc_frame_copy (const ScFrame *frame, GError **error);
/* The saturation value, the geometry and the sensor. */
void sc_frame_copy_setup (ScFrame *to, const ScFrame *from);
/* Where it came from, and how it was combined and binned. */
void sc_frame_copy_origin (ScFrame *to, const ScFrame *from);
/* For a frame that is not yet shared. @mask has its size. */
void sc_frame_apply_mask (ScFrame *frame, const ScMask *mask);
/* @frame repeated or cropped to the given size. */
ScFrame *sc_frame_tile (const ScFrame *frame, uint64_t width, uint64_t height, GError **error);

/* A rectangle within @frame, as finders see it at scale 1. Its geometry moves along. */
ScFrame *sc_frame_crop (const ScFrame *frame, uint32_t x, uint32_t y, uint32_t width,
                        uint32_t height, GError **error);

ScFrame *sc_frame_ref (const ScFrame *frame);
void sc_frame_unref (ScFrame *frame);

/* Frames of one size, each below the last. It takes nothing else from them. */
ScFrame *sc_frame_join (ScFrame *const *parts, uint32_t count, GError **error);

/* The frame as the image of a mask: its pixels that are anything but exactly 0. */
ScMask *sc_frame_nonzero (const ScFrame *frame);

ScFrameTotals sc_frame_totals (const ScFrame *frame);

/* Whether a pixel that is not masked is below 0. */
bool sc_frame_has_negatives (const ScFrame *frame);

/* Whether its sensor is a pixel array, as a PILATUS's is, or its header suggests one. */
bool sc_frame_is_from_pixel_array (const ScFrame *frame);

static inline size_t
sc_frame_size (const ScFrame *frame)
{
  return (size_t) frame->width * frame->height;
}

static inline int32_t *
sc_frame_row (const ScFrame *frame, uint32_t y)
{
  return frame->pixels + (size_t) y * frame->width;
}

static inline bool
sc_frame_is_binned (const ScFrame *frame)
{
  return frame->bin_x > 1 || frame->bin_y > 1;
}

static inline bool
sc_frame_is_apart (const ScFrame *frame)
{
  return frame->geometry.detector != NULL && frame->geometry.layout == SC_SET_APART;
}

/* Users count pixels in the frame as it is stored, before it was binned or its panels set apart. */
uint32_t sc_stored_width (const ScFrame *frame);
uint32_t sc_stored_height (const ScFrame *frame);
ScPoint sc_to_stored (const ScFrame *frame, double x, double y);
ScPoint sc_from_stored (const ScFrame *frame, double x, double y);

/* The stored value of a pixel that is neither masked nor saturated. */
static inline double
sc_frame_value (const ScFrame *frame, size_t index)
{
  return frame->stored != NULL ? frame->stored[index] : frame->pixels[index];
}

/* Rounded, halves to even, and kept clear of the markers. */
static inline int32_t
sc_pixel_from_value (double value)
{
  return (int32_t) rint (CLAMP (value, SC_MASKED + 1.0, SC_SATURATED - 1.0));
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ScFrame, sc_frame_unref)
