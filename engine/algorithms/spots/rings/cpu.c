/* The tuned ring finders. Each thread takes a share of the rows of cells, with ring sums of its
 * own. */
#include "algorithms/spots/rings/rings.h"
#include "core/parallel.h"
#include "core/system.h"

/* Values below this are summed in one word: n in the top 16 bits, then S in 20 and Q in 28. */
#define SMALL 256U
#define SMALL_COLUMNS 512U /* of a row of cells, which gives those fields at most 4096 pixels */
/* A cell has no more rings than this, unless it spans two panels. */
#define CELL_RINGS 12U

typedef struct
{
  const ScFindTask *task;
  uint32_t across, down, shares;
  ScRingCell *cells;
  ScRingSums *sums; /* for each share and ring */
  ScRingLevel *levels;
  ScRingLevel *strictest; /* for each ring, of the CELL_RINGS from there on */
  ScMask *strong;         /* NULL until the last visit */
} Search;

static ScRingSums *
clear_sums (const Search *search, uint32_t share)
{
  const size_t n_rings = search->task->rings->n_rings;

  return memset (search->sums + share * n_rings, 0, n_rings * sizeof (ScRingSums));
}

static ScRegion
pixels_of (const Search *search, uint32_t left, uint32_t right, uint32_t cell_row)
{
  const ScFrame *frame = search->task->frame;

  return (ScRegion){ left, MIN (right, frame->width), cell_row * SC_CELL_SIDE,
                     MIN ((cell_row + 1) * SC_CELL_SIDE, frame->height) };
}

/* Column by column first, which vectorises. An unused pixel may widen a range, which does no harm.
 */
SC_VECTORISED static void
summarise (const ScFindTask *task, ScRegion part, ScRingCell *cells)
{
  const int32_t lowest_valid = task->params.rings.kind == SC_RINGS_PEAKFINDER8 ? 0 : SC_MASKED + 1;
  const uint32_t count = part.right - part.left;
  int32_t least[SMALL_COLUMNS], most[SMALL_COLUMNS];
  uint16_t first[SMALL_COLUMNS], past_last[SMALL_COLUMNS];

  for (size_t i = 0; i < SMALL_COLUMNS; i++)
    least[i] = INT32_MAX, most[i] = INT32_MIN, first[i] = SC_NO_RING, past_last[i] = 0;
  for (uint32_t y = part.top; y < part.bottom; y++)
    {
      const int32_t *row = sc_frame_row (task->frame, y) + part.left;
      const uint16_t *rings = sc_ring_map_row (task->rings, y) + part.left;

      for (size_t i = 0; i < count; i++)
        {
          const int32_t valid = row[i] >= lowest_valid ? row[i] : INT32_MAX;
          const uint16_t next = (uint16_t) (rings[i] + 1);

          least[i] = MIN (least[i], valid);
          most[i] = MAX (most[i], row[i]);
          first[i] = MIN (first[i], rings[i]);
          past_last[i] = MAX (past_last[i], next);
        }
    }
  for (size_t half = SMALL_COLUMNS / 2; half >= SMALL_COLUMNS / SC_CELL_SIDE; half /= 2)
#ifndef __clang__
#pragma GCC ivdep
#endif
    for (size_t i = 0; i < half; i++)
      {
        least[i] = MIN (least[2 * i], least[2 * i + 1]);
        most[i] = MAX (most[2 * i], most[2 * i + 1]);
        first[i] = MIN (first[2 * i], first[2 * i + 1]);
        past_last[i] = MAX (past_last[2 * i], past_last[2 * i + 1]);
      }
  for (size_t i = 0; i * SC_CELL_SIDE < count; i++)
    cells[i] = (ScRingCell){ least[i], most[i], first[i], (uint16_t) (MAX (past_last[i], 1) - 1) };
}

