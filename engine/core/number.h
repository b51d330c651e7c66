/* Numbers as text, for files (never localised) and for people. */
#pragma once

#include "core/error.h"

/* Returned by value, so that it can be used in place: printf ("%s", sc_format_count (n).text). */
typedef struct
{
  char text[48];
} ScNumberText;

/* The whole of @text, apart from surrounding space, as a finite decimal number. */
bool sc_parse_number (const char *text, double *value);

/* The same, rounded straight to binary32. */
bool sc_parse_single (const char *text, double *value);
/* Numbers between commas or spaces. Returns how many, or 0 if there is anything else or more than
 * @most. */
uint32_t sc_parse_numbers (const char *text, double *values, uint32_t most);

/* The shortest text that reads back as @value, in any locale. */
ScNumberText sc_format_exact (double value);

/* The double with the shortest text that reads back as @value. */
double sc_shortest_of_single (float value);
/* With the language's thousands separator. */
ScNumberText sc_format_count (double count);

/* Three significant digits, and no exponent. */
ScNumberText sc_format_rounded (double value);

/* A whole or large number as a count, any other with four significant digits, and NAN as a dash. */
ScNumberText sc_format_figure (double value);

/* The double nearest to the short decimal that @value was meant to be: this undoes the noise of
 * float32 storage (@digits 7) or of a change of unit (@digits 14). */
double sc_round_to_digits (double value, int32_t digits);

/* The least of 1, 2 and 5 times a power of ten that is at least @least, which is above 0. */
double sc_round_step (double least);

void sc_sort_numbers (double *values, size_t count);

/* Sorts @values, of which there is at least one. */
double sc_median (double *values, size_t count);
