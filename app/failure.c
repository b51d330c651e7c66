#include "failure.h"

#include <errno.h>
#include <signal.h>
#include <unistd.h>

#define EXIT_ERROR 2

/* Made beforehand, since there may be no memory for them when they are needed. */
static char no_memory[512], no_thread[512];

int
sc_report_error (const GError *error)
{
  g_autofree char *line = sc_printable (error->message);

  g_printerr ("%s: %s\n", g_get_prgname (), line);
  return EXIT_ERROR;
}

/* Of several threads that run out at once, only the first speaks. */
static G_NORETURN void
end_with (const char *line)
{
  static gint is_ending;

  while (!g_atomic_int_compare_and_exchange (&is_ending, 0, 1))
    pause ();
  G_GNUC_UNUSED const ssize_t written = write (STDERR_FILENO, line, strlen (line));
  _exit (EXIT_ERROR);
}

static void
on_fatal_message (const char *domain, GLogLevelFlags level, const char *message, void *data)
{
  if (strstr (message, "failed to allocate") != NULL || strstr (message, "overflow") != NULL)
    end_with (no_memory);
  if (strstr (message, "creating thread") != NULL)
    end_with (no_thread);
  g_log_default_handler (domain, level, message, data);
}

/* With no memory even for its message, GLib aborts at once, as C++ does. Any other abort goes on
 * when this returns. */
static void
on_abort (G_GNUC_UNUSED int number)
{
  if (errno == ENOMEM)
    end_with (no_memory);
}

void
sc_exit_when_exhausted (void)
{
  const GLogLevelFlags fatal = G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL | G_LOG_FLAG_RECURSION;

  g_snprintf (no_memory, sizeof no_memory, "%s: %s\n", g_get_prgname (),
              _ ("there is not enough memory"));
  g_snprintf (no_thread, sizeof no_thread, "%s: %s\n", g_get_prgname (),
              _ ("no thread can be started"));
  g_log_set_handler ("GLib", fatal, on_fatal_message, NULL);
  g_log_set_handler (G_LOG_DOMAIN, fatal, on_fatal_message, NULL);
  sigaction (SIGABRT, &(struct sigaction){ .sa_handler = on_abort, .sa_flags = (int) SA_RESETHAND },
             NULL);
}
