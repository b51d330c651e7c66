#include "cli/command.h"
#include "core/number.h"
#include "pipeline/bench.h"

typedef struct
{
  ScSide side;
  ScOperationTiming timing;
} Row;

static void
print_json (const ScSubject *subject, const GArray *rows)
{
  ScJson json = { .file = stdout };

  sc_json_begin_bench (&json, sc_subject_file (subject), subject->frame);
  sc_json_begin_array (&json, "results");
  for (const Row *row = &g_array_index (rows, Row, 0); row < &g_array_index (rows, Row, rows->len);
       row++)
    {
      g_autofree char *engine = sc_side_engine_text (&row->side);

      sc_json_begin_object (&json, NULL);
      sc_json_string (&json, "engine", engine);
      sc_json_string (&json, "algorithm", row->timing.name);
      sc_json_string (&json, "work", row->timing.work);
      sc_json_count (&json, "threads", row->timing.threads);
      sc_json_number (&json, "threshold_ms", row->timing.ms);
      sc_json_number (&json, "total_ms", row->timing.ms);
      sc_json_number (&json, "floor_ms", row->timing.floor_ms);
      sc_json_end (&json);
    }
  sc_json_end (&json);
  sc_json_end (&json);
}

static void
print_table (const ScSubject *subject, const GArray *rows)
{
  g_autoptr (ScTable) table = sc_table_new ("lllrrrr");

  sc_print_bench_heading (sc_subject_file (subject), subject->frame);
  sc_table_add_all (table, _ ("Engine"), _ ("Operation"), "", _ ("Threads"), _ ("Time (ms)"),
                    _ ("Floor (ms)"), _ ("Time/floor"), NULL);
  for (const Row *row = &g_array_index (rows, Row, 0); row < &g_array_index (rows, Row, rows->len);
       row++)
    {
      g_autofree char *engine = sc_side_engine_text (&row->side);
      const ScOperationTiming *timing = &row->timing;

      sc_table_add_all (
          table, engine, timing->name, timing->work, sc_format_count (timing->threads).text,
          sc_format_rounded (timing->ms).text,
          isnan (timing->floor_ms) ? "-" : sc_format_rounded (timing->floor_ms).text,
          isnan (timing->floor_ms) ? "-" : sc_format_rounded (timing->ms / timing->floor_ms).text,
          NULL);
    }
  sc_print_table (table);
}

bool
sc_bench_operating (const ScSubject *subject, const char *named, const ScSide *sides,
                    uint32_t count, uint32_t threads, bool as_json, GError **error)
{
  g_autoptr (GArray) rows = g_array_new (FALSE, FALSE, sizeof (Row));

  for (uint32_t i = 0; i < count; i++)
    for (uint32_t kind = 0; sc_benched_operations[kind] != NULL; kind++)
      {
        Row row = { .side = sides[i] };

        if (named != NULL && !g_str_equal (named, sc_benched_operations[kind]))
          continue;
        if (!sc_bench_operation (&row.side, kind, subject->frame, threads, &row.timing, error))
          return false;
        g_array_append_val (rows, row);
      }
  (as_json ? print_json : print_table) (subject, rows);
  return true;
}
