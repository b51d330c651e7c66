#include "batch/live-scan.h"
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
  char *frames, *shard, *output, *hit_spots, *threads, *cell, *idle;
  gboolean restart, index, lines;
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
  g_free (arguments->idle);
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
  g_autofree char *text = progress->total > 0
                              ? sc_scan_progress_text (progress)
                              : g_strdup (sc_format_count (progress->finished).text);

  if (isatty (STDERR_FILENO))
    g_printerr ("\r%s\033[K", text);
  return !interrupted;
}

static void
print_line (ScScan *scan, uint32_t index, void *data)
{
  sc_print_scan_line (scan, index, ((const ScScanReport *) data)->hit_spots);
}

static void
catch_interruptions (void)
{
  const struct sigaction action = { .sa_handler = interrupt,
                                    .sa_flags = (int) (SA_RESETHAND | SA_RESTART) };

  sigaction (SIGINT, &action, NULL);
  sigaction (SIGTERM, &action, NULL);
}

static void
end_progress (void)
{
  if (isatty (STDERR_FILENO))
    g_printerr ("\r\033[K");
}

/* Returns how many there are, or 0. */
static uint32_t
choose_sides (const ScOptions *options, ScScanRun *run, GError **error)
{
  const char *const texts[] = { options->sides[SC_SIDE_A] != NULL ? options->sides[SC_SIDE_A]
                                                                  : sc_default_engine (SC_SIDE_A),
                                options->sides[SC_SIDE_B] };
  const uint32_t n_sides = texts[SC_SIDE_B] != NULL ? SC_N_SIDES : 1;

  return sc_sides_parse (texts, n_sides, sc_options_defaults (options), run->sides, error) ? n_sides
                                                                                           : 0;
}

static const char *
cell_of (const Arguments *arguments)
{
  return g_intern_string (arguments->cell == NULL && arguments->index ? "" : arguments->cell);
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
  const uint32_t n_sides = choose_sides (options, run, error);
  ScScanSpec spec;

  if (n_sides == 0
      || !sc_scan_spec_make (run->dataset, &run->preparation, run->sides, n_sides, &spec, error)
      || (arguments->frames != NULL
          && !sc_parse_frame_range (arguments->frames, spec.dataset_frames, &spec.begin, &spec.end,
                                    error))
      || !sc_parse_shard (arguments->shard, &spec, error))
    return NULL;
  spec.cell = cell_of (arguments);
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
  if (stored != NULL && !resume (run->scan, stored, run->dataset, run->path, error))
    return false;
  catch_interruptions ();

  const bool has_run = sc_scan_run (run, error);
  const ScScanTally tally = sc_scan_tally (run->scan, 0);

  end_progress ();
  if (has_run && tally.finished < tally.frames)
    return sc_fail (error, SC_ERROR_IO,
                    run->path != NULL
                        ? _ ("stopped after %u of %u frames; the same command resumes")
                        : _ ("stopped after %u of %u frames; with -o a scan can be resumed"),
                    tally.finished, tally.frames);
  return has_run;
}

static ScExit
scan_files (const ScOptions *options, const Arguments *arguments, ScScanRun run,
            ScScanReport summary, GError **error)
{
  g_autoptr (ScScan) stored =
      run.path != NULL && !arguments->restart && sc_file_has_content (run.path)
          ? sc_scan_load (run.path, error)
          : NULL;
  g_autoptr (ScScan) scan = *error == NULL ? plan (options, arguments, stored, &run, error) : NULL;

  run.scan = scan;
  if (scan == NULL || !execute (&run, stored, error))
    return SC_EXIT_ERROR;
  return sc_report_scan (scan, summary, error);
}

static bool
check_live (const Arguments *arguments, ScLiveScan *live, GError **error)
{
  ScIndexOptions index;

  if (arguments->frames != NULL || arguments->shard != NULL || live->run.preparation.frames > 1)
    return sc_fail (error, SC_ERROR_ARGUMENT,
                    _ ("a live series is scanned whole and frame by frame: without --frames, "
                       "--shard or a sum"));
  if (arguments->idle != NULL
      && !(sc_parse_number (arguments->idle, &live->idle_s) && live->idle_s > 0))
    return sc_fail (error, SC_ERROR_ARGUMENT, _ ("--idle cannot be “%s”: it takes seconds"),
                    arguments->idle);
  if (live->run.path != NULL && !arguments->restart && sc_file_has_content (live->run.path))
    return sc_fail (error, SC_ERROR_ARGUMENT,
                    _ ("%s: a live scan cannot be resumed; choose another name, or --restart"),
                    live->run.path);
  return sc_index_options_parse (live->cell, &index, error);
}

/* All is checked before connecting, since that may already take frames. */
static ScExit
scan_live (const ScOptions *options, const Arguments *arguments, ScScanRun run,
           ScScanReport summary, GError **error)
{
  ScLiveScan live = {
    .run = run, .cell = cell_of (arguments), .options = options->open, .idle_s = NAN
  };
  ScLiveAddress address;

  live.n_sides = choose_sides (options, &live.run, error);
  if (live.n_sides == 0 || !check_live (arguments, &live, error)
      || !sc_live_address_parse (options->files[0], &address, error))
    return SC_EXIT_ERROR;

  g_autoptr (ScReceiver) receiver =
      sc_receiver_open (&address, options->takes_frames, SC_KEEP_SERIES, error);
  g_autoptr (ScScan) scan = NULL;

  if (receiver == NULL)
    return SC_EXIT_ERROR;
  live.receiver = receiver;
  catch_interruptions ();

  const bool has_run = sc_live_scan_run (&live, &scan, error);
  const ScLiveStatus status = sc_receiver_status (receiver);

  end_progress ();
  summary.live = &status;

  const ScExit outcome =
      scan != NULL ? sc_report_scan (scan, summary, has_run ? error : NULL) : SC_EXIT_ERROR;
  return has_run ? outcome : SC_EXIT_ERROR;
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
    { "lines", 0, 0, G_OPTION_ARG_NONE, &arguments.lines,
      N_ ("Print a line of JSON for each frame as soon as it is done"), NULL },
    { "idle", 0, 0, G_OPTION_ARG_STRING, &arguments.idle,
      N_ ("End a live scan after this long without an image"), "SECONDS" },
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

  const bool is_live = sc_options_address (&options) != NULL;
  g_autoptr (ScDataset) dataset = is_live ? NULL : sc_options_open (&options, error);
  ScScanReport summary = { hit_spots, options.json, arguments.output != NULL, arguments.lines,
                           NULL };
  const ScScanRun run = { .dataset = dataset,
                          .preparation = options.preparation,
                          .threads = threads,
                          .path = arguments.output,
                          .report = report,
                          .found = arguments.lines ? print_line : NULL,
                          .data = &summary };
  if (*error != NULL || (run.path != NULL && !sc_check_output (run.path, SC_FILE_SCAN, error)))
    return SC_EXIT_ERROR;

  G_GNUC_UNUSED g_autoptr (ScLock) lock =
      run.path != NULL && !sc_is_stream (run.path) ? sc_lock_take (run.path, error) : NULL;

  return *error == NULL
             ? (is_live ? scan_live : scan_files) (&options, &arguments, run, summary, error)
             : SC_EXIT_ERROR;
}
