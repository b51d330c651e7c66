#include "io/words.h"

bool
sc_words_next (ScWordLine *self)
{
  for (self->count = 0; self->count == 0 && *self->next != '\0'; self->line++)
    {
      char *start = self->next;
      char *end = start + strcspn (start, "\r\n");
      char *rest = NULL;

      self->next = end + (*end != '\0') + (end[0] == '\r' && end[1] == '\n');
      *end = '\0';
      for (const char *word = strtok_r (start, " \t\f\v", &rest);
           word != NULL && self->count < SC_MAX_WORDS; word = strtok_r (NULL, " \t\f\v", &rest))
        self->words[self->count++] = word;
    }
  return self->count > 0;
}
