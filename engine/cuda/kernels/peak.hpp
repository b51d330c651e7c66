/* The first largest of many numbers, and interpolating a window along one axis. */
#pragma once

#include "cuda/kernels/lanes.hpp"

#include <cfloat>
#include <cstring>

constexpr uint32_t NUMBERS_AN_ITEM = 32;

struct Top
{
  int64_t key;
  uint32_t index;
};

/* Keys order as their numbers do. */
SC_DEVICE int64_t
key_of (double value)
{
  const double unsigned_zero = value + 0.0;
  int64_t bits = 0;

  memcpy (&bits, &unsigned_zero, sizeof bits);
  return bits < 0 ? bits ^ INT64_MAX : bits;
}

/* Launched twice: for the largest, and then for its first place. Item i takes every @items'th
 * number. */
template <typename Number> struct FindTop
{
  const Number *numbers;
  uint32_t count, items;
  bool wants_place;
  Top *top;

  SC_DEVICE void
  operator() (uint32_t item) const
  {
    Top own = { INT64_MIN, UINT32_MAX };

    for (uint32_t i = item; i < count; i += items)
      if (fabs (static_cast<double> (numbers[i])) <= DBL_MAX && key_of (numbers[i]) > own.key)
        own = { key_of (numbers[i]), i };
    if (!wants_place)
      atomic_max (&top->key, own.key);
    else if (own.key == top->key)
      atomic_min (&top->index, own.index);
  }
};

/* [outer][taps][inner] becomes [outer][points][inner]. One item an output. */
struct Contract
{
  const double *from, *weights;
  uint32_t taps, points, inner;
  double *to;

  SC_DEVICE void
  operator() (uint32_t item) const
  {
    const double *samples = from + item / inner / points * taps * inner + item % inner;
    const double *row = weights + item / inner % points * taps;
    double sum = 0;

    for (uint32_t j = 0; j < taps; j++)
      sum += row[j] * samples[j * inner];
    to[item] = sum;
  }
};
