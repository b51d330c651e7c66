#include "analysis/prepare/hot-pixels.h"
#include "controls/controls.h"
#include "parts.h"

/* The newest are listed. */
#define MAX_ROWS 50

typedef struct
{
  ScView *view;
  GtkWidget *expander, *rows, *kind, *numbers, *hot_button, *hot_note;
  ScWorker *searcher;
  uint32_t searched;      /* the source's document */
  const ScShapes *listed; /* held as data of @rows */
} Panel;

typedef struct
{
  ScDataset *dataset;
  uint32_t end;
  ScShapes *shapes;
  ScHotPixels hot;
  GError *error;
} Search;

static void
remove_shape (GtkWidget *button, Panel *self)
{
  g_autoptr (ScShapes) shorter =
      sc_shapes_remove (self->listed, *(const uint32_t *) sc_part_of (button));

  sc_view_set_shapes (self->view, shorter);
}

static GtkWidget *
row_new (Panel *self, uint32_t index)
{
  g_autofree char *text = sc_shape_describe (sc_shapes_get (self->listed, index));
  GtkWidget *label =
      g_object_new (GTK_TYPE_LABEL, "label", text, "tooltip-text", text, "xalign", 0.0, "hexpand",
                    TRUE, "ellipsize", PANGO_ELLIPSIZE_END, "max-width-chars", 1, "css-classes",
                    (const char *[]){ "caption", NULL }, NULL);
  GtkWidget *button = sc_icon_button_new ("edit-delete-symbolic", NULL, _ ("Remove this shape"));

  *(uint32_t *) sc_part_state (button, sizeof index) = index;
  gtk_widget_set_name (button, "remove-shape");
  g_signal_connect (button, "clicked", G_CALLBACK (remove_shape), self);
  return sc_box_new (GTK_ORIENTATION_HORIZONTAL, 2, label, button, NULL);
}

static void
update (Panel *self)
{
  const ScShapes *shapes = sc_view_shapes (self->view);
  const uint32_t count = sc_shapes_count (shapes);
  g_autofree char *title =
      g_strdup_printf (sc_view_has_unsaved_mask (self->view)
                           ? ngettext ("%u shape, not saved", "%u shapes, not saved", count)
                           : ngettext ("%u shape", "%u shapes", count),
                       count);

  sc_label_update (gtk_expander_get_label_widget (GTK_EXPANDER (self->expander)), title);
  if (shapes == self->listed)
    return;
  self->listed = shapes;
  g_object_set_data_full (G_OBJECT (self->rows), "sc-shapes", sc_shapes_ref (shapes),
                          (GDestroyNotify) sc_shapes_unref);
  while (gtk_widget_get_first_child (self->rows) != NULL)
    gtk_box_remove (GTK_BOX (self->rows), gtk_widget_get_first_child (self->rows));
  for (uint32_t i = count - MIN (count, MAX_ROWS); i < count; i++)
    gtk_box_append (GTK_BOX (self->rows), row_new (self, i));
}

static void
add_typed (Panel *self)
{
  const ScPicture *picture = sc_view_scene (self->view).picture;
  g_autoptr (GError) error = NULL;

  if (picture == NULL)
    return;

  ScShapes *longer = sc_shapes_add_text (
      self->listed, (ScShapeKind) gtk_drop_down_get_selected (GTK_DROP_DOWN (self->kind)),
      gtk_editable_get_text (GTK_EDITABLE (self->numbers)), picture->frame, &error);

  if (longer != NULL)
    gtk_editable_set_text (GTK_EDITABLE (self->numbers), "");
  sc_view_take_shapes (self->view, longer, error);
}

static void
kind_chosen (Panel *self)
{
  const char *const examples[] = { _ ("x y x y"), _ ("x y radius"), _ ("x y x y x y …"),
                                   _ ("Å Å") };

  gtk_entry_set_placeholder_text (
      GTK_ENTRY (self->numbers), examples[gtk_drop_down_get_selected (GTK_DROP_DOWN (self->kind))]);
}

static void
search (void *job, GCancellable *cancellable)
{
  Search *self = job;

  sc_find_hot_pixels (self->dataset, self->end, self->shapes, cancellable, &self->hot,
                      &self->error);
}

static void
search_free (void *job)
{
  Search *self = job;

  sc_dataset_unref (self->dataset);
  sc_shapes_unref (self->shapes);
  g_clear_pointer (&self->hot.pixels, sc_mask_unref);
  g_clear_error (&self->error);
  g_free (self);
}

static void
note (Panel *self, const char *text)
{
  sc_label_update (self->hot_note, text);
  gtk_widget_set_visible (self->hot_note, *text != '\0');
}

static void
start_search (Panel *self)
{
  ScSource *source = sc_view_source (self->view);

  if (sc_source_dataset (source) == NULL)
    return;

  const Search job = { .dataset = sc_dataset_twin (sc_source_dataset (source)),
                       .end = sc_source_count (source),
                       .shapes = sc_shapes_ref (self->listed) };

  sc_worker_submit (self->searcher, (ScJobClass){ search, .free = search_free },
                    g_memdup2 (&job, sizeof job));
  self->searched = sc_source_document (source);
  note (self, _ ("Looking for hot pixels…"));
}