/* @small is all zeros before and after. */
static void
sum_part (const ScFindTask *task, ScRegion part, const ScRingCell *cells, const uint64_t *packed,
          uint64_t *small, ScRingSums *sums)
{
  uint32_t first = SC_NO_RING;
  uint32_t last = 0;

  for (uint32_t y = part.top; y < part.bottom; y++)
    {
      const int32_t *row = sc_frame_row (task->frame, y);
      const uint16_t *rings = sc_ring_map_row (task->rings, y);
      for (uint32_t x = part.left; x < part.right; x++)
        if (G_LIKELY ((uint32_t) row[x] < SMALL))
          small[rings[x]] += packed[row[x]];
        else if (rings[x] != SC_NO_RING && sc_ring_valid (task->params.rings.kind, row[x]))
          sc_ring_sums_add (&sums[rings[x]], sc_ring_sums_of (row[x]), 1);
    }
  for (uint32_t i = 0; i * SC_CELL_SIDE < part.right - part.left; i++)
    {
      first = MIN (first, cells[i].first_ring);
      last = MAX (last, cells[i].last_ring);
    }
  for (uint32_t ring = first; ring <= last; ring++)
    {
      const int64_t word = (int64_t) small[ring];

      sc_ring_sums_add (&sums[ring],
                        (ScRingSums){ word >> 48, word >> 28 & 0xfffff, { 0, word & 0xfffffff } },
                        1);
      small[ring] = 0;
    }
}

static void
sum_share (uint32_t share, void *data)
{
  const Search *search = data;
  ScRingSums *sums = clear_sums (search, share);
  g_autofree uint64_t *small = g_new0 (uint64_t, SC_NO_RING + 1);
  uint64_t packed[SMALL];

  for (uint64_t value = 0; value < SMALL; value++)
    packed[value] = UINT64_C (1) << 48 | value << 28 | value * value;
  for (uint32_t row = share; row < search->down; row += search->shares)
    for (uint32_t left = 0; left < search->task->frame->width; left += SMALL_COLUMNS)
      {
        const ScRegion part = pixels_of (search, left, left + SMALL_COLUMNS, row);
        ScRingCell *cells = search->cells + row * search->across + left / SC_CELL_SIDE;

        summarise (search->task, part, cells);
        sum_part (search->task, part, cells, packed, small, sums);
      }
}

/* Values from @lowest to @highest are of no interest in any of its rings. */
static void
visit_cell (const Search *search, ScRegion cell, int32_t lowest, int32_t highest,
            ScRingSums *left_out)
{
  const ScRingKind kind = search->task->params.rings.kind;

  for (uint32_t y = cell.top; y < cell.bottom; y++)
    for (uint32_t x = cell.left; x < cell.right; x++)
      {
        const int32_t value = sc_frame_row (search->task->frame, y)[x];

        if (G_LIKELY (value >= lowest && value <= highest))
          continue;

        const uint32_t ring = sc_ring_map_row (search->task->rings, y)[x];

        if (ring == SC_NO_RING)
          continue;
        if (search->strong == NULL && !sc_ring_counts (&search->levels[ring], value)
            && sc_ring_valid (kind, value))
          sc_ring_sums_add (&left_out[ring], sc_ring_sums_of (value), 1);
        else if (search->strong != NULL && sc_ring_strong (kind, &search->levels[ring], value))
          sc_mask_set (search->strong, x, y);
      }
}

static bool
is_narrow (ScRingCell cell)
{
  return (uint32_t) (cell.last_ring - cell.first_ring) < CELL_RINGS;
}

static void
prefetch_cell (const Search *search, ScRegion cell)
{
  for (uint32_t y = cell.top; y < cell.bottom; y++)
    {
      __builtin_prefetch (sc_frame_row (search->task->frame, y) + cell.left);
      __builtin_prefetch (sc_frame_row (search->task->frame, y) + cell.right - 1);
      __builtin_prefetch (sc_ring_map_row (search->task->rings, y) + cell.left);
    }
}

