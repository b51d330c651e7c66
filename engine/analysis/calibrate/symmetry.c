/* The centre about which a frame best matches its half-turn. */
#include "analysis/calibrate/centre.h"
#include "analysis/calibrate/spectrum.h"
#include "run/image/bin.h"
#include "run/image/peak.h"

#define CAP_QUANTILE 0.99
#define LEAST_OVERLAP 0.3
/* A frame up to the first size is left as it is, and a larger one binned to about the second. */
#define UNBINNED_SIDE 640
#define BINNED_SIDE 320
#define MAX_MAP_PIXELS (1U << 24)
/* Below this share of the whole frame's, a variance is the transform's rounding. */
#define LEAST_VARIANCE 1e-5

static ScVolume *
reduce (ScRunner *runner, const ScFrame *frame, const ScCentre *centre, GError **error)
{
  const uint32_t f = centre->factor;
  g_autoptr (ScVolume) whole = sc_volume_from_frame (frame, false, error);
  const float cap = whole != NULL && centre->is_capped
                        ? (float) sc_volume_quantile (whole, CAP_QUANTILE)
                        : INFINITY;
  g_autoptr (ScVolume) floats =
      whole != NULL
          ? sc_volume_to_floats (whole, centre->is_capped ? cap : frame->saturation_value, error)
          : NULL;

  if (floats == NULL)
    return NULL;
  for (size_t i = 0; i < sc_volume_count (floats); i++)
    if (sc_volume_floats (floats)[i] > cap)
      sc_volume_floats (floats)[i] = cap;
  return sc_bin (runner, floats, &(ScBinning){ { f, f, 1 }, SC_BIN_MEAN, false, (f * f + 1) / 2 },
                 NULL, error);
}

/* Fills the spectra with 1, I and I² on valid pixels, with I of mean 0 and variance 1. Returns how
 * many are valid, or 0 if they are all alike. */
static double
spread (const ScVolume *image, ScSpectrum *spectra)
{
  double count = 0;
  double mean = 0;
  double squares = 0;

  for (size_t i = 0; i < sc_volume_count (image); i++)
    {
      const double value = sc_volume_get (image, i);
      const double before = mean;

      if (isnan (value))
        continue;
      mean += (value - before) / ++count;
      squares += (value - before) * (value - mean);
    }
  for (size_t i = 0; squares > 0 && i < sc_volume_count (image); i++)
    {
      const double value = (sc_volume_get (image, i) - mean) / sqrt (squares / count);

      for (uint32_t power = 0; power < 3 && !isnan (value); power++)
        spectra[power].values[i / image->size[0] * spectra->width + i % image->size[0]] =
            (float) (power == 0   ? 1
                     : power == 1 ? value
                                  : value * value);
    }
  return squares > 0 ? count : 0;
}

/* Afterwards the spectra hold n, A + iD and B. */
static void
convolve (ScSpectrum *spectra)
{
  for (uint32_t power = 0; power < 3; power++)
    sc_spectrum_transform (&spectra[power], false);
  for (size_t i = 0; i < (size_t) spectra->width * spectra->height; i++)
    {
      const float complex valid = spectra[0].values[i];

      spectra[0].values[i] *= valid;
      spectra[1].values[i] *= valid + I * spectra[1].values[i];
      spectra[2].values[i] *= valid;
    }
  for (uint32_t power = 0; power < 3; power++)
    sc_spectrum_transform (&spectra[power], true);
}

static ScVolume *
score_map (const ScVolume *image, GError **error)
{
  g_autoptr (ScVolume) map =
      sc_volume_new (2 * image->size[0] - 1, 2 * image->size[1] - 1, 1, SC_VOXEL_FLOAT, error);
  ScSpectrum spectra[3] = { 0 };
  bool has_room = map != NULL;

  for (uint32_t power = 0; has_room && power < 3; power++)
    has_room = sc_spectrum_init (&spectra[power], sc_quick_length (map->size[0], 1),
                                 sc_quick_length (map->size[1], 1), error);
  if (has_room)
    {
      const double valid = spread (image, spectra);

      convolve (spectra);
      for (size_t i = 0; i < sc_volume_count (map); i++)
        {
          const size_t at = i / map->size[0] * spectra->width + i % map->size[0];
          const double n = round ((double) crealf (spectra[0].values[at]));
          const double a = crealf (spectra[1].values[at]);
          const double variance = crealf (spectra[2].values[at]) - a * a / n;

          sc_volume_floats (map)[i] =
              n >= LEAST_OVERLAP * valid && variance > LEAST_VARIANCE * valid
                  ? (float) ((cimagf (spectra[1].values[at]) - a * a / n) / variance)
                  : NAN;
        }
    }
  for (uint32_t power = 0; power < 3; power++)
    sc_spectrum_clear (&spectra[power]);
  return has_room ? g_steal_pointer (&map) : NULL;
}

bool
sc_centre_by_symmetry (ScRunner *runner, const ScFrame *frame, const ScCentreQuery *query,
                       ScCentre *centre, GError **error)
{
  const uint32_t side = MAX (frame->width, frame->height);
  const uint32_t fitting = side <= UNBINNED_SIDE ? 1 : (side + BINNED_SIDE - 1) / BINNED_SIDE;
  ScSummit summit;

  centre->factor =
      query->factor > 0 ? query->factor : MIN (fitting, MIN (frame->width, frame->height));
  centre->is_capped = query->capping == SC_CAP_ON
                      || (query->capping == SC_CAP_FOR_X_RAYS
                          && frame->geometry.wavelength_a >= SC_LONGEST_ELECTRON_A);
  if (sc_frame_size (frame) / centre->factor / centre->factor > MAX_MAP_PIXELS / 2)
    return sc_fail (error, SC_ERROR_TOO_LARGE,
                    _ ("the frame is too large to correlate with a factor of %u"), centre->factor);

  g_autoptr (ScVolume) image = reduce (runner, frame, centre, error);
  g_autoptr (ScVolume) map = image != NULL ? score_map (image, error) : NULL;

  if (map == NULL
      || !sc_find_peak (runner, map, (ScPeakSearch){ .mode = SC_PEAK_FINE }, &summit, error))
    return false;
  centre->beam_x_px = centre->factor * (summit.position[0] + 1) / 2;
  centre->beam_y_px = centre->factor * (summit.position[1] + 1) / 2;
  centre->score = summit.value;
  centre->tolerance_px = centre->factor * SC_PEAK_TOLERANCE / 2;
  return summit.exists
         || sc_fail (error, SC_ERROR_ARGUMENT,
                     _ ("there is no peak: the frame’s valid pixels are all alike"));
}
