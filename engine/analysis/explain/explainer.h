/* What each method must say about itself, for the pixel inspector and the layers. */
#pragma once

#include "algorithms/spots/box.h"
#include "analysis/explain/explain.h"
#include "analysis/explain/maps.h"

/* A pixel's surroundings, as a method sees them. */
typedef struct
{
  double mean, deviation, snr, dispersion, threshold;
} ScLocal;

struct ScExplainer
{
  const char *first_pass; /* the untranslated title of its mask; NULL if it makes none */
  /* Sets the explanation's passes and cells. */
  bool (*explain) (ScExplanation *self, GError **error);

  /* For a method with waves: a pass again, from the sums that a kernel held. */
  ScStep (*retell) (const ScExplanation *self, uint32_t pass, ScMoments sums);

  /* The window that a map comes from, given the @reference's result. *@owned takes any mask made
   * for it. NULL for a method without one. */
  ScBox (*box) (const ScResult *reference, ScMap map, ScMask **owned);
  ScLocal (*local) (const ScResult *reference, ScMap map, uint32_t x, uint32_t y, ScMoments window);
  /* For a method that has a response instead of local statistics: a row of it. */
  void (*responses) (const ScResult *result, uint32_t y, double *row);
};

static inline const ScExplainer *
sc_explainer_for (const ScResult *result)
{
  return sc_methods[result->task.params.method].explainer;
}

/* The frame within @reach of the pixel, which lies at (*@x, *@y) there. */
ScFrame *sc_explanation_crop (const ScExplanation *self, uint32_t reach, uint32_t *x, uint32_t *y,
                              GError **error);

/* Sets the cells from the pixels that @box counts around (@x, @y). */
void sc_explanation_set_cells (ScExplanation *self, const ScBox *box, uint32_t x, uint32_t y);
