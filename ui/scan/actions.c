
#include "batch/scan-file.h"
#include "files/files.h"
#include "scan/scan.h"

static ScScanner *
scanner_of (void *window)
{
  return sc_playback_scanner (sc_shell_models (window)->playback);
}

static bool
has_scan (ScShell *window)
{
  if (sc_scanner_scan (scanner_of (window)) == NULL)
    sc_shell_announce (window, _ ("Scan the dataset first (Ctrl+R)"));
  return sc_scanner_scan (scanner_of (window)) != NULL;
}

/* In the other views the page would take the sliders away. */
static void
scan (ScShell *window, uint32_t n_sides)
{
  ScModels *models = sc_shell_models (window);

  sc_playback_scan (models->playback, n_sides);
  if (sc_setup_view (models->setup) == SC_VIEW_INSPECT)
    g_object_set (models->display, "page", "scan", NULL);
}

static void
close_scan (ScShell *window)
{
  sc_scanner_close (scanner_of (window));
  g_object_set (sc_shell_models (window)->display, "page", "view", NULL);
}

static void
start (ScShell *window, GVariant *n_sides)
{
  scan (window, (uint32_t) CLAMP (g_variant_get_int32 (n_sides), 0, SC_N_SIDES));
}

static void
toggle (ScShell *window)
{
  if (sc_scanner_is_running (scanner_of (window))
      && !sc_scanner_is_keeping_up (scanner_of (window)))
    sc_scanner_cancel (scanner_of (window));
  else
    scan (window, 0);
}

static void
step_hit (ScShell *window, GVariant *step)
{
  if (has_scan (window)
      && !sc_playback_seek_in_scan (sc_shell_models (window)->playback, SC_SEEK_HIT,
                                    g_variant_get_int32 (step)))
    sc_shell_announce (window, _ ("No more hits that way"));
}

static void
step_disagreement (ScShell *window, GVariant *step)
{
  if (has_scan (window)
      && !sc_playback_seek_in_scan (sc_shell_models (window)->playback, SC_SEEK_DISAGREEMENT,
                                    g_variant_get_int32 (step)))
    sc_shell_announce (window,
                       sc_scan_has_metric (sc_scanner_scan (scanner_of (window)), SC_METRIC_SPOTS_B)
                           ? _ ("No more disagreements that way")
                           : _ ("This scan is of side A alone"));
}

static void
go_to_best (ScShell *window)
{
  if (has_scan (window))
    sc_source_seek (sc_shell_models (window)->source,
                    sc_scan_tally (sc_scanner_scan (scanner_of (window)), 0).best);
}

static void
load (ScShell *window, const char *path)
{
  sc_scanner_load (scanner_of (window), path);
}

static bool
write_scan (ScFileJob *job, GError **error)
{
  return sc_scan_save (job->data, job->path, error);
}

static void
save (ScShell *window, const char *path)
{
  if (has_scan (window))
    sc_queue_file_job (window,
                       (ScFileJob){ .work = write_scan,
                                    .done = sc_announce_saved,
                                    .path = (char *) path,
                                    .data = sc_scan_ref (sc_scanner_scan (scanner_of (window))),
                                    .free_data = (GDestroyNotify) sc_scan_unref });
}

void
sc_add_scan_actions (ScShell *window)
{
  static const ScFileAction files[] = { { "load-scan", N_ ("Load a Scan of These Frames"), NULL,
                                          load },
                                        { "save-scan", N_ ("Save the Scan"), "scan.h5", save } };

  sc_shell_add_action (window, "scan", "i", G_CALLBACK (start));
  sc_shell_add_action (window, "toggle-scan", NULL, G_CALLBACK (toggle));
  sc_shell_add_action (window, "close-scan", NULL, G_CALLBACK (close_scan));
  sc_shell_add_action (window, "step-hit", "i", G_CALLBACK (step_hit));
  sc_shell_add_action (window, "step-disagreement", "i", G_CALLBACK (step_disagreement));
  sc_shell_add_action (window, "best-frame", NULL, G_CALLBACK (go_to_best));
  sc_add_file_actions (window, files, G_N_ELEMENTS (files));
}
