#include "run/lattice/attempt.h"

#include "algorithms/lattice/cell.h"
#include "run/lattice/candidates.h"

#define POOL_SPOTS 400U
#define FIT_SPOTS 1000U
#define ROUNDS 6U
#define LEAST_SCORE 40

typedef struct
{
  ScSearch search;
  ScPlace near[SC_SEARCH_SPOTS]; /* the search spots' places */
  double wavelength;
  const ScMatrix *cell;
} Attempt;

/* Nearer to the beam first. */
static int
compare_angles (const void *a, const void *b)
{
  const double p = ((const double *) a)[3], q = ((const double *) b)[3];

  return (p < q) - (p > q);
}

static void
choose_search_spots (Attempt *attempt, const ScPlace *places, uint32_t count)
{
  double pool[POOL_SPOTS][4]; /* a place, and the cosine of its angle */

  for (uint32_t i = 0; i < count; i++)
    {
      memcpy (pool[i], &places[i], sizeof *places);
      pool[i][3] = pool[i][2] / sc_length3 (pool[i]);
    }
  qsort (pool, count, sizeof *pool, compare_angles);
  attempt->search.count = MIN (count, SC_SEARCH_SPOTS);
  for (uint32_t i = 0; i < attempt->search.count; i++)
    {
      memcpy (&attempt->near[i], pool[i], sizeof *places);
      for (size_t j = 0; j < 3; j++)
        attempt->search.q[i][j] =
            (pool[i][j] / sc_length3 (pool[i]) - (j == 2)) / attempt->wavelength;
    }
  sc_search_prepare (&attempt->search);
}

static double
mean_distance (const ScPlace *places, uint32_t count)
{
  double sum = 0;

  for (uint32_t i = 0; i < count; i++)
    sum += fabs (places[i].p[2]);
  return sum / count;
}

/* The beam starts with the smallest shift that explains the three axes' phases. */
static ScLattice
start (const Attempt *attempt, ScMatrix basis)
{
  const ScSearch *search = &attempt->search;
  const double pixel = 1 / (attempt->wavelength * mean_distance (attempt->near, search->count));
  const double spacing = 1 / cbrt (fabs (sc_determinant (basis))) / pixel;
  ScLattice lattice = { basis,
                        sc_inverse (basis),
                        attempt->wavelength,
                        .sigma = { spacing / 20, spacing / 20, spacing / 20 },
                        .widest = 0.15 * spacing,
                        .share = 0.5 };
  double phases[3];
  double least = INFINITY;

  for (size_t i = 0; i < 3; i++)
    phases[i] = sc_search_phase (search, basis.m[i], NULL);
  for (int32_t slip = 0; slip < 27; slip++)
    {
      const int32_t whole[3] = { slip % 3 - 1, slip / 3 % 3 - 1, slip / 9 - 1 };
      const double cycles[3] = { phases[0] + whole[0], phases[1] + whole[1], phases[2] + whole[2] };
      const double shift[3] = { sc_dot3 (lattice.star.m[0], cycles),
                                sc_dot3 (lattice.star.m[1], cycles),
                                3 * sc_dot3 (lattice.star.m[2], cycles) };

      if (sc_length3 (shift) < least)
        {
          least = sc_length3 (shift);
          lattice.fix[0] = -shift[0] / pixel;
          lattice.fix[1] = -shift[1] / pixel;
        }
    }
  for (uint32_t i = 0; i < search->count; i++)
    lattice.q2 += sc_dot3 (search->q[i], search->q[i]) / search->count;
  return lattice;
}

static bool
refine (const Attempt *attempt, ScLattice *lattices, uint32_t n_lattices, const ScPlace *places,
        uint32_t count, GError **error)
{
  const ScLatticeRequest request = {
    SC_LATTICE_REFINE,
    .lattices = lattices,
    .places = places,
    .n_lattices = n_lattices,
    .n_places = count,
    .rounds = ROUNDS,
    .restraints = { attempt->cell != NULL ? *attempt->cell : lattices->basis, attempt->cell != NULL,
                    places != attempt->near, mean_distance (places, count) },
  };

  return n_lattices == 0
         || sc_runner_execute (attempt->search.runner,
                               &(ScWork){ SC_WORK_LATTICE, .lattice = &request }, error);
}

typedef struct
{
  uint32_t prime, v[3];
  uint32_t obeying;
} Rule;

/* Improves on @best with the rules v·h ≡ 0 modulo @prime, whose first factor other than 0 is 1. */
static void
try_rules (int32_t (*indexes)[3], uint32_t count, uint32_t prime, Rule *best)
{
  uint8_t rests[SC_SEARCH_SPOTS][3];
  uint8_t divides[128] = { 0 };

  for (uint32_t i = 0; i < sizeof divides; i += prime)
    divides[i] = 1;
  for (uint32_t i = 0; i < 3 * count; i++)
    rests[i / 3][i % 3] = (uint8_t) ((uint32_t) (indexes[i / 3][i % 3] + 210 * 10000) % prime);
  for (uint32_t code = 1; code < 2 * prime * prime; code++)
    {
      Rule rule = { prime, { code / prime / prime, code / prime % prime, code % prime }, count };

      if (rule.v[0] == 0 && (rule.v[1] != 0 ? rule.v[1] : rule.v[2]) != 1)
        continue;
      for (uint32_t i = 0; i < count && rule.obeying > best->obeying; i++)
        rule.obeying -=
            !divides[rule.v[0] * rests[i][0] + rule.v[1] * rests[i][1] + rule.v[2] * rests[i][2]];
      if (rule.obeying > best->obeying)
        *best = rule;
    }
}

