#include "public/private.h"

#include "compare/diagnosis.h"
#include "compare/verdict.h"
#include "render/image-export.h"

static bool
are_alike (const ScFrame *a, const ScFrame *b)
{
  return a == b
         || (a->width == b->width && a->height == b->height
             && memcmp (a->pixels, b->pixels, sc_frame_size (a) * sizeof *a->pixels) == 0);
}

SpotcheckComparison *
spotcheck_compare (const SpotcheckResult *a, const SpotcheckResult *b)
{
  GError *error = NULL;
  ScComparison *comparison = NULL;

  if (a == NULL || b == NULL)
    sc_is_given (NULL, __func__, &error);
  else if (!are_alike (a->result->frame, b->result->frame))
    sc_fail (&error, SC_ERROR_ARGUMENT, _ ("the two results are not of the same frame"));
  else
    comparison = sc_compare (a->result, b->result);
  return sc_reporting (comparison, &error);
}

bool
spotcheck_comparison_agrees (const SpotcheckComparison *comparison)
{
  return ((const ScComparison *) comparison)->agree;
}

uint32_t
spotcheck_comparison_count (const SpotcheckComparison *comparison, SpotcheckMatch match)
{
  static const ScMatch kinds[] = { [SPOTCHECK_MATCHED] = SC_MATCH_SAME,
                                   [SPOTCHECK_CHANGED] = SC_MATCH_CHANGED,
                                   [SPOTCHECK_ONLY_A] = SC_MATCH_ONLY_A,
                                   [SPOTCHECK_ONLY_B] = SC_MATCH_ONLY_B };

  return match < G_N_ELEMENTS (kinds) ? ((const ScComparison *) comparison)->counts[kinds[match]]
                                      : 0;
}

char *
spotcheck_comparison_describe (const SpotcheckComparison *comparison)
{
  const ScComparison *own = (const ScComparison *) comparison;
  GError *error = NULL;
  g_autofree char *verdict = sc_verdict (own);
  g_autoptr (ScDiagnosis) diagnosis = own->agree ? NULL : sc_diagnose (own, NULL, &error);
  g_autofree char *reasons = diagnosis != NULL ? sc_diagnosis_text (diagnosis) : NULL;

  return sc_reporting (error == NULL ? g_strjoin ("\n", verdict, reasons, NULL) : NULL, &error);
}

void
spotcheck_comparison_free (SpotcheckComparison *comparison)
{
  if (comparison != NULL)
    sc_comparison_unref ((ScComparison *) comparison);
}

char *
spotcheck_comparison_verdict (const SpotcheckComparison *comparison)
{
  return sc_verdict ((const ScComparison *) comparison);
}

uint32_t
spotcheck_comparison_differing_pixels (const SpotcheckComparison *comparison)
{
  return ((const ScComparison *) comparison)->differing_pixels;
}

void *
spotcheck_comparison_picture (const SpotcheckComparison *comparison, size_t *size)
{
  const ScComparison *own = (const ScComparison *) comparison;

  return sc_publish_picture (own->agree ? sc_result_picture (own->results[SC_SIDE_A])
                                        : sc_difference_picture (own, NULL),
                             size);
}

static void
print_diagnosis (FILE *file, const void *diagnosis)
{
  sc_diagnosis_json (diagnosis, &(ScJson){ .file = file }, NULL);
}

SpotcheckDiagnosis *
spotcheck_comparison_diagnose (const SpotcheckComparison *comparison)
{
  GError *error = NULL;
  g_autoptr (ScDiagnosis) own = sc_diagnose ((const ScComparison *) comparison, NULL, &error);

  if (own == NULL)
    return sc_reporting (NULL, &error);

  SpotcheckDiagnosis diagnosis = { sc_diagnosis_text (own),
                                   .json = sc_printed (print_diagnosis, own) };

  if (own->cause.level != SC_LEVEL_NONE)
    {
      diagnosis.cause = g_strdup (own->cause.text);
      diagnosis.family = (char *) sc_family_name (own->cause.family);
      diagnosis.level = (char *) sc_level_name (own->cause.level);
    }
  return g_memdup2 (&diagnosis, sizeof diagnosis);
}

void
spotcheck_diagnosis_free (SpotcheckDiagnosis *diagnosis)
{
  if (diagnosis == NULL)
    return;
  g_free (diagnosis->text);
  g_free (diagnosis->cause);
  g_free (diagnosis->json);
  g_free (diagnosis);
}
