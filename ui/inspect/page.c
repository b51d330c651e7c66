#include "widgets/page.h"
#include "inspect/inspect.h"
#include "render/image-export.h"
#include "widgets/spots.h"

typedef struct
{
  ScPage parent;
  ScModels *models;
} ScInspectPage;

static void
update (ScInspectPage *self)
{
  const ScPicture *picture = sc_source_picture (self->models->source);
  g_autofree char *text = picture != NULL ? sc_frame_conditions (picture->frame) : g_strdup ("");

  sc_label_update (sc_child (self, "conditions"),
                   *text != '\0' ? text : _ ("The file states no geometry"));
}

static void
show_story (ScInspectPage *self)
{
  gtk_stack_set_visible_child_name (sc_child (self, "inspect-tabs"), "why");
}

/* A click beside every spot asks about the pixel. */
static void
inspected (ScInspectPage *self)
{
  if (gtk_widget_get_mapped (GTK_WIDGET (self))
      && sc_selection_spot (self->models->selection, sc_models_result (self->models)) == NULL)
    show_story (self);
}

static void
start (ScInspectPage *self, ScModels *models)
{
  GtkStack *tabs = sc_child (self, "inspect-tabs");

  self->models = models;
  sc_page_fill (self, "spot", sc_page_new (sc_spot_card_get_type (), models));
  gtk_stack_add_titled (tabs,
                        sc_scroller_new (sc_page_new (sc_lattice_card_get_type (), models),
                                         sc_survey_part_new (models), NULL),
                        "quality", _ ("Quality"));
  gtk_stack_add_titled (tabs, sc_pixel_story_new (models), "why", _ ("Why Was It Found?"));
  gtk_stack_add_titled (tabs, sc_header_page_new (models), "header", _ ("Header"));
  sc_page_watch (self, models->selection, "inspect", G_CALLBACK (inspected));
  sc_page_follow (self, models->source, G_CALLBACK (update));
}

SC_DEFINE_PAGE (ScInspectPage, sc_inspect_page, "inspect/page.ui")
