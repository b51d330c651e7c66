#include "compare/diagnosis.h"

const char *
sc_diagnosis_headline (const ScDiagnosis *self)
{
  if (self->cause.level != SC_LEVEL_NONE)
    return self->cause.text;
  if (self->departs[SC_SIDE_A])
    return self->departs[SC_SIDE_B] ? _ ("Both sides depart from the reference")
                                    : _ ("Side A departs from the reference");
  return self->departs[SC_SIDE_B] ? _ ("Side B departs from the reference")
                                  : _ ("No wrong pixel was found");
}

char *
sc_diagnosis_standing (const ScDiagnosis *self)
{
  if (self->cause.level != SC_LEVEL_NONE)
    return g_strdup_printf (_ ("Side %c, %s: %s."), self->departs[SC_SIDE_B] ? 'B' : 'A',
                            sc_family_name (self->cause.family),
                            sc_level_label (self->cause.level));
  if (!self->departs[SC_SIDE_A] && !self->departs[SC_SIDE_B])
    return NULL;

  GString *text = g_string_new (_ ("The cause is unknown."));

  for (guint i = 0; i < self->ruled_out->len; i++)
    g_string_append_printf (text, i == 0 ? _ (" Ruled out: %s") : "; %s",
                            (const char *) self->ruled_out->pdata[i]);
  if (self->ruled_out->len > 0)
    g_string_append_c (text, '.');
  return g_string_free (text, FALSE);
}

/* The side's window in letters: # where it and the definition's agree, + and − where they don't. */
static void
append_window (GString *text, const ScSketch *sketch)
{
  const int32_t reach = (int32_t) sketch->right_reach, shown = MIN (reach + 2, SC_SKETCH_REACH);

  g_string_append_printf (
      text, "\n%s", _ ("Your window, with + for a pixel too many and - for one that is missing:"));
  for (int32_t y = -shown; y <= shown; y++)
    {
      g_string_append (text, "\n  ");
      for (int32_t x = -shown; x <= shown; x++)
        g_string_append_c (text,
                           ".+-#"[(sketch->window[y + SC_SKETCH_REACH] >> (x + SC_SKETCH_REACH) & 1)
                                  + (MAX (ABS (x), ABS (y)) <= reach ? 2 : 0)]);
    }
}

char *
sc_diagnosis_text (const ScDiagnosis *self)
{
  g_autofree char *standing = sc_diagnosis_standing (self);
  GString *text = g_string_new (self->cause.level != SC_LEVEL_NONE ? self->cause.text : NULL);

  if (standing != NULL)
    g_string_append_printf (text, "%s%s", text->len > 0 ? "\n" : "", standing);
  if (self->cause.level == SC_LEVEL_PROBE && self->cause.sketch.right_reach > 0)
    append_window (text, &self->cause.sketch);
  for (guint i = 0; i < self->findings->len; i++)
    if (strstr (self->cause.text, g_array_index (self->findings, ScFinding, i).text) == NULL)
      g_string_append_printf (text, "%s%s", text->len > 0 ? "\n" : "",
                              g_array_index (self->findings, ScFinding, i).text);
  return g_string_free (text, FALSE);
}

static void
json_strings (ScJson *json, const char *key, const GPtrArray *strings)
{
  sc_json_begin_array (json, key);
  for (guint i = 0; i < strings->len; i++)
    sc_json_string (json, NULL, strings->pdata[i]);
  sc_json_end (json);
}

void
sc_diagnosis_json (const ScDiagnosis *self, ScJson *json, const char *key)
{
  static const char *const sides[] = { NULL, "a", "b", "both" };

  sc_json_begin_object (json, key);
  sc_json_string (json, "departs", sides[self->departs[SC_SIDE_A] + 2 * self->departs[SC_SIDE_B]]);
  if (self->cause.level == SC_LEVEL_NONE)
    sc_json_string (json, "cause", NULL);
  else
    {
      sc_json_begin_object (json, "cause");
      sc_json_string (json, "family", sc_family_name (self->cause.family));
      sc_json_string (json, "level", sc_level_name (self->cause.level));
      sc_json_string (json, "text", self->cause.text);
      sc_json_end (json);
    }
  json_strings (json, "ruled_out", self->ruled_out);
  json_strings (json, "reproduced_by", self->reproduced_by);
  sc_json_begin_array (json, "findings");
  for (guint i = 0; i < self->findings->len; i++)
    {
      const ScFinding *finding = &g_array_index (self->findings, ScFinding, i);

      sc_json_begin_object (json, NULL);
      sc_json_string (json, "kind", finding->kind);
      sc_json_string (json, "text", finding->text);
      sc_json_string (json, "level",
                      isnan (finding->share) ? NULL : sc_level_name (SC_LEVEL_EVIDENCE));
      sc_json_number (json, "share", finding->share);
      sc_json_number (json, "chance", finding->chance);
      sc_json_end (json);
    }
  sc_json_end (json);
  sc_json_end (json);
}
