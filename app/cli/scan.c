#include "batch/run.h"
#include "batch/scan-file.h"
#include "batch/shards.h"
#include "cli/command.h"
#include "core/number.h"
#include "core/parallel.h"
#include "io/lock.h"
#include "io/output.h"
#include "run/engine.h"

#include <signal.h>
#include <unistd.h>

typedef struct
{
  char *frames, *shard, *output, *hit_spots, *threads, *cell;
  gboolean restart, index;
} Arguments;

static volatile sig_atomic_t interrupted;

static void
arguments_clear (Arguments *arguments)
{
  g_free (arguments->frames);
  g_free (arguments->shard);
  g_free (arguments->output);
  g_free (arguments->hit_spots);
  g_free (arguments->threads);
  g_free (arguments->cell);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Arguments, arguments_clear)

/* A second signal kills. */
static void
interrupt (G_GNUC_UNUSED int number)
{
  interrupted = true;
}

static bool
report (const ScScanProgress *progress, G_GNUC_UNUSED void *data)
{
  g_autofree char *text = sc_scan_progress_text (progress);

  if (isatty (STDERR_FILENO))
    g_printerr ("\r%s\033[K", text);
  return !interrupted;
}

/* A scan of more frames than before goes on from it, but no record is ever dropped. */
static bool
resume (ScScan *scan, ScScan *stored, const ScDataset *dataset, const char *path, GError **error)
{
  const ScScanSpec was = sc_scan_spec (stored);
  const ScScanSpec wanted = sc_scan_spec (scan);
  const char *conflict = sc_scan_spec_conflict (&was, &wanted, dataset);

  if (sc_scan_begin (stored) < sc_scan_begin (scan) || sc_scan_end (stored) > sc_scan_end (scan))
    conflict = _ ("it covers other frames, or is another shard");
  if (conflict != NULL)
    return sc_fail (error, SC_ERROR_ARGUMENT,
                    _ ("%s: this scan cannot be resumed, as %s; choose another name, or --restart"),
                    path, conflict);
  sc_scan_absorb (scan, stored, UINT32_MAX);
  return true;
}

static ScScan *
plan (const ScOptions *options, const Arguments *arguments, ScScan *stored, ScScanRun *run,
      GError **error)
{
  const char *const texts[] = { options->sides[SC_SIDE_A] != NULL ? options->sides[SC_SIDE_A]
                                                                  : sc_default_engine (SC_SIDE_A),
                                options->sides[SC_SIDE_B] };
  const uint32_t n_sides = texts[SC_SIDE_B] != NULL ? SC_N_SIDES : 1;
  ScScanSpec spec;

  if (!sc_sides_parse (texts, n_sides, sc_options_defaults (options), run->sides, error)
      || !sc_scan_spec_make (run->dataset, &run->preparation, run->sides, n_sides, &spec, error)
      || (arguments->frames != NULL
          && !sc_parse_frame_range (arguments->frames, spec.dataset_frames, &spec.begin, &spec.end,
                                    error))
      || !sc_parse_shard (arguments->shard, &spec, error))
    return NULL;
  if (arguments->index || arguments->cell != NULL)
    spec.cell = g_intern_string (arguments->cell != NULL ? arguments->cell : "");
  if (spec.end - spec.begin < spec.step)
    {
      sc_fail (error, SC_ERROR_ARGUMENT, _ ("there are fewer frames than the %u to combine"),
               spec.step);
      return NULL;
    }
  /* Later frames don't matter, so shards that start at different times during collection still fit.
   */
  sc_scan_spec_count_frames (&spec, run->dataset, spec.end);
  if (stored != NULL && sc_scan_spec (stored).reference_frame != spec.reference_frame)
    sc_scan_spec_take_reference (&spec, run->dataset, &run->preparation,
                                 sc_scan_spec (stored).reference_frame, NULL);
  return sc_scan_new (&spec, error);
}

