/* Tuned seeding. Neighbours are tested and mapped as vectors, and sorted by counting. */
#include "algorithms/track/host.h"
#include "algorithms/track/shortcuts.h"
#include "core/parallel.h"
#include "core/system.h"

#include <stdatomic.h>

#define MIDDLES_A_TASK 32
/* A bucket that holds more is sorted by comparing. */
#define FULL_BUCKET 24
/* What a doublet and an accepted triplet cost, in steps. Confirming costs half a step a pair. */
#define DOUBLET_STEPS 3
#define TRIPLET_STEPS 2

typedef struct
{
  ScSeedRequest *request;
  GArray **seeds; /* of each task */
  atomic_bool is_too_much;
} Job;

typedef struct
{
  ScTriplet triplet;
  const ScDoublet *top;
} Accepted;

/* Each array has room for a neighbourhood. */
typedef struct
{
  size_t room;
  uint8_t *kinds;
  uint32_t *chosen[2], *buckets, *counts;
  float *columns;
  uint64_t *keys;
  ScDoublet *doublets[2];
  Accepted *accepted;
  ScSeed *best;
  uint64_t steps; /* that the last middle took */
} Scratch;

typedef struct
{
  const ScSeedTask *task;
  uint32_t stride;
  atomic_ullong steps;
} Sample;

enum
{
  X,
  Y,
  Z,
  VAR_R,
  VAR_Z,
  COT,
  INVERSE_LENGTH,
  ERROR,
  U,
  V,
  N_COLUMNS
};

static void
scratch_clear (Scratch *s)
{
  void *const arrays[] = { s->kinds,       s->chosen[0], s->chosen[1], s->buckets,
                           s->counts,      s->columns,   s->keys,      s->doublets[0],
                           s->doublets[1], s->accepted,  s->best };

  for (size_t i = 0; i < G_N_ELEMENTS (arrays); i++)
    g_free (arrays[i]);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Scratch, scratch_clear)

static void
reserve (Scratch *s, size_t room, uint32_t ranks)
{
  if (room < s->room)
    return;
  scratch_clear (s);
  room += room / 4 + 16;
  *s = (Scratch){ room,
                  g_new (uint8_t, room),
                  { g_new (uint32_t, room), g_new (uint32_t, room) },
                  g_new (uint32_t, room),
                  g_new (uint32_t, 2 * room + 2),
                  g_new (float, N_COLUMNS *room),
                  g_new (uint64_t, room),
                  { g_new (ScDoublet, room), g_new (ScDoublet, room) },
                  g_new (Accepted, room),
                  g_new (ScSeed, ranks),
                  0 };
}

/* 1 for a bottom and 2 for a top. A bottom's differences are a top's negated, which the cuts cannot
 * tell. */
SC_VECTORISED static void
classify (uint8_t *restrict kinds, const float *r, const float *z, size_t count, ScSeedCuts cuts,
          ScGridPoint middle)
{
  for (size_t i = 0; i < count; i++)
    {
      const float dr = r[i] - middle.r;
      const float dz = z[i] - middle.z;
      const float gap = fabsf (dr);
      const int32_t passes = (gap >= cuts.delta_r_min) & (gap <= cuts.delta_r_max)
                             & (fabsf (middle.z * dr - middle.r * dz) <= cuts.collision_z * gap)
                             & (fabsf (dz) <= cuts.cot_theta_max * gap);

      kinds[i] = (uint8_t) (passes + (passes & (dr > 0)));
    }
}

static void
choose (const ScSeedTask *task, const ScGridPoint *middle, Scratch *s, ScMiddleWork *work)
{
  ScPlaces runs[3];
  size_t total = 0;
  uint32_t bottoms = 0;
  uint32_t tops = 0;

  for (uint32_t run = 0; run < 3; run++)
    {
      runs[run] = sc_neighbours (task, middle->cell, run);
      total += runs[run].end - runs[run].begin;
    }
  reserve (s, total, task->cuts.ranks);
  for (const ScPlaces *run = runs; run < runs + 3; run++)
    {
      const uint32_t *indexes = task->indexes + run->begin;
      const uint8_t *kinds = s->kinds;
      uint32_t *const chosen[] = { s->chosen[0], s->chosen[1] };
      const size_t count = run->end - run->begin;

      classify (s->kinds, task->r + run->begin, task->z + run->begin, count, task->cuts, *middle);
      for (size_t i = 0; i < count; i++)
        {
          const uint32_t kind = kinds[i];

          chosen[0][bottoms] = chosen[1][tops] = indexes[i];
          bottoms += kind & 1;
          tops += kind >> 1;
        }
    }
  *work = (ScMiddleWork){ bottoms, tops, 0, 0 };
}

