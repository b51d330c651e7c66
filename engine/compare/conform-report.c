/* What became of conform's cases: diagnosed, as JSON, and as JUnit. */
#include "compare/conform.h"
#include "compare/junit.h"

bool
sc_trial_is_telling (const ScTrial *trial)
{
  return trial->comparison != NULL
         && trial->comparison->differing_pixels < trial->strong_pixels / 2;
}

void
sc_conformance_diagnose (ScConformance *self)
{
  const ScTrial *firsts[SC_N_SYMPTOMS] = { NULL }, *telling = NULL;

  for (guint turn = 0; turn < 2 * self->trials->len; turn++)
    {
      ScTrial *trial = &g_array_index (self->trials, ScTrial, turn % self->trials->len);
      const bool is_early = turn < self->trials->len;

      if (trial->comparison == NULL || sc_trial_is_telling (trial) != is_early)
        continue;

      const ScTrial **first = &firsts[sc_failure_symptom (trial->comparison)];

      if (*first == NULL && (is_early || telling == NULL))
        trial->diagnosis = sc_diagnose (trial->comparison, NULL, NULL);
      if (*first == NULL)
        *first = trial->diagnosis != NULL ? trial : telling;
      telling = telling == NULL && is_early ? *first : telling;
      trial->diagnosed_as = *first != NULL ? (*first)->name : NULL;
    }
}

char *
sc_trial_command (const ScSide *side, const char *name)
{
  g_autofree char *text = sc_side_to_text (side);
  g_autofree char *quoted = g_shell_quote (text);

  return g_strdup_printf ("spotcheck-cli conform --engine %s --case '%s'", quoted, name);
}

static const ScDiagnosis *
diagnosis_of (const ScConformance *self, const ScTrial *trial)
{
  for (guint i = 0; i < self->trials->len; i++)
    if (g_array_index (self->trials, ScTrial, i).name == trial->diagnosed_as)
      return g_array_index (self->trials, ScTrial, i).diagnosis;
  return NULL;
}

void
sc_conformance_json (const ScConformance *self, ScJson *json)
{
  sc_json_begin_object (json, NULL);
  sc_json_string (json, "label", self->label);
  sc_json_count (json, "passed", self->trials->len - self->failed - self->skipped);
  sc_json_count (json, "failed", self->failed);
  sc_json_count (json, "skipped", self->skipped);
  sc_json_begin_object (json, "covered");
  for (ScCover cover = 0; cover < SC_N_COVERS; cover++)
    sc_json_bool (json, sc_cover_name (cover), self->covered[cover]);
  sc_json_end (json);
  sc_json_begin_array (json, "cases");
  for (guint i = 0; i < self->trials->len; i++)
    {
      const ScTrial *trial = &g_array_index (self->trials, ScTrial, i);
      const ScDiagnosis *diagnosis = diagnosis_of (self, trial);
      ScSide side;

      sc_json_begin_object (json, NULL);
      sc_json_string (json, "name", trial->name);
      sc_json_count (json, "width", trial->width);
      sc_json_count (json, "height", trial->height);
      sc_json_number (json, "strong_pixels",
                      trial->is_operation ? NAN : (double) trial->strong_pixels);
      sc_json_string (json, "failure", trial->failure);
      sc_json_bool (json, "skipped", trial->is_skipped);
      sc_json_string (json, "side", trial->side);
      if (trial->side != NULL && sc_side_parse (trial->side, &side, NULL))
        sc_json_settings (json, "settings", &side.settings, SC_GROUP_FINDER);
      else
        sc_json_string (json, "settings", NULL);
      sc_json_string (json, "diagnosed_case", trial->diagnosed_as);
      if (diagnosis != NULL)
        sc_diagnosis_json (diagnosis, json, "diagnosis");
      else
        sc_json_string (json, "diagnosis", NULL);
      sc_json_end (json);
    }
  sc_json_end (json);
  sc_json_end (json);
}

bool
sc_conformance_save_junit (const ScConformance *self, const char *path, GError **error)
{
  g_autofree ScJunitCase *cases = g_new (ScJunitCase, self->trials->len);
  g_autoptr (GPtrArray) texts = g_ptr_array_new_with_free_func (g_free);

  for (guint i = 0; i < self->trials->len; i++)
    {
      const ScTrial *trial = &g_array_index (self->trials, ScTrial, i);
      g_autofree char *why = trial->diagnosis != NULL ? sc_diagnosis_text (trial->diagnosis) : NULL;
      g_autofree char *side = sc_printable (trial->side != NULL ? trial->side : "");

      g_ptr_array_add (texts, g_strjoin ("\n", side, why, NULL));
      cases[i] = (ScJunitCase){ trial->name,
                                trial->seconds,
                                trial->failure,
                                NULL,
                                trial->is_skipped ? _ ("the reference finds nothing") : NULL,
                                texts->pdata[i] };
    }
  return sc_junit_save (self->label, "conform", cases, self->trials->len, path, error);
}
