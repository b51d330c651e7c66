#include "core/volume.h"

#include "core/system.h"

#include <float.h>

ScVolume *
sc_volume_new (uint64_t width, uint64_t height, uint64_t depth, ScVoxelType type, GError **error)
{
  const double count = (double) width * (double) height * (double) depth;

  if (count == 0 || count > SC_MAX_VOXELS)
    {
      sc_fail (error, SC_ERROR_TOO_LARGE,
               _ ("a volume of %.0f × %.0f × %.0f cannot be held: it takes from 1 to %u voxels"),
               (double) width, (double) height, (double) depth, SC_MAX_VOXELS);
      return NULL;
    }

  g_autoptr (ScVolume) volume = g_atomic_rc_box_new (ScVolume);

  *volume =
      (ScVolume){ { (uint32_t) width, (uint32_t) height, (uint32_t) depth },
                  type,
                  sc_try_alloc ((size_t) count,
                                type == SC_VOXEL_DOUBLE ? sizeof (double) : sizeof (float), error),
                  NULL };
  return volume->voxels != NULL ? g_steal_pointer (&volume) : NULL;
}

ScVolume *
sc_volume_from_frame (const ScFrame *frame, bool wants_floats, GError **error)
{
  if (frame->stored == NULL && !wants_floats)
    return g_atomic_rc_box_dup (sizeof (ScVolume), (&(ScVolume){ { frame->width, frame->height, 1 },
                                                                 SC_VOXEL_WHOLE,
                                                                 frame->pixels,
                                                                 sc_frame_ref (frame) }));

  ScVolume *volume = sc_volume_new (frame->width, frame->height, 1, SC_VOXEL_FLOAT, error);

  for (size_t i = 0; volume != NULL && i < sc_frame_size (frame); i++)
    sc_volume_floats (volume)[i] =
        frame->pixels[i] == SC_MASKED ? NAN
        : frame->pixels[i] == SC_SATURATED
            ? INFINITY
            : (float) CLAMP (sc_frame_value (frame, i), -FLT_MAX, FLT_MAX);
  return volume;
}

ScVolume *
sc_volume_to_floats (const ScVolume *volume, double saturated, GError **error)
{
  ScVolume *floats =
      sc_volume_new (volume->size[0], volume->size[1], volume->size[2], SC_VOXEL_FLOAT, error);

  for (size_t i = 0; floats != NULL && i < sc_volume_count (volume); i++)
    {
      const double value = sc_volume_get (volume, i);

      sc_volume_floats (floats)[i] = (float) (isinf (value) ? saturated : value);
    }
  return floats;
}

ScFrame *
sc_volume_to_frame (const ScVolume *volume, uint32_t z, GError **error)
{
  g_autoptr (ScFrame) frame = sc_frame_new (volume->size[0], volume->size[1], error);

  if (frame == NULL)
    return NULL;

  const size_t count = sc_frame_size (frame);

  if (volume->type == SC_VOXEL_WHOLE)
    {
      memcpy (frame->pixels, (const int32_t *) volume->voxels + z * count,
              count * sizeof (int32_t));
      return g_steal_pointer (&frame);
    }
  frame->stored = sc_try_alloc (count, sizeof *frame->stored, error);
  for (size_t i = 0; frame->stored != NULL && i < count; i++)
    {
      const double value = frame->stored[i] = sc_volume_get (volume, z * count + i);

      frame->pixels[i] = isnan (value)   ? SC_MASKED
                         : isinf (value) ? SC_SATURATED
                                         : sc_pixel_from_value (value);
    }
  return frame->stored != NULL ? g_steal_pointer (&frame) : NULL;
}

ScVolume *
sc_volume_ref (const ScVolume *volume)
{
  return g_atomic_rc_box_acquire ((ScVolume *) volume);
}

static void
volume_clear (void *data)
{
  ScVolume *volume = data;

  if (volume->lender != NULL)
    sc_frame_unref (volume->lender);
  else
    g_free (volume->voxels);
}

void
sc_volume_unref (ScVolume *volume)
{
  g_atomic_rc_box_release_full (volume, volume_clear);
}
