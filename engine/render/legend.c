#include "render/legend.h"

#include "compare/verdict.h"

static const char *const texts[SC_N_LEGEND_ENTRIES][2] = {
  [SC_MATCH_SAME] = { NULL, N_ ("Both sides found this spot, with the same pixels") },
  [SC_MATCH_CHANGED] = { NULL, N_ ("Both sides have a spot here, but of different pixels") },
  [SC_MATCH_ONLY_A] = { NULL,
                        N_ ("A spot, or when zoomed in a strong pixel, that only side A found") },
  [SC_MATCH_ONLY_B] = { NULL,
                        N_ ("A spot, or when zoomed in a strong pixel, that only side B found") },
  [SC_MATCH_PIXELS] = { NULL, N_ ("Pixels that differ, but belong to no spot") },
  [SC_MARK_REJECTED] = { N_ ("Rejected"),
                         N_ ("Strong pixels that a filter removed; zoom in for the reason") },
  [SC_LEGEND_SENT] = { N_ ("Sent"), N_ ("Marks that another program sent (--listen)") },
  [SC_LEGEND_ICE] = { N_ ("Ice"), N_ ("A ring of hexagonal ice") },
  [SC_LEGEND_MASKED] = { N_ ("Masked"), N_ ("Gaps, bad pixels and your mask") },
  [SC_LEGEND_SATURATED] = { N_ ("Saturated"), N_ ("Pixels above the detector’s saturation value") },
  [SC_LEGEND_FIRST_STAGE +
      SC_STAGE_PRIMING] = { N_ ("Priming"), N_ ("Rows that a wave reads before it decides any; its "
                                                "main loop decides them") },
  [SC_LEGEND_FIRST_STAGE +
      SC_STAGE_MAIN] = { N_ ("Main"),
                         N_ ("Rows that a wave both reads and decides in its main loop") },
  [SC_LEGEND_FIRST_STAGE +
      SC_STAGE_DRAIN] = { N_ ("Drain"), N_ ("Rows that a wave decides while it reads on into the "
                                            "next wave’s rows") },
};

const char *
sc_legend_label (uint32_t entry, const ScScene *scene)
{
  if (entry == SC_MATCH_SAME && scene->comparison == NULL)
    return scene->results[SC_SIDE_A] == NULL && scene->results[SC_SIDE_B] != NULL ? _ ("In B")
                                                                                  : _ ("In A");
  return entry < SC_N_MATCHES ? sc_match_label (entry) : _ (texts[entry][0]);
}

const char *
sc_legend_help (uint32_t entry)
{
  return _ (texts[entry][1]);
}

bool
sc_legend_shows (uint32_t entry, const ScScene *scene, bool has_waves)
{
  if (entry >= SC_LEGEND_FIRST_STAGE)
    return has_waves && (scene->layers & SC_LAYER_WAVES);
  if (entry == SC_LEGEND_ICE)
    return scene->ice != NULL || (scene->layers & SC_LAYER_ALL_ICE);
  if (entry == SC_LEGEND_SENT)
    return scene->sent_marks != NULL;
  return entry != SC_MARK_REJECTED || (scene->layers & SC_LAYER_REJECTED);
}

void
sc_legend_draw_swatch (uint32_t entry, const ScColourMap *colours, cairo_t *cr)
{
  const double middle = SC_SWATCH_SIZE / 2.0;

  sc_set_colour (cr,
                 entry == SC_LEGEND_MASKED      ? colours->masked
                 : entry == SC_LEGEND_SATURATED ? colours->saturated
                                                : colours->stops[0],
                 1);
  cairo_rectangle (cr, 0, 0, SC_SWATCH_SIZE, SC_SWATCH_SIZE);
  cairo_fill (cr);
  if (entry < SC_N_MARKS)
    sc_draw_mark (cr, entry, colours, (ScPoint){ middle, middle + (entry == SC_MATCH_CHANGED) },
                  5.5, 1);
  else if (entry == SC_LEGEND_SENT)
    {
      sc_set_colour (cr, SC_SENT_COLOUR, 1);
      cairo_set_line_width (cr, 1.5);
      sc_draw_sent_mark (cr, (ScPoint){ middle, middle }, 6);
    }
  else if (entry == SC_LEGEND_ICE)
    {
      sc_set_colour (cr, SC_ICE_COLOUR, 1);
      cairo_rectangle (cr, 2, middle - 1, 6, 2);
      cairo_rectangle (cr, 12, middle - 1, 6, 2);
    }
  else if (entry >= SC_LEGEND_FIRST_STAGE)
    {
      sc_set_colour (cr, sc_stage_colour (entry - SC_LEGEND_FIRST_STAGE),
                     entry == SC_LEGEND_FIRST_STAGE + SC_STAGE_MAIN ? 0.25 : 0.5);
      cairo_rectangle (cr, 0, 0, SC_SWATCH_SIZE, SC_SWATCH_SIZE);
    }
  cairo_fill (cr);
}
