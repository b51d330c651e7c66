#include "io/dataset-class.h"

ScDataset *
sc_dataset_ref (ScDataset *dataset)
{
  return g_atomic_rc_box_acquire (dataset);
}

void
sc_dataset_unref (ScDataset *dataset)
{
  g_atomic_rc_box_release_full (dataset, dataset->klass->clear);
}

ScDataset *
sc_dataset_twin (ScDataset *dataset)
{
  return dataset->klass->twin != NULL ? dataset->klass->twin (dataset) : sc_dataset_ref (dataset);
}

ScDataset *
sc_dataset_refresh (ScDataset *dataset, uint32_t *unchanged, GError **error)
{
  *unchanged = dataset->count;
  return dataset->klass->refresh != NULL ? dataset->klass->refresh (dataset, unchanged, error)
                                         : sc_dataset_ref (dataset);
}

const char *
sc_dataset_format (const ScDataset *dataset)
{
  return dataset->format;
}

uint32_t
sc_dataset_count (const ScDataset *dataset)
{
  return dataset->count;
}

uint64_t
sc_dataset_stamp (const ScDataset *dataset)
{
  return dataset->stamp;
}

uint32_t
sc_dataset_named_index (const ScDataset *dataset)
{
  return dataset->named_index;
}

ScDatasetFile
sc_dataset_file_of (const ScDataset *dataset, uint32_t index)
{
  return dataset->klass->file_of (dataset, MIN (index, dataset->count - 1));
}

bool
sc_dataset_locate (ScDataset *dataset, uint32_t index, ScPacked *packed)
{
  return index < dataset->count && dataset->klass->locate != NULL
         && dataset->klass->locate (dataset, index, packed);
}

ScFrame *
sc_dataset_read (ScDataset *dataset, uint32_t index, GError **error)
{
  if (index < dataset->count)
    return dataset->klass->read (dataset, index, error);
  sc_fail (error, SC_ERROR_ARGUMENT, _ ("there is no frame %u: the last is %u"), index + 1,
           dataset->count);
  sc_error_name_file (error, sc_dataset_file (dataset, index));
  return NULL;
}
