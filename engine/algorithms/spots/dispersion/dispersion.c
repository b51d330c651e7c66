#include "algorithms/spots/dispersion/dispersion.h"

#include "algorithms/spots/common-settings.h"
#include "algorithms/spots/dispersion/untrusted.h"

#define MAX_WINDOW ((2 * SC_DISPERSION_MAX_KERNEL + 1) * (2 * SC_DISPERSION_MAX_KERNEL + 1))

enum
{
  SIGMA_STRONG,
  SIGMA_BACKGROUND,
  GLOBAL_THRESHOLD,
  MIN_SPOT_SIZE,
  KERNEL_SIZE,
  GAIN,
  MIN_LOCAL,
  MAX_SPOT_SIZE,
  MAX_SEPARATION
};

static const ScSettingSpec specs[] = {
  [SIGMA_STRONG] = { .name = "sigma_strong",
                     .tries = "1,1.5,2,2.5,3,4",
                     .label = N_ ("Sigma strong"),
                     .help =
                         N_ ("How many Poisson deviations a pixel must lie above the local mean"),
                     .max = 10000,
                     .initial = 3,
                     .decimals = SC_ANY_DECIMALS,
                     .slider_max = 12 },
  [SIGMA_BACKGROUND] = { .name = "sigma_background",
                         .tries = "0,0.5,1,1.5,2,3,4,6",
                         .label = N_ ("Sigma background"),
                         .help = N_ ("How many deviations a window’s variance over mean must lie "
                                     "above that of noise"),
                         .max = 10000,
                         .initial = 6,
                         .decimals = SC_ANY_DECIMALS,
                         .slider_max = 24 },
  [GLOBAL_THRESHOLD] = { .name = "global_threshold",
                         .label = N_ ("Global threshold"),
                         .help = N_ ("The count that a strong pixel must exceed"),
                         .max = INT32_MAX,
                         .decimals = SC_ANY_DECIMALS,
                         .slider_max = 10000,
                         .slider_logarithmic = true },
  [MIN_SPOT_SIZE] = SC_SMALLEST_SPOT_SETTING ("min_spot_size", NAN, "auto", "max_spot_size"),
  [KERNEL_SIZE] = { .name = "kernel_size",
                    .label = N_ ("Kernel size"),
                    .help = N_ ("Half the window’s width: 3 gives 7 × 7"),
                    .unit = N_ ("px"),
                    .min = 1,
                    .max = SC_DISPERSION_MAX_KERNEL,
                    .initial = 3,
                    .slider_min = 1,
                    .slider_max = 10,
                    .is_rare = true },
  [GAIN] = { .name = "gain",
             .label = N_ ("Gain"),
             .help =
                 N_ ("Counts a photon, besides the detector’s own gain; 1 is DIALS’s “not set”"),
             .min = 1e-6,
             .max = 1e6,
             .initial = 1,
             .decimals = SC_ANY_DECIMALS,
             .slider_min = 0.2,
             .slider_max = 20,
             .slider_logarithmic = true,
             .is_rare = true },
  [MIN_LOCAL] = { .name = "min_local",
                  .label = N_ ("Valid pixels needed"),
                  .help = N_ ("The valid pixels that a window needs; 0 or less asks for all, and 1 "
                              "is not allowed"),
                  .min = -MAX_WINDOW,
                  .max = MAX_WINDOW,
                  .initial = 2,
                  .slider_min = 2,
                  .slider_max = 49,
                  .is_rare = true },
  [MAX_SPOT_SIZE] = SC_LARGEST_SPOT_SETTING ("max_spot_size", 1000),
  [MAX_SEPARATION] = { .name = "max_separation",
                       .label = N_ ("Peak to centroid"),
                       .help = N_ ("Spots whose largest pixel lies further from their centroid are "
                                   "dropped"),
                       .unit = N_ ("px"),
                       .max = 100000,
                       .initial = 2,
                       .decimals = SC_ANY_DECIMALS,
                       .slider_max = 6,
                       .is_filter = true,
                       .is_rare = true },
  SC_FRAME_SETTINGS_WITH (false),
  { .name = "ice_d_min",
    .label = N_ ("Finest ice ring"),
    .help = N_ ("Finer rings are not excluded; auto goes to each panel’s corners"),
    .unit = N_ ("Å"),
    .group = SC_GROUP_RESOLUTION,
    .min = 0.1,
    .max = 1000,
    .initial = NAN,
    .decimals = SC_ANY_DECIMALS,
    .unset_word = "auto",
    .is_rare = true },
  { .name = "parallax",
    .label = N_ ("Correct limits for parallax"),
    .help = N_ ("Limits and ice allow for the depth at which the sensor absorbs"),
    .kind = SC_SETTING_SWITCH,
    .group = SC_GROUP_RESOLUTION,
    .max = 1,
    .initial = 1,
    .is_rare = true },
  { .name = "border",
    .label = N_ ("Border"),
    .help = N_ ("Pixels left out along each edge of every panel"),
    .unit = N_ ("px"),
    .max = SC_MAX_SIDE,
    .is_rare = true },
  { .name = "max_trusted",
    .label = N_ ("Highest trusted value"),
    .help = N_ ("Pixels that store more are left out"),
    .max = 1e18,
    .initial = NAN,
    .decimals = SC_ANY_DECIMALS,
    .unset_word = "off",
    .is_rare = true },
  { .name = "untrusted",
    .label = N_ ("Untrusted regions"),
    .help = N_ ("DIALS’s shapes, resolution ranges and region of interest"),
    .kind = SC_SETTING_TEXT,
    .initial = NAN,
    .unset_word = "none",
    .takes_text = sc_untrusted_is_valid,
    .example = "circle 244 308 45; panel 2; panel 3 rectangle 0 9 0 9; range 4.5 5",
    .is_rare = true },
  { .name = "scan_range",
    .label = N_ ("Image numbers"),
    .help = N_ ("The first and last image to take when all frames are searched"),
    .kind = SC_SETTING_TEXT,
    .initial = NAN,
    .unset_word = "all",
    .takes_text = sc_scan_range_is_valid,
    .example = "1 90; 451 540",
    .is_filter = true,
    .is_rare = true },
  SC_WAVE_SETTINGS,
  SC_FOREIGN_SETTINGS,
};

