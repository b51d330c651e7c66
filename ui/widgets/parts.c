#include "widgets/parts.h"

#include "render/text.h"
#include "widgets/dialogs.h"

void *
sc_part_state (GtkWidget *widget, size_t size)
{
  void *state = g_malloc0 (size);

  g_object_set_data_full (G_OBJECT (widget), "sc-state", state, g_free);
  return state;
}

void
sc_part_watch (GtkWidget *widget, void *instance, const char *signal, GCallback callback,
               void *state)
{
  GClosure *closure = g_cclosure_new_swap (callback, state, NULL);

  g_object_watch_closure (G_OBJECT (widget), closure);
  g_signal_connect_closure (instance, signal, closure, FALSE);
}

GtkWidget *
sc_label_new (const char *text, const char *style)
{
  GtkWidget *label = gtk_label_new (text);

  gtk_label_set_xalign (GTK_LABEL (label), 0);
  if (style != NULL)
    gtk_widget_add_css_class (label, style);
  return label;
}

void
sc_label_update (GtkWidget *label, const char *text)
{
  if (!g_str_equal (gtk_label_get_text (GTK_LABEL (label)), text))
    gtk_label_set_text (GTK_LABEL (label), text);
}

static GtkWidget *
flat_button_new (GType type, const char *icon, const char *action, const char *name)
{
  GtkWidget *button = g_object_new (type, "icon-name", icon, NULL);

  gtk_widget_add_css_class (button, "flat");
  gtk_widget_set_valign (button, GTK_ALIGN_CENTER);
  if (action != NULL)
    gtk_actionable_set_detailed_action_name (GTK_ACTIONABLE (button), action);
  sc_describe (button, name, name);
  return button;
}

GtkWidget *
sc_icon_button_new (const char *icon, const char *action, const char *name)
{
  return flat_button_new (GTK_TYPE_BUTTON, icon, action, name);
}

GtkWidget *
sc_icon_toggle_new (const char *icon, const char *action, const char *name)
{
  return flat_button_new (GTK_TYPE_TOGGLE_BUTTON, icon, action, name);
}

GtkWidget *
sc_toggle_new (const char *label, const char *action, const char *tooltip)
{
  GtkWidget *button =
      g_object_new (GTK_TYPE_TOGGLE_BUTTON, "label", label, "tooltip-text", tooltip, NULL);

  gtk_actionable_set_detailed_action_name (GTK_ACTIONABLE (button), action);
  return button;
}

GtkWidget *
sc_icon_menu_new (const char *icon, const char *name, GMenu *menu, GtkWidget *content)
{
  GtkWidget *button = flat_button_new (GTK_TYPE_MENU_BUTTON, icon, NULL, name);
  g_autoptr (GMenu) owned = menu;

  if (owned != NULL)
    gtk_menu_button_set_menu_model (GTK_MENU_BUTTON (button), G_MENU_MODEL (owned));
  else
    gtk_menu_button_set_popover (GTK_MENU_BUTTON (button),
                                 g_object_new (GTK_TYPE_POPOVER, "child", content, NULL));
  return button;
}

void
sc_grid_add_row (GtkWidget *grid, int32_t row, const char *label, GtkWidget *control)
{
  gtk_grid_attach (GTK_GRID (grid), sc_label_new (label, NULL), 0, row, 1, 1);
  gtk_grid_attach (GTK_GRID (grid), control, 1, row, 1, 1);
}

void
sc_use_plot_ink (GtkWidget *widget, cairo_t *cr, double alpha)
{
  const GdkRGBA ink = widget != NULL ? sc_text_colour (widget) : (GdkRGBA){ 0, 0, 0, 1 };

  cairo_set_source_rgba (cr, ink.red, ink.green, ink.blue, alpha);
}

double
sc_plot_text (cairo_t *cr, const char *text, double x, double y, double anchor)
{
  return sc_draw_text (cr, text, x, y, (ScFont){ SC_PLOT_FONT, false, anchor });
}

