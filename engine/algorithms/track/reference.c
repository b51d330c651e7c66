/* Triplet seeding as it is defined. */
#include "algorithms/track/host.h"

typedef struct
{
  ScTriplet triplet;
  const ScDoublet *top;
} Accepted;

static int
order (bool is_before, bool is_after)
{
  return is_after - is_before;
}

static int
by_slope (const void *left, const void *right)
{
  const ScDoublet *a = left;
  const ScDoublet *b = right;

  return a->cot != b->cot ? order (a->cot < b->cot, b->cot < a->cot)
                          : order (a->index < b->index, b->index < a->index);
}

static int
by_curvature (const void *left, const void *right)
{
  const Accepted *a = left;
  const Accepted *b = right;

  return a->triplet.curvature != b->triplet.curvature
             ? order (a->triplet.curvature < b->triplet.curvature,
                      b->triplet.curvature < a->triplet.curvature)
             : order (a->top->index < b->top->index, b->top->index < a->top->index);
}

static int
by_rank (const void *a, const void *b)
{
  return order (sc_seed_outranks (a, b), sc_seed_outranks (b, a));
}

static GArray *
find_doublets (const ScSeedTask *task, const ScGridPoint *middle, bool are_tops)
{
  GArray *doublets = g_array_new (FALSE, FALSE, sizeof (ScDoublet));

  for (uint32_t run = 0; run < 3; run++)
    for (ScPlaces places = sc_neighbours (task, middle->cell, run); places.begin < places.end;
         places.begin++)
      {
        const uint32_t index = task->indexes[places.begin];
        const ScGridPoint *other = &task->points[index];

        if (sc_doublet_cut (&task->cuts, middle, other->r, other->z, are_tops) == SC_CUT_NONE)
          g_array_append_vals (doublets,
                               (ScDoublet[]){ sc_doublet (middle, other, index, are_tops) }, 1);
      }
  g_array_sort (doublets, by_slope);
  return doublets;
}

static uint32_t
count_confirmers (const GArray *accepted, const Accepted *own)
{
  const Accepted *first = NULL;

  for (const Accepted *other = &g_array_index (accepted, Accepted, 0);
       other < &g_array_index (accepted, Accepted, accepted->len); other++)
    if (sc_may_confirm (own->triplet.curvature, own->top->r, other->triplet.curvature,
                        other->top->r))
      {
        if (first == NULL)
          first = other;
        else if (fabsf (first->top->r - other->top->r) >= SC_CONFIRMING_GAP)
          return 2;
      }
  return first != NULL;
}

static bool
is_watched (const ScSeedWatch *watch, uint32_t bottom, uint32_t top)
{
  return watch != NULL && watch->bottom == bottom && watch->top == top;
}

static void
weigh_all (const ScSeedTask *task, uint32_t middle, const ScDoublet *bottom, GArray *accepted,
           GArray *ranked, ScSeedWatch *watch)
{
  g_array_sort (accepted, by_curvature);
  for (guint i = 0; i < accepted->len; i++)
    {
      const Accepted *own = &g_array_index (accepted, Accepted, i);
      ScSeed seed = { bottom->index, middle, own->top->index, 0,
                      task->points[middle].z - task->points[middle].r * bottom->cot };

      if (sc_weigh (&task->cuts, own->triplet.impact, count_confirmers (accepted, own), bottom->r,
                    own->top->r, &seed.weight))
        g_array_append_val (ranked, seed);
      if (is_watched (watch, seed.bottom, seed.top))
        {
          watch->was_weighed = true;
          watch->weight = seed.weight;
        }
    }
}

bool
sc_seed_middle (const ScSeedTask *task, uint32_t middle, GArray *seeds, ScMiddleWork *work,
                ScSeedWatch *watch)
{
  const ScSeedCuts *cuts = &task->cuts;
  g_autoptr (GArray) bottoms = find_doublets (task, &task->points[middle], false);
  g_autoptr (GArray) tops = find_doublets (task, &task->points[middle], true);
  g_autoptr (GArray) accepted = g_array_new (FALSE, FALSE, sizeof (Accepted));
  g_autoptr (GArray) ranked = g_array_new (FALSE, FALSE, sizeof (ScSeed));
  uint64_t confirmations = 0;
  uint32_t start = 0;

  *work = (ScMiddleWork){ bottoms->len, tops->len, 0, 0 };
  if ((uint64_t) bottoms->len * tops->len > cuts->most_pairs)
    return false;
  for (guint b = 0; b < bottoms->len; b++)
    {
      const ScDoublet *bottom = &g_array_index (bottoms, ScDoublet, b);

      g_array_set_size (accepted, 0);
      for (uint32_t t = start; t < tops->len; t++)
        {
          Accepted tried = { .top = &g_array_index (tops, ScDoublet, t) };
          const ScSeedCut cut =
              sc_triplet_cut (cuts, &task->points[middle], bottom, tried.top, &tried.triplet);

          if (is_watched (watch, bottom->index, tried.top->index))
            watch->was_tried = true;
          if (cut == SC_CUT_NONE)
            g_array_append_val (accepted, tried);
          if (cuts->has_window && !sc_move_window (cut, bottom, tried.top, t, &start))
            break;
        }
      work->triplets += accepted->len;
      confirmations += (uint64_t) accepted->len * accepted->len;
      if (confirmations > cuts->most_confirmations)
        return false;
      weigh_all (task, middle, bottom, accepted, ranked, watch);
    }
  g_array_sort (ranked, by_rank);
  for (guint rank = 0; rank < ranked->len; rank++)
    if (is_watched (watch, g_array_index (ranked, ScSeed, rank).bottom,
                    g_array_index (ranked, ScSeed, rank).top))
      {
        watch->was_ranked = true;
        watch->rank = rank;
      }
  work->seeds = sc_select_seeds (task, (ScSeed *) ranked->data, ranked->len);
  g_array_append_vals (seeds, ranked->data, work->seeds);
  return true;
}

void
sc_seed_reference (ScSeedRequest *request)
{
  g_autoptr (GArray) seeds = g_array_new (FALSE, FALSE, sizeof (ScSeed));

  for (uint32_t i = 0; i < request->task.n_middles && !request->is_too_much; i++)
    request->is_too_much = request->is_abandoned (request->data)
                           || !sc_seed_middle (&request->task, request->task.middles[i], seeds,
                                               &request->work[i], NULL);
  request->take ((const ScSeed *) seeds->data, seeds->len, request->data);
}
