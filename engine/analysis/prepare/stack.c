#include "analysis/prepare/stack.h"

#include "run/image/bin.h"

#include <unistd.h>

size_t
sc_usual_stack_bytes (void)
{
  return MIN ((size_t) sysconf (_SC_PHYS_PAGES) / 2 * (size_t) sysconf (_SC_PAGESIZE),
              (size_t) 4 << 30);
}

static uint32_t
step_of (const ScStack *stack)
{
  return MAX (stack->preparation.frames, 1);
}

static uint32_t
depth_of (const ScStack *stack)
{
  return MAX ((stack->end - stack->begin + step_of (stack) - 1) / step_of (stack), 1);
}

/* @size is that of the planes before it, or zeros. */
static ScVolume *
read_plane (const ScStack *stack, uint32_t z, uint32_t *size, double *saturation_value,
            GError **error)
{
  const uint32_t first = stack->begin + z * step_of (stack);
  ScPreparation preparation = stack->preparation;

  preparation.frames = MIN (preparation.frames, stack->end - first);

  g_autoptr (ScFrame) frame = sc_read_prepared (stack->dataset, first, &preparation, error);
  g_autoptr (ScVolume) whole =
      frame != NULL ? sc_volume_from_frame (
          frame, g_str_equal (sc_dataset_format (stack->dataset), "mrc"), error)
                    : NULL;
  if (whole == NULL)
    return NULL;

  const ScRegion crop = { .left = stack->crop.left / frame->bin_x,
                          .top = stack->crop.top / frame->bin_y,
                          .right = (stack->crop.right + frame->bin_x - 1) / frame->bin_x,
                          .bottom = (stack->crop.bottom + frame->bin_y - 1) / frame->bin_y };

  const uint32_t width = crop.right == 0
                             ? frame->width
                             : MIN (crop.right, frame->width) - MIN (crop.left, frame->width);
  const uint32_t height = crop.right == 0
                              ? frame->height
                              : MIN (crop.bottom, frame->height) - MIN (crop.top, frame->height);

  if (width == 0 || height == 0 || (size[0] > 0 && (width != size[0] || height != size[1])))
    {
      sc_fail (error, SC_ERROR_ARGUMENT,
               size[0] > 0 ? _ ("%s: the frame is of another size")
                           : _ ("%s: the crop lies outside the frame"),
               frame->path);
      return NULL;
    }
  size[0] = width;
  size[1] = height;
  *saturation_value = frame->saturation_value;
  if (crop.right == 0)
    return g_steal_pointer (&whole);

  ScVolume *part = sc_volume_new (width, height, 1, whole->type, error);

  for (size_t y = 0; part != NULL && y < height; y++)
    memcpy (sc_volume_floats (part) + y * width,
            sc_volume_floats (whole) + (crop.top + y) * frame->width + crop.left,
            width * sizeof (float));
  return part;
}

/* Both types take four bytes. */
static void
convert_to_floats (ScVolume *volume, size_t first, size_t end)
{
  for (size_t i = first; i < end; i++)
    {
      const float value = (float) sc_volume_get (
          &(ScVolume){ .type = SC_VOXEL_WHOLE, .voxels = volume->voxels }, i);

      memcpy (sc_volume_floats (volume) + i, &value, sizeof value);
    }
}

ScVolume *
sc_stack_read (const ScStack *stack, size_t most_bytes, GError **error)
{
  g_autoptr (ScVolume) volume = NULL;
  uint32_t size[2] = { 0, 0 };
  double saturation_value = NAN;

  for (uint32_t z = 0; z < depth_of (stack); z++)
    {
      g_autoptr (ScVolume) plane = read_plane (stack, z, size, &saturation_value, error);
      const size_t count = (size_t) size[0] * size[1];

      if (plane == NULL)
        return NULL;
      if (count * depth_of (stack) > most_bytes / sizeof (float))
        {
          sc_fail (error, SC_ERROR_TOO_LARGE,
                   _ ("%s: %u frames of this size don’t fit in memory; choose fewer with --frames"),
                   sc_dataset_file (stack->dataset, stack->begin), depth_of (stack));
          return NULL;
        }
      if (volume == NULL)
        volume = sc_volume_new (size[0], size[1], depth_of (stack), plane->type, error);
      if (volume == NULL)
        return NULL;
      memcpy (sc_volume_floats (volume) + z * count, plane->voxels, count * sizeof (float));
      if (plane->type != volume->type)
        {
          convert_to_floats (volume, plane->type == SC_VOXEL_WHOLE ? z * count : 0,
                             (plane->type == SC_VOXEL_WHOLE ? z + 1 : z) * count);
          volume->type = SC_VOXEL_FLOAT;
        }
    }
  return g_steal_pointer (&volume);
}

