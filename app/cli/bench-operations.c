/* Timings of work other than finding spots. */
#include "cli/bench-report.h"
#include "cli/bench.h"
#include "core/number.h"

bool
sc_bench_operating (const ScSubject *subject, const char *named, const ScSide *sides,
                    uint32_t count, uint32_t threads, bool as_json, GError **error)
{
  g_autoptr (GArray) timings = g_array_new (FALSE, FALSE, sizeof (ScWorkTiming));

  for (uint32_t i = 0; i < count; i++)
    for (uint32_t kind = 0; sc_benched_operations[kind] != NULL; kind++)
      {
        ScWorkTiming timing;

        if (named != NULL && !g_str_equal (named, sc_benched_operations[kind]))
          continue;
        if (!sc_bench_operation (&sides[i], kind, subject->frame, threads, &timing, error))
          return false;
        g_array_append_val (timings, timing);
      }
  sc_print_work_timings (sc_subject_file (subject), subject->frame, timings, as_json);
  return true;
}
