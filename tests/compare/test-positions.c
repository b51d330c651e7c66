/* Matching spots by position, against taking every pair in the order of its distance. */
#include "support/files.h"

typedef struct
{
  double distance;
  uint32_t a, b;
} Pair;

static int
by_distance (const void *p, const void *q)
{
  return (((const Pair *) p)->distance > ((const Pair *) q)->distance)
         - (((const Pair *) p)->distance < ((const Pair *) q)->distance);
}

static ScResult *
random_list (const ScFrame *frame, const char *name, uint32_t count, double spread,
             double tolerance, ScRandom *random)
{
  g_autoptr (GString) csv = g_string_new ("x,y\n");

  for (uint32_t i = 0; i < 2 * count; i++)
    g_string_append_printf (csv, "%.9f%c", spread * sc_random_uniform (random),
                            i % 2 == 0 ? ',' : '\n');
  return find (frame, format ("file:%s,tolerance=%g", write_string (name, csv), tolerance));
}

static void
test_against_all_pairs (void)
{
  static const double tolerances[] = { 0.5, 3, 20, 100 };
  g_autoptr (ScFrame) frame = flat_frame (100, 100, 0);
  ScRandom random = sc_random_new (5, 0);

  for (uint32_t round = 0; round < 12; round++)
    {
      const double tolerance = tolerances[round % 4];
      g_autoptr (ScResult) a =
          random_list (frame, "a.csv", 100 + 37 * round, 100, tolerance, &random);
      g_autoptr (ScResult) b =
          random_list (frame, "b.csv", 400, round < 8 ? 100 : 10, tolerance, &random);
      g_autoptr (ScComparison) comparison = sc_compare (a, b);
      g_autoptr (GArray) pairs = g_array_new (FALSE, FALSE, sizeof (Pair));
      bool taken[SC_N_SIDES][600] = { 0 };

      for (uint32_t i = 0; i < a->list.n_spots; i++)
        for (uint32_t j = 0; j < b->list.n_spots; j++)
          g_array_append_vals (pairs,
                               &(Pair){ hypot (a->list.spots[i].x - b->list.spots[j].x,
                                               a->list.spots[i].y - b->list.spots[j].y),
                                        i, j },
                               1);
      g_array_sort (pairs, by_distance);
      for (const Pair *pair = (Pair *) pairs->data;
           pair < (Pair *) pairs->data + pairs->len && pair->distance <= tolerance; pair++)
        if (!taken[SC_SIDE_A][pair->a] && !taken[SC_SIDE_B][pair->b])
          taken[SC_SIDE_A][pair->a] = taken[SC_SIDE_B][pair->b] = true;
      for (ScSideId id = SC_SIDE_A; id < SC_N_SIDES; id++)
        for (uint32_t i = 0; i < comparison->results[id]->list.n_spots; i++)
          g_assert_cmpint (comparison->matches[id][i] == SC_MATCH_SAME, ==, taken[id][i]);
      g_assert_cmpuint (comparison->counts[SC_MATCH_SAME], >, 0);
    }
}

static void
test_one_place (void)
{
  g_autoptr (ScFrame) frame = flat_frame (100, 100, 0);
  ScRandom random = sc_random_new (5, 0);
  g_autoptr (ScResult) a = random_list (frame, "a.csv", 3000, 0, 1, &random);
  g_autoptr (ScResult) b = random_list (frame, "b.csv", 2500, 0, 1, &random);
  g_autoptr (ScComparison) comparison = sc_compare (a, b);

  g_assert_cmpuint (comparison->counts[SC_MATCH_SAME], ==, 2500);
  g_assert_cmpuint (comparison->counts[SC_MATCH_ONLY_A], ==, 500);
}

static void
test_own_list (void)
{
  cli (0, format ("find demo:crystal -o %s", scratch ("own.csv")));
  g_assert_cmpfloat (
      sc_json_member (cli_json (0, format ("compare demo:crystal --b file:%s,tolerance=100",
                                           scratch ("own.csv"))),
                      "matched"),
      >, 300);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/positions/against-all-pairs", test_against_all_pairs);
  g_test_add_func ("/positions/one-place", test_one_place);
  g_test_add_func ("/positions/own-list", test_own_list);
  return g_test_run ();
}
