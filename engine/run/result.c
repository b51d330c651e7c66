#include "run/result.h"
#include "run/engine.h"

ScResult *
sc_result_new (const ScFrame *frame, const ScSide *side, const ScFindTask *task)
{
  ScResult *result = g_atomic_rc_box_new0 (ScResult);

  result->frame = sc_frame_ref (frame);
  result->side = *side;
  result->label = sc_side_label (side);
  result->task = (ScFindTask){ sc_frame_ref (task->frame), task->params,
                               task->allowed != NULL ? sc_mask_ref (task->allowed) : NULL,
                               task->rings != NULL ? sc_ring_map_ref (task->rings) : NULL };
  return result;
}

void
sc_result_share_threshold (ScResult *result, const ScResult *earlier)
{
  result->strong = sc_mask_ref (earlier->strong);
  result->first = earlier->first != NULL ? sc_mask_ref (earlier->first) : NULL;
  if (earlier->task.rings != NULL)
    result->levels =
        g_memdup2 (earlier->levels, earlier->task.rings->n_rings * sizeof (ScRingLevel));
  result->partition = earlier->partition;
  result->threshold_ms = earlier->threshold_ms;
}

ScResult *
sc_result_ref (const ScResult *result)
{
  return g_atomic_rc_box_acquire ((ScResult *) result);
}

static void
result_clear (void *data)
{
  ScResult *result = data;

  sc_frame_unref (result->frame);
  g_free (result->label);
  g_free (result->note);
  g_free (result->levels);
  sc_frame_unref (result->task.frame);
  g_clear_pointer (&result->task.allowed, sc_mask_unref);
  g_clear_pointer (&result->task.rings, sc_ring_map_unref);
  g_clear_pointer (&result->first, sc_mask_unref);
  g_clear_pointer (&result->strong, sc_mask_unref);
  sc_spot_list_clear (&result->list);
}

void
sc_result_unref (ScResult *result)
{
  g_atomic_rc_box_release_full (result, result_clear);
}

uint64_t
sc_result_index_sum (const ScResult *result)
{
  const ScMask *strong = result->strong;
  uint64_t sum = 0;

  if (!sc_frame_is_apart (result->frame))
    return sc_mask_index_sum (strong);
  for (uint32_t y = 0; y < strong->height; y++)
    for (uint32_t word = 0; word < strong->stride; word++)
      for (uint64_t bits = sc_mask_row (strong, y)[word]; bits != 0;)
        {
          const ScPoint at =
              sc_to_stored (result->frame, word * 64 + sc_take_lowest_bit (&bits), y);

          sum += (uint64_t) fmax (at.y * sc_stored_width (result->frame) + at.x, 0);
        }
  return sum;
}

void
sc_mask_to_stored (const ScMask *mask, const ScFrame *frame, uint8_t *bytes)
{
  const bool is_apart = sc_frame_is_apart (frame);
  const uint32_t width = is_apart ? sc_stored_width (frame) : frame->width,
                 height = is_apart ? sc_stored_height (frame) : frame->height;

  memset (bytes, 0, (size_t) width * height);
  for (uint32_t y = 0; y < mask->height; y++)
    for (uint32_t word = 0; word < mask->stride; word++)
      for (uint64_t bits = sc_mask_row (mask, y)[word]; bits != 0;)
        {
          ScPoint at = { word * 64 + sc_take_lowest_bit (&bits), y };

          at = is_apart ? sc_to_stored (frame, at.x, at.y) : at;
          if (at.x >= 0 && at.y >= 0 && at.x < width && at.y < height)
            bytes[(size_t) at.y * width + (size_t) at.x] = 1;
        }
}

ScMask *
sc_mask_from_stored (const ScFrame *frame, const uint8_t *bytes)
{
  if (!sc_frame_is_apart (frame))
    return sc_mask_from_bytes (bytes, frame->width, frame->height);

  ScMask *mask = sc_mask_new (frame->width, frame->height);
  const uint32_t width = sc_stored_width (frame), height = sc_stored_height (frame);

  for (uint32_t y = 0; y < height; y++)
    for (uint32_t x = 0; x < width; x++)
      {
        const ScPoint at = *bytes++ != 0 ? sc_from_stored (frame, x, y) : (ScPoint){ NAN, NAN };

        if (at.x >= 0 && at.y >= 0 && at.x < frame->width && at.y < frame->height)
          sc_mask_set (mask, (uint32_t) at.x, (uint32_t) at.y);
      }
  return mask;
}

static int
by_score (const void *a, const void *b, G_GNUC_UNUSED void *data)
{
  const double first = ((const ScSpot *) a)->intensity;
  const double second = ((const ScSpot *) b)->intensity;

  return (first < second) - (first > second);
}

/* The sort is stable, so ties stay in raster order. */
ScSpot *
sc_reported_spots (const ScResult *result)
{
  ScSpot *spots = g_new0 (ScSpot, result->list.n_spots + 1);

  for (uint32_t i = 0; i < result->list.n_spots; i++)
    spots[i] = sc_stored_spot (&result->list.spots[i], result->frame);
  if (result->side.algorithm->gives_scores)
    g_qsort_with_data (spots, (gint) result->list.n_spots, sizeof *spots, by_score, NULL);
  return spots;
}

ScSide
sc_plain_side (const ScResult *result)
{
  static const char *const applied[] = { "scale",  "d_min",       "d_max",    "exclude_ice",
                                         "border", "max_trusted", "untrusted" };
  ScSide side = result->side;

  side.settings = sc_side_resolve (&side, result->frame);
  for (size_t i = 0; i < G_N_ELEMENTS (applied); i++)
    if (sc_settings_spec (&side.settings, applied[i]) != NULL)
      sc_side_set (&side, applied[i], sc_settings_spec (&side.settings, applied[i])->initial);
  sc_side_set (&side, "gain", result->task.params.dispersion.gain);
  sc_side_set (&side, "global_threshold", result->task.params.dispersion.threshold);
  if (result->side.engine->runs_kernels && result->partition.waves > 0)
    sc_side_set (&side, "waves", MIN (result->partition.waves, SC_MAX_WAVES));
  return side;
}
