/* What the window shows while nothing is open. */
#include "widgets/page.h"
#include "window/window-parts.h"

#define MOST_OFFERED 5

typedef struct
{
  ScPage parent;
} ScStartPage;

/* A button for each of the menu's first items that opens something. Returns how many there are. */
static int32_t
add_buttons (GtkBox *box, GMenuModel *menu)
{
  int32_t count = 0;

  for (; count < MIN (g_menu_model_get_n_items (menu), MOST_OFFERED); count++)
    {
      g_autofree char *label = NULL;
      g_autofree char *action = NULL;
      g_autoptr (GVariant) target =
          g_menu_model_get_item_attribute_value (menu, count, "target", NULL);

      if (target == NULL)
        break;
      g_menu_model_get_item_attribute (menu, count, "label", "s", &label);
      g_menu_model_get_item_attribute (menu, count, "action", "s", &action);
      gtk_box_append (
          box, g_object_new (GTK_TYPE_BUTTON, "child",
                             g_object_new (GTK_TYPE_LABEL, "label", label, "use-underline", TRUE,
                                           "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_START, NULL),
                             "action-target", target, "action-name", action, "has-frame", FALSE,
                             "tooltip-text", g_variant_get_string (target, NULL), NULL));
      sc_describe (gtk_widget_get_last_child (GTK_WIDGET (box)), label, NULL);
    }
  return count;
}

void
sc_start_page_offer (GtkWidget *page, GMenuModel *recent_files, GMenuModel *demos)
{
  gtk_widget_set_visible (sc_child (page, "recent-files"),
                          add_buttons (sc_child (page, "recent-files"), recent_files) > 0);
  add_buttons (sc_child (page, "demos"), demos);
}

static void
take_focus (ScStartPage *self)
{
  if (!gtk_widget_grab_focus (sc_child (self, "continue")))
    gtk_widget_grab_focus (sc_child (self, "open"));
}

static void
start (ScStartPage *self, G_GNUC_UNUSED ScModels *models)
{
  g_object_bind_property (sc_child (self, "continue"), "sensitive", sc_child (self, "continue"),
                          "visible", G_BINDING_SYNC_CREATE);
  g_signal_connect_after (self, "map", G_CALLBACK (take_focus), NULL);
}

SC_DEFINE_PAGE (ScStartPage, sc_start_page, "window/start-page.ui")
