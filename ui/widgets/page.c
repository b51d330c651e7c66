#include "widgets/page.h"

G_DEFINE_ABSTRACT_TYPE (ScPage, sc_page, GTK_TYPE_BOX)

void
sc_page_class_load (ScPageClass *klass, const char *resource)
{
  g_autoptr (GBytes) template =
      g_resources_lookup_data (resource, G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);
  g_autoptr (GStrvBuilder) ids = g_strv_builder_new ();
  static const char mark[] = " id=\"";

  gtk_widget_class_set_template (GTK_WIDGET_CLASS (klass), template);
  for (const char *at = strstr (g_bytes_get_data (template, NULL), mark); at != NULL;
       at = strstr (at + 1, mark))
    {
      g_autofree char *id = g_strndup (at + strlen (mark), strcspn (at + strlen (mark), "\""));

      gtk_widget_class_bind_template_child_full (GTK_WIDGET_CLASS (klass), id, FALSE, 0);
      g_strv_builder_add (ids, id);
    }
  klass->ids = g_strv_builder_end (ids);
}

GtkWidget *
sc_page_new (GType type, ScModels *models)
{
  ScPage *self = g_object_new (type, NULL);

  for (char **id = SC_PAGE_GET_CLASS (self)->ids; *id != NULL; id++)
    if (!ADW_IS_BIN (sc_child (self, *id)))
      gtk_widget_set_name (sc_child (self, *id), *id);
  SC_PAGE_GET_CLASS (self)->start (self, models);
  return GTK_WIDGET (self);
}

void *
sc_child (void *page, const char *id)
{
  void *child = gtk_widget_get_template_child (page, G_OBJECT_TYPE (page), id);

  g_return_val_if_fail (child != NULL, NULL);
  return child;
}

void
sc_page_fill (void *page, const char *id, GtkWidget *part)
{
  adw_bin_set_child (sc_child (page, id), part);
}

void
sc_page_watch (void *page, void *instance, const char *signal, GCallback callback)
{
  sc_part_watch (page, instance, signal, callback, page);
}

static void
call_if_mapped (GtkWidget *page, G_GNUC_UNUSED void *model)
{
  if (gtk_widget_get_mapped (page))
    g_signal_emit_by_name (page, "refresh");
}

void
sc_page_follow (void *page, void *model, GCallback callback)
{
  sc_page_watch (page, page, "refresh", callback);
  sc_page_watch (page, model, "changed", G_CALLBACK (call_if_mapped));
  g_signal_connect_after (page, "map", G_CALLBACK (call_if_mapped), NULL);
}

static void
sc_page_class_init (ScPageClass *klass)
{
  sc_model_class_add_signal (klass, "refresh");
}

static void
sc_page_init (ScPage *self)
{
  gtk_orientable_set_orientation (GTK_ORIENTABLE (self), GTK_ORIENTATION_VERTICAL);
}
