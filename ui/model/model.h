/* What the window's models have in common. Each declares its properties in a table, and each
 * property is also an action of the window. A model changes its own fields and then calls
 * sc_model_changed(), which works out what to notify.
 *
 * Signals: "changed"; and "failed", with a message for the user. */
#pragma once

#include <gio/gio.h>
#include <stdbool.h>
#include <stdint.h>

/* The field is a bool, unless one of @choices, @most and @bit makes it 32 bits wide. */
typedef struct
{
  const char *name;
  size_t offset;
  void (*react) (void *model, uint32_t before); /* optional: after it was set from outside */
  const char *const *choices;                   /* the names of an enum's values */
  uint32_t least, most;                         /* of a count */
  uint32_t bit;                                 /* of a switch among flags */
} ScProperty;

#define SC_TYPE_MODEL (sc_model_get_type ())
G_DECLARE_DERIVABLE_TYPE (ScModel, sc_model, SC, MODEL, GObject)

struct _ScModelClass
{
  GObjectClass parent;
  const ScProperty *properties;
  uint32_t n_properties;
};

/* @properties must last. */
void sc_model_class_declare (void *klass, const ScProperty *properties, uint32_t count);
/* Adds a signal without arguments. */
void sc_model_class_add_signal (void *klass, const char *name);

void sc_model_changed (void *model);
void sc_model_fail (void *model, const char *message);
