#include "find/algorithm.h"

#include "find/classic/classic.h"

const ScAlgorithm *const sc_algorithms[] = { &sc_classic_algorithm, NULL };

const ScAlgorithm *
sc_algorithm_lookup (const char *name, GError **error)
{
  g_autoptr (GString) known = g_string_new (NULL);

  for (size_t i = 0; sc_algorithms[i] != NULL; i++)
    {
      if (g_str_equal (sc_algorithms[i]->name, name))
        return sc_algorithms[i];
      g_string_append_printf (known, "%s%s", i > 0 ? ", " : "", sc_algorithms[i]->name);
    }
  sc_fail (error, SC_ERROR_ARGUMENT, _ ("there is no algorithm “%s”: choose from %s"), name,
           known->str);
  return NULL;
}
