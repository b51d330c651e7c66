#include "compare/positions.h"

#include "core/nearest.h"
#include "core/number.h"

/* The intensities of a matched spot, in a capped list and in the other. */
typedef struct
{
  double capped, full;
} Pair;

typedef struct
{
  ScComparison *comparison;
  ScPointTree *trees[SC_N_SIDES];
  double reach;    /* squared */
  GArray *chain;   /* of spots of A and B in turn, each the nearest to the one before */
  double *dx, *dy; /* for each pair */
  uint32_t matched;
  bool has_sizes; /* that mean the same on both sides */
  GArray *differences;
  GArray *pairs; /* if one list is capped */
} Matching;

typedef struct
{
  uint32_t spot;
  double distance; /* squared, from the one before */
} Link;

static void
pair_up (Matching *self, const uint32_t *spots)
{
  const ScSpot *a = &self->comparison->results[SC_SIDE_A]->list.spots[spots[SC_SIDE_A]];
  const ScSpot *b = &self->comparison->results[SC_SIDE_B]->list.spots[spots[SC_SIDE_B]];

  const ScMatch match = self->has_sizes && a->pixels > 0 && b->pixels > 0 && a->pixels != b->pixels
                            ? SC_MATCH_CHANGED
                            : SC_MATCH_SAME;

  self->comparison->counts[match]++;
  if (match == SC_MATCH_CHANGED)
    g_array_append_vals (
        self->differences,
        &(ScDifference){
            match, a->x, a->y, { 1, 1 }, { a->pixels, b->pixels }, { a->intensity, b->intensity } },
        1);
  for (ScSideId id = SC_SIDE_A; id < SC_N_SIDES; id++)
    {
      self->comparison->matches[id][spots[id]] = (uint8_t) match;
      sc_point_tree_remove (self->trees[id], spots[id]);
    }
  if (self->pairs != NULL)
    g_array_append_vals (self->pairs,
                         self->comparison->results[SC_SIDE_A]->is_capped
                             ? &(Pair){ a->intensity, b->intensity }
                             : &(Pair){ b->intensity, a->intensity },
                         1);
  self->dx[self->matched] = b->x - a->x;
  self->dy[self->matched++] = b->y - a->y;
}

/* Goes from nearest to nearest, and pairs two spots once neither has a nearer one. That gives what
 * taking all pairs in the order of their distance would, without listing them. */
static void
match_from (Matching *self, uint32_t first)
{
  g_array_append_vals (self->chain, &(Link){ first, self->reach }, 1);
  while (self->chain->len > 0)
    {
      const uint32_t depth = self->chain->len - 1;
      const Link *last = &g_array_index (self->chain, Link, depth);
      const ScSpot *spot = &self->comparison->results[depth % 2]->list.spots[last->spot];
      Link next = { .distance = last->distance };
      uint32_t spots[SC_N_SIDES];

      next.spot =
          sc_point_tree_nearest (self->trees[1 - depth % 2], spot->x, spot->y, &next.distance);
      if (next.spot != SC_NO_POINT)
        {
          g_array_append_val (self->chain, next);
          continue;
        }
      if (depth > 0)
        {
          spots[depth % 2] = last->spot;
          spots[1 - depth % 2] = last[-1].spot;
          pair_up (self, spots);
        }
      g_array_set_size (self->chain, MAX (depth, 1) - 1);
    }
}

static int
by_capped_intensity (const void *left, const void *right)
{
  const Pair *p = left;
  const Pair *q = right;
  const double difference =
      p->capped > 0 && q->capped > 0 ? p->capped - q->capped : p->full - q->full;

  return (difference > 0) - (difference < 0);
}

/* The intensity up to which a spot may have missed a capped list. Two programs measure a spot
 * differently, so the scale comes from the weak end of the spots that both have. */
