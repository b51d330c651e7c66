/* A Spotcheck plugin: the classic finder, with a summed-area table for each band of rows.
 * docs/debugging.md builds it, and plants a bug in it. */
#include <spotcheck-plugin.h>

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#define HALO 15
#define LIMIT (1 << 26)

SPOTCHECK_PLUGIN

/* Unsigned, so that the table may wrap; a window's totals still come out right. */
typedef struct
{
  uint64_t n, sum, squares;
} Totals;

typedef struct
{
  const SpotcheckJob *job;
  const uint8_t *excluded; /* the first pass's result, in the second */
  int64_t snr_milli, count_threshold;
  Totals *table;
} Pass;

static int64_t
min (int64_t a, int64_t b)
{
  return a < b ? a : b;
}

static int64_t
max (int64_t a, int64_t b)
{
  return a > b ? a : b;
}

static int64_t
read_pixel (const Pass *pass, int64_t x, int64_t y)
{
  const int64_t index = y * pass->job->width + x;

  return pass->excluded != NULL && pass->excluded[index] ? LIMIT : pass->job->pixels[index];
}

/* Entry (x, y) of the table gets the totals left of column x, in rows from @top to before top + y.
 */
static void
build_table (const Pass *pass, int64_t top, int64_t bottom)
{
  const int64_t stride = pass->job->width + 1;

  for (int64_t y = top; y < bottom; y++)
    {
      Totals row = { 0, 0, 0 };

      for (int64_t x = 0; x < pass->job->width; x++)
        {
          const int64_t v = read_pixel (pass, x, y);
          const Totals above = pass->table[(y - top) * stride + x + 1];

          if (v > -LIMIT && v < LIMIT)
            row = (Totals){ row.n + 1, row.sum + (uint64_t) v, row.squares + (uint64_t) (v * v) };
          pass->table[(y - top + 1) * stride + x + 1] =
              (Totals){ above.n + row.n, above.sum + row.sum, above.squares + row.squares };
        }
    }
}

static bool
is_strong (const Pass *pass, int64_t x, int64_t y, int64_t top, int64_t bottom)
{
  const int64_t v = read_pixel (pass, x, y);

  if (v >= LIMIT)
    return true;
  if (v <= pass->count_threshold)
    return false;

  const Totals *upper = pass->table + (max (y - HALO, top) - top) * (pass->job->width + 1);
  const Totals *lower = pass->table + (min (y + HALO + 1, bottom) - top) * (pass->job->width + 1);
  const int64_t l = max (x - HALO, 0);
  const int64_t r = min (x + HALO + 1, pass->job->width);
  const __int128 n = (int64_t) (lower[r].n - lower[l].n - upper[r].n + upper[l].n) - 1;
  const __int128 s = (int64_t) (lower[r].sum - lower[l].sum - upper[r].sum + upper[l].sum) - v;
  const __int128 q =
      (int64_t) (lower[r].squares - lower[l].squares - upper[r].squares + upper[l].squares) - v * v;
  const __int128 d = v * n - s;

  return pass->snr_milli == 0
         || (n >= 100 && d > 0
             && d * d * 1000000 > (n * q - s * s) * pass->snr_milli * pass->snr_milli);
}

static void
run_pass (const Pass *pass, int64_t band_rows, uint8_t *strong)
{
  const int64_t height = pass->job->height;

  for (int64_t first = 0; first < height; first += band_rows)
    {
      const int64_t end = min (first + band_rows, height);
      const int64_t top = max (first - HALO, 0);
      const int64_t bottom = min (end + HALO, height);

      build_table (pass, top, bottom);
      for (int64_t y = first; y < end; y++)
        for (int64_t x = 0; x < pass->job->width; x++)
          strong[y * pass->job->width + x] = is_strong (pass, x, y, top, bottom);
    }
}

int
spotcheck_find (SpotcheckJob *job)
{
  const uint32_t bands = (uint32_t) spotcheck_setting (job, "waves", 32);
  const uint32_t band_rows = (job->height + bands - 1) / bands;
  Pass pass = {
    .job = job,
    .snr_milli = (int64_t) (spotcheck_setting (job, "snr", 4) * 1000 + 0.25),
    .count_threshold = (int64_t) spotcheck_setting (job, "count_threshold", 10),
    .table = strcmp (job->algorithm, "classic") == 0
                 ? calloc ((size_t) (job->width + 1) * (band_rows + 2 * HALO + 1), sizeof (Totals))
                 : NULL,
  };

  if (pass.table == NULL)
    {
      snprintf (job->error, sizeof job->error,
                "this plugin needs the classic algorithm, and memory");
      return 1;
    }
  run_pass (&pass, band_rows, job->first_pass);
  pass.excluded = job->first_pass;
  run_pass (&pass, band_rows, job->strong);
  free (pass.table);

  job->has_first_pass = 1;
  job->waves = bands;
  return 0;
}
