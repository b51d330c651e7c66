#include "cli/bench.h"
#include "cli/bench-report.h"
#include "cli/events.h"
#include "core/number.h"
#include "core/parallel.h"
#include "core/system.h"
#include "core/table.h"
#include "io/demo/demo.h"
#include "io/event-file.h"
#include "run/engine.h"
#include "run/gpu.h"

#define MAX_THREADS 1024

typedef struct
{
  GStrv engines;
  char *tile, *threads;
  gboolean all, streams, live, operations;
  ScFrame *frame;
  ScSide *sides;
  ScTiming *timings;
  uint32_t count;
} Bench;

static void
bench_clear (Bench *bench)
{
  g_strfreev (bench->engines);
  g_free (bench->tile);
  g_free (bench->threads);
  g_clear_pointer (&bench->frame, sc_frame_unref);
  g_free (bench->sides);
  g_free (bench->timings);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Bench, bench_clear)

static ScFrame *
tile_frame (const ScFrame *frame, const char *size, GError **error)
{
  uint32_t width = 0;
  uint32_t height = 0;

  if (size == NULL)
    return sc_frame_ref (frame);
  return sc_parse_size_option ("tile", size, &width, &height, error)
             ? sc_frame_tile (frame, width, height, error)
             : NULL;
}

static void
print_json (const Bench *bench, const char *file)
{
  ScJson json = { .file = stdout };

  sc_json_begin_bench (&json, file, bench->frame);
  sc_json_begin_array (&json, "results");
  for (uint32_t i = 0; i < bench->count; i++)
    {
      const ScTiming *timing = &bench->timings[i];

      sc_json_begin_side (&json, &bench->sides[i]);
      sc_json_count (&json, "threads", timing->threads);
      sc_json_number (&json, "threshold_ms", timing->threshold_ms);
      sc_json_number (&json, "total_ms", timing->total_ms);
      sc_json_number (&json, "floor_ms", timing->floor_ms);
      sc_json_number (&json, "waves", timing->waves > 0 ? (double) timing->waves : NAN);
      sc_json_count (&json, "strong_pixels", timing->strong_pixels);
      sc_json_count (&json, "spots", timing->spots);
      sc_json_count (&json, "runs", timing->runs);
      sc_json_end (&json);
    }
  sc_json_end (&json);
  sc_json_end (&json);
}

static void
print_table (const Bench *bench, const char *file)
{
  g_autoptr (ScTable) table = sc_table_new ("lrrrrrrrr");

  sc_print_bench_heading (file, bench->frame);
  sc_table_add_all (table, _ ("Side"), _ ("Threads"), _ ("Waves"), _ ("Mask (ms)"),
                    _ ("Total (ms)"), _ ("Floor (ms)"), _ ("Mask/floor"), _ ("Strong pixels"),
                    _ ("Spots"), NULL);
  for (uint32_t i = 0; i < bench->count; i++)
    {
      const ScTiming *timing = &bench->timings[i];
      g_autofree char *side = sc_side_to_text (&bench->sides[i]);

      sc_table_add (table, side);
      sc_table_addf (table, "%u", timing->threads);
      sc_table_addf (table, timing->waves > 0 ? "%u" : "-", timing->waves);
      sc_table_add_all (
          table, sc_format_rounded (timing->threshold_ms).text,
          sc_format_rounded (timing->total_ms).text, sc_format_rounded (timing->floor_ms).text,
          sc_format_rounded (timing->threshold_ms / timing->floor_ms).text,
          sc_format_count (timing->strong_pixels).text, sc_format_count (timing->spots).text, NULL);
    }
  sc_print_table (table);
}

/* Each side with every algorithm, and the classic finder also without its count threshold. */
static void
widen (Bench *bench)
{
  g_autofree ScSide *given = g_steal_pointer (&bench->sides);
  GArray *sides = g_array_new (FALSE, FALSE, sizeof (ScSide));

  for (uint32_t i = 0; i < bench->count; i++)
    for (const ScAlgorithm *const *algorithm = sc_algorithms; *algorithm != NULL; algorithm++)
      {
        ScSide side = given[i];

        sc_side_set_algorithm (&side, *algorithm);
        /* A frame without a beam centre costs the same with one in its middle. */
        if (isnan (bench->frame->geometry.beam_x_px)
            && isnan (sc_settings_get (&side.settings, "beam_x")))
          {
            sc_side_set (&side, "beam_x", bench->frame->width / 2.0);
            sc_side_set (&side, "beam_y", bench->frame->height / 2.0);
          }
        g_array_append_val (sides, side);
        if (sc_settings_get (&side.settings, "count_threshold") > 0)
          {
            sc_side_set (&side, "count_threshold", 0);
            g_array_append_val (sides, side);
          }
      }
  bench->count = sides->len;
  bench->sides = (ScSide *) g_array_free (sides, FALSE);
}

