/* The tools that draw the mask, its shapes, and the search for hot pixels. */
#include "analysis/prepare/hot-pixels.h"
#include "tune/tune.h"
#include "widgets/page.h"

/* The newest are listed. */
#define MAX_ROWS 50
#define TICK_MS 200

typedef struct
{
  ScDataset *dataset;
  uint32_t end, document;
  ScShapes *shapes;
  ScHotPixels hot;
  GError *error;
} Search;

typedef struct
{
  ScPage parent;
  ScModels *models;
  ScWorker *searcher;
  guint ticker;           /* while it searches */
  const ScShapes *listed; /* held as data */
  bool is_updating;
} ScMaskPage;

static uint32_t
first_listed (const ScMaskPage *self)
{
  return MAX (sc_shapes_count (self->listed), MAX_ROWS) - MAX_ROWS;
}

static void
remove_shape (ScMaskPage *self, GtkWidget *button)
{
  const int row = gtk_list_box_row_get_index (
      GTK_LIST_BOX_ROW (gtk_widget_get_ancestor (button, GTK_TYPE_LIST_BOX_ROW)));

  sc_editor_remove (self->models->editor, first_listed (self) + (uint32_t) row);
}

static void
row_selected (ScMaskPage *self, GtkListBoxRow *row)
{
  if (self->is_updating || row == NULL)
    return;

  const uint32_t index = first_listed (self) + (uint32_t) gtk_list_box_row_get_index (row);

  if (sc_editor_tool (self->models->editor) > SC_TOOL_SELECT)
    g_object_set (self->models->editor, "tool", "select", NULL);
  sc_editor_select (self->models->editor, index);
}

static GtkWidget *
row_new (ScMaskPage *self, uint32_t index)
{
  g_autofree char *text = sc_shape_describe (sc_shapes_get (self->listed, index));
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "label", text, "tooltip-text", text, "xalign",
                                   0.0, "hexpand", TRUE, "ellipsize", PANGO_ELLIPSIZE_END,
                                   "max-width-chars", 1, "margin-start", 8, NULL);
  GtkWidget *button = sc_icon_button_new ("edit-delete-symbolic", NULL, _ ("Remove this shape"));

  gtk_widget_set_name (button, "remove-shape");
  g_signal_connect_swapped (button, "clicked", G_CALLBACK (remove_shape), self);
  return sc_box_new (GTK_ORIENTATION_HORIZONTAL, 2, label, button, NULL);
}

static void
update (ScMaskPage *self)
{
  GtkListBox *list = sc_child (self, "shapes");
  const ScShapes *shapes = sc_setup_shapes (self->models->setup);
  const uint32_t count = sc_shapes_count (shapes);
  const uint32_t selected = sc_editor_selected (self->models->editor);
  g_autofree char *title =
      g_strdup_printf (sc_editor_is_unsaved (self->models->editor)
                           ? ngettext ("%u shape, not saved", "%u shapes, not saved", count)
                           : ngettext ("%u shape", "%u shapes", count),
                       count);

  sc_label_update (sc_child (self, "shape-count"), title);
  self->is_updating = true;
  if (sc_is_news (self, "sc-shapes", shapes, (GDestroyNotify) sc_shapes_unref))
    {
      self->listed = shapes;
      while (gtk_list_box_get_row_at_index (list, 0) != NULL)
        gtk_list_box_remove (list, GTK_WIDGET (gtk_list_box_get_row_at_index (list, 0)));
      for (uint32_t i = first_listed (self); i < count; i++)
        gtk_list_box_append (list, row_new (self, i));
    }
  gtk_list_box_select_row (
      list, selected < count && selected >= first_listed (self)
                ? gtk_list_box_get_row_at_index (list, (int) (selected - first_listed (self)))
                : NULL);
  self->is_updating = false;
}

static void
add_typed (ScMaskPage *self)
{
  const ScPicture *picture = sc_source_picture (self->models->source);
  GtkEditable *numbers = sc_child (self, "shape-numbers");
  g_autoptr (GError) error = NULL;

  if (picture == NULL)
    return;

  ScShapes *longer =
      sc_shapes_add_text (sc_setup_shapes (self->models->setup),
                          (ScShapeKind) gtk_drop_down_get_selected (sc_child (self, "shape-kind")),
                          gtk_editable_get_text (numbers), picture->frame, &error);

  if (longer != NULL)
    gtk_editable_set_text (numbers, "");
  sc_editor_take_shapes (self->models->editor, longer, sc_shapes_count (longer) - 1, error);
}

