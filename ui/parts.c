#include "parts.h"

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

GtkWidget *
sc_icon_button_new (const char *icon, const char *action, const char *name)
{
  GtkWidget *button = gtk_button_new_from_icon_name (icon);

  gtk_widget_add_css_class (button, "flat");
  gtk_widget_set_valign (button, GTK_ALIGN_CENTER);
  if (action != NULL)
    gtk_actionable_set_detailed_action_name (GTK_ACTIONABLE (button), action);
  sc_describe (button, name, name);
  return button;
}

void
sc_describe (GtkWidget *widget, const char *name, const char *tooltip)
{
  gtk_accessible_update_property (GTK_ACCESSIBLE (widget), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
  if (tooltip != NULL)
    gtk_widget_set_tooltip_text (widget, tooltip);
}

void
sc_set_style (GtkWidget *widget, const char *style, bool on)
{
  (on ? gtk_widget_add_css_class : gtk_widget_remove_css_class) (widget, style);
}

GtkWidget *
sc_box_new (GtkOrientation orientation, int32_t spacing, ...)
{
  GtkWidget *box = gtk_box_new (orientation, spacing);
  va_list children;

  va_start (children, spacing);
  for (GtkWidget *child = va_arg (children, GtkWidget *); child != NULL;
       child = va_arg (children, GtkWidget *))
    gtk_box_append (GTK_BOX (box), child);
  va_end (children);
  return box;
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

static void
abandon (void *background)
{
  sc_background_submit (background, NULL, NULL, NULL);
  g_object_unref (background);
}

ScBackground *
sc_part_background (GtkWidget *widget, const char *name, GCallback changed, void *state)
{
  ScBackground *background = sc_background_new ();

  g_object_set_data_full (G_OBJECT (widget), name, background, abandon);
  sc_part_watch (widget, background, "changed", changed, state);
  return background;
}

GtkWidget *
sc_paragraph_new (const char *name)
{
  return g_object_new (GTK_TYPE_LABEL, "name", name, "wrap", TRUE, "wrap-mode",
                       PANGO_WRAP_WORD_CHAR, "xalign", 0.0, "yalign", 0.0, "max-width-chars", 1,
                       NULL);
}
