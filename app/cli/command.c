#include "cli/command.h"

#include "compare/case.h"
#include "run/gpu.h"
#include "run/runner-pair.h"

bool
sc_subject_load (ScSubject *subject, const ScOptions *options, GError **error)
{
  subject->index = options->frame_index;
  subject->dataset = sc_options_open (options, error);
  if (subject->dataset != NULL)
    subject->frame =
        sc_read_prepared (subject->dataset, subject->index, &options->preparation, error);
  return subject->frame != NULL;
}

bool
sc_subject_load_with_sides (ScSubject *subject, const ScOptions *options, char *const *texts,
                            uint32_t count, ScSide *sides, GError **error)
{
  if (!sc_subject_load (subject, options, error))
    return false;

  g_autoptr (ScFrame) stored = subject->frame;

  subject->frame = sc_frame_set_apart (stored, error);
  return subject->frame != NULL
         && sc_sides_for_frame (subject->frame, (const char *const *) texts, count,
                                sc_options_defaults (options), sides, error);
}

void
sc_print_table (const ScTable *table)
{
  g_autoptr (GString) text = g_string_new (NULL);

  sc_table_append (table, text);
  g_print ("%s", text->str);
}

ScExit
sc_print_bytes (GBytes *content)
{
  g_autoptr (GBytes) own = content;

  if (own != NULL && g_bytes_get_size (own) > 0)
    fwrite (g_bytes_get_data (own, NULL), 1, g_bytes_get_size (own), stdout);
  return own != NULL ? SC_EXIT_DONE : SC_EXIT_ERROR;
}

const char *
sc_subject_file (const ScSubject *subject)
{
  return sc_dataset_file (subject->dataset, subject->index);
}

void
sc_subject_print_warnings (const ScSubject *subject)
{
  const GPtrArray *warnings = subject->frame->header->warnings;

  for (guint i = 0; i < warnings->len; i++)
    g_print (_ ("Note: %s\n"), (const char *) warnings->pdata[i]);
}

void
sc_subject_clear (ScSubject *subject)
{
  g_clear_pointer (&subject->frame, sc_frame_unref);
  g_clear_pointer (&subject->dataset, sc_dataset_unref);
}

void
sc_print_emulation_reason (const ScSide *side)
{
  if (side->engine == &sc_emulated_engine && sc_gpus ()->first < 0)
    g_print (_ ("The GPU kernel is emulated because %s.\n"), sc_gpus ()->why_none);
}

ScResult *
sc_subject_run (ScSubject *subject, const ScOptions *options, GError **error)
{
  ScSide side;

  if (!sc_subject_load_with_sides (subject, options, options->sides, 1, &side, error))
    return NULL;

  ScResult *result = sc_find (&side, subject->frame, error);

  if (result == NULL)
    sc_error_name_file (error, sc_subject_file (subject));
  return result;
}

ScComparison *
sc_subject_compare (ScSubject *subject, const ScOptions *options, GError **error)
{
  ScSide sides[SC_N_SIDES];

  return sc_subject_load_with_sides (subject, options, options->sides, SC_N_SIDES, sides, error)
             ? sc_subject_compare_sides (subject, sides, error)
             : NULL;
}

ScComparison *
sc_subject_compare_sides (const ScSubject *subject, const ScSide *sides, GError **error)
{

  g_autoptr (ScRunnerPair) pair = sc_runner_pair_new (sides, SC_N_SIDES, SC_ALL_THREADS);
  ScResult *results[SC_N_SIDES] = { NULL, NULL };

  sc_runner_pair_find (pair, subject->frame, results, error);

  g_autoptr (ScResult) a = results[SC_SIDE_A];
  g_autoptr (ScResult) b = results[SC_SIDE_B];

  if (b != NULL)
    return sc_compare (a, b);
  sc_error_name_side (error, pair->last);
  sc_error_name_file (error, sc_subject_file (subject));
  return NULL;
}
