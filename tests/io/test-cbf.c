#include "support/files.h"

static ScFrame *
sample (void)
{
  ScFrame *frame = noisy_frame (67, 45, 20, 3);

  PIXEL (frame, 5, 0) = 40000;
  PIXEL (frame, 66, 44) = 1000000;
  return frame;
}

static void
test_round_trip (void)
{
  g_autoptr (ScFrame) expected = sample ();

  PIXEL (expected, 9, 9) = 1000001;

  g_autoptr (GString) cbf = make_cbf (expected, PILATUS_HEADER);
  PIXEL (expected, 9, 9) = SC_SATURATED;
  for (const char *const *name =
           (const char *const[]){ "a.cbf", "a.cbf.gz", "a.cbf.bz2", "no extension \xff", NULL };
       *name != NULL; name++)
    {
      g_autoptr (ScFrame) frame = load (write_string (*name, cbf), 0);

      assert_same_pixels (frame, expected);
      g_assert_cmpfloat (frame->saturation_value, ==, 1000000);
      g_assert_cmpfloat (frame->geometry.distance_mm, ==, 250);
      g_assert_cmpfloat (frame->geometry.pixel_x_mm, ==, 0.172);
      g_assert_cmpfloat (frame->geometry.beam_y_px, ==, 20.25);
    }
}

static void
test_no_header (void)
{
  g_autoptr (ScFrame) expected = sample ();
  g_autoptr (GString) cbf = make_cbf (expected, "# Wavelength 0.0 A\n");
  g_autoptr (ScFrame) frame = load (write_string ("bare.cbf", cbf), 0);

  assert_same_pixels (frame, expected);
  g_assert_true (isnan (frame->geometry.wavelength_a) && isnan (frame->geometry.beam_x_px)
                 && isnan (frame->saturation_value));
}

static void
test_bad_headers (void)
{
  static const char *const cases[][3] = {
    { "Content-MD5: ", "Content-MD5: A", "MD5" },
    { "x-CBF_BYTE_OFFSET", "x-CBF_PACKED_V2", "X-CBF_PACKED_V2" },
    { "Encoding: BINARY", "Encoding: BASE64", "BASE64" },
    { "Fastest-Dimension: 67", "Fastest-Dimension: 66", "width and height" },
    { "Fastest-Dimension: 67", "Fastest-Dimension: 70000", "too large" },
    { "Fastest-Dimension: 67", "Fastest-Dimension: -4", "not a size" },
    { "X-Binary-Size: ", "X-Binary-Size: 99999999", "X-Binary-Size" },
    { "signed 32-bit integer", "signed 32-bit complex IEEE", "complex" },
  };
  g_autoptr (ScFrame) frame = sample ();

  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GString) cbf = make_cbf (frame, PILATUS_HEADER);

      patch (cbf, cases[i][0], cases[i][1]);
      assert_refused (write_string ("bad.cbf", cbf), 0, cases[i][2]);
    }
}

static void
test_bad_files (void)
{
  g_autoptr (ScFrame) frame = sample ();
  g_autoptr (GString) cbf = make_cbf (frame, PILATUS_HEADER);

  assert_refused (scratch ("absent.cbf"), 0, "No such file");
  assert_refused (write_file ("empty.cbf", "", 0), 0, "empty");
  assert_refused (write_file ("text.cbf", "hello", 5), 0, "known format");
  assert_refused (write_file ("header.cbf", cbf->str, 200), 0, "truncated");
  assert_refused (write_file ("half.cbf", cbf->str, cbf->len - 500), 0, "truncated");
  assert_refused (write_string ("whole.cbf", cbf), 1, "no frame 2");
  for (const char *const *name = (const char *const[]){ "whole.gz", "whole.bz2", NULL };
       *name != NULL; name++)
    {
      g_autoptr (GString) packed = read_string (write_string (*name, cbf));

      assert_refused (write_file ("cut", packed->str, packed->len - 3), 0, "truncated");
      packed->str[packed->len / 2] ^= 0x10;
      assert_refused (write_string ("flipped", packed), 0, "corrupt");
    }
  for (int i = 0; i < 3000000; i++)
    g_string_append_c (cbf, '\0');
  assert_refused (write_string ("bomb.cbf.gz", cbf), 0, "expands past");
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/cbf/round-trip", test_round_trip);
  g_test_add_func ("/cbf/no-header", test_no_header);
  g_test_add_func ("/cbf/bad-headers", test_bad_headers);
  g_test_add_func ("/cbf/bad-files", test_bad_files);
  return g_test_run ();
}