static void
choose_engines (Bench *bench)
{
  const char *gpu = sc_gpus ()->first >= 0 ? sc_cuda_engine.name : NULL;
  const char *usual[] = { sc_cpu_engine.name, sc_emulated_engine.name, gpu, NULL };
  const char *fastest[] = { gpu != NULL ? gpu : sc_cpu_engine.name, NULL };

  if (bench->engines == NULL)
    bench->engines = g_strdupv ((char **) (bench->streams || bench->live ? fastest : usual));
}

static bool
choose_sides (Bench *bench, const ScOptions *options, GError **error)
{
  const char *const *texts = (const char *const *) bench->engines;

  bench->count = g_strv_length ((char **) texts);
  bench->sides = g_new (ScSide, bench->count);
  if (!sc_sides_parse (texts, bench->count, sc_options_defaults (options), bench->sides, error))
    return false;
  if (bench->all)
    widen (bench);
  return true;
}

static bool
time_sides (Bench *bench, uint32_t threads, GError **error)
{
  bench->timings = g_new (ScTiming, bench->count);
  for (uint32_t i = 0; i < bench->count; i++)
    if (!sc_bench (&bench->sides[i], bench->frame, threads, &bench->timings[i], error))
      return false;
  return true;
}

ScExit
sc_command_bench (GOptionContext *context, char **argv, GError **error)
{
  g_auto (ScOptions) options = { 0 };
  g_auto (ScSubject) subject = { 0 };
  g_auto (Bench) bench = { 0 };
  uint32_t threads = SC_ALL_THREADS;
  gboolean reading = FALSE;
  const GOptionEntry entries[] = {
    { "read", 0, 0, G_OPTION_ARG_NONE, &reading,
      N_ ("Time opening the dataset and reading its frames instead"), NULL },
    { "stream", 0, 0, G_OPTION_ARG_NONE, &bench.streams,
      N_ ("Time the whole way from an HDF5 file to spot lists, in frames a second"), NULL },
    { "live", 0, 0, G_OPTION_ARG_NONE, &bench.live,
      N_ ("The same from a sender on 127.0.0.1, and the time from a message to its picture"),
      NULL },
    { "all", 0, 0, G_OPTION_ARG_NONE, &bench.all,
      N_ ("Time every algorithm, and count_threshold=0"), NULL },
    { "operations", 0, 0, G_OPTION_ARG_NONE, &bench.operations,
      N_ ("Time the image operations; or choose bin, peak, project or ring-fit with --algorithm"),
      NULL },
    { "engine", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &bench.engines,
      N_ ("A side to time; may be repeated (default: cpu, emulated and any GPU)"), "SIDE" },
    { "tile", 0, 0, G_OPTION_ARG_STRING, &bench.tile, N_ ("Repeat the frame to this size"), "WxH" },
    { "threads", 0, 0, G_OPTION_ARG_STRING, &bench.threads,
      N_ ("Threads to use (default: all cores)"), "N" },
    G_OPTION_ENTRY_NULL,
  };

  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
  if (!sc_options_parse (&options, context,
                         SC_OPTIONS_FRAME | SC_OPTIONS_SETTINGS | SC_OPTIONS_JSON, argv, error))
    return SC_EXIT_ERROR;
  if (options.files == NULL)
    {
      options.names_event = g_strcmp0 (options.algorithm, sc_triplets_algorithm.name) == 0;
      options.files =
          g_strdupv ((char *[]){ options.names_event ? SC_DEMO_EVENT : SC_DEMO_DEFAULT, NULL });
    }
  if (!sc_parse_count_option ("threads", bench.threads, 1, MAX_THREADS, &threads, error))
    return SC_EXIT_ERROR;
  choose_engines (&bench);
  if (options.names_event)
    return sc_bench_event (&options, (const char *const *) bench.engines, threads, error);
  if (reading)
    return sc_bench_reading (&options, threads, error);
  if (!sc_subject_load (&subject, &options, error))
    return SC_EXIT_ERROR;
  bench.frame = tile_frame (subject.frame, bench.tile, error);
  g_autofree char *operation =
      options.algorithm != NULL && g_strv_contains (sc_benched_operations, options.algorithm)
          ? g_steal_pointer (&options.algorithm)
          : NULL;

  if (bench.frame == NULL || !choose_sides (&bench, &options, error))
    return SC_EXIT_ERROR;
  if (bench.operations || operation != NULL)
    return sc_bench_operating (&(ScSubject){ subject.dataset, subject.index, bench.frame },
                               operation, bench.sides, bench.count, threads, options.json, error)
               ? SC_EXIT_DONE
               : SC_EXIT_ERROR;
  if (bench.streams || bench.live)
    return sc_bench_streaming (&subject, bench.frame, bench.sides, bench.count, threads, bench.live,
                               options.json, error)
               ? SC_EXIT_DONE
               : SC_EXIT_ERROR;
  if (!time_sides (&bench, threads, error))
    return SC_EXIT_ERROR;
  (options.json ? print_json : print_table) (&bench, sc_subject_file (&subject));
  return SC_EXIT_DONE;
}
