#include "cli/events.h"

#include "compare/seed-comparison.h"
#include "core/number.h"
#include "core/parallel.h"
#include "io/event-file.h"
#include "run/runner.h"
#include "run/track/seed-file.h"

/* As text, and with their reasons in JSON. */
#define LISTED_DIFFERENCES 20
#define EXPLAINED_DIFFERENCES 2000

ScEvent *
sc_load_event_with_sides (const ScOptions *options, const char *const *texts, uint32_t count,
                          ScSide *sides, GError **error)
{
  g_autofree const char **own = g_new (const char *, count + 1);

  for (uint32_t id = 0; id < count; id++)
    own[id] = texts[id] != NULL ? texts[id] : sc_default_engine ((ScSideId) id);
  if (options->frame_index > 0 || options->preparation.frames > 0 || options->preparation.bin_x > 0
      || options->mask_file != NULL)
    sc_fail (error, SC_ERROR_ARGUMENT,
             _ ("%s: a tracker event has no frames to choose, combine or mask"), options->files[0]);
  else if (sc_sides_parse (own, count, sc_options_defaults (options), sides, error))
    return sc_event_load (options->files[0], error);
  return NULL;
}

ScSeeding *
sc_seed_event (const ScEvent *event, const ScSide *side, GError **error)
{
  g_autoptr (ScRunner) runner = sc_runner_new (SC_ALL_THREADS);
  ScSeeding *seeding = sc_runner_seed (runner, side, event, NULL, error);

  if (seeding == NULL)
    sc_error_name_file (error, event->path);
  return seeding;
}

ScExit
sc_describe_event (const ScOptions *options, GError **error)
{
  g_autoptr (ScEvent) event = sc_event_load (options->files[0], error);
  ScJson json = { .file = stdout };
  uint32_t distinct = 0;

  if (event == NULL)
    return SC_EXIT_ERROR;
  g_free (sc_event_number_distinct (event, &distinct));
  if (!options->json)
    {
      g_print (_ ("A tracker event (%s)\nPoints: %s\nDuplicates among them: %s\nLargest radius: "
                  "%.1f mm\nLargest |z|: %.1f mm\n"),
               event->format, sc_format_count (event->count).text,
               sc_format_count (event->count - distinct).text, event->r_reach, event->z_reach);
      return SC_EXIT_DONE;
    }
  sc_json_begin_object (&json, NULL);
  sc_json_string (&json, "format", event->format);
  sc_json_string (&json, "path", event->path);
  sc_json_count (&json, "points", event->count);
  sc_json_count (&json, "duplicates", event->count - distinct);
  sc_json_number (&json, "r_max_mm", sc_shortest_of_single (event->r_reach));
  sc_json_number (&json, "z_max_mm", sc_shortest_of_single (event->z_reach));
  sc_json_end (&json);
  return SC_EXIT_DONE;
}

static void
add_seed (ScTable *table, const ScSeeding *seeding, const ScSeed *seed)
{
  const ScSeed own = sc_seeding_report (seeding, *seed);

  sc_table_addf (table, "%u", own.bottom);
  sc_table_addf (table, "%u", own.middle);
  sc_table_addf (table, "%u", own.top);
  sc_table_addf (table, isnan (own.weight) ? "-" : "%.3f", own.weight);
}

static void
print_seeds (const ScSeeding *seeding)
{
  g_autoptr (ScTable) table = sc_table_new ("rrrrr");

  sc_table_add_all (table, _ ("Bottom"), _ ("Middle"), _ ("Top"), _ ("Weight"), _ ("Origin z (mm)"),
                    NULL);
  for (uint32_t i = 0; i < seeding->n_seeds; i++)
    {
      add_seed (table, seeding, &seeding->seeds[i]);
      sc_table_addf (table, isnan (seeding->seeds[i].z_origin) ? "-" : "%.3f",
                     seeding->seeds[i].z_origin);
    }
  if (seeding->n_seeds > 0)
    sc_print_table (table);
}

ScExit
sc_find_seeds (const ScOptions *options, const char *output, const char *format, GError **error)
{
  ScSide side;
  g_autoptr (ScEvent) event =
      sc_load_event_with_sides (options, (const char *const *) options->sides, 1, &side, error);
  g_autoptr (ScSeeding) seeding = event != NULL ? sc_seed_event (event, &side, error) : NULL;

  if (seeding == NULL || (output != NULL && !sc_seeds_save (seeding, format, output, error)))
    return SC_EXIT_ERROR;
  if (options->json || (format != NULL && output == NULL))
    return sc_print_bytes (sc_seeds_make (seeding, options->json ? "json" : format, NULL, error));

  g_autofree char *outcome = sc_seeding_text (seeding);

  if (output == NULL)
    print_seeds (seeding);
  g_print ("%s: %s\n", seeding->label, outcome);
  return SC_EXIT_DONE;
}

static const ScSeeding *
holder_of (const ScSeedComparison *comparison, const ScSeedDifference *difference)
{
  return comparison->seedings[difference->kind == SC_MATCH_ONLY_B];
}

