#include "measure/measure-parts.h"
#include "parts.h"

ScRunnerPair *
sc_view_runners (ScView *view, GtkWidget *owner)
{
  ScSide sides[SC_N_SIDES];
  uint32_t count = SC_N_SIDES;
  ScRunnerPair *pair = g_object_get_data (G_OBJECT (owner), "sc-runners");
  bool is_alike = pair != NULL;

  for (ScSideId id = SC_SIDE_A; id < SC_N_SIDES; id++)
    {
      sides[id] = *sc_pipeline_side (sc_view_pipeline (view), id);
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

  g_string_append_printf (text, "\n\n%s", times);
  if (pair->count == SC_N_SIDES)
    g_string_append_printf (text, "\n%s", verdict);
}

static void
tool_changed (GtkStack *stack, G_GNUC_UNUSED GParamSpec *spec, ScView *view)
{
  const ScTool tool = sc_view_tool (view);

  if (tool == SC_TOOL_LINE || tool == SC_TOOL_AREA || tool == SC_TOOL_RING)
    gtk_stack_set_visible_child_name (stack, tool == SC_TOOL_RING ? "centre" : "profiles");
}

GtkWidget *
sc_measure_page_new (ScView *view)
{
  GtkStack *stack = g_object_new (GTK_TYPE_STACK, "name", "measure-pages", NULL);

  gtk_stack_add_titled (stack, sc_profiles_page_new (view), "profiles", _ ("Profiles"));
  gtk_stack_add_titled (stack, sc_centre_page_new (view), "centre", _ ("Centre"));
  gtk_stack_add_titled (stack, sc_drift_page_new (view), "drift", _ ("Drift"));
  gtk_stack_add_titled (stack, sc_binning_page_new (view), "bin", _ ("Bin"));
  g_signal_connect_object (view, "notify::tool", G_CALLBACK (tool_changed), stack,
                           G_CONNECT_SWAPPED);
  return sc_subpages_new (GTK_WIDGET (stack));
}
