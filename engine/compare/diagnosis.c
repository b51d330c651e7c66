#include "compare/diagnosis.h"

#include "core/number.h"
#include "run/runner.h"

static const char *const side_names[SC_N_SIDES] = { "A", "B" };

void
sc_diagnosis_add (ScDiagnosis *self, const char *kind, double share, double chance,
                  const char *format, ...)
{
  va_list args;

  va_start (args, format);
  const ScFinding finding = { kind, g_strdup_vprintf (format, args), share, chance };
  va_end (args);
  g_array_append_val (self->findings, finding);
}

static void
note_settings (ScDiagnosis *self, const ScSide *a, const ScSide *b)
{
  if (a->algorithm != b->algorithm)
    sc_diagnosis_add (self, "settings", NAN, NAN, _ ("The algorithms differ: %s in A and %s in B."),
                      a->algorithm->name, b->algorithm->name);
  for (uint32_t i = 0; a->settings.table == b->settings.table && i < a->settings.table->count; i++)
    {
      const ScSettingSpec *spec = &a->settings.table->specs[i];
      g_autofree char *in_a = sc_setting_format (spec, a->settings.values[i]);
      g_autofree char *in_b = sc_setting_format (spec, b->settings.values[i]);

      if (spec->group < SC_GROUP_KERNEL && !g_str_equal (in_a, in_b))
        sc_diagnosis_add (self, "settings", NAN, NAN,
                          _ ("The settings differ: %s is %s in A and %s in B."), spec->name, in_a,
                          in_b);
    }
}

