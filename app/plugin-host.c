/* The process that a plugin runs in. Spotcheck starts it with the library's path. */
#include "run/plugin/protocol.h"

#include <dlfcn.h>
#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

typedef int (*FindFunc) (SpotcheckJob *job);

/* A hung plugin must not outlive Spotcheck. */
static void *
watch_parent (void *unused)
{
  while (poll (&(struct pollfd){ SC_PLUGIN_SOCKET_FD, POLLRDHUP, 0 }, 1, -1) <= 0)
    {
    }
  _exit (EXIT_SUCCESS);
  return unused;
}

static FindFunc
load (const char *path, ScPluginRecord *record)
{
  void *library = dlopen (path, RTLD_NOW);
  uint32_t (*version) (void) = NULL;
  FindFunc find = NULL;

  if (library == NULL)
    {
      snprintf (record->error, sizeof record->error, "%s", dlerror ());
      return NULL;
    }
  *(void **) &version = dlsym (library, "spotcheck_plugin_version");
  *(void **) &find = dlsym (library, "spotcheck_find");
  record->status = version == NULL || find == NULL         ? SC_PLUGIN_NO_ENTRY
                   : version () > SPOTCHECK_PLUGIN_VERSION ? SC_PLUGIN_TOO_NEW
                                                           : SC_PLUGIN_DONE;
  return record->status == SC_PLUGIN_DONE ? find : NULL;
}

static double
now_ms (void)
{
  struct timespec now;

  clock_gettime (CLOCK_MONOTONIC, &now);
  return (double) now.tv_sec * 1e3 + (double) now.tv_nsec * 1e-6;
}

static void
map_now (uint8_t *memory, size_t offset, size_t bytes, int access)
{
  if (mmap (memory + offset, bytes, access, MAP_SHARED | MAP_FIXED | MAP_POPULATE,
            SC_PLUGIN_MEMORY_FD, (off_t) offset)
      == MAP_FAILED)
    exit (EXIT_FAILURE);
}

static void
serve (FindFunc find, ScPluginRecord *record)
{
  const size_t pixels = (size_t) record->width * record->height;
  uint8_t *memory =
      mmap (NULL, sc_plugin_memory_bytes (pixels), PROT_READ, MAP_SHARED, SC_PLUGIN_MEMORY_FD, 0);

  if (memory == MAP_FAILED)
    exit (EXIT_FAILURE);
  /* Pages are brought in now, so that the plugin's time is its own. The gaps' never are. */
  map_now (memory, 0, sc_plugin_mask_offset (pixels, 0), PROT_READ);
  for (size_t mask = 0; mask < SC_PLUGIN_MASKS; mask++)
    map_now (memory, sc_plugin_mask_offset (pixels, mask), sc_plugin_mask_bytes (pixels),
             PROT_READ | PROT_WRITE);

  SpotcheckJob job = {
    .pixels = (const int32_t *) (memory + SC_PLUGIN_ALIGNMENT),
    .width = record->width,
    .height = record->height,
    .algorithm = record->algorithm,
    .settings = record->settings,
    .n_settings = record->n_settings,
    .strong = memory + sc_plugin_mask_offset (pixels, 0),
    .first_pass = memory + sc_plugin_mask_offset (pixels, 1),
  };
  const double start = now_ms ();
  record->status = find (&job) == 0 ? SC_PLUGIN_DONE : SC_PLUGIN_FAILED;
  record->ms = now_ms () - start;
  record->has_first_pass = job.has_first_pass;
  record->waves = job.waves;
  record->block = job.block;
  memcpy (record->error, job.error, sizeof job.error);
  munmap (memory, sc_plugin_memory_bytes (pixels));
}

int
main (int argc, char **argv)
{
  ScPluginRecord *record =
      mmap (NULL, sizeof *record, PROT_READ | PROT_WRITE, MAP_SHARED, SC_PLUGIN_MEMORY_FD, 0);
  FindFunc find = NULL;
  pthread_t watcher;
  char byte = 0;

  if (argc != 2 || record == MAP_FAILED)
    return EXIT_FAILURE;
  /* What a plugin prints must not end up in Spotcheck's JSON. */
  dup2 (STDERR_FILENO, STDOUT_FILENO);
  setvbuf (stdout, NULL, _IONBF, 0);
  pthread_create (&watcher, NULL, watch_parent, NULL);
  while (read (SC_PLUGIN_SOCKET_FD, &byte, 1) == 1)
    {
      if (find == NULL)
        find = load (argv[1], record);
      if (find != NULL)
        serve (find, record);
      if (write (SC_PLUGIN_SOCKET_FD, &byte, 1) != 1)
        break;
    }
  _exit (EXIT_SUCCESS);
}
