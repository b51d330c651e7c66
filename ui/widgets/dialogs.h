/* Dialogs. The calls that GTK 4.8 needs and later versions deprecate all stay in here. */
#pragma once

#include <gtk/gtk.h>

/* @files is a list of GFile. Not called if the user cancels. */
typedef void (*ScFilesChosen) (GtkWindow *parent, GListModel *files);

/* @near is a file whose folder to start in, or NULL; for saving, the name to suggest. */
void sc_choose_files (GtkWindow *parent, const char *title, const char *near,
                      GtkFileChooserAction action, ScFilesChosen chosen);

/* The one path of a chooser's answer, or NULL. */
char *sc_first_path (GListModel *files);

/* A question with Cancel, a risky answer, and perhaps a safe one. @answered isn't called on Cancel.
 */
typedef void (*ScAnswered) (GtkWindow *parent, bool is_safe);

void sc_ask_user (GtkWindow *parent, const char *heading, const char *body, const char *risky,
                  const char *safe, ScAnswered answered);

GdkRGBA sc_text_colour (GtkWidget *widget);
void sc_show_about (GtkWindow *parent);
