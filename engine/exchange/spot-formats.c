#include "exchange/spot-formats.h"

#include "core/names.h"
#include "core/number.h"
#include "io/hdf5/writer.h"
#include "io/output.h"

#define CXI_GROUP "/entry_1/result_1/"
#define CXI_LEAST_CAPACITY 2048

static void
json_side (ScJson *json, const ScResult *result)
{
  g_autofree char *engine = sc_side_engine_text (&result->side);
  ScSettings used = sc_side_resolve (&result->side, result->frame);
  const int32_t waves = sc_settings_find (&used, "waves");

  if (waves >= 0)
    used.values[waves] = result->partition.waves > 0 ? (double) result->partition.waves : NAN;
  sc_json_string (json, "engine", engine);
  sc_json_string (json, "label", result->label);
  sc_json_string (json, "algorithm", result->side.algorithm->name);
  sc_json_settings (json, "settings", &used, SC_GROUP_FOREIGN);
  sc_json_number (json, "waves", sc_settings_get (&used, "waves"));
  sc_json_string (json, "note", result->note);
}

void
sc_json_result (ScJson *json, const ScResult *result)
{
  json_side (json, result);
  sc_json_number (json, "strong_pixels",
                  result->strong != NULL ? (double) result->strong_pixels : NAN);
  if (result->strong != NULL)
    sc_json_count (json, "strong_index_sum", sc_result_index_sum (result));
  else
    sc_json_number (json, "strong_index_sum", NAN);
  sc_json_number (json, "time_ms", result->time_ms);
}

void
sc_json_reflections (ScJson *json, const ScReflections *table)
{
  if (!table->is_series)
    {
      sc_json_result (json, table->first);
      return;
    }
  json_side (json, table->first);
  sc_json_number (json, "strong_pixels",
                  table->first->strong != NULL ? (double) table->strong_pixels : NAN);
  sc_json_number (json, "strong_index_sum", NAN);
  sc_json_number (json, "time_ms", table->time_ms);
  sc_json_count (json, "frames", table->frames);
  sc_json_count (json, "sweeps", table->sweeps);
  sc_json_count (json, "components", table->components);
  sc_json_count (json, "too_small", table->too_small);
  sc_json_count (json, "too_large", table->too_large);
}

char *
sc_reflections_text (const ScReflections *table)
{
  const char *many =
      table->sweeps == 1
          ? ngettext ("%s spot in a sweep of %s frames", "%s spots in a sweep of %s frames",
                      table->rows->len)
          : ngettext ("%s spot in %s frames", "%s spots in %s frames", table->rows->len);

  if (table->frames > 1)
    return g_strdup_printf (many, sc_format_count (table->rows->len).text,
                            sc_format_count (table->frames).text);
  return g_strdup_printf (
      ngettext ("%s spot of frame %s", "%s spots of frame %s", table->rows->len),
      sc_format_count (table->rows->len).text, sc_format_count (table->last_frame + 1).text);
}

static const char *const column_names[] = { "x", "y", "intensity", "pixels", "max", "d_a" };

/* A spot from another program's list has no pixels, and so no bounds. */
static double
column_of (const ScSpot *spot, size_t column)
{
  const double values[] = { spot->x,
                            spot->y,
                            spot->intensity,
                            spot->pixels > 0 ? (double) spot->pixels : NAN,
                            spot->right > 0 ? (double) spot->max : NAN,
                            spot->d_a };

  return values[column];
}

void
sc_json_spot (ScJson *json, const ScSpot *spot)
{
  for (size_t column = 0; column < G_N_ELEMENTS (column_names); column++)
    sc_json_number (json, column_names[column], column_of (spot, column));
}

static const char *const place_names[] = { "panel", "panel_x", "panel_y", "z", "frames", "frame" };

static double
place_of (const ScReflection *row, size_t column)
{
  const double values[] = {
    row->panel,    row->panel_x, row->panel_y, row->z, row->end_layer - row->first_layer,
    row->frame + 1
  };

  return values[column];
}

/* A lone frame's list goes with any frame, so it names none. */
static void
print_json (FILE *file, const void *data)
{
  const ScReflections *table = data;
  ScJson json = { .file = file };

  sc_json_begin_object (&json, NULL);
  sc_json_reflections (&json, table);
  sc_json_begin_array (&json, "spots");
  for (uint32_t i = 0; i < table->rows->len; i++)
    {
      sc_json_begin_object (&json, NULL);
      sc_json_spot (&json, &sc_reflection_at (table, i)->spot);
      for (size_t column = 0; column < G_N_ELEMENTS (place_names) - !table->is_series; column++)
        sc_json_number (&json, place_names[column], place_of (sc_reflection_at (table, i), column));
      sc_json_end (&json);
    }
  sc_json_end (&json);
  sc_json_end (&json);
}

static void
print_csv (FILE *file, const void *data)
{
  const ScReflections *table = data;
  const size_t plain = G_N_ELEMENTS (column_names);
  const size_t count = plain + (table->is_series ? G_N_ELEMENTS (place_names) : 0);

  for (size_t column = 0; column < count; column++)
    fprintf (file, "%s%s", column > 0 ? "," : "",
             column < plain ? column_names[column] : place_names[column - plain]);
  fputc ('\n', file);
  for (uint32_t i = 0; i < table->rows->len; i++)
    for (size_t column = 0; column < count; column++)
      {
        const ScReflection *row = sc_reflection_at (table, i);
        const double value =
            column < plain ? column_of (&row->spot, column) : place_of (row, column - plain);

        fputs (isfinite (value) ? sc_format_exact (value).text : "", file);
        fputc (column + 1 < count ? ',' : '\n', file);
      }
}

