/* What the pipeline holds for either kind of document. In each pair at most one is set. */
#pragma once

#include "compare/seed-comparison.h"
#include "run/track/seeding.h"

typedef struct
{
  ScFrame *frame;
  ScEvent *event;
} ScQuestion;

typedef struct
{
  ScResult *result;
  ScSeeding *seeding;
} ScAnswer;

typedef struct
{
  ScComparison *of_spots;
  ScSeedComparison *of_seeds;
} ScJudgement;

/* What can be said of any judgement. */
typedef struct
{
  bool exists, agree;
  uint32_t n_differences;
  double speedup;
} ScStanding;

/* Either may be NULL. */
ScQuestion sc_question_ref (const ScFrame *frame, const ScEvent *event);
void sc_question_clear (ScQuestion *question);

static inline bool
sc_question_equal (ScQuestion a, ScQuestion b)
{
  return a.frame == b.frame && a.event == b.event;
}

ScAnswer sc_answer_find (ScRunner *runner, const ScSide *side, ScQuestion question,
                         GCancellable *cancellable, GError **error);
ScAnswer sc_answer_ref (ScAnswer answer);
void sc_answer_clear (ScAnswer *answer);
/* These three are NULL for no answer. The texts are "472 spots", and the same with the time. */
const ScSide *sc_answer_side (ScAnswer answer);
char *sc_answer_count_text (ScAnswer answer);
char *sc_answer_text (ScAnswer answer);

ScJudgement sc_judge (ScAnswer a, ScAnswer b);
void sc_judgement_clear (ScJudgement *judgement);
ScStanding sc_judgement_standing (ScJudgement judgement);
/* NULL without a judgement. */
char *sc_judgement_text (ScJudgement judgement);