static char *
reason_for (const ScSeedComparison *comparison, const ScSeedDifference *difference)
{
  return difference->kind != SC_MATCH_CHANGED ? sc_why_no_seed (
             comparison->seedings[difference->kind == SC_MATCH_ONLY_A], &difference->seed)
                                              : NULL;
}

static void
json_comparison (const ScSeedComparison *comparison)
{
  static const char *const kinds[] = { "matched", "changed", "only_a", "only_b" };
  ScSeeding *const *seedings = comparison->seedings;
  ScJson json = { .file = stdout };

  sc_json_begin_object (&json, NULL);
  sc_json_bool (&json, "agree", comparison->agree);
  for (size_t kind = 0; kind < G_N_ELEMENTS (kinds); kind++)
    sc_json_count (&json, kinds[kind], comparison->counts[kind]);
  sc_json_number (&json, "agreement_percent", sc_seed_agreement (comparison));
  sc_json_number (&json, "speedup", seedings[SC_SIDE_A]->time_ms / seedings[SC_SIDE_B]->time_ms);
  for (ScSideId id = SC_SIDE_A; id < SC_N_SIDES; id++)
    {
      sc_json_begin_object (&json, id == SC_SIDE_A ? "a" : "b");
      sc_json_seeding (&json, seedings[id]);
      sc_json_count (&json, "seeds", seedings[id]->n_seeds);
      sc_json_end (&json);
    }
  sc_json_begin_array (&json, "differences");
  for (uint32_t i = 0; i < comparison->n_differences; i++)
    {
      const ScSeedDifference *difference = &comparison->differences[i];
      g_autofree char *reason =
          i < EXPLAINED_DIFFERENCES ? reason_for (comparison, difference) : NULL;

      sc_json_begin_object (&json, NULL);
      sc_json_string (&json, "kind", kinds[difference->kind]);
      sc_json_seed (&json, holder_of (comparison, difference), &difference->seed);
      sc_json_string (&json, "reason", reason);
      sc_json_end (&json);
    }
  sc_json_end (&json);
  sc_json_end (&json);
}

static void
print_comparison (const ScSeedComparison *comparison)
{
  g_autoptr (ScTable) table = sc_table_new ("lrrrrl");
  g_autofree char *verdict = sc_seed_verdict (comparison);
  ScSideRow rows[SC_N_SIDES];

  for (ScSideId id = SC_SIDE_A; id < SC_N_SIDES; id++)
    {
      const ScSeeding *s = comparison->seedings[id];

      rows[id] = (ScSideRow){ &s->side,
                              s->label,
                              NULL,
                              s->batches,
                              s->time_ms,
                              s->n_seeds,
                              isnan (s->time_ms) ? NAN : (double) s->triplets };
    }
  sc_print_sides (rows, (const char *[]){ _ ("Batches"), _ ("Seeds"), _ ("Triplets") },
                  comparison->agree, sc_seed_agreement (comparison),
                  comparison->counts[SC_MATCH_SAME] + comparison->counts[SC_MATCH_CHANGED],
                  verdict);
  if (comparison->agree)
    return;
  g_print ("\n");
  sc_table_add_all (table, _ ("Kind"), _ ("Bottom"), _ ("Middle"), _ ("Top"), _ ("Weight"),
                    _ ("Why the other side lacks it"), NULL);
  for (uint32_t i = 0; i < MIN (comparison->n_differences, LISTED_DIFFERENCES); i++)
    {
      const ScSeedDifference *difference = &comparison->differences[i];
      g_autofree char *reason = reason_for (comparison, difference);

      sc_table_add (table, sc_match_label (difference->kind));
      add_seed (table, holder_of (comparison, difference), &difference->seed);
      sc_table_add (table, reason != NULL ? reason : "");
    }
  sc_print_table (table);
  if (comparison->n_differences > LISTED_DIFFERENCES)
    g_print (_ ("…and %s more, which --json lists\n"),
             sc_format_count (comparison->n_differences - LISTED_DIFFERENCES).text);
}

ScExit
sc_compare_event (const ScOptions *options, GError **error)
{
  ScSide sides[SC_N_SIDES];
  g_autoptr (ScEvent) event = sc_load_event_with_sides (
      options, (const char *const *) options->sides, SC_N_SIDES, sides, error);
  g_autoptr (ScSeeding) a = event != NULL ? sc_seed_event (event, &sides[SC_SIDE_A], error) : NULL;
  g_autoptr (ScSeeding) b = a != NULL ? sc_seed_event (event, &sides[SC_SIDE_B], error) : NULL;

  if (b == NULL)
    return SC_EXIT_ERROR;

  g_autoptr (ScSeedComparison) comparison = sc_compare_seeds (a, b);

  (options->json ? json_comparison : print_comparison) (comparison);
  if (!options->json && options->sides[SC_SIDE_B] == NULL)
    sc_print_emulation_reason (&b->side);
  return comparison->agree ? SC_EXIT_DONE : SC_EXIT_DIFFER;
}
