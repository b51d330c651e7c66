/* Tune: which settings are better? Its page for the mask serves every view. */
#pragma once

#include <gtk/gtk.h>

GType sc_tune_page_get_type (void);
GType sc_tune_headline_get_type (void);
GType sc_mask_page_get_type (void);

GType sc_tune_figures_get_type (void);
GType sc_search_page_get_type (void);
