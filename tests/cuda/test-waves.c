#include "support/support.h"

static int
length (ScRows rows)
{
  return rows.end - rows.begin;
}

static void
test_known_partitions (void)
{
  static const int cases[][4] = { { 100, 4, 0, 25 }, { 1024, 32, 16, 32 }, { 4362, 137, 121, 32 } };

  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      const ScPartition partition = { 100, cases[i][0], 32, 224, 15, 0 };

      g_assert_cmpuint (sc_partition_rows (partition), ==, cases[i][1]);
      g_assert_cmpint (length (sc_partition_wave (partition, 1).decides[SC_STAGE_MAIN]), ==,
                       cases[i][2]);
      g_assert_cmpuint (sc_partition_busy_waves (partition), ==, cases[i][3]);
    }
}

static void
test_stages_tile (void)
{
  for (int height = 1; height < 200; height++)
    for (uint32_t waves = 1; waves < 12; waves++)
      {
        int decided = 0;

        for (uint32_t index = 0; index < waves; index++)
          {
            const ScWave wave =
                sc_partition_wave ((ScPartition){ 1, height, waves, 224, 15, 0 }, index);
            const int needed = length (wave.owns) == 0 ? 0
                                                       : MIN (wave.owns.end + 15, height)
                                                             - MAX (wave.owns.begin - 15, 0);

            g_assert_cmpint (wave.decides[SC_STAGE_MAIN].begin, ==, decided);
            g_assert_cmpint (wave.decides[SC_STAGE_DRAIN].begin, ==,
                             wave.decides[SC_STAGE_MAIN].end);
            g_assert_cmpint (length (wave.reads[0]) + length (wave.reads[1])
                                 + length (wave.reads[2]),
                             ==, needed);
            decided = wave.decides[SC_STAGE_DRAIN].end;
          }
        g_assert_cmpint (decided, ==, height);
      }
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/waves/known-partitions", test_known_partitions);
  g_test_add_func ("/waves/stages-tile", test_stages_tile);
  return g_test_run ();
}
