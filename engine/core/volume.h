/* An array of up to three dimensions, [z][y][x]. Immutable once its maker has shared it. */
#pragma once

#include "core/frame.h"

#define SC_MAX_VOXELS (1U << 30)

typedef enum
{
  SC_VOXEL_WHOLE,  /* int32 with a frame's markers; a negative one is invalid */
  SC_VOXEL_FLOAT,  /* NAN is invalid, and +∞ saturated */
  SC_VOXEL_DOUBLE, /* likewise; only as a result */
} ScVoxelType;

typedef struct
{
  uint32_t size[3];
  ScVoxelType type;
  void *voxels;
  ScFrame *lender; /* of the voxels, or NULL */
} ScVolume;

/* The voxels are uninitialised. */
ScVolume *sc_volume_new (uint64_t width, uint64_t height, uint64_t depth, ScVoxelType type,
                         GError **error);
/* Whole if the frame is, unless floats are wanted, in which a negative count stays valid. */
ScVolume *sc_volume_from_frame (const ScFrame *frame, bool wants_floats, GError **error);
/* Floats, with every invalid voxel NAN, and a saturated one @saturated. */
ScVolume *sc_volume_to_floats (const ScVolume *volume, double saturated, GError **error);
/* One plane, without geometry. */
ScFrame *sc_volume_to_frame (const ScVolume *volume, uint32_t z, GError **error);
ScVolume *sc_volume_ref (const ScVolume *volume);
void sc_volume_unref (ScVolume *volume);

static inline size_t
sc_volume_count (const ScVolume *volume)
{
  return (size_t) volume->size[0] * volume->size[1] * volume->size[2];
}

/* NAN if it is invalid, and +∞ if saturated. */
static inline double
sc_volume_get (const ScVolume *volume, size_t index)
{
  if (volume->type != SC_VOXEL_WHOLE)
    return volume->type == SC_VOXEL_FLOAT ? ((const float *) volume->voxels)[index]
                                          : ((const double *) volume->voxels)[index];

  const int32_t value = ((const int32_t *) volume->voxels)[index];

  return value < 0 ? NAN : value == SC_SATURATED ? INFINITY : (double) value;
}

static inline float *
sc_volume_floats (const ScVolume *volume)
{
  return volume->voxels;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ScVolume, sc_volume_unref)
