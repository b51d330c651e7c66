#include "find/result.h"

ScResult *
sc_result_new (const ScFrame *frame, const ScSide *side)
{
  ScResult *result = g_atomic_rc_box_new0 (ScResult);

  result->frame = sc_frame_ref (frame);
  result->side = *side;
  result->label = sc_side_label (side);
  return result;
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
  g_clear_pointer (&result->first, sc_mask_unref);
  g_clear_pointer (&result->strong, sc_mask_unref);
  sc_spot_list_clear (&result->list);
}

void
sc_result_unref (ScResult *result)
{
  g_atomic_rc_box_release_full (result, result_clear);
}