static int32_t
window_pixels (const double *values)
{
  return (int32_t) ((2 * values[KERNEL_SIZE] + 1) * (2 * values[KERNEL_SIZE] + 1));
}

static bool
check (const double *values, GError **error)
{
  return (values[MIN_LOCAL] != 1 && values[MIN_LOCAL] <= window_pixels (values))
         || sc_fail (error, SC_ERROR_ARGUMENT,
                     _ ("min_local cannot be %.0f: with kernel_size=%.0f it takes 2 to %d, or 0 "
                        "for the whole window"),
                     values[MIN_LOCAL], values[KERNEL_SIZE], window_pixels (values));
}

static void
resolve (const ScFrame *frame, ScSettings *settings)
{
  if (isnan (settings->values[MIN_SPOT_SIZE]))
    settings->values[MIN_SPOT_SIZE] = sc_frame_is_from_pixel_array (frame) ? 3 : 6;
}

static bool
describe_plain (const ScFrame *frame, const ScSettings *settings, ScFindParams *params,
                G_GNUC_UNUSED GError **error)
{
  const double *values = settings->values;
  const uint32_t halo = (uint32_t) values[KERNEL_SIZE];

  *params = (ScFindParams){
    .method = SC_METHOD_DISPERSION,
    .partition = { .block = sc_block_columns (halo), .halo = halo },
    .spot_rule = { (uint32_t) values[MIN_SPOT_SIZE], (uint32_t) values[MAX_SPOT_SIZE], SC_SATURATED,
                   0, true },
    .gain = frame->sensor.gain,
    .dispersion = { .sigma_background = values[SIGMA_BACKGROUND],
                    .sigma_strong = values[SIGMA_STRONG],
                    .threshold = values[GLOBAL_THRESHOLD] * frame->sensor.gain,
                    .gain = values[GAIN] * frame->sensor.gain,
                    .has_negatives = !frame->is_never_negative,
                    .max_separation = values[MAX_SEPARATION],
                    .kernel_size = (int32_t) halo,
                    .min_local = values[MIN_LOCAL] > 0 ? (int32_t) values[MIN_LOCAL]
                                                       : window_pixels (values) },
  };
  return true;
}

