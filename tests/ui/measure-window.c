/* measure-window FILE SIDE_A SIDE_B: how long the real window takes to answer. */
#include "core/number.h"
#include "core/system.h"
#include "ui/driver.h"

#include <sys/resource.h>

#define RUNS 21

static bool (*awaited) (void);
static double arrived;

static ScPipeline *
pipeline (void)
{
  return sc_view_pipeline (sc_window_view (window));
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
  return sc_pipeline_comparison (pipeline ()) != NULL;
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
  gtk_range_set_value (widget ("a-snr-slider"),
                       gtk_range_get_value (widget ("a-snr-slider")) + (run % 2 ? 1 : -1));
}

static void
pan (int run)
{
  sc_canvas_pan (sc_window_canvas (window), run % 2 ? 5 : -5, 0);
}

static void
measure (const char *what, void (*action) (int), bool (*until) (void))
{
  double times[RUNS];

  for (int run = 0; run < RUNS; run++)
    {
      const double start = sc_now_ms ();

      action (run);
      for (awaited = until; awaited != NULL;)
        g_main_context_iteration (NULL, TRUE);
      times[run] = arrived - start;
      settle ();
    }
  g_print ("%-32s %6.1f ms\n", what, sc_median (times, RUNS));
}

int
main (int argc, char **argv)
{
  struct rusage usage;

  sc_init_memory ();
  if (argc != 4 || !driver_init ())
    return 2;
  open_window (argv[1], argv[2], argv[3]);
  g_print ("%s\n", label_text ("verdict"));
  g_signal_connect (gtk_widget_get_frame_clock (GTK_WIDGET (window)), "after-paint", painted, NULL);
  measure ("slider to side A drawn", slide, a_is_current);
  measure ("slider to both sides drawn", slide, compared);
  measure ("pan to drawn", pan, anything);
  getrusage (RUSAGE_SELF, &usage);
  g_print ("%-32s %6ld MB\n", "peak memory", usage.ru_maxrss / 1024);
  return 0;
}
