#include "desktop/desktop.h"
#include "io/demo/demo.h"
#include "parts.h"
#include "run/gpu.h"

typedef struct
{
  ScView *view;
  GtkWidget *bar;
} Welcome;

static void
dismiss (Welcome *self)
{
  gtk_widget_set_visible (self->bar, FALSE);
  if (sc_desktop_settings () != NULL)
    g_settings_set_boolean (sc_desktop_settings (), "show-welcome", FALSE);
}

/* The text is only true of the demo and the sides that it starts with. */
static void
view_changed (Welcome *self)
{
  const char *const *paths = sc_source_paths (sc_view_source (self->view));
  const ScSide *b = sc_pipeline_side (sc_view_pipeline (self->view), SC_SIDE_B);

  if ((paths != NULL && g_strcmp0 (paths[0], SC_DEMO_DEFAULT) != 0) || b->engine->is_foreign
      || sc_side_faults (b) != 0)
    gtk_widget_set_visible (self->bar, FALSE);
}

GtkWidget *
sc_welcome_bar_new (ScView *view)
{
  if (sc_desktop_settings () != NULL
      && !g_settings_get_boolean (sc_desktop_settings (), "show-welcome"))
    return NULL;

  GtkWidget *text = sc_paragraph_new ("welcome-text");
  GtkWidget *show = g_object_new (
      GTK_TYPE_BUTTON, "label", _ ("Show Me a Disagreement"), "action-name",
      "win.show-disagreement", "valign", GTK_ALIGN_CENTER, "tooltip-text",
      _ ("Switch on two real bugs in side B (--b emulated,fault=raw-main-loop+square-32)"), NULL);
  GtkWidget *close =
      sc_icon_button_new ("window-close-symbolic", NULL, _ ("Don’t show this again"));
  GtkWidget *bar = sc_box_new (GTK_ORIENTATION_HORIZONTAL, 8, text, show, close, NULL);
  Welcome *self = sc_part_state (bar, sizeof *self);

  *self = (Welcome){ view, bar };
  sc_label_update (
      text, sc_gpus ()->first >= 0
                ? _ ("This is a generated crystal; Open loads your own frames. Two spot finders "
                     "ran on it: A on the CPU, and B on the GPU. A green circle is a spot that "
                     "both found, and the stripes are the bands (waves) in which the GPU works. "
                     "Move a slider, and both run again.")
                : _ ("This is a generated crystal; Open loads your own frames. Two spot finders "
                     "ran on it: A on the CPU, and B, the GPU’s code, emulated because there is no "
                     "GPU here. A green circle is a spot that both found, and the stripes are the "
                     "bands (waves) in which a GPU works. Move a slider, and both run again."));
  gtk_widget_set_hexpand (text, TRUE);
  gtk_widget_set_valign (text, GTK_ALIGN_CENTER);
  gtk_widget_set_name (bar, "welcome");
  gtk_widget_set_name (close, "dismiss-welcome");
  gtk_widget_add_css_class (bar, "notes");
  sc_part_watch (bar, close, "clicked", G_CALLBACK (dismiss), self);
  sc_part_watch (bar, view, "changed", G_CALLBACK (view_changed), self);
  return bar;
}
