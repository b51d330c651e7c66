/* The spots of one frame or many, as they are reported and saved: in stored pixels, each with its
 * panel and its place among the frames. */
#pragma once

#include "run/result.h"

typedef struct
{
  ScSpot spot; /* its bounds are within its panel */
  double panel_x, panel_y;
  double z; /* DIALS's: the image's number less a half */
  double variance[3];
  int32_t first_layer, end_layer; /* an image's layer is its number less one */
  uint32_t panel, sweep;
  uint32_t frame;       /* the dataset's frame that has its centroid */
  uint32_t first_place; /* sc_place() of its first pixel, on its first layer */
  size_t first_pixel;   /* among the table's, if that has them */
} ScReflection;

/* A strong pixel in the frame that was searched. */
typedef struct
{
  uint16_t x, y;
  int32_t layer, value;
} ScVoxel;

typedef struct
{
  GArray *rows;    /* of ScReflection */
  GArray *pixels;  /* of ScVoxel, within their panels and binned, each spot's together; or NULL */
  ScResult *first; /* for the side and the detector */
  uint32_t frames, sweeps, last_frame;
  uint64_t strong_pixels, components, too_small, too_large;
  bool is_series; /* it is of several frames, or was asked for as such */
  double time_ms;
} ScReflections;

/* The number that DIALS and XDS give a frame: that in its file's name if it has the file to itself,
 * and otherwise its place from 1. */
int32_t sc_image_number (const ScFrame *frame);

/* Empty. With @keeps_pixels it can give shoeboxes. */
ScReflections *sc_reflections_new (const ScResult *first, bool keeps_pixels);
/* Of one frame, in the order of sc_reported_spots(), but panel by panel. */
ScReflections *sc_reflections_of (const ScResult *result, bool keeps_pixels);
void sc_reflections_free (ScReflections *table);

/* Adds @spot of @frame, whose bounds and @voxels are in that frame's pixels. Its z and layers are
 * those of the voxels, or without any @z. */
ScReflection *sc_reflections_add (ScReflections *table, const ScFrame *frame, const ScSpot *spot,
                                  const ScVoxel *voxels, uint32_t count, double z);
/* Adds all of @other's as the table's last sweep. */
void sc_reflections_append (ScReflections *table, const ScReflections *other);

/* Into DIALS's order: by sweep, panel and first pixel. */
void sc_reflections_sort (ScReflections *table);

/* What a pixel counts as in its spot's sums. */
static inline int32_t
sc_counted_value (const ScResult *result, uint32_t x, uint32_t y)
{
  const ScSpotRule *rule = &result->task.params.spot_rule;
  const int32_t value = sc_frame_row (result->task.frame, y)[x];

  return value >= rule->saturated_from ? rule->saturated_worth : value;
}

static inline ScReflection *
sc_reflection_at (const ScReflections *table, uint32_t index)
{
  return &g_array_index (table->rows, ScReflection, index);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ScReflections, sc_reflections_free)
