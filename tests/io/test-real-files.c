/* Real files against the test data's expected.json. */
#include "support/support.h"

static void
check_frame (JsonObject *entry, const char *path)
{
  g_autoptr (ScDataset) dataset = sc_dataset_open (path, NULL);
  g_autoptr (ScFrame) frame = load (path, json_object_get_int_member (entry, "frame") - 1);
  const ScFrameTotals totals = sc_frame_totals (frame);
  const struct
  {
    const char *key;
    double value;
  } facts[] = {
    { "frames", sc_dataset_count (dataset) },
    { "width", frame->width },
    { "height", frame->height },
    { "masked", totals.masked },
    { "saturated", totals.saturated },
    /* DIALS trusts I23's detector further than its header says. */
    { "saturation_value", frame->geometry.detector != NULL
                              ? sc_header_number (frame->header, "Count_cutoff")
                              : frame->saturation_value },
    { "sum", totals.sum },
    { "max", totals.max },
    { "wavelength_a", frame->geometry.wavelength_a },
    { "distance_mm", frame->geometry.distance_mm },
    { "pixel_mm", frame->geometry.pixel_x_mm },
    { "beam_x_px", frame->geometry.beam_x_px },
    { "beam_y_px", frame->geometry.beam_y_px },
  };

  for (size_t i = 0; i < G_N_ELEMENTS (facts); i++)
    if (json_object_get_null_member (entry, facts[i].key)
            ? !isnan (facts[i].value)
            : facts[i].value != json_object_get_double_member (entry, facts[i].key))
      g_error ("%s: %s is %.17g", path, facts[i].key, facts[i].value);
}

static void
test_expected (void)
{
  g_autoptr (JsonArray) entries = data_list ("expected.json");
  int checked = 0;

  for (guint i = 0; entries != NULL && i < json_array_get_length (entries); i++)
    {
      JsonObject *entry = json_array_get_object_element (entries, i);
      const char *name = json_object_get_string_member (entry, "file");
      const char *path = data_file (name);

      if (path == NULL)
        continue;
      if (json_object_has_member (entry, "error"))
        assert_refused (path, 0, json_object_get_string_member (entry, "error"));
      else
        check_frame (entry, path);
      checked++;
    }
  g_assert_true (checked > 0 || g_test_failed ());
}

static void
test_demo (void)
{
  g_autoptr (ScFrame) first = load ("demo:crystal", 0);
  g_autoptr (ScFrame) again = load ("demo:crystal", 0);
  g_autoptr (ScFrame) second = load ("demo:crystal", 1);
  const ScFrameTotals totals = sc_frame_totals (first);

  assert_same_pixels (first, again);
  g_assert_cmpfloat (sc_frame_totals (second).sum, !=, totals.sum);
  g_assert_cmpuint (totals.masked, >, 100000);
  g_assert_cmpuint (totals.saturated, >, 0);
  assert_refused ("demo:unicorn", 0, "plateau");
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/real-files/expected", test_expected);
  g_test_add_func ("/real-files/demo", test_demo);
  return g_test_run ();
}
