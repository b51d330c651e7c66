#include "compare/comparison.h"

#include "algorithms/spots/label.h"
#include "compare/positions.h"
#include "core/sets.h"
#include "run/engine.h"

/* Spots that share pixels. A's spots and then B's are numbered as one series, and a group is kept
 * at the lowest number among its spots. */
typedef struct
{
  ScDifference total; /* x and y are sums until the group is listed */
  uint32_t shared_pixels;
} Group;

static void
join_overlapping (const ScSpotList *a, const ScSpotList *b, uint32_t *parents, Group *groups)
{
  for (uint32_t i = 0, j = 0; i < a->n_runs && j < b->n_runs;)
    {
      const ScRun p = a->runs[i];
      const ScRun q = b->runs[j];
      const int32_t overlap = MIN (p.end, q.end) - MAX (p.begin, q.begin);

      if (p.y == q.y && overlap > 0 && p.spot < a->n_spots && q.spot < b->n_spots)
        {
          sc_sets_join (parents, p.spot, a->n_spots + q.spot);
          groups[p.spot].shared_pixels += (uint32_t) overlap;
        }
      if (p.y < q.y || (p.y == q.y && p.end < q.end))
        i++;
      else
        j++;
    }
}

static void
add_spot (ScDifference *total, ScSideId side, const ScSpot *spot)
{
  total->spots[side]++;
  total->pixels[side] += spot->pixels;
  total->intensity[side] += spot->intensity;
  total->x += spot->x;
  total->y += spot->y;
}

static ScMatch
classify (const Group *group)
{
  const ScDifference *total = &group->total;

  if (total->spots[SC_SIDE_B] == 0)
    return SC_MATCH_ONLY_A;
  if (total->spots[SC_SIDE_A] == 0)
    return SC_MATCH_ONLY_B;
  if (total->spots[SC_SIDE_A] == 1 && total->spots[SC_SIDE_B] == 1
      && total->pixels[SC_SIDE_A] == group->shared_pixels
      && total->pixels[SC_SIDE_B] == group->shared_pixels)
    return SC_MATCH_SAME;
  return SC_MATCH_CHANGED;
}

static void
match_spots (ScComparison *self, GArray *differences)
{
  const ScSpotList *a = &self->results[SC_SIDE_A]->list;
  const ScSpotList *b = &self->results[SC_SIDE_B]->list;
  const uint32_t count = a->n_spots + b->n_spots;
  g_autofree uint32_t *parents = g_new (uint32_t, count);
  g_autofree Group *groups = g_new0 (Group, count);

  for (uint32_t i = 0; i < count; i++)
    parents[i] = i;
  join_overlapping (a, b, parents, groups);
  for (uint32_t i = 0; i < count; i++)
    {
      const bool in_a = i < a->n_spots;

      parents[i] = sc_sets_root (parents, i);
      add_spot (&groups[parents[i]].total, in_a ? SC_SIDE_A : SC_SIDE_B,
                in_a ? &a->spots[i] : &b->spots[i - a->n_spots]);
    }
  for (uint32_t i = 0; i < count; i++)
    {
      ScDifference *total = &groups[parents[i]].total;

      if (parents[i] == i)
        {
          total->kind = classify (&groups[i]);
          total->x /= total->spots[SC_SIDE_A] + total->spots[SC_SIDE_B];
          total->y /= total->spots[SC_SIDE_A] + total->spots[SC_SIDE_B];
          self->counts[total->kind]++;
          if (total->kind != SC_MATCH_SAME)
            g_array_append_val (differences, *total);
        }
      *(i < a->n_spots ? &self->matches[SC_SIDE_A][i] : &self->matches[SC_SIDE_B][i - a->n_spots]) =
          (uint8_t) total->kind;
    }
}

static void
erase_spots (ScMask *mask, const ScSpotList *list)
{
  for (const ScRun *run = list->runs; run < list->runs + list->n_runs; run++)
    for (uint32_t x = run->begin; run->spot != SC_NO_SPOT && x < run->end; x++)
      sc_mask_row (mask, run->y)[x / 64] &= ~(UINT64_C (1) << (x % 64));
}

