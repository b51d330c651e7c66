/* The cuts of triplet seeding, as docs/tracks.md defines them. Engines agree bit for bit only
 * because all take them from here, in binary32 and in this order. Kernels include this too. */
#pragma once

#include "core/pixel.h"

#include <math.h>
#include <string.h>

#define SC_NO_CELL UINT32_MAX
#define SC_CONFIRMING_CURVATURE 3e-5F
#define SC_CONFIRMING_GAP 5.0F
#define SC_CONFIRMER_WEIGHT 200.0F
#define SC_EXPERIMENT_RANKS 5U

typedef struct
{
  float delta_r_min, delta_r_max, collision_z, cot_theta_max, impact_max;
  float momentum_a_mm, twice_max_pt, least_diameter_squared;
  float scatter_at_min_pt, scatter_a_curvature, scatter_at_max_pt;
  uint32_t ranks, most_seeds;              /* of a middle: the triplets to look at, and to keep */
  uint32_t most_pairs, most_confirmations; /* likewise: its limits of work */
  bool has_window, has_experiment_cuts;
} ScSeedCuts;

/* About the beam. */
typedef struct
{
  float x, y, z, r, var_r, var_z;
  uint32_t cell;
} ScGridPoint;

/* Cell φ · z_bins + z has places [starts[cell], starts[cell + 1]) of @r, @z and @indexes. Indexes
 * are those of the event's points, and of @points. */
typedef struct
{
  ScSeedCuts cuts;
  const ScGridPoint *points;
  const float *r, *z;
  const uint32_t *indexes, *starts, *middles;
  uint32_t n_points, n_places, n_middles, phi_bins, z_bins;
} ScSeedTask;

typedef struct
{
  uint32_t bottom, middle, top;
  float weight, z_origin;
} ScSeed;

typedef struct
{
  uint32_t bottoms, tops, triplets, seeds;
} ScMiddleWork;

/* A bottom or a top as its middle sees it, where circles through the middle are lines in (u, v). */
typedef struct
{
  float cot, inverse_length, error, u, v, r;
  uint32_t index;
} ScDoublet;

/* The first cut that a candidate fails. */
typedef enum
{
  SC_CUT_NONE,
  SC_CUT_DELTA_R,
  SC_CUT_COLLISION,
  SC_CUT_COT_THETA,
  SC_CUT_SIGN,
  SC_CUT_SLOPE,
  SC_CUT_SAME_U,
  SC_CUT_PT,
  SC_CUT_MEASURED_SLOPE,
  SC_CUT_IMPACT,
} ScSeedCut;

typedef struct
{
  float curvature, impact;
} ScTriplet;

typedef struct
{
  uint32_t begin, end;
} ScPlaces;

/* A neighbourhood is up to three runs of places. */
SC_SHARED_CODE ScPlaces
sc_neighbours (const ScSeedTask *task, uint32_t cell, uint32_t run)
{
  const uint32_t z = cell % task->z_bins;
  const uint32_t row =
      (cell / task->z_bins + task->phi_bins - 1 + run) % task->phi_bins * task->z_bins;
  const ScPlaces places = { task->starts[row + z - (z > 0)],
                            task->starts[row + z + 1 + (z + 1 < task->z_bins)] };
  const ScPlaces none = { 0, 0 };

  return run < task->phi_bins ? places : none;
}

SC_SHARED_CODE ScSeedCut
sc_doublet_cut (const ScSeedCuts *cuts, const ScGridPoint *middle, float r, float z, bool is_top)
{
  const float dr = is_top ? r - middle->r : middle->r - r;
  const float dz = is_top ? z - middle->z : middle->z - z;

  return dr < cuts->delta_r_min || dr > cuts->delta_r_max                   ? SC_CUT_DELTA_R
         : fabsf (middle->z * dr - middle->r * dz) > cuts->collision_z * dr ? SC_CUT_COLLISION
         : fabsf (dz) > cuts->cot_theta_max * dr                            ? SC_CUT_COT_THETA
                                                                            : SC_CUT_NONE;
}

SC_SHARED_CODE ScDoublet
sc_doublet (const ScGridPoint *middle, const ScGridPoint *other, uint32_t index, bool is_top)
{
  const float c = middle->x * (1 / middle->r);
  const float s = middle->y * (1 / middle->r);
  const float dx = other->x - middle->x;
  const float dy = other->y - middle->y;
  const float j = 1 / (dx * dx + dy * dy);
  const float i = sqrtf (j);
  const float cot = (is_top ? other->z - middle->z : middle->z - other->z) * i;
  const ScDoublet doublet = {
    cot,
    i,
    ((middle->var_z + other->var_z) + cot * cot * (middle->var_r + other->var_r)) * j,
    (dx * c + dy * s) * j,
    (dy * c - dx * s) * j,
    other->r,
    index
  };

  return doublet;
}

