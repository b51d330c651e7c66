#include "run/lattice/candidates.h"

#include "algorithms/lattice/cell.h"

#define FREE_AXES 20U
#define BEST_TRIPLES 40U
#define SPUN_AXES 8U
#define SPINS 360U
#define CELL_SLACK 0.08

typedef struct
{
  double score;
  ScMatrix basis;
} Candidate;

/* Keeps the BEST_TRIPLES in order. */
static void
rank (const ScSearch *search, const ScCandidateAxis *const *axes, GArray *ranked)
{
  Candidate candidate = { 0 };
  float sums[4] = { 0 };
  guint place = ranked->len;

  for (uint32_t n = 0; n < search->count; n++)
    sums[n % 4] += axes[0]->weights[n] * axes[1]->weights[n] * axes[2]->weights[n];
  candidate.score = sums[0] + sums[1] + sums[2] + sums[3];
  for (size_t i = 0; i < 3; i++)
    memcpy (candidate.basis.m[i], axes[i]->t, sizeof axes[i]->t);
  while (place > 0 && g_array_index (ranked, Candidate, place - 1).score < candidate.score)
    place--;
  if (candidate.score > 0 && place < BEST_TRIPLES)
    g_array_insert_val (ranked, place, candidate);
  g_array_set_size (ranked, MIN (ranked->len, BEST_TRIPLES));
}

static bool
is_flat (const double *a, const double *b, const double *c)
{
  double across[3];

  sc_cross3 (b, c, across);
  return !(fabs (sc_dot3 (a, across))
           > 0.15 * sqrt (sc_dot3 (a, a) * sc_dot3 (b, b) * sc_dot3 (c, c)));
}

static bool
search_freely (const ScSearch *search, GArray *ranked, GError **error)
{
  ScCandidateAxis axes[SC_PEAK_VECTORS];
  uint32_t count = 0;

  if (!sc_search_axes (search, 0, axes, &count, error))
    return false;
  /* Along such a vector all spots are in one plane, whatever the lattice. */
  for (uint32_t i = 0; i < count; i++)
    if (!(sc_search_spread (search, axes[i].t) > 0.7))
      axes[i].score = 0;
  count = sc_search_keep_distinct (search, axes, count, FREE_AXES, 0.3);
  for (const ScCandidateAxis *a = axes; a < axes + count; a++)
    for (const ScCandidateAxis *b = a + 1; b < axes + count; b++)
      for (const ScCandidateAxis *c = b + 1; c < axes + count; c++)
        if (!is_flat (a->t, b->t, c->t))
          rank (search, (const ScCandidateAxis *[]){ a, b, c }, ranked);
  return true;
}

/* Orthonormal rows, of which the first is along @t. */
static ScMatrix
frame_along (const double *t)
{
  const size_t least = fabs (t[0]) < fabs (t[1]) ? 0 : 1;
  double other[3] = { 0 };
  ScMatrix frame;

  other[fabs (t[least]) < fabs (t[2]) ? least : 2] = 1;
  memcpy (frame.m[0], t, sizeof frame.m[0]);
  sc_cross3 (t, other, frame.m[1]);
  sc_cross3 (t, frame.m[1], frame.m[2]);
  for (size_t i = 0; i < 3; i++)
    {
      const double length = sc_length3 (frame.m[i]);

      for (size_t j = 0; j < 3; j++)
        frame.m[i][j] /= length;
    }
  return frame;
}

