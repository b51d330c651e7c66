/* What a kind of dataset provides. Each function is that of the same name in dataset.h, but only
 * gets an index within the count. */
#pragma once

#include "io/dataset.h"

typedef struct
{
  ScFrame *(*read) (ScDataset *self, uint32_t index, GError **error);
  ScDatasetFile (*file_of) (const ScDataset *self, uint32_t index);
  GDestroyNotify clear;
  /* Optional. */
  bool (*locate) (ScDataset *self, uint32_t index, ScPacked *packed);
  ScDataset *(*twin) (ScDataset *self);
  ScDataset *(*refresh) (ScDataset *self, uint32_t *unchanged, GError **error);
} ScDatasetClass;

/* The start of a kind's own state, which is a g_atomic_rc_box. */
struct ScDataset
{
  const ScDatasetClass *klass;
  const char *format;
  uint32_t count, named_index;
  uint64_t stamp;
};
