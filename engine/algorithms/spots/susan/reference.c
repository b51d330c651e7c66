#include "algorithms/spots/susan/susan.h"

int64_t
sc_susan_reference_response (const ScFrame *frame, const ScSusanParams *params, ScSusanTable table,
                             uint32_t x, uint32_t y)
{
  const int32_t r = params->radius;
  int64_t area = 0;

  if (!sc_susan_is_inside (params, 0, x, y, frame->width, frame->height))
    return -1;
  for (int32_t dy = -r; dy <= r; dy++)
    for (int32_t dx = -r; dx <= r; dx++)
      if (dx * dx + dy * dy < r * r)
        {
          const int32_t value = sc_frame_row (frame, y + (uint32_t) dy)[x + (uint32_t) dx];
          const int64_t difference = llabs ((int64_t) value - sc_frame_row (frame, y)[x]);

          if (!sc_susan_is_valid (params, value))
            return -1;
          area += difference <= table.last ? table.weights[difference] : 0;
        }
  return MAX (params->limit - area, 0);
}

void
sc_susan_reference (const ScFindTask *task, ScThreshold *threshold)
{
  const ScFrame *frame = task->frame;
  ScSusanTable table;
  G_GNUC_UNUSED g_autoptr (GBytes) weights = sc_susan_weights (task->params.susan.t, &table);
  g_autofree int64_t *responses = g_new (int64_t, sc_frame_size (frame));

  for (uint32_t y = 0; y < frame->height; y++)
    for (uint32_t x = 0; x < frame->width; x++)
      responses[y * frame->width + x] =
          sc_susan_reference_response (frame, &task->params.susan, table, x, y);
  threshold->strong = sc_mask_new (frame->width, frame->height);
  for (uint32_t y = 1; y + 1 < frame->height; y++)
    for (uint32_t x = 1; x + 1 < frame->width; x++)
      {
        uint32_t lower = 0;

        for (uint32_t i = 0; i < 9; i++)
          {
            const int64_t other = responses[(y + i / 3 - 1) * frame->width + x + i % 3 - 1];

            lower += other >= 0 && other < responses[y * frame->width + x];
          }
        if (lower == 8)
          sc_mask_set (threshold->strong, x, y);
      }
}
