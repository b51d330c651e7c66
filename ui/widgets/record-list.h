/* A sortable table of records that follows a view. Refilling a table takes longer than finding
 * spots, so it waits until the view has been still for a moment, and until it is visible. */
#pragma once

#include "model/models.h"
#include "widgets/record-model.h"

#include <gtk/gtk.h>

typedef struct
{
  const char *title; /* untranslated */
  int32_t decimals;
  int32_t characters;               /* its width */
  const char *(*word) (double key); /* shown instead of the number, if given */
} ScColumn;

typedef struct
{
  const char *name;  /* of the GtkColumnView */
  const char *label; /* untranslated, like the next */
  const char *empty_text;
  const ScColumn *columns;
  uint32_t n_columns;
  ScRecordKey key;

  /* The records to show now, borrowed, or NULL while there are none. */
  const void *(*current) (ScModels *models);
  void *(*ref) (const void *records);
  GDestroyNotify unref;
  uint32_t (*count) (const void *records);
  void (*reveal) (ScModels *models, const void *records, uint32_t index);
  /* Optional: the record that the view has selected, or UINT32_MAX. */
  uint32_t (*selected) (ScModels *models);
} ScRecordListClass;

GtkWidget *sc_record_list_new (const ScRecordListClass *klass, ScModels *models);

void sc_record_list_show_column (GtkWidget *list, uint32_t column, bool is_shown);

/* The word for a column of ScMatch. */
const char *sc_match_word (double kind);
/* For a list whose records are the view's comparison of spots. */
const void *sc_current_comparison (ScModels *models);
void *sc_ref_comparison (const void *records);

uint32_t sc_current_difference (ScModels *models);
