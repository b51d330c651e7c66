#include "widgets/record-list.h"

#include "compare/verdict.h"
#include "core/system.h"
#include "widgets/parts.h"

#define STILL_MS 250
/* Records that never come to rest, as during a scan, are still shown this often. */
#define LONGEST_WAIT_MS 1500

typedef struct
{
  const ScRecordListClass *klass;
  ScModels *models;
  GtkWidget *stack, *table;
  ScRecordModel *model;
  GtkSingleSelection *selection;
  guint refill_source;
  double waits_since_ms;
  bool updating;
} List;

typedef struct
{
  List *list;
  const ScColumn *column;
} Cell;

static void
setup_cell (const Cell *cell, GtkListItem *item)
{
  gtk_list_item_set_child (item, g_object_new (GTK_TYPE_INSCRIPTION, "xalign",
                                               cell->column->word != NULL ? 0.0 : 1.0, "min-chars",
                                               (guint) cell->column->characters, NULL));
}

static void
bind_cell (const Cell *cell, GtkListItem *item)
{
  ScRecordModel *model = cell->list->model;
  const ScRecordListClass *klass = cell->list->klass;
  const double key = klass->key (sc_record_model_records (model),
                                 sc_record_model_index (model, gtk_list_item_get_position (item)),
                                 (uint32_t) (cell->column - klass->columns));
  char number[48] = "–";

  if (isfinite (key))
    g_snprintf (number, sizeof number, "%.*f", cell->column->decimals, key);
  gtk_inscription_set_text (GTK_INSCRIPTION (gtk_list_item_get_child (item)),
                            cell->column->word != NULL ? cell->column->word (key) : number);
}

/* GTK 4.8 doesn't say which column sorts. So each column's sorter only leaves its key on the two
 * items, and calls them unequal; one comparison then gives the column and the direction. */
static int
sign_items (const void *a, const void *b, void *data)
{
  g_object_set_data (G_OBJECT (a), "column", data);
  g_object_set_data (G_OBJECT (b), "column", data);
  return g_object_get_data (G_OBJECT (a), "first") != NULL ? GTK_ORDERING_SMALLER
                                                           : GTK_ORDERING_LARGER;
}

static void
sorter_changed (List *self)
{
  g_autoptr (GObject) first = g_object_new (G_TYPE_OBJECT, NULL);
  g_autoptr (GObject) second = g_object_new (G_TYPE_OBJECT, NULL);

  g_object_set_data (first, "first", first);

  const GtkOrdering order = gtk_sorter_compare (
      gtk_column_view_get_sorter (GTK_COLUMN_VIEW (self->table)), first, second);
  const ScColumn *column = g_object_get_data (first, "column");
  sc_record_model_sort (self->model, column != NULL ? self->klass->key : NULL,
                        column != NULL ? (uint32_t) (column - self->klass->columns) : 0,
                        order == GTK_ORDERING_LARGER);
}

static void
add_column (List *self, const ScColumn *spec)
{
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new ();
  Cell *cell = g_memdup2 (&(Cell){ self, spec }, sizeof *cell);
  g_autoptr (GtkColumnViewColumn) column = gtk_column_view_column_new (_ (spec->title), factory);
  g_autoptr (GtkSorter) sorter =
      GTK_SORTER (gtk_custom_sorter_new (sign_items, (void *) spec, NULL));

  g_object_set_data_full (G_OBJECT (factory), "cell", cell, g_free);
  g_signal_connect_swapped (factory, "setup", G_CALLBACK (setup_cell), cell);
  g_signal_connect_swapped (factory, "bind", G_CALLBACK (bind_cell), cell);
  gtk_column_view_column_set_sorter (column, sorter);
  gtk_column_view_column_set_expand (column, TRUE);
  gtk_column_view_append_column (GTK_COLUMN_VIEW (self->table), column);
}

/* Headings stand over their numbers. GTK has no call for it, so this finds each heading's box. */
static void
align_headings (const List *self)
{
  GtkWidget *heading = gtk_widget_get_first_child (gtk_widget_get_first_child (self->table));

  for (uint32_t i = 0; heading != NULL && i < self->klass->n_columns; i++)
    {
      GtkWidget *box = gtk_widget_get_first_child (heading);

      /* The sorting arrow goes to the other side, or its room would push the title off the numbers.
       */
      if (self->klass->columns[i].word == NULL && GTK_IS_BOX (box))
        {
          gtk_widget_set_halign (box, GTK_ALIGN_END);
          gtk_box_reorder_child_after (GTK_BOX (box), gtk_widget_get_last_child (box), NULL);
        }
      heading = gtk_widget_get_next_sibling (heading);
    }
}

