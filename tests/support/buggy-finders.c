/* A Spotcheck plugin with the classic, dispersion and dispersion-extended finders, and mistakes
 * that ports of them make. The setting "options" names one; without it they are correct.
 *
 * It is laid out like a GPU port: each pass is a kernel that works through bands of rows, with a
 * summed-area table a band. Races are acted out on one thread, by chance seeded from the clock.
 * SPDX-License-Identifier: MIT */
#include <spotcheck-plugin.h>

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define BAND 64  /* rows a band */
#define TILE 128 /* columns a block */
#define WARP 32
#define CLASSIC_RADIUS 15
#define CLASSIC_LIMIT (1 << 26)
#define DISPERSION_LIMIT (1 << 24)

SPOTCHECK_PLUGIN

typedef enum
{
  NONE,

  /* Race: the result is copied on another stream while the last blocks still run. */
  EARLY_READBACK,
  /* Race: some warps sum their windows before the rows below are loaded. */
  MISSING_SYNCTHREADS,
  /* Race: squares are added to shared sums without atomicAdd, so some are lost. */
  LOST_ADD,
  /* Race: erosion writes into the mask that other warps are still reading. */
  EROSION_IN_PLACE,

  /* State: the bad-pixel mask of the first frame is used for all later ones. */
  CACHED_MASK,
  /* State: double buffers are swapped too early: each call returns the result before. */
  RESULT_LAGS,
  /* State: background sums are added onto those that the dispersion pass left. */
  SUMS_NOT_CLEARED,
  /* State: each band's column sums start with the last window of the band before. */
  COLUMNS_NOT_RESET,

  /* Position: the result is stored bottom row first. */
  FLIPPED_ROWS,
  /* Position: width and height are swapped, so the rows have the wrong length. */
  SWAPPED_SHAPE,
  /* Position: the packed result is unpacked from the wrong end of each byte. */
  BIT_ORDER,
  /* Position: the centre is read from the tile without the halo's row offset. */
  CENTRE_WITHOUT_HALO,

  /* Coverage: the grid is capped at 65535 blocks of 32, with no stride loop. */
  GRID_CAPPED,
  /* Coverage: pixels whose window leaves the frame are never tested. */
  INTERIOR_ONLY,
  /* Coverage: each thread owns four pixels, but stores only three. */
  FOURTH_LANE,
  /* Coverage: the list of strong pixels silently stops at 4096. */
  LIST_FULL,

  /* Decision: the pixel is left in its own background. */
  CENTRE_INCLUDED,
  /* Decision: the variance is multiplied by snr, not by its square. */
  SNR_NOT_SQUARED,
  /* Decision: the two sigmas are passed in the wrong order. */
  SIGMAS_SWAPPED,
  /* Decision: the brightness test leaves out the gain. */
  GAIN_FORGOTTEN,
  /* Decision: the last test has > where the definition has >=. */
  STRICT_SIGNAL,

  /* Window: kernel_size is taken as the window's whole width. */
  KERNEL_AS_WIDTH,
  /* Window: the vertical radius is halved once more, giving 31 by 15. */
  FLAT_WINDOW,
  /* Window: erosion has half-width k, not k - 1. */
  WIDE_EROSION,
  /* Window: the footprint is a disc, not a square. */
  ROUND_WINDOW,

  /* Stages: the loop over passes runs once too often. */
  THIRD_PASS,
  /* Stages: the dispersion mask is never combined with the brightness mask. */
  NO_DISPERSION_PASS,
  /* Stages: the background is taken from the mask as it was before erosion. */
  BACKGROUND_BEFORE_EROSION,
  /* Stages: the erosion kernel is launched twice. */
  ERODED_TWICE,

  /* Arithmetic: counts are uploaded as signed 16 bits, and wrap. */
  INT16_PIXELS,
  /* Arithmetic: the summed-area table of squares is stored as float32. */
  FLOAT_TABLE,
  /* Arithmetic: n*v - S is unsigned, so pixels below the mean look bright. */
  UNSIGNED_DIFFERENCE,
  /* Arithmetic: the last comparison is made in 64 bits, and overflows. */
  INT64_PRODUCTS,
  /* Arithmetic: snr is cast to an integer before it is scaled. */
  INTEGER_SNR,

  /* Masking: saturated pixels enter the sums at the counter's limit. */
  OVERLOAD_IN_SUMS,
  /* Masking: invalid pixels count as quiet, and erode their neighbours. */
  INVALID_ERODES,
  /* Masking: pixels of 0 are taken as invalid. */
  ZERO_IS_INVALID,
  /* Masking: places outside the frame count as valid zeros. */
  ZERO_PADDED,

  /* Partition: the second pass sees the first pass's mask only in its own band. */
  MASK_HALO_MISSING,
  /* Partition: blocks of 16 by 16 load the sides of their halo, but not its corners. */
  HALO_CORNERS,
  /* Partition: blocks step by 128 columns, but decide only 126. */
  TILE_STEP,
  /* Partition: the column halo is sized for k, too little for the background's k + 2. */
  HALO_FOR_SMALL_KERNEL,

  N_BUGS
} Bug;

