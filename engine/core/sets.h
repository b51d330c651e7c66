/* Disjoint sets over an array in which each element starts as its own parent. */
#pragma once

#include <stdint.h>

/* The smallest element of the set. */
static inline uint32_t
sc_sets_root (uint32_t *parents, uint32_t element)
{
  while (parents[element] != element)
    {
      parents[element] = parents[parents[element]];
      element = parents[element];
    }
  return element;
}

static inline void
sc_sets_join (uint32_t *parents, uint32_t a, uint32_t b)
{
  a = sc_sets_root (parents, a);
  b = sc_sets_root (parents, b);
  if (a < b)
    parents[b] = a;
  else
    parents[a] = b;
}
