/* All text that is drawn with cairo goes through Pango here, which finds a font for every script.
 */
#pragma once

#include <cairo.h>
#include <stdbool.h>

typedef struct
{
  double size;
  bool is_bold;
  double anchor; /* the share of the text that lies left of its place */
} ScFont;

double sc_text_width (const char *text, ScFont font);
/* In the present colour, with its baseline at @y. Returns where it ends. */
double sc_draw_text (cairo_t *cr, const char *text, double x, double y, ScFont font);
