#include "pipeline/answer.h"

ScQuestion
sc_question_ref (const ScFrame *frame, const ScEvent *event)
{
  return (ScQuestion){ frame != NULL ? sc_frame_ref (frame) : NULL,
                       event != NULL ? sc_event_ref (event) : NULL };
}

void
sc_question_clear (ScQuestion *question)
{
  g_clear_pointer (&question->frame, sc_frame_unref);
  g_clear_pointer (&question->event, sc_event_unref);
}

ScAnswer
sc_answer_find (ScRunner *runner, const ScSide *side, ScQuestion question,
                GCancellable *cancellable, GError **error)
{
  return question.event != NULL
             ? (ScAnswer){ .seeding =
                               sc_runner_seed (runner, side, question.event, cancellable, error) }
             : (ScAnswer){ .result = sc_runner_find (runner, side, question.frame, error) };
}

ScAnswer
sc_answer_ref (ScAnswer answer)
{
  return (ScAnswer){ answer.result != NULL ? sc_result_ref (answer.result) : NULL,
                     answer.seeding != NULL ? sc_seeding_ref (answer.seeding) : NULL };
}

void
sc_answer_clear (ScAnswer *answer)
{
  g_clear_pointer (&answer->result, sc_result_unref);
  g_clear_pointer (&answer->seeding, sc_seeding_unref);
}

const ScSide *
sc_answer_side (ScAnswer answer)
{
  if (answer.result != NULL)
    return &answer.result->side;
  return answer.seeding != NULL ? &answer.seeding->side : NULL;
}

char *
sc_answer_count_text (ScAnswer answer)
{
  if (answer.result != NULL)
    return sc_spots_text (answer.result->list.n_spots);
  return answer.seeding != NULL ? sc_seeds_text (answer.seeding->n_seeds) : NULL;
}

char *
sc_answer_text (ScAnswer answer)
{
  if (answer.result != NULL)
    return sc_outcome_text (answer.result);
  return answer.seeding != NULL ? sc_seeding_text (answer.seeding) : NULL;
}

ScJudgement
sc_judge (ScAnswer a, ScAnswer b)
{
  return a.seeding != NULL ? (ScJudgement){ .of_seeds = sc_compare_seeds (a.seeding, b.seeding) }
                           : (ScJudgement){ .of_spots = sc_compare (a.result, b.result) };
}

void
sc_judgement_clear (ScJudgement *judgement)
{
  g_clear_pointer (&judgement->of_spots, sc_comparison_unref);
  g_clear_pointer (&judgement->of_seeds, sc_seed_comparison_unref);
}

ScStanding
sc_judgement_standing (ScJudgement judgement)
{
  const ScComparison *spots = judgement.of_spots;
  const ScSeedComparison *seeds = judgement.of_seeds;

  if (spots != NULL)
    return (ScStanding){ true, spots->agree, spots->n_differences, sc_comparison_speedup (spots) };
  if (seeds != NULL)
    return (ScStanding){ true, seeds->agree, seeds->n_differences,
                         seeds->seedings[SC_SIDE_A]->time_ms
                             / seeds->seedings[SC_SIDE_B]->time_ms };
  return (ScStanding){ .speedup = NAN };
}

char *
sc_judgement_text (ScJudgement judgement)
{
  if (judgement.of_spots != NULL)
    return sc_verdict (judgement.of_spots);
  return judgement.of_seeds != NULL ? sc_seed_verdict (judgement.of_seeds) : NULL;
}
