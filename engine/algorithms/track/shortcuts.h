/* What the tuned engine and the kernels do instead of the definition's plain loops, with the same
 * outcome. */
#pragma once

#include "algorithms/track/rule.h"

/* A middle's sorted tops. */
typedef struct
{
  const ScDoublet *items;
  uint32_t count, falling; /* the second counts those whose cot is below 0 */
  float most_error, most_inverse_length, most_cot;
} ScTops;

/* How many tops have a cot below @cot; none for NAN. */
SC_SHARED_CODE uint32_t
sc_tops_below (const ScTops *tops, float cot)
{
  uint32_t low = 0;

  for (uint32_t high = tops->count; low < high;)
    {
      const uint32_t middle = (low + high) / 2;

      if (tops->items[middle].cot < cot)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

SC_SHARED_CODE ScTops
sc_tops (const ScSeedCuts *cuts, const ScDoublet *items, uint32_t count)
{
  ScTops tops = { items, count, 0, 0, 0, 0 };

  tops.falling = sc_tops_below (&tops, 0);
  for (uint32_t i = 0; !cuts->has_window && i < count; i++)
    {
      tops.most_error = fmaxf (tops.most_error, items[i].error);
      tops.most_inverse_length = fmaxf (tops.most_inverse_length, items[i].inverse_length);
      tops.most_cot = fmaxf (tops.most_cot, fabsf (items[i].cot));
    }
  return tops;
}

/* The tops that can matter to a bottom. Those of the other sign neither pass nor move the window.
 * Without a window, nor do those beyond the widest tolerance on slopes that any top has. */
SC_SHARED_CODE ScPlaces
sc_tops_to_try (const ScSeedCuts *cuts, const ScGridPoint *middle, const ScDoublet *bottom,
                const ScTops *tops, uint32_t start)
{
  ScPlaces places = { bottom->cot < 0 || start > tops->falling ? start : tops->falling,
                      bottom->cot < 0 ? tops->falling : tops->count };

  if (cuts->has_window)
    return places;

  const float shared = 2 * (fabsf (bottom->cot) * tops->most_cot * middle->var_r + middle->var_z)
                       * bottom->inverse_length * tops->most_inverse_length;
  const float reach = 1.001F
                          * sqrtf (tops->most_error + bottom->error + shared
                                   + cuts->scatter_at_min_pt * (1 + bottom->cot * bottom->cot))
                      + 1e-5F * (1 + fabsf (bottom->cot));

  if (reach < INFINITY)
    {
      places.begin = sc_tops_below (tops, bottom->cot - reach);
      places.end = sc_tops_below (tops, bottom->cot + reach);
    }
  return places;
}

/* Puts @seed among a middle's @count best. Returns how many there then are. */
SC_SHARED_CODE uint32_t
sc_rank_seed (ScSeed *best, uint32_t count, uint32_t ranks, const ScSeed *seed)
{
  uint32_t place = count;

  for (; place > 0 && sc_seed_outranks (seed, &best[place - 1]); place--)
    if (place < ranks)
      best[place] = best[place - 1];
  if (place < ranks)
    best[place] = *seed;
  return count < ranks ? count + 1 : count;
}

/* Confirmers are counted without sorting: the first is the least by curvature and index, and a
 * second is any other that lies far enough from that one. Start with a curvature of +∞. */
typedef struct
{
  float curvature, r;
  uint32_t index;
} ScConfirmer;

SC_SHARED_CODE void
sc_offer_confirmer (ScConfirmer *first, float curvature, const ScDoublet *top)
{
  const ScConfirmer offered = { curvature, top->r, top->index };

  if (curvature < first->curvature || (curvature == first->curvature && top->index < first->index))
    *first = offered;
}