/* Lays the cell's axis @fixed along @axis, and spins the cell about that. */
static bool
spin (const ScSearch *search, const ScMatrix *cell, uint32_t fixed, const ScCandidateAxis *axis,
      GArray *ranked, GError **error)
{
  const ScMatrix upright = sc_product (*cell, sc_transposed (frame_along (cell->m[fixed])));
  const ScMatrix frame = frame_along (axis->t);
  ScQuad vectors[SPINS][2];
  ScFloatPair sums[SPINS][2];
  ScCandidateAxis axes[3];
  ScMatrix basis;
  uint32_t best = 0;
  float most = -1;

  for (uint32_t step = 0; step < SPINS; step++)
    {
      const double c = cos (SC_TAU * step / SPINS), s = sin (SC_TAU * step / SPINS);
      const ScMatrix spun = sc_product (
          sc_product (upright, (ScMatrix){ { { 1, 0, 0 }, { 0, c, s }, { 0, -s, c } } }), frame);

      for (uint32_t i = 0; i < 2; i++)
        {
          const double *t = spun.m[(fixed + 1 + i) % 3];

          vectors[step][i] = (ScQuad){ (float) t[0], (float) t[1], (float) t[2], 0 };
        }
    }
  if (!sc_search_waves (search, (ScQuad *) vectors, 2 * SPINS, axis->weights, (ScFloatPair *) sums,
                        error))
    return false;
  for (uint32_t step = 0; step < SPINS; step++)
    {
      const float value = hypotf (sums[step][0].first, sums[step][0].second)
                          + hypotf (sums[step][1].first, sums[step][1].second);

      best = value > most ? step : best;
      most = MAX (most, value);
    }
  axes[fixed] = *axis;
  for (uint32_t i = 0; i < 2; i++)
    {
      ScCandidateAxis *other = &axes[(fixed + 1 + i) % 3];

      *other =
          (ScCandidateAxis){ .t = { vectors[best][i].x, vectors[best][i].y, vectors[best][i].z } };
      sc_search_polish (search, other, axis->weights);
    }
  for (size_t i = 0; i < 3; i++)
    memcpy (basis.m[i], axes[i].t, sizeof axes[i].t);
  if (sc_cell_resembles (basis, *cell, CELL_SLACK))
    rank (search, (const ScCandidateAxis *[]){ &axes[0], &axes[1], &axes[2] }, ranked);
  return true;
}

static bool
search_along (const ScSearch *search, const ScMatrix *cell, uint32_t fixed, GArray *ranked,
              GError **error)
{
  const double length = sc_length3 (cell->m[fixed]);
  ScCandidateAxis axes[SC_PEAK_VECTORS];
  uint32_t count = 0, near = 0;

  if (!sc_search_axes (search, length, axes, &count, error))
    return false;
  for (uint32_t i = 0; i < count; i++)
    if (fabs (sc_length3 (axes[i].t) / length - 1) < CELL_SLACK)
      axes[near++] = axes[i];
  count = sc_search_keep_distinct (search, axes, near, SPUN_AXES, 0.15);
  for (uint32_t i = 0; i < 2 * count; i++)
    {
      if (!spin (search, cell, fixed, &axes[i / 2], ranked, error))
        return false;
      for (size_t j = 0; j < 3; j++)
        axes[i / 2].t[j] *= -1;
    }
  return true;
}

/* Whether swapping an axis with the one before it leaves the cell's shape. */
static bool
repeats_axis (const ScMatrix *cell, uint32_t axis)
{
  ScMatrix swapped = *cell;

  if (axis == 0)
    return false;
  memcpy (swapped.m[axis], cell->m[axis - 1], sizeof cell->m[0]);
  memcpy (swapped.m[axis - 1], cell->m[axis], sizeof cell->m[0]);
  return sc_cell_resembles (swapped, *cell, 0.002);
}

bool
sc_search_bases (const ScSearch *search, const ScMatrix *cell, ScMatrix *bases, uint32_t *count,
                 GError **error)
{
  g_autoptr (GArray) ranked = g_array_new (FALSE, FALSE, sizeof (Candidate));

  if (cell == NULL && !search_freely (search, ranked, error))
    return false;
  for (uint32_t axis = 0; cell != NULL && axis < 3; axis++)
    if (!repeats_axis (cell, axis) && !search_along (search, cell, axis, ranked, error))
      return false;
  *count = 0;
  for (guint i = 0; i < ranked->len && *count < SC_CANDIDATES; i++)
    {
      const ScMatrix found = g_array_index (ranked, Candidate, i).basis;
      bool is_new = true;

      bases[*count] = cell != NULL ? found : sc_cell_reduce (found);
      for (uint32_t j = 0; j < *count; j++)
        is_new = is_new && sc_cell_multiple (bases[*count], bases[j]) != 1;
      *count += is_new;
    }
  return true;
}
