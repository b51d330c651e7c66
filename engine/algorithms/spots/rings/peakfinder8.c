#include "algorithms/spots/common-settings.h"
#include "algorithms/spots/rings/rings.h"
#include "core/number.h"

enum
{
  THRESHOLD,
  MIN_SNR,
  MIN_PIX_COUNT,
  MAX_PIX_COUNT,
  LOCAL_BG_RADIUS,
  MIN_RES,
  MAX_RES,
  MAX_PEAKS
};

static const ScSettingSpec specs[] = {
  [THRESHOLD] = { .name = "threshold",
                  .tries = "2,4,8,20,100,800",
                  .label = N_ ("Threshold"),
                  .help = N_ ("The count that a strong pixel must exceed"),
                  .max = INT32_MAX,
                  .initial = 800,
                  .decimals = SC_ANY_DECIMALS,
                  .slider_max = 10000,
                  .slider_logarithmic = true },
  [MIN_SNR] = { .name = "min_snr",
                .tries = "3,3.5,4,4.5,5,6",
                .label = N_ ("Signal to noise"),
                .help = N_ ("How many deviations a pixel must lie above its ring, and a peak above "
                            "its background"),
                .max = 10000,
                .initial = 5,
                .decimals = SC_ANY_DECIMALS,
                .slider_min = 2,
                .slider_max = 14 },
  [MIN_PIX_COUNT] = SC_SMALLEST_SPOT_SETTING ("min_pix_count", 2, NULL, "max_pix_count"),
  [MAX_PIX_COUNT] = SC_LARGEST_SPOT_SETTING ("max_pix_count", 200),
  [LOCAL_BG_RADIUS] = { .name = "local_bg_radius",
                        .label = N_ ("Background radius"),
                        .help =
                            N_ ("Half the radius of the disc that a peak’s background comes from"),
                        .unit = N_ ("px"),
                        .max = 50,
                        .initial = 3,
                        .slider_min = 1,
                        .slider_max = 10,
                        .is_filter = true,
                        .is_rare = true },
  [MIN_RES] = { .name = "min_res",
                .label = N_ ("Inner radius"),
                .help = N_ ("Pixels up to this far from the beam are not used"),
                .unit = N_ ("px"),
                .max = 1e7,
                .slider_max = 3000,
                .slider_logarithmic = true,
                .is_rare = true },
  [MAX_RES] = { .name = "max_res",
                .label = N_ ("Outer radius"),
                .help = N_ ("Pixels from this far from the beam are not used; 0 sets no limit"),
                .unit = N_ ("px"),
                .max = 1e7,
                .slider_max = 3600,
                .is_rare = true },
  [MAX_PEAKS] = { .name = "max_peaks",
                  .label = N_ ("Most peaks"),
                  .help = N_ ("Only so many are kept, from the top of the frame; CrystFEL’s is "
                              "fixed at 2048"),
                  .min = 1,
                  .max = SC_MAX_PIXELS,
                  .initial = 2048,
                  .slider_min = 64,
                  .slider_max = 65536,
                  .slider_logarithmic = true,
                  .is_filter = true,
                  .is_rare = true },
  SC_BEAM_SETTINGS,
  SC_FRAME_SETTINGS,
  SC_FOREIGN_SETTINGS,
};

static const ScBuiltinPreset photon_counter = { "photon-counter",
                                                N_ ("peakfinder8 for a photon counter"),
                                                { "threshold=4", "min_snr=4.5", NULL } };

static bool
check (const double *values, GError **error)
{
  return values[MAX_RES] == 0 || values[MIN_RES] < values[MAX_RES]
         || sc_fail (error, SC_ERROR_ARGUMENT,
                     _ ("min_res is not below max_res, so no spot could pass"));
}

static bool
describe (G_GNUC_UNUSED const ScFrame *frame, const ScSettings *settings, ScFindParams *params,
          GError **error)
{
  const double *values = settings->values;

  if (!sc_describe_rings (settings, SC_RINGS_PEAKFINDER8, params, error))
    return false;
  params->rings.min_res = (float) values[MIN_RES];
  params->rings.max_res = (float) values[MAX_RES];
  params->rings.threshold = (float) values[THRESHOLD];
  params->rings.min_snr = (float) values[MIN_SNR];
  params->rings.background_radius = (int32_t) values[LOCAL_BG_RADIUS];
  params->rings.max_peaks = (uint32_t) values[MAX_PEAKS];
  params->spot_rule = (ScSpotRule){ (uint32_t) values[MIN_PIX_COUNT],
                                    (uint32_t) values[MAX_PIX_COUNT], SC_SATURATED, 0, false };
  return true;
}

