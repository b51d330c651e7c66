#include "analysis/survey/funnel.h"

/* Engines keep only what passes, so the mask is labelled again without a size filter. */
ScFunnel *
sc_funnel_new (const ScResult *result)
{
  ScFunnel *funnel = g_atomic_rc_box_new0 (ScFunnel);
  ScSpotRule open = result->task.params.spot_rule;

  open.min_pixels = 1;
  open.max_pixels = UINT32_MAX;
  funnel->result = sc_result_ref (result);
  funnel->components = sc_label (result->strong, result->task.allowed, open);
  funnel->fates = sc_judge_runs (result, &funnel->components);
  funnel->rejected = g_new (uint32_t, funnel->components.n_spots);
  for (uint32_t i = 0; i < funnel->components.n_spots; i++)
    {
      if (funnel->fates[i] != SC_FATE_KEPT)
        funnel->rejected[funnel->n_rejected++] = i;
      funnel->counts[funnel->fates[i]]++;
      funnel->within_limits += funnel->components.spots[i].pixels;
    }
  return funnel;
}

ScFunnel *
sc_funnel_ref (const ScFunnel *funnel)
{
  return g_atomic_rc_box_acquire ((ScFunnel *) funnel);
}

static void
funnel_clear (void *data)
{
  ScFunnel *funnel = data;

  sc_result_unref (funnel->result);
  sc_spot_list_clear (&funnel->components);
  g_free (funnel->fates);
  g_free (funnel->rejected);
}

void
sc_funnel_unref (ScFunnel *funnel)
{
  g_atomic_rc_box_release_full (funnel, funnel_clear);
}

char *
sc_funnel_reason (const ScFunnel *funnel, ScFate fate)
{
  const char *setting = funnel->result->side.algorithm->filters[fate];

  return setting != NULL && *setting != '\0'
             ? g_strdup_printf ("%s (%s)", sc_fate_label (fate), setting)
             : g_strdup (sc_fate_label (fate));
}

static ScFunnelStage
stage (const char *label, uint32_t count, bool is_loss, bool counts_pixels)
{
  ScFunnelStage made = { "", count, is_loss, counts_pixels };

  g_utf8_strncpy (made.label, label, sizeof made.label / 4 - 1);
  return made;
}

uint32_t
sc_funnel_stages (const ScFunnel *funnel, ScFunnelStage *stages)
{
  const ScResult *result = funnel->result;
  uint32_t count = 0;

  stages[count++] = stage (_ ("Strong pixels"), result->strong_pixels, false, true);
  if (result->task.allowed != NULL)
    stages[count++] = stage (_ ("beyond the limits, or on ice"),
                             result->strong_pixels - funnel->within_limits, true, true);
  stages[count++] = stage (_ ("Components"), funnel->components.n_spots, false, false);
  for (ScFate fate = SC_FATE_TOO_SMALL; fate < SC_N_FATES; fate++)
    {
      const char *setting = result->side.algorithm->filters[fate];
      g_autofree char *reason = sc_funnel_reason (funnel, fate);

      if (funnel->counts[fate] > 0 || (setting != NULL && *setting != '\0'))
        stages[count++] = stage (reason, funnel->counts[fate], true, false);
    }
  stages[count++] = stage (_ ("Spots"), funnel->counts[SC_FATE_KEPT], false, false);
  return count;
}

const char *
sc_funnel_why_lost (const ScFunnel *funnel, const ScSpot *spot, const ScMask *strong)
{
  const char *why = _ ("not strong");

  for (uint32_t y = spot->top; y < spot->bottom; y++)
    for (uint32_t x = spot->left; x < spot->right; x++)
      if (sc_mask_get (strong, x, y) && sc_mask_get (funnel->result->strong, x, y))
        {
          const ScRun *run = sc_spot_list_run_at (&funnel->components, x, y);

          if (run == NULL)
            why = _ ("resolution");
          else if (funnel->fates[run->spot] != SC_FATE_KEPT)
            return sc_fate_label (funnel->fates[run->spot]);
        }
  return why;
}
