/* Runs one request on side A and then, if there is one, on side B. One thread at a time uses a
 * pair. Any work goes like this:
 *
 *   for (ScSideId id = SC_SIDE_A; sc_runner_pair_turn (pair, id, error); id++)
 *     images[id] = sc_bin (pair->runners[id], ..., error); */
#pragma once

#include "run/runner.h"

typedef struct
{
  ScSide sides[SC_N_SIDES]; /* may be changed between requests */
  uint32_t count;
  ScRunner *runners[SC_N_SIDES];
  ScSideId last; /* whose turn it was, and so whose any error is */
} ScRunnerPair;

ScRunnerPair *sc_runner_pair_new (const ScSide *sides, uint32_t count, uint32_t threads);
ScRunnerPair *sc_runner_pair_ref (ScRunnerPair *pair);
void sc_runner_pair_unref (ScRunnerPair *pair);

/* Opens side @id's engine. False once every side has had its turn, or *@error is set. */
bool sc_runner_pair_turn (ScRunnerPair *pair, ScSideId id, GError **error);
/* Fills in a result for each side, up to the first that fails. */
bool sc_runner_pair_find (ScRunnerPair *pair, const ScFrame *frame, ScResult **results,
                          GError **error);
/* A line for each side, with its engine and the time of its steps since this was last asked. */
char *sc_runner_pair_take_times (ScRunnerPair *pair);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ScRunnerPair, sc_runner_pair_unref)
