/* Frames decoded by the kernels, against the same frames decoded on the host. */
#include "batch/stream.h"
#include "io/hdf5/copies.h"
#include "support/hdf5-files.h"

#include <unistd.h>

#define MAX_FRAMES 64

typedef struct
{
  ScResult *results[MAX_FRAMES];
  const char *errors[MAX_FRAMES];
} Found;

static bool
keep (const ScStreamed *frame, void *data)
{
  Found *found = data;
  const ScResult *result = frame->results[0];
  const uint32_t index = frame->index;
  const GError *error = frame->error;

  g_assert_true (found->results[index] == NULL && found->errors[index] == NULL);
  found->results[index] = result != NULL ? sc_result_ref (result) : NULL;
  found->errors[index] = error != NULL ? g_intern_string (error->message) : NULL;
  return true;
}

/* Each frame gives the host's spots or an error; returns how many gave spots. With @packed they
 * must not have been decoded on the host. */
static uint32_t
check_stream (const char *path, const char *engine, const char *settings, bool packed, Found *found)
{
  g_autoptr (ScDataset) dataset = sc_dataset_open (path, NULL);
  uint32_t good = 0;

  *found = (Found){ 0 };
  sc_stream_run (&(ScStream){ .dataset = dataset,
                              .side = side_of (format ("%s,%s", engine, settings)),
                              .count = sc_dataset_count (dataset),
                              .threads = 3,
                              .found = keep,
                              .data = found });
  for (uint32_t i = 0; i < sc_dataset_count (dataset); i++)
    {
      g_autoptr (ScResult) result = g_steal_pointer (&found->results[i]);
      g_autoptr (ScFrame) frame = sc_dataset_read (dataset, i, NULL);

      if (result == NULL)
        assert_contains (found->errors[i], path);
      if (result == NULL || frame == NULL)
        continue;

      g_autoptr (ScResult) right = find (frame, format ("cpu,%s", settings));
      g_assert_cmpint (result->frame->pixels == NULL, ==,
                       packed && right->side.engine != result->side.engine);
      g_assert_cmpuint (result->strong_pixels, ==, right->strong_pixels);
      g_assert_cmpuint (result->list.n_spots, ==, right->list.n_spots);
      for (uint32_t s = 0; s < right->list.n_spots; s++)
        g_assert_true (sc_spot_equal (&result->list.spots[s], &right->list.spots[s]));
      good += right->list.n_spots > 0;
    }
  return good;
}

/* Every unmasked pixel above 0 counts towards a spot, so a wrong one shows. */
#define EVERYTHING "snr=0,count_threshold=0,min_pixels=1,max_pixels=1000000"

static void
test_types (const void *engine)
{
  static const int sizes[][2] = { { 3, 2 }, { 7, 601 }, { 64, 64 }, { 301, 95 } };
  const hid_t types[] = { H5T_STD_U8LE,  H5T_STD_I8LE,  H5T_STD_U16LE,
                          H5T_STD_I16LE, H5T_STD_U32LE, H5T_STD_I32LE };
  Found found;

  for (size_t i = 0; engine_is_usable (engine) && i < G_N_ELEMENTS (sizes) * G_N_ELEMENTS (types);
       i++)
    {
      const int *size = sizes[i % 4];
      const int pixels = 2 * size[0] * size[1];
      const double top = exp2 (8.0 * H5Tget_size (types[i / 4]) - (i / 4 % 2));
      g_autofree double *values = g_new (double, pixels);
      ScRandom random = sc_random_new (i, 0);
      const hid_t file = h5_create ("types.h5");

      for (int p = 0; p < pixels; p++)
        values[p] = p % 97 == 0   ? top - 1 - p % 3
                    : p % 89 == 0 ? -5
                    : p / 500 % 2 ? p % 3
                                  : sc_random_poisson (&random, 0.6);
      values[1] = values[pixels - 1] = 9;
      h5_compressed (file, "/entry/data/data", types[i / 4], (hsize_t[]){ 2, size[1], size[0] },
                     SC_CODEC_BITSHUFFLE_LZ4, values);
      sc_h5_close (file);
      g_assert_cmpuint (check_stream (scratch ("types.h5"), engine, EVERYTHING, true, &found), ==,
                        2);
    }
}

