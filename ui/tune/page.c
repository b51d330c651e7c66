#include "widgets/page.h"
#include "core/number.h"
#include "tune/tune.h"
#include "widgets/settings.h"
#include "widgets/spots.h"

typedef struct
{
  ScPage parent;
  ScModels *models;
} ScTunePage;

static void
show_column (GtkWidget *label, const ScSurvey *survey)
{
  g_autofree char *text =
      survey == NULL
          ? g_strdup ("–\n–\n–\n–")
          : g_strdup_printf ("%s\n%s\n%s\n%s", sc_format_count (survey->result->list.n_spots).text,
                             sc_format_count (survey->result->strong_pixels).text,
                             sc_format_figure (sc_round_to_digits (survey->resolution, 3)).text,
                             sc_format_count (survey->overloaded).text);

  sc_label_update (label, text);
}

static void
update (ScTunePage *self)
{
  ScFindings *findings = self->models->findings;
  const bool has_trial = sc_setup_baseline (self->models->setup) != NULL;

  show_column (sc_child (self, "baseline-figures"),
               has_trial ? sc_findings_baseline (findings) : sc_findings_survey (findings));
  show_column (sc_child (self, "trial-figures"), has_trial ? sc_findings_survey (findings) : NULL);
  gtk_widget_set_opacity (sc_child (self, "trial-figures"),
                          sc_findings_survey_is_current (findings)
                                  || sc_playback_is_playing (self->models->playback)
                              ? 1
                              : 0.6);
}

static void
show_pixel (ScTunePage *self)
{
  if (gtk_widget_get_mapped (GTK_WIDGET (self)))
    gtk_stack_set_visible_child_name (sc_child (self, "tune-tabs"), "pixel");
}

static void
start (ScTunePage *self, ScModels *models)
{
  self->models = models;
  sc_page_fill (self, "finder", sc_finder_panel_new (models));
  sc_page_fill (self, "survey", sc_survey_part_new (models));
  g_object_set (gtk_stack_get_page (sc_child (self, "tune-tabs"), sc_child (self, "summary")),
                "name", "summary", "title", _ ("Summary"), NULL);
  gtk_stack_add_titled (sc_child (self, "tune-tabs"), sc_gallery_new (models, true), "gallery",
                        _ ("Gallery"));
  gtk_stack_add_titled (sc_child (self, "tune-tabs"), sc_pixel_story_new (models), "pixel",
                        _ ("Pixel"));
  sc_page_watch (self, models->selection, "inspect", G_CALLBACK (show_pixel));
  sc_page_follow (self, models, G_CALLBACK (update));
}

SC_DEFINE_PAGE (ScTunePage, sc_tune_page, "tune/page.ui")