static const char *const bug_names[N_BUGS] = {
  [NONE] = "none",
  [EARLY_READBACK] = "early-readback",
  [MISSING_SYNCTHREADS] = "missing-syncthreads",
  [LOST_ADD] = "lost-add",
  [EROSION_IN_PLACE] = "erosion-in-place",
  [CACHED_MASK] = "cached-mask",
  [RESULT_LAGS] = "result-lags",
  [SUMS_NOT_CLEARED] = "sums-not-cleared",
  [COLUMNS_NOT_RESET] = "columns-not-reset",
  [FLIPPED_ROWS] = "flipped-rows",
  [SWAPPED_SHAPE] = "swapped-shape",
  [BIT_ORDER] = "bit-order",
  [CENTRE_WITHOUT_HALO] = "centre-without-halo",
  [GRID_CAPPED] = "grid-capped",
  [INTERIOR_ONLY] = "interior-only",
  [FOURTH_LANE] = "fourth-lane",
  [LIST_FULL] = "list-full",
  [CENTRE_INCLUDED] = "centre-included",
  [SNR_NOT_SQUARED] = "snr-not-squared",
  [SIGMAS_SWAPPED] = "sigmas-swapped",
  [GAIN_FORGOTTEN] = "gain-forgotten",
  [STRICT_SIGNAL] = "strict-signal",
  [KERNEL_AS_WIDTH] = "kernel-as-width",
  [FLAT_WINDOW] = "flat-window",
  [WIDE_EROSION] = "wide-erosion",
  [ROUND_WINDOW] = "round-window",
  [THIRD_PASS] = "third-pass",
  [NO_DISPERSION_PASS] = "no-dispersion-pass",
  [BACKGROUND_BEFORE_EROSION] = "background-before-erosion",
  [ERODED_TWICE] = "eroded-twice",
  [INT16_PIXELS] = "int16-pixels",
  [FLOAT_TABLE] = "float-table",
  [UNSIGNED_DIFFERENCE] = "unsigned-difference",
  [INT64_PRODUCTS] = "int64-products",
  [INTEGER_SNR] = "integer-snr",
  [OVERLOAD_IN_SUMS] = "overload-in-sums",
  [INVALID_ERODES] = "invalid-erodes",
  [ZERO_IS_INVALID] = "zero-is-invalid",
  [ZERO_PADDED] = "zero-padded",
  [MASK_HALO_MISSING] = "mask-halo-missing",
  [HALO_CORNERS] = "halo-corners",
  [TILE_STEP] = "tile-step",
  [HALO_FOR_SMALL_KERNEL] = "halo-for-small-kernel",
};

typedef enum
{
  CLASSIC_FIRST,
  CLASSIC_SECOND,
  DISPERSION,
  DISPERSED, /* this and the next two make up dispersion-extended */
  ERODE,
  SIGNAL,
} Kernel;

/* Unsigned, so that the table may wrap; a window's totals still come out right. */
typedef struct
{
  uint64_t n, sum, squares;
} Totals;

/* The right column and the bottom row lie outside. */
typedef struct
{
  int left, right, top, bottom;
} Box;

typedef struct
{
  const int32_t *pixels;
  int width, height, kernel_size;
  int64_t snr_milli, count_threshold, min_local;
  double sigma_background, sigma_strong, global_threshold, gain;
  Totals *table;
  uint8_t *dispersed, *core;
} Finder;

typedef struct
{
  const Finder *f;
  Kernel kernel;
  int radius;
  const uint8_t *mask; /* the result of the pass before */
  int first, end;      /* the rows that the current band decides */
  int top, bottom;     /* and those that it reads */
} Pass;

