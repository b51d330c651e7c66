#include "compare/verdict.h"
#include "support/support.h"

/* A result whose strong pixels are the hashes of one row. */
static ScResult *
drawn (const char *row)
{
  g_autoptr (ScFrame) frame = sc_frame_new (strlen (row), 1, NULL);

  for (size_t x = 0; row[x] != '\0'; x++)
    frame->pixels[x] = row[x] == '#' ? 100 : 0;
  return find (frame, "cpu,snr=0");
}

static ScComparison *
compare_rows (const char *a_row, const char *b_row)
{
  g_autoptr (ScResult) a = drawn (a_row);
  g_autoptr (ScResult) b = drawn (b_row);

  return sc_compare (a, b);
}

static void
test_kinds (void)
{
  g_autoptr (ScComparison) c =
      compare_rows ("##.###.##....#####.##.##...#.", "##.##.....##.##.##..#####....");
  g_autofree char *verdict = sc_verdict (c);

  g_assert_false (c->agree);
  g_assert_cmpuint (c->counts[SC_MATCH_SAME], ==, 1);
  g_assert_cmpuint (c->counts[SC_MATCH_CHANGED], ==, 3);
  g_assert_cmpuint (c->counts[SC_MATCH_ONLY_A], ==, 1);
  g_assert_cmpuint (c->counts[SC_MATCH_ONLY_B], ==, 1);
  g_assert_cmpuint (c->counts[SC_MATCH_PIXELS], ==, 1);
  g_assert_cmpuint (c->n_differences, ==, 6);
  g_assert_cmpuint (c->differences[3].spots[SC_SIDE_B], ==, 2);
  g_assert_cmpfloat (c->differences[5].x, ==, 27);
  g_assert_cmpfloat_with_epsilon (sc_comparison_agreement (c), 100.0 / 6, 1e-9);
  g_assert_cmpstr (verdict, ==,
                   "A and B differ: 10 pixels, 3 spots changed, 1 only in A, 1 only in B");
}

static void
test_masks_count (void)
{
  g_autoptr (ScComparison) stray = compare_rows ("##..#", "##...");
  g_autoptr (ScComparison) empty = compare_rows ("...", "...");

  g_assert_false (stray->agree);
  g_assert_cmpfloat (sc_comparison_agreement (stray), ==, 100);
  g_assert_true (empty->agree);
  g_assert_cmpfloat (sc_comparison_agreement (empty), ==, 100);
}

static void
test_filters_count (void)
{
  g_autoptr (ScFrame) frame = load ("demo:tall", 0);
  g_autoptr (ScResult) a = find (frame, "cpu,snr=3");
  g_autoptr (ScResult) b = find (frame, "cpu,snr=3,max_pixels=10");
  g_autoptr (ScComparison) c = sc_compare (a, b);
  g_autofree char *verdict = sc_verdict (c);

  g_assert_false (c->agree);
  g_assert_cmpuint (c->differing_pixels, ==, 0);
  g_assert_cmpuint (c->counts[SC_MATCH_ONLY_A], ==, 3);
  assert_contains (verdict, "settings");
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/comparison/kinds", test_kinds);
  g_test_add_func ("/comparison/masks-count", test_masks_count);
  g_test_add_func ("/comparison/filters-count", test_filters_count);
  return g_test_run ();
}
