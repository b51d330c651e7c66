#include "run/track/seed-file.h"

#include "core/names.h"
#include "core/number.h"
#include "io/csv.h"
#include "io/document.h"
#include "io/event-file.h"
#include "io/input.h"
#include "io/words.h"

#define MAX_BYTES ((size_t) 400 << 20)
#define N_FIELDS 5

static const char *const fields[N_FIELDS + 1] = { "bottom", "middle",   "top",
                                                  "weight", "z_origin", NULL };

typedef struct
{
  const ScSeedGrid *grid;
  GArray *seeds;
  GError *error;
} Reading;

/* @where has a %u for @number. */
static void
add_seed (Reading *self, const double *n, const char *where, uint32_t number)
{
  for (size_t i = 0; i < 3; i++)
    if (!(n[i] >= 0 && n[i] < self->grid->n_kept && n[i] == floor (n[i])))
      {
        g_autofree char *place = g_strdup_printf (where, number);

        sc_fail (&self->error, SC_ERROR_CORRUPT,
                 _ ("%s: %s is not the number of one of the event’s %s points, counted from 0"),
                 place, fields[i], sc_format_count (self->grid->n_kept).text);
        return;
      }
  g_array_append_vals (
      self->seeds,
      &(ScSeed){ (uint32_t) n[0], (uint32_t) n[1], (uint32_t) n[2], (float) n[3], (float) n[4] },
      1);
}

static void
read_json (Reading *self, const char *text)
{
  g_autoptr (JsonObject) root = sc_json_parse_object (text, &self->error);
  JsonArray *list = sc_json_array (root, "seeds");

  if (root != NULL && list == NULL)
    sc_fail (&self->error, SC_ERROR_CORRUPT, _ ("it has no list of “seeds”"));
  for (guint i = 0; self->error == NULL && i < json_array_get_length (list); i++)
    {
      JsonNode *node = json_array_get_element (list, i);
      double numbers[N_FIELDS];

      for (size_t field = 0; field < N_FIELDS; field++)
        numbers[field] = sc_json_member (
            JSON_NODE_HOLDS_OBJECT (node) ? json_node_get_object (node) : NULL, fields[field]);
      add_seed (self, numbers, _ ("seed %u"), i + 1);
    }
}

static void
read_csv (Reading *self, ScCsv *csv)
{
  while (self->error == NULL && sc_csv_next (csv, &self->error))
    {
      double numbers[N_FIELDS] = { NAN, NAN, NAN, NAN, NAN };

      for (uint32_t field = 0; self->error == NULL && field < N_FIELDS; field++)
        if (field < 3 || *sc_csv_cell (csv, field) != '\0')
          sc_csv_number (csv, field, field >= 3, &numbers[field], &self->error);
      if (self->error == NULL)
        add_seed (self, numbers, _ ("line %u"), csv->line);
    }
}

static void
read_text (Reading *self, char *text)
{
  for (ScWordLine line = { .next = text }; self->error == NULL && sc_words_next (&line);)
    {
      double numbers[N_FIELDS] = { NAN, NAN, NAN, NAN, NAN };

      if (*line.words[0] == '#'
          || (self->seeds->len == 0 && g_str_equal (line.words[0], fields[0])))
        continue;
      for (uint32_t field = 0; self->error == NULL && field < MIN (line.count, N_FIELDS); field++)
        if (!(field < 3 ? sc_parse_number : sc_parse_single) (line.words[field], &numbers[field]))
          sc_fail (&self->error, SC_ERROR_CORRUPT, _ ("line %u: “%.40s” is not a finite number"),
                   line.line, line.words[field]);
      if (self->error == NULL)
        add_seed (self, numbers, _ ("line %u"), line.line);
    }
}

static void
renumber (const ScSeedGrid *grid, GArray *seeds)
{
  g_autofree uint32_t *indexes = g_new (uint32_t, grid->n_kept + 1);

  for (uint32_t i = 0; i < grid->task.n_points; i++)
    if (grid->numbers[i] != UINT32_MAX)
      indexes[grid->numbers[i]] = i;
  for (ScSeed *seed = (ScSeed *) seeds->data; seed < (ScSeed *) seeds->data + seeds->len; seed++)
    *seed = (ScSeed){ indexes[seed->bottom], indexes[seed->middle], indexes[seed->top],
                      seed->weight, seed->z_origin };
}

bool
sc_seeds_load (const char *path, const ScSeedGrid *grid, GArray *seeds, GError **error)
{
  Reading reading = { grid, seeds, NULL };
  g_autofree char *text = sc_load_text (path, MAX_BYTES, &reading.error);
  g_auto (ScCsv) csv = { 0 };

  if (text != NULL && text[strspn (text, " \t\r\n")] == '{')
    read_json (&reading, text);
  else if (text != NULL && sc_csv_open (&csv, text, fields, 3))
    read_csv (&reading, &csv);
  else if (text != NULL)
    read_text (&reading, text);
  if (reading.error != NULL)
    {
      g_propagate_error (error, reading.error);
      sc_error_name_file (error, path);
      return false;
    }
  if (grid->numbers != NULL)
    renumber (grid, seeds);
  g_array_sort (seeds, sc_compare_seed_points);
  return true;
}