static Bug bug;
static uint64_t chance_state;
static int32_t *kept_pixels;
static uint8_t *kept_result;
static size_t kept_size;

static int
min (int a, int b)
{
  return a < b ? a : b;
}

static int
max (int a, int b)
{
  return a > b ? a : b;
}

/* A number below @n that differs from run to run: the scheduler's whim. */
static uint32_t
chance (uint32_t n)
{
  chance_state = chance_state * 6364136223846793005u + 1442695040888963407u;
  return (uint32_t) (chance_state >> 33) % n;
}

static size_t
frame_size (const Finder *f)
{
  return (size_t) f->width * (size_t) f->height;
}

static size_t
index_of (const Finder *f, int x, int y)
{
  return (size_t) y * (size_t) f->width + (size_t) x;
}

static bool
is_valid (int64_t v)
{
  if (bug == ZERO_IS_INVALID && v == 0)
    return false;
  return v != SPOTCHECK_MASKED && v != SPOTCHECK_SATURATED;
}

static int64_t
read_pixel (const Finder *f, int x, int y)
{
  const size_t i = index_of (f, x, y);

  if (bug == INT16_PIXELS && is_valid (f->pixels[i]))
    return (int16_t) f->pixels[i];
  if (bug == CACHED_MASK && kept_pixels[i] == SPOTCHECK_MASKED)
    return SPOTCHECK_MASKED;
  if (bug == CACHED_MASK && f->pixels[i] == SPOTCHECK_MASKED)
    return 0;
  return f->pixels[i];
}

static bool
read_mask (const Pass *p, int x, int y)
{
  if (bug == MASK_HALO_MISSING && (y < p->first || y >= p->end))
    return false;
  return p->mask != NULL && p->mask[index_of (p->f, x, y)];
}

/* Whether a pixel of value @v enters the totals. For erosion, those are the quiet ones. */
static bool
is_counted (const Pass *p, int x, int y, int64_t v)
{
  if (bug == INVALID_ERODES && p->kernel == ERODE)
    return !read_mask (p, x, y);
  if (bug == BACKGROUND_BEFORE_EROSION && p->kernel == SIGNAL
      && p->f->dispersed[index_of (p->f, x, y)])
    return false;
  if (read_mask (p, x, y))
    return false;
  if (p->kernel == CLASSIC_FIRST || p->kernel == CLASSIC_SECOND)
    return v > -CLASSIC_LIMIT && v < CLASSIC_LIMIT;
  return is_valid (v) && (p->kernel == ERODE || v < DISPERSION_LIMIT);
}

static Totals
add (Totals a, Totals b)
{
  return (Totals){ a.n + b.n, a.sum + b.sum, a.squares + b.squares };
}

static Totals
subtract (Totals a, Totals b)
{
  return (Totals){ a.n - b.n, a.sum - b.sum, a.squares - b.squares };
}

static Totals
contribution (const Pass *p, int x, int y)
{
  const int64_t v = read_pixel (p->f, x, y);

  if (bug == OVERLOAD_IN_SUMS && v == SPOTCHECK_SATURATED)
    return (Totals){ 1, 1048575, 1048575ull * 1048575 };
  if (!is_counted (p, x, y, v))
    return (Totals){ 0, 0, 0 };
  if (bug == LOST_ADD && chance (50) == 0)
    return (Totals){ 1, (uint64_t) v, 0 };
  return (Totals){ 1, (uint64_t) v, (uint64_t) (v * v) };
}

/* Entry x of row @y holds the band's totals left of column x and above row y. */
static Totals *
table_row (const Pass *p, int y)
{
  return p->f->table + (size_t) (y - p->top) * ((size_t) p->f->width + 1);
}

static void
build_table (const Pass *p)
{
  for (int y = p->top; y < p->bottom; y++)
    {
      const Totals *above = table_row (p, y);
      Totals *below = table_row (p, y + 1);
      Totals row = { 0, 0, 0 };

      for (int x = 0; x < p->f->width; x++)
        {
          row = add (row, contribution (p, x, y));
          below[x + 1] = add (above[x + 1], row);
        }
    }
}

static uint64_t
float_corners (uint64_t a, uint64_t b, uint64_t c, uint64_t d)
{
  return (uint64_t) (int64_t) fminf ((float) a - (float) b - (float) c + (float) d, 1e18f);
}