/* Pixels stay square. Frames are only joined once there are more of them than columns. */
static void
choose_factors (uint32_t *factors, uint32_t *size, size_t most_voxels, uint32_t padding)
{
  const uint32_t whole[] = { size[0], size[1], size[2] };

  factors[0] = factors[1] = factors[2] = 1;
  while (sc_size_of (size) > 1
         && (double) (size[0] + 2 * padding) * (size[1] + 2 * padding) * (size[2] + 2 * padding)
                > (double) most_voxels)
    {
      if (size[2] > MAX (size[0], size[1]))
        factors[2]++;
      else
        factors[1] = ++factors[0];
      for (uint32_t axis = 0; axis < 3; axis++)
        size[axis] = (whole[axis] + factors[axis] - 1) / factors[axis];
    }
}

/* Adds a frame to the running mean of its plane. */
static bool
add_plane (ScRunner *binner, const ScVolume *floats, uint32_t factor, float *means,
           uint32_t *counts, GError **error)
{
  g_autoptr (ScVolume) added = NULL;
  g_autoptr (ScVolume) binned = sc_bin (
      binner, floats, &(ScBinning){ { factor, factor, 1 }, SC_BIN_MEAN, true, 1 }, &added, error);

  for (size_t i = 0; binned != NULL && i < sc_volume_count (binned); i++)
    {
      const uint32_t more = ((const uint32_t *) added->voxels)[i];
      const double value = sc_volume_get (binned, i);

      means[i] = (float) (counts[i] == 0 ? value
                          : more == 0    ? means[i]
                                      : means[i] + (value - means[i]) * more / (counts[i] + more));
      counts[i] += more;
    }
  return binned != NULL;
}

ScVolume *
sc_stack_read_to_fit (ScStack *stack, size_t most_voxels, uint32_t padding,
                      GCancellable *cancellable, GError **error)
{
  g_autoptr (ScRunner) binner = sc_runner_new (SC_ALL_THREADS);
  g_autoptr (ScVolume) volume = NULL;
  g_autofree uint32_t *counts = NULL;
  uint32_t plane_size[2] = { 0, 0 };
  double saturation_value = NAN;

  for (uint32_t z = 0; z < depth_of (stack); z++)
    {
      g_autoptr (ScVolume) plane =
          g_cancellable_set_error_if_cancelled (cancellable, error)
              ? NULL
              : read_plane (stack, z, plane_size, &saturation_value, error);
      g_autoptr (ScVolume) floats =
          plane != NULL ? sc_volume_to_floats (plane, saturation_value, error) : NULL;
      uint32_t size[] = { plane_size[0], plane_size[1], depth_of (stack) };

      if (floats == NULL)
        return NULL;
      if (volume == NULL)
        {
          choose_factors (stack->factors, size, MIN (most_voxels, SC_MAX_VOXELS), padding);
          volume = sc_volume_new (size[0], size[1], size[2], SC_VOXEL_FLOAT, error);
          counts = g_new (uint32_t, (size_t) size[0] * size[1]);
        }
      if (volume == NULL)
        return NULL;

      const size_t count = (size_t) volume->size[0] * volume->size[1];

      if (z % stack->factors[2] == 0)
        memset (counts, 0, count * sizeof *counts);
      if (sc_size_of (stack->factors) == 1)
        memcpy (sc_volume_floats (volume) + z * count, floats->voxels, count * sizeof (float));
      else if (!add_plane (binner, floats, stack->factors[0],
                           sc_volume_floats (volume) + z / stack->factors[2] * count, counts,
                           error))
        return NULL;
    }
  return g_steal_pointer (&volume);
}

char *
sc_stack_notice (const ScStack *stack)
{
  const uint32_t *f = stack->factors;

  return sc_size_of (f) > 1 ? g_strdup_printf (
             _ ("The stack was too large, so it was binned %u × %u × %u by the mean"), f[0], f[1],
             f[2])
                            : NULL;
}
