#include "exchange/spot-formats.h"

#include "core/names.h"
#include "core/number.h"
#include "io/hdf5/writer.h"
#include "io/listing.h"
#include "io/output.h"

#define CXI_GROUP "/entry_1/result_1/"
#define CXI_LEAST_CAPACITY 2048

uint32_t
sc_image_number (const ScFrame *frame)
{
  const int64_t number = frame->is_whole_file ? sc_file_number (frame->path) : -1;

  return number > 0 && number <= SC_MAX_FRAMES ? (uint32_t) number : frame->index + 1;
}

void
sc_json_result (ScJson *json, const ScResult *result)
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
  sc_json_number (json, "strong_pixels",
                  result->strong != NULL ? (double) result->strong_pixels : NAN);
  if (result->strong != NULL)
    sc_json_count (json, "strong_index_sum", sc_mask_index_sum (result->strong));
  else
    sc_json_number (json, "strong_index_sum", NAN);
  sc_json_string (json, "note", result->note);
  sc_json_number (json, "time_ms", result->time_ms);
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

static void
print_json (FILE *file, const void *data)
{
  const ScResult *result = data;
  g_autofree ScSpot *spots = sc_reported_spots (result);
  ScJson json = { .file = file };

  sc_json_begin_object (&json, NULL);
  sc_json_result (&json, result);
  sc_json_begin_array (&json, "spots");
  for (uint32_t i = 0; i < result->list.n_spots; i++)
    {
      sc_json_begin_object (&json, NULL);
      sc_json_spot (&json, &spots[i]);
      sc_json_end (&json);
    }
  sc_json_end (&json);
  sc_json_end (&json);
}

static void
print_csv (FILE *file, const void *data)
{
  const ScResult *result = data;
  g_autofree ScSpot *spots = sc_reported_spots (result);

  for (size_t column = 0; column < G_N_ELEMENTS (column_names); column++)
    fprintf (file, "%s%s", column > 0 ? "," : "", column_names[column]);
  fputc ('\n', file);
  for (uint32_t i = 0; i < result->list.n_spots; i++)
    for (size_t column = 0; column < G_N_ELEMENTS (column_names); column++)
      {
        const double value = column_of (&spots[i], column);

        fputs (isfinite (value) ? sc_format_exact (value).text : "", file);
        fputc (column + 1 < G_N_ELEMENTS (column_names) ? ',' : '\n', file);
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
  const ScResult *result = data;
  g_autofree ScSpot *spots = sc_reported_spots (result);

  g_qsort_with_data (spots, (gint) result->list.n_spots, sizeof *spots, strongest_first, NULL);
  for (uint32_t i = 0; i < result->list.n_spots; i++)
    {
      const double place[] = { spots[i].x + 1, spots[i].y + 1,
                               sc_image_number (result->frame) - 0.5 };
      char text[G_ASCII_DTOSTR_BUF_SIZE];

      for (size_t axis = 0; axis < G_N_ELEMENTS (place); axis++)
        fprintf (file, " %9s", g_ascii_formatd (text, sizeof text, "%.3f", place[axis]));
      fprintf (file, " %9.0f.\n", xds_intensity (&spots[i]));
    }
}

static GBytes *
make_json (const ScResult *result, G_GNUC_UNUSED GError **error)
{
  return sc_capture (print_json, result);
}

static GBytes *
make_csv (const ScResult *result, G_GNUC_UNUSED GError **error)
{
  return sc_capture (print_csv, result);
}

static GBytes *
make_xds (const ScResult *result, G_GNUC_UNUSED GError **error)
{
  return sc_capture (print_xds, result);
}

/* CrystFEL takes a frame's peaks from the row of its event. */
static GBytes *
make_cxi (const ScResult *result, GError **error)
{
  static const char *const names[] = { CXI_GROUP "peakXPosRaw", CXI_GROUP "peakYPosRaw",
                                       CXI_GROUP "peakTotalIntensity", CXI_GROUP "peakNPixels",
                                       CXI_GROUP "peakMaximumValue" };
  const int32_t count = (int32_t) result->list.n_spots;
  const hsize_t capacity = MAX (result->list.n_spots, CXI_LEAST_CAPACITY);
  const hsize_t row = result->frame->index_in_file;
  g_autofree ScSpot *spots = sc_reported_spots (result);
  g_autofree float *values = g_new0 (float, capacity);

  SC_H5_LOCKED;
  g_auto (ScHid) file = sc_h5_create ();
  bool filled = sc_h5_put_row (file, CXI_GROUP "nPeaks", H5T_NATIVE_INT32, row + 1, 0, row, &count);
  for (size_t column = 0; column < G_N_ELEMENTS (names); column++)
    {
      for (int32_t i = 0; i < count; i++)
        values[i] = (float) column_of (&spots[i], column);
      filled =
          filled
          && sc_h5_put_row (file, names[column], H5T_NATIVE_FLOAT, row + 1, capacity, row, values);
    }
  return sc_h5_finish (file, filled, error);
}

static const ScSpotFormat formats[] = {
  { "csv", "spots.csv", make_csv }, { "json", "spots.json", make_json },
  { "xds", "SPOT.XDS", make_xds },  { "refl", "strong.refl", sc_spots_to_refl },
  { "cxi", "peaks.cxi", make_cxi }, { 0 },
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
sc_spots_save (const ScSpotFormat *format, const ScResult *result, const char *path, GError **error)
{
  g_autoptr (GBytes) content = format->make (result, error);

  return content != NULL && sc_save (path, SC_FILE_SPOTS, content, error);
}
