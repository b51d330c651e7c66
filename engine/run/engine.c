#include "run/engine.h"

#include "core/names.h"
#include "run/gpu.h"

const ScEngine *const sc_engines[] = {
  &sc_cpu_engine,       &sc_cuda_engine,     &sc_emulated_engine,
  &sc_reference_engine, &sc_plugin_engine,   &sc_python_engine,
  &sc_file_engine,      &sc_receiver_engine, NULL
};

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

static uint32_t
stated (const ScResult *result, const char *name, uint32_t reported)
{
  const double value = sc_settings_get (&result->side.settings, name);

  return reported == 0 && !isnan (value) ? (uint32_t) value : MIN (reported, SC_MAX_SIDE);
}

ScPartition
sc_stated_partition (const ScResult *result, ScPartition reported)
{
  ScPartition partition = result->task.params.partition;

  if (partition.block == 0)
    return partition;
  partition.waves = stated (result, "waves", reported.waves);
  partition.block = stated (result, "block", reported.block);
  partition.tile_height = stated (result, "tile_height", reported.tile_height);
  if (partition.tile_height > 0)
    partition.waves = sc_partition_busy_waves (partition);
  return partition;
}
