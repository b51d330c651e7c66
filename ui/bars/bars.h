/* The strips above and below the image. */
#pragma once

#include "canvas/canvas.h"

GtkWidget *sc_verdict_bar_new (ScView *view);
GtkWidget *sc_legend_new (ScView *view);
GtkWidget *sc_scrubber_new (ScView *view);
GtkWidget *sc_status_bar_new (ScView *view, ScCanvas *canvas);
GtkWidget *sc_notes_bar_new (ScView *view);
