/* Points in a plane, and three-dimensional vectors. */
#pragma once

#include <math.h>
#include <stdbool.h>

typedef struct
{
  double x, y;
} ScPoint;

typedef struct
{
  double x, y, z;
} ScVector;

static inline ScVector
sc_vector_scale (ScVector v, double factor)
{
  return (ScVector){ v.x * factor, v.y * factor, v.z * factor };
}

/* a + factor · b */
static inline ScVector
sc_vector_add (ScVector a, double factor, ScVector b)
{
  return (ScVector){ a.x + factor * b.x, a.y + factor * b.y, a.z + factor * b.z };
}

static inline double
sc_vector_dot (ScVector a, ScVector b)
{
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline ScVector
sc_vector_cross (ScVector a, ScVector b)
{
  return (ScVector){ a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x };
}

static inline double
sc_vector_length (ScVector v)
{
  return sqrt (sc_vector_dot (v, v));
}

static inline ScVector
sc_vector_unit (ScVector v)
{
  return sc_vector_scale (v, 1 / sc_vector_length (v));
}

/* Right-handed, about @axis of any length. */
static inline ScVector
sc_vector_rotate (ScVector v, ScVector axis, double radians)
{
  const ScVector k = sc_vector_unit (axis);
  const ScVector turned =
      sc_vector_add (sc_vector_scale (v, cos (radians)), sin (radians), sc_vector_cross (k, v));

  return sc_vector_add (turned, sc_vector_dot (k, v) * (1 - cos (radians)), k);
}

static inline bool
sc_vector_equal (ScVector a, ScVector b)
{
  return a.x == b.x && a.y == b.y && a.z == b.z;
}
