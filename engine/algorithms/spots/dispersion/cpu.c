/* The tuned dispersion finders. A tile is tried on narrow sums, and goes over to 64-bit ones if its
 * window is large or its counts are high. */
#include "algorithms/spots/dispersion/dispersion.h"
#include "algorithms/spots/dispersion/narrow.h"
#include "algorithms/spots/tiles.h"
#include "core/parallel.h"
#include "core/system.h"

/* Windows that a tile sums afresh, for each of its rows so far, before it gives up narrow sums. */
#define AFRESH_PER_ROW 40
#define AFRESH_AT_FIRST 2000
#define SUMMED_LANES 16U

typedef struct
{
  ScBox box;
  ScDispersionParams params;
  ScNarrowRule rule;
  const ScNarrowOps *ops;
  ScTiling tiling;
  ScMask *strong;
  ScMask *dispersed, *quiet, *core; /* only for the extended finder */
} Search;

static void
decide_wide (uint32_t y, uint32_t left, uint32_t right, const ScMoments *windows, void *data)
{
  const Search *search = data;
  const int32_t *row = sc_frame_row (search->box.frame, y);

  for (uint32_t x = left; x < right; x++)
    if (search->quiet != NULL && sc_dispersion_valid (row[x]))
      sc_mask_set (sc_is_dispersed (windows[x - left], &search->params) ? search->dispersed
                                                                        : search->quiet,
                   x, y);
    else if (sc_dispersion_strong (row[x], windows[x - left], &search->params))
      sc_mask_set (search->strong, x, y);
}

/* The exact window of pixel (@x, @y), which is column @column of the strip. */
static ScMoments
exact_window (const Search *search, const ScNarrowStrip *strip, uint32_t column, uint32_t x,
              uint32_t y, uint32_t *afresh)
{
  uint32_t counted = 0;
  uint32_t squares = 0;

  for (uint32_t c = column - search->box.halo; c <= column + search->box.halo; c++)
    {
      counted += strip->counted[c];
      squares += strip->squares[c];
    }
  if (squares < search->rule.cap * search->rule.cap)
    return sc_narrow_moments (counted, squares);
  ++*afresh;
  return sc_box_sum (&search->box, x, y);
}

static void
decide_narrow (const Search *search, const ScNarrowStrip *strip, ScRegion tile, uint32_t y,
               uint32_t *afresh)
{
  const uint32_t n_words = (tile.right - tile.left + 63) / 64;
  const bool extended = search->quiet != NULL;
  int32_t padded[SC_NARROW_WORDS * 64];
  const int32_t *row = sc_padded_row (search->box.frame, y, tile.left, tile.right, padded);
  uint64_t *passed =
      sc_mask_row (extended ? search->dispersed : search->strong, y) + tile.left / 64;
  ScNarrowVerdict verdicts[SC_NARROW_WORDS];

  search->ops->screen (strip, row,
                       sc_frame_row (search->box.frame,
                                     MIN (y + search->box.halo + 2, search->box.frame->height - 1))
                           + tile.left,
                       n_words, &search->params, &search->rule, extended, verdicts);
  for (uint32_t word = 0; word < n_words; word++)
    {
      ScNarrowVerdict verdict = verdicts[word];

      while (verdict.doubtful != 0)
        {
          const uint32_t i = word * 64 + sc_take_lowest_bit (&verdict.doubtful);

          if (!sc_dispersion_valid (row[i]))
            continue;

          const ScMoments window =
              exact_window (search, strip, SC_NARROW_MARGIN + i, tile.left + i, y, afresh);
          if (extended ? sc_is_dispersed (window, &search->params)
                       : sc_dispersion_strong (row[i], window, &search->params))
            verdict.sure |= UINT64_C (1) << i % 64;
        }
      if (verdict.sure != 0)
        passed[word] = extended ? verdict.sure & verdict.valid : verdict.sure;
      if (extended)
        sc_mask_row (search->quiet, y)[tile.left / 64 + word] = verdict.valid & ~verdict.sure;
    }
}

