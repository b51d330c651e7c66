#include "run/registry.h"

#include "algorithms/track/triplets.h"
#include "core/names.h"
#include "method-algorithms.h"

const ScMethodInfo sc_methods[SC_N_METHODS] = {
#define SC_METHOD(constant, name, ...)                                                             \
  { sc_##name##_reference, sc_##name##_cpu, sc_##name##_cases, &sc_##name##_explainer },
#include "algorithms/spots/methods.def"
#undef SC_METHOD
};

const ScAlgorithm *const sc_algorithms[] = {
#define SC_METHOD(constant, name, Params, ...) __VA_ARGS__,
#include "algorithms/spots/methods.def"
#undef SC_METHOD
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