static bool
execute (const ScScanRun *run, ScScan *stored, GError **error)
{
  const struct sigaction action = { .sa_handler = interrupt,
                                    .sa_flags = (int) (SA_RESETHAND | SA_RESTART) };
  if (stored != NULL && !resume (run->scan, stored, run->dataset, run->path, error))
    return false;
  sigaction (SIGINT, &action, NULL);
  sigaction (SIGTERM, &action, NULL);

  const bool has_run = sc_scan_run (run, error);
  const ScScanTally tally = sc_scan_tally (run->scan, 0);

  if (isatty (STDERR_FILENO))
    g_printerr ("\r\033[K");
  if (has_run && tally.finished < tally.frames)
    return sc_fail (error, SC_ERROR_IO,
                    run->path != NULL
                        ? _ ("stopped after %u of %u frames; the same command resumes")
                        : _ ("stopped after %u of %u frames; with -o a scan can be resumed"),
                    tally.finished, tally.frames);
  return has_run;
}

ScExit
sc_command_scan (GOptionContext *context, char **argv, GError **error)
{
  g_auto (ScOptions) options = { 0 };
  g_auto (Arguments) arguments = { 0 };
  uint32_t hit_spots = 0;
  uint32_t threads = SC_ALL_THREADS;
  const GOptionEntry entries[] = {
    { "frames", 0, 0, G_OPTION_ARG_STRING, &arguments.frames,
      N_ ("Only these frames, counted from 1"), "FIRST:LAST" },
    { "a", 0, 0, G_OPTION_ARG_FILENAME, &options.sides[SC_SIDE_A],
      N_ ("Side A (default: cpu; cuda uses every GPU)"), "SIDE" },
    { "b", 0, 0, G_OPTION_ARG_FILENAME, &options.sides[SC_SIDE_B],
      N_ ("A side to compare it with (default: none)"), "SIDE" },
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &arguments.output,
      N_ ("Save the scan as it goes, or resume the one that is there"), "SCAN.h5" },
    { "restart", 0, 0, G_OPTION_ARG_NONE, &arguments.restart, N_ ("Replace that scan instead"),
      NULL },
    SC_SHARD_OPTION (&arguments.shard),
    { "hit-spots", 0, 0, G_OPTION_ARG_STRING, &arguments.hit_spots,
      N_ ("The spots that make a frame a hit (default: 10)"), "N" },
    { "lattice", 0, 0, G_OPTION_ARG_NONE, &arguments.index, N_ ("Index side A’s spots too"), NULL },
    SC_CELL_OPTION (&arguments.cell),
    { "threads", 0, 0, G_OPTION_ARG_STRING, &arguments.threads,
      N_ ("Use this many cores (default: all)"), "N" },
    G_OPTION_ENTRY_NULL,
  };

  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
  if (!sc_options_parse (&options, context,
                         SC_OPTIONS_FILES | SC_OPTIONS_PREPARATION | SC_OPTIONS_SETTINGS
                             | SC_OPTIONS_JSON,
                         argv, error)
      || !sc_parse_hit_spots (arguments.hit_spots, &hit_spots, error)
      || !sc_parse_count_option ("threads", arguments.threads, 1, 4096, &threads, error))
    return SC_EXIT_ERROR;
  sc_thread_limit (threads);

  g_autoptr (ScDataset) dataset = sc_options_open (&options, error);
  ScScanRun run = { .dataset = dataset,
                    .preparation = options.preparation,
                    .threads = threads,
                    .path = arguments.output,
                    .report = report };
  if (dataset == NULL || (run.path != NULL && !sc_check_output (run.path, SC_FILE_SCAN, error)))
    return SC_EXIT_ERROR;

  g_autoptr (ScLock) lock =
      run.path != NULL && !sc_is_stream (run.path) ? sc_lock_take (run.path, error) : NULL;
  g_autoptr (ScScan) stored = lock != NULL && !arguments.restart && sc_file_has_content (run.path)
                                  ? sc_scan_load (run.path, error)
                                  : NULL;
  g_autoptr (ScScan) scan =
      *error == NULL ? plan (&options, &arguments, stored, &run, error) : NULL;

  run.scan = scan;
  if (scan == NULL || !execute (&run, stored, error))
    return SC_EXIT_ERROR;
  return sc_report_scan (scan, hit_spots, options.json, run.path != NULL, error);
}
