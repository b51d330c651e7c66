/* Inspect: what is on this frame? Its pages for measuring and image operations serve every view. */
#pragma once

#include "files/shell.h"

GType sc_inspect_page_get_type (void);
GType sc_inspect_headline_get_type (void);

GType sc_lists_page_get_type (void);
GType sc_profiles_page_get_type (void);
GType sc_centre_page_get_type (void);
GType sc_drift_page_get_type (void);
GType sc_binning_page_get_type (void);
void sc_show_projection (ScShell *window);

/* The pages' parts. */
GType sc_spot_card_get_type (void);
GtkWidget *sc_header_page_new (ScModels *models);
GtkWidget *sc_spot_list_page_new (ScModels *models);
GtkWidget *sc_rejected_page_new (ScModels *models);

GType sc_lattice_card_get_type (void);
