#include "render/picture.h"

#include "core/number.h"
#include "core/parallel.h"
#include "core/random.h"
#include "core/system.h"

#define SAMPLE_SIZE 40000
#define COUNTED_KEYS 1024U
#define LOG_SPAN 100

/* With whole counts, a range narrower than this would make single photons look like spots. */
#define MIN_COUNT_RANGE 5

SC_VECTORISED static void
halve_row (uint32_t y, void *data)
{
  const ScLevel *from = data;
  const ScLevel *to = from + 1;
  const int32_t *upper = from->keys + (size_t) 2 * y * from->width;
  const int32_t *lower = 2 * y + 1 < from->height ? upper + from->width : upper;
  int32_t *restrict row = to->keys + (size_t) y * to->width;
  const size_t pairs = from->width / 2;

  for (size_t x = 0; x < pairs; x++)
    {
      const int32_t a = MAX (upper[2 * x], upper[2 * x + 1]);
      const int32_t b = MAX (lower[2 * x], lower[2 * x + 1]);

      row[x] = MAX (a, b);
    }
  if (pairs < to->width)
    row[pairs] = MAX (upper[2 * pairs], lower[2 * pairs]);
}

static bool
build_levels (ScPicture *picture, GError **error)
{
  const ScFrame *frame = picture->shown;
  ScLevel *level = picture->levels;

  *level =
      (ScLevel){ frame->width, frame->height,
                 picture->float_keys ? sc_try_alloc (sc_frame_size (frame), sizeof (int32_t), error)
                                     : frame->pixels };
  if (level->keys == NULL)
    return false;
  for (size_t i = 0; picture->float_keys && i < sc_frame_size (frame); i++)
    {
      const int32_t pixel = frame->pixels[i];

      if (pixel == SC_MASKED || pixel == SC_SATURATED)
        level->keys[i] = pixel;
      else
        {
          const union
          {
            float value;
            int32_t bits;
          } number = { (float) CLAMP (frame->stored[i], -FLT_MAX, FLT_MAX) };

          level->keys[i] = sc_float_key (number.bits);
        }
    }
  for (picture->n_levels = 1; level->width > 1 || level->height > 1; level++, picture->n_levels++)
    {
      level[1] = (ScLevel){ (level->width + 1) / 2, (level->height + 1) / 2, NULL };
      level[1].keys =
          sc_try_alloc ((size_t) level[1].width * level[1].height, sizeof (int32_t), error);
      if (level[1].keys == NULL)
        return false;
      sc_parallel_for (level[1].height, SC_ALL_THREADS, halve_row, level);
    }
  return true;
}

/* They belong between the negative values of the sorted sample and the rest. */
static void
insert_counted (ScPicture *picture, const uint32_t *counts)
{
  uint32_t total = 0, place = 0;

  for (uint32_t key = 0; key < COUNTED_KEYS; key++)
    total += counts[key];
  while (place < picture->n_sample && picture->sample[place] <= 0)
    place++;
  memmove (picture->sample + place + total, picture->sample + place,
           (picture->n_sample - place) * sizeof *picture->sample);
  picture->n_sample += total;
  for (int32_t key = 0; key < (int32_t) COUNTED_KEYS; key++)
    for (uint32_t i = 0; i < counts[key]; i++)
      picture->sample[place++] = sc_picture_value (picture, key);
}

/* One pixel from each stretch of the frame, at random so as not to fall in step with the modules.
 */
static void
take_sample (ScPicture *picture)
{
  const size_t size = sc_frame_size (picture->frame);
  const uint32_t stretch = (uint32_t) (size / SAMPLE_SIZE) + 1;
  const int32_t *keys = picture->levels[0].keys;
  ScRandom random = sc_random_new (0, 0);

  uint32_t counts[COUNTED_KEYS] = { 0 };

  /* Most are small counts, which are tallied instead of being sorted. */
  picture->sample = g_new (double, SAMPLE_SIZE + 1);
  for (size_t start = 0; start + stretch <= size; start += stretch)
    {
      const size_t index = start + sc_random_below (&random, stretch);
      const int32_t key = keys[index];

      if (key == SC_SATURATED || picture->frame->pixels[index] == SC_MASKED)
        continue;
      if ((uint32_t) key < COUNTED_KEYS)
        counts[key]++;
      else
        picture->sample[picture->n_sample++] = sc_picture_value (picture, key);
    }
  sc_sort_numbers (picture->sample, picture->n_sample);
  insert_counted (picture, counts);
  picture->totals = sc_frame_totals (picture->frame);
  picture->max = isnan (picture->totals.max) ? 0 : CLAMP (picture->totals.max, -FLT_MAX, FLT_MAX);
  if (picture->n_sample == 0)
    picture->sample[picture->n_sample++] = picture->max;
}

