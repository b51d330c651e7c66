#include "algorithms/spots/tiles.h"

#include "core/parallel.h"

#define MIN_ROWS 32
#define MAX_ROWS 512
#define TILES_PER_THREAD 4

static uint32_t
divide_up (uint32_t a, uint32_t b)
{
  return (a + b - 1) / b;
}

ScTiling
sc_tiling (const ScFrame *frame, uint32_t most_words, uint32_t halo, uint32_t threads)
{
  const uint32_t words = divide_up (frame->width, 64);
  ScTiling tiling = { .width = frame->width,
                      .height = frame->height,
                      .columns = 64 * divide_up (words, divide_up (words, most_words)) };

  tiling.across = divide_up (frame->width, tiling.columns);
  const uint32_t team = sc_thread_count (threads);
  uint32_t bands =
      MAX (divide_up (team * TILES_PER_THREAD, tiling.across), divide_up (frame->height, MAX_ROWS));

  /* So that no thread is idle in the last round. */
  while (bands * tiling.across % team != 0)
    bands++;
  tiling.rows = MAX (divide_up (frame->height, bands), MAX (6 * halo, MIN_ROWS));
  tiling.count = tiling.across * divide_up (frame->height, tiling.rows);
  return tiling;
}

ScRegion
sc_tile (const ScTiling *tiling, uint32_t index)
{
  const uint32_t left = index % tiling->across * tiling->columns;
  const uint32_t top = index / tiling->across * tiling->rows;

  return (ScRegion){ left, MIN (left + tiling->columns, tiling->width), top,
                     MIN (top + tiling->rows, tiling->height) };
}

const int32_t *
sc_absent_row (void)
{
  __extension__ static const int32_t row[] = { [0 ... SC_ABSENT_ROW_PIXELS - 1] = SC_MASKED };

  return row;
}

const int32_t *
sc_padded_row (const ScFrame *frame, uint32_t y, uint32_t left, uint32_t right, int32_t *padded)
{
  const int32_t *row = sc_frame_row (frame, y) + left;
  const uint32_t count = right - left;

  if (count % 64 == 0)
    return row;
  memcpy (padded, row, count * sizeof *row);
  memcpy (padded + count, sc_absent_row (), (64 - count % 64) * sizeof *row);
  return padded;
}
