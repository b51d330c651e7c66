#include "public/private.h"

#include "batch/series.h"
#include "compare/conform.h"

#include <unistd.h>

struct SpotcheckFinder
{
  ScSide side;
  ScRunner *runner;
  char *assignments; /* between commas: one for each setting that was given */
};

/* Each thread keeps a runner for each engine, so that a loop over frames opens none twice. */
static ScRunner *
runner_for (const ScEngine *engine)
{
  static GPrivate runners = G_PRIVATE_INIT ((GDestroyNotify) g_hash_table_unref);
  static _Thread_local pid_t owner;

  /* After a fork they are the parent's, with its plugins' processes, and are left alone. */
  if (owner != getpid ())
    g_private_set (&runners,
                   g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) sc_runner_free));
  owner = getpid ();
  if (!g_hash_table_contains (g_private_get (&runners), engine))
    g_hash_table_insert (g_private_get (&runners), (void *) engine, sc_runner_new (SC_ALL_THREADS));
  return g_hash_table_lookup (g_private_get (&runners), engine);
}

SpotcheckResult *
spotcheck_frame_find (const SpotcheckFrame *frame, const char *side)
{
  GError *error = NULL;
  ScSide parsed;
  ScResult *found =
      sc_is_given (frame, __func__, &error) && sc_is_given (side, __func__, &error)
              && sc_side_parse (side, &parsed, &error)
          ? sc_runner_find (runner_for (parsed.engine), &parsed, (const ScFrame *) frame, &error)
          : NULL;

  return sc_reporting (found != NULL ? sc_publish (found) : NULL, &error);
}

SpotcheckFinder *
spotcheck_finder_new (const char *side, uint32_t threads)
{
  GError *error = NULL;
  SpotcheckFinder finder;

  if (!sc_is_given (side, __func__, &error) || !sc_side_parse (side, &finder.side, &error))
    return sc_reporting (NULL, &error);
  finder.runner = sc_runner_new (threads);
  finder.assignments = g_strdup (side);
  return g_memdup2 (&finder, sizeof finder);
}

bool
spotcheck_finder_set (SpotcheckFinder *finder, const char *name, const char *value)
{
  GError *error = NULL;
  g_autofree char *assignment = g_strjoin ("=", name, value, NULL);
  g_autofree char *before = finder->assignments;
  const bool is_set = sc_is_given (name != NULL ? value : NULL, __func__, &error)
                      && sc_settings_assign (&finder->side.settings, assignment, &error);

  finder->assignments =
      g_strjoin (",", before, is_set && strstr (before, name) == NULL ? assignment : NULL, NULL);
  sc_reporting (NULL, &error);
  return is_set;
}

double
spotcheck_finder_get (const SpotcheckFinder *finder, const char *name)
{
  return sc_settings_get (&finder->side.settings, name);
}

SpotcheckResult *
spotcheck_finder_find (SpotcheckFinder *finder, const SpotcheckFrame *frame)
{
  GError *error = NULL;
  ScResult *found =
      sc_is_given (finder != NULL ? frame : NULL, __func__, &error)
          ? sc_runner_find (finder->runner, &finder->side, (const ScFrame *) frame, &error)
          : NULL;

  return sc_reporting (found != NULL ? sc_publish (found) : NULL, &error);
}

SpotcheckSweepSpot *
spotcheck_finder_sweep (SpotcheckFinder *finder, const SpotcheckDataset *dataset, uint32_t first,
                        uint32_t last, uint32_t *count)
{
  GError *error = NULL;

  if (!sc_is_given (finder != NULL ? dataset : NULL, __func__, &error)
      || ((first == 0 || first > last || last > spotcheck_dataset_frames (dataset))
          && !sc_fail (&error, SC_ERROR_ARGUMENT, _ ("the dataset has no frames %u to %u"), first,
                       last)))
    return sc_reporting (NULL, &error);

  g_autoptr (ScReflections) table = sc_find_in_series (
      &(ScSeriesRun){ (ScDataset *) dataset, .side = finder->side, .begin = first - 1, .end = last,
                      .threads = sc_runner_threads (finder->runner) },
      &error);

  if (table == NULL)
    return sc_reporting (NULL, &error);

  SpotcheckSweepSpot *spots = g_new (SpotcheckSweepSpot, table->rows->len + 1);

  *count = table->rows->len;
  for (uint32_t i = 0; i < *count; i++)
    {
      const ScReflection *row = sc_reflection_at (table, i);

      spots[i] = (SpotcheckSweepSpot){ sc_public_spot (&row->spot), row->z,
                                       (uint32_t) (row->end_layer - row->first_layer), row->panel };
    }
  return spots;
}

static void
print_conformance (FILE *file, const void *report)
{
  sc_conformance_json (report, &(ScJson){ .file = file });
}

char *
spotcheck_finder_conform (SpotcheckFinder *finder)
{
  GError *error = NULL;
  g_auto (GStrv) assignments = g_strsplit (finder->assignments, ",", -1);
  g_autoptr (ScConformance) report = sc_conform (
      &finder->side, (ScConformChoice){ .assignments = (const char *const *) assignments }, &error);

  if (report != NULL)
    sc_conformance_diagnose (report);
  return sc_reporting (report != NULL ? sc_printed (print_conformance, report) : NULL, &error);
}

void
spotcheck_finder_free (SpotcheckFinder *finder)
{
  if (finder == NULL)
    return;
  sc_runner_free (finder->runner);
  g_free (finder->assignments);
  g_free (finder);
}