ScPeak *
sc_measure_peaks (const ScFindTask *task, const ScMask *strong, const ScRingLevel *levels,
                  const ScSpotSums *sums, uint32_t count)
{
  const ScFrame *frame = task->frame;
  const ScRingScene scene = {
    frame->pixels, task->rings->rings,      frame->width, task->rings->pitch, frame->width,
    frame->height, task->rings->first_ring, levels
  };
  g_autoptr (ScMask) unlisted = sc_mask_and (strong, task->allowed);
  g_autoptr (GArray) places = g_array_new (FALSE, FALSE, sizeof (uint32_t));
  ScPeak *peaks = g_new0 (ScPeak, count);

  for (uint32_t i = 0; i < count; i++)
    if (sums[i].first_inner != SC_NO_PLACE
        && sc_size_passes (task->params.spot_rule, sums[i].pixels))
      {
        g_array_set_size (places, sums[i].pixels);
        peaks[i] = sc_measure_peak (&scene, &task->params.rings, unlisted->words,
                                    sums[i].first_inner, sums[i].pixels, (uint32_t *) places->data);
      }
  return peaks;
}

static ScFate
fate_of (const ScFindParams *params, const ScSpotSums *sums, const ScPeak *peak)
{
  if (sums->first_inner == SC_NO_PLACE)
    return SC_FATE_ON_RIM;
  if (!peak->has_weight)
    return SC_FATE_NO_WEIGHT;
  if (!(peak->snr >= params->rings.min_snr))
    return SC_FATE_LOW_SNR;
  if (peak->height < peak->background_height)
    return SC_FATE_BELOW_BACKGROUND;
  return peak->x <= (float) (params->partition.width - 1)
                 && peak->y <= (float) (params->partition.height - 1)
             ? SC_FATE_KEPT
             : SC_FATE_ON_RIM;
}

/* Spots are in the order of their first pixels, but the limit goes by their seeds. */
static void
limit_count (uint32_t most, const ScSpotSums *sums, uint32_t count, uint8_t *fates)
{
  g_autofree double *seeds = g_new (double, count);
  uint32_t kept = 0;
  bool in_order = true;

  for (uint32_t i = 0; i < count; i++)
    if (fates[i] == SC_FATE_KEPT)
      {
        in_order = in_order && (kept == 0 || sums[i].first_inner > seeds[kept - 1]);
        seeds[kept++] = sums[i].first_inner;
      }
  if (kept <= most)
    return;
  if (!in_order)
    sc_sort_numbers (seeds, kept);
  for (uint32_t i = 0; i < count; i++)
    if (fates[i] == SC_FATE_KEPT && sums[i].first_inner >= seeds[most])
      fates[i] = SC_FATE_TOO_MANY;
}

static void
judge (const ScFindTask *task, ScComponents components, ScSpotList *list, uint8_t *fates)
{
  const ScFindParams *params = &task->params;

  for (uint32_t i = 0; i < list->n_spots; i++)
    {
      const ScPeak *peak = &components.peaks[i];

      if (fates[i] != SC_FATE_KEPT)
        continue;
      fates[i] = (uint8_t) fate_of (params, &components.sums[i], peak);
      if (!peak->has_weight)
        continue;
      list->spots[i].x = peak->x;
      list->spots[i].y = peak->y;
      list->spots[i].intensity = peak->intensity;
    }
  limit_count (params->rings.max_peaks, components.sums, list->n_spots, fates);
}

const ScAlgorithm sc_peakfinder8_algorithm = {
  .name = "peakfinder8",
  .label = N_ ("CrystFEL peakfinder8"),
  .summary = N_ ("CrystFEL’s finder, with a threshold for each ring about the beam"),
  .settings = { specs, G_N_ELEMENTS (specs), check },
  .starter = &photon_counter,
  .filters = { [SC_FATE_TOO_SMALL] = "min_pix_count",
               [SC_FATE_TOO_LARGE] = "max_pix_count",
               [SC_FATE_ON_RIM] = "",
               [SC_FATE_NO_WEIGHT] = "",
               [SC_FATE_LOW_SNR] = "min_snr",
               [SC_FATE_BELOW_BACKGROUND] = "",
               [SC_FATE_TOO_MANY] = "max_peaks" },
  .resolve = sc_resolve_beam,
  .describe = describe,
  .judge = judge,
};
