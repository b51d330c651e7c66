#include "io/dataset.h"

#include "io/format.h"

struct ScDataset
{
  char *name;
  GMutex lock;
  ScReader *reader;
};

ScDataset *
sc_dataset_open (const char *path, GError **error)
{
  const ScOpenOptions options = sc_open_options_default ();
  ScReader *reader = sc_reader_open (path, &options, error);

  if (reader == NULL)
    {
      sc_error_name_file (error, path);
      return NULL;
    }

  ScDataset *dataset = g_atomic_rc_box_new0 (ScDataset);
  dataset->name = sc_printable (path);
  dataset->reader = reader;
  g_mutex_init (&dataset->lock);
  return dataset;
}

ScDataset *
sc_dataset_ref (ScDataset *dataset)
{
  return g_atomic_rc_box_acquire (dataset);
}

static void
dataset_clear (void *data)
{
  ScDataset *dataset = data;

  sc_reader_free (dataset->reader);
  g_mutex_clear (&dataset->lock);
  g_free (dataset->name);
}

void
sc_dataset_unref (ScDataset *dataset)
{
  g_atomic_rc_box_release_full (dataset, dataset_clear);
}

const char *
sc_dataset_name (const ScDataset *dataset)
{
  return dataset->name;
}

const char *
sc_dataset_format (const ScDataset *dataset)
{
  return dataset->reader->format;
}

uint32_t
sc_dataset_count (const ScDataset *dataset)
{
  return dataset->reader->count;
}

ScFrame *
sc_dataset_read (ScDataset *dataset, uint32_t index, GError **error)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&dataset->lock);
  ScFrame *frame = NULL;

  if (index >= dataset->reader->count)
    sc_fail (error, SC_ERROR_ARGUMENT,
             _("there is no frame %u: the last is %u"), index + 1, dataset->reader->count);
  else
    frame = dataset->reader->read (dataset->reader, index, error);
  if (frame == NULL)
    sc_error_name_file (error, dataset->name);
  return frame;
}
