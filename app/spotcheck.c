#include "core/system.h"
#include "io/demo/demo.h"
#include "options.h"
#include "pipeline/background.h"
#include "window.h"

/* How long a closing program waits for a finder, which must not outlive the GPU's runtime. */
#define EXIT_WAIT_MS 5000

static bool sides_given;

static void
activate (GtkApplication *application, ScPipeline *pipeline)
{
  ScWindow *window = sc_window_new (application, pipeline);

  if (sides_given)
    sc_view_keep_sides (sc_window_view (window));
  gtk_window_present (GTK_WINDOW (window));
}

/* The file loads while the GPU's driver and GTK start. */
static ScPipeline *
start (char **argv, GError **error)
{
  g_autoptr (GOptionContext) context = g_option_context_new ("[FILE…]");
  g_auto (ScOptions) options = { .from_starters = true };
  g_autoptr (ScSource) source = sc_source_new ();
  ScSide sides[SC_N_SIDES];

  g_option_context_set_summary (
      context, _ ("Run two spot finders side by side. Without a file, a demo opens."));
  if (!sc_options_parse (&options, context,
                         SC_OPTIONS_FRAME | SC_OPTIONS_SIDES | SC_OPTIONS_SETTINGS, argv, error))
    return NULL;
  sc_source_open_all (source,
                      options.files != NULL ? (const char *const *) options.files
                                            : (const char *[]){ SC_DEMO_DEFAULT, NULL },
                      &options.open, options.frame_given ? options.frame_index : SC_NAMED_FRAME);
  if (!sc_options_sides (&options, sides, error))
    return NULL;
  sides_given = options.sides[SC_SIDE_A] != NULL || options.sides[SC_SIDE_B] != NULL;
  if (!gtk_init_check ())
    {
      sc_fail (error, SC_ERROR_IO, _ ("cannot open a display; spotcheck-cli works without one"));
      return NULL;
    }
  return sc_pipeline_new (source, sides);
}

int
main (G_GNUC_UNUSED int argc, char **argv)
{
  g_autoptr (GError) error = NULL;

  sc_init_memory ();
  sc_init_locale ();
  gtk_disable_setlocale ();
  g_set_prgname ("spotcheck");
  g_set_application_name ("Spotcheck");
  if (g_strcmp0 (argv[1], "--version") == 0)
    {
      g_print ("spotcheck %s\n", SC_VERSION);
      return EXIT_SUCCESS;
    }

  g_autoptr (ScPipeline) pipeline = start (argv, &error);
  if (pipeline == NULL)
    return sc_report_error (error);

  g_autoptr (AdwApplication) application =
      adw_application_new (SC_APP_ID, G_APPLICATION_NON_UNIQUE);
  g_signal_connect (application, "activate", G_CALLBACK (activate), pipeline);

  const int status = g_application_run (G_APPLICATION (application), 0, NULL);
  for (const double end = sc_now_ms () + EXIT_WAIT_MS;
       (sc_pipeline_is_busy (pipeline) || sc_backgrounds_are_busy ()) && sc_now_ms () < end;)
    if (!g_main_context_iteration (NULL, FALSE))
      g_usleep (1000);
  return status;
}