static Totals
box_totals (const Pass *p, Box box)
{
  const int l = max (box.left, 0), r = min (box.right, p->f->width);
  const int t = max (box.top, p->top), b = min (box.bottom, p->bottom);

  if (l >= r || t >= b)
    return (Totals){ 0, 0, 0 };

  const Totals *upper = table_row (p, t), *lower = table_row (p, b);
  Totals totals = subtract (subtract (lower[r], lower[l]), subtract (upper[r], upper[l]));

  if (bug == FLOAT_TABLE)
    totals.squares =
        float_corners (lower[r].squares, lower[l].squares, upper[r].squares, upper[l].squares);
  return totals;
}

/* Cuts @box to what the block of column @x has loaded, with @halo columns on either side. */
static Box
clip_to_tile (Box box, int x, int halo)
{
  box.left = max (box.left, x / TILE * TILE - halo);
  box.right = min (box.right, x / TILE * TILE + TILE + halo);
  return box;
}

static Box
window_box (const Pass *p, int x, int y)
{
  Box box = { x - p->radius, x + p->radius + 1, y - p->radius, y + p->radius + 1 };

  if (bug == FLAT_WINDOW)
    box = (Box){ box.left, box.right, y - p->radius / 2, y + p->radius / 2 + 1 };
  if (bug == HALO_FOR_SMALL_KERNEL)
    box = clip_to_tile (box, x, p->f->kernel_size);
  return box;
}

static Totals
disc_totals (const Pass *p, int x, int y)
{
  Totals totals = { 0, 0, 0 };

  for (int dy = -p->radius; dy <= p->radius; dy++)
    {
      const int dx = (int) sqrt (p->radius * p->radius - dy * dy);

      totals = add (totals, box_totals (p, (Box){ x - dx, x + dx + 1, y + dy, y + dy + 1 }));
    }
  return totals;
}

/* The part of @box in the corners of the halo of a 16 × 16 block. */
static Totals
corner_totals (const Pass *p, Box box, int x, int y)
{
  const int l = x & ~15, r = l + 16, t = y & ~15, b = t + 16;

  return add (add (box_totals (p, (Box){ box.left, l, box.top, t }),
                   box_totals (p, (Box){ r, box.right, box.top, t })),
              add (box_totals (p, (Box){ box.left, l, b, box.bottom }),
                   box_totals (p, (Box){ r, box.right, b, box.bottom })));
}

/* What the dispersion kernel's sums were at this pixel. */
static Totals
earlier_totals (const Finder *f, int x, int y)
{
  const Pass pass = { .f = f, .kernel = DISPERSED };
  Totals totals = { 0, 0, 0 };

  for (int j = max (y - f->kernel_size, 0); j < min (y + f->kernel_size + 1, f->height); j++)
    for (int i = max (x - f->kernel_size, 0); i < min (x + f->kernel_size + 1, f->width); i++)
      totals = add (totals, contribution (&pass, i, j));
  return totals;
}

/* What the column sums held when the band before was finished. */
static Totals
leftover_totals (const Pass *p, Box box)
{
  Totals totals = { 0, 0, 0 };

  for (int y = max (p->first - 1 - p->radius, 0); y < min (p->first + p->radius, p->f->height); y++)
    for (int x = max (box.left, 0); x < min (box.right, p->f->width); x++)
      totals = add (totals, contribution (p, x, y));
  return totals;
}

static Totals
window_totals (const Pass *p, int x, int y)
{
  const Box box = window_box (p, x, y);
  Totals totals = bug == ROUND_WINDOW ? disc_totals (p, x, y) : box_totals (p, box);

  if (bug == HALO_CORNERS)
    totals = subtract (totals, corner_totals (p, box, x, y));
  if (bug == SUMS_NOT_CLEARED && p->kernel == SIGNAL)
    totals = add (totals, earlier_totals (p->f, x, y));
  if (bug == COLUMNS_NOT_RESET && p->first > 0)
    totals = add (totals, leftover_totals (p, box));
  if (bug == ZERO_PADDED)
    totals.n += (uint64_t) ((box.right - box.left) * (box.bottom - box.top)
                            - (min (box.right, p->f->width) - max (box.left, 0))
                                  * (min (box.bottom, p->f->height) - max (box.top, 0)));
  return totals;
}

