/* Text in aligned columns. */
#pragma once

#include "core/error.h"

typedef struct ScTable ScTable;

/* @alignment has an "l" or an "r" for each column. */
ScTable *sc_table_new (const char *alignment);
void sc_table_free (ScTable *table);

/* Cells fill rows from left to right. */
void sc_table_add (ScTable *table, const char *text);
void sc_table_addf (ScTable *table, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* Adds cells up to a NULL. */
void sc_table_add_all (ScTable *table, const char *first, ...) G_GNUC_NULL_TERMINATED;

void sc_table_append (const ScTable *table, GString *to);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ScTable, sc_table_free)
