#include "render/colours.h"

const ScColourMap sc_colour_maps[] = {
  { "film", N_ ("Dark on light"), true, 0xa6bcd8, 0xff1744, 2, { 0xffffff, 0x000000 } },
  { "grey", N_ ("Light on dark"), false, 0x1d3350, 0xff1744, 2, { 0x000000, 0xffffff } },
  { "heat",
    N_ ("Heat"),
    false,
    0x2b3d4f,
    0x00e5ff,
    6,
    { 0x000004, 0x3c0a5a, 0x8c2368, 0xd8503c, 0xfaa30c, 0xfdfdc0 } },
  { "ocean",
    N_ ("Blue to yellow"),
    false,
    0x4a4a4a,
    0xff1744,
    5,
    { 0x0b1340, 0x2f4b7c, 0x5f7f8c, 0xb5b070, 0xfff04a } },
};
const uint32_t sc_n_colour_maps = G_N_ELEMENTS (sc_colour_maps);

void
sc_colour_map_fill (const ScColourMap *map, uint32_t *table)
{
  for (uint32_t i = 0; i < SC_COLOUR_STEPS; i++)
    {
      const double position = (double) i * (map->n_stops - 1) / (SC_COLOUR_STEPS - 1);
      const uint32_t stop = MIN ((uint32_t) position, map->n_stops - 2);

      table[i] = 0;
      for (uint32_t shift = 0; shift < 24; shift += 8)
        {
          const double from = map->stops[stop] >> shift & 0xff;
          const double to = map->stops[stop + 1] >> shift & 0xff;

          table[i] |= (uint32_t) lround (from + (to - from) * (position - stop)) << shift;
        }
    }
}

uint32_t
sc_match_colour (ScMatch match, const ScColourMap *map)
{
  static const uint32_t on_light[SC_N_MARKS] = { 0x009e73, 0xe69f00, 0x0072b2, 0xd55e00,
                                                 0xcc79a7, 0x7b3fbf, 0xd55e00 };
  static const uint32_t on_dark[SC_N_MARKS] = { 0x00c08b, 0xf0e442, 0x56b4e9, 0xff7a1a,
                                                0xe890c0, 0xc4a1ff, 0xff7a1a };

  return map->is_light ? on_light[match] : on_dark[match];
}

uint32_t
sc_stage_colour (ScStage stage)
{
  static const uint32_t colours[SC_N_STAGES] = { 0x8e6ad8, 0x3fa9d8, 0xe0a020 };

  return colours[stage];
}

void
sc_set_colour (cairo_t *cr, uint32_t colour, double alpha)
{
  cairo_set_source_rgba (cr, (colour >> 16 & 0xff) / 255.0, (colour >> 8 & 0xff) / 255.0,
                         (colour & 0xff) / 255.0, alpha);
}
