/* Every component of a result's strong pixels, and what became of it. Immutable and shared. */
#pragma once

#include "run/measure.h"

typedef struct
{
  ScResult *result;
  uint32_t within_limits; /* strong pixels that the resolution settings leave */
  ScSpotList components;
  uint8_t *fates; /* an ScFate for each */
  uint32_t counts[SC_N_FATES];
  uint32_t *rejected; /* the indexes of those that were not kept */
  uint32_t n_rejected;
} ScFunnel;

/* The result has a mask. */
ScFunnel *sc_funnel_new (const ScResult *result);
ScFunnel *sc_funnel_ref (const ScFunnel *funnel);
void sc_funnel_unref (ScFunnel *funnel);

/* "too small (min_pixels)" */
char *sc_funnel_reason (const ScFunnel *funnel, ScFate fate);

/* Why the funnel's result lacks a @spot that has these @strong pixels elsewhere, in a word or two.
 */
const char *sc_funnel_why_lost (const ScFunnel *funnel, const ScSpot *spot, const ScMask *strong);

/* One line of the funnel. */
typedef struct
{
  char label[256];
  uint32_t count;
  bool is_loss;
  bool counts_pixels;
} ScFunnelStage;

#define SC_MAX_FUNNEL_STAGES (SC_N_FATES + 3)

/* From strong pixels down to spots. Returns how many @stages there are. */
uint32_t sc_funnel_stages (const ScFunnel *funnel, ScFunnelStage *stages);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ScFunnel, sc_funnel_unref)
