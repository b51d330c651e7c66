/* The definition. Nothing slides or is approximated here: every window is summed afresh. */
#include "algorithms/spots/classic/classic.h"

/* A pixel as a pass reads it. @first is the first pass's mask, or NULL in the first pass. */
static int32_t
read_pixel (const ScFrame *frame, const ScMask *first, int64_t x, int64_t y)
{
  if (x < 0 || x >= frame->width || y < 0 || y >= frame->height)
    return SC_MASKED;
  if (first != NULL && sc_mask_get (first, (uint32_t) x, (uint32_t) y))
    return SC_SATURATED;

  const int32_t value = frame->pixels[y * frame->width + x];
  return value >= SC_CLASSIC_LIMIT ? SC_SATURATED : value <= -SC_CLASSIC_LIMIT ? SC_MASKED : value;
}

/* A column's pixels in the 31 rows around the present one, in no order. */
typedef int32_t Column[2 * SC_CLASSIC_HALO + 1];

/* Row @y takes the place of the one 31 before it. */
static void
read_row (const ScFrame *frame, const ScMask *first, int64_t y, Column *band)
{
  const size_t place = (size_t) (y + SC_CLASSIC_HALO) % G_N_ELEMENTS (*band);

  for (int64_t x = 0; x < frame->width; x++)
    band[x][place] = read_pixel (frame, first, x, y);
}

static ScMoments
sum_column (const Column column)
{
  int64_t n = 0, sum = 0, squares = 0;

  for (size_t i = 0; i < sizeof (Column) / sizeof *column; i++)
    {
      const int64_t v = column[i];

      if (v == SC_MASKED || v == SC_SATURATED)
        continue;
      n += 1;
      sum += v;
      squares += v * v;
    }
  return (ScMoments){ .n = n, .sum = sum, .squares = squares };
}

static bool
is_strong (int64_t v, int64_t x, const ScMoments *columns, int64_t width, ScClassicParams params)
{
  if (v == SC_MASKED)
    return false;
  if (v == SC_SATURATED)
    return true;
  if (v <= params.count_threshold)
    return false;
  if (params.snr_milli == 0)
    return true;

  /* The window, without the pixel itself. */
  int64_t n = -1;
  int64_t s = -v;
  int64_t q = -v * v;
  for (int64_t c = MAX (x - SC_CLASSIC_HALO, 0); c <= MIN (x + SC_CLASSIC_HALO, width - 1); c++)
    {
      n += columns[c].n;
      s += columns[c].sum;
      q += columns[c].squares;
    }

  const ScInt128 d = v * n - s;
  const ScInt128 snr = params.snr_milli;
  return n >= SC_CLASSIC_MIN_BACKGROUND && d > 0
         && d * d * 1000 * 1000 > snr * snr * ((ScInt128) n * q - (ScInt128) s * s);
}

ScMask *
sc_classic_pass (const ScFrame *frame, const ScMask *first, ScClassicParams params)
{
  ScMask *strong = sc_mask_new (frame->width, frame->height);
  g_autofree ScMoments *columns = g_new (ScMoments, frame->width);
  g_autofree Column *band = g_new (Column, frame->width);

  for (int64_t y = -SC_CLASSIC_HALO; y < SC_CLASSIC_HALO; y++)
    read_row (frame, first, y, band);
  for (uint32_t y = 0; y < frame->height; y++)
    {
      read_row (frame, first, y + SC_CLASSIC_HALO, band);
      for (uint32_t x = 0; x < frame->width; x++)
        columns[x] = sum_column (band[x]);
      for (uint32_t x = 0; x < frame->width; x++)
        if (is_strong (read_pixel (frame, first, x, y), x, columns, frame->width, params))
          sc_mask_set (strong, x, y);
    }
  return strong;
}
