#include "find/classic/classic.h"

#include "core/number.h"
#include "find/faults.h"

enum
{
  SNR,
  COUNT_THRESHOLD,
  MIN_PIXELS,
  MAX_PIXELS,
  D_MIN,
  D_MAX,
  SCALE,
  WAVES,
  FAULT,
  BLOCK,
  TIMEOUT,
  TOLERANCE,
  ORIGIN,
  ENTRY,
  N_SETTINGS
};

static const char *const fault_names[] = { SC_FAULT_NAMES, NULL };

static const ScSettingSpec specs[N_SETTINGS] = {
  [SNR] = {
      .name = "snr",
      .label = N_("Signal to noise"),
                   .help =
                       N_("How many standard deviations a pixel must lie above its surroundings"),
                           .max = 100, .initial = 4, .decimals = 3, .slider_max = 12,
                   },
      [COUNT_THRESHOLD] = {
          .name = "count_threshold",
          .label = N_("Count threshold"),
                       .help = N_("The count that a strong pixel must exceed"),
                                   .max = SC_CLASSIC_LIMIT, .initial = 10, .slider_max = 10000,
                                   .slider_logarithmic = true,
                       },
          [MIN_PIXELS] = {
              .name = "min_pixels",
              .label = N_("Smallest spot"),
                  .help = N_("Spots of fewer pixels are dropped"),
                              .unit = N_("px"), .min = 1, .max = UINT32_MAX, .initial = 2,
                                          .slider_min = 1, .slider_max = 20,
                              },
                  [MAX_PIXELS] = {
                      .name = "max_pixels",
                      .label = N_("Largest spot"),
                          .help = N_("Spots of more pixels are dropped"),
                                      .unit = N_("px"), .min = 1, .max = UINT32_MAX, .initial = 200,
                                          .slider_min = 1,
                                          .slider_max = 5000, .slider_logarithmic = true,
                                      },
                          [D_MIN] = {
                              .name = "d_min",
                              .label = N_("High-resolution limit"),
                                  .help = N_("Strong pixels of a smaller spacing are dropped"),
                                      .unit = N_("Å"), .group = SC_GROUP_RESOLUTION, .min = 0.001,
                                                  .max = 100000, .initial = NAN, .decimals = 6,
                                                  .unset_word = "off", .slider_min = 0.5,
                                                  .slider_max = 20, .slider_logarithmic = true,
                                      },
                                  [D_MAX] = {
                                      .name = "d_max",
                                      .label = N_("Low-resolution limit"),
                                          .help =
                                              N_("Strong pixels of a larger spacing are dropped"),
                                                  .unit = N_("Å"), .group = SC_GROUP_RESOLUTION,
                                                              .min = 0.001, .max = 100000,
                                                              .initial = NAN, .decimals = 6,
                                                              .unset_word = "off",
                                                              .slider_min = 100, .slider_max = 2,
                                                              .slider_logarithmic = true,
                                                  },
                                          [SCALE] = {
                                              .name = "scale",
                                              .label = N_("Scale"),
                                                           .help = N_("Finders see pixel values times this, rounded"),
                                                                       .group = SC_GROUP_FLOATS,
                                                                       .min = 1e-9, .max = 1e9,
                                                                       .initial = 1, .decimals = 9,
                                                                       .slider_min = 0.01,
                                                                       .slider_max = 10000,
                                                                       .slider_logarithmic = true,
                                                           },
                                              [WAVES] = {
                                                  .name = "waves",
                                                  .label = N_("Waves"),
                                                      .help = N_("Horizontal bands that the GPU kernel cuts the frame into"),
                                                          .group = SC_GROUP_KERNEL, .min = 1,
                                                          .max = SC_MAX_WAVES, .initial = NAN,
                                                          .unset_word = "auto", .slider_min = 1,
                                                          .slider_max = 512,
                                                          .slider_logarithmic = true,
                                                      },
                                                  [FAULT] = {
                                                      .name = "fault",
                                                      .label = N_("Fault"),
                                                                   .help =
                                                                       N_("A known bug to switch on in the GPU kernel"),
                                                                           .kind = SC_SETTING_FLAGS,
                                                                           .group = SC_GROUP_KERNEL,
                                                                           .flags = fault_names,
  },
  [BLOCK] = {
    .name = "block", .help = N_("Columns a block, for a mask file and for the fault short-halo"),
    .group = SC_GROUP_KERNEL, .min = 1, .max = SC_MAX_SIDE, .initial = NAN, .unset_word = "auto",
  },
  [TIMEOUT] = {
    .name = "timeout", .help = N_("Seconds after which a plugin counts as hung"),
    .group = SC_GROUP_FOREIGN, .min = 0.1, .max = 86400, .initial = 15, .decimals = 1,
  },
  [TOLERANCE] = {
    .name = "tolerance", .help = N_("Pixels within which a listed spot matches"),
    .group = SC_GROUP_FOREIGN, .max = 100, .initial = 2, .decimals = 6,
  },
  [ORIGIN] = {
    .name = "origin", .help = N_("Where a spot list has the first pixel’s centre"),
    .group = SC_GROUP_FOREIGN, .min = -10, .max = 10, .initial = NAN, .decimals = 3, .unset_word = "auto",
  },
  [ENTRY] = {
    .name = "entry", .help = N_("Which of a file’s frames or chunks to take, from 1"),
    .group = SC_GROUP_FOREIGN, .min = 1, .max = SC_MAX_FRAMES, .initial = NAN, .unset_word = "auto",
  },
                                                      };

