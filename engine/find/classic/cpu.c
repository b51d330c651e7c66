/* The tuned classic finder. Each thread slides column sums down one tile at a time. */
#include "core/parallel.h"
#include "core/system.h"
#include "find/classic/classic.h"
#include "find/classic/strip.h"

/* Columns summed on each side of a tile: the halo, rounded up to whole groups. */
#define REACH 16

/* A tile first sums 30 rows that it doesn't decide, which makes short tiles wasteful. */
#define MIN_TILE_ROWS 96
#define MAX_TILE_ROWS 512
#define TILES_PER_THREAD 4

typedef struct
{
  const ScFrame *frame;
  const ScMask *first; /* NULL in the first pass */
  ScMask *strong;
  ScClassicParams params;
  const ScStripOps *ops;
  uint32_t strips, strip_words, tile_rows;
  int32_t absent_row[SC_STRIP_COLUMNS];
} Pass;

typedef struct
{
  const Pass *pass;
  uint32_t first_word, n_words;
  uint32_t left, right; /* the frame's columns that are summed */
  uint32_t column;      /* where @left lies in the strip */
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
                                  : tile->pass->absent_row;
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

        if (x >= tile->left && x < tile->right)
          sc_strip_count (&tile->strip, tile->column + x - tile->left, row[x], weight);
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
                          tile_row (tile, entering + 1));
}

static void
decide (const Tile *tile, uint32_t y)
{
  const Pass *pass = tile->pass;
  const uint32_t x = tile->first_word * 64;
  const uint32_t count = MIN (tile->n_words * 64, pass->frame->width - x);
  const int32_t *row = sc_frame_row (pass->frame, y) + x;
  uint64_t *strong = sc_mask_row (pass->strong, y) + tile->first_word;
  int32_t padded[SC_STRIP_WORDS * 64];

  if (count % 64 != 0)
    {
      memcpy (padded, row, count * sizeof *row);
      memcpy (padded + count, pass->absent_row, (64 - count % 64) * sizeof *row);
      row = padded;
    }
  pass->ops->decide (&tile->strip, row, tile->n_words, pass->params, strong);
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
  const uint32_t top = index / pass->strips * pass->tile_rows;
  const uint32_t bottom = MIN (top + pass->tile_rows, pass->frame->height);
  Tile tile = { .pass = pass, .first_word = index % pass->strips * pass->strip_words };
  const uint32_t x = tile.first_word * 64;

  tile.n_words = MIN (pass->strip_words, pass->strong->stride - tile.first_word);
  tile.left = x - MIN (x, REACH);
  tile.right = MIN (x + tile.n_words * 64 + REACH, pass->frame->width);
  tile.column = SC_STRIP_MARGIN - (x - tile.left);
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
    return &sc_strip_avx2;
#endif
  return &sc_strip_portable;
}

static uint32_t
divide_up (uint32_t a, uint32_t b)
{
  return (a + b - 1) / b;
}

ScMask *
sc_classic_cpu (const ScFrame *frame, ScClassicParams params, uint32_t threads)
{
  g_autoptr (ScMask) first = sc_mask_new (frame->width, frame->height);
  Pass pass = { .frame = frame, .strong = first, .params = params, .ops = best_ops () };

  pass.strips = divide_up (first->stride, SC_STRIP_WORDS);
  pass.strip_words = divide_up (first->stride, pass.strips);
  pass.strips = divide_up (first->stride, pass.strip_words);
  pass.tile_rows = divide_up (
      frame->height, divide_up (sc_thread_count (threads) * TILES_PER_THREAD, pass.strips));
  pass.tile_rows = CLAMP (pass.tile_rows, MIN_TILE_ROWS, MAX_TILE_ROWS);
  for (size_t i = 0; i < G_N_ELEMENTS (pass.absent_row); i++)
    pass.absent_row[i] = SC_MASKED;

  const uint32_t tiles = pass.strips * divide_up (frame->height, pass.tile_rows);
  sc_parallel_for (tiles, threads, run_tile, &pass);
  if (params.snr_milli == 0)
    return g_steal_pointer (&first);

  pass.first = first;
  pass.strong = sc_mask_new (frame->width, frame->height);
  memcpy (pass.strong->words, first->words,
          (size_t) first->stride * first->height * sizeof *first->words);
  sc_parallel_for (tiles, threads, run_tile, &pass);
  return pass.strong;
}
