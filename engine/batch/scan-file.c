#include "batch/scan-file.h"

#include "io/hdf5/trial-run.h"
#include "io/hdf5/values.h"
#include "io/hdf5/writer.h"
#include "io/output.h"

#include <stddef.h>
#include <sys/stat.h>

#define FORMAT "spotcheck-scan"
#define ANY_CELL "any"
#define FAILURE_BYTES 512

/* The spec's numbers. In the file, frames and shards count from 1. */
static const struct
{
  const char *path;
  size_t offset;
  uint32_t added;
} numbers[] = {
  { "scan/dataset_frames", offsetof (ScScanSpec, dataset_frames), 0 },
  { "scan/first_frame", offsetof (ScScanSpec, begin), 1 },
  { "scan/last_frame", offsetof (ScScanSpec, end), 0 },
  { "scan/step", offsetof (ScScanSpec, step), 0 },
  { "scan/shard", offsetof (ScScanSpec, shard), 1 },
  { "scan/shards", offsetof (ScScanSpec, n_shards), 0 },
  { "identity/names", offsetof (ScScanSpec, names_checksum), 0 },
  { "identity/witness_frame", offsetof (ScScanSpec, reference_frame), 1 },
  { "identity/witness", offsetof (ScScanSpec, reference_checksum), 0 },
  { "identity/witness_pixels", offsetof (ScScanSpec, frame_pixels), 0 },
  { "identity/foreign", offsetof (ScScanSpec, foreign_checksum), 0 },
};
static const char *const side_paths[SC_N_SIDES] = { "scan/side_a", "scan/side_b" };

static bool
put_spec (hid_t file, ScScanSpec spec)
{
  bool put =
      sc_h5_put_text (file, "format", FORMAT)
      && sc_h5_put (file, "version", H5T_NATIVE_UINT32, 0, NULL, &(uint32_t){ SC_SCAN_VERSION })
      && sc_h5_put_text (file, "scan/file", spec.file);

  for (size_t i = 0; put && i < G_N_ELEMENTS (numbers); i++)
    put = sc_h5_put (file, numbers[i].path, H5T_NATIVE_UINT32, 0, NULL,
                     &(uint32_t){ G_STRUCT_MEMBER (uint32_t, &spec, (glong) numbers[i].offset)
                                  + numbers[i].added });
  for (ScSideId id = SC_SIDE_A; put && id < SC_N_SIDES && spec.sides[id] != NULL; id++)
    put = sc_h5_put_text (file, side_paths[id], spec.sides[id]);
  return put
         && (spec.cell == NULL
             || sc_h5_put_text (file, "scan/cell", *spec.cell != '\0' ? spec.cell : ANY_CELL));
}

static ScHid
failure_type (void)
{
  const hid_t type = H5Tcopy (H5T_C_S1);

  H5Tset_size (type, FAILURE_BYTES);
  H5Tset_cset (type, H5T_CSET_UTF8);
  return type;
}

static bool
put_failures (hid_t file, ScScan *scan, const uint8_t *states)
{
  g_autoptr (GArray) frames = g_array_new (FALSE, FALSE, sizeof (uint32_t));
  g_autoptr (GArray) texts = g_array_new (FALSE, FALSE, FAILURE_BYTES);
  g_auto (ScHid) type = failure_type ();

  for (uint32_t index = sc_scan_begin (scan); index < sc_scan_end (scan); index++)
    {
      g_autofree char *failure = sc_record_has_failed (states[index - sc_scan_begin (scan)])
                                     ? sc_scan_failure (scan, index)
                                     : NULL;

      if (failure == NULL)
        continue;

      /* The cause comes last, after a path that may be long. */
      const char *kept =
          strlen (failure) < FAILURE_BYTES
              ? failure
              : g_utf8_find_next_char (failure + strlen (failure) - FAILURE_BYTES, NULL);
      char text[FAILURE_BYTES] = "";

      g_strlcpy (text, kept, sizeof text);
      g_array_append_vals (frames, &(uint32_t){ index + 1 }, 1);
      g_array_append_vals (texts, text, 1);
    }
  return frames->len == 0
         || (sc_h5_put (file, "failures/frame", H5T_NATIVE_UINT32, 1, &(hsize_t){ frames->len },
                        frames->data)
             && sc_h5_put (file, "failures/message", type, 1, &(hsize_t){ frames->len },
                           texts->data));
}

