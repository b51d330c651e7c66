/* What every plot has: a title, axes with round ticks, and a button that exports it. */
#pragma once

#include "render/image-export.h"
#include <gtk/gtk.h>

#define SC_BLUE 0x0072b2U
#define SC_ORANGE 0xd55e00U
#define SC_GREEN 0x009e73U

typedef struct
{
  GtkDrawingAreaDrawFunc draw; /* for an export, without an area */
  void (*print) (FILE *file,
                 const void *state); /* its numbers as CSV, from a first column "point" */
  void *state;
} ScPlotContent;

/* @area, which then draws @content, below its @title. */
GtkWidget *sc_plot_new (GtkWidget *area, const char *title, ScPlotContent content);
/* The plot whose button was last pressed in @window, or NULL. */
GtkWidget *sc_chosen_plot (GtkWindow *window);
GBytes *sc_plot_picture (GtkWidget *plot, ScImageFormat format, GError **error);
GBytes *sc_plot_numbers (GtkWidget *plot);

/* Draws ticks and faint lines at round values, left of a @box that reaches from @low to @high. */
void sc_plot_draw_y_axis (GtkWidget *area, cairo_t *cr, cairo_rectangle_t box, double low,
                          double high);
/* One tick below @box, unless its label would touch the last one's, which ends at *@free_from. */
void sc_plot_draw_x_tick (cairo_t *cr, cairo_rectangle_t box, double share, double value,
                          double *free_from);
/* The same at round values from @first to @last. */
void sc_plot_draw_x_axis (cairo_t *cr, cairo_rectangle_t box, double first, double last,
                          double least_step);
/* A comma, and then @value unless it is no number. */
void sc_plot_print_cell (FILE *file, double value);
