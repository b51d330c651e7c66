#include "algorithms/spots/classic/classic.h"

#include "algorithms/spots/common-settings.h"
#include "algorithms/spots/faults.h"

enum
{
  SNR,
  COUNT_THRESHOLD
};

static const char *const fault_names[] = { SC_FAULT_NAMES, NULL };

static const ScSettingSpec specs[] = {
  [SNR] = { .name = "snr",
            .tries = "2,2.5,3,3.5,4,5,6",
            .label = N_ ("Signal to noise"),
            .help = N_ ("How many standard deviations a pixel must lie above its surroundings"),
            .max = 100,
            .initial = 4,
            .decimals = 3,
            .slider_max = 12 },
  [COUNT_THRESHOLD] = { .name = "count_threshold",
                        .tries = "0,2,4,6,10,20,50",
                        .label = N_ ("Count threshold"),
                        .help = N_ ("The count that a strong pixel must exceed"),
                        .max = SC_CLASSIC_LIMIT,
                        .initial = 10,
                        .slider_max = 10000,
                        .slider_logarithmic = true },
  SC_SMALLEST_SPOT_SETTING ("min_pixels", 2, NULL, "max_pixels"),
  SC_LARGEST_SPOT_SETTING ("max_pixels", 200),
  SC_FRAME_SETTINGS,
  SC_WAVE_SETTINGS,
  { .name = "fault",
    .label = N_ ("Fault"),
    .help = N_ ("A known bug to switch on in the GPU kernel"),
    .kind = SC_SETTING_FLAGS,
    .group = SC_GROUP_KERNEL,
    .flags = fault_names },
  SC_FOREIGN_SETTINGS,
};

static bool
describe (const ScFrame *frame, const ScSettings *settings, ScFindParams *params,
          G_GNUC_UNUSED GError **error)
{
  const double block = sc_settings_get (settings, "block");

  *params = (ScFindParams){
    .method = SC_METHOD_CLASSIC,
    .partition = { .block = SC_BLOCK_COLUMNS, .halo = SC_CLASSIC_HALO },
    .faults = (uint32_t) sc_settings_get (settings, "fault"),
    .fault_block = isnan (block) ? SC_BLOCK_COLUMNS : (uint32_t) block,
    .spot_rule = sc_saturating_spot_rule (frame, settings, SC_CLASSIC_LIMIT),
    .has_first_pass = true,
    .classic = { .snr_milli = (int32_t) lround (settings->values[SNR] * 1000),
                 .count_threshold = (int32_t) settings->values[COUNT_THRESHOLD] },
  };
  return true;
}

void
sc_classic_reference (const ScFindTask *task, ScThreshold *threshold)
{
  threshold->first = sc_classic_pass (task->frame, NULL, task->params.classic);
  threshold->strong = sc_classic_pass (task->frame, threshold->first, task->params.classic);
}

const ScAlgorithm sc_classic_algorithm = {
  .name = "classic",
  .label = N_ ("Two-pass (after Jungfraujoch)"),
  .summary = N_ ("Two passes of a 31 × 31 signal-to-noise test, after Jungfraujoch"),
  .settings = { specs, G_N_ELEMENTS (specs), NULL },
  .filters = { [SC_FATE_TOO_SMALL] = "min_pixels", [SC_FATE_TOO_LARGE] = "max_pixels" },
  .describe = describe,
};
