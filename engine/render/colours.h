/* Colour maps, and the colours of what is drawn over them. Colours are 0xRRGGBB. */
#pragma once

#include "compare/comparison.h"

#include <cairo.h>

#define SC_BACKDROP 0x26262aU
#define SC_READ_FRONT_COLOUR 0x1c71d8U
#define SC_WRITE_ROW_COLOUR 0xe01b24U
#define SC_ICE_COLOUR 0x00a5c8U
#define SC_SHAPE_COLOUR 0xe8a317U
#define SC_PROBE_COLOUR 0xe0218aU
#define SC_SENT_COLOUR 0xe01b24U
#define SC_COLOUR_STEPS 256

/* Marks are those of ScMatch, one for a rejected spot, and one for a spot off the lattice. */
#define SC_MARK_REJECTED SC_N_MATCHES
#define SC_MARK_OFF_LATTICE (SC_N_MATCHES + 1)
#define SC_N_MARKS (SC_N_MATCHES + 2)

typedef struct
{
  const char *name, *label; /* the label is untranslated */
  bool is_light;            /* its background is */
  uint32_t masked, saturated;
  uint32_t n_stops;
  uint32_t stops[6];
} ScColourMap;

/* The first is the default. */
extern const ScColourMap sc_colour_maps[];
extern const uint32_t sc_n_colour_maps;

/* Fills SC_COLOUR_STEPS entries. */
void sc_colour_map_fill (const ScColourMap *map, uint32_t *table);

/* From the Okabe–Ito set, which holds up under the common kinds of colour blindness. */
uint32_t sc_match_colour (ScMatch match, const ScColourMap *map);

/* Of resolution rings and the beam centre. */
static inline uint32_t
sc_ring_colour (const ScColourMap *map)
{
  return map->is_light ? 0x8a3b12 : 0xffc48a;
}

uint32_t sc_stage_colour (ScStage stage);

void sc_set_colour (cairo_t *cr, uint32_t colour, double alpha);