static void
test_masks_and_fallback (const void *engine)
{
  const char *master = engine_is_usable (engine) ? write_dectris ("series", 3, 2) : NULL;
  Found found;

  if (master == NULL)
    return;
  g_assert_cmpuint (check_stream (master, engine, EVERYTHING, true, &found), ==, 6);
  g_assert_cmpuint (check_stream (master, engine, EVERYTHING ",scale=2", false, &found), ==, 6);
  g_assert_cmpuint (check_stream ("demo:tall", engine, "snr=3", false, &found), ==, 1);
  unlink (scratch ("series_data_000002.h5"));
  g_assert_cmpuint (check_stream (master, engine, EVERYTHING, true, &found), ==, 4);
  assert_contains (found.errors[2], "series_data_000002.h5");
}

static void
test_real (const void *engine)
{
  const char *path = engine_is_usable (engine) ? data_file ("eiger4m_protein_bslz4.h5") : NULL;
  const char *master = path != NULL ? data_file ("derived_eiger_master.h5") : NULL;
  Found found;

  if (master == NULL)
    return;
  g_assert_cmpuint (check_stream (path, engine, "snr=4", true, &found), ==, 1);
  for (size_t i = 0; sc_algorithms[i] != NULL; i++)
    g_assert_cmpuint (check_stream (master, engine,
                                    format ("algorithm=%s,d_min=2%s", sc_algorithms[i]->name,
                                            sc_algorithms[i]->starter != NULL ? ",threshold=9"
                                            : sc_algorithms[i]->gives_scores  ? ",t=3"
                                                                              : ""),
                                    !sc_algorithms[i]->gives_scores, &found),
                      ==, 3);
}

/* Under the sanitizers this also shows that no damage leads out of bounds. */
static void
test_corrupt_chunks (const void *engine)
{
  g_autoptr (ScFrame) frame = noisy_frame (150, 101, 0.3, 1);
  g_autofree char *path = NULL;
  ScRandom random = sc_random_new (2, 0);
  uint32_t refused = 0;
  Found found;

  if (!engine_is_usable (engine))
    return;
  sc_write_copies (frame, MAX_FRAMES, &path, NULL);

  g_autoptr (GString) whole = read_string (path);
  g_autoptr (ScDataset) dataset = sc_dataset_open (path, NULL);
  for (int round = 0; round < 8; round++)
    {
      g_autoptr (GString) damaged = g_string_new_len (whole->str, whole->len);

      for (uint32_t i = 1; i < MAX_FRAMES - 1; i++)
        {
          g_auto (ScPacked) packed = { 0 };

          g_assert_true (sc_dataset_locate (dataset, i, &packed));
          for (int hit = 0; hit <= round * round; hit++)
            damaged
                ->str[packed.offset + 12 + sc_random_below (&random, packed.packing.bytes - 12)] =
                (char) (hit % 3 == 1 ? 255 : sc_random_below (&random, 256));
        }
      g_assert_cmpuint (
          check_stream (write_string ("damaged.h5", damaged), engine, EVERYTHING, true, &found), >=,
          2);
      g_assert_true (found.errors[0] == NULL && found.errors[MAX_FRAMES - 1] == NULL);
      for (uint32_t i = 0; i < MAX_FRAMES; i++)
        refused += found.errors[i] != NULL && strstr (found.errors[i], "corrupt") != NULL;
    }
  g_assert_cmpuint (refused, >, 200);
}

static bool
count_spots (const ScStreamed *frame, void *counts)
{
  ((uint32_t *) counts)[frame->index] = frame->results[SC_SIDE_B]->list.n_spots;
  return true;
}

static void
test_frames_in_memory (void)
{
  g_autoptr (ScFrame) first = load ("demo:short", 0);
  g_autoptr (ScFrame) second = flat_frame (40, 40, 1);
  g_autoptr (ScDataset) dataset = sc_dataset_from_frames ("two", (ScFrame *[]){ first, second }, 2);
  g_autoptr (GError) error = NULL;
  const ScSide side = side_of ("emulated");
  uint32_t counts[2] = { 9, 9 };

  sc_stream_run (
      &(ScStream){ dataset, side_of ("cpu"), 0, 2, 2, count_spots, counts, .second = &side });
  g_assert_true (counts[0] == 2 && counts[1] == 0);
  g_assert_null (sc_dataset_read (dataset, 2, &error));
  assert_contains (error->message, "two: there is no frame 3");
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  add_for_engines ("/stream/types", KERNELS_ONLY, test_types);
  add_for_engines ("/stream/masks-and-fallback", FROM_CPU, test_masks_and_fallback);
  add_for_engines ("/stream/real", KERNELS_ONLY, test_real);
  add_for_engines ("/stream/corrupt-chunks", KERNELS_ONLY, test_corrupt_chunks);
  g_test_add_func ("/stream/frames-in-memory", test_frames_in_memory);
  return g_test_run ();
}
