/* Timings of work other than finding spots. */
#include "batch/bench.h"
#include "cli/command.h"
#include "core/number.h"

static void
print_json (const char *file, const ScFrame *frame, const GArray *timings)
{
  ScJson json = { .file = stdout };

  sc_json_begin_bench (&json, file, frame);
  sc_json_begin_array (&json, "results");
  for (guint i = 0; i < timings->len; i++)
    {
      const ScWorkTiming *timing = &g_array_index (timings, ScWorkTiming, i);
      g_autofree char *engine = sc_side_engine_text (&timing->side);

      sc_json_begin_object (&json, NULL);
      sc_json_string (&json, "engine", engine);
      sc_json_string (&json, "algorithm", timing->name);
      sc_json_string (&json, "work", timing->work);
      sc_json_count (&json, "threads", timing->threads);
      sc_json_number (&json, "threshold_ms", timing->ms);
      sc_json_number (&json, "total_ms", timing->ms);
      sc_json_number (&json, "floor_ms", timing->floor_ms);
      sc_json_number (&json, "seeds", timing->seeds);
      sc_json_end (&json);
    }
  sc_json_end (&json);
  sc_json_end (&json);
}

static void
print_table (const char *file, const ScFrame *frame, const GArray *timings)
{
  g_autoptr (ScTable) table = sc_table_new ("lllrrr");

  sc_print_bench_heading (file, frame);
  sc_table_add_all (table, _ ("Engine"), _ ("Work"), "", _ ("Threads"), _ ("Time (ms)"),
                    frame != NULL ? _ ("Floor (ms)") : _ ("Seeds"), NULL);
  for (guint i = 0; i < timings->len; i++)
    {
      const ScWorkTiming *timing = &g_array_index (timings, ScWorkTiming, i);
      g_autofree char *engine = sc_side_engine_text (&timing->side);

      sc_table_add_all (table, engine, timing->name, timing->work,
                        sc_format_count (timing->threads).text, sc_format_rounded (timing->ms).text,
                        frame != NULL ? sc_format_rounded (timing->floor_ms).text
                                      : sc_format_figure (timing->seeds).text,
                        NULL);
    }
  sc_print_table (table);
}

void
sc_print_work_timings (const char *file, const ScFrame *frame, const GArray *timings, bool as_json)
{
  (as_json ? print_json : print_table) (file, frame, timings);
}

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
