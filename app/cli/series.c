#include "cli/series.h"

#include "batch/shards.h"
#include "core/number.h"
#include "core/parallel.h"
#include "exchange/spot-formats.h"
#include "io/listing.h"

#include <unistd.h>

#define BAR_WIDTH 30

static bool
show_progress (uint32_t finished, uint32_t total, G_GNUC_UNUSED void *data)
{
  const int filled = (int) ((uint64_t) BAR_WIDTH * finished / total);

  if (finished == total)
    g_printerr ("\r\033[K");
  else if (finished % (total / 500 + 1) == 0)
    g_printerr ("\r[%.*s%*s] %u/%u", filled, "##############################", BAR_WIDTH - filled,
                "", finished, total);
  return true;
}

/* One file of a numbered series is that file alone here, though the window opens them all. */
static void
mention_siblings (const char *path)
{
  uint32_t position = 0;
  g_autoptr (GPtrArray) siblings = sc_list_siblings (path, &position);

  if (siblings != NULL && siblings->len > 1)
    g_printerr (_ ("Note: %s is one frame. To search all %u of its series, name them, their "
                   "folder, or a template such as name_####.cbf.\n"),
                path, siblings->len);
}

static bool
plan (ScSubject *subject, const ScOptions *options, const char *range, uint32_t n_sides,
      ScSide *sides, ScSeriesRun *run, GError **error)
{
  ScOptions first = *options;

  if (options->frame_given)
    return sc_fail (error, SC_ERROR_ARGUMENT, _ ("choose one of --frame and --frames"));

  g_autoptr (ScDataset) dataset = sc_options_open (options, error);
  *run = (ScSeriesRun){ .preparation = options->preparation,
                        .threads = SC_ALL_THREADS,
                        .report = isatty (STDERR_FILENO) ? show_progress : NULL };
  if (dataset == NULL
      || !sc_parse_frame_range (range, sc_dataset_count (dataset), &run->begin, &run->end, error))
    return false;
  if (sc_dataset_count (dataset) == 1)
    mention_siblings (options->files[0]);
  first.frame_index = run->begin;
  if (!sc_subject_load_with_sides (subject, &first, options->sides, n_sides, sides, error))
    return false;
  run->dataset = subject->dataset;
  run->side = sides[SC_SIDE_A];
  return true;
}

ScReflections *
sc_subject_run_series (ScSubject *subject, const ScOptions *options, const char *range,
                       bool keeps_pixels, GError **error)
{
  ScSeriesRun run;
  ScSide side;

  if (!plan (subject, options, range, 1, &side, &run, error))
    return NULL;
  run.keeps_pixels = keeps_pixels;
  return sc_find_in_series (&run, error);
}

static void
print_json (ScReflections *const *tables, const ScSeriesMatch *match, bool agree, double agreement)
{
  static const char *const offsets[] = { "median_offset_x", "median_offset_y", "median_offset_z" };
  ScJson json = { .file = stdout };

  sc_json_begin_object (&json, NULL);
  sc_json_bool (&json, "agree", agree);
  sc_json_number (&json, "differing_pixels", NAN);
  for (size_t axis = 0; axis < G_N_ELEMENTS (offsets); axis++)
    sc_json_number (&json, offsets[axis], match->offset[axis]);
  sc_json_count (&json, "matched", match->matched);
  sc_json_count (&json, "changed", match->changed);
  sc_json_count (&json, "only_a", tables[SC_SIDE_A]->rows->len - match->matched - match->changed);
  sc_json_count (&json, "only_b", tables[SC_SIDE_B]->rows->len - match->matched - match->changed);
  sc_json_number (&json, "agreement_percent", agreement);
  sc_json_number (&json, "speedup", tables[SC_SIDE_A]->time_ms / tables[SC_SIDE_B]->time_ms);
  for (ScSideId id = SC_SIDE_A; id < SC_N_SIDES; id++)
    {
      sc_json_begin_object (&json, id == SC_SIDE_A ? "a" : "b");
      sc_json_reflections (&json, tables[id]);
      sc_json_count (&json, "spots", tables[id]->rows->len);
      sc_json_end (&json);
    }
  sc_json_number (&json, "diagnosis", NAN);
  sc_json_end (&json);
}

static void
print_table (ScReflections *const *tables, const ScSeriesMatch *match, bool agree, double agreement)
{
  const uint32_t paired = match->matched + match->changed;
  g_autofree char *spots = sc_reflections_text (tables[SC_SIDE_A]);
  g_autofree char *verdict =
      agree ? g_strdup_printf (_ ("The sides agree: %s"), spots)
            : g_strdup_printf (_ ("The sides differ: %s only in A, %s only in B, %s changed"),
                               sc_format_count (tables[SC_SIDE_A]->rows->len - paired).text,
                               sc_format_count (tables[SC_SIDE_B]->rows->len - paired).text,
                               sc_format_count (match->changed).text);
  ScSideRow rows[SC_N_SIDES];

  for (ScSideId id = SC_SIDE_A; id < SC_N_SIDES; id++)
    {
      const ScResult *first = tables[id]->first;

      rows[id] = (ScSideRow){ &first->side,
                              first->label,
                              NULL,
                              tables[id]->frames,
                              first->strong != NULL ? tables[id]->time_ms : NAN,
                              tables[id]->rows->len,
                              first->strong != NULL ? (double) tables[id]->strong_pixels : NAN };
    }
  sc_print_sides (rows, (const char *[]){ _ ("Frames"), _ ("Spots"), _ ("Strong pixels") }, agree,
                  agreement, match->matched, verdict);
}

ScExit
sc_compare_series (const ScOptions *options, const char *range, GError **error)
{
  g_auto (ScSubject) subject = { 0 };
  ScSide sides[SC_N_SIDES];
  ScSeriesRun run;
  g_autoptr (ScReflections) a = plan (&subject, options, range, SC_N_SIDES, sides, &run, error)
                                    ? sc_find_in_series (&run, error)
                                    : NULL;

  if (a == NULL)
    return SC_EXIT_ERROR;
  run.side = sides[SC_SIDE_B];

  g_autoptr (ScReflections) b = sc_find_in_series (&run, error);
  if (b == NULL)
    {
      sc_error_name_side (error, SC_SIDE_B);
      return SC_EXIT_ERROR;
    }

  const ScSeriesMatch match = sc_match_series (a, b);
  const uint32_t all = a->rows->len + b->rows->len - match.matched - match.changed;
  const bool agree = match.matched == all
                     && (a->first->strong == NULL || b->first->strong == NULL
                         || a->strong_pixels == b->strong_pixels);
  (options->json ? print_json : print_table) ((ScReflections *[]){ a, b }, &match, agree,
                                              all > 0 ? 100.0 * match.matched / all : 100);
  g_free (match.partners);
  return agree ? SC_EXIT_DONE : SC_EXIT_DIFFER;
}
