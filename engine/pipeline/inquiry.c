#include "pipeline/inquiry.h"

#include "compare/case.h"
#include "run/runner.h"

/* Long work waits this long, in case a slider is still moving. */
#define STILL_MS 300
#define POLL_MS 10

static bool
stays_wanted (GCancellable *cancellable)
{
  for (int32_t waited = 0; waited < STILL_MS && !g_cancellable_is_cancelled (cancellable);
       waited += POLL_MS)
    g_usleep ((gulong) POLL_MS * 1000);
  return !g_cancellable_is_cancelled (cancellable);
}

void
sc_inquire_diagnosis (void *inquiry, GCancellable *cancellable)
{
  ScInquiry *self = inquiry;
  g_autoptr (ScDiagnosis) diagnosis =
      stays_wanted (cancellable) ? sc_diagnose (self->comparison, cancellable, &self->error) : NULL;

  if (diagnosis != NULL)
    self->text = sc_diagnosis_text (diagnosis);
}

void
sc_inquire_pixel (void *inquiry, G_GNUC_UNUSED GCancellable *cancellable)
{
  ScInquiry *self = inquiry;

  for (size_t id = 0; id < (self->comparison != NULL ? SC_N_SIDES : 1); id++)
    {
      self->explanations[id] =
          sc_explain (self->comparison != NULL ? self->comparison->results[id] : self->result,
                      self->x, self->y, &self->error);
      if (self->explanations[id] == NULL)
        return;
    }

  GString *text = g_string_new (NULL);
  sc_explanation_append_heading (self->explanations[SC_SIDE_A], text);
  sc_explanations_append ((const ScExplanation *const *) self->explanations, text);
  self->text = g_string_free (text, FALSE);
}

void
sc_inquire_timeline (void *inquiry, GCancellable *cancellable)
{
  ScInquiry *self = inquiry;

  if (stays_wanted (cancellable))
    sc_instrument (self->result, 0, UINT32_MAX, &self->instruments, &self->error);
}

void
sc_inquire_map (void *inquiry, G_GNUC_UNUSED GCancellable *cancellable)
{
  ScInquiry *self = inquiry;
  g_autoptr (ScFrame) image = sc_map_new (self->result, self->map, &self->text, &self->error);

  if (image != NULL)
    self->picture = sc_picture_new (image, &self->error);
}

void
sc_inquire_survey (void *inquiry, GCancellable *cancellable)
{
  ScInquiry *self = inquiry;

  if (stays_wanted (cancellable))
    self->survey = sc_survey_new (self->result);
}

void
sc_inquire_case (void *inquiry, GCancellable *cancellable)
{
  ScInquiry *self = inquiry;
  ScCase shrunk = { 0 };

  if (!sc_check_output (self->path, SC_FILE_CASE, &self->error)
      || !sc_shrink (self->comparison, &shrunk, cancellable, &self->error))
    return;

  g_autoptr (ScComparison) small = shrunk.comparison;
  g_autofree char *name = g_filename_display_basename (self->path);
  if (sc_case_save (&shrunk, self->path, &self->error))
    self->text = g_strdup_printf (_ ("Saved %s, of %u × %u pixels."), name,
                                  small->results[SC_SIDE_A]->frame->width,
                                  small->results[SC_SIDE_A]->frame->height);
}

static void
inquiry_free (void *inquiry)
{
  ScInquiry *self = inquiry;

  g_clear_pointer (&self->comparison, sc_comparison_unref);
  g_clear_pointer (&self->result, sc_result_unref);
  g_clear_pointer (&self->explanations[SC_SIDE_A], sc_explanation_free);
  g_clear_pointer (&self->explanations[SC_SIDE_B], sc_explanation_free);
  g_clear_pointer (&self->picture, sc_picture_unref);
  g_clear_pointer (&self->survey, sc_survey_unref);
  g_clear_error (&self->error);
  g_free (self->instruments.times);
  g_free (self->path);
  g_free (self->text);
  g_free (self);
}

void
sc_ask (ScBackground *background, ScWorkFunc work, ScInquiry question)
{
  if (question.comparison != NULL)
    sc_comparison_ref (question.comparison);
  if (question.result != NULL)
    sc_result_ref (question.result);
  question.path = g_strdup (question.path);
  sc_background_submit (background, work, g_memdup2 (&question, sizeof question), inquiry_free);
}
