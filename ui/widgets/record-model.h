/* A sortable list model over an array that it never copies. Items are made only when asked for. */
#pragma once

#include <gio/gio.h>
#include <stdbool.h>
#include <stdint.h>

typedef double (*ScRecordKey) (const void *records, uint32_t index, uint32_t column);

#define SC_TYPE_RECORD_MODEL (sc_record_model_get_type ())
G_DECLARE_FINAL_TYPE (ScRecordModel, sc_record_model, SC, RECORD_MODEL, GObject)

ScRecordModel *sc_record_model_new (void);

/* Takes @records, which @release frees. */
void sc_record_model_set (ScRecordModel *self, void *records, GDestroyNotify release,
                          uint32_t count);
const void *sc_record_model_records (ScRecordModel *self);

/* A NULL @key restores the records' own order. NAN sorts last. */
void sc_record_model_sort (ScRecordModel *self, ScRecordKey key, uint32_t column, bool descending);

/* Between positions in the list and indexes of records. */
uint32_t sc_record_model_index (ScRecordModel *self, uint32_t position);
uint32_t sc_record_model_position (ScRecordModel *self, uint32_t index);
