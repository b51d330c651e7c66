#include "cli/bench-report.h"

#include "core/number.h"
#include "core/system.h"
#include "run/gpu.h"

static const char *
device_name (void)
{
  return sc_gpus ()->first >= 0 ? sc_gpus ()->devices[sc_gpus ()->first].info.name : NULL;
}

void
sc_json_begin_bench (ScJson *json, const char *file, const ScFrame *frame)
{
  g_autofree char *processor = sc_processor_name ();

  sc_json_begin_object (json, NULL);
  sc_json_string (json, "device", device_name ());
  sc_json_string (json, "cpu", processor);
  sc_json_string (json, "isa", sc_isa_name (sc_isa ()));
  sc_json_begin_object (json, "frame");
  sc_json_string (json, "file", file);
  sc_json_number (json, "width", frame != NULL ? (double) frame->width : NAN);
  sc_json_number (json, "height", frame != NULL ? (double) frame->height : NAN);
  sc_json_end (json);
}

void
sc_json_begin_side (ScJson *json, const ScSide *side)
{
  g_autofree char *engine = sc_side_engine_text (side);
  g_autofree char *text = sc_side_to_text (side);

  sc_json_begin_object (json, NULL);
  sc_json_string (json, "engine", engine);
  sc_json_string (json, "side", text);
  sc_json_string (json, "algorithm", side->algorithm->name);
}

void
sc_print_bench_heading (const char *file, const ScFrame *frame)
{
  g_autofree char *processor = sc_processor_name ();
  g_autofree char *name = sc_printable (file);

  if (frame == NULL)
    g_print (_ ("Event: %s\n"), name);
  else
    g_print (_ ("Frame: %s, %u × %u\n"), name, frame->width, frame->height);
  g_print (_ ("CPU:   %s (%s)\n"), processor, sc_isa_name (sc_isa ()));
  g_print (_ ("GPU:   %s\n\n"), device_name () != NULL ? device_name () : sc_gpus ()->why_none);
}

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