SC_VECTORISED static void
map_columns (float *columns, size_t count, ScGridPoint middle, bool are_tops)
{
#ifndef __clang__
#pragma GCC ivdep
#endif
  for (size_t i = 0; i < count; i++)
    {
      const ScGridPoint other = { columns[X * count + i],
                                  columns[Y * count + i],
                                  columns[Z * count + i],
                                  0,
                                  columns[VAR_R * count + i],
                                  columns[VAR_Z * count + i],
                                  0 };
      const ScDoublet doublet = sc_doublet (&middle, &other, 0, true);

      columns[COT * count + i] = doublet.cot * (are_tops ? 1.0F : -1.0F);
      columns[INVERSE_LENGTH * count + i] = doublet.inverse_length;
      columns[ERROR * count + i] = doublet.error;
      columns[U * count + i] = doublet.u;
      columns[V * count + i] = doublet.v;
    }
}

/* Slopes crowd round the middle's own, so buckets are narrowest there. Every step keeps their
 * order. */
SC_VECTORISED static void
place_in_buckets (uint32_t *restrict buckets, const float *cots, size_t count, float usual,
                  float width)
{
  const float half = (float) count;

  for (size_t i = 0; i < count; i++)
    {
      const float away = cots[i] - usual;
      const float share = copysignf (1 - width / (width + fabsf (away)), away);

      buckets[i] = (uint32_t) (int32_t) (half + half * share);
    }
}

static int
by_key (const void *a, const void *b)
{
  return (*(const uint64_t *) a > *(const uint64_t *) b)
         - (*(const uint64_t *) a < *(const uint64_t *) b);
}

/* A key's low half is the doublet's place in the columns, so equal slopes are put in order
 * afterwards. */
static void
sort_keys (Scratch *s, const uint32_t *chosen, size_t count, const ScGridPoint *middle)
{
  const float *cots = s->columns + COT * count;
  uint32_t *counts = s->counts;
  uint64_t *keys = s->keys;
  uint32_t fullest = 0;
  uint32_t total = 0;

  place_in_buckets (s->buckets, cots, count, middle->z / middle->r, 1.5F);
  memset (counts, 0, (2 * count + 1) * sizeof *counts);
  for (size_t i = 0; i < count; i++)
    counts[s->buckets[i] = MIN (s->buckets[i], (uint32_t) (2 * count))]++;
  for (size_t bucket = 0; bucket <= 2 * count; bucket++)
    {
      const uint32_t own = counts[bucket];

      fullest = MAX (fullest, own);
      counts[bucket] = total;
      total += own;
    }
  for (uint32_t i = 0; i < count; i++)
    keys[counts[s->buckets[i]]++] = sc_doublet_key (cots[i], i);
  if (fullest > FULL_BUCKET)
    qsort (keys, count, sizeof *keys, by_key);
  for (size_t i = 1; i < count; i++)
    {
      const uint64_t key = keys[i];
      size_t at = i;

      for (; at > 0
             && (keys[at - 1] >> 32 == key >> 32
                     ? chosen[(uint32_t) keys[at - 1]] > chosen[(uint32_t) key]
                     : keys[at - 1] > key);
           at--)
        keys[at] = keys[at - 1];
      keys[at] = key;
    }
}

static const ScDoublet *
make_doublets (const ScSeedTask *task, const ScGridPoint *middle, Scratch *s, size_t count,
               bool are_tops)
{
  const uint32_t *chosen = s->chosen[are_tops];
  float *c = s->columns;

  for (size_t i = 0; i < count; i++)
    {
      /* NOLINTNEXTLINE(clang-analyzer-core.uninitialized.*): @count are filled in. */
      const ScGridPoint point = task->points[chosen[i]];

      c[X * count + i] = point.x;
      c[Y * count + i] = point.y;
      c[Z * count + i] = point.z;
      c[VAR_R * count + i] = point.var_r;
      c[VAR_Z * count + i] = point.var_z;
    }
  map_columns (c, count, *middle, are_tops);
  sort_keys (s, chosen, count, middle);
  for (size_t rank = 0; rank < count; rank++)
    {
      const size_t i = (uint32_t) s->keys[rank];

      s->doublets[are_tops][rank] = (ScDoublet){ c[COT * count + i],
                                                 c[INVERSE_LENGTH * count + i],
                                                 c[ERROR * count + i],
                                                 c[U * count + i],
                                                 c[V * count + i],
                                                 task->points[chosen[i]].r,
                                                 chosen[i] };
    }
  return s->doublets[are_tops];
}

static uint32_t
count_confirmers (const Accepted *accepted, uint32_t count, const Accepted *own)
{
  ScConfirmer first = { INFINITY, 0, 0 };

  for (const Accepted *other = accepted; other < accepted + count; other++)
    if (sc_may_confirm (own->triplet.curvature, own->top->r, other->triplet.curvature,
                        other->top->r))
      sc_offer_confirmer (&first, other->triplet.curvature, other->top);
  for (const Accepted *other = accepted; first.curvature < INFINITY && other < accepted + count;
       other++)
    if (sc_may_confirm (own->triplet.curvature, own->top->r, other->triplet.curvature,
                        other->top->r)
        && fabsf (first.r - other->top->r) >= SC_CONFIRMING_GAP)
      return 2;
  return first.curvature < INFINITY;
}

