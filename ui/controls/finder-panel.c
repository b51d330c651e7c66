#include "controls/controls.h"
#include "parts.h"

/* One side's algorithm and sliders. While the sides are linked, A's page speaks for both. */
typedef struct
{
  ScView *view;
  ScSideId side;
  GtkWidget *chooser, *only_choice, *rows, *more;
  const ScAlgorithm *algorithm;
} Page;

typedef struct
{
  ScView *view;
  GtkWidget *switcher, *stack;
} Panel;

static GtkWidget *
rows_new (const Page *self, bool rare)
{
  const ScSettingTable *table = &self->algorithm->settings;
  GtkWidget *rows = gtk_box_new (GTK_ORIENTATION_VERTICAL, 2);

  for (const ScSettingSpec *spec = table->specs; spec < table->specs + table->count; spec++)
    if (spec->group < SC_GROUP_KERNEL && spec->is_rare == rare)
      gtk_box_append (GTK_BOX (rows), sc_setting_row_new (self->view, self->side, spec));
  return rows;
}

static void
update_page (Page *self)
{
  const ScSide *side = sc_pipeline_side (sc_view_pipeline (self->view), self->side);
  uint32_t changed = 0;

  for (uint32_t i = 0; i < side->settings.table->count; i++)
    changed += side->settings.table->specs[i].is_rare
               && !sc_same_value (side->settings.values[i], side->settings.table->specs[i].initial);

  g_autofree char *more = changed > 0 ? g_strdup_printf (_ ("More settings (%u changed)"), changed)
                                      : g_strdup (_ ("More settings"));
  sc_label_update (gtk_expander_get_label_widget (GTK_EXPANDER (self->more)), more);
  if (side->algorithm == self->algorithm)
    return;

  g_autofree char *tooltip = g_strdup_printf ("%s (--algorithm)", _ (side->algorithm->summary));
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
  sc_view_set_algorithm (self->view, self->side,
                         sc_algorithms[gtk_drop_down_get_selected (GTK_DROP_DOWN (self->chooser))]);
}

static GtkWidget *
page_new (ScView *view, ScSideId side, GMenuModel *presets)
{
  GtkStringList *names = gtk_string_list_new (NULL);

  for (size_t i = 0; sc_algorithms[i] != NULL; i++)
    gtk_string_list_append (names, sc_algorithms[i]->name);

  GtkWidget *chooser =
      g_object_new (GTK_TYPE_DROP_DOWN, "name", side == SC_SIDE_A ? "a-algorithm" : "b-algorithm",
                    "hexpand", TRUE, NULL);
  GtkWidget *menu = g_object_new (GTK_TYPE_MENU_BUTTON, "icon-name", "view-more-symbolic",
                                  "menu-model", presets, "has-frame", FALSE, NULL);
  GtkWidget *pin = g_object_new (
      GTK_TYPE_BUTTON, "label", _ ("Pin"), "action-name", "win.pin", "css-classes",
      (const char *[]){ "snug", NULL }, "tooltip-text",
      _ ("Keep these settings as side A, and go on tuning B against them (Ctrl+P; --a, --b)"),
      NULL);
  GtkWidget *only_choice = g_object_new (GTK_TYPE_LABEL, "label", sc_triplets_algorithm.name,
                                         "xalign", 0.0, "hexpand", TRUE, NULL);
  GtkWidget *rows = adw_bin_new ();
  GtkWidget *more =
      g_object_new (GTK_TYPE_EXPANDER, "name", side == SC_SIDE_A ? "a-more" : "b-more",
                    "label-widget", sc_label_new ("", "caption"), "tooltip-text",
                    _ ("Settings that rarely need changing (--set)"), NULL);
  GtkWidget *page =
      sc_box_new (GTK_ORIENTATION_VERTICAL, 4,
                  sc_box_new (GTK_ORIENTATION_HORIZONTAL, 4, chooser, only_choice, pin, menu, NULL),
                  rows, more, NULL);
  Page *self = sc_part_state (page, sizeof *self);

  *self = (Page){ view, side, chooser, only_choice, rows, more, NULL };
  gtk_drop_down_set_model (GTK_DROP_DOWN (chooser), G_LIST_MODEL (names));
  g_object_unref (names);
  sc_describe (more, _ ("More settings"), NULL);
  sc_describe (menu, _ ("Presets"),
               _ ("Presets, and loading and exporting settings (--preset, --settings)"));
  update_page (self);
  sc_part_watch (page, chooser, "notify::selected", G_CALLBACK (algorithm_chosen), self);
  sc_part_watch (page, sc_view_pipeline (view), "sides-changed", G_CALLBACK (update_page), self);
  return page;
}

static void
update_link (Panel *self)
{
  const bool linked = sc_view_is_linked (self->view);

  gtk_widget_set_visible (self->switcher, !linked);
  gtk_stack_set_visible_child_name (
      GTK_STACK (self->stack), linked || sc_view_side_id (self->view) == SC_SIDE_A ? "a" : "b");
}

GtkWidget *
sc_side_switcher_new (const char *a_label, const char *b_label)
{
  GtkWidget *box = g_object_new (GTK_TYPE_BOX, "homogeneous", TRUE, NULL);

  gtk_widget_add_css_class (box, "linked");
  for (ScSideId id = SC_SIDE_A; id < SC_N_SIDES; id++)
    {
      GtkWidget *button = gtk_toggle_button_new_with_label (id == SC_SIDE_A ? a_label : b_label);

      gtk_actionable_set_detailed_action_name (GTK_ACTIONABLE (button),
                                               id == SC_SIDE_A ? "win.side::a" : "win.side::b");
      sc_describe (
          button, id == SC_SIDE_A ? _ ("Side A") : _ ("Side B"),
          _ ("The side that the sliders, the Spots page and exports are about (--a, --b)"));
      gtk_box_append (GTK_BOX (box), button);
    }
  return box;
}

GtkWidget *
sc_finder_panel_new (ScView *view, GMenuModel *presets)
{
  GtkWidget *title = sc_label_new (_ ("Finder"), "heading");
  GtkWidget *link = g_object_new (
      GTK_TYPE_CHECK_BUTTON, "label", _ ("Link A and B"), "action-name", "win.linked",
      "tooltip-text", _ ("Give both sides the settings that are shown (--set, or --a and --b)"),
      NULL);
  GtkWidget *stack = gtk_stack_new ();
  GtkWidget *switcher = sc_side_switcher_new (_ ("Side A"), _ ("Side B"));
  GtkWidget *heading = sc_box_new (
      GTK_ORIENTATION_HORIZONTAL, 0, title,
      sc_icon_button_new ("edit-undo-symbolic", "win.undo",
                          _ ("Undo a change of settings (Ctrl+Z)")),
      sc_icon_button_new ("edit-redo-symbolic", "win.redo", _ ("Redo it (Ctrl+Shift+Z)")), link,
      NULL);
  GtkWidget *panel = sc_box_new (GTK_ORIENTATION_VERTICAL, 4, heading, switcher, stack, NULL);
  Panel *self = sc_part_state (panel, sizeof *self);

  *self = (Panel){ view, switcher, stack };
  gtk_widget_set_hexpand (title, TRUE);
  gtk_stack_set_vhomogeneous (GTK_STACK (stack), FALSE);
  gtk_stack_add_named (GTK_STACK (stack), page_new (view, SC_SIDE_A, presets), "a");
  gtk_stack_add_named (GTK_STACK (stack), page_new (view, SC_SIDE_B, presets), "b");
  sc_part_watch (panel, view, "changed", G_CALLBACK (update_link), self);
  update_link (self);
  return panel;
}
