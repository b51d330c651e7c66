#include "cli/bench-report.h"
#include "cli/events.h"
#include "core/number.h"

ScExit
sc_bench_event (const ScOptions *options, const char *const *engines, uint32_t threads,
                GError **error)
{
  const uint32_t count = g_strv_length ((char **) engines);
  g_autofree ScSide *sides = g_new (ScSide, count);
  g_autoptr (ScEvent) event = sc_load_event_with_sides (options, engines, count, sides, error);
  g_autoptr (GArray) timings = g_array_new (FALSE, FALSE, sizeof (ScWorkTiming));

  for (uint32_t i = 0; event != NULL && i < count; i++)
    if (!sc_bench_tracker (&sides[i], event, threads, timings, error))
      {
        sc_error_name_file (error, event->path);
        return SC_EXIT_ERROR;
      }
  if (event == NULL)
    return SC_EXIT_ERROR;
  sc_print_work_timings (event->path, NULL, timings, options->json);
  return SC_EXIT_DONE;
}
