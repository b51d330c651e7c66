#include "widgets/page.h"
#include "compare/compare-parts.h"
#include "widgets/settings.h"
#include "widgets/spots.h"

typedef struct
{
  ScPage parent;
} ScComparePage;

static void
show_pixel (ScComparePage *self)
{
  if (gtk_widget_get_mapped (GTK_WIDGET (self)))
    gtk_stack_set_visible_child_name (sc_child (self, "compare-tabs"), "pixel");
}

static void
start (ScComparePage *self, ScModels *models)
{
  GtkStack *tabs = sc_child (self, "compare-tabs");

  sc_page_fill (self, "switcher", sc_side_switcher_new ());
  sc_page_fill (self, "finder", sc_finder_panel_new (models));
  gtk_stack_add_titled (tabs,
                        sc_scroller_new (sc_sides_panel_new (models),
                                         sc_page_new (sc_diagnosis_page_get_type (), models), NULL),
                        "sides", _ ("Sides"));
  gtk_stack_add_titled (tabs, sc_differences_page_new (models), "differences", _ ("Differences"));
  gtk_stack_add_titled (tabs, sc_gallery_new (models, false), "gallery", _ ("Gallery"));
  gtk_stack_add_titled (tabs, sc_pixel_story_new (models), "pixel", _ ("Pixel"));
  gtk_stack_add_titled (tabs, sc_waves_page_new (models), "waves", _ ("Waves"));
  sc_page_watch (self, models->selection, "inspect", G_CALLBACK (show_pixel));
}

SC_DEFINE_PAGE (ScComparePage, sc_compare_page, "compare/page.ui")
