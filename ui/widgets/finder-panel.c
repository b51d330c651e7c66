#include "widgets/parts.h"
#include "widgets/settings.h"

/* One side's algorithm and sliders. While the sides are linked, A's page speaks for both. */
typedef struct
{
  ScModels *models;
  ScSideId side;
  GtkWidget *chooser, *only_choice, *rows, *more;
  const ScAlgorithm *algorithm;
} Page;

typedef struct
{
  ScModels *models;
  GtkWidget *stack;
} Panel;

static GtkWidget *
rows_new (const Page *self, bool rare)
{
  const ScSettingTable *table = &self->algorithm->settings;
  GtkWidget *rows = gtk_box_new (GTK_ORIENTATION_VERTICAL, 2);

  for (const ScSettingSpec *spec = table->specs; spec < table->specs + table->count; spec++)
    if (spec->group < SC_GROUP_KERNEL && spec->is_rare == rare)
      gtk_box_append (GTK_BOX (rows), sc_setting_row_new (self->models, self->side, spec));
  return rows;
}

static void
update_page (Page *self)
{
  const ScSide *side = sc_setup_side (self->models->setup, self->side);
  uint32_t changed = 0;

  for (uint32_t i = 0; i < side->settings.table->count; i++)
    changed += side->settings.table->specs[i].is_rare
               && !sc_same_value (side->settings.values[i], side->settings.table->specs[i].initial);

  g_autofree char *more = changed > 0 ? g_strdup_printf (_ ("More settings (%u changed)"), changed)
                                      : g_strdup (_ ("More settings"));
  sc_label_update (gtk_expander_get_label_widget (GTK_EXPANDER (self->more)), more);
  if (side->algorithm == self->algorithm)
    return;

  g_autofree char *tooltip =
      g_strdup_printf ("%s (--algorithm %s)", _ (side->algorithm->summary), side->algorithm->name);
  self->algorithm = side->algorithm;
  gtk_widget_set_visible (self->chooser, !self->algorithm->is_for_events);
  gtk_widget_set_visible (self->only_choice, self->algorithm->is_for_events);
  gtk_widget_set_tooltip_text (self->only_choice, tooltip);
  for (guint i = 0; sc_algorithms[i] != NULL; i++)
    if (sc_algorithms[i] == self->algorithm)
      gtk_drop_down_set_selected (GTK_DROP_DOWN (self->chooser), i);
  sc_describe (self->chooser, _ ("Algorithm"), tooltip);
  adw_bin_set_child (ADW_BIN (self->rows), rows_new (self, false));
  gtk_expander_set_child (GTK_EXPANDER (self->more), rows_new (self, true));
}

static void
algorithm_chosen (Page *self)
{
  sc_setup_set_algorithm (
      self->models->setup, self->side,
      sc_algorithms[gtk_drop_down_get_selected (GTK_DROP_DOWN (self->chooser))]);
}

