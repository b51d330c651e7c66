#include "analysis/calibrate/drift.h"

#include "analysis/calibrate/spectrum.h"
#include "analysis/prepare/hot-pixels.h"
#include "core/number.h"
#include "run/image/bin.h"
#include "run/image/peak.h"

#define LARGEST_SIDE 1024

typedef struct
{
  ScSpectrum spectrum;
  double norm;
  uint32_t scale[2]; /* detector pixels to each of its own */
} Image;

static void
image_clear (Image *image)
{
  sc_spectrum_clear (&image->spectrum);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Image, image_clear)

static double
hann (uint32_t position, uint32_t length)
{
  return length > 1 ? 0.5 - 0.5 * cos (2 * G_PI * position / (length - 1)) : 1;
}

/* Gaps and overloads don't move with the sample, so they are set to the mean. */
static bool
transform (const ScVolume *binned, Image *image, GError **error)
{
  ScSpectrum *spectrum = &image->spectrum;
  double sum = 0;
  double count = 0;

  if (!sc_spectrum_init (spectrum, sc_quick_length (binned->size[0], -1),
                         sc_quick_length (binned->size[1], -1), error))
    return false;
  for (size_t i = 0; i < sc_volume_count (binned); i++)
    if (isfinite (sc_volume_get (binned, i)))
      {
        sum += sc_volume_get (binned, i);
        count++;
      }

  g_autofree double *across = g_new (double, spectrum->width);

  for (uint32_t x = 0; x < spectrum->width; x++)
    across[x] = hann (x, spectrum->width);
  for (uint32_t y = 0; y < spectrum->height; y++)
    {
      const double down = hann (y, spectrum->height);

      for (uint32_t x = 0; x < spectrum->width; x++)
        {
          const double value =
              (sc_volume_get (binned, (size_t) y * binned->size[0] + x) - sum / count) * down
              * across[x];

          spectrum->values[y * spectrum->width + x] = isfinite (value) ? (float) value : 0;
          image->norm += isfinite (value) ? value * value : 0;
        }
    }
  image->norm = sqrt (image->norm);
  for (size_t i = 0; image->norm > 0 && i < (size_t) spectrum->width * spectrum->height; i++)
    spectrum->values[i] *= (float) (1 / image->norm);
  sc_spectrum_transform (spectrum, false);
  return image->norm > 0
         || sc_fail (error, SC_ERROR_ARGUMENT, _ ("the frame’s valid pixels are all alike"));
}

static bool
read_image (ScDrift *drift, const ScPreparation *preparation, uint32_t index, Image *image,
            GError **error)
{
  g_autoptr (ScFrame) frame = sc_read_prepared (drift->dataset, index, preparation, error);

  if (frame == NULL)
    return false;
  if (drift->factor == 0)
    drift->factor = MIN ((MAX (frame->width, frame->height) + LARGEST_SIDE - 1) / LARGEST_SIDE,
                         MIN (frame->width, frame->height));

  const uint32_t f = drift->factor;
  g_autoptr (ScVolume) whole =
      sc_volume_from_frame (frame, g_str_equal (sc_dataset_format (drift->dataset), "mrc"), error);
  g_autoptr (ScVolume) binned =
      whole != NULL && sc_runner_pair_turn (drift->pair, SC_SIDE_A, error)
          ? sc_bin (drift->pair->runners[SC_SIDE_A], whole,
                    &(ScBinning){ { f, f, 1 }, SC_BIN_MEAN, false, 1 }, NULL, error)
          : NULL;

  image->scale[0] = f * frame->bin_x;
  image->scale[1] = f * frame->bin_y;
  if (binned != NULL && transform (binned, image, error))
    return true;
  sc_error_name_file (error, frame->path);
  return false;
}

static bool
correlate (const ScDrift *drift, const Image *before, const Image *image, ScShift *shift,
           GError **error)
{
  const uint32_t size[] = { image->spectrum.width, image->spectrum.height };
  const uint32_t zero[] = { size[0] / 2, size[1] / 2 };
  g_auto (ScSpectrum) product = { 0 };

  if (before->spectrum.width != size[0] || before->spectrum.height != size[1])
    return sc_fail (error, SC_ERROR_ARGUMENT, _ ("%s: the frame is of another size"),
                    sc_dataset_file (drift->dataset, shift->index));

  g_autoptr (ScVolume) map = sc_volume_new (size[0], size[1], 1, SC_VOXEL_FLOAT, error);

  if (map == NULL || !sc_spectrum_init (&product, size[0], size[1], error))
    return false;
  for (size_t i = 0; i < sc_volume_count (map); i++)
    product.values[i] = conjf (before->spectrum.values[i]) * image->spectrum.values[i];
  sc_spectrum_transform (&product, true);
  for (size_t i = 0; i < sc_volume_count (map); i++)
    sc_volume_floats (map)[(i / size[0] + zero[1]) % size[1] * size[0] + (i + zero[0]) % size[0]] =
        crealf (product.values[i]);
  for (ScSideId id = SC_SIDE_A; sc_runner_pair_turn (drift->pair, id, error); id++)
    {
      ScSummit summit;

      if (!sc_find_peak (drift->pair->runners[id], map, (ScPeakSearch){ .mode = SC_PEAK_FINE },
                         &summit, error))
        return false;
      shift->x[id] = (summit.position[0] - zero[0]) * image->scale[0];
      shift->y[id] = (summit.position[1] - zero[1]) * image->scale[1];
      shift->score = id == SC_SIDE_A ? summit.value : shift->score;
    }
  return *error == NULL;
}

