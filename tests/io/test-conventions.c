/* What particular labs and detectors mean by their files. */
#include "support/lab-files.h"

/* Takes @content. Every shorter file is refused. */
static ScFrame *
load_whole (GString *content)
{
  g_autoptr (GString) own = content;

  for (size_t size = 20; size < own->len; size += own->len / 7)
    assert_refused (write_file ("cut", own->str, size), 0, "");
  assert_refused (write_file ("cut", own->str, own->len - 1), 0, "");
  return load (write_string ("whole", own), 0);
}

static bool
warns (const ScFrame *frame, const char *part)
{
  for (guint i = 0; i < frame->header->warnings->len; i++)
    if (strstr (frame->header->warnings->pdata[i], part) != NULL)
      return true;
  return false;
}

static void
test_smv_sites (void)
{
  static const struct
  {
    const char *keys, *options;
    double x, y, gain, pedestal;
  } cases[] = {
    { "", "", 10, 20, 1, 0 },
    { "", "--beam-convention as-named --gain 3 --pedestal -2", 20, 10, 3, -2 },
    { "DETECTOR_SN=445;DENZO_XBEAM=1.5;DENZO_YBEAM=2.5;", "", 25, 15, 2.4, 40 },
    { "DETECTOR_SN=917;BIN=2x2;BIN_TYPE=HW;IMAGE_PEDESTAL=20;", "", 10, 20, 1.8, 20 },
    { "DETECTOR_SN=471;GAIN=5;", "", 10, 20, 5, 0 },
    { "DETECTOR_SN=901;BEAMLINE=CetaD_Leeds;", "", 10, 20, 26, 0 },
    { "BEAMLINE=fake;ADC_OFFSET=40;", "", 21, 21, 1, 40 },
    { "BEAMLINE=timepix_su;", "", 2, 1, 1, 0 },
  };

  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GString) file = make_smv (
          format ("PIXEL_SIZE=0.1;BEAM_CENTER_X=2;BEAM_CENTER_Y=1;%s\n", cases[i].keys), false);
      JsonObject *info = cli_json (
          0, format ("info %s --json %s", write_string ("site.img", file), cases[i].options));

      g_assert_cmpfloat (sc_json_member (info, "beam_x_px"), ==, cases[i].x);
      g_assert_cmpfloat (sc_json_member (info, "beam_y_px"), ==, cases[i].y);
      g_assert_cmpfloat (sc_json_member (info, "gain"), ==, cases[i].gain);
      g_assert_cmpfloat (sc_json_member (info, "pedestal"), ==, cases[i].pedestal);
      assert_contains (json_array_get_string_element (sc_json_array (info, "warnings"), 0),
                       "convention");
    }
  assert_contains (cli (2, "info demo:three --beam-convention swaped"), "swapped");
}

static void
test_headers (void)
{
  g_autoptr (ScFrame) dtrek = load_whole (make_smv (DTREK_TEXT, false));
  g_autoptr (ScFrame) mar = load_whole (make_marccd (20000));
  g_autoptr (ScFrame) esrf = load_whole (make_marccd (2000));
  g_autoptr (ScFrame) dectris = load_whole (make_dectris_tiff ());
  g_autoptr (ScFrame) fei = load_whole (make_fei ());

  g_assert_cmpfloat_with_epsilon (sc_geometry_resolution (&dtrek->geometry, 19.5, 9.5),
                                  0.75 / sin (G_PI / 18), 1e-6);
  g_assert_cmpfloat (dtrek->geometry.rotation.width_deg, ==, 0.5);
  assert_pattern (mar, 0, 50, 30);
  g_assert_true (mar->geometry.beam_x_px == 20 && mar->geometry.beam_y_px == 15
                 && mar->geometry.distance_mm == 90);
  g_assert_true (mar->sensor.pedestal == 10 && mar->geometry.wavelength_a == 0.98
                 && mar->geometry.rotation.start_deg == 45);
  g_assert_true (esrf->geometry.beam_x_px == 20 && warns (esrf, "ESRF") && !warns (mar, "ESRF"));
  g_assert_true (PIXEL (dectris, 0, 0) == SC_MASKED && dectris->geometry.distance_mm == 150
                 && dectris->geometry.beam_y_px == 10);
  g_assert_cmpfloat_with_epsilon (fei->geometry.wavelength_a, 0.025079, 1e-6);
  g_assert_cmpfloat_with_epsilon (fei->geometry.distance_mm, 0.028 / (1e7 * 0.025079e-10), 0.1);
  g_assert_true (fei->sensor.gain == 26 && warns (fei, "assumed"));
}

