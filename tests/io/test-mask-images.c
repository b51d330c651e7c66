/* Masks as users have them. Each covers (3, 1) and (48, 29) of 50 × 30 pixels. */
#include "exchange/mask-file.h"
#include "support/hdf5-files.h"

#include <png.h>

#define WIDTH 50
#define HEIGHT 30

static bool
is_set (int x, int y)
{
  return (x == 3 && y == 1) || (x == 48 && y == 29);
}

static void
assert_is_the_mask (const char *path)
{
  g_autoptr (ScFrame) frame = flat_frame (WIDTH, HEIGHT, 1);
  g_autoptr (ScShapes) shapes = NULL;
  g_autoptr (GError) error = NULL;

  sc_mask_load (path, &shapes, &error);
  g_assert_no_error (error);

  g_autoptr (ScMask) cover = sc_shapes_cover (shapes, frame, NULL);
  g_autoptr (ScResult) as_side = find (frame, format ("file:%s", path));

  g_assert_cmpuint (sc_mask_count_rows (cover, 0, HEIGHT), ==, 2);
  g_assert_true (sc_mask_get (cover, 3, 1) && sc_mask_get (cover, 48, 29));
  g_assert_true (sc_mask_equal (cover, as_side->strong));
}

static GString *
make_npy (const char *type, uint64_t bits, bool by_columns)
{
  const char *header = format ("{'descr': '%s', 'fortran_order': %s, 'shape': (30, 50), }  \n",
                               type, by_columns ? "True" : "False");
  GString *file = g_string_new_len ("\x93NUMPY\x01\x00", 8);

  append_integer (file, strlen (header), 2, false);
  g_string_append (file, header);
  for (int i = 0; i < WIDTH * HEIGHT; i++)
    append_integer (
        file, (by_columns ? is_set (i / HEIGHT, i % HEIGHT) : is_set (i % WIDTH, i / WIDTH)) * bits,
        type[2] - '0', *type == '>');
  return file;
}

static void
test_npy (void)
{
  static const struct
  {
    const char *type;
    uint64_t bits;
  } types[] = { { "|b1", 1 },
                { "|i1", 0xff },
                { ">u2", 256 },
                { "<i8", UINT64_C (1) << 40 },
                { "<f4", 0x3e800000 /* 0.25 */ },
                { "<f8", 0x7ff8000000000000 /* NaN */ } };

  for (size_t i = 0; i < 2 * G_N_ELEMENTS (types); i++)
    {
      g_autoptr (GString) file = make_npy (types[i / 2].type, types[i / 2].bits, i % 2);

      assert_is_the_mask (write_string ("mask.npy", file));
    }

  g_autoptr (GString) odd = make_npy ("<c8", 1, false);
  g_autoptr (GString) cut = g_string_truncate (make_npy ("|b1", 1, false), 200);

  assert_contains (cli (2, format ("mask demo:three --mask %s", write_string ("odd.npy", odd))),
                   "not of booleans");
  assert_contains (cli (2, format ("mask demo:three --mask %s", write_string ("cut.npy", cut))),
                   "truncated");
}

static void
test_png (void)
{
  static const struct
  {
    uint32_t format;
    uint8_t clear[4], set[4];
  } kinds[] = { { PNG_FORMAT_GRAY, { 0 }, { 1 } },
                { PNG_FORMAT_LINEAR_Y, { 0 }, { 1, 0 } },
                { PNG_FORMAT_RGB, { 0 }, { 0, 0, 255 } },
                { PNG_FORMAT_RGBA, { 255, 255, 255, 0 }, { 0, 0, 0, 255 } } };

  for (size_t kind = 0; kind < G_N_ELEMENTS (kinds); kind++)
    {
      png_image image = {
        .version = PNG_IMAGE_VERSION, .width = WIDTH, .height = HEIGHT, .format = kinds[kind].format
      };
      g_autoptr (GByteArray) pixels = g_byte_array_new ();

      for (int i = 0; i < WIDTH * HEIGHT; i++)
        g_byte_array_append (pixels,
                             is_set (i % WIDTH, i / WIDTH) ? kinds[kind].set : kinds[kind].clear,
                             PNG_IMAGE_PIXEL_SIZE (image.format));
      g_assert_true (png_image_write_to_file (&image, scratch (format ("%zu.png", kind)), 0,
                                              pixels->data, 0, NULL));
      assert_is_the_mask (scratch (format ("%zu.png", kind)));
    }

  g_autoptr (GString) cut = g_string_truncate (read_string (scratch ("0.png")), 60);

  assert_contains (cli (2, format ("mask demo:three --mask %s", write_string ("cut.png", cut))),
                   "PNG is damaged");
}

