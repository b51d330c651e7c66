#include "core/random.h"
#include "io/event-file.h"

#include <math.h>

#define MEV_A_MM 0.599585
#define BEAM (-0.5)
#define HALF_LENGTH 900
#define VERTICES 30
#define NOISE_SHARE 0.1

static const double layers[] = { 32, 38, 72, 80, 116, 124, 154, 260, 360 };

static double
gauss (ScRandom *random, double sigma)
{
  const double size = sqrt (-2 * log (sc_random_uniform (random)));

  return sigma * size * cos (2 * G_PI * sc_random_uniform (random));
}

static void
add_hit (GArray *points, ScRandom *random, double radius, double phi, double z)
{
  const double across = phi + gauss (random, 0.015) / radius;
  const ScSpacePoint point = sc_space_point ((float) (BEAM + radius * cos (across)),
                                             (float) (BEAM + radius * sin (across)),
                                             (float) (z + gauss (random, 0.05)), 0.0133333F, 0.4F);

  if (fabs (z) < HALF_LENGTH)
    g_array_append_val (points, point);
}

static void
add_track (GArray *points, ScRandom *random, double z)
{
  const double pt = 350 - 700 * log (sc_random_uniform (random));
  const double radius = (sc_random_below (random, 2) ? pt : -pt) / MEV_A_MM;
  const double phi = 2 * G_PI * sc_random_uniform (random);
  const double cot = sinh (4.4 * sc_random_uniform (random) - 2.2);

  for (size_t i = 0; i < G_N_ELEMENTS (layers); i++)
    {
      const double r = layers[i] + 3 * sc_random_uniform (random);
      const double turn = asin (r / (2 * radius));

      add_hit (points, random, r, phi + turn, z + 2 * radius * turn * cot);
      if (sc_random_uniform (random) < NOISE_SHARE)
        {
          const double anywhere = 2 * G_PI * sc_random_uniform (random);

          add_hit (points, random, r, anywhere, gauss (random, 2 * r));
        }
    }
}

ScEvent *
sc_demo_event (uint32_t tracks, uint64_t seed)
{
  GArray *points = g_array_new (FALSE, FALSE, sizeof (ScSpacePoint));
  ScRandom random = sc_random_new (seed, 0);

  for (uint32_t track = 0; track < tracks; track++)
    {
      ScRandom vertex = sc_random_new (seed, 1 + track % VERTICES);

      add_track (points, &random, gauss (&vertex, 50));
    }
  return sc_event_new (SC_DEMO_EVENT, "demo", points);
}
