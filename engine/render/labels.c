/* Text over the image. */
#include "render/scene.h"

#define CAPTION_SIZE 13

void
sc_draw_caption (cairo_t *cr, const char *text, ScPoint at)
{
  cairo_text_extents_t extents;

  cairo_select_font_face (cr, "sans-serif", CAIRO_FONT_SLANT_NORMAL, CAIRO_FONT_WEIGHT_BOLD);
  cairo_set_font_size (cr, CAPTION_SIZE);
  cairo_text_extents (cr, text, &extents);
  sc_set_colour (cr, SC_BACKDROP, 0.88);
  cairo_rectangle (cr, at.x, at.y, extents.x_advance + 16, CAPTION_SIZE + 12);
  cairo_fill (cr);
  sc_set_colour (cr, 0xffffff, 1);
  cairo_move_to (cr, at.x + 8, at.y + CAPTION_SIZE + 4);
  cairo_show_text (cr, text);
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
  sc_draw_caption (cr, caption, (ScPoint){ left + 8, 8 });
  cairo_restore (cr);
}

void
sc_draw_label (const ScPainter *painter, const char *text, ScPoint at, uint32_t colour)
{
  cairo_t *cr = painter->cr;
  cairo_text_extents_t extents;

  cairo_select_font_face (cr, "sans-serif", CAIRO_FONT_SLANT_NORMAL, CAIRO_FONT_WEIGHT_NORMAL);
  cairo_set_font_size (cr, SC_LABEL_SIZE * painter->scale);
  cairo_text_extents (cr, text, &extents);
  at = (ScPoint){ round (at.x - extents.x_advance / 2), round (at.y) };
  sc_set_colour (cr, painter->scene->colours->is_light ? 0xffffff : 0x000000, 0.85);
  cairo_rectangle (cr, at.x - 2, at.y, extents.x_advance + 4, (SC_LABEL_SIZE + 3) * painter->scale);
  cairo_fill (cr);
  sc_set_colour (cr, colour, 1);
  cairo_move_to (cr, at.x, at.y + SC_LABEL_SIZE * painter->scale);
  cairo_show_text (cr, text);
  cairo_new_path (cr);
}
