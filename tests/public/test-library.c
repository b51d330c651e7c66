#include "spotcheck.h"

#include <glib.h>
#include <math.h>
#include <sys/wait.h>

static void
test_find_and_compare (void)
{
  SpotcheckDataset *dataset = spotcheck_dataset_open ("demo:tall");
  SpotcheckFrame *frame = spotcheck_dataset_read (dataset, 1);
  SpotcheckResult *right = spotcheck_frame_find (frame, "cpu,snr=3");
  SpotcheckResult *wrong = spotcheck_frame_find (frame, "emulated,snr=3,fault=raw-main-loop");
  SpotcheckComparison *same = spotcheck_compare (right, right);
  SpotcheckComparison *other = spotcheck_compare (right, wrong);
  const uint32_t count = spotcheck_result_count (right);

  g_assert_cmpuint (spotcheck_dataset_frames (dataset), ==, 1);
  g_assert_cmpuint (count, >, 0);
  spotcheck_dataset_free (dataset);
  spotcheck_frame_free (frame);
  spotcheck_result_free (right);
  spotcheck_result_free (wrong);

  g_autofree char *text = spotcheck_comparison_describe (other);

  g_assert_nonnull (strstr (text, "raw-main-loop"));
  g_assert_true (spotcheck_comparison_agrees (same));
  g_assert_false (spotcheck_comparison_agrees (other));
  g_assert_cmpuint (spotcheck_comparison_count (same, SPOTCHECK_MATCHED), ==, count);
  g_assert_cmpuint (spotcheck_comparison_count (other, SPOTCHECK_CHANGED), ==, 3);
  spotcheck_comparison_free (same);
  spotcheck_comparison_free (other);
}

static void
test_own_pixels (void)
{
  int32_t pixels[48][64] = { [0][0] = SPOTCHECK_MASKED, [20][30] = 300, [20][31] = 100 };
  SpotcheckFrame *frame = spotcheck_frame_new (pixels[0], 64, 48);
  SpotcheckFrame *other = spotcheck_frame_new (pixels[0], 48, 64);
  SpotcheckResult *result = spotcheck_frame_find (frame, "reference");
  SpotcheckResult *of_other = spotcheck_frame_find (other, "cpu,algorithm=dispersion");
  const SpotcheckSpot spot = spotcheck_result_spots (result)[0];

  g_assert_cmpmem (spotcheck_frame_pixels (frame),
                   sizeof (int32_t) * spotcheck_frame_width (frame)
                       * spotcheck_frame_height (frame),
                   pixels, sizeof pixels);
  g_assert_cmpuint (spotcheck_result_count (result), ==, 1);
  g_assert_cmpuint (spotcheck_result_strong_pixels (result), ==, 2);
  g_assert_true (spot.x == 30.25 && spot.y == 20 && spot.intensity == 400 && spot.max == 300
                 && spot.pixels == 2 && isnan (spot.d_a));
  g_assert_null (spotcheck_compare (result, of_other));
  g_assert_nonnull (strstr (spotcheck_error (), "same frame"));
  spotcheck_result_free (result);
  spotcheck_result_free (of_other);
  spotcheck_frame_free (frame);
  spotcheck_frame_free (other);
}

static void
assert_refused (const void *value, const char *cause)
{
  g_assert_null (value);
  g_assert_nonnull (strstr (spotcheck_error (), cause));
}

static void
test_errors (void)
{
  SpotcheckDataset *dataset = spotcheck_dataset_open ("demo:three");
  SpotcheckFrame *frame = spotcheck_dataset_read (dataset, 1);

  assert_refused (spotcheck_dataset_open ("/nonexistent/a.cbf"), "a.cbf");
  assert_refused (spotcheck_dataset_read (dataset, 0), "from 1");
  assert_refused (spotcheck_dataset_read (dataset, 2), "frame 2");
  assert_refused (spotcheck_frame_find (frame, "cpu,snr=much"), "snr");
  assert_refused (spotcheck_frame_find (frame, "cpu,algorithm=triplets"), "triplets");
  assert_refused (spotcheck_frame_find (NULL, "cpu"), "NULL");
  assert_refused (spotcheck_frame_new (&(int32_t){ 0 }, 0, 1), "no pixels");
  spotcheck_frame_free (frame);
  spotcheck_dataset_free (dataset);
  spotcheck_dataset_free (NULL);
}

/* A plugin's process lives as long as its engine is open. */
static void
test_engines_stay_open (void)
{
  const int32_t pixels[] = { 0, 500, 500, 0 };
  SpotcheckFrame *frame = spotcheck_frame_new (pixels, 2, 2);
  g_autofree char *side =
      g_strconcat ("plugin:", g_test_get_filename (G_TEST_BUILT, "libmisfit.so", NULL), NULL);

  for (int run = 0; run < 3; run++)
    {
      SpotcheckResult *result = spotcheck_frame_find (frame, side);
      siginfo_t child = { 0 };

      g_assert_cmpuint (spotcheck_result_count (result), ==, 1);
      spotcheck_result_free (result);
      spotcheck_result_free (spotcheck_frame_find (frame, "cpu"));
      g_assert_cmpint (waitid (P_ALL, 0, &child, WEXITED | WNOHANG), ==, 0);
      g_assert_cmpint (child.si_pid, ==, 0);
    }
  spotcheck_frame_free (frame);
}

static void
test_finder (void)
{
  static const uint16_t values[40][40] = { [5][5] = 90, [5][6] = 90, [30][20] = 90, [30][21] = 90 };
  static const uint8_t masked[40][40] = { [5][5] = 1, [5][6] = 1 };
  static uint8_t strong[40][40];
  SpotcheckFrame *frame = spotcheck_frame_from_values (values, SPOTCHECK_UINT16, 40, 40, *masked,
                                                       (const char *[]){ "wavelength=1.5", NULL });
  SpotcheckFinder *finder = spotcheck_finder_new ("cpu", 1);

  g_assert_false (spotcheck_finder_set (finder, "snr", "high"));
  g_assert_true (spotcheck_finder_set (finder, "snr", "3"));
  g_assert_cmpfloat (spotcheck_finder_get (finder, "snr"), ==, 3);

  SpotcheckResult *a = spotcheck_finder_find (finder, frame);

  g_assert_true (spotcheck_result_mask (a, *strong) && strong[30][21] == 1 && strong[5][5] == 0);
  strong[30][21] = 0;

  SpotcheckResult *b = spotcheck_result_with_mask (a, *strong);
  SpotcheckComparison *comparison = spotcheck_compare (a, b);
  SpotcheckDiagnosis *diagnosis = spotcheck_comparison_diagnose (comparison);
  char *geometry = spotcheck_frame_geometry (frame);

  g_assert_cmpuint (spotcheck_comparison_differing_pixels (comparison), ==, 1);
  g_assert_nonnull (strstr (diagnosis->text, "missed: 1"));
  g_assert_nonnull (strstr (geometry, "1.5"));
  spotcheck_free (geometry);
  spotcheck_diagnosis_free (diagnosis);
  spotcheck_comparison_free (comparison);
  spotcheck_result_free (a);
  spotcheck_result_free (b);
  spotcheck_finder_free (finder);
  spotcheck_frame_free (frame);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/library/find-and-compare", test_find_and_compare);
  g_test_add_func ("/library/own-pixels", test_own_pixels);
  g_test_add_func ("/library/errors", test_errors);
  g_test_add_func ("/library/engines-stay-open", test_engines_stay_open);
  g_test_add_func ("/library/finder", test_finder);
  return g_test_run ();
}