static bool
classic_test (const Pass *p, int x, int y, int64_t v)
{
  const Finder *f = p->f;
  const int64_t threshold = f->count_threshold;

  if (v >= CLASSIC_LIMIT || read_mask (p, x, y))
    return true;
  if (v <= threshold)
    return false;

  const Totals own = bug == CENTRE_INCLUDED ? (Totals){ 0, 0, 0 } : contribution (p, x, y);
  const Totals t = subtract (window_totals (p, x, y), own);
  const __int128 n = (int64_t) t.n, s = (int64_t) t.sum, q = (int64_t) t.squares;
  const __int128 d = v * n - s;
  const int64_t factor = f->snr_milli * (bug == SNR_NOT_SQUARED ? 1000 : f->snr_milli);

  if (bug == INT64_PRODUCTS)
    return n >= 100 && d > 0 && (int64_t) (d * d * 1000000) > (int64_t) ((n * q - s * s) * factor);
  return f->snr_milli == 0 || (n >= 100 && d > 0 && d * d * 1000000 > (n * q - s * s) * factor);
}

static bool
is_dispersed (const Finder *f, Totals t)
{
  const double n = (double) t.n, s = (double) (int64_t) t.sum, q = (double) (int64_t) t.squares;

  if ((int64_t) t.n < f->min_local)
    return false;

  const double root = sqrt (2 * (n - 1));

  if (f->gain == 1)
    return n * q - s * s - s * (n - 1) > (s * f->sigma_background) * root;
  return n * q - s * s > (f->gain * s) * ((n - 1) + f->sigma_background * root);
}

static bool
is_bright (const Finder *f, Totals t, int64_t v)
{
  const double n = (double) t.n, s = (double) (int64_t) t.sum;

  if (bug == UNSIGNED_DIFFERENCE)
    return (double) (t.n * (uint64_t) v - t.sum) > f->sigma_strong * sqrt ((f->gain * s) * n);
  if (bug == GAIN_FORGOTTEN)
    return n * (double) v - s > f->sigma_strong * sqrt (s * n);
  return n * (double) v - s > f->sigma_strong * sqrt ((f->gain * s) * n);
}

static bool
dispersion_test (const Pass *p, int x, int y, int64_t v)
{
  if ((double) v <= p->f->global_threshold)
    return false;

  const Totals t = window_totals (p, x, y);

  return is_bright (p->f, t, v) && (bug == NO_DISPERSION_PASS || is_dispersed (p->f, t));
}

static bool
signal_test (const Pass *p, int x, int y, int64_t v)
{
  const Totals t = window_totals (p, x, y);
  const double mean = t.n >= 2 ? (double) (int64_t) t.sum / (double) t.n : 0;

  const double threshold = mean + p->f->sigma_strong * sqrt (p->f->gain * mean);

  if (bug == STRICT_SIGNAL && (double) v == threshold)
    return false;
  return (double) v > p->f->global_threshold && (double) v >= threshold;
}

static bool
decide (const Pass *p, int x, int y)
{
  const int64_t v = read_pixel (p->f, x, bug == CENTRE_WITHOUT_HALO ? max (y - p->radius, 0) : y);

  if (p->kernel == CLASSIC_FIRST || p->kernel == CLASSIC_SECOND)
    return classic_test (p, x, y, v);
  if (!is_valid (v))
    return false;
  if (p->kernel == DISPERSION)
    return dispersion_test (p, x, y, v);
  if (p->kernel == DISPERSED)
    return is_dispersed (p->f, window_totals (p, x, y));
  if (!read_mask (p, x, y))
    return false;
  return p->kernel == ERODE ? window_totals (p, x, y).n == 0 : signal_test (p, x, y, v);
}

/* Whether the launch has a thread for this pixel. */
static bool
has_thread (const Pass *p, int x, int y)
{
  if (bug == GRID_CAPPED)
    return index_of (p->f, x, y) < 65535 * WARP;
  if (bug == INTERIOR_ONLY)
    return min (x, y) >= p->radius && x < p->f->width - p->radius && y < p->f->height - p->radius;
  if (bug == FOURTH_LANE)
    return x % 4 != 3;
  if (bug == TILE_STEP)
    return x % TILE < TILE - 2;
  return true;
}

static void
run_row (const Pass *p, int y, uint8_t *out)
{
  Pass seen = *p;

  for (int x = 0; x < p->f->width; x++)
    {
      if (bug == MISSING_SYNCTHREADS && x % WARP == 0)
        seen.bottom = chance (20) == 0 ? y + 1 : p->bottom;
      out[index_of (p->f, x, y)] = has_thread (p, x, y) && decide (&seen, x, y);
    }
}

