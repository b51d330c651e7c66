#include "core/parallel.h"
#include "support/support.h"

#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

/* Each task waits for the other to have begun, which one thread alone would never see. */
static void
meet (G_GNUC_UNUSED uint32_t index, void *data)
{
  atomic_int *counts = data;

  counts[0]++;
  for (int turn = 0; turn < 5000 && counts[0] < 2; turn++)
    g_usleep (1000);
  counts[1] += counts[0] == 2;
}

static bool
has_two_threads (void)
{
  atomic_int counts[2] = { 0, 0 };

  sc_parallel_for (2, 2, meet, counts);
  return counts[1] == 2;
}

static void
test_threads_after_fork (void)
{
  int status = 0;

  g_assert_true (has_two_threads ());

  const pid_t child = fork ();

  if (child == 0)
    _exit (has_two_threads () ? 0 : 1);
  waitpid (child, &status, 0);
  g_assert_cmpint (status, ==, 0);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/parallel/threads-after-fork", test_threads_after_fork);
  return g_test_run ();
}
