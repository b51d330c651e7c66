/* A battery's run as a page of HTML. Every text goes through sc_append_markup(). */
#include "compare/junit.h"
#include "compare/verdict.h"
#include "core/number.h"
#include "exchange/battery/results.h"
#include "io/output.h"
#include "render/colours.h"

static const char head[] =
    "<!DOCTYPE html>\n<meta name=\"generator\" content=\"Spotcheck " SC_VERSION
    "\">\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src data:; "
    "style-src 'unsafe-inline'\">\n"
    "<style>\n"
    ":root { color-scheme: light dark; font: 15px/1.45 system-ui, sans-serif }\n"
    "body { max-width: 64em; margin: 2em auto; padding: 0 1em; overflow-wrap: anywhere }\n"
    "h1 { margin-bottom: 0 } h3 { margin: 0 } img { max-width: 100% }\n"
    "section, .tally { padding: .8em 1em; margin: 1em 0; border-radius: 8px; background: #8881 }\n"
    ".tally { font-weight: bold } .dim { opacity: .7 } summary { cursor: pointer; margin: .3em 0 "
    "}\n"
    ".passed { background: #2a52 } .failed { background: #e903 } .error { background: #d223 }\n"
    "pre { white-space: pre-wrap; background: #8882; padding: .5em; border-radius: 4px; font-size: "
    "13px }\n"
    "table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums }\n"
    "td, th { padding: .25em .6em; border-bottom: 1px solid #8884; text-align: right; white-space: "
    "nowrap }\n"
    "td:nth-child(-n+2), th:nth-child(-n+2) { text-align: left } td:first-child { white-space: "
    "normal }\n"
    "</style>\n";
static const char *const styles[SC_N_OUTCOMES] = { "passed", "failed", "error" };

static void
add_element (GString *html, const char *tag, const char *text)
{
  if (text != NULL && *text != '\0')
    sc_append_markup (html, "<%s>%s</%s>\n", tag, text, tag);
}

static void
add_failure (GString *html, const ScBatteryCase *one, bool is_open)
{
  sc_append_markup (html, "<details id=\"case-%.0f\"%s><summary><b>%s</b> · %s</summary>\n",
                    one->figures[SC_CASE_NUMBER], is_open ? " open" : "", one->texts[SC_CASE_NAME],
                    one->texts[SC_CASE_MESSAGE]);
  if (one->texts[SC_CASE_PICTURE] != NULL)
    {
      sc_append_markup (html, "<img alt=\"%s\" src=\"data:image/png;base64,%s\">\n<div>",
                        _ ("The whole frame, and one difference from near"),
                        one->texts[SC_CASE_PICTURE]);
      for (ScMatch match = 0; match < SC_N_MATCHES; match++)
        sc_append_markup (html, "<span style=\"color:#%06x\">■</span> %s &nbsp; ",
                          sc_match_colour (match, sc_colour_maps), sc_match_label (match));
      g_string_append (html, "</div>\n");
    }
  add_element (html, "p", one->texts[SC_CASE_COST]);
  add_element (html, "pre", one->texts[SC_CASE_COMMAND]);
  if (one->texts[SC_CASE_FILE] != NULL)
    sc_append_markup (html, "<p>%s <code>%s</code></p>\n", _ ("Shrunk case:"),
                      one->texts[SC_CASE_FILE]);
  add_element (html, "p", one->texts[SC_CASE_FILE_NOTE]);
  g_string_append (html, "</details>\n");
}

/* Under its cause, a diagnosed case and those that look like it. */
static void
add_kind (GString *html, const ScBattery *battery, const ScBatteryCase *example)
{
  const char *diagnosis = example->texts[SC_CASE_DIAGNOSIS];
  const char *rest = diagnosis != NULL ? strchr (diagnosis, '\n') : NULL;
  g_autofree char *headline =
      diagnosis != NULL ? g_strndup (diagnosis, strcspn (diagnosis, "\n")) : NULL;
  uint32_t others = 0;

  sc_append_markup (html, "<section class=\"%s\">\n",
                    example->outcome == SC_OUTCOME_ERROR ? "error" : "");
  add_element (html, "h3", headline);
  if (rest != NULL)
    sc_append_markup (html, "<p class=\"dim\" style=\"white-space:pre-line\">%s</p>\n", rest + 1);
  add_failure (html, example, true);
  for (guint i = 0; diagnosis != NULL && i < battery->cases->len; i++)
    if (battery->cases->pdata[i] != example
        && sc_battery_example (battery, battery->cases->pdata[i]) == example)
      {
        if (others++ == 0)
          add_element (html, "p", _ ("These look alike:"));
        add_failure (html, battery->cases->pdata[i], false);
      }
  g_string_append (html, "</section>\n");
}

