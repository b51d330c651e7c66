/* The legend's entries, for the window and for exported pictures. */
#pragma once

#include "render/scene.h"

#define SC_SWATCH_SIZE 20

/* They begin with the marks. */
enum
{
  SC_LEGEND_SENT = SC_N_MARKS,
  SC_LEGEND_ICE,
  SC_LEGEND_MASKED,
  SC_LEGEND_COVERED,
  SC_LEGEND_SATURATED,
  SC_LEGEND_FIRST_STAGE,
  SC_N_LEGEND_ENTRIES = SC_LEGEND_FIRST_STAGE + SC_N_STAGES
};

const char *sc_legend_label (uint32_t entry, const ScScene *scene);
const char *sc_legend_help (uint32_t entry);
/* A bit for each entry whose mark is in @view. */
uint32_t sc_legend_entries (const ScScene *scene, const ScViewport *view);
/* The colour scale, from left to right, in a box at the origin. */
void sc_legend_draw_scale (const ScScene *scene, cairo_t *cr, int32_t width, int32_t height);
/* A square of SC_SWATCH_SIZE at the origin. */
void sc_legend_draw_swatch (uint32_t entry, const ScColourMap *colours, cairo_t *cr);