/* Erodes in place: a row sees its neighbours eroded already, if their warps came first. */
static void
erode_in_place (const Finder *f, uint8_t *mask, int radius)
{
  const size_t width = (size_t) f->width;
  Pass p = { .f = f, .kernel = ERODE, .radius = radius, .mask = mask };

  for (int y = 0; y < f->height; y++)
    {
      p.top = max (y - radius, 0);
      p.bottom = min (y + radius + 1, f->height);
      build_table (&p);
      run_row (&p, y, f->core);
      if (chance (4) == 0)
        memcpy (mask + index_of (f, 0, y), f->core + index_of (f, 0, y), width);
    }
}

static void
run_pass (const Finder *f, Kernel kernel, int radius, const uint8_t *mask, uint8_t *out)
{
  const int halo = radius;
  Pass p = { .f = f, .kernel = kernel, .radius = radius, .mask = mask };

  for (p.first = 0; p.first < f->height; p.first += BAND)
    {
      p.end = min (p.first + BAND, f->height);
      p.top = max (p.first - halo, 0);
      p.bottom = min (p.end + halo, f->height);
      build_table (&p);
      for (int y = p.first; y < p.end; y++)
        run_row (&p, y, out);
    }
}

static void
find_classic (const Finder *f, SpotcheckJob *job)
{
  run_pass (f, CLASSIC_FIRST, CLASSIC_RADIUS, NULL, job->first_pass);
  run_pass (f, CLASSIC_SECOND, CLASSIC_RADIUS, job->first_pass, job->strong);
  if (bug == THIRD_PASS)
    {
      memcpy (f->core, job->strong, frame_size (f));
      run_pass (f, CLASSIC_SECOND, CLASSIC_RADIUS, f->core, job->strong);
    }
}

static void
find_extended (const Finder *f, SpotcheckJob *job)
{
  const int k = f->kernel_size;

  run_pass (f, DISPERSED, k, NULL, f->dispersed);
  if (bug == EROSION_IN_PLACE)
    erode_in_place (f, f->dispersed, k - 1);
  else
    run_pass (f, ERODE, bug == WIDE_EROSION ? k : k - 1, f->dispersed, f->core);
  if (bug == ERODED_TWICE)
    {
      memcpy (f->dispersed, f->core, frame_size (f));
      run_pass (f, ERODE, k - 1, f->dispersed, f->core);
    }
  run_pass (f, SIGNAL, k + 2, f->core, job->strong);
}

static void
swap (uint8_t *a, uint8_t *b)
{
  const uint8_t old = *a;

  *a = *b;
  *b = old;
}

static void
flip_rows (const Finder *f, uint8_t *strong)
{
  for (int y = 0; y < f->height / 2; y++)
    for (int x = 0; x < f->width; x++)
      swap (strong + index_of (f, x, y), strong + index_of (f, x, f->height - 1 - y));
}

static void
reverse_bits (const Finder *f, uint8_t *strong)
{
  for (size_t i = 0; i + 8 <= frame_size (f); i += 8)
    for (size_t bit = 0; bit < 4; bit++)
      swap (strong + i + bit, strong + i + 7 - bit);
}

static void
keep_first (const Finder *f, uint8_t *strong, size_t capacity)
{
  for (size_t i = 0, n = 0; i < frame_size (f); i++)
    if (strong[i] && ++n > capacity)
      strong[i] = 0;
}

/* Clears the blocks that were still running: more of them towards the end of the grid. */
static void
drop_late_blocks (const Finder *f, uint8_t *strong)
{
  const int reached = f->height / 2 + (int) chance ((uint32_t) f->height / 4 + 1);

  for (int top = 0; top < f->height; top += BAND)
    for (int x = 0; x < f->width; x += TILE)
      if (top > reached + (int) chance (4 * BAND))
        for (int y = top; y < min (top + BAND, f->height); y++)
          memset (strong + index_of (f, x, y), 0, (size_t) min (TILE, f->width - x));
}

/* Makes the buffers that live from call to call, whenever the frame's size changes. */
static bool
keep_buffers (const Finder *f)
{
  if (kept_size == frame_size (f))
    return true;
  free (kept_pixels);
  free (kept_result);
  kept_pixels = malloc (frame_size (f) * sizeof (int32_t));
  kept_result = calloc (frame_size (f), 1);
  kept_size = kept_pixels != NULL && kept_result != NULL ? frame_size (f) : 0;
  if (kept_size > 0)
    memcpy (kept_pixels, f->pixels, kept_size * sizeof (int32_t));
  return kept_size > 0;
}