/* Keys order as doublets are sorted: by slope, and then by index. */
SC_SHARED_CODE uint64_t
sc_doublet_key (float cot, uint32_t index)
{
  const float without_minus_zero = cot + 0.0F;
  uint32_t bits = 0;

  memcpy (&bits, &without_minus_zero, sizeof bits);
  return (uint64_t) (bits >> 31 ? ~bits : bits | 1U << 31) << 32 | index;
}

SC_SHARED_CODE ScSeedCut
sc_triplet_cut (const ScSeedCuts *cuts, const ScGridPoint *middle, const ScDoublet *bottom,
                const ScDoublet *top, ScTriplet *triplet)
{
  const float k = 1 + bottom->cot * bottom->cot;
  const float g = bottom->cot * top->cot;
  const float e =
      (top->error + bottom->error)
      + 2 * (g * middle->var_r + middle->var_z) * bottom->inverse_length * top->inverse_length;
  const float d = bottom->cot - top->cot;

  if (g <= 0)
    return SC_CUT_SIGN;
  if (d * d > e + cuts->scatter_at_min_pt * k)
    return SC_CUT_SLOPE;
  if (top->u - bottom->u == 0)
    return SC_CUT_SAME_U;

  const float a = (top->v - bottom->v) / (top->u - bottom->u);
  const float s2 = 1 + a * a;
  const float b = bottom->v - a * bottom->u;
  const float b2 = b * b;

  if (s2 < b2 * cuts->least_diameter_squared)
    return SC_CUT_PT;
  if (d * d > e
                  + (b2 == 0 || cuts->momentum_a_mm * sqrtf (s2 / b2) > cuts->twice_max_pt
                         ? cuts->scatter_at_max_pt * k
                         : b2 / s2 * (k * cuts->scatter_a_curvature)))
    return SC_CUT_MEASURED_SLOPE;
  triplet->impact = fabsf ((a - b * middle->r) * middle->r);
  triplet->curvature = b / sqrtf (s2);
  return triplet->impact <= cuts->impact_max ? SC_CUT_NONE : SC_CUT_IMPACT;
}

/* What a failed slope does to the window at @position. Returns whether this bottom's scan goes on.
 */
SC_SHARED_CODE bool
sc_move_window (ScSeedCut cut, const ScDoublet *bottom, const ScDoublet *top, uint32_t position,
                uint32_t *start)
{
  if (cut != SC_CUT_SLOPE && cut != SC_CUT_MEASURED_SLOPE)
    return true;
  if (bottom->cot - top->cot < 0)
    return false;
  *start = position + (cut == SC_CUT_SLOPE);
  return true;
}

SC_SHARED_CODE bool
sc_may_confirm (float curvature, float r, float other_curvature, float other_r)
{
  return other_curvature >= curvature - SC_CONFIRMING_CURVATURE
         && other_curvature <= curvature + SC_CONFIRMING_CURVATURE
         && fabsf (r - other_r) >= SC_CONFIRMING_GAP;
}

/* Returns false if the experiment's cuts discard it. */
SC_SHARED_CODE bool
sc_weigh (const ScSeedCuts *cuts, float impact, uint32_t confirmers, float bottom_r, float top_r,
          float *weight)
{
  *weight = -impact;
  for (uint32_t i = 0; i < confirmers; i++)
    *weight += SC_CONFIRMER_WEIGHT;
  if (cuts->has_experiment_cuts && (top_r < 150 || bottom_r > 150))
    *weight += top_r < 150 ? 200.0F : 400.0F;
  return !(cuts->has_experiment_cuts && bottom_r > 150 && *weight < 380);
}

SC_SHARED_CODE bool
sc_seed_outranks (const ScSeed *a, const ScSeed *b)
{
  return a->weight != b->weight   ? a->weight > b->weight
         : a->bottom != b->bottom ? a->bottom < b->bottom
                                  : a->top < b->top;
}

SC_SHARED_CODE bool
sc_rank_is_kept (const ScSeedTask *task, const ScSeed *seed, uint32_t rank)
{
  return !task->cuts.has_experiment_cuts || rank == 0 || seed->weight > 200
         || task->points[seed->bottom].r > 43;
}

/* Keeps those of a middle's @count best that pass, in their order. Returns how many. */
SC_SHARED_CODE uint32_t
sc_select_seeds (const ScSeedTask *task, ScSeed *ranked, uint32_t count)
{
  uint32_t kept = 0;

  for (uint32_t rank = 0; rank < count && rank < task->cuts.ranks && kept < task->cuts.most_seeds;
       rank++)
    if (sc_rank_is_kept (task, &ranked[rank], rank))
      ranked[kept++] = ranked[rank];
  return kept;
}