/* Returns the first row that it has not decided. */
static uint32_t
run_narrow (const Search *search, ScRegion tile)
{
  const ScFrame *frame = search->box.frame;
  const uint32_t halo = search->box.halo;
  const uint32_t left = tile.left - MIN (tile.left, SC_NARROW_MARGIN);
  const uint32_t count = MIN (tile.right + SC_NARROW_MARGIN, frame->width) - left;
  const uint32_t first = tile.top - MIN (tile.top, halo);
  ScNarrowStrip strip = { 0 };
  uint32_t afresh = 0;

  for (uint32_t entering = first; entering < tile.bottom + halo; entering++)
    {
      const uint32_t y = entering - halo;

      search->ops->slide (&strip, SC_NARROW_MARGIN - (tile.left - left), count, search->rule.cap,
                          entering < frame->height ? sc_frame_row (frame, entering) + left
                                                   : sc_absent_row (),
                          entering > first + 2 * halo ? sc_frame_row (frame, y - halo - 1) + left
                                                      : sc_absent_row ());
      if (entering < tile.top + halo)
        continue;
      if (afresh > AFRESH_AT_FIRST + AFRESH_PER_ROW * (y - tile.top))
        return y;
      decide_narrow (search, &strip, tile, y, &afresh);
    }
  return tile.bottom;
}

static void
run_tile (uint32_t index, void *data)
{
  const Search *search = data;
  ScRegion tile = sc_tile (&search->tiling, index);

  sc_mask_set_region (search->strong, tile, NULL);
  if (search->quiet != NULL)
    {
      sc_mask_set_region (search->dispersed, tile, NULL);
      sc_mask_set_region (search->quiet, tile, NULL);
    }
  if (search->params.kernel_size <= SC_NARROW_MAX_KERNEL && !search->params.has_negatives)
    tile.top = run_narrow (search, tile);
  if (tile.top < tile.bottom)
    sc_box_slide (&search->box, tile, decide_wide, data);
}

static void
erode_tile (uint32_t index, void *data)
{
  const Search *search = data;
  const ScRegion tile = sc_tile (&search->tiling, index);
  const ScMask *quiet = search->quiet;
  const uint32_t reach = search->box.halo - 1;

  for (uint32_t y = tile.top; y < tile.bottom; y++)
    {
      const uint64_t *dispersed = sc_mask_row (search->dispersed, y);
      const uint64_t *above = sc_mask_row (quiet, y - MIN (y, reach));
      const uint64_t *below = sc_mask_row (quiet, MIN (y + reach, quiet->height - 1));
      uint64_t *core = sc_mask_row (search->core, y);

      /* Two rows alone rule out nearly all noise. */
      for (uint32_t word = tile.left / 64; word * 64 < tile.right; word++)
        core[word] = sc_core_word (dispersed[word] & ~(above[word] | below[word]), quiet->words,
                                   quiet->stride, quiet->height, word, y, reach);
    }
}

static void
decide_core (uint32_t y, uint32_t left, uint32_t right, const ScMoments *windows, void *data)
{
  const Search *search = data;

  for (uint32_t x = left; x < right; x++)
    if (sc_mask_get (search->core, x, y)
        && sc_extended_strong (sc_frame_row (search->box.frame, y)[x], windows[x - left],
                               &search->params))
      sc_mask_set (search->strong, x, y);
}

/* The count and sum of a window that is narrower than SUMMED_LANES, and well inside the frame's
 * columns. */