static bool
describe_extended (const ScFrame *frame, const ScSettings *settings, ScFindParams *params,
                   GError **error)
{
  describe_plain (frame, settings, params, error);
  params->dispersion.is_extended = params->has_first_pass = true;
  params->partition.block = sc_block_columns (params->partition.halo + SC_BACKGROUND_EXTRA);
  return true;
}

/* From the peak's centre to the centroid, rounded as in DIALS, which counts from the spot's corner.
 */
static double
offset (ScWideSum weighted, int64_t intensity, int32_t corner, uint32_t peak)
{
  const ScInt128 twice = 2 * sc_wide_sum_value (weighted) - (ScInt128) intensity * (2 * corner - 1);

  return ((double) twice / 2 / (double) intensity + corner) - (peak + 0.5);
}

static void
judge (const ScFindTask *task, ScComponents components, ScSpotList *list, uint8_t *fates)
{
  const ScFindParams *params = &task->params;

  for (uint32_t i = 0; i < list->n_spots; i++)
    {
      const ScSpotSums *sums = &components.sums[i];
      const uint32_t peak = UINT32_MAX - (uint32_t) sums->peak;
      const double dx = offset (sums->weighted_x, sums->intensity, sums->left, sc_place_x (peak));
      const double dy = offset (sums->weighted_y, sums->intensity, sums->top, sc_place_y (peak));

      if (fates[i] == SC_FATE_KEPT && sqrt (dx * dx + dy * dy) > params->dispersion.max_separation)
        fates[i] = SC_FATE_OFF_CENTRE;
    }
}

ScBox
sc_dispersion_box (const ScFrame *frame, const ScDispersionParams *params)
{
  return (ScBox){ frame, (uint32_t) params->kernel_size, 1 - SC_DISPERSION_LIMIT,
                  SC_DISPERSION_LIMIT - 1, NULL };
}

ScBox
sc_background_box (const ScFrame *frame, const ScDispersionParams *params, const ScMask *core)
{
  return (ScBox){ frame, (uint32_t) params->kernel_size + SC_BACKGROUND_EXTRA,
                  1 - SC_DISPERSION_LIMIT, SC_DISPERSION_LIMIT - 1, core };
}

#define SHARED_FIELDS                                                                              \
  .settings = { specs, G_N_ELEMENTS (specs), check },                                              \
  .filters = { [SC_FATE_TOO_SMALL] = "min_spot_size",                                              \
               [SC_FATE_TOO_LARGE] = "max_spot_size",                                              \
               [SC_FATE_OFF_CENTRE] = "max_separation" },                                          \
  .masks_first = true, .resolve = resolve, .judge = judge

const ScAlgorithm sc_dispersion_algorithm = {
  .name = "dispersion",
  .label = N_ ("DIALS (dispersion)"),
  .summary = N_ ("DIALS’s test of the local variance, after XDS"),
  .describe = describe_plain,
  SHARED_FIELDS,
};

const ScAlgorithm sc_extended_algorithm = {
  .name = "dispersion-extended",
  .label = N_ ("DIALS (extended)"),
  .summary = N_ ("DIALS’s default, which takes the background from around each spot"),
  .describe = describe_extended,
  SHARED_FIELDS,
};
