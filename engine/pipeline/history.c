#include "pipeline/history.h"

#define MAX_STEPS 500
#define SAME_GESTURE_MS 1000

struct ScHistory
{
  GArray *setups;
  uint32_t present;
  uint64_t last_changes; /* 0 unless the next change may join the last */
  double last_ms;
};

static void
setup_clear (void *setup)
{
  sc_shapes_unref (((ScSetup *) setup)->shapes);
}

ScHistory *
sc_history_new (const ScSetup *first)
{
  ScHistory *history = g_new0 (ScHistory, 1);

  history->setups = g_array_append_vals (g_array_new (FALSE, FALSE, sizeof (ScSetup)), first, 1);
  g_array_set_clear_func (history->setups, setup_clear);
  sc_shapes_ref (first->shapes);
  return history;
}

void
sc_history_free (ScHistory *history)
{
  g_array_unref (history->setups);
  g_free (history);
}

/* A bit for each setting of each side that differs, or all bits if anything else does. */
static uint64_t
changes_between (const ScSetup *a, const ScSetup *b)
{
  uint64_t changes = a->linked != b->linked || a->shapes != b->shapes ? UINT64_MAX : 0;

  for (uint32_t id = 0; id < SC_N_SIDES; id++)
    {
      const ScSide *p = &a->sides[id];
      const ScSide *q = &b->sides[id];

      if (p->engine != q->engine || p->argument != q->argument || p->algorithm != q->algorithm)
        return UINT64_MAX;
      for (uint32_t i = 0; i < p->settings.table->count; i++)
        if (!sc_same_value (p->settings.values[i], q->settings.values[i]))
          changes |= p->settings.table->specs[i].kind == SC_SETTING_NUMBER
                         ? UINT64_C (1) << (32 * id + i)
                         : UINT64_MAX;
    }
  return changes == 0 && a->baseline.engine != b->baseline.engine ? UINT64_MAX : changes;
}

void
sc_history_record (ScHistory *history, const ScSetup *setup, double now_ms)
{
  const uint64_t changes =
      changes_between (&g_array_index (history->setups, ScSetup, history->present), setup);
  const bool is_one_number = __builtin_popcount ((uint32_t) (changes | changes >> 32)) == 1;

  if (changes == 0)
    return;
  sc_shapes_ref (setup->shapes);
  history->present +=
      changes != history->last_changes || now_ms - history->last_ms > SAME_GESTURE_MS;
  g_array_set_size (history->setups, history->present);
  g_array_append_vals (history->setups, setup, 1);
  if (history->present > MAX_STEPS)
    {
      g_array_remove_index (history->setups, 0);
      history->present--;
    }
  history->last_changes = is_one_number ? changes : 0;
  history->last_ms = now_ms;
}

void
sc_history_resume (const ScHistory *history, ScSideId id, const ScAlgorithm *algorithm,
                   ScSide *side)
{
  const ScSettingSpec *specs = algorithm->settings.specs;
  const bool carries_over = specs == side->settings.table->specs;

  sc_side_set_algorithm (side, algorithm);
  for (uint32_t step = history->present + 1; !carries_over && step-- > 0;)
    {
      const ScSettings *then = &g_array_index (history->setups, ScSetup, step).sides[id].settings;

      if (then->table->specs != specs)
        continue;
      for (uint32_t i = 0; i < then->table->count; i++)
        if (specs[i].group == SC_GROUP_FINDER)
          side->settings.values[i] = then->values[i];
      return;
    }
}

bool
sc_history_can_step (const ScHistory *history, int32_t step)
{
  return history->present + (uint32_t) step < history->setups->len;
}

const ScSetup *
sc_history_step (ScHistory *history, int32_t step)
{
  if (sc_history_can_step (history, step))
    history->present += (uint32_t) step;
  history->last_changes = 0;
  return &g_array_index (history->setups, ScSetup, history->present);
}
