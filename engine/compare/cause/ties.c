/* Whether two masks differ only where a test came out even. */
#include "compare/cause/model.h"
#include "compare/cause/suspect.h"

#define MOST_TIES 20000U
/* Of the limit: a few roundings of float32. */
#define TIE_MARGIN 1e-6F

/* It is even itself, or follows from an even test of an earlier stage. */
static bool
is_tie (const ScFindTask *task, ScPixel pixel)
{
  const ScRegion region = { pixel.x, pixel.x + 1, pixel.y, pixel.y + 1 };
  uint8_t usual = 0, other = 0;
  float margin = 0;

  sc_model_run (&task->params, &(ScKnobs){ 0 }, task->frame, region, &usual, &margin);
  if (fabsf (margin) <= TIE_MARGIN)
    return true;
  for (uint32_t ties = 1; ties < SC_CONDITION_COUNT; ties++)
    {
      sc_model_run (&task->params, &(ScKnobs){ .at[SC_KNOB_TIES] = ties }, task->frame, region,
                    &other, NULL);
      if (other != usual)
        return true;
    }
  return false;
}

bool
sc_differ_only_in_ties (const ScComparison *comparison)
{
  const ScResult *a = comparison->results[SC_SIDE_A];

  if (comparison->differing_pixels == 0 || comparison->differing_pixels > MOST_TIES
      || !sc_model_serves (&a->task.params)
      || !sc_sides_ask_alike (&a->side, &comparison->results[SC_SIDE_B]->side))
    return false;

  g_autoptr (GArray) pixels = sc_sample_pixels (comparison->differing, NULL, UINT32_MAX);

  for (guint i = 0; i < pixels->len; i++)
    if (!is_tie (&a->task, g_array_index (pixels, ScPixel, i)))
      return false;
  return true;
}
