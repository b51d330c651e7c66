#include "run/engine.h"

#include "core/names.h"
#include "run/gpu.h"

const ScEngine *const sc_engines[] = { &sc_cpu_engine,
                                       &sc_cuda_engine,
                                       &sc_emulated_engine,
                                       &sc_reference_engine,
                                       &sc_plugin_engine,
                                       &sc_file_engine,
                                       NULL };

const ScEngine *
sc_engine_lookup (const char *name, GError **error)
{
  const char *names[G_N_ELEMENTS (sc_engines)] = { NULL };

  for (size_t i = 0; sc_engines[i] != NULL; i++)
    {
      if (g_str_equal (sc_engines[i]->name, name))
        return sc_engines[i];
      names[i] = sc_engines[i]->name;
    }
  sc_fail_choice (error, _ ("there is no engine"), name, names);
  return NULL;
}

const char *
sc_default_engine (ScSideId side)
{
  if (side == SC_SIDE_A)
    return sc_cpu_engine.name;
  return sc_gpus ()->first >= 0 ? sc_cuda_engine.name : sc_emulated_engine.name;
}

ScPartition
sc_stated_partition (const ScResult *result, uint32_t waves, uint32_t block)
{
  const double stated_waves = sc_settings_get (&result->side.settings, "waves");
  const double stated_block = sc_settings_get (&result->side.settings, "block");
  ScPartition partition = result->task.params.partition;

  if (partition.block == 0)
    return partition;
  partition.waves = waves == 0 && !isnan (stated_waves) ? (uint32_t) stated_waves : waves;
  partition.block =
      block == 0 && !isnan (stated_block) ? (uint32_t) stated_block : MIN (block, SC_MAX_SIDE);
  return partition;
}
