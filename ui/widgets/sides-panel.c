#include "compare/verdict.h"
#include "core/number.h"
#include "run/engine.h"
#include "run/gpu.h"
#include "widgets/parts.h"
#include "widgets/settings.h"

/* A drop-down whose items stand for texts that the command line would take. */
typedef struct
{
  GtkWidget *widget;
  GtkStringList *labels, *values;
} Chooser;

typedef struct
{
  ScModels *models;
  ScSideId side;
  Chooser engine, fault;
  GtkWidget *outcome, *note, *kernel, *memory;
  bool updating;
} Card;

typedef struct
{
  ScModels *models;
  GtkWidget *speedup, *runs_b;
} Panel;

static void
setup_item (G_GNUC_UNUSED GtkListItemFactory *factory, GtkListItem *item)
{
  GtkWidget *label =
      g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
  GtkExpression *string = gtk_property_expression_new (
      GTK_TYPE_STRING_OBJECT, gtk_property_expression_new (GTK_TYPE_LIST_ITEM, NULL, "item"),
      "string");

  gtk_expression_bind (string, label, "label", item);
  gtk_list_item_set_child (item, label);
}

static Chooser
chooser_new (ScSideId side, const char *key, const char *name, const char *tooltip)
{
  Chooser chooser = { NULL, gtk_string_list_new (NULL), gtk_string_list_new (NULL) };
  g_autoptr (GtkListItemFactory) shrinking = gtk_signal_list_item_factory_new ();
  g_autofree char *widget_name = g_strdup_printf ("%c-%s", side == SC_SIDE_A ? 'a' : 'b', key);

  chooser.widget = gtk_drop_down_new (G_LIST_MODEL (chooser.labels), NULL);
  g_object_set_data_full (G_OBJECT (chooser.widget), "values", chooser.values, g_object_unref);
  g_signal_connect (shrinking, "setup", G_CALLBACK (setup_item), NULL);
  gtk_drop_down_set_list_factory (GTK_DROP_DOWN (chooser.widget),
                                  gtk_drop_down_get_factory (GTK_DROP_DOWN (chooser.widget)));
  gtk_drop_down_set_factory (GTK_DROP_DOWN (chooser.widget), shrinking);
  gtk_widget_set_hexpand (chooser.widget, TRUE);
  gtk_widget_set_name (chooser.widget, widget_name);
  sc_describe (chooser.widget, name, tooltip);
  return chooser;
}

/* Returns the position of @value, adding it if it is new. */
static guint
chooser_offer (const Chooser *chooser, const char *value, const char *label)
{
  guint position = 0;

  for (; gtk_string_list_get_string (chooser->values, position) != NULL; position++)
    if (g_str_equal (gtk_string_list_get_string (chooser->values, position), value))
      return position;
  gtk_string_list_append (chooser->values, value);
  gtk_string_list_append (chooser->labels, label);
  return position;
}

static const char *
chooser_value (const Chooser *chooser)
{
  return gtk_string_list_get_string (chooser->values,
                                     gtk_drop_down_get_selected (GTK_DROP_DOWN (chooser->widget)));
}

static guint
offer_engine (const Card *self, const ScEngine *engine, const char *argument)
{
  g_autofree char *value = g_strjoin (":", engine->name, argument, NULL);
  g_autofree char *label = engine->label (argument);
  g_autofree char *full = engine == &sc_cuda_engine && argument != NULL
                              ? g_strdup_printf ("%s (%s)", label, value)
                              : g_strdup (label);

  return chooser_offer (&self->engine, value, full);
}

static bool
is_changed (const ScSide *side, const char *name)
{
  const ScSettingSpec *spec = sc_settings_spec (&side->settings, name);

  return spec != NULL && !sc_same_value (sc_settings_get (&side->settings, name), spec->initial);
}

