#include "io/hdf5/trial-run.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

/* Processor time for one call, so a slow disk is no fault. A virtual dataset of many mappings
 * takes long to open, and makes a large file. */
#define BASE_MS 500
#define MS_PER_MB 300
#define MOST_MS 8000

/* A child that only waits, on a disk or on a lock that another thread held at the fork, has shown
 * nothing against the file. It would sleep on such a lock for ever, so one that is found asleep is
 * replaced a few times before it is waited for. */
#define PATIENCE_MS (MOST_MS + 2000)
#define LOOK_MS 20
#define RESTARTS 4
#define ASLEEP (-1)

static struct itimerval allowance; /* zero, except in a child */

static bool
in_child (void)
{
  return allowance.it_value.tv_sec != 0 || allowance.it_value.tv_usec != 0;
}

void
sc_h5_made_progress (void)
{
  if (in_child ())
    setitimer (ITIMER_PROF, &allowance, NULL);
}

static G_NORETURN void
run_child (void (*action) (void *), void *data, uint64_t file_bytes)
{
  const int64_t ms = (int64_t) MIN (BASE_MS + (file_bytes >> 20) * MS_PER_MB, MOST_MS);

  prctl (PR_SET_DUMPABLE, 0);
  const int nowhere = open ("/dev/null", O_WRONLY);
  if (nowhere >= 0)
    dup2 (nowhere, STDERR_FILENO);
  signal (SIGPROF, SIG_DFL);
  allowance.it_value = (struct timeval){ ms / 1000, ms % 1000 * 1000 };
  sc_h5_made_progress ();
  action (data);
  _exit (EXIT_SUCCESS);
}

static bool
is_asleep (pid_t child)
{
  g_autofree char *path = g_strdup_printf ("/proc/%d/stat", child);
  g_autofree char *line = NULL;

  return g_file_get_contents (path, &line, NULL, NULL) && strstr (line, ") S ") != NULL;
}

/* The status of a child that failed; ASLEEP, unless it @is_patient; or else 0. */
static int
try_once (void (*action) (void *data), void *data, uint64_t file_bytes, bool is_patient)
{
  int ends[2];
  int status = 0;
  int ready = 0;
  bool sleeps = false;

  if (in_child () || pipe2 (ends, O_CLOEXEC) != 0)
    return 0;

  const pid_t child = fork ();
  if (child == 0)
    run_child (action, data, file_bytes);
  close (ends[1]);
  /* The pipe closes when the child ends. */
  for (int32_t waited = 0; ready <= 0 && waited < PATIENCE_MS && !sleeps; waited += LOOK_MS)
    {
      ready = poll (&(struct pollfd){ ends[0], POLLIN, 0 }, 1, LOOK_MS);
      sleeps = ready == 0 && !is_patient && is_asleep (child);
    }
  close (ends[0]);
  if (child < 0)
    return 0;
  if (ready <= 0)
    kill (child, SIGKILL);
  while (waitpid (child, &status, 0) < 0 && errno == EINTR)
    {
    }
  if (sleeps)
    return ASLEEP;
  return ready > 0 ? status : 0;
}

static int
try_in_child (void (*action) (void *data), void *data, uint64_t file_bytes)
{
  int status = ASLEEP;

  for (int32_t restarts = 0; status == ASLEEP; restarts++)
    status = try_once (action, data, file_bytes, restarts == RESTARTS);
  return status;
}

bool
sc_h5_trial_run (void (*action) (void *data), void *data, uint64_t file_bytes, GError **error)
{
  int status = try_in_child (action, data, file_bytes);

  /* Damage shows every time. A child that spun on an allocator's lock, held at the fork, does not.
   */
  if (status != 0)
    status = try_in_child (action, data, file_bytes);
  if (status == 0)
    return true;
  return sc_fail (error, SC_ERROR_CORRUPT,
                  WIFSIGNALED (status) && WTERMSIG (status) == SIGPROF
                      ? _ ("the file is damaged: the HDF5 library never finishes reading it")
                      : _ ("the file is damaged: the HDF5 library crashes on it"));
}