static void
find_covered (uint32_t y, void *data)
{
  const ScPicture *picture = data;
  const int32_t *row = sc_frame_row (picture->frame, y);

  for (uint32_t x = 0; x < picture->frame->width; x++)
    if (row[x] == SC_MASKED && sc_frame_row (picture->shown, y)[x] != SC_MASKED)
      sc_mask_set (picture->covered, x, y);
}

ScPicture *
sc_picture_new (const ScFrame *frame, GError **error)
{
  return sc_picture_new_over (frame, NULL, error);
}

ScPicture *
sc_picture_new_over (const ScFrame *frame, const ScFrame *beneath, GError **error)
{
  g_autoptr (ScPicture) picture = g_atomic_rc_box_new0 (ScPicture);

  picture->frame = sc_frame_ref (frame);
  picture->shown = sc_frame_ref (beneath != NULL ? beneath : frame);
  picture->float_keys = picture->shown->stored != NULL;
  picture->covered = beneath != NULL ? sc_mask_new (frame->width, frame->height) : NULL;
  if (beneath != NULL)
    sc_parallel_for (frame->height, SC_ALL_THREADS, find_covered, picture);
  if (!build_levels (picture, error))
    return NULL;
  take_sample (picture);
  return g_steal_pointer (&picture);
}

ScPicture *
sc_picture_ref (const ScPicture *picture)
{
  return g_atomic_rc_box_acquire ((ScPicture *) picture);
}

static void
picture_clear (void *data)
{
  ScPicture *picture = data;

  for (size_t i = picture->float_keys ? 0 : 1; i < SC_MAX_LEVELS; i++)
    g_free (picture->levels[i].keys);
  g_free (picture->sample);
  sc_frame_unref (picture->frame);
  sc_frame_unref (picture->shown);
  g_clear_pointer (&picture->covered, sc_mask_unref);
}

void
sc_picture_unref (ScPicture *picture)
{
  g_atomic_rc_box_release_full (picture, picture_clear);
}

/* Zoomed out, the background shows its brightest pixels, so the range reaches well past them. A
 * curved scale has room for more above it. */
static ScContrast
contrast_of (const ScPicture *picture, const double *sorted, uint32_t count, double max,
             ScScale scale)
{
  static const double reaches[] = { 2.2, 9, 60 };
  const double low = sorted[(size_t) (0.01 * (count - 1))];
  double range = fmin (reaches[scale] * (sorted[(size_t) (0.99 * (count - 1))] - low), max - low);

  if (!picture->float_keys)
    range = max - low == 1 ? 1 : fmax (ceil (range), MIN_COUNT_RANGE * reaches[scale] / *reaches);
  else if (range <= 0)
    range = max > low ? (max - low) / 10 : fmax (fabs (low), 1);
  return (ScContrast){ low, low + range };
}

ScContrast
sc_picture_auto_contrast (const ScPicture *picture)
{
  return sc_picture_contrast_of (picture, NULL, SC_SCALE_LINEAR);
}

ScContrast
sc_picture_contrast_of (const ScPicture *picture, const ScRegion *region, ScScale scale)
{
  if (region == NULL)
    return contrast_of (picture, picture->sample, picture->n_sample, picture->max, scale);

  const size_t width = region->right - region->left;
  const size_t size = width * (region->bottom - region->top);
  g_autofree double *values = g_new (double, MIN (size, SAMPLE_SIZE) + 1);
  uint32_t count = 0;

  for (size_t i = 0; i < size; i += size / SAMPLE_SIZE + 1)
    {
      const int32_t key =
          picture->levels[0]
              .keys[(region->top + i / width) * picture->frame->width + region->left + i % width];

      if (key != SC_MASKED && key != SC_SATURATED)
        values[count++] = sc_picture_value (picture, key);
    }
  sc_sort_numbers (values, count);
  return count > 0 ? contrast_of (picture, values, count, values[count - 1], scale)
                   : sc_picture_auto_contrast (picture);
}

double
sc_scale_apply (ScScale scale, double share)
{
  if (scale == SC_SCALE_LOG)
    return log1p (LOG_SPAN * share) / log1p (LOG_SPAN);
  return scale == SC_SCALE_ROOT ? sqrt (share) : share;
}
