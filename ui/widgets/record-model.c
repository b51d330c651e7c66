#include "widgets/record-model.h"

#include <math.h>

typedef struct
{
  double key;
  uint32_t index;
} Place;

struct _ScRecordModel
{
  GObject parent;
  void *records;
  GDestroyNotify release;
  uint32_t count;
  ScRecordKey key;
  uint32_t column;
  bool descending;
  Place *order; /* NULL when unsorted */
};

static GType
get_item_type (G_GNUC_UNUSED GListModel *list)
{
  return G_TYPE_OBJECT;
}

static guint
get_n_items (GListModel *list)
{
  return SC_RECORD_MODEL (list)->count;
}

/* An item carries nothing: its position says which record it is. */
static void *
get_item (GListModel *list, guint position)
{
  return position < get_n_items (list) ? g_object_new (G_TYPE_OBJECT, NULL) : NULL;
}

static void
list_model_init (GListModelInterface *list)
{
  list->get_item_type = get_item_type;
  list->get_n_items = get_n_items;
  list->get_item = get_item;
}

G_DEFINE_FINAL_TYPE_WITH_CODE (ScRecordModel, sc_record_model, G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (G_TYPE_LIST_MODEL, list_model_init))

static int
by_key (const void *left, const void *right)
{
  const Place *a = left;
  const Place *b = right;

  return a->key != b->key ? (a->key > b->key) - (a->key < b->key)
                          : (a->index > b->index) - (a->index < b->index);
}

static void
reorder (ScRecordModel *self, uint32_t old_count)
{
  g_clear_pointer (&self->order, g_free);
  if (self->key != NULL && self->count > 0)
    {
      self->order = g_new (Place, self->count);
      for (uint32_t i = 0; i < self->count; i++)
        {
          const double key = self->key (self->records, i, self->column);

          self->order[i] = (Place){ isnan (key) ? INFINITY : self->descending ? -key : key, i };
        }
      qsort (self->order, self->count, sizeof *self->order, by_key);
    }
  g_list_model_items_changed (G_LIST_MODEL (self), 0, old_count, self->count);
}

void
sc_record_model_set (ScRecordModel *self, void *records, GDestroyNotify release, uint32_t count)
{
  const uint32_t old_count = self->count;

  g_clear_pointer (&self->records, self->release);
  self->records = records;
  self->release = release;
  self->count = count;
  reorder (self, old_count);
}

const void *
sc_record_model_records (ScRecordModel *self)
{
  return self->records;
}

void
sc_record_model_sort (ScRecordModel *self, ScRecordKey key, uint32_t column, bool descending)
{
  self->key = key;
  self->column = column;
  self->descending = descending;
  reorder (self, self->count);
}

uint32_t
sc_record_model_index (ScRecordModel *self, uint32_t position)
{
  return self->order != NULL ? self->order[position].index : position;
}

uint32_t
sc_record_model_position (ScRecordModel *self, uint32_t index)
{
  for (uint32_t position = 0; self->order != NULL && position < self->count; position++)
    if (self->order[position].index == index)
      return position;
  return index;
}

static void
sc_record_model_finalize (GObject *object)
{
  ScRecordModel *self = SC_RECORD_MODEL (object);

  g_clear_pointer (&self->records, self->release);
  g_free (self->order);
  G_OBJECT_CLASS (sc_record_model_parent_class)->finalize (object);
}

static void
sc_record_model_class_init (ScRecordModelClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = sc_record_model_finalize;
}

static void
sc_record_model_init (G_GNUC_UNUSED ScRecordModel *self)
{
}

ScRecordModel *
sc_record_model_new (void)
{
  return g_object_new (SC_TYPE_RECORD_MODEL, NULL);
}
