/* Text of words between white space, line by line. */
#pragma once

#include "core/error.h"

#define SC_MAX_WORDS 8

/* Start with @next at a text that may be changed. */
typedef struct
{
  char *next;
  uint32_t line;  /* from 1 */
  uint32_t count; /* of its words, as far as they are kept */
  const char *words[SC_MAX_WORDS];
} ScWordLine;

/* Goes to the next line that has words. False at the end. */
bool sc_words_next (ScWordLine *self);
