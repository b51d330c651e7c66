/* The engines plugin and python: a user's finder, in a child process that may crash or hang. */
#include "run/engine.h"

#include "core/system.h"
#include "io/paths.h"
#include "run/measure.h"
#include "run/plugin/protocol.h"

#include <errno.h>
#include <gio/gio.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define HOST "spotcheck-plugin-host"
#define PYTHON_HOST "spotcheck-python-host.py"
#define TEAR_DOWN_MS 2000

G_STATIC_ASSERT (SC_PLUGIN_SETTINGS >= SC_MAX_SETTINGS);

typedef struct
{
  const char *argument;
  const char *path; /* NULL for an installed Python module */
  bool is_python;
  struct stat loaded;
  const char *options; /* static: those that the child was set up with */
  GPid child;          /* 0 for none */
  int socket, memory_fd;
  uint8_t *memory;
  size_t bytes;
} Plugin;

static const char *_Atomic python = "python3";

void
sc_set_python (const char *program)
{
  python = g_intern_string (program != NULL ? program : "python3");
}

/* Returns its wait status. */
static int
stop_child (Plugin *self)
{
  int status = 0;

  if (self->child == 0)
    return 0;
  kill (self->child, SIGKILL);
  while (waitpid (self->child, &status, 0) < 0 && errno == EINTR)
    {
    }
  close (self->socket);
  self->child = 0;
  return status;
}

/* It gets a moment to tear down. */
static void
dismiss_child (Plugin *self)
{
  if (self->child != 0 && send (self->socket, &(char){ SC_PLUGIN_QUIT }, 1, MSG_NOSIGNAL) == 1)
    poll (&(struct pollfd){ self->socket, POLLIN, 0 }, 1, TEAR_DOWN_MS);
  stop_child (self);
}

static bool
fail_errno (GError **error)
{
  return sc_fail (error, SC_ERROR_IO, "%s", g_strerror (errno));
}

