/* For the files that make up the window. */
#pragma once

#include "window/window.h"

void sc_add_window_actions (ScShell *window);
void sc_add_keys (ScShell *window);
void sc_show_keys (ScShell *window);

/* Errors, the reader's warnings and the welcome, which float over the image. */
GType sc_notices_get_type (void);
void sc_notices_welcome (GtkWidget *notices);
GType sc_start_page_get_type (void);
/* Lists these on it. */
void sc_start_page_offer (GtkWidget *page, GMenuModel *recent_files, GMenuModel *demos);
