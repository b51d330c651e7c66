#include "compare/verdict.h"

#include "core/number.h"
#include "run/engine.h"

static char *
with_count (const char *format, uint32_t count)
{
  GString *text = g_string_new (format);

  g_string_replace (text, "%s", sc_format_count (count).text, 1);
  return g_string_free (text, FALSE);
}

char *
sc_spots_text (uint32_t count)
{
  return with_count (ngettext ("%s spot", "%s spots", count), count);
}

char *
sc_outcome_text (const ScResult *result)
{
  g_autofree char *spots = sc_spots_text (result->list.n_spots);
  GString *text = g_string_new (spots);

  if (!isnan (result->time_ms))
    g_string_printf (text, _ ("%s in %s ms"), spots, sc_format_rounded (result->time_ms).text);
  if (result->partition.waves > 0)
    g_string_append_printf (text, ngettext (", %u wave", ", %u waves", result->partition.waves),
                            result->partition.waves);
  if (result->note != NULL)
    g_string_append_printf (text, ". %s", result->note);
  return g_string_free (text, FALSE);
}

static char *
side_name (const ScSide *side, const ScSide *other, ScSideId id)
{
  const char *name =
      side->engine == other->engine ? (id == SC_SIDE_A ? "A" : "B") : _ (side->engine->short_label);

  return sc_side_faults (side) != 0 ? g_strdup_printf (_ ("faulty %s"), name) : g_strdup (name);
}

void
sc_append_count (GString *text, const char *format, uint32_t count)
{
  g_autofree char *part = with_count (format, count);

  if (count > 0)
    g_string_append_printf (text, "%s%s", text->len > 0 ? ", " : "", part);
}

static char *
describe (const ScComparison *comparison)
{
  const ScResult *a = comparison->results[SC_SIDE_A];
  const uint32_t *counts = comparison->counts;

  if (comparison->differing == NULL)
    {
      GString *text = g_string_new (NULL);

      g_string_printf (text, _ ("%s matched"), sc_format_count (counts[SC_MATCH_SAME]).text);
      sc_append_count (text,
                       ngettext ("%s spot changed", "%s spots changed", counts[SC_MATCH_CHANGED]),
                       counts[SC_MATCH_CHANGED]);
      sc_append_count (text, _ ("%s only in A"), counts[SC_MATCH_ONLY_A]);
      sc_append_count (text, _ ("%s only in B"), counts[SC_MATCH_ONLY_B]);
      sc_append_count (text, _ ("%s too weak for the receiver’s full list"), comparison->excused);
      if (!isnan (comparison->offset_x))
        g_string_append_printf (text, _ ("; median offset of B %+.2f, %+.2f px"),
                                comparison->offset_x, comparison->offset_y);
      if (comparison->agree)
        g_string_append (text, _ ("; a list has no pixels to compare"));
      return g_string_free (text, FALSE);
    }
  if (comparison->agree)
    {
      g_autofree char *spots = sc_spots_text (a->list.n_spots);
      g_autofree char *pixels = with_count (
          ngettext ("%s strong pixel", "%s strong pixels", a->strong_pixels), a->strong_pixels);

      return g_strjoin (", ", spots, pixels, NULL);
    }

  GString *text = g_string_new (NULL);
  sc_append_count (text, ngettext ("%s pixel", "%s pixels", comparison->differing_pixels),
                   comparison->differing_pixels);
  sc_append_count (text, ngettext ("%s spot changed", "%s spots changed", counts[SC_MATCH_CHANGED]),
                   counts[SC_MATCH_CHANGED]);
  sc_append_count (text, _ ("%s only in A"), counts[SC_MATCH_ONLY_A]);
  sc_append_count (text, _ ("%s only in B"), counts[SC_MATCH_ONLY_B]);
  if (text->len == 0)
    g_string_append (text, _ ("the same pixels, measured differently"));
  return g_string_free (text, FALSE);
}

char *
sc_verdict (const ScComparison *comparison)
{
  if (comparison->is_tuning && !comparison->agree
      && comparison->counts[SC_MATCH_ONLY_A] + comparison->counts[SC_MATCH_ONLY_B]
                 + comparison->counts[SC_MATCH_CHANGED]
             == 0)
    return with_count (ngettext ("The settings differ. They change no spot, and %s strong pixel",
                                 "The settings differ. They change no spot, and %s strong pixels",
                                 comparison->differing_pixels),
                       comparison->differing_pixels);
  if (comparison->is_tuning && !comparison->agree)
    return g_strdup_printf (
        _ ("The settings differ. Spots in B: %s added, %s removed, %s changed, %s the same"),
        sc_format_count (comparison->counts[SC_MATCH_ONLY_B]).text,
        sc_format_count (comparison->counts[SC_MATCH_ONLY_A]).text,
        sc_format_count (comparison->counts[SC_MATCH_CHANGED]).text,
        sc_format_count (comparison->counts[SC_MATCH_SAME]).text);
  g_autofree char *what = describe (comparison);

  return sc_verdict_on_sides (&comparison->results[SC_SIDE_A]->side,
                              &comparison->results[SC_SIDE_B]->side, comparison->agree, what);
}

char *
sc_verdict_on_sides (const ScSide *a, const ScSide *b, bool agree, const char *details)
{
  g_autofree char *first = side_name (a, b, SC_SIDE_A);
  g_autofree char *second = side_name (b, a, SC_SIDE_B);
  g_autofree char *text = g_strdup_printf (agree ? _ ("%s and %s agree: %s")
                                           : sc_sides_ask_alike (a, b)
                                               ? _ ("%s and %s differ: %s")
                                               : _ ("%s and %s differ, as do their settings: %s"),
                                           first, second, details);
  const char *rest = g_utf8_next_char (text);
  g_autofree char *initial = g_utf8_strup (text, rest - text);

  return g_strconcat (initial, rest, NULL);
}

char *
sc_speedup_text (double speedup)
{

  if (!isfinite (speedup))
    return g_strdup ("");
  return speedup >= 1
             ? g_strdup_printf (_ ("B is %s times as fast as A"), sc_format_rounded (speedup).text)
             : g_strdup_printf (_ ("A is %s times as fast as B"),
                                sc_format_rounded (1 / speedup).text);
}

const char *
sc_match_label (ScMatch match)
{
  static const char *const labels[SC_N_MATCHES] = { N_ ("Agree"), N_ ("Changed"), N_ ("A only"),
                                                    N_ ("B only"), N_ ("Pixels") };

  return _ (labels[match]);
}