/* A kernel's settings are out of sight, unless they are asked for or in use. */
static void
update_choices (Card *self)
{
  gboolean is_offered = FALSE;
  const ScSide *side = sc_setup_side (self->models->setup, self->side);
  const ScSettingSpec *spec = sc_settings_spec (&side->settings, "fault");

  g_object_get (self->models->setup, "show-kernel-settings", &is_offered, NULL);
  self->updating = true;
  gtk_drop_down_set_selected (GTK_DROP_DOWN (self->engine.widget),
                              offer_engine (self, side->engine, side->argument));
  if (spec != NULL)
    {
      g_autofree char *faults = sc_setting_format (spec, sc_side_faults (side));

      gtk_drop_down_set_selected (GTK_DROP_DOWN (self->fault.widget),
                                  chooser_offer (&self->fault, faults, faults));
    }
  self->updating = false;
  sc_set_style (self->fault.widget, "faulty", sc_side_faults (side) != 0);
  gtk_widget_set_visible (self->memory, side->engine->runs_kernels && side->algorithm->is_for_events
                                            && (is_offered || is_changed (side, "gpu_memory")));
  gtk_widget_set_visible (self->kernel, sc_side_has_waves (side)
                                            && (is_offered || is_changed (side, "fault")
                                                || is_changed (side, "waves")));
  gtk_widget_set_visible (self->fault.widget, side->engine->runs_kernels && spec != NULL);
  gtk_widget_set_visible (self->note, side->engine == &sc_emulated_engine && sc_gpus ()->first < 0);
}

static void
update_outcome (Card *self)
{
  const ScLiveImage *image = sc_source_live_image (self->models->source);

  if (image != NULL && image->spots != NULL)
    offer_engine (self, &sc_receiver_engine, NULL);
  ScPipeline *pipeline = self->models->pipeline;
  const char *failure = sc_pipeline_failure (pipeline, self->side);
  g_autofree char *text = sc_answer_text (sc_pipeline_answer (pipeline, self->side));

  sc_label_update (self->outcome, text != NULL ? text : failure != NULL ? failure : "…");
  sc_set_style (self->outcome, "error", failure != NULL);
}

static void
chosen (Card *self)
{
  ScSide side = *sc_setup_side (self->models->setup, self->side);

  if (self->updating || !sc_side_set_engine (&side, chooser_value (&self->engine), NULL))
    return;

  g_autofree char *fault = g_strconcat (
      "fault=", side.engine->runs_kernels ? chooser_value (&self->fault) : "none", NULL);
  sc_settings_assign (&side.settings, fault, NULL);
  sc_setup_set_side (self->models->setup, self->side, &side);
}

static GtkWidget *
small_text_new (const char *text, const char *style)
{
  return g_object_new (GTK_TYPE_LABEL, "label", text, "wrap", TRUE, "wrap-mode",
                       PANGO_WRAP_WORD_CHAR, "xalign", 0.0, "max-width-chars", 1, "css-classes",
                       (const char *[]){ "caption", style, NULL }, NULL);
}

static void
fill_choosers (const Card *self, const ScSettingSpec *faults)
{
  for (const ScEngine *const *engine = sc_engines; *engine != NULL; engine++)
    {
      if (!(*engine)->is_foreign)
        offer_engine (self, *engine, NULL);
      for (uint32_t gpu = 1; *engine == &sc_cuda_engine && gpu < sc_gpus ()->count; gpu++)
        if (sc_gpus ()->first >= 0 && gpu > (uint32_t) sc_gpus ()->first)
          offer_engine (self, *engine, sc_format_exact (gpu).text);
    }
  chooser_offer (&self->fault, "none", _ ("No fault"));
  for (const char *const *name = faults->flags; *name != NULL; name++)
    chooser_offer (&self->fault, *name, *name);
}