static void
follow_selection (List *self)
{
  const uint32_t index =
      self->klass->selected != NULL ? self->klass->selected (self->models) : UINT32_MAX;
  const guint position = index != UINT32_MAX ? sc_record_model_position (self->model, index)
                                             : GTK_INVALID_LIST_POSITION;

  if (position == GTK_INVALID_LIST_POSITION
          ? self->klass->selected == NULL
          : position == gtk_single_selection_get_selected (self->selection))
    return;
  self->updating = true;
  gtk_single_selection_set_selected (self->selection, position);
  self->updating = false;
  for (GtkWidget *child = gtk_widget_get_first_child (self->table); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    if (GTK_IS_LIST_VIEW (child)
        && position < g_list_model_get_n_items (G_LIST_MODEL (self->model)))
      gtk_widget_activate_action (child, "list.scroll-to-item", "u", position);
}

static void
refill (void *data)
{
  List *self = data;
  const void *records = self->klass->current (self->models);
  const uint32_t count = records != NULL ? self->klass->count (records) : 0;

  self->refill_source = 0;
  sc_record_model_set (self->model, records != NULL ? self->klass->ref (records) : NULL,
                       self->klass->unref, count);
  gtk_stack_set_visible_child_name (GTK_STACK (self->stack),
                                    records != NULL && count == 0 ? "empty" : "table");
  gtk_widget_set_opacity (self->stack, 1);
  follow_selection (self);
}

static void
stop_waiting (List *self)
{
  g_clear_handle_id (&self->refill_source, g_source_remove);
}

static void
view_changed (List *self)
{
  const bool stale = self->klass->current (self->models) != sc_record_model_records (self->model);

  if (self->refill_source == 0)
    self->waits_since_ms = sc_now_ms ();
  else if (stale && sc_now_ms () - self->waits_since_ms > LONGEST_WAIT_MS)
    return;
  stop_waiting (self);
  gtk_widget_set_opacity (self->stack, stale ? 0.5 : 1);
  if (!stale)
    follow_selection (self);
  else if (gtk_widget_get_mapped (self->stack))
    self->refill_source = g_timeout_add_once (STILL_MS, refill, self);
}

static void
row_selected (List *self)
{
  const guint position = gtk_single_selection_get_selected (self->selection);

  if (!self->updating && position != GTK_INVALID_LIST_POSITION)
    self->klass->reveal (self->models, sc_record_model_records (self->model),
                         sc_record_model_index (self->model, position));
}

void
sc_record_list_show_column (GtkWidget *list, uint32_t column, bool is_shown)
{
  const List *self = sc_part_of (list);
  g_autoptr (GtkColumnViewColumn) item =
      g_list_model_get_item (gtk_column_view_get_columns (GTK_COLUMN_VIEW (self->table)), column);

  gtk_column_view_column_set_visible (item, is_shown);
}

const char *
sc_match_word (double kind)
{
  return sc_match_label ((ScMatch) kind);
}

GtkWidget *
sc_record_list_new (const ScRecordListClass *klass, ScModels *models)
{
  GtkWidget *stack = gtk_stack_new ();
  GtkWidget *empty = g_object_new (GTK_TYPE_LABEL, "label", _ (klass->empty_text), "wrap", TRUE,
                                   "justify", GTK_JUSTIFY_CENTER, "margin-start", 24, "margin-end",
                                   24, "max-width-chars", 28, NULL);
  List *self = sc_part_state (stack, sizeof *self);

  *self =
      (List){ .klass = klass, .models = models, .stack = stack, .model = sc_record_model_new () };
  self->selection = gtk_single_selection_new (G_LIST_MODEL (self->model));
  g_object_set (self->selection, "autoselect", FALSE, "can-unselect", TRUE, NULL);
  self->table = gtk_column_view_new (GTK_SELECTION_MODEL (self->selection));
  g_object_set (self->table, "name", klass->name, "reorderable", FALSE, "css-classes",
                (const char *[]){ "view", "data-table", "records", NULL }, NULL);
  sc_describe (self->table, _ (klass->label), NULL);
  for (uint32_t i = 0; i < klass->n_columns; i++)
    add_column (self, &klass->columns[i]);
  align_headings (self);

  gtk_widget_add_css_class (empty, "dim-label");
  gtk_widget_set_vexpand (stack, TRUE);
  gtk_stack_add_named (GTK_STACK (stack),
                       g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", self->table, NULL),
                       "table");
  gtk_stack_add_named (GTK_STACK (stack), empty, "empty");

  g_signal_connect_swapped (stack, "map", G_CALLBACK (view_changed), self);
  g_signal_connect_swapped (stack, "unmap", G_CALLBACK (stop_waiting), self);
  sc_part_watch (stack, gtk_column_view_get_sorter (GTK_COLUMN_VIEW (self->table)), "changed",
                 G_CALLBACK (sorter_changed), self);
  sc_part_watch (stack, self->selection, "selection-changed", G_CALLBACK (row_selected), self);
  sc_part_watch (stack, self->table, "activate", G_CALLBACK (row_selected), self);
  sc_part_watch (stack, models, "changed", G_CALLBACK (view_changed), self);
  return stack;
}

const void *
sc_current_comparison (ScModels *models)
{
  return sc_pipeline_comparison (models->pipeline);
}

void *
sc_ref_comparison (const void *records)
{
  return sc_comparison_ref (records);
}

uint32_t
sc_current_difference (ScModels *models)
{
  return sc_selection_difference (models->selection);
}