static double
cap_level (GArray *pairs, const ScSpotList *capped)
{
  double weakest = INFINITY;
  double level = 0;

  for (uint32_t i = 0; i < capped->n_spots; i++)
    weakest = fmin (weakest, capped->spots[i].intensity);
  g_array_sort (pairs, by_capped_intensity);
  for (uint32_t i = 0; i < (pairs->len + 9) / 10; i++)
    {
      const Pair *pair = &g_array_index (pairs, Pair, i);

      /* Without intensities in the list, it ends about where the weakest of its matches is. */
      level = fmax (level, pair->capped > 0 ? pair->full * weakest / pair->capped : pair->full);
    }
  return level;
}

static void
excuse_weak_spots (ScComparison *self, ScSideId side, double level)
{
  const ScSpotList *list = &self->results[side]->list;

  for (uint32_t i = 0; i < list->n_spots; i++)
    if (self->matches[side][i] != SC_MATCH_SAME && list->spots[i].intensity <= level)
      {
        self->matches[side][i] = SC_MATCH_SAME;
        self->excused++;
      }
}

static void
list_unmatched (ScComparison *self, ScSideId side, GArray *differences)
{
  const ScSpotList *list = &self->results[side]->list;

  for (uint32_t i = 0; i < list->n_spots; i++)
    {
      ScDifference lone = { .kind = self->matches[side][i],
                            .x = list->spots[i].x,
                            .y = list->spots[i].y };

      if (lone.kind <= SC_MATCH_CHANGED)
        continue;
      lone.spots[side] = 1;
      lone.pixels[side] = list->spots[i].pixels;
      lone.intensity[side] = list->spots[i].intensity;
      self->counts[lone.kind]++;
      g_array_append_val (differences, lone);
    }
}

void
sc_match_by_position (ScComparison *self, GArray *differences)
{
  const ScSpotList *a = &self->results[SC_SIDE_A]->list;
  const ScSpotList *b = &self->results[SC_SIDE_B]->list;
  const ScResult *listed =
      self->results[self->results[SC_SIDE_B]->strong == NULL ? SC_SIDE_B : SC_SIDE_A];
  const double tolerance = sc_settings_get (&listed->side.settings, "tolerance");
  g_autoptr (ScPointTree) tree_a = sc_point_tree_new (a);
  g_autoptr (ScPointTree) tree_b = sc_point_tree_new (b);
  g_autoptr (GArray) chain = g_array_new (FALSE, FALSE, sizeof (Link));
  g_autofree double *dx = g_new (double, a->n_spots + 1);
  g_autofree double *dy = g_new (double, a->n_spots + 1);
  const ScSideId capped = self->results[SC_SIDE_A]->is_capped ? SC_SIDE_A : SC_SIDE_B;
  g_autoptr (GArray) pairs =
      self->results[capped]->is_capped ? g_array_new (FALSE, FALSE, sizeof (Pair)) : NULL;
  Matching matching = { self,
                        { tree_a, tree_b },
                        nextafter (tolerance * tolerance, INFINITY),
                        chain,
                        dx,
                        dy,
                        0,
                        true,
                        differences,
                        pairs };

  for (ScSideId id = SC_SIDE_A; id < SC_N_SIDES; id++)
    matching.has_sizes &= self->results[id]->strong != NULL || self->results[id]->lists_own_spots;

  for (uint32_t i = 0; i < a->n_spots; i++)
    self->matches[SC_SIDE_A][i] = SC_MATCH_ONLY_A;
  for (uint32_t i = 0; i < b->n_spots; i++)
    self->matches[SC_SIDE_B][i] = SC_MATCH_ONLY_B;
  for (uint32_t i = 0; i < a->n_spots; i++)
    if (self->matches[SC_SIDE_A][i] == SC_MATCH_ONLY_A)
      match_from (&matching, i);

  const uint32_t matched = matching.matched;
  self->offset_x = matched > 0 ? sc_median (dx, matched) : NAN;
  self->offset_y = matched > 0 ? sc_median (dy, matched) : NAN;
  if (pairs != NULL)
    excuse_weak_spots (self, capped == SC_SIDE_A ? SC_SIDE_B : SC_SIDE_A,
                       cap_level (pairs, &self->results[capped]->list));
  list_unmatched (self, SC_SIDE_A, differences);
  list_unmatched (self, SC_SIDE_B, differences);
}
