#include "controls/controls.h"
#include "parts.h"

/* One side's algorithm and sliders. While the sides are linked, A's page speaks for both. */
typedef struct
{
  ScView *view;
  ScSideId side;
  GtkWidget *chooser, *rows;
  const ScAlgorithm *algorithm;
} Page;

typedef struct
{
  ScView *view;
  GtkWidget *switcher, *stack;
} Panel;

static void
update_page (Page *self)
{
  const ScAlgorithm *algorithm =
      sc_pipeline_side (sc_view_pipeline (self->view), self->side)->algorithm;

  if (algorithm == self->algorithm)
    return;
  self->algorithm = algorithm;
  for (guint i = 0; sc_algorithms[i] != NULL; i++)
    if (sc_algorithms[i] == algorithm)
      gtk_drop_down_set_selected (GTK_DROP_DOWN (self->chooser), i);

  GtkWidget *rows = gtk_box_new (GTK_ORIENTATION_VERTICAL, 2);
  for (const ScSettingSpec *spec = algorithm->settings.specs;
       spec < algorithm->settings.specs + algorithm->settings.count; spec++)
    if (spec->group < SC_GROUP_KERNEL)
      gtk_box_append (GTK_BOX (rows), sc_setting_row_new (self->view, self->side, spec));
  adw_bin_set_child (ADW_BIN (self->rows), rows);
}

static void
algorithm_chosen (Page *self)
{
  ScSide side = *sc_pipeline_side (sc_view_pipeline (self->view), self->side);

  sc_side_set_algorithm (&side,
                         sc_algorithms[gtk_drop_down_get_selected (GTK_DROP_DOWN (self->chooser))]);
  sc_view_set_side (self->view, self->side, &side);
}

static void
reset (Page *self)
{
  ScSide side = *sc_pipeline_side (sc_view_pipeline (self->view), self->side);
  ScSide fresh = side;

  fresh.settings = sc_settings_defaults (side.settings.table);
  sc_side_follow (&side, &fresh);
  sc_view_set_side (self->view, self->side, &side);
}

static GtkWidget *
page_new (ScView *view, ScSideId side)
{
  GtkStringList *names = gtk_string_list_new (NULL);

  for (size_t i = 0; sc_algorithms[i] != NULL; i++)
    gtk_string_list_append (names, sc_algorithms[i]->name);

  GtkWidget *chooser = gtk_drop_down_new (G_LIST_MODEL (names), NULL);
  GtkWidget *restore =
      sc_icon_button_new ("edit-undo-symbolic", NULL, _ ("Restore the default settings"));
  GtkWidget *rows = adw_bin_new ();
  GtkWidget *page =
      sc_box_new (GTK_ORIENTATION_VERTICAL, 6,
                  sc_box_new (GTK_ORIENTATION_HORIZONTAL, 4, chooser, restore, NULL), rows, NULL);
  Page *self = sc_part_state (page, sizeof *self);

  *self = (Page){ view, side, chooser, rows, NULL };
  gtk_widget_set_hexpand (chooser, TRUE);
  sc_describe (chooser, _ ("Algorithm"), _ ("The spot-finding algorithm (--algorithm)"));
  update_page (self);
  sc_part_watch (page, chooser, "notify::selected", G_CALLBACK (algorithm_chosen), self);
  sc_part_watch (page, restore, "clicked", G_CALLBACK (reset), self);
  sc_part_watch (page, sc_view_pipeline (view), "sides-changed", G_CALLBACK (update_page), self);
  return page;
}

static void
update_link (Panel *self)
{
  const bool linked = sc_view_is_linked (self->view);

  gtk_widget_set_visible (self->switcher, !linked);
  gtk_stack_set_visible_child_name (GTK_STACK (self->stack), linked ? "a" : "b");
}

GtkWidget *
sc_finder_panel_new (ScView *view)
{
  GtkWidget *title = sc_label_new (_ ("Finder"), "heading");
  GtkWidget *link = g_object_new (GTK_TYPE_CHECK_BUTTON, "label", _ ("Link A and B"), "action-name",
                                  "win.linked", "tooltip-text",
                                  _ ("Give both sides the same settings; linking again copies A’s "
                                     "to B (--set, or --a and --b)"),
                                  NULL);
  GtkWidget *stack = gtk_stack_new ();
  GtkWidget *switcher = g_object_new (GTK_TYPE_STACK_SWITCHER, "stack", stack, NULL);
  GtkWidget *panel = sc_box_new (GTK_ORIENTATION_VERTICAL, 4,
                                 sc_box_new (GTK_ORIENTATION_HORIZONTAL, 0, title, link, NULL),
                                 switcher, stack, NULL);
  Panel *self = sc_part_state (panel, sizeof *self);

  *self = (Panel){ view, switcher, stack };
  gtk_widget_set_hexpand (title, TRUE);
  gtk_stack_set_vhomogeneous (GTK_STACK (stack), FALSE);
  gtk_stack_add_titled (GTK_STACK (stack), page_new (view, SC_SIDE_A), "a", _ ("Side A"));
  gtk_stack_add_titled (GTK_STACK (stack), page_new (view, SC_SIDE_B), "b", _ ("Side B"));
  sc_part_watch (panel, view, "notify::linked", G_CALLBACK (update_link), self);
  update_link (self);
  return panel;
}