static bool
seed_middle (const ScSeedTask *task, uint32_t index, Scratch *s, ScMiddleWork *work)
{
  const ScSeedCuts cuts = task->cuts;
  const ScGridPoint middle = task->points[index];
  uint64_t confirmations = 0;
  uint64_t tried = 0;
  uint32_t start = 0;
  uint32_t ranked = 0;

  choose (task, &middle, s, work);
  s->steps = 0;
  if (work->bottoms == 0 || work->tops == 0
      || (uint64_t) work->bottoms * work->tops > cuts.most_pairs)
    return work->bottoms == 0 || work->tops == 0;

  const ScTops tops =
      sc_tops (&cuts, make_doublets (task, &middle, s, work->tops, true), work->tops);
  const ScDoublet *bottoms = make_doublets (task, &middle, s, work->bottoms, false);
  Accepted *accepted = s->accepted;

  for (uint32_t b = 0; b < work->bottoms; b++)
    {
      const ScDoublet bottom = bottoms[b];
      uint32_t count = 0;

      for (ScPlaces t = sc_tops_to_try (&cuts, &middle, &bottom, &tops, start); t.begin < t.end;
           t.begin++)
        {
          const ScDoublet *top = &tops.items[t.begin];
          const ScSeedCut cut =
              sc_triplet_cut (&cuts, &middle, &bottom, top, &accepted[count].triplet);

          tried++;
          if (cut == SC_CUT_NONE)
            accepted[count++].top = top;
          else if (cuts.has_window && !sc_move_window (cut, &bottom, top, t.begin, &start))
            break;
        }
      work->triplets += count;
      confirmations += (uint64_t) count * count;
      if (confirmations > cuts.most_confirmations)
        return false;
      for (const Accepted *own = accepted; own < accepted + count; own++)
        {
          ScSeed seed = { bottom.index, index, own->top->index, 0,
                          middle.z - middle.r * bottom.cot };

          if (sc_weigh (&cuts, own->triplet.impact,
                        count > 1 ? count_confirmers (accepted, count, own) : 0, bottom.r,
                        own->top->r, &seed.weight))
            ranked = sc_rank_seed (s->best, ranked, cuts.ranks, &seed);
        }
    }
  s->steps = tried + confirmations / 2 + (uint64_t) TRIPLET_STEPS * work->triplets
             + (uint64_t) DOUBLET_STEPS * (work->bottoms + work->tops);
  work->seeds = sc_select_seeds (task, s->best, ranked);
  return true;
}

static void
seed_some (uint32_t number, void *data)
{
  Job *job = data;
  const ScSeedTask *task = &job->request->task;
  g_auto (Scratch) scratch = { 0 };

  if (job->request->is_abandoned (job->request->data))
    job->is_too_much = true;

  job->seeds[number] = g_array_new (FALSE, FALSE, sizeof (ScSeed));
  for (uint32_t i = number * MIDDLES_A_TASK;
       i < MIN ((number + 1) * MIDDLES_A_TASK, task->n_middles) && !job->is_too_much; i++)
    if (seed_middle (task, task->middles[i], &scratch, &job->request->work[i]))
      g_array_append_vals (job->seeds[number], scratch.best, job->request->work[i].seeds);
    else
      job->is_too_much = true;
}

void
sc_seed_cpu (ScSeedRequest *request, uint32_t threads)
{
  const uint32_t tasks = (request->task.n_middles + MIDDLES_A_TASK - 1) / MIDDLES_A_TASK;
  g_autofree GArray **seeds = g_new (GArray *, tasks + 1);
  Job job = { .request = request, .seeds = seeds };

  sc_parallel_for (tasks, threads, seed_some, &job);
  request->is_too_much = job.is_too_much;
  for (uint32_t i = 0; i < tasks; i++)
    {
      request->take ((const ScSeed *) seeds[i]->data, seeds[i]->len, request->data);
      g_array_unref (seeds[i]);
    }
}

static void
try_middle (uint32_t number, void *data)
{
  Sample *sample = data;
  g_auto (Scratch) scratch = { 0 };
  ScMiddleWork work;

  seed_middle (sample->task, sample->task->middles[number * sample->stride + sample->stride / 2],
               &scratch, &work);
  sample->steps += scratch.steps;
}

double
sc_seed_estimate_steps (const ScSeedTask *task, uint32_t threads)
{
  Sample sample = { .task = task, .stride = CLAMP (task->n_middles / 128, 8, 511) };

  sc_parallel_for (task->n_middles / sample.stride, threads, try_middle, &sample);
  return (double) sample.steps * sample.stride;
}
