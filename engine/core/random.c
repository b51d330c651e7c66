#include "core/random.h"

#include <math.h>

/* From this mean on, a Poisson deviate is drawn as a normal one. */
#define NORMAL_FROM 60

uint64_t
sc_random_bits (ScRandom *random)
{
  uint64_t bits = random->state += UINT64_C (0x9e3779b97f4a7c15);

  bits = (bits ^ bits >> 30) * UINT64_C (0xbf58476d1ce4e5b9);
  bits = (bits ^ bits >> 27) * UINT64_C (0x94d049bb133111eb);
  return bits ^ bits >> 31;
}

ScRandom
sc_random_new (uint64_t seed, uint64_t stream)
{
  ScRandom random = { seed };

  random.state = sc_random_bits (&random) ^ stream;
  random.state = sc_random_bits (&random);
  return random;
}

double
sc_random_uniform (ScRandom *random)
{
  return ((double) (sc_random_bits (random) >> 12) + 0.5) * 0x1p-52;
}

uint32_t
sc_random_below (ScRandom *random, uint32_t limit)
{
  return (uint32_t) ((sc_random_bits (random) >> 32) * limit >> 32);
}

int32_t
sc_random_poisson (ScRandom *random, double mean)
{
  double rest = sc_random_uniform (random);

  if (mean >= NORMAL_FROM)
    {
      const double normal = sqrt (-2 * log (rest)) * cos (2 * M_PI * sc_random_uniform (random));

      return (int32_t) lround (fmin (fmax (mean + sqrt (mean) * normal, 0), 2e9));
    }

  double term = exp (-mean);
  int32_t count = 0;
  for (; rest > term && count < 4 * NORMAL_FROM; count++)
    {
      rest -= term;
      term *= mean / (count + 1);
    }
  return count;
}
