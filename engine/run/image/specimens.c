#include "run/image/specimens.h"

#include "core/random.h"

#define PEAK_AT 0.37
#define PEAK_HEIGHT 1000

ScVolume *
sc_specimen_blobs (const uint32_t *size, double share, GError **error)
{
  ScVolume *volume = sc_volume_new (size[0], size[1], size[2], SC_VOXEL_FLOAT, error);
  ScRandom random = sc_random_new (sc_size_of (size), 0);

  for (size_t i = 0; volume != NULL && i < sc_size_of (size); i++)
    {
      const size_t at[] = { i % size[0], i / size[0] % size[1], i / size[0] / size[1] };
      double squared = 0;

      for (size_t axis = 0; axis < 3; axis++)
        {
          const double away = (double) at[axis] - PEAK_AT * (size[axis] - 1);

          squared += away * away;
        }
      sc_volume_floats (volume)[i] =
          sc_random_uniform (&random) < share
              ? NAN
              : (float) (PEAK_HEIGHT / (1 + squared / 25) + sc_random_uniform (&random));
    }
  return volume;
}

ScVolume *
sc_specimen_counts (const uint32_t *size, uint32_t limit, GError **error)
{
  ScVolume *volume = sc_volume_new (size[0], size[1], size[2], SC_VOXEL_WHOLE, error);
  ScRandom random = sc_random_new (sc_size_of (size), 1);

  for (size_t i = 0; volume != NULL && i < sc_size_of (size); i++)
    ((int32_t *) volume->voxels)[i] = sc_random_below (&random, 19) == 0 ? (i % 2 ? SC_MASKED : -1)
                                      : i % 5003 == 5002
                                          ? SC_SATURATED
                                          : (int32_t) sc_random_below (&random, limit);
  return volume;
}

ScRingPoint *
sc_specimen_arc (uint32_t count, double share, double noise)
{
  ScRingPoint *points = g_new (ScRingPoint, count);
  ScRandom random = sc_random_new (count, 2);

  for (uint32_t i = 0; i < count; i++)
    {
      const double angle = 2 * G_PI * share * i / count;
      const double radius = SC_SPECIMEN_RING.radius + noise * (2 * sc_random_uniform (&random) - 1);

      points[i] = (ScRingPoint){ SC_SPECIMEN_RING.x + radius * cos (angle),
                                 SC_SPECIMEN_RING.y + radius * sin (angle),
                                 0.5 + sc_random_uniform (&random) };
    }
  return points;
}
