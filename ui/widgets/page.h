/* A part of the window that is a widget type: its layout is a template, and its behaviour is C. */
#pragma once

#include "model/models.h"
#include "widgets/parts.h"

#define SC_TYPE_PAGE (sc_page_get_type ())
G_DECLARE_DERIVABLE_TYPE (ScPage, sc_page, SC, PAGE, GtkBox)

struct _ScPageClass
{
  GtkBoxClass parent;
  void (*start) (ScPage *self, ScModels *models);
  GStrv ids; /* of the template's objects */
};

/* Defines the type of a struct that begins with an ScPage, from a @template in ui/. The function
 * start() above it fills a new page. */
/* NOLINTBEGIN(bugprone-macro-parentheses): it takes a type. */
#define SC_DEFINE_PAGE(Type, prefix, template)                                                     \
  typedef ScPageClass Type##Class;                                                                 \
  G_DEFINE_FINAL_TYPE (Type, prefix, SC_TYPE_PAGE)                                                 \
  static void prefix##_start (ScPage *self, ScModels *models) { start ((void *) self, models); }   \
  static void prefix##_class_init (Type##Class *klass)                                             \
  {                                                                                                \
    sc_page_class_load (klass, "/org/spotcheck/" template);                                        \
    klass->start = prefix##_start;                                                                 \
  }                                                                                                \
  static void prefix##_init (Type *self) { gtk_widget_init_template (GTK_WIDGET (self)); }

/* NOLINTEND(bugprone-macro-parentheses) */

void sc_page_class_load (ScPageClass *klass, const char *resource);
/* The page borrows @models. */
GtkWidget *sc_page_new (GType type, ScModels *models);

/* The template's object of that @id, which is also its widget's name. */
void *sc_child (void *page, const char *id);
/* Puts @part into the AdwBin of that @id. */
void sc_page_fill (void *page, const char *id, GtkWidget *part);
/* Calls @callback (@page, …) on a signal, for as long as the page lives. */
void sc_page_watch (void *page, void *instance, const char *signal, GCallback callback);
/* The same for "changed" while the page is in sight, and when it comes into sight. */
void sc_page_follow (void *page, void *model, GCallback callback);
