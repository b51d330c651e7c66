/* The three heavy steps of indexing, which every built-in engine does. run/lattice decides between
 * them. */
#pragma once

#include "algorithms/lattice/model.h"

#define SC_DIRECTION_RINGS 80U
#define SC_LARGEST_RING (4 * SC_DIRECTION_RINGS)
#define SC_SEARCH_SPOTS 160U
#define SC_BINS 512U
#define SC_FIRST_TERM 10U
#define SC_LAST_TERM 200U

/* A direction's fourth number is its ring, and a point's its weight. */
typedef struct
{
  float x, y, z, w;
} ScQuad;

typedef struct
{
  float first, second;
} ScFloatPair;

typedef enum
{
  /* For each of the @vectors, which are directions in rings: the points are counted into bins along
   * it, less the ring's mean. The answer is the largest power in the spectrum of that, and its
   * term. */
  SC_LATTICE_SCAN,
  /* For each of the @vectors t, the real and imaginary parts of Σ w · exp (2πi t·q). */
  SC_LATTICE_WAVES,
  /* @rounds for each of the @lattices. */
  SC_LATTICE_REFINE,
} ScLatticeStep;

typedef struct
{
  ScLatticeStep step;

  const ScQuad *points, *vectors;
  uint32_t n_points, n_vectors;
  const uint32_t *ring_starts; /* among the directions, and the end of the last */
  ScFloatPair *answers;

  ScLattice *lattices;
  const ScPlace *places;
  uint32_t n_lattices, n_places, rounds;
  ScRestraints restraints;
} ScLatticeRequest;

SC_SHARED_CODE float
sc_quad_dot (ScQuad a, ScQuad b)
{
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

SC_SHARED_CODE float
sc_nearest_single (float value)
{
  return value + 0x1.8p23F - 0x1.8p23F;
}

SC_SHARED_CODE uint32_t
sc_bin_along (ScQuad direction, ScQuad point)
{
  return (uint32_t) (int32_t) sc_nearest_single (sc_quad_dot (direction, point)) % SC_BINS;
}

/* cos (2π · @turns) within 10⁻⁵, in a form that vectorises. */
SC_SHARED_CODE float
sc_cosine_of_turns (float turns)
{
  const float x = (0.25F - fabsf (turns - sc_nearest_single (turns))) * (float) SC_TAU;
  const float x2 = x * x;

  return x * (1 + x2 * (-1.F / 6 + x2 * (1.F / 120 + x2 * (-1.F / 5040 + x2 * (1.F / 362880)))));
}

/* Where a transform in place leaves term @k. */
SC_SHARED_CODE uint32_t
sc_place_of_term (uint32_t k)
{
  uint32_t place = 0;

  for (uint32_t bit = 1; bit < SC_BINS; bit *= 2)
    place = 2 * place + ((k & bit) != 0);
  return place;
}

SC_SHARED_CODE ScFloatPair
sc_add_wave (ScFloatPair sum, ScQuad vector, ScQuad point)
{
  const float turns = sc_quad_dot (vector, point);

  sum.first += point.w * sc_cosine_of_turns (turns);
  sum.second += point.w * sc_cosine_of_turns (turns - 0.25F);
  return sum;
}

SC_SHARED_CODE ScFloatPair
sc_twiddle (uint32_t k)
{
  const float turns = (float) k / SC_BINS;
  const ScFloatPair twiddle = { sc_cosine_of_turns (turns), sc_cosine_of_turns (turns + 0.25F) };

  return twiddle;
}

/* Of two real lines that were transformed as one complex line, from its terms k and −k. */
SC_SHARED_CODE ScFloatPair
sc_powers_of_pair (ScFloatPair z, ScFloatPair mirror)
{
  const float a = z.first + mirror.first, b = z.second - mirror.second;
  const float c = z.first - mirror.first, d = z.second + mirror.second;
  const ScFloatPair powers = { (a * a + b * b) / 4, (c * c + d * d) / 4 };

  return powers;
}
