#include "inspect/operations.h"
#include "widgets/parts.h"

ScRunnerPair *
sc_models_runners (ScModels *models, GtkWidget *owner)
{
  ScSide sides[SC_N_SIDES];
  uint32_t count = sc_setup_view (models->setup) == SC_VIEW_COMPARE ? SC_N_SIDES : 1;
  ScRunnerPair *pair = g_object_get_data (G_OBJECT (owner), "sc-runners");
  bool is_alike = pair != NULL;

  for (ScSideId id = SC_SIDE_A; id < SC_N_SIDES; id++)
    {
      sides[id] = *sc_pipeline_side (models->pipeline, id);
      if (sides[id].engine->is_foreign)
        {
          sides[id] = (ScSide){ .engine = &sc_cpu_engine };
          count = 1;
        }
    }
  for (ScSideId id = SC_SIDE_A; is_alike && id < count; id++)
    is_alike = pair->count == count && pair->sides[id].engine == sides[id].engine
               && pair->sides[id].argument == sides[id].argument;
  if (!is_alike)
    {
      pair = sc_runner_pair_new (sides, count, SC_ALL_THREADS);
      g_object_set_data_full (G_OBJECT (owner), "sc-runners", pair,
                              (GDestroyNotify) sc_runner_pair_unref);
    }
  return sc_runner_pair_ref (pair);
}

void
sc_append_agreement (GString *text, ScRunnerPair *pair, ScDeviation deviation)
{
  g_autofree char *times = sc_runner_pair_take_times (pair);
  g_autofree char *verdict = sc_deviation_text (&deviation);

  if (pair->count == SC_N_SIDES)
    g_string_append_printf (text, "\n\n%s\n%s", times, verdict);
}