static ScShapes *
with_hot_pixels (ScDrift *drift, GCancellable *cancellable)
{
  ScHotPixels hot = { 0 };
  const ScShapes *shapes = drift->preparation.shapes;

  sc_find_hot_pixels (drift->dataset, drift->end, shapes, cancellable, &hot, NULL);

  g_autoptr (ScMask) pixels = hot.pixels;
  ScShapes *longer = hot.count > 0 ? sc_shapes_add_pixels (shapes, pixels, NULL) : NULL;

  drift->hot_pixels = longer != NULL ? hot.count : 0;
  return longer != NULL ? longer : sc_shapes_ref (shapes);
}

static void
shift_clear (void *shift)
{
  g_free (((ScShift *) shift)->failure);
}

/* One frame alone is only measured against itself. */
static bool
check_outcome (const GArray *shifts, GError **error)
{
  const char *failure = NULL;
  uint32_t measured = 0;

  for (guint i = shifts->len; i-- > 0;)
    if (g_array_index (shifts, ScShift, i).failure != NULL)
      failure = g_array_index (shifts, ScShift, i).failure;
    else
      measured++;
  return failure == NULL || measured > 1 || sc_fail (error, SC_ERROR_ARGUMENT, "%s", failure);
}

bool
sc_drift_run (ScDrift *drift, GCancellable *cancellable, GError **error)
{
  g_autoptr (ScShapes) shapes = with_hot_pixels (drift, cancellable);
  ScPreparation preparation = drift->preparation;
  g_auto (Image) before = { 0 };

  preparation.shapes = shapes;
  drift->shifts = g_array_new (FALSE, FALSE, sizeof (ScShift));
  g_array_set_clear_func (drift->shifts, shift_clear);
  for (uint32_t index = drift->begin; index < drift->end; index += drift->step, drift->done++)
    {
      ScShift shift = { index, { NAN, NAN }, { NAN, NAN }, NAN, NULL };
      g_auto (Image) image = { 0 };
      g_autoptr (GError) failure = NULL;
      const bool is_first = before.spectrum.values == NULL;

      if (g_cancellable_set_error_if_cancelled (cancellable, error))
        return false;
      if (!read_image (drift, &preparation, index, &image, &failure)
          || !correlate (drift, is_first ? &image : &before, &image, &shift, &failure))
        shift.failure = g_strdup (failure != NULL ? failure->message : "");
      g_array_append_val (drift->shifts, shift);
      if (g_error_matches (failure, SC_ERROR, SC_ERROR_DEVICE))
        return sc_fail (error, SC_ERROR_DEVICE, "%s", shift.failure);
      if (shift.failure == NULL && (is_first || drift->is_stepwise))
        {
          image_clear (&before);
          before = image;
          image.spectrum.values = NULL;
          drift->tolerance = SC_PEAK_TOLERANCE * MAX (before.scale[0], before.scale[1]);
        }
    }
  return check_outcome (drift->shifts, error);
}

ScDeviation
sc_drift_deviation (const ScDrift *drift)
{
  const size_t count = 2 * (size_t) drift->shifts->len;
  g_autofree double *values = g_new (double, SC_N_SIDES *count);

  for (size_t i = 0; i < SC_N_SIDES * count; i++)
    {
      const ScShift *shift = &g_array_index (drift->shifts, ScShift, i % count / 2);

      values[i] = (i % 2 == 0 ? shift->x : shift->y)[i / count];
    }
  return sc_deviation_of_numbers (values, values + count, count, drift->tolerance);
}

char *
sc_drift_text (const ScDrift *drift)
{
  GString *text = g_string_new (NULL);
  double largest = -1;
  double least_score = 1;
  uint32_t index = 0;

  for (guint i = 0; i < drift->shifts->len; i++)
    {
      const ScShift *shift = &g_array_index (drift->shifts, ScShift, i);

      least_score = fmin (least_score, shift->score);
      if (hypot (shift->x[SC_SIDE_A], shift->y[SC_SIDE_A]) > largest)
        {
          largest = hypot (shift->x[SC_SIDE_A], shift->y[SC_SIDE_A]);
          index = shift->index;
        }
    }
  g_string_printf (text, _ ("Largest shift: %.2f px, at frame %s\nLowest score: %.2f"), largest,
                   sc_format_count (index + 1).text, least_score);
  if (least_score < 0.5)
    g_string_append (text, _ ("; frames so unlike may give a false shift"));
  if (drift->factor > 1)
    g_string_append_printf (text, _ ("\nFrames were binned by %u"), drift->factor);
  if (drift->hot_pixels > 0)
    g_string_append_printf (text, _ ("\nHot pixels left out: %s"),
                            sc_format_count (drift->hot_pixels).text);
  return g_string_free (text, FALSE);
}

void
sc_drift_clear (ScDrift *drift)
{
  g_clear_pointer (&drift->shifts, g_array_unref);
}