/* Starts a child unless one has this very build of the library. */
static bool
start_child (Plugin *self, const char *options, GError **error)
{
  g_autofree char *host = self->is_python
                              ? sc_find_own_file ("app/" PYTHON_HOST, SC_LIBEXECDIR "/" PYTHON_HOST)
                              : sc_find_own_file ("app/" HOST, SC_LIBEXECDIR "/" HOST);
  g_autofree char *library =
      self->is_python ? g_strdup (self->argument) : g_canonicalize_filename (self->path, NULL);
  const char *chosen = g_getenv ("SPOTCHECK_PYTHON");
  const char *command[] = { chosen != NULL && *chosen != '\0' ? chosen : python, host, library,
                            NULL };
  struct stat now = { 0 };
  int ends[2];

  if (self->path != NULL && stat (self->path, &now) != 0)
    return fail_errno (error);
  if (self->child != 0 && sc_file_is_unchanged (&self->loaded, &now)
      && g_str_equal (options, self->options))
    return true;
  dismiss_child (self);
  self->options = options;
  self->loaded = now;
  if (host == NULL)
    return sc_fail (error, SC_ERROR_IO, _ ("%s is not installed"),
                    self->is_python ? PYTHON_HOST : HOST);
  if (socketpair (AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
    return fail_errno (error);

  const bool started = g_spawn_async_with_pipes_and_fds (
      NULL, command + !self->is_python, NULL, G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_SEARCH_PATH, NULL,
      NULL, -1, -1, -1, (const int[]){ ends[1], self->memory_fd },
      (const int[]){ SC_PLUGIN_SOCKET_FD, SC_PLUGIN_MEMORY_FD }, 2, &self->child, NULL, NULL, NULL,
      error);
  close (ends[1]);
  self->socket = ends[0];
  if (!started)
    close (ends[0]);
  return started;
}

static bool
write_request (Plugin *self, const ScWork *work, GError **error)
{
  const ScResult *result = work->result;
  const ScSide plain = sc_plain_side (result);
  const ScSettings *settings = &plain.settings;
  const ScSettings asked = sc_side_resolve (&result->side, result->frame);
  const size_t pixels = sc_frame_size (result->task.frame);
  ScPluginRecord record = { .width = result->task.frame->width,
                            .height = result->task.frame->height,
                            .n_settings = settings->table->count,
                            .watched_x = work->kind == SC_WORK_INSTRUMENT ? work->x : UINT32_MAX,
                            .watched_y = work->kind == SC_WORK_INSTRUMENT ? work->y : UINT32_MAX,
                            .pixels_offset = SC_PLUGIN_ALIGNMENT,
                            .mask_offsets = { sc_plugin_mask_offset (pixels, 0),
                                              sc_plugin_mask_offset (pixels, 1) } };

  if (g_strlcpy (record.options, sc_settings_text (settings, "options"), sizeof record.options)
      >= sizeof record.options)
    return sc_fail (error, SC_ERROR_TOO_LARGE, _ ("its options are longer than %zu bytes"),
                    sizeof record.options - 1);

  if (self->bytes < sc_plugin_memory_bytes (pixels))
    {
      if (self->bytes > 0)
        munmap (self->memory, self->bytes);
      self->bytes = 0;
      if (ftruncate (self->memory_fd, (off_t) sc_plugin_memory_bytes (pixels)) != 0)
        return fail_errno (error);
      self->memory = mmap (NULL, sc_plugin_memory_bytes (pixels), PROT_READ | PROT_WRITE,
                           MAP_SHARED, self->memory_fd, 0);
      if (self->memory == MAP_FAILED)
        return fail_errno (error);
      self->bytes = sc_plugin_memory_bytes (pixels);
    }
  g_strlcpy (record.algorithm, result->side.algorithm->name, sizeof record.algorithm);
  for (uint32_t i = 0; i < record.n_settings; i++)
    {
      g_strlcpy (record.settings[i].name, settings->table->specs[i].name,
                 sizeof record.settings[i].name);
      /* The finder's own are as they hold for these pixels, after the detector's gain. */
      const bool is_effective = g_strv_contains (
          (const char *[]){ "gain", "global_threshold", NULL }, record.settings[i].name);

      record.settings[i].value = is_effective ? settings->values[i] : asked.values[i];
    }
  memcpy (self->memory, &record, sizeof record);
  memcpy (self->memory + SC_PLUGIN_ALIGNMENT, result->task.frame->pixels,
          pixels * sizeof (int32_t));
  for (size_t mask = 0; mask < SC_PLUGIN_MASKS; mask++)
    {
      uint8_t *start = self->memory + sc_plugin_mask_offset (pixels, mask);

      memset (start, 0, pixels);
      memset (start + pixels, SC_PLUGIN_MARGIN_BYTE, sc_plugin_mask_bytes (pixels) - pixels);
    }
  return true;
}

static bool
check_margins (const Plugin *self, size_t pixels, GError **error)
{
  static const char *const names[SC_PLUGIN_MASKS] = { "strong", "first_pass" };

  for (size_t mask = 0; mask < SC_PLUGIN_MASKS; mask++)
    for (size_t i = pixels; i < sc_plugin_mask_bytes (pixels); i++)
      if (self->memory[sc_plugin_mask_offset (pixels, mask) + i] != SC_PLUGIN_MARGIN_BYTE)
        return sc_fail (error, SC_ERROR_PLUGIN,
                        _ ("the plugin wrote past its buffer: to %s[%zu], which has %zu bytes"),
                        names[mask], i, pixels);
  return true;
}

static bool
exchange (Plugin *self, double seconds, GError **error)
{
  char byte = 0;
  int ready = 0;

  send (self->socket, &byte, 1, MSG_NOSIGNAL);
  do
    ready = poll (&(struct pollfd){ self->socket, POLLIN, 0 }, 1, (int) (seconds * 1000));
  while (ready < 0 && errno == EINTR);
  if (ready > 0 && recv (self->socket, &byte, 1, 0) == 1)
    return true;

  const int status = stop_child (self);
  if (ready == 0)
    return sc_fail (
        error, SC_ERROR_PLUGIN,
        _ ("the plugin hung: it was stopped after %g s; its setting “timeout” allows longer"),
        seconds);
  if (WIFSIGNALED (status))
    return sc_fail (error, SC_ERROR_PLUGIN, _ ("the plugin crashed: %s"),
                    g_strsignal (WTERMSIG (status)));
  return sc_fail (error, SC_ERROR_PLUGIN, _ ("the plugin crashed: it exited with status %d"),
                  WEXITSTATUS (status));
}

static bool
read_answer (const Plugin *self, const ScWork *work, GError **error)
{
  ScResult *result = work->result;
  const ScFrame *frame = result->task.frame;
  const size_t pixels = sc_frame_size (frame);
  ScPluginRecord record;

  memcpy (&record, self->memory, sizeof record);
  record.error[sizeof record.error - 1] = '\0';
  if (record.status == SC_PLUGIN_NO_ENTRY)
    return sc_fail (error, SC_ERROR_UNSUPPORTED,
                    _ ("not a plugin: it needs SPOTCHECK_PLUGIN and spotcheck_find()"));
  if (record.status == SC_PLUGIN_TOO_NEW)
    return sc_fail (error, SC_ERROR_UNSUPPORTED,
                    _ ("the plugin is for a later version of Spotcheck"));
  if (record.status != SC_PLUGIN_DONE)
    return sc_fail (error, record.ms > 0 ? SC_ERROR_PLUGIN : SC_ERROR_IO,
                    _ ("the plugin failed: %s"),
                    record.error[0] != '\0' ? record.error : _ ("it gave no reason"));
  if (record.waves > SC_MAX_SIDE)
    return sc_fail (error, SC_ERROR_PLUGIN,
                    _ ("the plugin reports %u waves, more than a frame has rows"), record.waves);

  if (work->kind == SC_WORK_INSTRUMENT)
    {
      *work->instruments = (ScInstruments){ .partition = result->partition };
      for (size_t pass = 0; pass < G_N_ELEMENTS (record.sums); pass++)
        work->instruments->probes[pass] =
            (ScKernelProbe){ { record.sums[pass].n, record.sums[pass].sum,
                               record.sums[pass].squares },
                             record.sums[pass].is_filled };
      return true;
    }
  result->can_be_watched = record.version >= 2 && result->task.params.partition.block > 0;
  result->strong = sc_mask_from_bytes (self->memory + sc_plugin_mask_offset (pixels, 0),
                                       frame->width, frame->height);
  if (record.has_first_pass)
    result->first = sc_mask_from_bytes (self->memory + sc_plugin_mask_offset (pixels, 1),
                                        frame->width, frame->height);
  result->partition =
      sc_stated_partition (result, (ScPartition){ .waves = record.waves,
                                                  .block = record.block,
                                                  .tile_height = record.tile_height });
  result->threshold_ms =
      record.kernel_ms > 0 && isfinite (record.kernel_ms) ? record.kernel_ms : record.ms;
  sc_make_spots (result, sc_label);
  return true;
}

/* A write past a mask is the likelier cause of a crash, so it is named first. */
static bool
ask (Plugin *self, const ScResult *result, GError **error)
{
  g_autoptr (GError) failure = NULL;
  const bool answered =
      exchange (self, sc_settings_get (&result->side.settings, "timeout"), &failure);

  if (!check_margins (self, sc_frame_size (result->task.frame), error))
    return false;
  if (!answered)
    g_propagate_error (error, g_steal_pointer (&failure));
  return answered;
}

static bool
execute (void *state, const ScWork *work, GError **error)
{
  Plugin *self = state;
  ScResult *result = work->result;

  if (write_request (self, work, error)
      && start_child (self, sc_settings_text (&result->side.settings, "options"), error)
      && ask (self, result, error) && read_answer (self, work, error))
    return true;
  sc_error_name_file (error, self->argument);
  return false;
}

static void *
open_any (Plugin self, GError **error)
{
  if (self.path != NULL && !sc_check_exists (self.path, error))
    return NULL;
  self.memory_fd = memfd_create ("spotcheck-plugin", MFD_CLOEXEC);
  return self.memory_fd >= 0 || fail_errno (error) ? g_memdup2 (&self, sizeof self) : NULL;
}

static void *
open_plugin (const char *argument, G_GNUC_UNUSED uint32_t threads, GError **error)
{
  return open_any ((Plugin){ argument, .path = argument }, error);
}

/* A module's file is known only if it lies in the current folder. */
static const char *
python_file (const char *argument)
{
  const char *colon = strrchr (argument, ':');
  g_autofree char *source = g_strndup (argument, colon != NULL ? (size_t) (colon - argument) : 0);
  g_autofree char *local = g_strconcat (source, ".py", NULL);

  if (g_str_has_suffix (source, ".py"))
    return g_intern_string (source);
  return g_file_test (local, G_FILE_TEST_EXISTS) ? g_intern_string (local) : NULL;
}

static void *
open_python (const char *argument, G_GNUC_UNUSED uint32_t threads, GError **error)
{
  const char *colon = strrchr (argument, ':');

  if (colon != NULL && colon > argument && colon[1] != '\0')
    return open_any ((Plugin){ argument, python_file (argument), .is_python = true }, error);
  sc_fail (error, SC_ERROR_ARGUMENT, _ ("%s: a Python side is python:MODULE_OR_FILE:FUNCTION"),
           argument);
  return NULL;
}

static void
close_plugin (void *state)
{
  Plugin *self = state;

  dismiss_child (self);
  if (self->bytes > 0)
    munmap (self->memory, self->bytes);
  close (self->memory_fd);
  g_free (self);
}

static char *
label (const char *argument)
{
  g_autofree char *name = g_filename_display_basename (argument);

  return g_strdup_printf (_ ("Plugin %s"), name);
}

const ScEngine sc_plugin_engine = {
  .name = "plugin",
  .short_label = N_ ("plugin"),
  .takes_argument = true,
  .is_foreign = true,
  .runs_user_code = true,
  .label = label,
  .open = open_plugin,
  .close = close_plugin,
  .execute = execute,
};

static char *
python_label (const char *argument)
{
  g_autofree char *name = g_filename_display_basename (argument);

  return g_strdup_printf ("Python %s", name);
}

const ScEngine sc_python_engine = {
  .name = "python",
  .short_label = N_ ("Python"),
  .takes_argument = true,
  .is_foreign = true,
  .runs_user_code = true,
  .label = python_label,
  .file = python_file,
  .open = open_python,
  .close = close_plugin,
  .execute = execute,
};
