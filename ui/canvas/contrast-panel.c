#include "canvas/canvas.h"
#include "core/number.h"
#include "widgets/parts.h"

typedef struct
{
  ScModels *models;
  GtkWidget *histogram, *low, *high;
  /* What is drawn now. */
  ScContrast contrast;
  const ScColourMap *colours;
  ScScale scale;
} Panel;

static ScNumberText
format_limit (double value)
{
  return sc_format_exact (value == trunc (value) ? value : sc_round_to_digits (value, 5));
}

static void
show_limits (Panel *self)
{
  gtk_editable_set_text (GTK_EDITABLE (self->low), format_limit (self->contrast.low).text);
  gtk_editable_set_text (GTK_EDITABLE (self->high), format_limit (self->contrast.high).text);
}

static void
update (Panel *self)
{
  const ScScene scene = sc_models_scene (self->models);
  const bool moved =
      scene.contrast.low != self->contrast.low || scene.contrast.high != self->contrast.high;

  if (sc_is_news (self->histogram, "sc-picture", sc_scene_image (&scene),
                  (GDestroyNotify) sc_picture_unref)
      || moved || scene.colours != self->colours || scene.scale != self->scale)
    gtk_widget_queue_draw (self->histogram);
  self->contrast = scene.contrast;
  self->colours = scene.colours;
  self->scale = scene.scale;
  if (moved)
    show_limits (self);
}

static bool
read_limit (GtkWidget *entry, double *limit)
{
  const char *text = gtk_editable_get_text (GTK_EDITABLE (entry));

  return !g_str_equal (text, format_limit (*limit).text) && sc_parse_number (text, limit);
}

/* What cannot be a limit is put back. */
static void
typed (Panel *self)
{
  ScContrast contrast = self->contrast;
  const bool low_changed = read_limit (self->low, &contrast.low);

  if (read_limit (self->high, &contrast.high) || low_changed)
    sc_display_set_contrast (self->models->display, contrast);
  show_limits (self);
}

static GtkWidget *
limit_entry_new (Panel *self, const char *widget_name, const char *name)
{
  GtkWidget *entry = g_object_new (GTK_TYPE_ENTRY, "name", widget_name, "width-chars", 5,
                                   "max-width-chars", 5, "xalign", 1.0, "hexpand", TRUE, NULL);

  g_autofree char *tooltip = g_strconcat (name, " (spotcheck-cli render --contrast)", NULL);

  sc_describe (entry, name, tooltip);
  sc_entry_on_commit (entry, G_CALLBACK (typed), self);
  return entry;
}

static GtkWidget *
colours_new (void)
{
  GtkWidget *box = g_object_new (GTK_TYPE_BOX, "homogeneous", TRUE, "css-classes",
                                 (const char *[]){ "linked", "tools", NULL }, NULL);

  for (uint32_t i = 0; i < sc_n_colour_maps; i++)
    {
      g_autofree char *action = g_strconcat ("win.colour-map::", sc_colour_maps[i].name, NULL);

      gtk_box_append (GTK_BOX (box),
                      sc_toggle_new (_ (sc_colour_maps[i].label), action,
                                     _ ("The colour map (spotcheck-cli render --colours)")));
    }
  return box;
}

GtkWidget *
sc_contrast_panel_new (ScModels *models)
{
  const char *scale_help =
      _ ("How values are spread over the colours (spotcheck-cli render --contrast-scale)");
  GtkWidget *title = sc_label_new (_ ("Contrast"), "heading");
  GtkWidget *automatic = g_object_new (
      GTK_TYPE_CHECK_BUTTON, "label", _ ("Automatic"), "action-name", "win.auto-contrast",
      "tooltip-text",
      _ ("Set the contrast from each frame’s background (spotcheck-cli render --contrast)"), NULL);
  GtkWidget *histogram = sc_histogram_new (models);
  GtkWidget *panel = sc_box_new (GTK_ORIENTATION_VERTICAL, 8,
                                 sc_box_new (GTK_ORIENTATION_HORIZONTAL, 0, title, automatic, NULL),
                                 histogram, NULL);
  Panel *self = sc_part_state (panel, sizeof *self);

  *self = (Panel){ .models = models, .histogram = histogram };
  self->low =
      limit_entry_new (self, "contrast-low", _ ("The value at the bottom of the colour map"));
  self->high =
      limit_entry_new (self, "contrast-high", _ ("The value at the top of the colour map"));
  sc_box_append (
      panel,
      sc_box_new (
          GTK_ORIENTATION_HORIZONTAL, 4, self->low, self->high,
          g_object_new (GTK_TYPE_BUTTON, "label", _ ("From the Visible Part"), "action-name",
                        "win.contrast-visible", "tooltip-text",
                        _ ("Set the contrast from what is in view (C); [ and ] darken and lighten"),
                        NULL),
          NULL),
      sc_tools_new (sc_toggle_new (_ ("Linear"), "win.contrast-scale::linear", scale_help),
                    sc_toggle_new (_ ("Square Root"), "win.contrast-scale::sqrt", scale_help),
                    sc_toggle_new (_ ("Logarithmic"), "win.contrast-scale::log", scale_help), NULL),
      colours_new (), NULL);
  gtk_widget_set_hexpand (title, TRUE);
  sc_part_watch (panel, models, "changed", G_CALLBACK (update), self);
  update (self);
  return panel;
}
