#include "core/names.h"

#define MAX_COMPARED 120

/* Levenshtein's distance, ignoring case and the difference between "-" and "_". */
static size_t
edit_distance (const char *a, const char *b)
{
  const size_t length = MIN (strlen (b), MAX_COMPARED);
  size_t row[MAX_COMPARED + 1];

  for (size_t j = 0; j <= length; j++)
    row[j] = j;
  for (size_t i = 0; a[i] != '\0' && i < MAX_COMPARED; i++)
    {
      size_t diagonal = row[0]++;

      for (size_t j = 1; j <= length; j++)
        {
          const bool same = g_ascii_tolower (a[i]) == g_ascii_tolower (b[j - 1])
                            || (strchr ("-_", a[i]) != NULL && strchr ("-_", b[j - 1]) != NULL);
          const size_t replacing = diagonal + !same;

          diagonal = row[j];
          row[j] = MIN (replacing, MIN (row[j], row[j - 1]) + 1);
        }
    }
  return row[length];
}

const char *
sc_nearest_name (const char *name, const char *const *names)
{
  const char *best = NULL;
  size_t least = strlen (name) * 2 / 3 + 1;

  for (; *names != NULL; names++)
    {
      const size_t distance =
          strlen (name) > 3 && strstr (*names, name) != NULL ? 2 : edit_distance (name, *names);

      if (distance < least)
        {
          least = distance;
          best = *names;
        }
    }
  return best;
}

bool
sc_fail_choice (GError **error, const char *complaint, const char *name, const char *const *names)
{
  const char *nearest = sc_nearest_name (name, names);
  g_autofree char *all = g_strjoinv (", ", (char **) names);

  return nearest != NULL
             ? sc_fail (error, SC_ERROR_ARGUMENT, _ ("%s “%.80s”: did you mean %s? Choose from %s"),
                        complaint, name, nearest, all)
             : sc_fail (error, SC_ERROR_ARGUMENT, _ ("%s “%.80s”: choose from %s"), complaint, name,
                        all);
}

int32_t
sc_choose_name (const char *name, const char *const *names, const char *what, GError **error)
{
  if (name == NULL)
    name = "";
  for (int32_t i = 0; names[i] != NULL; i++)
    if (g_str_equal (name, names[i]))
      return i;

  /* Translators: the first is a kind of thing, such as "layer". */
  g_autofree char *complaint = g_strdup_printf (_ ("there is no %s"), what);

  sc_fail_choice (error, complaint, name, names);
  return -1;
}