/* The mistakes made on the result's way back to the host. */
static void
download (const Finder *f, uint8_t *strong)
{
  if (bug == EARLY_READBACK)
    drop_late_blocks (f, strong);
  if (bug == FLIPPED_ROWS)
    flip_rows (f, strong);
  if (bug == BIT_ORDER)
    reverse_bits (f, strong);
  if (bug == LIST_FULL)
    keep_first (f, strong, 4096);
  for (size_t i = 0; bug == RESULT_LAGS && i < frame_size (f); i++)
    swap (strong + i, kept_result + i);
}

static Finder
read_settings (const SpotcheckJob *job)
{
  Finder f = {
    .pixels = job->pixels,
    .width = (int) job->width,
    .height = (int) job->height,
    .kernel_size = (int) spotcheck_setting (job, "kernel_size", 3),
    .snr_milli = llround (spotcheck_setting (job, "snr", 4) * 1000),
    .count_threshold = (int64_t) spotcheck_setting (job, "count_threshold", 10),
    .min_local = (int64_t) spotcheck_setting (job, "min_local", 2),
    .sigma_background = spotcheck_setting (job, "sigma_background", 6),
    .sigma_strong = spotcheck_setting (job, "sigma_strong", 3),
    .global_threshold = spotcheck_setting (job, "global_threshold", 0),
    .gain = spotcheck_setting (job, "gain", 1),
  };

  if (f.min_local <= 0)
    f.min_local = (2 * f.kernel_size + 1) * (2 * f.kernel_size + 1);
  if (bug == SWAPPED_SHAPE)
    {
      f.width = (int) job->height;
      f.height = (int) job->width;
    }
  if (bug == KERNEL_AS_WIDTH)
    f.kernel_size = max (f.kernel_size / 2, 1);
  if (bug == INTEGER_SNR)
    f.snr_milli = f.snr_milli / 1000 * 1000;
  if (bug == SIGMAS_SWAPPED)
    {
      f.sigma_background = spotcheck_setting (job, "sigma_strong", 3);
      f.sigma_strong = spotcheck_setting (job, "sigma_background", 6);
    }
  return f;
}

static bool
choose_bug (const char *name)
{

  for (bug = NONE; bug < N_BUGS; bug++)
    if (*name == '\0' || strcmp (name, bug_names[bug]) == 0)
      return true;
  return false;
}

static void
seed_chance (void)
{
  struct timespec now = { 0, 0 };

  timespec_get (&now, TIME_UTC);
  chance_state ^= (uint64_t) now.tv_sec * 1000000000 + (uint64_t) now.tv_nsec;
}

static int
fail (SpotcheckJob *job, const char *why)
{
  snprintf (job->error, sizeof job->error, "%s", why);
  return 1;
}

static int
find (const Finder *f, SpotcheckJob *job)
{
  if ((bug == CACHED_MASK || bug == RESULT_LAGS) && !keep_buffers (f))
    return fail (job, "out of memory");

  if (strcmp (job->algorithm, "classic") == 0)
    find_classic (f, job);
  else if (strcmp (job->algorithm, "dispersion") == 0)
    run_pass (f, DISPERSION, f->kernel_size, NULL, job->strong);
  else if (strcmp (job->algorithm, "dispersion-extended") == 0)
    find_extended (f, job);
  else
    return fail (job, "this plugin has only classic, dispersion and dispersion-extended");
  download (f, job->strong);
  return 0;
}

int
spotcheck_find (SpotcheckJob *job)
{
  if (!choose_bug (job->options))
    return fail (job, "options names no bug of this plugin");
  seed_chance ();

  Finder f = read_settings (job);
  const size_t rows = (size_t) (BAND + 2 * max (CLASSIC_RADIUS, f.kernel_size + 2) + 1);

  f.table = calloc (rows * ((size_t) f.width + 1), sizeof (Totals));
  f.dispersed = calloc (frame_size (&f), 1);
  f.core = calloc (frame_size (&f), 1);

  const bool allocated = f.table != NULL && f.dispersed != NULL && f.core != NULL;
  const int status = allocated ? find (&f, job) : fail (job, "out of memory");

  free (f.table);
  free (f.dispersed);
  free (f.core);
  return status;
}
