/* The questions that the window asks about a result, as jobs for an ScBackground. */
#pragma once

#include "analysis/explain/explain.h"
#include "analysis/explain/maps.h"
#include "analysis/survey/survey.h"
#include "compare/diagnosis.h"
#include "pipeline/worker.h"
#include "render/picture.h"

/* Each kind of work reads and fills in its own fields. */
typedef struct
{
  ScComparison *comparison;
  ScResult *result;
  uint32_t x, y;
  ScMap map;
  char *path;

  char *text;
  ScExplanation *explanations[SC_N_SIDES];
  ScInstruments instruments;
  ScPicture *picture;
  ScSurvey *survey;
  GError *error;
} ScInquiry;

/* The comparison's diagnosis as @text. */
void sc_inquire_diagnosis (void *inquiry, GCancellable *cancellable);

/* Both sides' @explanations of pixel (@x, @y), and their @text. Without a comparison, the result's.
 */
void sc_inquire_pixel (void *inquiry, GCancellable *cancellable);

/* The result's @instruments. */
void sc_inquire_timeline (void *inquiry, GCancellable *cancellable);

/* A @picture of the result's @map, and its title as @text. */
void sc_inquire_map (void *inquiry, GCancellable *cancellable);

/* The result's @survey. */
void sc_inquire_survey (void *inquiry, GCancellable *cancellable);

/* Shrinks the comparison to a case at @path, and says so in @text. */
void sc_inquire_case (void *inquiry, GCancellable *cancellable);

/* Submits a copy of @question, with references of its own. */
void sc_ask (ScBackground *background, ScWorkFunc work, ScInquiry question);

static inline void
sc_ask_nothing (ScBackground *background)
{
  sc_background_submit (background, NULL, NULL, NULL);
}