/* A row's busy cells are listed first, so that their pixels are on their way by the visit. */
static void
visit_share (uint32_t share, void *data)
{
  const Search *search = data;
  const bool marking = search->strong != NULL;
  ScRingSums *left_out = clear_sums (search, share);
  g_autofree uint32_t *busy = g_new (uint32_t, search->across);

  for (uint32_t row = share; row < search->down; row += search->shares)
    {
      const ScRingCell *cells = search->cells + row * search->across;
      uint32_t count = 0;

      for (uint32_t i = 0; i < search->across; i++)
        if ((!is_narrow (cells[i])
             || sc_cell_is_busy ((ScRingCell){ cells[i].least, cells[i].most, 0, 0 },
                                 search->strictest + cells[i].first_ring, marking))
            && sc_cell_is_busy (cells[i], search->levels, marking))
          {
            prefetch_cell (search,
                           pixels_of (search, i * SC_CELL_SIDE, (i + 1) * SC_CELL_SIDE, row));
            busy[count++] = i;
          }
      for (const uint32_t *i = busy; i < busy + count; i++)
        {
          const ScRingLevel *all = search->strictest + cells[*i].first_ring;

          visit_cell (search, pixels_of (search, *i * SC_CELL_SIDE, (*i + 1) * SC_CELL_SIDE, row),
                      is_narrow (cells[*i]) ? all->lowest : INT32_MAX,
                      MIN (all->highest, all->strong_above), left_out);
        }
    }
}

static void
visit (Search *search, uint32_t threads)
{
  const uint32_t n_rings = search->task->rings->n_rings;

  for (uint32_t ring = 0; ring < n_rings; ring++)
    {
      ScRingLevel *all = &search->strictest[ring];

      *all = search->levels[ring];
      for (const ScRingLevel *each = search->levels + ring;
           each < search->levels + MIN (ring + CELL_RINGS, n_rings); each++)
        {
          all->lowest = MAX (all->lowest, each->lowest);
          all->highest = MIN (all->highest, each->highest);
          all->strong_above = MIN (all->strong_above, each->strong_above);
        }
    }
  sc_parallel_for (search->shares, threads, visit_share, search);
}

/* @start, with @sign times the shares' sums. */
static ScRingSums
gather (const Search *search, uint32_t ring, ScRingSums start, int64_t sign)
{
  for (size_t share = 0; share < search->shares; share++)
    sc_ring_sums_add (&start, search->sums[share * search->task->rings->n_rings + ring], sign);
  return start;
}

void
sc_rings_cpu (const ScFindTask *task, ScThreshold *threshold, uint32_t threads)
{
  const ScRingParams *params = &task->params.rings;
  const uint32_t n_rings = task->rings->n_rings;
  Search search = { .task = task,
                    .across = task->rings->pitch / SC_CELL_SIDE,
                    .down = (task->frame->height + SC_CELL_SIDE - 1) / SC_CELL_SIDE,
                    .shares = sc_thread_count (threads),
                    .levels = g_new (ScRingLevel, n_rings) };
  G_GNUC_UNUSED g_autofree ScRingCell *cells = search.cells =
      g_new (ScRingCell, search.across * search.down);
  G_GNUC_UNUSED g_autofree ScRingSums *sums = search.sums =
      g_new (ScRingSums, search.shares * n_rings);
  G_GNUC_UNUSED g_autofree ScRingLevel *strictest = search.strictest = g_new (ScRingLevel, n_rings);
  g_autofree ScRingSums *totals = g_new (ScRingSums, n_rings);

  sc_parallel_for (search.shares, threads, sum_share, &search);
  for (uint32_t ring = 0; ring < n_rings; ring++)
    {
      totals[ring] = gather (&search, ring, (ScRingSums){ 0 }, 1);
      search.levels[ring] = sc_ring_first_level (params->kind);
    }

  const ScTail tail = sc_ring_tail (params, totals, n_rings);
  for (uint32_t round = 0; round < sc_ring_rounds (params->kind); round++)
    {
      visit (&search, threads);
      for (uint32_t ring = 0; ring < n_rings; ring++)
        search.levels[ring] =
            sc_ring_next_level (params, tail, gather (&search, ring, totals[ring], -1));
    }
  threshold->levels = search.levels;
  threshold->strong = search.strong = sc_mask_new (task->frame->width, task->frame->height);
  visit (&search, threads);
}
