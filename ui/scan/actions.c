
#include "batch/scan-file.h"
#include "exchange/exchange.h"
#include "scan/scan-parts.h"

static ScScanner *
scanner_of (void *window)
{
  return sc_view_scanner (sc_window_view (window));
}

static bool
has_scan (ScWindow *window)
{
  if (sc_scanner_scan (scanner_of (window)) == NULL)
    sc_window_announce (window, _ ("Scan the dataset first (Ctrl+R)"));
  return sc_scanner_scan (scanner_of (window)) != NULL;
}

static void
start (ScWindow *window, GVariant *n_sides)
{
  sc_view_scan (sc_window_view (window),
                (uint32_t) CLAMP (g_variant_get_int32 (n_sides), 0, SC_N_SIDES));
}

static void
toggle (ScWindow *window)
{
  if (sc_scanner_is_running (scanner_of (window))
      && !sc_scanner_is_keeping_up (scanner_of (window)))
    sc_scanner_cancel (scanner_of (window));
  else
    sc_view_scan (sc_window_view (window), 0);
}

static void
step_hit (ScWindow *window, GVariant *step)
{
  if (has_scan (window)
      && !sc_view_seek_in_scan (sc_window_view (window), SC_SEEK_HIT, g_variant_get_int32 (step)))
    sc_window_announce (window, _ ("No more hits that way"));
}

static void
step_disagreement (ScWindow *window, GVariant *step)
{
  if (has_scan (window)
      && !sc_view_seek_in_scan (sc_window_view (window), SC_SEEK_DISAGREEMENT,
                                g_variant_get_int32 (step)))
    sc_window_announce (window,
                        sc_scan_n_metrics (sc_scanner_scan (scanner_of (window))) == SC_N_METRICS
                            ? _ ("No more disagreements that way")
                            : _ ("This scan is of side A alone"));
}

static void
go_to_best (ScWindow *window)
{
  if (has_scan (window))
    sc_source_seek (sc_view_source (sc_window_view (window)),
                    sc_scan_tally (sc_scanner_scan (scanner_of (window)), 0).best);
}

static void
load (ScWindow *window, const char *path)
{
  sc_scanner_load (scanner_of (window), path);
}

static bool
write_scan (ScFileJob *job, GError **error)
{
  return sc_scan_save (job->data, job->path, error);
}

static void
save (ScWindow *window, const char *path)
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
sc_add_scan_actions (ScWindow *window)
{
  static const ScFileAction files[] = { { "load-scan", N_ ("Load a Scan of These Frames"), NULL,
                                          load },
                                        { "save-scan", N_ ("Save the Scan"), "scan.h5", save } };

  sc_window_add_action (window, "scan", "i", G_CALLBACK (start));
  sc_window_add_action (window, "toggle-scan", NULL, G_CALLBACK (toggle));
  sc_window_add_action (window, "step-hit", "i", G_CALLBACK (step_hit));
  sc_window_add_action (window, "step-disagreement", "i", G_CALLBACK (step_disagreement));
  sc_window_add_action (window, "best-frame", NULL, G_CALLBACK (go_to_best));
  sc_add_file_actions (window, files, G_N_ELEMENTS (files));
}