/* The file has one state for every failure, and names the side apart from it, if any failed. */
static bool
put_states (hid_t file, const uint8_t *states, hsize_t count)
{
  g_autofree uint8_t *plain = g_malloc (count + 1);
  g_autofree uint8_t *sides = g_malloc (count + 1);
  bool has_side = false;

  for (hsize_t i = 0; i < count; i++)
    {
      plain[i] = MIN (states[i], SC_RECORD_UNREADABLE);
      sides[i] = (uint8_t) (states[i] - plain[i]);
      has_side |= sides[i] != 0;
    }
  return sc_h5_put (file, "frames/state", H5T_NATIVE_UINT8, 1, &count, plain)
         && (!has_side
             || sc_h5_put (file, "frames/failed_side", H5T_NATIVE_UINT8, 1, &count, sides));
}

/* The scan may be running. A frame that is done once the states are read stays so. */
static bool
put_records (hid_t file, ScScan *scan)
{
  const uint32_t begin = sc_scan_begin (scan);
  const uint32_t count = sc_scan_end (scan) - begin;
  const hsize_t length = count;
  g_autofree uint8_t *states = g_malloc (count + 1);
  g_autofree uint32_t *frames = g_new (uint32_t, count + 1);
  g_autofree double *values = g_new (double, count + 1);

  sc_scan_read_states (scan, begin, count, states);
  for (uint32_t i = 0; i < count; i++)
    frames[i] = begin + i + 1;

  bool put = sc_h5_put (file, "frames/frame", H5T_NATIVE_UINT32, 1, &length, frames)
             && put_states (file, states, length);

  for (ScMetric metric = 0; put && metric < SC_N_METRICS; metric++)
    {
      g_autofree char *path = g_strconcat ("frames/", sc_metric_name (metric), NULL);

      if (!sc_scan_has_metric (scan, metric))
        continue;
      sc_scan_read_metric (scan, metric, begin, count, values);
      put = sc_h5_put (file, path, H5T_NATIVE_DOUBLE, 1, &length, values);
    }
  return put && put_failures (file, scan, states);
}

static GBytes *
make_image (ScScan *scan, GError **error)
{
  SC_H5_LOCKED;
  g_auto (ScHid) file = sc_h5_create ();

  return sc_h5_finish (file, put_spec (file, sc_scan_spec (scan)) && put_records (file, scan),
                       error);
}

bool
sc_scan_save (ScScan *scan, const char *path, GError **error)
{
  g_autoptr (GBytes) image = make_image (scan, error);

  if (image == NULL)
    sc_error_name_file (error, path);
  return image != NULL && sc_save (path, SC_FILE_SCAN, image, error);
}

static const char *
read_text (hid_t file, const char *path)
{
  g_autofree char *text = sc_h5_string (file, path);

  return g_intern_string (text);
}

static bool
read_spec (hid_t file, ScScanSpec *spec, GError **error)
{
  if (!sc_h5_string_is (file, "format", FORMAT))
    return sc_fail (error, SC_ERROR_UNSUPPORTED, _ ("this is not a scan"));
  if (sc_h5_number (file, "version") > SC_SCAN_VERSION)
    return sc_fail (error, SC_ERROR_UNSUPPORTED, _ ("this scan needs a newer Spotcheck"));
  *spec = (ScScanSpec){
    .file = read_text (file, "scan/file"),
    .sides = { read_text (file, side_paths[SC_SIDE_A]), read_text (file, side_paths[SC_SIDE_B]) },
    .cell = sc_h5_string_is (file, "scan/cell", ANY_CELL) ? g_intern_string ("")
                                                          : read_text (file, "scan/cell")
  };
  for (size_t i = 0; i < G_N_ELEMENTS (numbers); i++)
    {
      const double value = sc_h5_number (file, numbers[i].path) - numbers[i].added;

      if (!(value >= 0 && value <= UINT32_MAX))
        return sc_fail (error, SC_ERROR_CORRUPT, _ ("the scan’s %s is missing or damaged"),
                        numbers[i].path);
      G_STRUCT_MEMBER (uint32_t, spec, (glong) numbers[i].offset) = (uint32_t) value;
    }
  return (spec->file != NULL && spec->sides[SC_SIDE_A] != NULL && spec->begin < spec->end
          && spec->end <= spec->dataset_frames && spec->dataset_frames <= SC_MAX_FRAMES
          && spec->step > 0 && spec->step <= SC_MAX_COMBINED && spec->shard < spec->n_shards
          && spec->n_shards <= SC_MAX_FRAMES)
         || sc_fail (error, SC_ERROR_CORRUPT, _ ("the scan’s description contradicts itself"));
}

