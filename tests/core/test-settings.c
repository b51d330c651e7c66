#include "core/number.h"
#include "support/support.h"

static void
test_refusals (void)
{
  static const char *const cases[][2] = {
    { "cpu,snr=101", "0 to 100" },
    { "cpu,snr=1.2345", "3 decimals" },
    { "cpu,snr=nan", "snr" },
    { "cpu,snr=", "snr" },
    { "cpu,snr", "KEY=VALUE" },
    { "cpu,min_pixels=1.5", "whole number" },
    { "cpu,colour=3", "count_threshold" },
    { "emulated,waves=0", "auto" },
    { "emulated,fault=bug", "raw-main-loop" },
    { "cpu,fault=square-32", "no faults" },
    { "gpu", "cuda" },
    { "", "engine" },
    { "cpu:2", "cpu" },
    { "cpu,algorithm=magic", "classic" },
    { "cpu,min_pixels=300", "max_pixels" },
    { "cpu,d_min=5,d_max=2", "d_max" },
  };

  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GError) error = NULL;
      ScSide side;

      g_assert_false (sc_side_parse (cases[i][0], &side, &error));
      assert_contains (error->message, cases[i][1]);
    }
}

static void
test_precedence (void)
{
  const char *const texts[] = { "cpu", "emulated,snr=5" };
  const char *const sets[] = { "snr=2", "snr=3", "fault=single-pass", NULL };
  ScSide sides[2];

  g_assert_true (
      sc_sides_parse (texts, 2, (ScSideDefaults){ "classic", sets, false }, sides, NULL));
  g_assert_cmpfloat (sc_settings_get (&sides[0].settings, "snr"), ==, 3);
  g_assert_cmpfloat (sc_settings_get (&sides[1].settings, "snr"), ==, 5);
  g_assert_cmpuint (sc_side_faults (&sides[0]), ==, 0);
  g_assert_cmpuint (sc_side_faults (&sides[1]), !=, 0);
  g_assert_false (sc_sides_parse (texts, 1, (ScSideDefaults){ NULL, sets, false }, sides, NULL));
}

static void
test_round_trip (void)
{
  const char *text = "cuda:a\\,b,snr=3.25,d_min=1.8,waves=7,fault=raw-main-loop+square-32";
  const ScSide side = side_of (text);
  g_autofree char *again = sc_side_to_text (&side);

  g_assert_cmpstr (side.argument, ==, "a,b");
  g_assert_cmpstr (again, ==, text);
}

static void
test_numbers (void)
{
  g_assert_cmpstr (sc_format_count (1234567).text, ==, "1,234,567");
  g_assert_cmpstr (sc_format_count (-999).text, ==, "-999");
  g_assert_cmpstr (sc_format_exact (0.172).text, ==, "0.172");
  g_assert_cmpstr (sc_format_exact (0.1 + 0.2).text, ==, "0.30000000000000004");
  g_assert_cmpstr (sc_format_rounded (0.2345678).text, ==, "0.235");
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/settings/refusals", test_refusals);
  g_test_add_func ("/settings/precedence", test_precedence);
  g_test_add_func ("/settings/round-trip", test_round_trip);
  g_test_add_func ("/settings/numbers", test_numbers);
  return g_test_run ();
}
