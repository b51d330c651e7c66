#include "model/model.h"

#define MAX_PROPERTIES 32

typedef struct
{
  uint32_t announced[MAX_PROPERTIES];
} ScModelPrivate;

static guint changed_signal, failed_signal;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (ScModel, sc_model, G_TYPE_OBJECT)

static bool
is_wide (const ScProperty *property)
{
  return property->choices != NULL || property->most != 0 || property->bit != 0;
}

static uint32_t
read_field (void *model, const ScProperty *property)
{
  if (property->bit != 0)
    return (G_STRUCT_MEMBER (uint32_t, model, property->offset) & property->bit) != 0;
  return is_wide (property) ? G_STRUCT_MEMBER (uint32_t, model, property->offset)
                            : G_STRUCT_MEMBER (bool, model, property->offset);
}

static void
write_field (void *model, const ScProperty *property, uint32_t value)
{
  if (property->bit != 0)
    value = (G_STRUCT_MEMBER (uint32_t, model, property->offset) & ~property->bit)
            | value * property->bit;
  if (is_wide (property))
    G_STRUCT_MEMBER (uint32_t, model, property->offset) = value;
  else
    G_STRUCT_MEMBER (bool, model, property->offset) = value != 0;
}

static void
get_property (GObject *object, guint id, GValue *value, G_GNUC_UNUSED GParamSpec *spec)
{
  const ScProperty *property = &SC_MODEL_GET_CLASS (object)->properties[id - 1];
  const uint32_t number = read_field (object, property);

  if (property->choices != NULL)
    g_value_set_string (value, property->choices[number]);
  else if (property->most != 0)
    g_value_set_uint (value, MAX (number, property->least));
  else
    g_value_set_boolean (value, number != 0);
}

static void
set_property (GObject *object, guint id, const GValue *value, G_GNUC_UNUSED GParamSpec *spec)
{
  const ScProperty *property = &SC_MODEL_GET_CLASS (object)->properties[id - 1];
  const uint32_t before = read_field (object, property);
  uint32_t number = 0;

  if (property->choices == NULL)
    number = property->most != 0 ? g_value_get_uint (value) : g_value_get_boolean (value) != FALSE;
  while (property->choices != NULL
         && g_strcmp0 (property->choices[number], g_value_get_string (value)) != 0)
    if (property->choices[++number] == NULL)
      return;
  write_field (object, property, number);
  if (property->react != NULL)
    property->react (object, before);
  sc_model_changed (object);
}

static GParamSpec *
spec_for (const ScProperty *property)
{
  const GParamFlags flags = G_PARAM_READWRITE | G_PARAM_EXPLICIT_NOTIFY;

  if (property->choices != NULL)
    return g_param_spec_string (property->name, NULL, NULL, NULL, flags);
  if (property->most != 0)
    return g_param_spec_uint (property->name, NULL, NULL, property->least, property->most,
                              property->least, flags);
  return g_param_spec_boolean (property->name, NULL, NULL, FALSE, flags);
}

void
sc_model_class_declare (void *klass, const ScProperty *properties, uint32_t count)
{
  g_return_if_fail (count <= MAX_PROPERTIES);

  SC_MODEL_CLASS (klass)->properties = properties;
  SC_MODEL_CLASS (klass)->n_properties = count;
  G_OBJECT_CLASS (klass)->get_property = get_property;
  G_OBJECT_CLASS (klass)->set_property = set_property;
  for (uint32_t i = 0; i < count; i++)
    g_object_class_install_property (klass, i + 1, spec_for (&properties[i]));
}

void
sc_model_class_add_signal (void *klass, const char *name)
{
  g_signal_new (name, G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 0);
}

void
sc_model_changed (void *model)
{
  const ScModelClass *klass = SC_MODEL_GET_CLASS (model);
  ScModelPrivate *own = sc_model_get_instance_private (model);

  for (uint32_t i = 0; i < klass->n_properties; i++)
    if (own->announced[i] != read_field (model, &klass->properties[i]))
      {
        own->announced[i] = read_field (model, &klass->properties[i]);
        g_object_notify (model, klass->properties[i].name);
      }
  g_signal_emit (model, changed_signal, 0);
}

void
sc_model_fail (void *model, const char *message)
{
  g_signal_emit (model, failed_signal, 0, message);
}

static void
sc_model_class_init (G_GNUC_UNUSED ScModelClass *klass)
{
  changed_signal = g_signal_new ("changed", SC_TYPE_MODEL, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                 G_TYPE_NONE, 0);
  failed_signal = g_signal_new ("failed", SC_TYPE_MODEL, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                G_TYPE_NONE, 1, G_TYPE_STRING);
}

static void
sc_model_init (G_GNUC_UNUSED ScModel *self)
{
}