static bool
check_order (const double *values, uint32_t low, uint32_t high, GError **error)
{
  if (values[low] > values[high])
    return sc_fail (error, SC_ERROR_ARGUMENT, _ ("%s (%s) is above %s (%s), so no spot could pass"),
                    specs[low].name, sc_format_exact (values[low]).text, specs[high].name,
                    sc_format_exact (values[high]).text);
  return true;
}

static bool
check (const double *values, GError **error)
{
  return check_order (values, MIN_PIXELS, MAX_PIXELS, error)
         && check_order (values, D_MIN, D_MAX, error);
}

ScClassicParams
sc_classic_params (const ScSettings *settings)
{
  return (ScClassicParams){
    .snr_milli = (int32_t) lround (settings->values[SNR] * 1000),
    .count_threshold = (int32_t) settings->values[COUNT_THRESHOLD],
  };
}

static ScSpotRule
spot_rule (const ScFrame *frame, const ScSettings *settings)
{
  const double worth = frame->saturation_value;

  return (ScSpotRule){
    .min_pixels = (uint32_t) settings->values[MIN_PIXELS],
    .max_pixels = (uint32_t) settings->values[MAX_PIXELS],
    .saturated_from = SC_CLASSIC_LIMIT,
    .saturated_worth = isnan (worth) ? SC_CLASSIC_LIMIT : (int32_t) CLAMP (worth, 0, INT32_MAX),
  };
}

static ScMask *
run_reference (const ScFrame *frame, const ScSettings *settings)
{
  return sc_classic_reference (frame, sc_classic_params (settings));
}

static ScMask *
run_cpu (const ScFrame *frame, const ScSettings *settings, uint32_t threads)
{
  return sc_classic_cpu (frame, sc_classic_params (settings), threads);
}

static void
describe_job (const ScSettings *settings, ScKernelJob *job)
{
  job->classic = sc_classic_params (settings);
  job->fault_block =
      isnan (settings->values[BLOCK]) ? SC_BLOCK_COLUMNS : (uint32_t) settings->values[BLOCK];
  job->partition.halo = SC_CLASSIC_HALO;
}

const ScAlgorithm sc_classic_algorithm = {
  .name = "classic",
  .settings = { specs, N_SETTINGS, check },
  .spot_rule = spot_rule,
  .reference = run_reference,
  .cpu = run_cpu,
  .describe_job = describe_job,
};
