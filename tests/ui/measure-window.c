/* measure-window FILE SIDE_A SIDE_B [VIEW]: how long the real window takes to answer, at 1920 ×
 * 1080, with the frame tiled to the benchmark's size. FILE may also be a tracker event. */
#include "core/number.h"
#include "core/system.h"
#include "io/event-file.h"
#include "io/hdf5/copies.h"
#include "support/files.h"
#include "ui/driver.h"

#include <sys/resource.h>

#define RUNS 21

static bool (*awaited) (void);
static double arrived;
static bool is_event;

static ScPipeline *
pipeline (void)
{
  return models ()->pipeline;
}

static bool
anything (void)
{
  return true;
}

static bool
a_is_current (void)
{
  return !sc_pipeline_side_is_busy (pipeline (), SC_SIDE_A);
}

static bool
compared (void)
{
  if (sc_setup_view (models ()->setup) == SC_VIEW_TUNE)
    return !sc_pipeline_side_is_busy (pipeline (), SC_SIDE_B)
           && (!sc_pipeline_runs_b (pipeline ())
               || (sc_pipeline_comparison (pipeline ()) != NULL
                   && sc_pipeline_comparison (pipeline ())->results[SC_SIDE_B]
                          == sc_models_result (models ())));
  return is_event ? !sc_pipeline_is_busy (pipeline ())
                  : sc_pipeline_comparison (pipeline ()) != NULL;
}

static void
painted (void)
{
  if (awaited != NULL && awaited ())
    {
      gdk_display_sync (gdk_display_get_default ());
      arrived = sc_now_ms ();
      awaited = NULL;
    }
}

static void
slide (int run)
{
  GtkRange *slider = widget (is_event ? "a-impact_max-slider" : "a-snr-slider");

  gtk_range_set_value (slider, gtk_range_get_value (slider) + (run % 2 ? 1 : -1));
}

static void
pan (int run)
{
  sc_canvas_pan (sc_shell_canvas (window), run % 2 ? 5 : -5, 0);
}

static void
zoom (int run)
{
  ScCanvas *canvas = sc_shell_canvas (window);

  sc_canvas_zoom (canvas, sc_canvas_viewport (canvas).zoom * (run % 2 ? 0.5 : 2), NULL);
}

static void
contrast (int run)
{
  sc_display_set_contrast (models ()->display, (ScContrast){ 0, 20 + run });
}

static void
measure (const char *what, void (*action) (int), bool (*until) (void))
{
  double times[RUNS];

  for (int run = 0; run < RUNS; run++)
    {
      /* Otherwise the frame clock would still be waiting out the last frame of settle(). */
      g_usleep (40000);

      const double start = sc_now_ms ();

      action (run);
      for (awaited = until; awaited != NULL;)
        g_main_context_iteration (NULL, TRUE);
      times[run] = arrived - start;
      settle ();
    }
  g_print ("%-32s %6.1f ms\n", what, sc_median (times, RUNS));
}

static void
count_frame (ScSource *source, uint32_t *shown)
{
  shown[0] += sc_source_index (source) != shown[1];
  shown[1] = sc_source_index (source);
}

static void
measure_playing (const char *path)
{
  uint32_t shown[2] = { 0 };

  sc_source_open (models ()->source, path, 0);
  act ("view::inspect");
  if (sc_source_count (models ()->source) < 2)
    return;
  g_signal_connect (models ()->source, "changed", G_CALLBACK (count_frame), shown);
  g_object_set (models ()->playback, "play-rate", 100, "playing", TRUE, NULL);
  for (const double end = sc_now_ms () + 4000; sc_now_ms () < end;)
    g_main_context_iteration (NULL, TRUE);
  g_print ("%-32s %6.1f frames/s\n", "playing FILE's own series", shown[0] / 4.0);
}

static void
open_tiled (char **argv)
{
  g_autoptr (ScFrame) frame = load (argv[1], 0);
  g_autoptr (ScFrame) tiled = sc_frame_tile (frame, 4148, 4362, NULL);
  g_autofree char *path = NULL;

  sc_write_copies (tiled, 1, &path, NULL);

  g_clear_pointer (&frame, sc_frame_unref);
  g_clear_pointer (&tiled, sc_frame_unref);
  open_window (path, argv[2], argv[3]);
}

int
main (int argc, char **argv)
{
  struct rusage usage;

  sc_init_memory ();
  if (argc < 4 || !driver_init ())
    return 2;
  is_event = sc_is_event_file (argv[1]);
  if (is_event)
    open_window (argv[1], argv[2], argv[3]);
  else
    open_tiled (argv);
  gtk_window_set_default_size (GTK_WINDOW (window), 1920, 1080);
  WAIT_FOR (gtk_widget_get_width (GTK_WIDGET (window)) > 1900);
  settle ();
  g_print ("%s\n", label_text ("verdict"));
  if (argc > 4)
    {
      act (format ("view::%s", argv[4]));
      type_into ("a-snr-entry", "3.3");
    }
  g_signal_connect (gtk_widget_get_frame_clock (GTK_WIDGET (window)), "after-paint", painted, NULL);
  measure ("slider to side A drawn", slide, a_is_current);
  measure ("slider to both sides drawn", slide, compared);
  measure ("pan to drawn", pan, anything);
  if (!is_event)
    measure ("contrast to drawn", contrast, anything);
  measure ("zoom to drawn", zoom, anything);
  getrusage (RUSAGE_SELF, &usage);
  g_print ("%-32s %6ld MB\n", "peak memory", usage.ru_maxrss / 1024);
  measure_playing (argv[1]);
  return 0;
}
