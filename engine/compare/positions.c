#include "compare/positions.h"

#include "core/number.h"

/* Bounds the work where many spots lie on one place. */
#define MAX_PARTNERS 32

typedef struct
{
  double key;
  uint32_t a, b;
} Pair;

static int
by_key (const void *left, const void *right)
{
  const Pair *p = left;
  const Pair *q = right;

  return p->key != q->key ? (p->key > q->key) - (p->key < q->key)
         : p->a != q->a   ? (p->a > q->a) - (p->a < q->a)
                          : (p->b > q->b) - (p->b < q->b);
}

static GArray *
close_pairs (const ScSpotList *a, const ScSpotList *b, double tolerance)
{
  GArray *pairs = g_array_new (FALSE, FALSE, sizeof (Pair));
  g_autofree Pair *by_y = g_new (Pair, b->n_spots + 1);

  for (uint32_t j = 0; j < b->n_spots; j++)
    by_y[j] = (Pair){ b->spots[j].y, 0, j };
  qsort (by_y, b->n_spots, sizeof *by_y, by_key);
  for (uint32_t i = 0; i < a->n_spots; i++)
    {
      const ScSpot *spot = &a->spots[i];
      const uint32_t most = pairs->len + MAX_PARTNERS;
      uint32_t j = 0;

      for (uint32_t high = b->n_spots; j < high;)
        if (by_y[(j + high) / 2].key < spot->y - tolerance)
          j = (j + high) / 2 + 1;
        else
          high = (j + high) / 2;
      for (; j < b->n_spots && by_y[j].key <= spot->y + tolerance && pairs->len < most; j++)
        {
          const double dx = b->spots[by_y[j].b].x - spot->x;
          const double dy = by_y[j].key - spot->y;
          const Pair pair = { dx * dx + dy * dy, i, by_y[j].b };

          if (pair.key <= tolerance * tolerance)
            g_array_append_val (pairs, pair);
        }
    }
  g_array_sort (pairs, by_key);
  return pairs;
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

      if (lone.kind == SC_MATCH_SAME)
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
  g_autoptr (GArray) pairs =
      close_pairs (a, b, sc_settings_get (&listed->side.settings, "tolerance"));
  g_autofree double *dx = g_new (double, a->n_spots + 1);
  g_autofree double *dy = g_new (double, a->n_spots + 1);
  uint32_t matched = 0;

  for (uint32_t i = 0; i < a->n_spots; i++)
    self->matches[SC_SIDE_A][i] = SC_MATCH_ONLY_A;
  for (uint32_t i = 0; i < b->n_spots; i++)
    self->matches[SC_SIDE_B][i] = SC_MATCH_ONLY_B;
  for (uint32_t i = 0; i < pairs->len; i++)
    {
      const Pair pair = g_array_index (pairs, Pair, i);

      if (self->matches[SC_SIDE_A][pair.a] == SC_MATCH_SAME
          || self->matches[SC_SIDE_B][pair.b] == SC_MATCH_SAME)
        continue;
      self->matches[SC_SIDE_A][pair.a] = self->matches[SC_SIDE_B][pair.b] = SC_MATCH_SAME;
      dx[matched] = b->spots[pair.b].x - a->spots[pair.a].x;
      dy[matched++] = b->spots[pair.b].y - a->spots[pair.a].y;
    }
  self->counts[SC_MATCH_SAME] = matched;
  self->offset_x = matched > 0 ? sc_median (dx, matched) : NAN;
  self->offset_y = matched > 0 ? sc_median (dy, matched) : NAN;
  list_unmatched (self, SC_SIDE_A, differences);
  list_unmatched (self, SC_SIDE_B, differences);
}
