/* The tuned classic finder. Each thread slides column sums down one tile at a time. */
#include "algorithms/spots/classic/classic.h"
#include "algorithms/spots/classic/strip.h"
#include "algorithms/spots/tiles.h"
#include "core/parallel.h"
#include "core/system.h"

/* Columns summed on each side of a tile: the halo, rounded up to whole groups. */
#define REACH 16

typedef struct
{
  const ScFrame *frame;
  const ScMask *first; /* NULL in the first pass */
  ScMask *strong;
  ScClassicParams params;
  const ScStripOps *ops;
  ScTiling tiling;
} Pass;

typedef struct
{
  const Pass *pass;
  uint32_t first_word, n_words;
  uint32_t left, right; /* the frame's columns that are summed */
  uint32_t column;      /* where @left lies in the strip */
  /* For each word, the first row whose windows hold no first-pass pixel any more. */
  int32_t calm_from[SC_STRIP_WORDS];
  ScStrip strip;
} Tile;

static bool
in_frame (const Pass *pass, int32_t y)
{
  return y >= 0 && y < (int32_t) pass->frame->height;
}

static const int32_t *
tile_row (const Tile *tile, int32_t y)
{
  return in_frame (tile->pass, y) ? sc_frame_row (tile->pass->frame, (uint32_t) y) + tile->left
                                  : sc_absent_row ();
}

static void
disturb (Tile *tile, uint32_t x, int32_t y)
{
  const uint32_t words[] = { (x - SC_CLASSIC_HALO) / 64 - tile->first_word,
                             (x + SC_CLASSIC_HALO) / 64 - tile->first_word };

  for (size_t i = 0; i < G_N_ELEMENTS (words); i++)
    if (words[i] < tile->n_words)
      tile->calm_from[words[i]] = MAX (tile->calm_from[words[i]], y + SC_CLASSIC_HALO + 1);
}

/* Sliding counts every valid pixel. First-pass pixels are few, so they are put right one by one. */
static void
correct_for_first_pass (Tile *tile, int32_t y, int32_t weight)
{
  const Pass *pass = tile->pass;

  if (pass->first == NULL || !in_frame (pass, y))
    return;

  const uint64_t *words = sc_mask_row (pass->first, (uint32_t) y);
  const int32_t *row = sc_frame_row (pass->frame, (uint32_t) y);
  for (uint32_t word = tile->left / 64; word * 64 < tile->right; word++)
    for (uint64_t bits = words[word]; bits != 0;)
      {
        const uint32_t x = word * 64 + sc_take_lowest_bit (&bits);

        if (x < tile->left || x >= tile->right)
          continue;
        sc_strip_count (&tile->strip, tile->column + x - tile->left, row[x], weight);
        if (weight < 0)
          disturb (tile, x, y);
      }
}

/* A row outside the frame counts as empty. */
static void
slide (Tile *tile, int32_t entering, int32_t leaving)
{
  correct_for_first_pass (tile, entering, -1);
  correct_for_first_pass (tile, leaving, 1);
  tile->pass->ops->slide (&tile->strip, tile->column, tile->right - tile->left,
                          tile_row (tile, entering), tile_row (tile, leaving),
                          tile_row (tile, entering + 2));
}

/* Away from first-pass pixels, the second pass would only repeat the first. */
static void
decide (const Tile *tile, uint32_t y)
{
  const Pass *pass = tile->pass;
  const uint32_t x = tile->first_word * 64;
  uint64_t *strong = sc_mask_row (pass->strong, y) + tile->first_word;
  int32_t padded[SC_STRIP_WORDS * 64];
  const int32_t *row =
      sc_padded_row (pass->frame, y, x, MIN (x + tile->n_words * 64, pass->frame->width), padded);
  uint32_t words = 0;

  for (uint32_t word = 0; word < tile->n_words; word++)
    words |= (uint32_t) (pass->first == NULL || (int32_t) y < tile->calm_from[word]) << word;
  pass->ops->decide (&tile->strip, row, words, pass->params, strong);
}

static bool
first_pass_reaches (const Tile *tile, uint32_t top, uint32_t bottom)
{
  const ScMask *first = tile->pass->first;

  for (uint32_t y = top - MIN (top, SC_CLASSIC_HALO);
       y < MIN (bottom + SC_CLASSIC_HALO, first->height); y++)
    for (uint32_t word = tile->left / 64; word * 64 < tile->right; word++)
      if (sc_mask_row (first, y)[word] != 0)
        return true;
  return false;
}

static void
run_tile (uint32_t index, void *data)
{
  const Pass *pass = data;
  const ScRegion region = sc_tile (&pass->tiling, index);
  const uint32_t top = region.top;
  const uint32_t bottom = region.bottom;
  const uint32_t x = region.left;
  Tile tile = { .pass = pass, .first_word = x / 64, .n_words = (region.right - x + 63) / 64 };
  tile.left = x - MIN (x, REACH);
  tile.right = MIN (x + tile.n_words * 64 + REACH, pass->frame->width);
  tile.column = SC_STRIP_MARGIN - (x - tile.left);
  sc_mask_set_region (pass->strong, region, pass->first);
  if (pass->first != NULL && !first_pass_reaches (&tile, top, bottom))
    return;

  for (int32_t y = (int32_t) top - SC_CLASSIC_HALO; y < (int32_t) top + SC_CLASSIC_HALO; y++)
    slide (&tile, y, -1);
  for (uint32_t y = top; y < bottom; y++)
    {
      slide (&tile, (int32_t) y + SC_CLASSIC_HALO,
             y == top ? -1 : (int32_t) y - SC_CLASSIC_HALO - 1);
      decide (&tile, y);
    }
}

static const ScStripOps *
best_ops (void)
{
#if SC_HAVE_X86
  if (sc_isa () >= SC_ISA_AVX2)
    return sc_isa () == SC_ISA_AVX512 ? &sc_strip_avx512 : &sc_strip_avx2;
#endif
  return &sc_strip_portable;
}

void
sc_classic_cpu (const ScFindTask *task, ScThreshold *threshold, uint32_t threads)
{
  const ScFrame *frame = task->frame;
  const ScClassicParams params = task->params.classic;
  ScMask *first = sc_mask_new_unset (frame->width, frame->height);
  Pass pass = { .frame = frame, .strong = first, .params = params, .ops = best_ops () };

  pass.tiling = sc_tiling (frame, SC_STRIP_WORDS, SC_CLASSIC_HALO, threads);
  sc_parallel_for (pass.tiling.count, threads, run_tile, &pass);
  threshold->strong = first;
  if (params.snr_milli == 0)
    return;
  pass.first = threshold->first = first;
  pass.strong = threshold->strong = sc_mask_new_unset (frame->width, frame->height);
  sc_parallel_for (pass.tiling.count, threads, run_tile, &pass);
}