/* Divides the cell if 85% of its spots obey one rule of absence. */
static bool
divide (const Attempt *attempt, ScLattice *lattice)
{
  int32_t indexes[SC_SEARCH_SPOTS][3];
  uint32_t count = 0;

  for (uint32_t i = 0; i < attempt->search.count; i++)
    {
      const ScSighting seen = sc_lattice_sight (lattice, attempt->near[i]);
      double h[3], residual[3];

      if (sc_lattice_odds (lattice, &seen, h, residual) > 1 && sc_dot3 (h, h) < 1e12)
        memcpy (indexes[count++], (int32_t[]){ (int32_t) h[0], (int32_t) h[1], (int32_t) h[2] },
                sizeof *indexes);
    }

  Rule best = { .obeying = count * 85 / 100 };

  for (const uint32_t *prime = (const uint32_t[]){ 2, 3, 5, 7, 0 }; *prime != 0; prime++)
    try_rules (indexes, count, *prime, &best);
  if (count < 8 || best.prime == 0)
    return false;

  ScMatrix change = { { { 1, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 } } };
  const size_t row = best.v[0] != 0 ? 0 : 1 + (best.v[1] == 0);

  for (size_t i = 0; i < 3; i++)
    change.m[row][i] = (double) best.v[i] / best.prime;
  lattice->basis = sc_cell_reduce (sc_product (change, lattice->basis));
  lattice->star = sc_inverse (lattice->basis);
  return true;
}

/* Starts those that were too large afresh. */
static bool
divide_cells (const Attempt *attempt, ScLattice *lattices, uint32_t count, GError **error)
{
  uint32_t divided = 0;

  for (uint32_t i = 0; i < count; i++)
    {
      ScLattice lattice = lattices[i];
      uint32_t times = 0;

      while (!lattice.is_lost && times < ROUNDS && divide (attempt, &lattice))
        times++;
      if (times == 0)
        continue;
      lattices[i] = lattices[divided];
      lattices[divided++] = start (attempt, lattice.basis);
    }
  return refine (attempt, lattices, divided, attempt->near, attempt->search.count, error);
}

static ScLattice *
likeliest (ScLattice *lattices, uint32_t n_lattices, const ScPlace *places, uint32_t count)
{
  ScLattice *best = NULL;
  double most = -INFINITY;

  for (ScLattice *lattice = lattices; lattice < lattices + n_lattices; lattice++)
    {
      double likelihood = 0;

      for (uint32_t i = 0; i < count && !lattice->is_lost; i++)
        {
          const ScSighting seen = sc_lattice_sight (lattice, places[i]);
          double h[3], residual[3];

          likelihood +=
              log ((1 + sc_lattice_odds (lattice, &seen, h, residual)) * (1 - lattice->share));
        }
      if (!lattice->is_lost && likelihood > most)
        {
          most = likelihood;
          best = lattice;
        }
    }
  return best;
}

/* Spots along one line, such as a module's edge, fit many lattices. */
static bool
is_spread_out (const ScPlace *places, const uint8_t *on, uint32_t count)
{
  double n = 0, x = 0, y = 0, xx = 0, xy = 0, yy = 0;

  for (uint32_t i = 0; i < count; i++)
    if (on[i])
      {
        const double *p = places[i].p;

        n++;
        x += p[0];
        y += p[1];
        xx += p[0] * p[0];
        xy += p[0] * p[1];
        yy += p[1] * p[1];
      }
  xx -= x * x / n;
  xy -= x * y / n;
  yy -= y * y / n;

  const double gap = hypot (xx - yy, 2 * xy);

  return xx + yy - gap > 0.01 * (xx + yy + gap);
}

bool
sc_attempt_lattice (ScRunner *runner, const ScPlace *places, uint32_t count, double wavelength,
                    const ScMatrix *cell, ScCrystal *crystal, GError **error)
{
  Attempt attempt = { .search.runner = runner, .wavelength = wavelength, .cell = cell };
  const uint32_t pool = MIN (count, POOL_SPOTS);
  ScMatrix bases[SC_CANDIDATES];
  ScLattice lattices[SC_CANDIDATES];
  uint32_t n_lattices = 0;

  *crystal = (ScCrystal){ .count.spots = count };
  choose_search_spots (&attempt, places, pool);
  if (!sc_search_bases (&attempt.search, cell, bases, &n_lattices, error))
    return false;
  for (uint32_t i = 0; i < n_lattices; i++)
    lattices[i] = start (&attempt, bases[i]);
  if (!refine (&attempt, lattices, n_lattices, attempt.near, attempt.search.count, error)
      || (cell == NULL && !divide_cells (&attempt, lattices, n_lattices, error))
      || !refine (&attempt, lattices, n_lattices, places, pool, error))
    return false;

  ScLattice *best = likeliest (lattices, n_lattices, places, pool);

  if (best == NULL)
    return true;
  if (!refine (&attempt, best, 1, places, MIN (count, FIT_SPOTS), error))
    return false;
  best->basis = cell != NULL ? best->basis : sc_cell_reduce (best->basis);
  best->star = sc_inverse (best->basis);

  g_autofree ScSpotStanding *standings = sc_lattice_standings (best, places, count);
  g_autofree uint8_t *on = g_malloc0 (count);

  crystal->lattice = *best;
  crystal->count = sc_lattice_count (standings, count, NULL, on);
  crystal->score = sc_lattice_score (crystal->count);
  crystal->is_indexed = crystal->score >= LEAST_SCORE && is_spread_out (places, on, count)
                        && (cell == NULL || sc_cell_resembles (best->basis, *cell, 0.05));
  return true;
}