static void
test_fit2d (void)
{
  g_autoptr (GString) file = g_string_new (NULL);

  for (int i = 0; i < 256; i++)
    append_integer (file, i < 6 ? (const int[]){ 'M', 'A', 'S', 'K', WIDTH, HEIGHT }[i] : 0, 4,
                    false);
  for (int y = 0; y < HEIGHT; y++)
    append_integer (file, (uint64_t) is_set (3, y) << 3 | (uint64_t) is_set (48, y) << 48, 8,
                    false);
  assert_is_the_mask (write_string ("mask.msk", file));
}

static void
test_hdf5 (void)
{
  double values[WIDTH * HEIGHT];
  int8_t booleans[WIDTH * HEIGHT];

  for (int i = 0; i < WIDTH * HEIGHT; i++)
    values[i] = 0.25 * (booleans[i] = is_set (i % WIDTH, i / WIDTH));
  {
    g_auto (ScHid) floats = h5_create ("floats.h5");
    g_auto (ScHid) file = h5_create ("booleans.h5");
    g_auto (ScHid) type = H5Tenum_create (H5T_NATIVE_INT8);
    g_auto (ScHid) space = H5Screate_simple (2, (hsize_t[]){ HEIGHT, WIDTH }, NULL);

    H5Tenum_insert (type, "FALSE", &(int8_t){ 0 });
    H5Tenum_insert (type, "TRUE", &(int8_t){ 1 });

    g_auto (ScHid) dataset =
        H5Dcreate2 (file, "bad", type, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);

    H5Dwrite (dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, booleans);
    h5_array (floats, "/data", H5T_IEEE_F32LE, 2, (hsize_t[]){ HEIGHT, WIDTH }, H5P_DEFAULT,
              values);
  }
  assert_is_the_mask (scratch ("booleans.h5"));
  assert_is_the_mask (scratch ("floats.h5"));

  /* A detector's own further masks may have any number, and fractions. */
  const char *master = write_dectris ("masked", 1, 1);
  {
    g_auto (ScHid) file = h5_edit (master);

    h5_array (file, "/entry/instrument/detector/pixel_mask_12", H5T_IEEE_F32LE, 2,
              (hsize_t[]){ HEIGHT, WIDTH }, H5P_DEFAULT, values);
  }

  g_autoptr (ScFrame) frame = load (master, 0);

  g_assert_true (PIXEL (frame, 3, 1) == SC_MASKED && PIXEL (frame, 48, 29) == SC_MASKED);
}

static void
test_unknown_kind (void)
{
  assert_contains (
      cli (2, format ("mask demo:three --mask %s", write_file ("pixels.mask", "\x80\x04\x95", 3))),
      "not a mask in a known format");
}

/* Long lists take another way through the reader than short ones. */
static void
test_long_json (void)
{
  g_autoptr (GString) text =
      g_string_new ("{\"format\": \"spotcheck-mask\", \"version\": 1, \"width\": 50, \"height\": "
                    "30, \"shapes\": [{\"pixels\": [3, 1, 1");
  g_autoptr (ScShapes) shapes = NULL;
  g_autoptr (GError) error = NULL;

  for (int i = 0; i < 40; i++)
    g_string_append (text, " ,\n 48,2.9e1,\t1");
  g_assert_true (
      sc_mask_load (write_string ("long.json", g_string_append (text, "\n]}]}")), &shapes, NULL));
  g_assert_cmpuint (sc_shapes_get (shapes, 0).count, ==, 123);
  g_assert_cmpfloat (sc_shapes_get (shapes, 0).numbers[121], ==, 29);
  g_clear_pointer (&shapes, sc_shapes_unref);
  patch (text, "2.9e1", ",");
  g_assert_false (sc_mask_load (write_string ("long.json", text), &shapes, NULL));
  for (int i = 0; i < 1100000; i++)
    g_string_append (text, "[],");
  g_assert_false (sc_mask_load (write_string ("long.json", text), &shapes, &error));
  assert_contains (error->message, "limit of 2,000,000");
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/mask-images/npy", test_npy);
  g_test_add_func ("/mask-images/png", test_png);
  g_test_add_func ("/mask-images/fit2d", test_fit2d);
  g_test_add_func ("/mask-images/hdf5", test_hdf5);
  g_test_add_func ("/mask-images/unknown-kind", test_unknown_kind);
  g_test_add_func ("/mask-images/long-json", test_long_json);
  return g_test_run ();
}
