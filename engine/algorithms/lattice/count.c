#include "algorithms/lattice/count.h"

/* Turning the spots about the beam keeps rings as rings, which an even spread would not. */
#define TURNS 16U
#define GOLDEN_ANGLE 2.399963
#define FITTED_SPOTS 5.0

ScPlace *
sc_spot_places (const ScGeometry *geometry, const ScSpotList *list)
{
  ScSurface surface;

  if (!sc_geometry_surface (geometry, &surface))
    return NULL;

  ScPlace *places = g_new (ScPlace, list->n_spots + 1);
  const double pixel = sc_vector_length (surface.step_x);

  for (uint32_t i = 0; i < list->n_spots; i++)
    {
      const ScVector mm = sc_surface_position (&surface, list->spots[i].x, list->spots[i].y);

      places[i] = (ScPlace){ { mm.x / pixel, mm.y / pixel, mm.z / pixel } };
    }
  return places;
}

static int
compare_standings (const void *a, const void *b)
{
  const ScSpotStanding *p = a, *q = b;

  if (p->point != q->point)
    return p->point < q->point ? -1 : 1;
  return (p->distance > q->distance) - (p->distance < q->distance);
}

ScSpotStanding *
sc_lattice_standings (const ScLattice *lattice, const ScPlace *places, uint32_t count)
{
  ScSpotStanding *standings = g_new (ScSpotStanding, count + 1);
  ScMatrix bases[TURNS + 1], stars[TURNS + 1];
  double gate[3];
  uint32_t inside = 0;

  for (uint32_t turn = 0; turn <= TURNS; turn++)
    {
      const double c = cos (turn * GOLDEN_ANGLE), s = sin (turn * GOLDEN_ANGLE);

      bases[turn] =
          sc_product (lattice->basis, (ScMatrix){ { { c, -s, 0 }, { s, c, 0 }, { 0, 0, 1 } } });
      stars[turn] = sc_inverse (bases[turn]);
    }
  for (size_t i = 0; i < 3; i++)
    gate[i] = fmax (4 * lattice->sigma[i], 1.5);
  for (uint32_t spot = 0; spot < count; spot++)
    {
      ScSighting seen = sc_lattice_sight (lattice, places[spot]);
      ScSpotStanding standing = {
        spot, .even_chance = MIN (2 * SC_TAU / 3 * gate[0] * gate[1] * gate[2] * seen.density, 1)
      };
      double h[3], residual[3];

      for (size_t i = 0; i < 9; i++)
        seen.axes.m[i / 3][i % 3] *= 1 / gate[i / 3];
      for (uint32_t turn = TURNS + 1; turn-- > 0;)
        {
          standing.turned_chance += standing.is_inside * (1.0 / TURNS);
          standing.is_inside = sc_lattice_nearest (&bases[turn], &stars[turn], &seen, h, residual)
                               && sc_dot3 (residual, residual) < 1;
        }
      standing.distance = sc_length3 (residual);
      for (size_t i = 0; standing.is_inside && i < 3; i++)
        standing.point = standing.point << 21 ^ (uint64_t) (int64_t) (h[i] + 0x1p20);
      standings[standing.is_inside ? inside++ : count - 1 - (spot - inside)] = standing;
    }
  qsort (standings, inside, sizeof *standings, compare_standings);
  return standings;
}

ScLatticeCount
sc_lattice_count (const ScSpotStanding *standings, uint32_t count, const uint8_t *used, uint8_t *on)
{
  ScLatticeCount total = { 0 };
  const ScSpotStanding *last = NULL;
  double even = 0, turned = 0;

  for (const ScSpotStanding *standing = standings; standing < standings + count; standing++)
    {
      if (used != NULL && !used[standing->spot])
        continue;
      total.spots++;
      even += standing->even_chance;
      turned += standing->turned_chance;
      if (!standing->is_inside || (last != NULL && last->point == standing->point))
        continue;
      last = standing;
      total.on++;
      if (on != NULL)
        on[standing->spot] = 1;
    }
  total.chance = fmax (even, turned);
  total.real =
      fmax (total.on - total.chance, 0) / (1 - fmin (total.chance / MAX (total.spots, 1), 0.9));
  return total;
}

ScLatticeCount
sc_lattice_count_spots (const ScLattice *lattice, const ScGeometry *geometry,
                        const ScSpotList *list, uint8_t *on)
{
  g_autofree ScPlace *places = sc_spot_places (geometry, list);

  if (places == NULL)
    return (ScLatticeCount){ .spots = list->n_spots };

  g_autofree ScSpotStanding *standings = sc_lattice_standings (lattice, places, list->n_spots);

  return sc_lattice_count (standings, list->n_spots, NULL, on);
}

double
sc_lattice_score (ScLatticeCount count)
{
  const double n = count.spots - FITTED_SPOTS, k = count.on - FITTED_SPOTS;
  const double c = CLAMP (count.chance / count.spots, 1e-12, 1 - 1e-9);

  if (n <= 0 || k <= n * c)
    return 0;
  return k * log (k / (n * c)) + (k < n ? (n - k) * log ((n - k) / (n * (1 - c))) : 0);
}