static void
suspect_clear (ScSuspect *suspect)
{
  g_clear_pointer (&suspect->right, sc_result_unref);
  g_clear_pointer (&suspect->wrong, sc_mask_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (ScSuspect, suspect_clear)

/* Keeps the reference's masks if @suspect has them for the same settings. */
static bool
examine (ScSuspect *suspect, const ScResult *result, GCancellable *cancellable, GError **error)
{
  if (suspect->result == NULL || !sc_sides_ask_alike (&suspect->result->side, &result->side))
    {
      suspect_clear (suspect);
      suspect->right = sc_find_reference (result, error);
      if (suspect->right == NULL)
        return false;
    }
  g_clear_pointer (&suspect->wrong, sc_mask_unref);
  suspect->result = result;
  suspect->wrong = sc_mask_xor (suspect->right->strong, result->strong);
  suspect->partition = result->task.params.partition;
  suspect->partition.waves = result->partition.waves > 0 ? result->partition.waves : SC_FIXED_WAVES;
  if (result->partition.block > 0)
    suspect->partition.block = result->partition.block;
  return !g_cancellable_is_cancelled (cancellable);
}

static void
note_departure (ScDiagnosis *self, const ScSuspect *suspect, ScSideId id)
{
  const ScResult *result = suspect->result;
  const uint32_t height = result->frame->height;
  const double wrong = sc_mask_count_rows (suspect->wrong, 0, height);
  const double extra = (wrong + result->strong_pixels - suspect->right->strong_pixels) / 2;

  sc_diagnosis_add (self, "departs", NAN, NAN,
                    _ ("Side %s departs from the reference. Strong pixels missed: %s; added: %s."),
                    side_names[id], sc_format_count (wrong - extra).text,
                    sc_format_count (extra).text);
  if (result->first != NULL && suspect->right->first != NULL)
    sc_diagnosis_add (self, "first-pass", NAN, NAN, "%s",
                      sc_mask_equal (result->first, suspect->right->first)
                          ? _ ("Its first pass is right, so the second goes wrong.")
                          : _ ("Its first pass is already wrong."));
  if (result->partition.waves == 0 && suspect->partition.block > 0)
    sc_diagnosis_add (self, "partition", NAN, NAN,
                      _ ("It states no waves, so %u waves and blocks of %u columns are assumed "
                         "(waves=N, block=N)."),
                      suspect->partition.waves, suspect->partition.block);
}

static bool
diagnose_masks (ScDiagnosis *self, const ScComparison *comparison, GCancellable *cancellable,
                GError **error)
{
  g_auto (ScSuspect) suspect = { 0 };

  for (int32_t id = SC_SIDE_B; id >= SC_SIDE_A; id--)
    {
      if (!examine (&suspect, comparison->results[id], cancellable, error))
        return false;
      self->departs[id] = sc_mask_count_rows (suspect.wrong, 0, suspect.wrong->height) > 0;
      if (!self->departs[id])
        continue;
      note_departure (self, &suspect, (ScSideId) id);
      /* Where both depart, B is the one that is looked into. */
      if (id == SC_SIDE_A && self->departs[SC_SIDE_B])
        break;
      sc_find_concentrations (&suspect, self);
      self->has_faults = sc_settings_spec (&suspect.result->side.settings, "fault") != NULL;
      if (self->has_faults && !sc_replay_faults (&suspect, self->reproduced_by, cancellable, error))
        return false;
    }
  if (!self->departs[SC_SIDE_A] && !self->departs[SC_SIDE_B])
    sc_diagnosis_add (self, "both-right", NAN, NAN,
                      _ ("Both masks are the reference’s, for each side’s settings."));
  return true;
}

static void
finding_clear (void *finding)
{
  g_free (((ScFinding *) finding)->text);
}

ScDiagnosis *
sc_diagnose (const ScComparison *comparison, GCancellable *cancellable, GError **error)
{
  g_autoptr (ScDiagnosis) self = g_new0 (ScDiagnosis, 1);

  self->reproduced_by = g_ptr_array_new_with_free_func (g_free);
  self->findings = g_array_new (FALSE, FALSE, sizeof (ScFinding));
  g_array_set_clear_func (self->findings, finding_clear);
  note_settings (self, &comparison->results[SC_SIDE_A]->side,
                 &comparison->results[SC_SIDE_B]->side);
  if (comparison->differing != NULL)
    return diagnose_masks (self, comparison, cancellable, error) ? g_steal_pointer (&self) : NULL;

  sc_diagnosis_add (self, "no-mask", NAN, NAN,
                    _ ("A list of spots has no pixels to check against the reference."));
  if (fmax (fabs (comparison->offset_x), fabs (comparison->offset_y)) > 0.25)
    sc_diagnosis_add (self, "offset", NAN, NAN,
                      _ ("Matched spots are %+.2f, %+.2f px apart: check the list’s origin=…"),
                      comparison->offset_x, comparison->offset_y);
  return g_steal_pointer (&self);
}

void
sc_diagnosis_free (ScDiagnosis *self)
{
  g_ptr_array_unref (self->reproduced_by);
  g_array_unref (self->findings);
  g_free (self);
}

const char *
sc_diagnosis_headline (const ScDiagnosis *self)
{
  if (self->departs[SC_SIDE_A])
    return self->departs[SC_SIDE_B] ? _ ("Both sides depart from the reference")
                                    : _ ("Side A departs from the reference");
  return self->departs[SC_SIDE_B] ? _ ("Side B departs from the reference")
                                  : _ ("No wrong pixel was found");
}

char *
sc_diagnosis_text (const ScDiagnosis *self)
{
  GString *text = g_string_new (NULL);
  g_autoptr (GString) faults = g_string_new (NULL);

  for (guint i = 0; i < self->reproduced_by->len; i++)
    g_string_append_printf (faults, "%s%s", i > 0 ? _ (", and equally by ") : "",
                            (const char *) self->reproduced_by->pdata[i]);
  if (faults->len > 0)
    g_string_printf (text, _ ("The wrong pixels are reproduced exactly by %s."), faults->str);
  else if (self->has_faults)
    g_string_assign (text, _ ("No known fault, nor pair of them, reproduces the wrong pixels."));
  for (guint i = 0; i < self->findings->len; i++)
    g_string_append_printf (text, "%s%s", text->len > 0 ? "\n" : "",
                            g_array_index (self->findings, ScFinding, i).text);
  return g_string_free (text, FALSE);
}

void
sc_diagnosis_json (const ScDiagnosis *self, ScJson *json, const char *key)
{
  sc_json_begin_object (json, key);
  sc_json_string (json, "departs",
                  self->departs[SC_SIDE_A]   ? (self->departs[SC_SIDE_B] ? "both" : "a")
                  : self->departs[SC_SIDE_B] ? "b"
                                             : NULL);
  sc_json_begin_array (json, "reproduced_by");
  for (guint i = 0; i < self->reproduced_by->len; i++)
    sc_json_string (json, NULL, self->reproduced_by->pdata[i]);
  sc_json_end (json);
  sc_json_begin_array (json, "findings");
  for (guint i = 0; i < self->findings->len; i++)
    {
      const ScFinding *finding = &g_array_index (self->findings, ScFinding, i);

      sc_json_begin_object (json, NULL);
      sc_json_string (json, "kind", finding->kind);
      sc_json_string (json, "text", finding->text);
      sc_json_number (json, "share", finding->share);
      sc_json_number (json, "chance", finding->chance);
      sc_json_end (json);
    }
  sc_json_end (json);
  sc_json_end (json);
}
