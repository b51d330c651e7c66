#include "algorithms/spots/algorithm.h"

ScSettings
sc_algorithm_starter (const ScAlgorithm *algorithm)
{
  ScSettings settings = sc_settings_defaults (&algorithm->settings);

  for (size_t i = 0; algorithm->starter != NULL && algorithm->starter->assignments[i] != NULL; i++)
    sc_settings_assign (&settings, algorithm->starter->assignments[i], NULL);
  return settings;
}

ScSpotRule
sc_saturating_spot_rule (const ScFrame *frame, const ScSettings *settings, int32_t saturated_from)
{
  const double worth = frame->saturation_value;

  return (ScSpotRule){
    .min_pixels = (uint32_t) sc_settings_get (settings, "min_pixels"),
    .max_pixels = (uint32_t) sc_settings_get (settings, "max_pixels"),
    .saturated_from = saturated_from,
    .saturated_worth = isnan (worth) ? SC_CLASSIC_LIMIT : (int32_t) CLAMP (worth, 0, INT32_MAX),
  };
}
