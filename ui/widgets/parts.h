/* Helpers for the parts of the window that are stock widgets with a little state of their own. */
#pragma once

#include "core/error.h"
#include "pipeline/worker.h"

#include <adwaita.h>

#define SC_PLOT_FONT 10

/* A zeroed @size bytes that live as long as @widget. */
void *sc_part_state (GtkWidget *widget, size_t size);

void *sc_part_of (GtkWidget *widget);

/* Background work that lives as long as @widget, and calls @changed (@state) about its answers. */
ScWorker *sc_part_worker (GtkWidget *widget, const char *name, GCallback changed, void *state);

/* Whether @shown, a g_atomic_rc_box or NULL, is other than what @owner was last given under @key.
 * It is held until then, so that nothing newer can have its address. */
bool sc_is_news (void *owner, const char *key, const void *shown, GDestroyNotify unref);
/* A label that wraps within whatever width it is given. */
GtkWidget *sc_paragraph_new (const char *name);

/* A small modal window around @content, which Escape closes. */
GtkWidget *sc_sheet_new (GtkWindow *parent, const char *title, GtkWidget *content);

/* Brings @parent's sheet of that widget @name to the front. Returns false if it has none. */
bool sc_present_sheet (GtkWindow *parent, const char *name);

/* Calls @callback (@state, …) on a signal, for as long as @widget lives. */
void sc_part_watch (GtkWidget *widget, void *instance, const char *signal, GCallback callback,
                    void *state);

/* Adds an event controller, calls @callback (@state, …) on its @signal, and returns it. */
void *sc_part_control (GtkWidget *widget, void *controller, const char *signal, GCallback callback,
                       void *state);

/* A label at the start of its space. @style is a CSS class, or NULL. */
GtkWidget *sc_label_new (const char *text, const char *style);

/* Does nothing if the text is the same, which saves laying out the window. */
void sc_label_update (GtkWidget *label, const char *text);

/* A flat icon button for an action. */
GtkWidget *sc_icon_button_new (const char *icon, const char *action, const char *name);

GtkWidget *sc_icon_toggle_new (const char *icon, const char *action, const char *name);
/* A toggle button for an action. */
GtkWidget *sc_toggle_new (const char *label, const char *action, const char *tooltip);
/* A flat button that opens @menu, or else @content. It takes them. */
GtkWidget *sc_icon_menu_new (const char *icon, const char *name, GMenu *menu, GtkWidget *content);
/* Adds a row with a label to a grid. */
void sc_grid_add_row (GtkWidget *grid, int32_t row, const char *label, GtkWidget *control);
/* Draws with the widget's text colour, or without a widget in black, at an opacity. */
void sc_use_plot_ink (GtkWidget *widget, cairo_t *cr, double alpha);
/* In the small font of plots. @anchor is the share of the text that lies left of @x. Returns where
 * it ends. */
double sc_plot_text (cairo_t *cr, const char *text, double x, double y, double anchor);

/* Sets the accessible name, and the tooltip unless that is NULL. */
void sc_describe (GtkWidget *widget, const char *name, const char *tooltip);

/* Names both its halves, the arrow by its tooltip. */
void sc_describe_split_button (GtkWidget *button, const char *name);

void sc_set_style (GtkWidget *widget, const char *style, bool on);

/* A box of the given children, up to a NULL. */
GtkWidget *sc_box_new (GtkOrientation orientation, int32_t spacing, ...) G_GNUC_NULL_TERMINATED;

void sc_box_append (GtkWidget *box, ...) G_GNUC_NULL_TERMINATED;
/* A padded column of them that scrolls. */
GtkWidget *sc_scroller_new (GtkWidget *first, ...) G_GNUC_NULL_TERMINATED;
/* A row of equal, joined buttons. */
GtkWidget *sc_tools_new (GtkWidget *first, ...) G_GNUC_NULL_TERMINATED;
/* A button that calls @callback (@state, button). */
GtkWidget *sc_button_new (const char *name, const char *label, const char *tooltip,
                          GCallback callback, void *state);
GtkWidget *sc_choice_new (const char *name, const char *label, const char *tooltip,
                          const char *const *choices);
/* Calls @commit (@state) when Enter is pressed in @entry or the focus leaves it. */
void sc_entry_on_commit (GtkWidget *entry, GCallback commit, void *state);

/* Lets the wheel scroll what holds @control, instead of changing it. */
void sc_ignore_wheel (GtkWidget *control);
/* Makes a spin button show the unsigned @property of @object. */
void sc_spin_bind (GtkWidget *spin, void *object, const char *property);