/* A list of exactly @count values, for g_free(). */
static void *
read_list (hid_t file, const char *path, hid_t type, uint32_t count, GError **error)
{
  g_auto (ScHid) dataset = sc_h5_open (file, path, NULL);
  hsize_t dims[H5S_MAX_RANK];
  g_autofree void *values = sc_h5_shape (dataset, dims) == 1 && dims[0] == count
                                ? g_try_malloc0_n (count + 1, H5Tget_size (type))
                                : NULL;

  sc_h5_made_progress ();
  if (values != NULL && H5Dread (dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values) >= 0)
    return g_steal_pointer (&values);
  sc_fail (error, SC_ERROR_CORRUPT, _ ("the scan’s %s is missing or damaged"), path);
  return NULL;
}

static bool
read_records (hid_t file, ScScan *scan, GError **error)
{
  const uint32_t begin = sc_scan_begin (scan);
  const uint32_t count = sc_scan_end (scan) - begin;
  g_autofree uint8_t *states = read_list (file, "frames/state", H5T_NATIVE_UINT8, count, error);
  g_autofree uint8_t *sides = read_list (file, "frames/failed_side", H5T_NATIVE_UINT8, count, NULL);
  g_autoptr (GPtrArray) columns = g_ptr_array_new_with_free_func (g_free);

  if (states == NULL)
    return false;
  for (ScMetric metric = 0; metric < SC_N_METRICS; metric++)
    {
      g_autofree char *path = g_strconcat ("frames/", sc_metric_name (metric), NULL);

      const bool is_kept = sc_scan_has_metric (scan, metric);

      g_ptr_array_add (columns,
                       is_kept ? read_list (file, path, H5T_NATIVE_DOUBLE, count, error) : NULL);
      if (is_kept && columns->pdata[metric] == NULL)
        return false;
    }
  for (uint32_t i = 0; i < count; i++)
    {
      if (states[i] > SC_RECORD_UNREADABLE)
        return sc_fail (error, SC_ERROR_CORRUPT, _ ("the scan’s %s is missing or damaged"),
                        "frames/state");

      const bool is_of_side = sides != NULL && states[i] == SC_RECORD_UNREADABLE;
      ScRecord record = sc_record_blank (states[i] + (is_of_side ? MIN (sides[i], SC_N_SIDES) : 0));

      for (uint32_t metric = 0; metric < columns->len; metric++)
        if (columns->pdata[metric] != NULL)
          record.metrics[metric] = ((const double *) columns->pdata[metric])[i];
      if (i % 65536 == 0)
        sc_h5_made_progress ();
      sc_scan_set (scan, begin + i, &record, NULL);
    }
  return true;
}

static void
read_failures (hid_t file, ScScan *scan)
{
  g_auto (ScHid) dataset = sc_h5_open (file, "failures/frame", NULL);
  g_auto (ScHid) type = failure_type ();
  hsize_t dims[H5S_MAX_RANK];
  const uint32_t count =
      sc_h5_shape (dataset, dims) == 1 ? (uint32_t) MIN (dims[0], sc_scan_end (scan)) : 0;
  g_autofree uint32_t *frames = read_list (file, "failures/frame", H5T_NATIVE_UINT32, count, NULL);
  g_autofree char *texts = read_list (file, "failures/message", type, count, NULL);

  for (size_t i = 0; frames != NULL && texts != NULL && i < count; i++)
    {
      const ScRecord record = sc_scan_get (scan, frames[i] - 1);
      g_autofree char *stored = g_strndup (texts + i * FAILURE_BYTES, FAILURE_BYTES);
      g_autofree char *text = sc_printable (stored);

      if (sc_record_has_failed (record.state))
        sc_scan_set (scan, frames[i] - 1, &record, text);
    }
}

static ScScan *
load (const char *path, GError **error)
{
  g_auto (ScHid) file = sc_h5_open_file (path, error);
  ScScanSpec spec = { 0 };
  g_autoptr (ScScan) scan =
      file >= 0 && read_spec (file, &spec, error) ? sc_scan_new (&spec, error) : NULL;

  if (scan == NULL || !read_records (file, scan, error))
    return NULL;
  read_failures (file, scan);
  return g_steal_pointer (&scan);
}

static void
try_load (void *path)
{
  G_GNUC_UNUSED g_autoptr (ScScan) scan = load (path, NULL);
}

ScScan *
sc_scan_load (const char *path, GError **error)
{
  SC_H5_LOCKED;
  struct stat status = { 0 };

  stat (path, &status);

  ScScan *scan = sc_h5_trial_run (try_load, (void *) path, (uint64_t) status.st_size, error)
                     ? load (path, error)
                     : NULL;

  if (scan == NULL)
    sc_error_name_file (error, path);
  return scan;
}