bool
sc_is_news (void *owner, const char *key, const void *shown, GDestroyNotify unref)
{
  if (g_object_get_data (owner, key) == shown)
    return false;
  g_object_set_data_full (owner, key,
                          shown != NULL ? g_atomic_rc_box_acquire ((void *) shown) : NULL, unref);
  return true;
}

void
sc_describe (GtkWidget *widget, const char *name, const char *tooltip)
{
  gtk_accessible_update_property (GTK_ACCESSIBLE (widget), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
  /* It is the button within that takes the focus. */
  if (GTK_IS_DROP_DOWN (widget))
    gtk_accessible_update_property (GTK_ACCESSIBLE (gtk_widget_get_first_child (widget)),
                                    GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
  if (tooltip != NULL)
    gtk_widget_set_tooltip_text (widget, tooltip);
}

void
sc_describe_split_button (GtkWidget *button, const char *name)
{
  sc_describe (button, name, NULL);
  if (!adw_split_button_get_use_underline (ADW_SPLIT_BUTTON (button)))
    sc_describe (gtk_widget_get_first_child (button), name, NULL);
  sc_describe (gtk_widget_get_last_child (button),
               adw_split_button_get_dropdown_tooltip (ADW_SPLIT_BUTTON (button)), NULL);
}

void
sc_set_style (GtkWidget *widget, const char *style, bool on)
{
  (on ? gtk_widget_add_css_class : gtk_widget_remove_css_class) (widget, style);
}

static GtkWidget *
append_all (GtkWidget *box, va_list children)
{
  for (GtkWidget *child = va_arg (children, GtkWidget *); child != NULL;
       child = va_arg (children, GtkWidget *))
    gtk_box_append (GTK_BOX (box), child);
  return box;
}

GtkWidget *
sc_box_new (GtkOrientation orientation, int32_t spacing, ...)
{
  va_list children;

  va_start (children, spacing);

  GtkWidget *box = append_all (gtk_box_new (orientation, spacing), children);

  va_end (children);
  return box;
}

void
sc_box_append (GtkWidget *box, ...)
{
  va_list children;

  va_start (children, box);
  append_all (box, children);
  va_end (children);
}

GtkWidget *
sc_scroller_new (GtkWidget *first, ...)
{
  GtkWidget *box = sc_box_new (GTK_ORIENTATION_VERTICAL, 6, first, NULL);
  va_list children;

  va_start (children, first);
  append_all (box, children);
  va_end (children);
  gtk_widget_add_css_class (box, "padded");
  return g_object_new (
      GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy", GTK_POLICY_NEVER, "vexpand", TRUE, "child",
      g_object_new (GTK_TYPE_VIEWPORT, "scroll-to-focus", TRUE, "child", box, NULL), NULL);
}

GtkWidget *
sc_tools_new (GtkWidget *first, ...)
{
  GtkWidget *box = g_object_new (GTK_TYPE_BOX, "homogeneous", TRUE, "css-classes",
                                 (const char *[]){ "linked", "tools", NULL }, NULL);
  va_list children;

  gtk_box_append (GTK_BOX (box), first);
  va_start (children, first);
  append_all (box, children);
  va_end (children);
  return box;
}

GtkWidget *
sc_button_new (const char *name, const char *label, const char *tooltip, GCallback callback,
               void *state)
{
  GtkWidget *button =
      g_object_new (GTK_TYPE_BUTTON, "name", name, "label", label, "tooltip-text", tooltip, NULL);

  g_signal_connect_swapped (button, "clicked", callback, state);
  return button;
}

GtkWidget *
sc_choice_new (const char *name, const char *label, const char *tooltip, const char *const *choices)
{
  GtkWidget *choice = gtk_drop_down_new_from_strings (choices);

  gtk_widget_set_name (choice, name);
  sc_describe (choice, label, tooltip);
  return choice;
}

void
sc_entry_on_commit (GtkWidget *entry, GCallback commit, void *state)
{
  GtkEventController *focus = gtk_event_controller_focus_new ();

  sc_part_watch (entry, entry, "activate", commit, state);
  sc_part_watch (entry, focus, "leave", commit, state);
  gtk_widget_add_controller (entry, focus);
}

void *
sc_part_of (GtkWidget *widget)
{
  return g_object_get_data (G_OBJECT (widget), "sc-state");
}

GtkWidget *
sc_sheet_new (GtkWindow *parent, const char *title, GtkWidget *content)
{
  GtkWidget *window = g_object_new (GTK_TYPE_WINDOW, "title", title, "transient-for", parent,
                                    "destroy-with-parent", TRUE, "modal", TRUE, "default-width",
                                    420, "titlebar", gtk_header_bar_new (), "child", content, NULL);
  GtkEventController *keys = gtk_shortcut_controller_new ();

  gtk_widget_add_css_class (content, "sheet");
  gtk_shortcut_controller_add_shortcut (
      GTK_SHORTCUT_CONTROLLER (keys), gtk_shortcut_new (gtk_keyval_trigger_new (GDK_KEY_Escape, 0),
                                                        gtk_named_action_new ("window.close")));
  gtk_widget_add_controller (window, keys);
  return window;
}

bool
sc_present_sheet (GtkWindow *parent, const char *name)
{
  g_autoptr (GList) windows = gtk_window_list_toplevels ();

  for (const GList *item = windows; item != NULL; item = item->next)
    if (gtk_window_get_transient_for (item->data) == parent
        && g_str_equal (gtk_widget_get_name (item->data), name))
      {
        gtk_window_present (item->data);
        return true;
      }
  return false;
}

static void
abandon (void *worker)
{
  sc_worker_cancel (worker);
  g_object_unref (worker);
}

ScWorker *
sc_part_worker (GtkWidget *widget, const char *name, GCallback changed, void *state)
{
  ScWorker *worker = sc_worker_new (NULL);

  g_object_set_data_full (G_OBJECT (widget), name, worker, abandon);
  sc_part_watch (widget, worker, "changed", changed, state);
  return worker;
}

GtkWidget *
sc_paragraph_new (const char *name)
{
  return g_object_new (GTK_TYPE_LABEL, "name", name, "wrap", TRUE, "wrap-mode",
                       PANGO_WRAP_WORD_CHAR, "xalign", 0.0, "yalign", 0.0, "max-width-chars", 1,
                       NULL);
}

void *
sc_part_control (GtkWidget *widget, void *controller, const char *signal, GCallback callback,
                 void *state)
{
  gtk_widget_add_controller (widget, controller);
  g_signal_connect_swapped (controller, signal, callback, state);
  return controller;
}

void
sc_ignore_wheel (GtkWidget *control)
{
  g_autoptr (GListModel) controllers = gtk_widget_observe_controllers (control);

  for (guint i = 0; i < g_list_model_get_n_items (controllers); i++)
    {
      g_autoptr (GObject) controller = g_list_model_get_item (controllers, i);

      if (GTK_IS_EVENT_CONTROLLER_SCROLL (controller))
        gtk_event_controller_set_propagation_phase (GTK_EVENT_CONTROLLER (controller),
                                                    GTK_PHASE_NONE);
    }
}

void
sc_spin_bind (GtkWidget *spin, void *object, const char *property)
{
  const GParamSpecUInt *spec =
      G_PARAM_SPEC_UINT (g_object_class_find_property (G_OBJECT_GET_CLASS (object), property));

  gtk_spin_button_set_range (GTK_SPIN_BUTTON (spin), spec->minimum, spec->maximum);
  gtk_spin_button_set_increments (GTK_SPIN_BUTTON (spin), 1, 10);
  g_object_set (spin, "width-chars", 4, "max-width-chars", 4, "valign", GTK_ALIGN_CENTER, "numeric",
                TRUE, NULL);
  g_object_bind_property (object, property, spin, "value",
                          G_BINDING_BIDIRECTIONAL | G_BINDING_SYNC_CREATE);
  sc_ignore_wheel (spin);
}
