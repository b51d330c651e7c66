#include "explain/maps.h"

#include "core/parallel.h"
#include "core/system.h"
#include "explain/window.h"
#include "find/classic/classic.h"

#define BAND_ROWS 128

typedef struct
{
  const ScFrame *frame;
  const ScMask *first;
  ScClassicParams params;
  ScMap map;
  ScFrame *image;
} Job;

static void
add_pixel (const Job *job, ScMoments *sums, uint32_t x, int64_t y, int64_t sign)
{
  const int64_t value =
      y >= 0 && y < job->frame->height ? sc_frame_row (job->frame, (uint32_t) y)[x] : SC_MASKED;

  if (sc_classic_valid ((int32_t) value) && !sc_mask_get (job->first, x, (uint32_t) y))
    *sums = (ScMoments){ sums->n + sign, sums->sum + sign * value,
                         sums->squares + sign * value * value };
}

static void
add_column (ScMoments *window, const ScMoments *columns, int64_t x, int64_t width, int64_t sign)
{
  if (x >= 0 && x < width)
    *window = (ScMoments){ window->n + sign * columns[x].n, window->sum + sign * columns[x].sum,
                           window->squares + sign * columns[x].squares };
}

static void
fill_row (const Job *job, const ScMoments *columns, uint32_t y)
{
  const int64_t width = job->frame->width;
  ScMoments window = { 0, 0, 0 };

  for (int64_t x = -SC_CLASSIC_HALO; x < width; x++)
    {
      add_column (&window, columns, x - SC_CLASSIC_HALO - 1, width, -1);
      add_column (&window, columns, x + SC_CLASSIC_HALO, width, 1);
      if (x < 0)
        continue;

      const size_t index = (size_t) (y * width + x);
      ScMoments around = window;
      add_pixel (job, &around, (uint32_t) x, y, -1);

      const ScPixelTest test = sc_test_sums (job->frame->pixels[index], around, job->params);
      const double value = job->map == SC_MAP_MEAN        ? test.mean
                           : job->map == SC_MAP_DEVIATION ? test.deviation
                                                          : test.snr;
      job->image->stored[index] = value;
      job->image->pixels[index] = !sc_classic_valid (test.value)
                                      ? (test.value > 0 ? SC_SATURATED : SC_MASKED)
                                  : isfinite (value) ? 0
                                  : value > 0        ? SC_SATURATED
                                                     : SC_MASKED;
    }
}

static void
fill_band (uint32_t band, void *data)
{
  const Job *job = data;
  const int64_t top = (int64_t) band * BAND_ROWS;
  g_autofree ScMoments *columns = g_new0 (ScMoments, job->frame->width);

  for (int64_t y = top - SC_CLASSIC_WINDOW + 1; y < MIN (top + BAND_ROWS, job->frame->height); y++)
    {
      for (uint32_t x = 0; x < job->frame->width; x++)
        {
          add_pixel (job, &columns[x], x, y + SC_CLASSIC_HALO, 1);
          if (y > top)
            add_pixel (job, &columns[x], x, y - SC_CLASSIC_HALO - 1, -1);
        }
      if (y >= top)
        fill_row (job, columns, (uint32_t) y);
    }
}

ScFrame *
sc_map_new (const ScResult *result, ScMap map, char **title, GError **error)
{
  static const char *const names[SC_N_MAPS] = {
    NULL,      N_ ("First pass"), N_ ("Second pass"), N_ ("Local mean"), N_ ("Local deviation"),
    N_ ("SNR")
  };
  const ScClassicParams params = sc_classic_params (&result->side.settings);
  const ScMask *own = map == SC_MAP_FIRST_PASS    ? result->first
                      : map == SC_MAP_SECOND_PASS ? result->strong
                                                  : NULL;
  g_autoptr (ScFrame) frame =
      sc_frame_scale (result->frame, sc_settings_get (&result->side.settings, "scale"), error);
  g_autoptr (ScFrame) image =
      frame != NULL ? sc_frame_new (frame->width, frame->height, error) : NULL;

  if (image == NULL)
    return NULL;

  g_autoptr (ScMask) mask =
      own != NULL ? sc_mask_ref (own)
                  : (map == SC_MAP_SECOND_PASS ? sc_classic_reference
                                               : sc_classic_first_pass) (frame, params);
  if (map >= SC_MAP_MEAN)
    {
      image->stored = sc_try_alloc (sc_frame_size (frame), sizeof *image->stored, error);
      if (image->stored == NULL)
        return NULL;
      sc_parallel_for ((frame->height + BAND_ROWS - 1) / BAND_ROWS, SC_ALL_THREADS, fill_band,
                       &(Job){ frame, mask, params, map, image });
    }
  else
    for (uint32_t y = 0; y < frame->height; y++)
      for (uint32_t x = 0; x < frame->width; x++)
        sc_frame_row (image, y)[x] =
            sc_frame_row (frame, y)[x] == SC_MASKED ? SC_MASKED : sc_mask_get (mask, x, y);
  *title =
      g_strdup_printf ("%s: %s", _ (names[map]), own != NULL ? result->label : _ ("Reference"));
  return g_steal_pointer (&image);
}