SC_VECTORISED static ScMoments
sum_background (const ScBox *box, uint32_t x, uint32_t y)
{
  typedef int32_t Lanes __attribute__ ((vector_size (2 * SUMMED_LANES)));
  typedef uint32_t Words __attribute__ ((vector_size (2 * SUMMED_LANES)));
  const Lanes lanes = { 0, 1, 2, 3, 4, 5, 6, 7 };
  const uint32_t left = x - box->halo, top = y - MIN (y, box->halo);
  const uint32_t window = (2U << 2 * box->halo) - 1;
  const int32_t *pixels = sc_frame_row (box->frame, top) + left;
  const uint8_t *mask = (const uint8_t *) sc_mask_row (box->without, top) + left / 8;
  Lanes counts = { 0 }, sums = { 0 };
  int32_t count = 0, low = 0, high = 0;

  for (uint32_t rows = MIN (y + box->halo + 1, box->frame->height) - top; rows > 0; rows--)
    {
      uint32_t cores = 0;
      memcpy (&cores, mask, sizeof cores);
#pragma GCC unroll 2
      for (uint32_t half = 0; half < SUMMED_LANES; half += SUMMED_LANES / 2)
        {
          Lanes values;

          memcpy (&values, pixels + half, sizeof values);

          /* Both are negative exactly for a value within the limit. */
          const Lanes is_small = (Lanes) (((Words) values - SC_DISPERSION_LIMIT)
                                          & (-(Words) values - SC_DISPERSION_LIMIT))
                                 >> 31;
          const Lanes counted =
              (int32_t) ((window & ~(cores >> left % 8)) >> half) >> lanes & is_small & 1;

          counts += counted;
          sums += values & -counted;
        }
      pixels += box->frame->width;
      mask += box->without->stride * sizeof (uint64_t);
    }
  for (uint32_t lane = 0; lane < SUMMED_LANES / 2; lane++)
    {
      count += counts[lane];
      low += sums[lane] & 0xffff;
      high += sums[lane] >> 16;
    }
  return (ScMoments){ count, high * INT64_C (0x10000) + low, 0 };
}

/* Cores are small and far apart, so each pixel's window is summed afresh. */
static void
test_cores (uint32_t index, void *data)
{
  const Search *search = data;
  const ScRegion tile = sc_tile (&search->tiling, index);
  const ScBox box = sc_background_box (search->box.frame, &search->params, search->core);

  if (2 * box.halo >= SUMMED_LANES)
    {
      sc_box_slide (&box, tile, decide_core, data);
      return;
    }
  for (uint32_t y = tile.top; y < tile.bottom; y++)
    for (uint32_t word = tile.left / 64; word * 64 < tile.right; word++)
      for (uint64_t rest = sc_mask_row (search->core, y)[word]; rest != 0;)
        {
          const uint32_t x = word * 64 + sc_take_lowest_bit (&rest);
          const int32_t value = sc_frame_row (box.frame, y)[x];
          const bool is_inner = x >= box.halo && x + 2 * SUMMED_LANES <= box.frame->width;

          if (value > search->params.threshold
              && sc_extended_strong (
                  value, is_inner ? sum_background (&box, x, y) : sc_box_sum (&box, x, y),
                  &search->params))
            sc_mask_set (search->strong, x, y);
        }
}

static const ScNarrowOps *
best_ops (void)
{
#if SC_HAVE_X86
  if (sc_isa () >= SC_ISA_AVX2)
    return sc_isa () == SC_ISA_AVX512 ? &sc_narrow_avx512 : &sc_narrow_avx2;
#endif
  return &sc_narrow_portable;
}

void
sc_dispersion_cpu (const ScFindTask *task, ScThreshold *threshold, uint32_t threads)
{
  const ScFrame *frame = task->frame;
  const bool extended = task->params.dispersion.is_extended;
  g_autoptr (ScMask) quiet = extended ? sc_mask_new_unset (frame->width, frame->height) : NULL;
  g_autoptr (ScMask) core = extended ? sc_mask_new_unset (frame->width, frame->height) : NULL;
  Search search = {
    .box = sc_dispersion_box (frame, &task->params.dispersion),
    .params = task->params.dispersion,
    .rule = sc_narrow_rule (&task->params.dispersion),
    .ops = best_ops (),
    .tiling = sc_tiling (frame, SC_NARROW_WORDS, task->params.partition.halo, threads),
    .strong = sc_mask_new_unset (frame->width, frame->height),
    .dispersed = extended ? sc_mask_new_unset (frame->width, frame->height) : NULL,
    .quiet = quiet,
    .core = core,
  };

  threshold->strong = search.strong;
  threshold->first = search.dispersed;
  sc_parallel_for (search.tiling.count, threads, run_tile, &search);
  if (!extended)
    return;
  sc_parallel_for (search.tiling.count, threads, erode_tile, &search);
  sc_parallel_for (search.tiling.count, threads, test_cores, &search);
}