static GtkWidget *
card_new (ScModels *models, ScSideId id)
{
  const ScSide usual = { .settings = sc_settings_defaults (&sc_algorithms[0]->settings) };
  const bool is_a = id == SC_SIDE_A;
  GtkWidget *card = gtk_grid_new ();
  GtkWidget *badge = g_object_new (
      GTK_TYPE_LABEL, "label", is_a ? "A" : "B", "valign", GTK_ALIGN_CENTER, "css-classes",
      (const char *[]){ "badge", is_a ? "side-a" : "side-b", NULL }, NULL);
  g_autofree char *reason = g_strdup_printf (_ ("It stands in for a GPU, since %s."),
                                             sc_gpus ()->first < 0 ? sc_gpus ()->why_none : "");
  Card *self = sc_part_state (card, sizeof *self);

  *self = (Card){
    .models = models,
    .side = id,
    .engine = chooser_new (id, "engine", is_a ? _ ("Engine of side A") : _ ("Engine of side B"),
                           is_a ? _ ("The engine that runs side A (--a)")
                                : _ ("The engine that runs side B (--b)")),
    .fault =
        chooser_new (id, "fault", _ ("Fault"),
                     _ ("Switch on a known bug in the GPU kernel, to see how it shows (fault=…)")),
    .outcome = small_text_new ("", "numeric"),
    .note = small_text_new (reason, "dim-label"),
  };
  self->kernel = sc_box_new (
      GTK_ORIENTATION_VERTICAL, 4, self->fault.widget,
      sc_setting_row_new (models, id, sc_settings_spec (&usual.settings, "waves")), NULL);
  self->memory = sc_setting_row_new (
      models, id,
      sc_settings_spec (&(ScSettings){ .table = &sc_triplets_algorithm.settings }, "gpu_memory"));
  gtk_widget_set_name (self->outcome, is_a ? "a-outcome" : "b-outcome");
  fill_choosers (self, sc_settings_spec (&usual.settings, "fault"));

  g_object_set (card, "column-spacing", 6, "row-spacing", 3, NULL);
  gtk_grid_attach (GTK_GRID (card), badge, 0, 0, 1, 1);
  GtkWidget *const rows[] = { self->engine.widget, self->outcome, self->note, self->kernel,
                              self->memory };
  for (int32_t row = 0; row < (int32_t) G_N_ELEMENTS (rows); row++)
    gtk_grid_attach (GTK_GRID (card), rows[row], 1, row, 1, 1);

  update_choices (self);
  update_outcome (self);
  sc_part_watch (card, self->engine.widget, "notify::selected", G_CALLBACK (chosen), self);
  sc_part_watch (card, self->fault.widget, "notify::selected", G_CALLBACK (chosen), self);
  sc_part_watch (card, models->setup, "changed", G_CALLBACK (update_choices), self);
  sc_part_watch (card, models->pipeline, "changed", G_CALLBACK (update_outcome), self);
  return card;
}

static void
update_speedup (Panel *self)
{
  ScPipeline *pipeline = self->models->pipeline;
  g_autofree char *text =
      sc_speedup_text (sc_judgement_standing (sc_pipeline_judgement (pipeline)).speedup);

  sc_label_update (self->speedup, text);
  gtk_widget_set_visible (self->runs_b, sc_source_event (sc_pipeline_source (pipeline)) != NULL);
}

GtkWidget *
sc_sides_panel_new (ScModels *models)
{
  GtkWidget *speedup =
      g_object_new (GTK_TYPE_LABEL, "name", "speedup", "xalign", 0.0, "hexpand", TRUE, "ellipsize",
                    PANGO_ELLIPSIZE_END, "max-width-chars", 1, "css-classes",
                    (const char *[]){ "caption", "numeric", NULL }, NULL);
  GtkWidget *heading = sc_box_new (
      GTK_ORIENTATION_HORIZONTAL, 6, speedup,
      sc_icon_toggle_new ("emblem-system-symbolic", "win.show-kernel-settings",
                          _ ("The GPU kernel’s settings (fault=…, waves=…, gpu_memory=…)")),
      NULL);
  GtkWidget *panel = sc_box_new (GTK_ORIENTATION_VERTICAL, 4, card_new (models, SC_SIDE_A),
                                 card_new (models, SC_SIDE_B), heading, NULL);
  Panel *self = sc_part_state (panel, sizeof *self);

  *self = (Panel){ models, speedup,
                   g_object_new (GTK_TYPE_CHECK_BUTTON, "label", _ ("Run side B"), "action-name",
                                 "win.runs-b", "visible", FALSE, "tooltip-text",
                                 _ ("Without it only A runs (spotcheck-cli find)"), NULL) };
  gtk_box_append (GTK_BOX (panel), self->runs_b);
  gtk_widget_set_tooltip_text (
      speedup,
      _ ("From single runs that share the machine; “spotcheck-cli bench” measures with care"));
  sc_part_watch (panel, models->pipeline, "changed", G_CALLBACK (update_speedup), self);
  update_speedup (self);
  return panel;
}
