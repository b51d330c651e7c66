#include "run/runner-pair.h"

#include "core/number.h"

ScRunnerPair *
sc_runner_pair_new (const ScSide *sides, uint32_t count, uint32_t threads)
{
  g_assert (count >= 1 && count <= SC_N_SIDES);

  ScRunnerPair *pair = g_atomic_rc_box_new0 (ScRunnerPair);

  for (; pair->count < count; pair->count++)
    {
      pair->sides[pair->count] = sides[pair->count];
      pair->runners[pair->count] = sc_runner_new (threads);
    }
  return pair;
}

ScRunnerPair *
sc_runner_pair_ref (ScRunnerPair *pair)
{
  return g_atomic_rc_box_acquire (pair);
}

static void
pair_clear (void *pair)
{
  for (size_t id = 0; id < SC_N_SIDES; id++)
    g_clear_pointer (&((ScRunnerPair *) pair)->runners[id], sc_runner_free);
}

void
sc_runner_pair_unref (ScRunnerPair *pair)
{
  g_atomic_rc_box_release_full (pair, pair_clear);
}

bool
sc_runner_pair_turn (ScRunnerPair *pair, ScSideId id, GError **error)
{
  g_return_val_if_fail (error != NULL, false);

  if (*error != NULL || id >= pair->count)
    return false;
  pair->last = id;
  return sc_runner_use (pair->runners[id], &pair->sides[id], error);
}

bool
sc_runner_pair_find (ScRunnerPair *pair, const ScFrame *frame, ScResult **results, GError **error)
{
  for (ScSideId id = SC_SIDE_A; sc_runner_pair_turn (pair, id, error); id++)
    results[id] = sc_runner_find (pair->runners[id], &pair->sides[id], frame, error);
  return *error == NULL;
}

char *
sc_runner_pair_take_times (ScRunnerPair *pair)
{
  GString *text = g_string_new (NULL);

  for (uint32_t id = 0; id < pair->count; id++)
    {
      g_autofree char *label = sc_runner_label (pair->runners[id]);

      g_string_append_printf (g_string_append (text, id > 0 ? "\n" : ""), _ ("Side %c: %s, %s ms"),
                              id == SC_SIDE_A ? 'A' : 'B', label,
                              sc_format_rounded (sc_runner_take_ms (pair->runners[id])).text);
    }
  return g_string_free (text, FALSE);
}
