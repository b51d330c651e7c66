#include "controls/controls.h"
#include "lists/lists.h"
#include "parts.h"
#include "survey/survey-pages.h"

GtkWidget *
sc_spots_page_new (ScView *view)
{
  GtkWidget *stack = g_object_new (GTK_TYPE_STACK, "name", "spot-pages", "vexpand", TRUE, NULL);
  GtkWidget *switcher =
      g_object_new (GTK_TYPE_STACK_SWITCHER, "stack", stack, "hexpand", TRUE, NULL);
  GtkWidget *top =
      sc_box_new (GTK_ORIENTATION_HORIZONTAL, 6, switcher, sc_side_switcher_new ("A", "B"), NULL);

  gtk_widget_add_css_class (top, "pages");
  gtk_stack_add_titled (GTK_STACK (stack), sc_summary_page_new (view), "summary", _ ("Plots"));
  gtk_stack_add_titled (GTK_STACK (stack), sc_gallery_page_new (view), "gallery", _ ("Gallery"));
  gtk_stack_add_titled (GTK_STACK (stack), sc_spot_list_page_new (view), "list", _ ("List"));
  gtk_stack_add_titled (GTK_STACK (stack), sc_rejected_page_new (view), "rejected", _ ("Rejected"));
  return sc_box_new (GTK_ORIENTATION_VERTICAL, 4, top, stack, NULL);
}