static void
kind_chosen (ScMaskPage *self)
{
  const char *const examples[] = { _ ("x y x y"), _ ("x y radius"), _ ("x y x y x y …"),
                                   _ ("Å Å") };

  gtk_entry_set_placeholder_text (
      sc_child (self, "shape-numbers"),
      examples[gtk_drop_down_get_selected (sc_child (self, "shape-kind"))]);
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

static gboolean
tick (void *data)
{
  ScMaskPage *self = data;
  const Search *job = sc_worker_newest (self->searcher);

  gtk_progress_bar_set_fraction (sc_child (self, "hot-progress"),
                                 job->hot.frames / fmax (job->hot.wanted, 1));
  return G_SOURCE_CONTINUE;
}

static void
stop_ticking (ScMaskPage *self)
{
  g_clear_handle_id (&self->ticker, g_source_remove);
}

static void
show_search (ScMaskPage *self, bool is_running, const char *note)
{
  stop_ticking (self);
  if (is_running && tick (self))
    self->ticker = g_timeout_add (TICK_MS, tick, self);
  gtk_button_set_label (sc_child (self, "hot-pixels"),
                        is_running ? _ ("Cancel") : _ ("Mask Hot Pixels"));
  gtk_widget_set_visible (sc_child (self, "hot-progress"), is_running);
  sc_label_update (sc_child (self, "hot-note"), note);
}

static void
toggle_search (ScMaskPage *self)
{
  ScSource *source = self->models->source;
  const bool starts = self->ticker == 0 && sc_source_dataset (source) != NULL;

  sc_worker_cancel (self->searcher);
  if (starts)
    {
      const Search job = { .dataset = sc_dataset_twin (sc_source_dataset (source)),
                           .end = sc_source_count (source),
                           .document = sc_source_document (source),
                           .shapes = sc_shapes_ref (sc_setup_shapes (self->models->setup)) };

      sc_worker_submit (self->searcher, (ScJobClass){ search, .free = search_free },
                        g_memdup2 (&job, sizeof job));
    }
  show_search (self, starts, "");
}

static void
searched (ScMaskPage *self)
{
  const Search *job = sc_worker_answer (self->searcher);
  g_autoptr (GError) error = NULL;

  show_search (self, false, "");
  if (job == NULL || job->document != sc_source_document (self->models->source))
    return;

  g_autofree char *text = sc_hot_pixels_text (&job->hot);
  ScShapes *longer =
      job->hot.count > 0
          ? sc_shapes_add_pixels (sc_setup_shapes (self->models->setup), job->hot.pixels, &error)
          : NULL;

  if (job->error != NULL || job->hot.count > 0)
    sc_editor_take_shapes (self->models->editor, longer, SC_NO_SHAPE,
                           job->error != NULL ? job->error : error);
  if (job->error == NULL)
    show_search (self, false, text);
}

static void
start (ScMaskPage *self, ScModels *models)
{
  g_autoptr (GtkStringList) kinds = gtk_string_list_new (NULL);

  self->models = models;
  self->searcher = sc_part_worker (GTK_WIDGET (self), "sc-searcher", G_CALLBACK (searched), self);
  for (ScShapeKind kind = 0; kind < SC_SHAPE_PIXELS; kind++)
    {
      g_autofree char *action = g_strconcat ("win.tool::", sc_shape_name (kind), NULL);
      g_autofree char *tooltip = g_strdup_printf (
          _ ("Draw this on the image (spotcheck-cli mask --%s)"), sc_shape_name (kind));

      gtk_string_list_append (kinds, sc_shape_label (kind));
      gtk_box_append (sc_child (self, "mask-tools"),
                      sc_toggle_new (sc_shape_label (kind), action, tooltip));
      gtk_widget_set_hexpand (gtk_widget_get_last_child (sc_child (self, "mask-tools")), TRUE);
    }
  gtk_drop_down_set_model (sc_child (self, "shape-kind"), G_LIST_MODEL (kinds));
  gtk_list_box_set_placeholder (
      sc_child (self, "shapes"),
      g_object_new (GTK_TYPE_LABEL, "label", _ ("Choose a shape above, and draw it on the image."),
                    "wrap", TRUE, "css-classes", (const char *[]){ "dim-label", "padded", NULL },
                    NULL));
  sc_describe (sc_child (self, "shape-kind"), _ ("Kind of shape"), NULL);
  sc_page_watch (self, sc_child (self, "shapes"), "row-selected", G_CALLBACK (row_selected));
  sc_page_watch (self, sc_child (self, "hot-pixels"), "clicked", G_CALLBACK (toggle_search));
  sc_page_watch (self, sc_child (self, "shape-numbers"), "activate", G_CALLBACK (add_typed));
  sc_page_watch (self, sc_child (self, "shape-kind"), "notify::selected", G_CALLBACK (kind_chosen));
  g_signal_connect (self, "unrealize", G_CALLBACK (stop_ticking), NULL);
  sc_page_follow (self, models, G_CALLBACK (update));
  kind_chosen (self);
  show_search (self, false, "");
}

SC_DEFINE_PAGE (ScMaskPage, sc_mask_page, "tune/mask-page.ui")