/* XDS stops reading at an intensity below 1, so a spot without one gets that. */
static double
xds_intensity (const ScSpot *spot)
{
  return isnan (spot->intensity) ? 1 : spot->intensity;
}

static int
strongest_first (const void *left, const void *right, G_GNUC_UNUSED void *data)
{
  return (xds_intensity (left) < xds_intensity (right))
         - (xds_intensity (left) > xds_intensity (right));
}

/* The bare point after an intensity is what tells XDS's origin from that of the file which DIALS
 * writes. */
static void
print_xds (FILE *file, const void *data)
{
  const ScReflections *table = data;
  g_autofree ScReflection *rows = g_memdup2 (table->rows->data, table->rows->len * sizeof *rows);

  g_qsort_with_data (rows, (gint) table->rows->len, sizeof *rows, strongest_first, NULL);
  for (uint32_t i = 0; i < table->rows->len; i++)
    {
      const double place[] = { rows[i].spot.x + 1, rows[i].spot.y + 1, rows[i].z };
      char text[G_ASCII_DTOSTR_BUF_SIZE];

      for (size_t axis = 0; axis < G_N_ELEMENTS (place); axis++)
        fprintf (file, " %9s", g_ascii_formatd (text, sizeof text, "%.3f", place[axis]));
      fprintf (file, " %9.0f.\n", xds_intensity (&rows[i].spot));
    }
}

static GBytes *
make_json (const ScReflections *table, G_GNUC_UNUSED GError **error)
{
  return sc_capture (print_json, table);
}

static GBytes *
make_csv (const ScReflections *table, G_GNUC_UNUSED GError **error)
{
  return sc_capture (print_csv, table);
}

static GBytes *
make_xds (const ScReflections *table, G_GNUC_UNUSED GError **error)
{
  return sc_capture (print_xds, table);
}

static int
by_frame (const void *left, const void *right, G_GNUC_UNUSED void *data)
{
  return (((const ScReflection *) left)->frame > ((const ScReflection *) right)->frame)
         - (((const ScReflection *) left)->frame < ((const ScReflection *) right)->frame);
}

/* CrystFEL takes a frame's peaks from the row of its event. */
static GBytes *
make_cxi (const ScReflections *table, GError **error)
{
  static const char *const names[] = { CXI_GROUP "peakXPosRaw", CXI_GROUP "peakYPosRaw",
                                       CXI_GROUP "peakTotalIntensity", CXI_GROUP "peakNPixels",
                                       CXI_GROUP "peakMaximumValue" };
  const ScFrame *first = table->first->frame;
  const uint32_t shift = table->is_series ? 0 : first->index - first->index_in_file;
  const hsize_t rows = table->last_frame + 1 - shift;
  g_autofree ScReflection *spots = g_memdup2 (table->rows->data, table->rows->len * sizeof *spots);
  g_autofree int32_t *counts = g_new0 (int32_t, rows);
  hsize_t capacity = table->is_series ? 1 : CXI_LEAST_CAPACITY;

  g_qsort_with_data (spots, (gint) table->rows->len, sizeof *spots, by_frame, NULL);
  for (uint32_t i = 0; i < table->rows->len; i++)
    {
      const int32_t count = ++counts[spots[i].frame - shift];

      capacity = MAX (capacity, (hsize_t) count);
    }

  SC_H5_LOCKED;
  g_auto (ScHid) file = sc_h5_create ();
  g_autofree float *values = g_new (float, capacity);
  bool filled = sc_h5_put (file, CXI_GROUP "nPeaks", H5T_NATIVE_INT32, 1, &rows, counts);
  for (hsize_t row = 0, next = 0; row < rows; next += (hsize_t) counts[row++])
    for (size_t column = 0; column < G_N_ELEMENTS (names) && (counts[row] > 0 || row + 1 == rows);
         column++)
      {
        for (hsize_t i = 0; i < capacity; i++)
          values[i] =
              i < (hsize_t) counts[row] ? (float) column_of (&spots[next + i].spot, column) : 0;
        filled =
            filled
            && sc_h5_put_row (file, names[column], H5T_NATIVE_FLOAT, rows, capacity, row, values);
      }
  return sc_h5_finish (file, filled, error);
}

static const ScSpotFormat formats[] = {
  { "csv", "spots.csv", make_csv, false }, { "json", "spots.json", make_json, false },
  { "xds", "SPOT.XDS", make_xds, false },  { "refl", "strong.refl", sc_spots_to_refl, true },
  { "cxi", "peaks.cxi", make_cxi, false }, { 0 },
};

const ScSpotFormat *
sc_spot_format_lookup (const char *name, const char *path, GError **error)
{
  const char *ending = name != NULL                     ? NULL
                       : g_str_has_suffix (path, ".h5") ? ".cxi"
                                                        : strrchr (path, '.');
  const char *names[G_N_ELEMENTS (formats)] = { NULL };

  for (const ScSpotFormat *format = formats; format->name != NULL; format++)
    {
      if (g_strcmp0 (name, format->name) == 0
          || (ending != NULL && g_ascii_strcasecmp (ending, strrchr (format->file_name, '.')) == 0))
        return format;
      names[format - formats] = format->name;
    }
  sc_fail_choice (error,
                  name != NULL ? _ ("there is no format")
                               : _ ("give --format, since no format goes by the name"),
                  name != NULL ? name : path, names);
  return NULL;
}

bool
sc_spots_save (const ScSpotFormat *format, const ScReflections *table, const char *path,
               GError **error)
{
  g_autoptr (GBytes) content = format->make (table, error);

  return content != NULL && sc_save (path, SC_FILE_SPOTS, content, error);
}
