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
  [SC_MARK_OFF_LATTICE] = { N_ ("Off lattice"), N_ ("A spot that is on no crystal’s lattice: "
                                                    "noise, ice, or a part of a split spot") },
  [SC_MARK_REJECTED] = { N_ ("Rejected"),
                         N_ ("Strong pixels that a filter removed; zoom in for the reason") },
  [SC_LEGEND_SENT] = { N_ ("Sent"), N_ ("Marks that another program sent (--listen)") },
  [SC_LEGEND_ICE] = { N_ ("Ice"), N_ ("A ring of hexagonal ice") },
  [SC_LEGEND_MASKED] = { N_ ("Masked"), N_ ("Gaps and bad pixels") },
  [SC_LEGEND_COVERED] = { N_ ("Your mask"), N_ ("Pixels that your mask keeps from the finders") },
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
  if (scene->is_trial && entry == SC_MATCH_ONLY_A)
    return _ ("Lost");
  if (scene->is_trial && entry == SC_MATCH_ONLY_B)
    return _ ("Added");
  if (entry == SC_MATCH_SAME && (scene->is_lone || scene->is_trial))
    return _ ("Spot");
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

static bool
holds (ScRegion region, double x, double y)
{
  return x + 1 > region.left && y + 1 > region.top && x < region.right && y < region.bottom;
}

static uint32_t
marks_in (const ScScene *scene, ScRegion region)
{
  const ScResult *result = sc_scene_single_result (scene);
  const ScComparison *comparison = scene->comparison;
  uint32_t kinds = 0;

  for (uint32_t i = 0; result != NULL && (scene->layers & SC_LAYER_AGREEING) && kinds == 0
                       && i < result->list.n_spots;
       i++)
    kinds = holds (region, result->list.spots[i].x, result->list.spots[i].y)
            && (comparison == NULL
                || comparison->matches[SC_SIDE_A][i]
                       <= (scene->is_trial ? SC_MATCH_CHANGED : SC_MATCH_SAME));
  for (uint32_t i = 0; comparison != NULL && (scene->layers & SC_LAYER_DIFFERENCES)
                       && i < comparison->n_differences;
       i++)
    if (holds (region, comparison->differences[i].x, comparison->differences[i].y))
      kinds |= 1U << comparison->differences[i].kind;
  if (scene->is_trial)
    kinds &= ~(1U << SC_MATCH_CHANGED);
  if (comparison != NULL && comparison->is_tuning)
    kinds &= ~(1U << SC_MATCH_PIXELS);
  return kinds;
}

uint32_t
sc_legend_entries (const ScScene *scene, const ScViewport *view)
{
  const ScPicture *picture = scene->picture;
  const bool has_waves = sc_scene_wave_result (scene) != NULL && (scene->layers & SC_LAYER_WAVES);
  const bool shows[SC_N_LEGEND_ENTRIES] = {
    [SC_MARK_REJECTED] = scene->layers & SC_LAYER_REJECTED,
    [SC_MARK_OFF_LATTICE] = scene->off_lattice != NULL && (scene->layers & SC_LAYER_AGREEING),
    [SC_LEGEND_SENT] = scene->sent_marks != NULL,
    [SC_LEGEND_ICE] = scene->ice != NULL || (scene->layers & SC_LAYER_ALL_ICE),
    [SC_LEGEND_MASKED] = picture->totals.masked
                         > (picture->covered != NULL
                                ? sc_mask_count_rows (picture->covered, 0, picture->covered->height)
                                : 0),
    [SC_LEGEND_COVERED] = picture->covered != NULL,
    [SC_LEGEND_SATURATED] = picture->totals.saturated > 0,
  };
  uint32_t entries = marks_in (
      scene, sc_viewport_visible (&(ScViewport){ view->zoom, view->centre, view->width,
                                                 view->height, sc_scene_arrangement (scene), NULL },
                                  picture->frame->width, picture->frame->height));

  for (uint32_t entry = 0; entry < SC_N_LEGEND_ENTRIES; entry++)
    entries |= (uint32_t) (entry >= SC_LEGEND_FIRST_STAGE ? has_waves : shows[entry]) << entry;
  return entries;
}

void
sc_legend_draw_scale (const ScScene *scene, cairo_t *cr, int32_t width, int32_t height)
{
  uint32_t table[SC_COLOUR_STEPS];

  sc_colour_map_fill (scene->colours, table);
  for (int32_t x = 0; x < width; x++)
    {
      sc_set_colour (
          cr,
          table[lround (sc_scale_apply (scene->scale, x / (width - 1.0)) * (SC_COLOUR_STEPS - 1))],
          1);
      cairo_rectangle (cr, x, 0, width - x, height);
      cairo_fill (cr);
    }
  sc_set_colour (cr, 0x808080, 1);
  cairo_set_line_width (cr, 1);
  cairo_rectangle (cr, 0.5, 0.5, width - 1, height - 1);
  cairo_stroke (cr);
}

void
sc_legend_draw_swatch (uint32_t entry, const ScColourMap *colours, cairo_t *cr)
{
  const double middle = SC_SWATCH_SIZE / 2.0;

  const uint32_t grounds[SC_N_LEGEND_ENTRIES] = {
    [SC_LEGEND_MASKED] = colours->masked, [SC_LEGEND_SATURATED] = colours->saturated
  };

  sc_set_colour (cr, grounds[entry] != 0 ? grounds[entry] : colours->stops[0], 1);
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
  else if (entry == SC_LEGEND_COVERED)
    {
      sc_set_colour (cr, SC_SHAPE_COLOUR, 0.5);
      cairo_rectangle (cr, 0, 0, SC_SWATCH_SIZE, SC_SWATCH_SIZE);
    }
  else if (entry >= SC_LEGEND_FIRST_STAGE)
    {
      sc_set_colour (cr, sc_stage_colour (entry - SC_LEGEND_FIRST_STAGE),
                     entry == SC_LEGEND_FIRST_STAGE + SC_STAGE_MAIN ? 0.25 : 0.5);
      cairo_rectangle (cr, 0, 0, SC_SWATCH_SIZE, SC_SWATCH_SIZE);
    }
  cairo_fill (cr);
}
