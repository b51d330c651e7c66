#include "find/engine.h"

#include "find/gpu.h"

const ScEngine *const sc_engines[] = { &sc_cpu_engine, &sc_cuda_engine, &sc_emulated_engine,
                                       &sc_reference_engine, NULL };

const ScEngine *
sc_engine_lookup (const char *name, GError **error)
{
  g_autoptr (GString) known = g_string_new (NULL);

  for (size_t i = 0; sc_engines[i] != NULL; i++)
    {
      if (g_str_equal (sc_engines[i]->name, name))
        return sc_engines[i];
      g_string_append_printf (known, "%s%s", i > 0 ? ", " : "", sc_engines[i]->name);
    }
  sc_fail (error, SC_ERROR_ARGUMENT,
           _("there is no engine “%s”: choose from %s"), name, known->str);
  return NULL;
}

const char *
sc_default_engine (ScSideId side)
{
  if (side == SC_SIDE_A)
    return sc_cpu_engine.name;
  return sc_gpus ()->count > 0 ? sc_cuda_engine.name : sc_emulated_engine.name;
}
