/* The definition: every round sums every pixel afresh. */
#include "algorithms/spots/rings/rings.h"

/* The valid pixels of each ring that its level counts. */
static void
sum_rings (const ScFindTask *task, const ScRingLevel *levels, ScRingSums *sums)
{
  memset (sums, 0, task->rings->n_rings * sizeof *sums);
  for (uint32_t y = 0; y < task->frame->height; y++)
    for (uint32_t x = 0; x < task->frame->width; x++)
      {
        const uint32_t ring = sc_ring_map_row (task->rings, y)[x];
        const int32_t value = sc_frame_row (task->frame, y)[x];

        if (ring != SC_NO_RING && sc_ring_valid (task->params.rings.kind, value)
            && sc_ring_counts (&levels[ring], value))
          sc_ring_sums_add (&sums[ring], sc_ring_sums_of (value), 1);
      }
}

void
sc_rings_reference (const ScFindTask *task, ScThreshold *threshold)
{
  const ScRingParams *params = &task->params.rings;
  const uint32_t n_rings = task->rings->n_rings;
  g_autofree ScRingSums *sums = g_new (ScRingSums, n_rings);
  ScRingLevel *levels = g_new (ScRingLevel, n_rings);
  ScTail tail = { 0, 0 };

  for (uint32_t ring = 0; ring < n_rings; ring++)
    levels[ring] = sc_ring_first_level (params->kind);
  for (uint32_t round = 0; round < sc_ring_rounds (params->kind); round++)
    {
      sum_rings (task, levels, sums);
      if (round == 0)
        tail = sc_ring_tail (params, sums, n_rings);
      for (uint32_t ring = 0; ring < n_rings; ring++)
        levels[ring] = sc_ring_next_level (params, tail, sums[ring]);
    }

  threshold->levels = levels;
  threshold->strong = sc_mask_new (task->frame->width, task->frame->height);
  for (uint32_t y = 0; y < task->frame->height; y++)
    for (uint32_t x = 0; x < task->frame->width; x++)
      {
        const uint32_t ring = sc_ring_map_row (task->rings, y)[x];

        if (ring != SC_NO_RING
            && sc_ring_strong (params->kind, &levels[ring], sc_frame_row (task->frame, y)[x]))
          sc_mask_set (threshold->strong, x, y);
      }
}
