#include "core/names.h"
#include "core/system.h"
#include "failure.h"
#include "files/files.h"
#include "io/demo/demo.h"
#include "options.h"
#include "pipeline/worker.h"
#include "run/engine.h"
#include "window/remote.h"
#include "window/window.h"

#include <glib-unix.h>

/* How long a closing program waits for a finder, which must not outlive the GPU's runtime. */
#define EXIT_WAIT_MS 5000

typedef struct
{
  ScOptions options;
  char *port, *scan_file, *view;
  bool shows_demo;
  gboolean follows;

  ScPipeline *pipeline;
  ScWorkspace *workspace; /* if one was named */
  ScListener *listener;
  ScScanner *scanner;
} Start;

static void
start_clear (Start *start)
{
  sc_options_clear (&start->options);
  g_free (start->port);
  g_free (start->scan_file);
  g_free (start->view);
  g_clear_pointer (&start->workspace, sc_workspace_free);
  g_clear_object (&start->pipeline);
  g_clear_object (&start->listener);
  g_clear_object (&start->scanner);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Start, start_clear)

static gboolean
terminate (void *application)
{
  for (GList *windows = gtk_application_get_windows (application); windows != NULL;
       windows = gtk_application_get_windows (application))
    {
      g_autofree char *rescued = NULL;

      if (SC_IS_WINDOW (windows->data))
        rescued = sc_close_unasked (windows->data);
      else
        gtk_window_destroy (windows->data);
      if (rescued != NULL)
        g_printerr (_ ("The unsaved mask is kept in %s\n"), rescued);
    }
  return G_SOURCE_REMOVE;
}

static void
activate (GtkApplication *application, Start *start)
{
  const ScOptions *options = &start->options;
  ScShell *window = sc_window_new (application, start->pipeline);
  ScModels *models = sc_shell_models (window);
  const bool has_sides = options->sides[SC_SIDE_A] != NULL || options->sides[SC_SIDE_B] != NULL;
  const char *view =
      start->view == NULL && has_sides ? sc_view_names[SC_VIEW_COMPARE] : start->view;
  bool is_trusted = true;

  start->scanner = g_object_ref (sc_playback_scanner (models->playback));
  if (has_sides)
    sc_setup_keep_sides (models->setup);
  sc_editor_mark_saved (models->editor, sc_setup_shapes (models->setup), options->mask_file);
  if (start->listener != NULL)
    sc_window_obey (window, start->listener);
  sc_remember_layout (SC_WINDOW (window));
  if (view != NULL)
    g_object_set (models->setup, "view", view, NULL);
  if (view != NULL && start->workspace != NULL)
    start->workspace->view = sc_setup_view (models->setup);
  if (start->shows_demo && view == NULL)
    sc_window_welcome (SC_WINDOW (window));
  if (start->workspace != NULL && options->files != NULL)
    sc_note_recent_file (options->files[0]);
  gtk_window_present (GTK_WINDOW (window));
  for (ScSideId id = SC_SIDE_A; start->workspace != NULL && id < SC_N_SIDES; id++)
    is_trusted =
        is_trusted
        && (!sc_side_is_plugin (&start->workspace->sides[id]) || options->sides[id] != NULL);
  if (start->workspace != NULL && options->files != NULL)
    sc_apply_workspace (window, g_steal_pointer (&start->workspace), options->files[0], is_trusted);
  if (start->scan_file != NULL)
    sc_playback_load_scan (models->playback, start->scan_file);
}

/* GLib would take a file's name after --listen for the port. */
static GStrv
with_port (char *const *argv)
{
  g_autoptr (GStrvBuilder) arguments = g_strv_builder_new ();

  for (; *argv != NULL; argv++)
    {
      const bool has_port =
          argv[1] != NULL && *argv[1] != '\0' && argv[1][strspn (argv[1], G_CSET_DIGITS)] == '\0';

      g_strv_builder_add (arguments, *argv);
      if (g_str_equal (*argv, "--listen") && !has_port)
        g_strv_builder_add (arguments, g_getenv ("ADXV_DISPLAY_PORT") != NULL
                                           ? g_getenv ("ADXV_DISPLAY_PORT")
                                           : G_STRINGIFY (SC_ADXV_PORT));
    }
  return g_strv_builder_end (arguments);
}

