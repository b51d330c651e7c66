#include "widgets/page.h"
#include "event/event.h"
#include "widgets/settings.h"

typedef struct
{
  ScPage parent;
  ScModels *models;
} ScEventPage;

/* Either list shows the selected seed. */
static void
show_seed (ScEventPage *self)
{
  GtkStack *tabs = sc_child (self, "event-tabs");

  if (g_strcmp0 (gtk_stack_get_visible_child_name (tabs), "sides") == 0
      && sc_selection_seed (self->models->selection) != NULL)
    gtk_stack_set_visible_child_name (
        tabs, sc_selection_difference (self->models->selection) != SC_NO_DIFFERENCE ? "differences"
                                                                                    : "seeds");
}

static void
start (ScEventPage *self, ScModels *models)
{
  GtkStack *tabs = sc_child (self, "event-tabs");

  self->models = models;
  sc_page_fill (self, "switcher", sc_side_switcher_new ());
  sc_page_fill (self, "finder", sc_finder_panel_new (models));
  gtk_stack_add_titled (tabs, sc_scroller_new (sc_sides_panel_new (models), NULL), "sides",
                        _ ("Sides"));
  gtk_stack_add_titled (tabs, sc_seed_differences_page_new (models), "differences",
                        _ ("Differences"));
  gtk_stack_add_titled (tabs, sc_seeds_page_new (models), "seeds", _ ("Seeds"));
  gtk_stack_add_titled (tabs, sc_grid_page_new (models), "grid", _ ("Grid"));
  gtk_stack_add_titled (tabs, sc_fits_page_new (models), "fits", _ ("Fits"));
  sc_page_watch (self, models->selection, "reveal", G_CALLBACK (show_seed));
}

SC_DEFINE_PAGE (ScEventPage, sc_event_page, "event/page.ui")
