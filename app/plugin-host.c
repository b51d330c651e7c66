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

typedef struct
{
  int (*find) (SpotcheckJob *job);   /* NULL until it is loaded */
  int (*set_up) (SpotcheckJob *job); /* NULL once that is done */
  void (*tear_down) (void *state);
  uint32_t version;
  void *state;
} Plugin;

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

static Plugin
load (const char *path, ScPluginRecord *record)
{
  void *library = dlopen (path, RTLD_NOW);
  uint32_t (*version) (void) = NULL;
  Plugin plugin = { 0 };

  if (library == NULL)
    {
      snprintf (record->error, sizeof record->error, "%s", dlerror ());
      return plugin;
    }
  *(void **) &version = dlsym (library, "spotcheck_plugin_version");
  *(void **) &plugin.find = dlsym (library, "spotcheck_find");
  if (version == NULL || plugin.find == NULL || version () > SPOTCHECK_PLUGIN_VERSION)
    {
      record->status =
          version == NULL || plugin.find == NULL ? SC_PLUGIN_NO_ENTRY : SC_PLUGIN_TOO_NEW;
      return (Plugin){ 0 };
    }
  plugin.version = version ();
  if (plugin.version < 2)
    return plugin;
  *(void **) &plugin.set_up = dlsym (library, "spotcheck_set_up");
  *(void **) &plugin.tear_down = dlsym (library, "spotcheck_tear_down");
  return plugin;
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
serve (Plugin *plugin, ScPluginRecord *record)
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
    .options = record->options,
    .state = plugin->state,
    .watched_x = record->watched_x,
    .watched_y = record->watched_y,
  };

  if (plugin->set_up != NULL && plugin->set_up (&job) == 0)
    plugin->set_up = NULL;

  const double start = now_ms ();
  record->status =
      plugin->set_up == NULL && plugin->find (&job) == 0 ? SC_PLUGIN_DONE : SC_PLUGIN_FAILED;
  record->ms = now_ms () - start;
  record->has_first_pass = job.has_first_pass;
  record->waves = job.waves;
  record->block = job.block;
  record->tile_height = job.tile_height;
  record->kernel_ms = job.kernel_ms;
  record->version = plugin->version;
  plugin->state = job.state;
  memcpy (record->sums, job.sums, sizeof job.sums);
  memcpy (record->error, job.error, sizeof job.error);
  munmap (memory, sc_plugin_memory_bytes (pixels));
}

int
main (int argc, char **argv)
{
  ScPluginRecord *record =
      mmap (NULL, sizeof *record, PROT_READ | PROT_WRITE, MAP_SHARED, SC_PLUGIN_MEMORY_FD, 0);
  Plugin plugin = { 0 };
  pthread_t watcher;
  char byte = 0;

  if (argc != 2 || record == MAP_FAILED)
    return EXIT_FAILURE;
  /* What a plugin prints must not end up in Spotcheck's JSON. */
  dup2 (STDERR_FILENO, STDOUT_FILENO);
  setvbuf (stdout, NULL, _IONBF, 0);
  pthread_create (&watcher, NULL, watch_parent, NULL);
  while (read (SC_PLUGIN_SOCKET_FD, &byte, 1) == 1 && byte == SC_PLUGIN_FIND)
    {
      if (plugin.find == NULL)
        plugin = load (argv[1], record);
      if (plugin.find != NULL)
        serve (&plugin, record);
      if (write (SC_PLUGIN_SOCKET_FD, &byte, 1) != 1)
        break;
    }
  if (plugin.tear_down != NULL && plugin.set_up == NULL)
    plugin.tear_down (plugin.state);
  fflush (NULL);
  _exit (EXIT_SUCCESS);
}
