/* Text over the image. */
#include "render/scene.h"

#define CAPTION_SIZE 13

void
sc_draw_caption (cairo_t *cr, const char *text, ScPoint at)
{
  const ScFont font = { CAPTION_SIZE, true, 0 };
  sc_set_colour (cr, SC_BACKDROP, 0.88);
  cairo_rectangle (cr, at.x, at.y, sc_text_width (text, font) + 16, CAPTION_SIZE + 12);
  cairo_fill (cr);
  sc_set_colour (cr, 0xffffff, 1);
  sc_draw_text (cr, text, at.x + 8, at.y + CAPTION_SIZE + 4, font);
}

void
sc_draw_side_caption (cairo_t *cr, ScSideId id, const ScSide *side, const ScViewport *view,
                      double left)
{
  g_autofree char *label = sc_side_label (side);
  g_autofree char *caption = g_strdup_printf ("%s   %s", id == SC_SIDE_A ? "A" : "B", label);

  cairo_save (cr);
  cairo_rectangle (cr, left, 0, view->width, view->height);
  cairo_clip (cr);
  sc_draw_caption (cr, caption, (ScPoint){ left + SC_CAPTION_INDENT, 8 });
  cairo_restore (cr);
}

void
sc_draw_label (const ScPainter *painter, const char *text, ScPoint at, uint32_t colour)
{
  cairo_t *cr = painter->cr;
  const ScFont font = { .size = SC_LABEL_SIZE * painter->scale };
  const double width = sc_text_width (text, font);
  at = (ScPoint){ round (at.x - width / 2), round (at.y) };
  sc_set_colour (cr, painter->scene->colours->is_light ? 0xffffff : 0x000000, 0.85);
  cairo_rectangle (cr, at.x - 2, at.y, width + 4, (SC_LABEL_SIZE + 3) * painter->scale);
  cairo_fill (cr);
  sc_set_colour (cr, colour, 1);
  sc_draw_text (cr, text, at.x, at.y + font.size, font);
}