static void
add_row (GString *html, const ScBatteryCase *one)
{
  const char *const outcomes[] = { _ ("passed"), _ ("failed"), _ ("error") };
  const double *figures = one->figures;
  const double real = round (figures[SC_CASE_REAL_B] - figures[SC_CASE_REAL_A]);

  if (one->outcome == SC_OUTCOME_PASSED)
    sc_append_markup (html, "<tr><td>%s <span class=\"dim\">%s</span>", one->texts[SC_CASE_NAME],
                      one->texts[SC_CASE_MESSAGE]);
  else
    sc_append_markup (html, "<tr><td><a href=\"#case-%.0f\">%s</a>", figures[SC_CASE_NUMBER],
                      one->texts[SC_CASE_NAME]);
  sc_append_markup (html, "<td class=\"%s\">%s", styles[one->outcome], outcomes[one->outcome]);
  for (ScCaseFigure figure = SC_CASE_FRAMES; figure <= SC_CASE_SPOTS_B; figure++)
    sc_append_markup (html, "<td>%s", sc_format_figure (figures[figure]).text);
  sc_append_markup (html, "<td>%s%s", real > 0 ? "+" : "", sc_format_figure (real + 0.0).text);
  for (ScSideId id = SC_SIDE_A; id < SC_N_SIDES; id++)
    sc_append_markup (html, "<td>%s",
                      isnan (figures[SC_CASE_MS_A + id])
                          ? sc_format_figure (NAN).text
                          : sc_format_rounded (figures[SC_CASE_MS_A + id]).text);
  g_string_append_c (html, '\n');
}

static void
add_table (GString *html, const ScBattery *battery)
{
  const char *const headings[] = { _ ("Case"),   _ ("Result"),  _ ("Frames"),  _ ("Failing"),
                                   _ ("Pixels"), _ ("Spots A"), _ ("Spots B"), _ ("Real B − A"),
                                   _ ("A (ms)"), _ ("B (ms)") };

  add_element (html, "h2", _ ("All cases"));
  g_string_append (html, "<table>\n<tr>");
  for (size_t i = 0; i < G_N_ELEMENTS (headings); i++)
    add_element (html, "th", headings[i]);
  for (guint i = 0; i < battery->cases->len; i++)
    add_row (html, battery->cases->pdata[i]);
  sc_append_markup (html, "</table>\n<p class=\"dim\">%s</p>\n",
                    _ ("Pixels are those that differ. Real spots lie on the lattice of the first "
                       "frame that fails. A time is the median of a frame."));
}

bool
sc_battery_save_html (const ScBattery *battery, const char *const *changes, const char *path,
                      GError **error)
{
  GString *html = g_string_new (head);
  g_autofree char *tally = sc_battery_tally_text (battery);
  ScOutcome worst = SC_OUTCOME_ERROR;

  while (worst > SC_OUTCOME_PASSED && sc_battery_count (battery, worst) == 0)
    worst--;
  add_element (html, "title", battery->name);
  add_element (html, "h1", battery->name);
  sc_append_markup (html, "<div class=\"dim\">A: %s · B: %s</div>\n<div class=\"tally %s\">%s",
                    battery->labels[SC_SIDE_A], battery->labels[SC_SIDE_B], styles[worst], tally);
  if (battery->cases->len < battery->planned)
    sc_append_markup (g_string_append (html, " · "), _ ("%u of the suite’s %u cases"),
                      battery->cases->len, battery->planned);
  g_string_append (html, "</div>\n");
  if (changes != NULL)
    {
      add_element (html, "h2", _ ("Since the baseline"));
      g_string_append (html, "<ul>\n");
      for (; *changes != NULL; changes++)
        add_element (html, "li", *changes);
      g_string_append (html, "</ul>\n");
    }
  if (worst != SC_OUTCOME_PASSED)
    add_element (html, "h2", _ ("What went wrong"));
  for (guint i = 0; i < battery->cases->len; i++)
    {
      const ScBatteryCase *one = battery->cases->pdata[i],
                          *example = sc_battery_example (battery, one);

      if (one->outcome != SC_OUTCOME_PASSED && (example == NULL || example == one))
        add_kind (html, battery, one);
    }
  add_table (html, battery);

  g_autoptr (GBytes) content = g_string_free_to_bytes (html);
  return sc_save (path, SC_FILE_REPORT, content, error);
}
