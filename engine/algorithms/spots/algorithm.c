#include "algorithms/spots/algorithm.h"

#include "algorithms/spots/classic/classic.h"
#include "algorithms/spots/dispersion/dispersion.h"
#include "algorithms/spots/rings/rings.h"
#include "algorithms/spots/susan/susan.h"
#include "algorithms/track/triplets.h"
#include "core/names.h"

const ScAlgorithm *const sc_algorithms[] = {
  &sc_classic_algorithm,
  &sc_dispersion_algorithm,
  &sc_extended_algorithm,
  &sc_peakfinder8_algorithm,
  &sc_adaptive_algorithm,
  &sc_susan_algorithm,
  NULL,
};

const ScAlgorithm *
sc_algorithm_lookup (const char *name, GError **error)
{
  const char *names[G_N_ELEMENTS (sc_algorithms) + 1] = { NULL };

  if (g_str_equal (name, sc_triplets_algorithm.name))
    return &sc_triplets_algorithm;
  names[G_N_ELEMENTS (sc_algorithms) - 1] = sc_triplets_algorithm.name;

  for (size_t i = 0; sc_algorithms[i] != NULL; i++)
    {
      if (g_str_equal (sc_algorithms[i]->name, name))
        return sc_algorithms[i];
      names[i] = sc_algorithms[i]->name;
    }
  sc_fail_choice (error, _ ("there is no algorithm"), name, names);
  return NULL;
}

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