/* Masks can differ where the spot lists don't, and the user must be able to get there too. */
static void
list_stray_pixels (ScComparison *self, GArray *differences)
{
  const ScResult *a = self->results[SC_SIDE_A];
  const ScResult *b = self->results[SC_SIDE_B];
  const ScSpotRule unweighted = { 1, UINT32_MAX, INT32_MIN, 1, false };
  g_autoptr (ScMask) stray = sc_mask_xor (a->strong, b->strong);

  erase_spots (stray, &a->list);
  erase_spots (stray, &b->list);

  ScSpotList patches = sc_label (stray, NULL, unweighted);
  g_autofree ScSpotSums *sums = sc_spot_list_sum_runs (&patches, a->frame, unweighted);
  sc_spot_list_measure (&patches, sums);
  const uint32_t first = differences->len;
  for (uint32_t i = 0; i < patches.n_spots; i++)
    {
      const ScDifference patch = { .kind = SC_MATCH_PIXELS,
                                   .x = patches.spots[i].x,
                                   .y = patches.spots[i].y };

      g_array_append_val (differences, patch);
    }
  for (const ScRun *run = patches.runs; run < patches.runs + patches.n_runs; run++)
    for (uint32_t x = run->begin; x < run->end; x++)
      g_array_index (differences, ScDifference, first + run->spot)
          .pixels[sc_mask_get (a->strong, x, run->y) ? SC_SIDE_A : SC_SIDE_B]++;
  self->counts[SC_MATCH_PIXELS] = patches.n_spots;
  sc_spot_list_clear (&patches);
}

static int
top_to_bottom (const void *left, const void *right)
{
  const ScDifference *p = left;
  const ScDifference *q = right;

  return p->y != q->y ? (p->y > q->y) - (p->y < q->y) : (p->x > q->x) - (p->x < q->x);
}

static bool
measured_alike (const ScSpotList *a, const ScSpotList *b)
{
  for (uint32_t i = 0; i < a->n_spots; i++)
    if (!sc_spot_equal (&a->spots[i], &b->spots[i]))
      return false;
  return true;
}

static bool
same_runs (const ScSpotList *a, const ScSpotList *b)
{
  if (a->n_spots != b->n_spots || a->n_runs != b->n_runs)
    return false;
  for (uint32_t i = 0; i < a->n_runs; i++)
    {
      const ScRun p = a->runs[i];
      const ScRun q = b->runs[i];

      if (p.y != q.y || p.begin != q.begin || p.end != q.end || p.spot != q.spot)
        return false;
    }
  return true;
}

static bool
is_trusted (const ScSide *side)
{
  return !side->engine->is_foreign && sc_side_faults (side) == 0;
}

ScComparison *
sc_compare (const ScResult *a, const ScResult *b)
{
  ScComparison *self = g_atomic_rc_box_new0 (ScComparison);
  GArray *differences = g_array_new (FALSE, FALSE, sizeof (ScDifference));

  self->results[SC_SIDE_A] = sc_result_ref (a);
  self->results[SC_SIDE_B] = sc_result_ref (b);
  self->matches[SC_SIDE_A] = g_new0 (uint8_t, a->list.n_spots);
  self->matches[SC_SIDE_B] = g_new0 (uint8_t, b->list.n_spots);
  self->offset_x = self->offset_y = NAN;
  self->is_tuning =
      is_trusted (&a->side) && is_trusted (&b->side) && !sc_sides_ask_alike (&a->side, &b->side);
  if (a->strong == NULL || b->strong == NULL)
    sc_match_by_position (self, differences);
  else
    {
      self->differing = sc_mask_xor (a->strong, b->strong);
      self->differing_pixels = sc_mask_count_rows (self->differing, 0, self->differing->height);
      if (same_runs (&a->list, &b->list))
        self->counts[SC_MATCH_SAME] = a->list.n_spots;
      else
        match_spots (self, differences);
    }
  g_array_sort (differences, top_to_bottom);
  if (self->differing_pixels > 0)
    list_stray_pixels (self, differences);

  self->n_differences = differences->len;
  self->differences = (ScDifference *) g_array_free (differences, FALSE);
  self->agree = self->n_differences == 0 && self->differing_pixels == 0
                && (self->differing == NULL || measured_alike (&a->list, &b->list));
  return self;
}

ScComparison *
sc_comparison_ref (const ScComparison *comparison)
{
  return g_atomic_rc_box_acquire ((ScComparison *) comparison);
}

static void
comparison_clear (void *data)
{
  ScComparison *self = data;

  for (size_t side = 0; side < SC_N_SIDES; side++)
    {
      sc_result_unref (self->results[side]);
      g_free (self->matches[side]);
    }
  g_clear_pointer (&self->differing, sc_mask_unref);
  g_free (self->differences);
}

void
sc_comparison_unref (ScComparison *comparison)
{
  g_atomic_rc_box_release_full (comparison, comparison_clear);
}

double
sc_comparison_agreement (const ScComparison *comparison)
{
  const uint32_t most = MAX (comparison->results[SC_SIDE_A]->list.n_spots,
                             comparison->results[SC_SIDE_B]->list.n_spots);

  return most == 0 ? 100 : 100.0 * (comparison->counts[SC_MATCH_SAME] + comparison->excused) / most;
}

double
sc_comparison_speedup (const ScComparison *comparison)
{
  return comparison->results[SC_SIDE_A]->time_ms / comparison->results[SC_SIDE_B]->time_ms;
}
