#include "widgets/page.h"
#include "tune/tune.h"
#include "widgets/settings.h"
#include "widgets/spots.h"

typedef struct
{
  ScPage parent;
  ScModels *models;
} ScTunePage;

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
  sc_page_fill (self, "figures", sc_page_new (sc_tune_figures_get_type (), models));
  sc_page_fill (self, "survey", sc_survey_part_new (models));
  g_object_set (gtk_stack_get_page (sc_child (self, "tune-tabs"), sc_child (self, "summary")),
                "name", "summary", "title", _ ("Summary"), NULL);
  gtk_stack_add_titled (sc_child (self, "tune-tabs"),
                        sc_scroller_new (sc_page_new (sc_search_page_get_type (), models), NULL),
                        "search", _ ("Search"));
  gtk_stack_add_titled (sc_child (self, "tune-tabs"), sc_gallery_new (models, true), "gallery",
                        _ ("Gallery"));
  gtk_stack_add_titled (sc_child (self, "tune-tabs"), sc_pixel_story_new (models), "pixel",
                        _ ("Pixel"));
  sc_page_watch (self, models->selection, "inspect", G_CALLBACK (show_pixel));
}

SC_DEFINE_PAGE (ScTunePage, sc_tune_page, "tune/page.ui")
