#include "run/image/project.h"

#include "core/vector.h"

#define RADIANS (G_PI / 180)
#define LEAST_WEIGHT 0.5
#define MAX_SHIFT 1e6

/* Where the view's axes lie in the volume: the columns of Rz(φ)·Ry(θ)·Rz(ψ). */
static void
find_axes (const double *angles, ScVector *axes)
{
  const ScVector y = { 0, 1, 0 };
  const ScVector z = { 0, 0, 1 };

  for (uint32_t i = 0; i < 3; i++)
    axes[i] =
        sc_vector_rotate (sc_vector_rotate (sc_vector_rotate ((ScVector){ i == 0, i == 1, i == 2 },
                                                              z, angles[2] * RADIANS),
                                            y, angles[1] * RADIANS),
                          z, angles[0] * RADIANS);
}

void
sc_projection_turn (ScProjection *projection, double about_vertical, double about_horizontal)
{
  ScVector axes[3];

  find_axes (projection->angles, axes);
  for (uint32_t turn = 0; turn < 2; turn++)
    {
      const ScVector pivot = axes[1 - turn];

      for (uint32_t i = 0; i < 3; i++)
        axes[i] = sc_vector_rotate (axes[i], pivot,
                                    (turn == 0 ? about_vertical : about_horizontal) * RADIANS);
    }

  const double tilt = hypot (axes[2].x, axes[2].y);

  /* Looking along z, only one of φ and ψ counts. */
  projection->angles[0] = tilt > 1e-9 ? atan2 (axes[2].y, axes[2].x) / RADIANS : 0;
  projection->angles[1] = atan2 (tilt, axes[2].z) / RADIANS;
  projection->angles[2] =
      (tilt > 1e-9 ? atan2 (axes[1].z, -axes[0].z) : atan2 (axes[0].y, axes[1].y)) / RADIANS;
}

static bool
describe (const ScVolume *volume, const ScProjection *projection, ScProjected what,
          ScViewStep *view, GError **error)
{
  const bool is_slice = what == SC_PROJECT_PSF;
  const uint32_t pad = is_slice ? 0 : sc_padding (!projection->is_linear);
  const uint32_t middle[] = { projection->width / 2, projection->height / 2 };
  ScVector axes[3];

  if (!isfinite (projection->angles[0] + projection->angles[1] + projection->angles[2]))
    return sc_fail (error, SC_ERROR_ARGUMENT, _ ("the angles must be three numbers"));
  if (!(fabs (projection->shift[0]) <= MAX_SHIFT && fabs (projection->shift[1]) <= MAX_SHIFT))
    return sc_fail (error, SC_ERROR_ARGUMENT,
                    _ ("the shift must be two numbers of at most a million"));
  if (is_slice && (volume->size[0] != volume->size[1] || volume->size[0] != volume->size[2]))
    return sc_fail (error, SC_ERROR_ARGUMENT,
                    _ ("the PSF’s weights must be a cube, not %u × %u × %u"), volume->size[0],
                    volume->size[1], volume->size[2]);
  *view = (ScViewStep){ .slot = what == SC_PROJECT_WEIGHT ? SC_SLOT_WEIGHT : SC_SLOT_VALUES,
                        .is_cubic = !projection->is_linear,
                        .width = projection->width,
                        .height = projection->height };
  find_axes (projection->angles, axes);
  for (uint32_t axis = 0; axis < 3; axis++)
    {
      const uint32_t centre = volume->size[axis] / 2 + pad;

      view->padded[axis] = volume->size[axis] + 2 * pad;
      view->origin[axis] = centre;
      for (uint32_t i = 0; i < 3; i++)
        view->axes[i][axis] = axis == 0 ? axes[i].x : axis == 1 ? axes[i].y : axes[i].z;
      for (uint32_t i = 0; i < 2; i++)
        view->origin[axis] -=
            (middle[i] + (is_slice ? 0 : projection->shift[i])) * view->axes[i][axis];
    }
  for (uint32_t k = 0; k <= SC_SPLINE_REACH; k++)
    view->taps[k] = (float) (sqrt (3) * pow (sqrt (3) - 2, k));
  return (double) view->padded[0] * view->padded[1] * view->padded[2] <= SC_MAX_VOXELS
         || sc_fail (error, SC_ERROR_TOO_LARGE,
                     _ ("the volume is too large to project; crop or bin it"));
}

ScVolume *
sc_project (ScRunner *runner, const ScVolume *volume, const ScProjection *projection,
            ScProjected what, GError **error)
{
  ScImageRequest request = { .kind = what == SC_PROJECT_PSF ? SC_STEP_SLICE : SC_STEP_PROJECT };

  g_return_val_if_fail (volume->type == SC_VOXEL_FLOAT, NULL);
  if (!sc_frame_check_size (projection->width, projection->height, error)
      || !describe (volume, projection, what, &request.view, error)
      || (what != SC_PROJECT_PSF
          && !sc_runner_prepare_volume (runner, volume, &request.view, error)))
    return NULL;

  g_autoptr (ScVolume) weight =
      what == SC_PROJECT_MEAN ? sc_project (runner, volume, projection, SC_PROJECT_WEIGHT, error)
                              : NULL;
  g_autoptr (ScVolume) image =
      what != SC_PROJECT_MEAN || weight != NULL
          ? sc_volume_new (projection->width, projection->height, 1, SC_VOXEL_FLOAT, error)
          : NULL;

  if (image == NULL)
    return NULL;
  request.output = image->voxels;
  if (!sc_runner_step (runner, what == SC_PROJECT_PSF ? volume : NULL, &request, error))
    return NULL;
  for (size_t i = 0; weight != NULL && i < sc_volume_count (image); i++)
    sc_volume_floats (image)[i] /=
        sc_volume_floats (weight)[i] >= LEAST_WEIGHT ? sc_volume_floats (weight)[i] : NAN;
  return g_steal_pointer (&image);
}

ScVolume *
sc_cube_of_ones (uint32_t size, GError **error)
{
  ScVolume *cube = sc_volume_new (size, size, size, SC_VOXEL_FLOAT, error);

  for (size_t i = 0; cube != NULL && i < sc_volume_count (cube); i++)
    sc_volume_floats (cube)[i] = 1;
  return cube;
}

void
sc_projection_fit (ScProjection *projection, const ScVolume *volume)
{
  const uint32_t *size = volume->size;
  ScVector axes[3];

  find_axes (projection->angles, axes);
  projection->width =
      MAX (size[0], (uint32_t) MIN (round (size[2] * fabs (axes[0].z)), SC_MAX_SIDE));
  projection->height =
      MAX (size[1], (uint32_t) MIN (round (size[2] * fabs (axes[1].z)), SC_MAX_SIDE));
}
