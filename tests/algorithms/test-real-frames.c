/* Real frames against the answers in the test data's finders.json. */
#include "support/support.h"

static int
brightest_first (const void *left, const void *right)
{
  const ScSpot *a = left;
  const ScSpot *b = right;

  return a->intensity != b->intensity ? (a->intensity < b->intensity ? 1 : -1)
         : a->y != b->y               ? (a->y > b->y ? 1 : -1)
                                      : (a->x > b->x) - (a->x < b->x);
}

static void
check_entry (JsonObject *entry, const ScFrame *frame, const char *engine)
{
  JsonObject *settings = json_object_get_object_member (entry, "settings");
  JsonArray *brightest = json_object_get_array_member (entry, "brightest");
  g_autoptr (GList) names = json_object_get_members (settings);
  const char *side =
      format ("%s,algorithm=%s", engine, json_object_get_string_member (entry, "algorithm"));

  for (GList *name = names; name != NULL; name = name->next)
    side = format ("%s,%s=%.10g", side, (char *) name->data,
                   json_object_get_double_member (settings, name->data));

  g_autoptr (ScResult) result = find (frame, side);
  const bool has_pixels = !json_object_get_null_member (entry, "strong_pixels");
  if (has_pixels)
    {
      g_assert_cmpint (result->strong_pixels, ==,
                       json_object_get_int_member (entry, "strong_pixels"));
      g_assert_cmpint (sc_result_index_sum (result), ==,
                       json_object_get_int_member (entry, "strong_index_sum"));
    }
  g_assert_cmpint (result->list.n_spots, ==, json_object_get_int_member (entry, "spots"));

  g_autofree ScSpot *spots = sc_reported_spots (result);
  qsort (spots, result->list.n_spots, sizeof (ScSpot), brightest_first);
  for (guint i = 0; i < json_array_get_length (brightest); i++)
    {
      JsonArray *spot = json_array_get_array_element (brightest, i);

      g_assert_cmpfloat_with_epsilon (spots[i].x, json_array_get_double_element (spot, 0), 1e-3);
      g_assert_cmpfloat_with_epsilon (spots[i].y, json_array_get_double_element (spot, 1), 1e-3);
      /* Only peakfinder8's intensities are not whole numbers. */
      g_assert_cmpfloat (fabs (spots[i].intensity / json_array_get_double_element (spot, 2) - 1),
                         <=, has_pixels ? 0 : 1e-4);
      g_assert_cmpint (spots[i].pixels, ==, json_array_get_int_element (spot, 3));
    }
}

/* The plain build runs every entry. Under the sanitizers that would take many minutes. */
static bool
is_wanted (G_GNUC_UNUSED JsonObject *entry)
{
#ifdef __SANITIZE_ADDRESS__
  return g_str_has_prefix (json_object_get_string_member (entry, "file"), "in16c")
         || (g_str_has_prefix (json_object_get_string_member (entry, "file"), "thau_3_2_0003")
             && !g_str_equal (json_object_get_string_member (entry, "algorithm"), "classic"));
#else
  return true;
#endif
}

static void
test_expected (const void *engine)
{
  g_autoptr (JsonArray) entries = engine_is_usable (engine) ? data_list ("finders.json") : NULL;
  g_autoptr (ScFrame) frame = NULL;
  const char *loaded = NULL;

  for (guint i = 0; entries != NULL && i < json_array_get_length (entries); i++)
    {
      JsonObject *entry = json_array_get_object_element (entries, i);
      const char *path =
          is_wanted (entry) ? data_file (json_object_get_string_member (entry, "file")) : NULL;

      if (path == NULL)
        continue;
      if (path != loaded)
        {
          g_clear_pointer (&frame, sc_frame_unref);
          frame = load (loaded = path, 0);
        }
      check_entry (entry, frame, engine);
    }
  g_assert_true (loaded != NULL || g_test_failed ());
}

static void
test_faults (const void *engine)
{
  static const struct
  {
    const char *settings;
    uint32_t differing;
  } runs[] = {
    { "fault=raw-main-loop", 876 },
    { "fault=raw-main-loop,waves=96", 433 },
    { "fault=raw-main-loop,waves=158", 0 },
    { "fault=square-32", 0 },
  };
  const char *path = engine_is_usable (engine) ? data_file ("thau_3_2_0001.cbf.bz2") : NULL;

  if (path == NULL)
    return;

  g_autoptr (ScFrame) frame = load (path, 0);
  g_autoptr (ScResult) right = find (frame, "cpu");
  g_assert_cmpuint (right->strong_pixels, ==, 5248);
  for (size_t i = 0; i < G_N_ELEMENTS (runs); i++)
    {
      g_autoptr (ScResult) wrong =
          find (frame, format ("%s,%s", (char *) engine, runs[i].settings));
      g_autoptr (ScComparison) comparison = sc_compare (right, wrong);

      g_assert_cmpuint (comparison->differing_pixels, ==, runs[i].differing);
    }
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  add_for_engines ("/real-frames/expected", FROM_REFERENCE, test_expected);
  add_for_engines ("/real-frames/faults", KERNELS_ONLY, test_faults);
  return g_test_run ();
}
