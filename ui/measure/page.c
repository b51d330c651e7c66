#include "measure/measure-parts.h"
#include "parts.h"

ScOperators *
sc_view_operators (ScView *view, GtkWidget *owner)
{
  ScPipeline *pipeline = sc_view_pipeline (view);
  ScOperators *operators = g_object_steal_data (G_OBJECT (owner), "sc-operators");

  sc_operators_choose (&operators, sc_pipeline_side (pipeline, SC_SIDE_A),
                       sc_pipeline_side (pipeline, SC_SIDE_B));
  g_object_set_data_full (G_OBJECT (owner), "sc-operators", operators,
                          (GDestroyNotify) sc_operators_unref);
  return sc_operators_ref (operators);
}

void
sc_append_agreement (GString *text, ScOperators *operators, ScDeviation deviation)
{
  g_autofree char *times = sc_operators_take_times (operators);
  g_autofree char *verdict = sc_deviation_text (&deviation);

  g_string_append_printf (text, "\n\n%s", times);
  if (operators->count == SC_N_SIDES)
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
