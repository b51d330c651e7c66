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

  search->ops->screen (strip, row, n_words, &search->params, &search->rule, extended, verdicts);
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
                                                      : sc_absent_row (),
                          sc_frame_row (frame, MIN (entering + 2, frame->height - 1)) + left);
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

  for (uint32_t y = tile.top; y < tile.bottom; y++)
    for (uint32_t word = tile.left / 64; word * 64 < tile.right; word++)
      sc_mask_row (search->core, y)[word] =
          sc_core_word (sc_mask_row (search->dispersed, y)[word], quiet->words, quiet->stride,
                        quiet->height, word, y, search->box.halo - 1);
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

/* Cores are small and far apart, so sums slide only over the rectangle around each. */
static void
test_cores (uint32_t index, void *data)
{
  const Search *search = data;
  const ScRegion tile = sc_tile (&search->tiling, index);
  const ScBox box = sc_background_box (search->box.frame, &search->params, search->core);

  for (uint32_t word = tile.left / 64; word * 64 < tile.right; word++)
    for (uint32_t y = tile.top; y < tile.bottom; y++)
      {
        const uint32_t top = y;
        uint64_t columns = 0;

        for (; y < tile.bottom && sc_mask_row (search->core, y)[word] != 0; y++)
          columns |= sc_mask_row (search->core, y)[word];
        if (columns != 0)
          sc_box_slide (&box,
                        (ScRegion){ word * 64 + (uint32_t) __builtin_ctzll (columns),
                                    word * 64 + 64 - (uint32_t) __builtin_clzll (columns), top, y },
                        decide_core, data);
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