static void
numbers_of (const ScSeeding *seeding, const ScSeed *seed, double *numbers)
{
  const ScSeed own = sc_seeding_report (seeding, *seed);

  memcpy (numbers,
          (double[]){ own.bottom, own.middle, own.top, sc_shortest_of_single (own.weight),
                      sc_shortest_of_single (own.z_origin) },
          N_FIELDS * sizeof *numbers);
}

void
sc_json_seed (ScJson *json, const ScSeeding *seeding, const ScSeed *seed)
{
  double numbers[N_FIELDS];

  numbers_of (seeding, seed, numbers);
  for (size_t field = 0; field < N_FIELDS; field++)
    sc_json_number (json, fields[field], numbers[field]);
}

void
sc_json_seeding (ScJson *json, const ScSeeding *seeding)
{
  const ScSeedTask *task = &seeding->grid.task;
  g_autofree char *engine = sc_side_engine_text (&seeding->side);
  const double known = isnan (seeding->time_ms) ? NAN : 1;

  sc_json_string (json, "engine", engine);
  sc_json_string (json, "label", seeding->label);
  sc_json_string (json, "algorithm", seeding->side.algorithm->name);
  sc_json_settings (json, "settings", &seeding->side.settings, SC_GROUP_FOREIGN);
  sc_json_count (json, "points", seeding->grid.n_kept);
  sc_json_count (json, "in_grid", task->n_places);
  sc_json_count (json, "phi_bins", task->phi_bins);
  sc_json_count (json, "z_bins", task->z_bins);
  sc_json_begin_object (json, "stages");
  sc_json_count (json, "middles", task->n_middles);
  sc_json_number (json, "bottoms", known * (double) seeding->bottoms);
  sc_json_number (json, "tops", known * (double) seeding->tops);
  sc_json_number (json, "triplets", known * (double) seeding->triplets);
  sc_json_end (json);
  sc_json_number (json, "batches", seeding->batches > 0 ? (double) seeding->batches : NAN);
  sc_json_number (json, "time_ms", seeding->time_ms);
}

static void
print_json (FILE *file, const void *data)
{
  const ScSeeding *seeding = data;
  ScJson json = { .file = file };

  sc_json_begin_object (&json, NULL);
  sc_json_seeding (&json, seeding);
  sc_json_begin_array (&json, "seeds");
  for (uint32_t i = 0; i < seeding->n_seeds; i++)
    {
      sc_json_begin_object (&json, NULL);
      sc_json_seed (&json, seeding, &seeding->seeds[i]);
      sc_json_end (&json);
    }
  sc_json_end (&json);
  sc_json_end (&json);
}

static void
print_rows (FILE *file, const ScSeeding *seeding, char separator)
{
  for (size_t field = 0; field < N_FIELDS; field++)
    fprintf (file, "%s%c", fields[field], field + 1 < N_FIELDS ? separator : '\n');
  for (uint32_t i = 0; i < seeding->n_seeds; i++)
    {
      double numbers[N_FIELDS];

      numbers_of (seeding, &seeding->seeds[i], numbers);
      for (size_t field = 0; field < N_FIELDS; field++)
        fprintf (file, "%s%c",
                 isfinite (numbers[field]) ? sc_format_exact (numbers[field]).text : "",
                 field + 1 < N_FIELDS ? separator : '\n');
    }
}

static void
print_text (FILE *file, const void *seeding)
{
  fputs ("# ", file);
  print_rows (file, seeding, ' ');
}

static void
print_csv (FILE *file, const void *seeding)
{
  print_rows (file, seeding, ',');
}

GBytes *
sc_seeds_make (const ScSeeding *seeding, const char *format, const char *path, GError **error)
{
  static const char *const names[] = { "txt", "csv", "json", NULL };
  const char *ending =
      path != NULL && strrchr (path, '.') != NULL && strchr (strrchr (path, '.'), '/') == NULL
          ? strrchr (path, '.') + 1
          : "txt";
  const int32_t chosen =
      sc_choose_name (format != NULL ? format : ending, names, _ ("format for seeds"), error);

  return chosen < 0 ? NULL
                    : sc_capture (chosen == 0   ? print_text
                                  : chosen == 1 ? print_csv
                                                : print_json,
                                  seeding);
}

bool
sc_seeds_save (const ScSeeding *seeding, const char *format, const char *path, GError **error)
{
  g_autoptr (GBytes) content = sc_seeds_make (seeding, format, path, error);

  return content != NULL && sc_save (path, SC_FILE_SEEDS, content, error);
}