static void
test_pixels (void)
{
  g_autoptr (ScFrame) bruker = load_whole (make_bruker ());
  g_autoptr (ScFrame) packed = load_whole (make_packed_cbf ());
  g_autoptr (ScFrame) npy = load_whole (make_npy ());
  g_autoptr (GString) gaps = make_npy ();

  g_assert_cmpmem (bruker->pixels, 16, ((int32_t[]){ 3, 364, 70064, 65 + pattern (0, 3, 0) }), 16);
  g_assert_true (bruker->geometry.distance_mm == 65 && bruker->geometry.beam_x_px == 20
                 && bruker->sensor.gain == 4);
  g_assert_cmpfloat_with_epsilon (sc_geometry_resolution (&bruker->geometry, 19.5, 9.5),
                                  0.355 / sin (G_PI / 36), 1e-6);
  assert_pattern (packed, 0, 50, 30);
  assert_pattern (npy, 0, 50, 30);
  memset (gaps->str + 128 + 200, 0xff, 200);

  g_autoptr (ScFrame) pilatus = load (write_string ("gaps.npy", gaps), 0);
  g_assert_true (sc_frame_totals (pilatus).masked == 50 && warns (pilatus, "PILATUS"));
  memcpy (gaps->str + 128, &(int32_t){ -3 }, 4);

  g_autoptr (ScFrame) other = load (write_string ("gaps.npy", gaps), 0);
  g_assert_cmpuint (sc_frame_totals (other).masked, ==, 0);
}

static void
test_refused_by_name (void)
{
  assert_refused (write_file ("a", "\0\0\0\3\0\0\1\0\0\0\0\1", 12), 0, "Gatan");
  assert_refused (write_file ("a", "II\x97\1\x20\2", 6), 0, "TIA SER");
  assert_refused (write_file ("a", "MQ1,000001,00384", 16), 0, "Merlin");
  assert_refused (write_file ("a", "\xd2\4\0\0\xfc\10", 6), 0, "mar345");
  assert_refused (write_file ("a", "R-AXIS4", 7), 0, "R-AXIS");
}

static double
follow (JsonObject *object, const char *key)
{
  return g_str_has_prefix (key, "spots.0.")
             ? sc_json_member (sc_json_element (sc_json_array (object, "spots"), 0), key + 8)
             : sc_json_member (object, key);
}

static void
test_cases (void)
{
  const char *path = shared_file ("faults/files", "cases.json");
  g_autoptr (JsonNode) root = path != NULL ? json_from_string (read_text (path), NULL) : NULL;
  JsonArray *cases = root != NULL ? json_node_get_array (root) : NULL;

  for (guint i = 0; sc_json_element (cases, i) != NULL; i++)
    {
      JsonObject *item = sc_json_element (cases, i), *expected = sc_json_object (item, "expect");
      const char *line = format ("%s %s --json", sc_json_text (item, "command"),
                                 shared_file ("faults/files", sc_json_text (item, "file")));
      g_autoptr (GList) keys = json_object_get_members (expected);

      for (guint k = 0; k < json_array_get_length (sc_json_array (item, "args")); k++)
        line =
            format ("%s %s", line, json_array_get_string_element (sc_json_array (item, "args"), k));
      for (const GList *key = keys; key != NULL; key = key->next)
        if (!(fabs (follow (cli_json (0, line), key->data) - sc_json_member (expected, key->data))
              <= sc_json_member (item, "tolerance")))
          g_error ("%s: %s is wrong", line, (char *) key->data);
    }
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/conventions/smv-sites", test_smv_sites);
  g_test_add_func ("/conventions/headers", test_headers);
  g_test_add_func ("/conventions/pixels", test_pixels);
  g_test_add_func ("/conventions/refused-by-name", test_refused_by_name);
  g_test_add_func ("/conventions/cases", test_cases);
  return g_test_run ();
}