static bool
parse (Start *start, char **argv, GError **error)
{
  g_autoptr (GOptionContext) context = g_option_context_new ("[FILE…|WORKSPACE|ADDRESS]");
  g_auto (GStrv) arguments = with_port (argv);
  uint32_t port = 0;
  const GOptionEntry entries[] = {
    { "view", 0, 0, G_OPTION_ARG_STRING, &start->view,
      N_ ("inspect, tune or compare (default: the last one used)"), "NAME" },
    { "follow", 0, 0, G_OPTION_ARG_NONE, &start->follows,
      N_ ("Show the newest frame as the files are written"), NULL },
    { "listen", 0, 0, G_OPTION_ARG_STRING, &start->port,
      N_ ("Take adxv’s commands on a loopback port (default: 8100)"), "[PORT]" },
    { "scan", 0, 0, G_OPTION_ARG_FILENAME, &start->scan_file, N_ ("Show a saved scan of the files"),
      "SCAN.h5" },
    G_OPTION_ENTRY_NULL,
  };

  g_option_context_set_summary (
      context, _ ("Inspect detector frames, tune a spot finder, and compare two."));
  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
  if (!sc_options_parse (&start->options, context,
                         SC_OPTIONS_FRAME | SC_OPTIONS_SIDES | SC_OPTIONS_SETTINGS, arguments,
                         error)
      || !sc_parse_count_option ("listen", start->port, 0, UINT16_MAX, &port, error)
      || (start->view != NULL
          && sc_choose_name (start->view, sc_view_names, _ ("view"), error) < 0))
    return false;
  if (start->follows
      && (start->options.files == NULL || sc_options_address (&start->options) != NULL
          || sc_options_name_workspace (&start->options)))
    return sc_fail (error, SC_ERROR_ARGUMENT, _ ("--follow needs a file, a folder or a template"));
  if (start->port == NULL)
    return true;
  start->listener = sc_listener_new ((uint16_t) port, error);
  if (start->listener != NULL)
    g_print (_ ("Listening for adxv commands on 127.0.0.1:%u\n"),
             sc_listener_port (start->listener));
  return start->listener != NULL;
}

/* The file loads while the GPU's driver and GTK start. A workspace's sides wait for the window. */
static bool
prepare (Start *start, GError **error)
{
  const ScOptions *options = &start->options;
  const char *const *files = (const char *const *) options->files;
  const bool is_workspace = sc_options_name_workspace (options);
  const char *address = sc_options_address (options);
  g_autoptr (ScSource) source = sc_source_new ();
  ScSide sides[SC_N_SIDES];

  start->shows_demo =
      files == NULL
      && (sc_is_first_start () || start->view != NULL || options->sides[SC_SIDE_A] != NULL
          || options->sides[SC_SIDE_B] != NULL);
  sc_source_prepare (source, &options->preparation);
  if (start->follows)
    sc_source_follow (source, files, &options->open);
  else if (!is_workspace && address == NULL && (files != NULL || start->shows_demo))
    sc_source_open_all (source, files != NULL ? files : (const char *[]){ SC_DEMO_DEFAULT, NULL },
                        &options->open,
                        options->frame_given ? options->frame_index : SC_NAMED_FRAME);
  if (is_workspace)
    start->workspace = sc_options_workspace (options, error);
  if (*error != NULL
      || !sc_options_sides (is_workspace ? &(ScOptions){ 0 } : options, sides, error))
    return false;
  if (!gtk_init_check ())
    return sc_fail (error, SC_ERROR_IO,
                    _ ("cannot open a display; spotcheck-cli works without one"));
  start->pipeline = sc_pipeline_new (source, sides);
  return address == NULL
         || sc_source_connect (source, address, options->takes_frames, &options->open, error);
}

static bool
is_busy (const Start *start)
{
  return sc_pipeline_is_busy (start->pipeline) || sc_workers_owe_answers ()
         || (start->scanner != NULL && sc_scanner_is_busy (start->scanner));
}

int
main (G_GNUC_UNUSED int argc, char **argv)
{
  g_autoptr (GError) error = NULL;
  g_auto (Start) start = { .options.from_starters = true };

  sc_init_memory ();
  sc_init_locale ();
  gtk_disable_setlocale ();
  g_set_prgname ("spotcheck");
  sc_exit_when_exhausted ();
  g_set_application_name ("Spotcheck");
  if (g_strcmp0 (argv[1], "--version") == 0)
    {
      g_print ("spotcheck %s\n", SC_VERSION);
      return EXIT_SUCCESS;
    }
  if (!parse (&start, argv, &error) || !prepare (&start, &error))
    return sc_report_error (error);

  g_autoptr (AdwApplication) application =
      adw_application_new (SC_APP_ID, G_APPLICATION_NON_UNIQUE);

  g_signal_connect (application, "activate", G_CALLBACK (activate), &start);
  g_unix_signal_add (SIGTERM, terminate, application);
  g_unix_signal_add (SIGINT, terminate, application);

  const int status = g_application_run (G_APPLICATION (application), 0, NULL);

  for (const double end = sc_now_ms () + EXIT_WAIT_MS; is_busy (&start) && sc_now_ms () < end;)
    if (!g_main_context_iteration (NULL, FALSE))
      g_usleep (1000);
  g_settings_sync ();
  return status;
}
