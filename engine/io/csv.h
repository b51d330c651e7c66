/* Tables as CSV, also as spreadsheets save it: with semicolons or tabs, decimal commas, quotes, and
 * titles or empty rows around the table. */
#pragma once

#include "core/error.h"

#define SC_MAX_CSV_COLUMNS 8

typedef struct
{
  const char *const *names;
  int32_t columns[SC_MAX_CSV_COLUMNS]; /* where each name is, or −1 */
  uint32_t width;                      /* of the heading */
  const char *next;
  uint32_t line, next_line; /* the first is that of the row last read */
  char separator, decimal_mark;
  GString *cells; /* that row's, each ending in a zero */
  GArray *starts; /* of uint32_t: where each begins */
} ScCsv;

/* Looks for a heading with the first @needed of @names, which end in a NULL. Clear it either way.
 */
bool sc_csv_open (ScCsv *csv, const char *text, const char *const *names, uint32_t needed);
/* Goes to the next row that isn't empty or a comment. False at the end, or with @error. */
bool sc_csv_next (ScCsv *csv, GError **error);
/* The row's cell under a name; "" if there is none. */
const char *sc_csv_cell (const ScCsv *csv, uint32_t name);
/* The same as a finite number, read in binary32 if it @is_single. The error gives the line. */
bool sc_csv_number (ScCsv *csv, uint32_t name, bool is_single, double *value, GError **error);
void sc_csv_clear (ScCsv *csv);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (ScCsv, sc_csv_clear)
