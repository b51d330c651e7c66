#include "io/event-file.h"

#include "core/number.h"
#include "io/csv.h"
#include "io/input.h"
#include "io/words.h"

#include <math.h>

#define MAX_BYTES ((size_t) 400 << 20)
#define HEAD_BYTES 16384
#define DEMO_TRACKS 1500
/* TrackML has no errors. */
#define USUAL_A 0.0133333F
#define USUAL_B 0.4F

static const char *const csv_names[] = { "x", "y", "z", "hit_id", NULL };

static bool
has_lxyz_line (const char *text)
{
  for (const char *at = strstr (text, "lxyz"); at != NULL; at = strstr (at + 1, "lxyz"))
    {
      const char *before = at;

      while (before > text && (before[-1] == ' ' || before[-1] == '\t'))
        before--;
      if ((before == text || before[-1] == '\n' || before[-1] == '\r')
          && (at[4] == '\0' || g_ascii_isspace (at[4])))
        return true;
    }
  return false;
}

bool
sc_is_event_file (const char *path)
{
  /* Looking into bzip2 takes long, and such files are nearly always frames. */
  const bool is_frame = g_str_has_suffix (path, ".bz2") && strstr (path, ".txt.") == NULL
                        && strstr (path, ".csv.") == NULL;
  g_autoptr (ScInput) input = is_frame ? NULL : sc_input_peek (path, NULL);
  g_auto (ScCsv) csv = { 0 };
  char head[HEAD_BYTES + 1];
  const int64_t count = input != NULL ? sc_input_read_some (input, 0, head, HEAD_BYTES, NULL) : 0;
  size_t kept = 0;

  /* What is left of UTF-16 and of a byte-order mark is plain text. */
  for (int64_t i = 0; i < count; i++)
    if (head[i] != '\0' && (uint8_t) head[i] < 0x80)
      head[kept++] = head[i];
  head[kept] = '\0';
  return g_str_equal (path, SC_DEMO_EVENT) || has_lxyz_line (head)
         || sc_csv_open (&csv, head, csv_names, 3);
}

static bool
add_point (GArray *points, const double *n, uint32_t line, GError **error)
{
  const ScSpacePoint point =
      sc_space_point ((float) n[0], (float) n[1], (float) n[2], (float) n[3], (float) n[4]);

  if (points->len == SC_MAX_POINTS)
    return sc_fail (error, SC_ERROR_TOO_LARGE, _ ("the event has more points than the limit of %s"),
                    sc_format_count (SC_MAX_POINTS).text);
  g_array_append_val (points, point);
  return isfinite (point.var_r + point.var_z)
         || sc_fail (error, SC_ERROR_CORRUPT, _ ("line %u: the point’s variance is too large"),
                     line);
}

static void
read_lxyz (char *text, GArray *points, GError **error)
{
  for (ScWordLine line = { .next = text }; *error == NULL && sc_words_next (&line);)
    {
      double numbers[5] = { 0 };

      if (!g_str_equal (line.words[0], "lxyz"))
        continue;
      if (line.count < 7)
        sc_fail (error, SC_ERROR_CORRUPT,
                 _ ("line %u is short: a record is lxyz, a layer and five numbers"), line.line);
      for (size_t i = 0; *error == NULL && i < G_N_ELEMENTS (numbers); i++)
        if (!sc_parse_single (line.words[i + 2], &numbers[i]))
          sc_fail (error, SC_ERROR_CORRUPT, _ ("line %u: “%.40s” is not a finite number"),
                   line.line, line.words[i + 2]);
      if (*error == NULL)
        add_point (points, numbers, line.line, error);
    }
}

static void
read_csv (const char *text, GArray *points, GError **error)
{
  g_auto (ScCsv) csv = { 0 };
  uint32_t width = 0;

  if (!sc_csv_open (&csv, text, csv_names, 3))
    sc_fail (error, SC_ERROR_UNSUPPORTED,
             _ ("not a tracker event: it has no lxyz line, and no heading with x, y and z"));
  while (*error == NULL && sc_csv_next (&csv, error))
    {
      double numbers[] = { 0, 0, 0, USUAL_A, USUAL_B };

      /* A file that was cut off may end within z. */
      if (csv.starts->len < MIN (width, csv.width))
        sc_fail (error, SC_ERROR_CORRUPT, _ ("line %u has fewer cells than those before it"),
                 csv.line);
      width = csv.starts->len;
      /* A row of totals has a word for an identifier. */
      if (*error == NULL && g_ascii_isalpha (*sc_csv_cell (&csv, 3)))
        sc_csv_number (&csv, 3, false, &numbers[0], error);
      for (uint32_t axis = 0; *error == NULL && axis < 3; axis++)
        sc_csv_number (&csv, axis, true, &numbers[axis], error);
      if (*error == NULL)
        add_point (points, numbers, csv.line, error);
    }
}

ScEvent *
sc_event_parse (char *text, const char *path, GError **error)
{
  g_autoptr (GArray) points = g_array_new (FALSE, FALSE, sizeof (ScSpacePoint));
  const bool is_lxyz = has_lxyz_line (text);
  GError *failure = NULL;

  if (is_lxyz)
    read_lxyz (text, points, &failure);
  else
    read_csv (text, points, &failure);
  if (failure == NULL && points->len == 0)
    sc_fail (&failure, SC_ERROR_CORRUPT, _ ("the event has no points"));
  if (failure == NULL)
    return sc_event_new (path, is_lxyz ? "lxyz" : "trackml", g_steal_pointer (&points));
  g_propagate_error (error, failure);
  return NULL;
}

ScEvent *
sc_event_load (const char *path, GError **error)
{
  if (g_str_equal (path, SC_DEMO_EVENT))
    return sc_demo_event (DEMO_TRACKS, 1);

  g_autofree char *text = sc_load_text (path, MAX_BYTES, error);
  ScEvent *event = text != NULL ? sc_event_parse (text, path, error) : NULL;

  if (event == NULL)
    sc_error_name_file (error, path);
  return event;
}
