/* The shown side's spots, and what its filters removed. */
#include "inspect/inspect.h"
#include "widgets/page.h"

typedef struct
{
  ScPage parent;
} ScListsPage;

static void
start (ScListsPage *self, ScModels *models)
{
  sc_page_fill (self, "spot", sc_page_new (sc_spot_card_get_type (), models));
  gtk_stack_add_titled (sc_child (self, "list-tabs"), sc_spot_list_page_new (models), "spots",
                        _ ("Spots"));
  gtk_stack_add_titled (sc_child (self, "list-tabs"), sc_rejected_page_new (models), "rejected",
                        _ ("Rejected"));
}

SC_DEFINE_PAGE (ScListsPage, sc_lists_page, "inspect/lists-page.ui")
