/* The funnel, the figures and the plots of one side's spots. */
#include "core/number.h"
#include "widgets/parts.h"
#include "widgets/spots.h"

typedef struct
{
  GtkWidget *label, *bar, *count;
} Line;

typedef struct
{
  ScModels *models;
  GtkWidget *content, *figures, *exclude;
  Line lines[SC_MAX_FUNNEL_STAGES];
} Page;

/* Pixels are measured against all strong pixels, and spots against all components. */
static void
show_funnel (const Page *self, const ScFunnel *funnel)
{
  ScFunnelStage stages[SC_MAX_FUNNEL_STAGES];
  const uint32_t count = funnel != NULL ? sc_funnel_stages (funnel, stages) : 0;

  for (uint32_t i = 0; i < SC_MAX_FUNNEL_STAGES; i++)
    {
      const Line *line = &self->lines[i];

      gtk_widget_set_visible (line->label, i < count);
      if (i >= count)
        continue;

      g_autofree char *number = g_strconcat (stages[i].is_loss && stages[i].count > 0 ? "−" : "",
                                             sc_format_count (stages[i].count).text, NULL);
      sc_label_update (line->label, stages[i].label);
      sc_label_update (line->count, number);
      gtk_widget_set_margin_start (line->label, stages[i].is_loss ? 10 : 0);
      sc_set_style (line->bar, "loss", stages[i].is_loss);
      gtk_progress_bar_set_fraction (GTK_PROGRESS_BAR (line->bar),
                                     stages[i].count
                                         / fmax (stages[i].counts_pixels
                                                     ? funnel->result->strong_pixels
                                                     : funnel->components.n_spots,
                                                 1));
    }
}

static void
exclude_ice (Page *self)
{
  ScSide side = *sc_setup_current (self->models->setup);

  sc_side_set (&side, "exclude_ice", sc_settings_get (&side.settings, "exclude_ice") == 0);
  sc_setup_set_side (self->models->setup, sc_setup_side_id (self->models->setup), &side);
}

static void
update (Page *self)
{
  const ScSurvey *survey = sc_findings_survey (self->models->findings);
  const bool excludes =
      sc_settings_get (&sc_setup_current (self->models->setup)->settings, "exclude_ice") != 0;

  if (!gtk_widget_get_mapped (self->content))
    return;

  g_autofree char *text = survey != NULL ? sc_survey_text (survey) : g_strdup ("…");
  gtk_widget_set_opacity (self->content, sc_findings_survey_is_current (self->models->findings)
                                                 || sc_playback_is_playing (self->models->playback)
                                             ? 1
                                             : 0.6);
  show_funnel (self, survey != NULL ? survey->funnel : NULL);
  sc_label_update (self->figures, text);
  gtk_widget_set_visible (self->exclude, excludes || (survey != NULL && survey->ice.count > 0));
  gtk_button_set_label (GTK_BUTTON (self->exclude),
                        excludes ? _ ("Keep Ice Rings") : _ ("Exclude Ice Rings"));
}

GtkWidget *
sc_survey_part_new (ScModels *models)
{
  GtkWidget *funnel =
      g_object_new (GTK_TYPE_GRID, "name", "funnel", "column-spacing", 8, "row-spacing", 2,
                    "tooltip-text", _ ("What each filter removed (spotcheck-cli stats)"), NULL);
  GtkWidget *figures = sc_paragraph_new ("survey");
  GtkWidget *exclude = g_object_new (
      GTK_TYPE_BUTTON, "name", "exclude-ice", "label", _ ("Exclude Ice Rings"), "halign",
      GTK_ALIGN_START, "tooltip-text",
      _ ("Every ring of hexagonal ice, detected or not (--set exclude_ice=true)"), NULL);
  GtkWidget *content = sc_box_new (
      GTK_ORIENTATION_VERTICAL, 8, sc_spot_plot_new (models, SC_BY_RESOLUTION), figures, exclude,
      sc_spot_plot_new (models, SC_BY_SIZE), sc_spot_plot_new (models, SC_BY_INTENSITY),
      sc_label_new (_ ("From pixels to spots"), "caption-heading"), funnel, NULL);
  Page *self = sc_part_state (content, sizeof *self);
  g_autofree char *how = g_strdup_printf (_ ("The estimate: %s"), sc_resolution_method ());

  *self = (Page){ .models = models, .content = content, .figures = figures, .exclude = exclude };
  for (int32_t i = 0; i < SC_MAX_FUNNEL_STAGES; i++)
    {
      Line *line = &self->lines[i];

      *line = (Line){ g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "hexpand", TRUE, "ellipsize",
                                    PANGO_ELLIPSIZE_END, NULL),
                      g_object_new (GTK_TYPE_PROGRESS_BAR, "valign", GTK_ALIGN_CENTER, NULL),
                      g_object_new (GTK_TYPE_LABEL, "xalign", 1.0, "css-classes",
                                    (const char *[]){ "numeric", NULL }, NULL) };
      g_object_bind_property (line->label, "visible", line->bar, "visible", G_BINDING_DEFAULT);
      g_object_bind_property (line->label, "visible", line->count, "visible", G_BINDING_DEFAULT);
      gtk_grid_attach (GTK_GRID (funnel), line->label, 0, i, 1, 1);
      gtk_grid_attach (GTK_GRID (funnel), line->count, 1, i, 1, 1);
      gtk_grid_attach (GTK_GRID (funnel), line->bar, 2, i, 1, 1);
    }
  gtk_widget_add_css_class (funnel, "funnel");
  gtk_widget_set_tooltip_text (figures, how);
  sc_part_watch (content, exclude, "clicked", G_CALLBACK (exclude_ice), self);
  sc_part_watch (content, content, "map", G_CALLBACK (update), self);
  sc_part_watch (content, models, "changed", G_CALLBACK (update), self);
  return content;
}
