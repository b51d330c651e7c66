/* A series of frames, from whatever files hold them. Any thread may use a dataset. */
#pragma once

#include "core/frame.h"

typedef struct ScDataset ScDataset;

/* @path is a file, or "demo:NAME". Errors here and in reading begin with the file's name. */
ScDataset *sc_dataset_open (const char *path, GError **error);
ScDataset *sc_dataset_ref (ScDataset *dataset);
void sc_dataset_unref (ScDataset *dataset);

/* Printable. */
const char *sc_dataset_name (const ScDataset *dataset);
const char *sc_dataset_format (const ScDataset *dataset);
uint32_t sc_dataset_count (const ScDataset *dataset);

/* @index counts from 0; messages count from 1, as users do. */
ScFrame *sc_dataset_read (ScDataset *dataset, uint32_t index, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ScDataset, sc_dataset_unref)