static GtkWidget *
page_new (ScModels *models, ScSideId side)
{
  GtkStringList *names = gtk_string_list_new (NULL);

  for (size_t i = 0; sc_algorithms[i] != NULL; i++)
    gtk_string_list_append (names, _ (sc_algorithms[i]->label));

  GtkWidget *chooser =
      g_object_new (GTK_TYPE_DROP_DOWN, "name", side == SC_SIDE_A ? "a-algorithm" : "b-algorithm",
                    "hexpand", TRUE, NULL);
  GtkWidget *menu = g_object_new (GTK_TYPE_MENU_BUTTON, "icon-name", "view-more-symbolic",
                                  "menu-model", models->presets, "has-frame", FALSE, NULL);
  GtkWidget *only_choice = g_object_new (GTK_TYPE_LABEL, "label", _ (sc_triplets_algorithm.label),
                                         "xalign", 0.0, "hexpand", TRUE, NULL);
  GtkWidget *rows = adw_bin_new ();
  GtkWidget *more =
      g_object_new (GTK_TYPE_EXPANDER, "name", side == SC_SIDE_A ? "a-more" : "b-more",
                    "label-widget", sc_label_new ("", "caption"), "tooltip-text",
                    _ ("Settings that rarely need changing (--set)"), NULL);
  GtkWidget *page =
      sc_box_new (GTK_ORIENTATION_VERTICAL, 4,
                  sc_box_new (GTK_ORIENTATION_HORIZONTAL, 4, chooser, only_choice,
                              sc_icon_button_new ("edit-undo-symbolic", "win.undo",
                                                  _ ("Undo a change of settings (Ctrl+Z)")),
                              sc_icon_button_new ("edit-redo-symbolic", "win.redo",
                                                  _ ("Redo it (Ctrl+Shift+Z)")),
                              menu, NULL),
                  rows, more, NULL);
  Page *self = sc_part_state (page, sizeof *self);

  *self = (Page){ models, side, chooser, only_choice, rows, more, NULL };
  gtk_drop_down_set_model (GTK_DROP_DOWN (chooser), G_LIST_MODEL (names));
  g_object_unref (names);
  sc_describe (more, _ ("More settings"), NULL);
  sc_describe (menu, _ ("Presets"),
               _ ("Presets, and loading and exporting settings (--preset, --settings)"));
  update_page (self);
  sc_part_watch (page, chooser, "notify::selected", G_CALLBACK (algorithm_chosen), self);
  sc_part_watch (page, models->setup, "changed", G_CALLBACK (update_page), self);
  return page;
}

static void
update_link (Panel *self)
{
  const bool linked = sc_setup_is_linked (self->models->setup);

  gtk_stack_set_visible_child_name (
      GTK_STACK (self->stack),
      linked || sc_setup_side_id (self->models->setup) == SC_SIDE_A ? "a" : "b");
}

GtkWidget *
sc_side_switcher_new (void)
{
  const char *tooltip = _ ("The side that the sliders, lists and exports are about (--a, --b)");
  GtkWidget *sides = sc_tools_new (sc_toggle_new (_ ("Side A"), "win.side::a", tooltip),
                                   sc_toggle_new (_ ("Side B"), "win.side::b", tooltip), NULL);
  GtkWidget *link = g_object_new (
      GTK_TYPE_CHECK_BUTTON, "label", _ ("Linked"), "action-name", "win.linked", "tooltip-text",
      _ ("Give both sides the settings that are shown (--set, or --a and --b)"), NULL);
  GtkWidget *pin = g_object_new (
      GTK_TYPE_BUTTON, "label", _ ("Pin"), "action-name", "win.pin", "tooltip-text",
      _ ("Keep these settings as side A, and go on changing B against them (Ctrl+P; --a, --b)"),
      NULL);

  gtk_widget_set_hexpand (sides, TRUE);
  return sc_box_new (GTK_ORIENTATION_HORIZONTAL, 8, sides, link, pin, NULL);
}

GtkWidget *
sc_finder_panel_new (ScModels *models)
{
  GtkWidget *stack = g_object_new (GTK_TYPE_STACK, "vhomogeneous", FALSE, "css-classes",
                                   (const char *[]){ "padded", NULL }, NULL);
  GtkWidget *panel = g_object_new (
      GTK_TYPE_SCROLLED_WINDOW, "name", "finder", "hscrollbar-policy", GTK_POLICY_NEVER,
      "propagate-natural-height", TRUE, "child",
      g_object_new (GTK_TYPE_VIEWPORT, "scroll-to-focus", TRUE, "child", stack, NULL), NULL);
  Panel *self = sc_part_state (panel, sizeof *self);

  *self = (Panel){ models, stack };
  gtk_stack_add_named (GTK_STACK (stack), page_new (models, SC_SIDE_A), "a");
  gtk_stack_add_named (GTK_STACK (stack), page_new (models, SC_SIDE_B), "b");
  sc_part_watch (panel, models->setup, "changed", G_CALLBACK (update_link), self);
  update_link (self);
  return panel;
}
