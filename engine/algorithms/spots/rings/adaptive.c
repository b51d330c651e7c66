#include "algorithms/spots/common-settings.h"
#include "algorithms/spots/rings/rings.h"

enum
{
  FALSE_PIXELS
};

static const ScSettingSpec specs[] = {
  [FALSE_PIXELS] = { .name = "false_pixels",
                     .tries = "1000000,300000,100000,30000,10000,3000,1000,100,10,1",
                     .label = N_ ("False pixels"),
                     .help = N_ ("About how many pixels of noise may pass in a frame"),
                     .min = 1e-9,
                     .max = 1e9,
                     .initial = 100,
                     .decimals = SC_ANY_DECIMALS,
                     .slider_min = 0.01,
                     .slider_max = 100000,
                     .slider_logarithmic = true },
  SC_SMALLEST_SPOT_SETTING ("min_pixels", 2, NULL, "max_pixels"),
  SC_LARGEST_SPOT_SETTING ("max_pixels", 200),
  SC_BEAM_SETTINGS,
  SC_FRAME_SETTINGS,
  SC_FOREIGN_SETTINGS,
};

static bool
describe (const ScFrame *frame, const ScSettings *settings, ScFindParams *params, GError **error)
{
  if (!sc_describe_rings (settings, SC_RINGS_ADAPTIVE, params, error))
    return false;
  params->rings.false_pixels = settings->values[FALSE_PIXELS];
  params->spot_rule = sc_saturating_spot_rule (frame, settings, SC_SATURATED);
  return true;
}

const ScAlgorithm sc_adaptive_algorithm = {
  .name = "adaptive",
  .label = N_ ("Adaptive rings"),
  .summary =
      N_ ("One knob: a threshold for each ring that lets a given number of noise pixels through"),
  .settings = { specs, G_N_ELEMENTS (specs), NULL },
  .filters = { [SC_FATE_TOO_SMALL] = "min_pixels", [SC_FATE_TOO_LARGE] = "max_pixels" },
  .resolve = sc_resolve_beam,
  .describe = describe,
};
