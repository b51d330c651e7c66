/* Through mask files, so that nothing but the masks can give the fault away. */
#include "compare/diagnosis.h"

#include "support/hdf5-files.h"

static const char *
save_mask (const ScMask *mask)
{
  g_auto (ScHid) file = h5_create ("mask.h5");
  g_autofree double *values = g_new (double, mask->width * mask->height);

  for (uint32_t i = 0; i < mask->width * mask->height; i++)
    values[i] = 255 * sc_mask_get (mask, i % mask->width, i / mask->width);
  h5_array (file, "/mask", H5T_STD_U8LE, 2, (hsize_t[]){ mask->height, mask->width }, H5P_DEFAULT,
            values);
  return scratch ("mask.h5");
}

static ScDiagnosis *
diagnose_mask (const ScFrame *frame, const ScMask *mask, const char *settings)
{
  g_autoptr (ScResult) a = find (frame, format ("cpu,%s", settings));
  g_autoptr (ScResult) b = find (frame, format ("file:%s,%s", save_mask (mask), settings));
  g_autoptr (ScComparison) comparison = sc_compare (a, b);

  g_assert_false (comparison->agree);
  return sc_diagnose (comparison, NULL, NULL);
}

static bool
has_finding (const ScDiagnosis *diagnosis, const char *kind)
{
  for (guint i = 0; i < diagnosis->findings->len; i++)
    if (g_str_equal (g_array_index (diagnosis->findings, ScFinding, i).kind, kind))
      return true;
  return false;
}

static void
check (const ScFrame *frame, const char *settings, const char *faults, const char *expected,
       const char *finding)
{
  g_autoptr (ScResult) faulty = find (frame, format ("emulated,%s,fault=%s", settings, faults));
  g_autoptr (ScDiagnosis) diagnosis = diagnose_mask (frame, faulty->strong, settings);

  g_ptr_array_add (diagnosis->reproduced_by, NULL);

  g_autofree char *named = g_strjoinv (" ", (char **) diagnosis->reproduced_by->pdata);
  g_assert_cmpstr (named, ==, expected);
  g_assert_true (diagnosis->departs[SC_SIDE_B] && !diagnosis->departs[SC_SIDE_A]);
  if (!has_finding (diagnosis, finding))
    g_error ("%s: no %s in %s", faults, finding, sc_diagnosis_text (diagnosis));
}

static void
test_each_fault (void)
{
  const char *settings = "snr=2,count_threshold=8,waves=7,block=100";
  g_autoptr (ScFrame) frame = noisy_frame (330, 500, 4, 1);
  g_autoptr (ScFrame) plateau = load ("demo:plateau", 0);
  g_autoptr (ScFrame) tall = load ("demo:tall", 0);

  check (frame, settings, "raw-main-loop", "raw-main-loop", "second-pass");
  check (frame, settings, "single-pass", "single-pass", "second-pass");
  check (frame, "snr=1,count_threshold=0,waves=25", "short-priming", "short-priming", "wave-edge");
  check (frame, "snr=1,count_threshold=0,waves=7,block=50", "short-halo", "short-halo",
         "block-edge");
  check (frame, settings, "inclusive-count", "inclusive-count", "count-tie");
  check (frame, settings, "inclusive-count+raw-main-loop", "raw-main-loop+inclusive-count",
         "departs");
  check (plateau, "snr=3", "square-32", "square-32", "partition");
  check (plateau, "snr=3", "float-variance", "float-variance", "extent");
  check (tall, "snr=3", "raw-main-loop", "raw-main-loop single-pass", "equally-exact");
}

static void
test_real_frame (void)
{
  const char *path = data_file ("thau_3_2_0001.cbf.bz2");
  g_autoptr (ScFrame) frame = path != NULL ? load (path, 0) : NULL;

  if (frame != NULL)
    check (frame, "waves=32", "raw-main-loop", "raw-main-loop", "second-pass");
}

/* A finder that never looks at the frame's border. */
static void
test_unknown_bug (void)
{
  g_autoptr (ScFrame) frame = noisy_frame (400, 700, 4, 2);
  g_autoptr (ScResult) right = find (frame, "cpu");
  g_autoptr (ScMask) inner = sc_mask_new (400, 700);

  for (int y = 15; y < 685; y++)
    for (int x = 15; x < 385; x++)
      if (sc_mask_get (right->strong, x, y))
        sc_mask_set (inner, x, y);

  g_autoptr (ScDiagnosis) diagnosis = diagnose_mask (frame, inner, "waves=8");
  g_assert_cmpuint (diagnosis->reproduced_by->len, ==, 0);
  g_assert_true (diagnosis->cause.sketch.is_rim && diagnosis->cause.level >= SC_LEVEL_PARTIAL);
  g_assert_false (has_finding (diagnosis, "block-edge"));
}

static void
test_settings_and_sides (void)
{
  g_autoptr (JsonObject) tuned =
      cli_json (1, "compare demo:tall --b emulated,snr=3,count_threshold=30");
  g_autoptr (JsonObject) swapped =
      cli_json (1, "compare demo:tall --set snr=3 --a emulated,fault=single-pass --b cpu");
  JsonObject *diagnosis = json_object_get_object_member (tuned, "diagnosis");

  g_assert_true (json_object_get_null_member (diagnosis, "departs"));
  g_assert_cmpstr (
      json_object_get_string_member (
          json_array_get_object_element (json_object_get_array_member (diagnosis, "findings"), 0),
          "kind"),
      ==, "settings");
  g_assert_cmpstr (json_object_get_string_member (
                       json_object_get_object_member (swapped, "diagnosis"), "departs"),
                   ==, "a");
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/diagnosis/each-fault", test_each_fault);
  g_test_add_func ("/diagnosis/real-frame", test_real_frame);
  g_test_add_func ("/diagnosis/unknown-bug", test_unknown_bug);
  g_test_add_func ("/diagnosis/settings-and-sides", test_settings_and_sides);
  return g_test_run ();
}
