#include "find/engine.h"

#include "find/gpu.h"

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
  g_autoptr (GString) known = g_string_new (NULL);

  for (size_t i = 0; sc_engines[i] != NULL; i++)
    {
      if (g_str_equal (sc_engines[i]->name, name))
        return sc_engines[i];
      g_string_append_printf (known, "%s%s", i > 0 ? ", " : "", sc_engines[i]->name);
    }
  sc_fail (error, SC_ERROR_ARGUMENT, _ ("there is no engine “%s”: choose from %s"), name,
           known->str);
  return NULL;
}

const char *
sc_default_engine (ScSideId side)
{
  if (side == SC_SIDE_A)
    return sc_cpu_engine.name;
  return sc_gpus ()->count > 0 ? sc_cuda_engine.name : sc_emulated_engine.name;
}

ScPartition
sc_stated_partition (const ScFindTask *task, uint32_t waves, uint32_t block)
{
  const double stated_waves = sc_settings_get (&task->side->settings, "waves");
  const double stated_block = sc_settings_get (&task->side->settings, "block");
  ScKernelJob job = { .partition = { task->frame->width, task->frame->height, waves,
                                     MIN (block, SC_MAX_SIDE), 0 } };

  task->side->algorithm->describe_job (&task->side->settings, &job);
  if (waves == 0 && !isnan (stated_waves))
    job.partition.waves = (uint32_t) stated_waves;
  if (block == 0 && !isnan (stated_block))
    job.partition.block = (uint32_t) stated_block;
  return job.partition;
}