static void
searched (Panel *self)
{
  const Search *job = sc_worker_answer (self->searcher);
  g_autoptr (GError) error = NULL;

  note (self, "");
  if (job == NULL || self->searched != sc_source_document (sc_view_source (self->view)))
    return;

  g_autofree char *text = sc_hot_pixels_text (&job->hot);
  ScShapes *longer =
      job->hot.count > 0 ? sc_shapes_add_pixels (self->listed, job->hot.pixels, &error) : NULL;

  if (job->error != NULL || job->hot.count > 0)
    sc_view_take_shapes (self->view, longer, job->error != NULL ? job->error : error);
  if (job->error == NULL)
    note (self, text);
}

static GtkWidget *
menu_new (void)
{
  GMenu *menu = g_menu_new ();

  g_menu_append (menu, _ ("Load a Mask…"), "win.load-mask");
  g_menu_append (menu, _ ("Save the Mask…"), "win.save-mask");
  g_menu_append (menu, _ ("Export for DIALS…"), "win.export-mask-dials");
  g_menu_append (menu, _ ("Export for XDS…"), "win.export-mask-xds");
  g_menu_append (menu, _ ("Remove All Shapes"), "win.clear-mask");
  return sc_icon_menu_new ("view-more-symbolic", _ ("Load, save and export the mask (--mask)"),
                           menu, NULL);
}

GtkWidget *
sc_mask_panel_new (ScView *view)
{
  GtkWidget *panel = gtk_box_new (GTK_ORIENTATION_VERTICAL, 4);
  GtkWidget *title = sc_label_new (_ ("Mask"), "heading");
  GtkWidget *tools =
      g_object_new (GTK_TYPE_BOX, "css-classes", (const char *[]){ "linked", "tools", NULL }, NULL);
  Panel *self = sc_part_state (panel, sizeof *self);
  const char *labels[SC_SHAPE_PIXELS + 1] = { NULL };

  for (ScShapeKind kind = 0; kind < SC_SHAPE_PIXELS; kind++)
    {
      g_autofree char *action = g_strconcat ("win.tool::", sc_shape_name (kind), NULL);
      g_autofree char *tooltip = g_strdup_printf (
          _ ("Draw this on the image (spotcheck-cli mask --%s)"), sc_shape_name (kind));

      labels[kind] = sc_shape_label (kind);
      gtk_box_append (GTK_BOX (tools), sc_toggle_new (labels[kind], action, tooltip));
      gtk_widget_set_hexpand (gtk_widget_get_last_child (tools), TRUE);
    }
  *self = (Panel){
    .view = view,
    .expander = g_object_new (GTK_TYPE_EXPANDER, "name", "shapes", "label-widget",
                              sc_label_new ("", "caption"), NULL),
    .rows = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0),
    .kind = gtk_drop_down_new_from_strings (labels),
    .numbers = g_object_new (GTK_TYPE_ENTRY, "name", "shape-numbers", "hexpand", TRUE,
                             "width-chars", 6, NULL),
    .hot_button = g_object_new (
        GTK_TYPE_BUTTON, "name", "hot-pixels", "label", _ ("Hot Pixels"), "has-frame", FALSE,
        "tooltip-text",
        _ ("Mask pixels that stand out in frame after frame (spotcheck-cli mask --hot-pixels)"),
        NULL),
    .hot_note = g_object_new (GTK_TYPE_LABEL, "name", "hot-note", "xalign", 0.0, "visible", FALSE,
                              "css-classes", (const char *[]){ "caption", NULL }, NULL),
    .searcher = sc_part_worker (panel, "sc-searcher", G_CALLBACK (searched), self),
  };
  gtk_widget_add_css_class (self->hot_button, "snug");
  gtk_widget_set_name (self->kind, "shape-kind");
  sc_describe (self->expander, _ ("Shapes"), _ ("List the mask’s shapes, or type one (--mask)"));
  sc_describe (self->kind, _ ("Kind of shape"),
               _ ("The kind of shape to add by its numbers (spotcheck-cli mask)"));
  sc_describe (self->numbers, _ ("Numbers of the shape"),
               _ ("Type a shape’s numbers and press Enter (spotcheck-cli mask)"));
  gtk_widget_set_hexpand (title, TRUE);
  gtk_expander_set_child (
      GTK_EXPANDER (self->expander),
      sc_box_new (GTK_ORIENTATION_VERTICAL, 2, self->rows,
                  sc_box_new (GTK_ORIENTATION_HORIZONTAL, 4, self->kind, self->numbers, NULL),
                  NULL));
  gtk_box_append (GTK_BOX (panel), sc_box_new (GTK_ORIENTATION_HORIZONTAL, 0, title,
                                               self->hot_button, menu_new (), NULL));
  gtk_box_append (GTK_BOX (panel), tools);
  gtk_box_append (GTK_BOX (panel), self->hot_note);
  gtk_box_append (GTK_BOX (panel), self->expander);
  sc_part_watch (panel, self->hot_button, "clicked", G_CALLBACK (start_search), self);
  sc_part_watch (panel, self->numbers, "activate", G_CALLBACK (add_typed), self);
  sc_part_watch (panel, self->kind, "notify::selected", G_CALLBACK (kind_chosen), self);
  sc_part_watch (panel, view, "changed", G_CALLBACK (update), self);
  kind_chosen (self);
  update (self);
  return panel;
}
