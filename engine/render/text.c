#include "render/text.h"

#include <math.h>
#include <pango/pangocairo.h>

/* Pixel values repeat, and shaping one costs more than drawing it. */
#define MOST_KEPT 2048

/* Borrowed until the thread's next call. Unhinted, so that it is as wide on every surface. */
static PangoLayout *
layout_of (const char *text, ScFont font)
{
  static GPrivate own_layouts = G_PRIVATE_INIT ((GDestroyNotify) g_hash_table_unref);
  static GPrivate own_context = G_PRIVATE_INIT (g_object_unref);

  if (g_private_get (&own_context) == NULL)
    {
      cairo_font_options_t *options = cairo_font_options_create ();

      g_private_set (&own_layouts,
                     g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_object_unref));
      g_private_set (&own_context,
                     pango_font_map_create_context (pango_cairo_font_map_get_default ()));
      cairo_font_options_set_hint_metrics (options, CAIRO_HINT_METRICS_OFF);
      pango_cairo_context_set_font_options (g_private_get (&own_context), options);
      pango_context_set_round_glyph_positions (g_private_get (&own_context), FALSE);
      cairo_font_options_destroy (options);
    }

  GHashTable *layouts = g_private_get (&own_layouts);
  g_autofree char *key =
      g_strdup_printf ("%.0f %d %s", font.size * PANGO_SCALE, font.is_bold, text);
  PangoLayout *layout = g_hash_table_lookup (layouts, key);

  if (layout != NULL)
    return layout;

  PangoFontDescription *face =
      pango_font_description_from_string (font.is_bold ? "Sans Bold" : "Sans");

  pango_font_description_set_absolute_size (face, font.size * PANGO_SCALE);
  layout = pango_layout_new (g_private_get (&own_context));
  pango_layout_set_font_description (layout, face);
  pango_layout_set_single_paragraph_mode (layout, TRUE);
  pango_layout_set_text (layout, text, -1);
  pango_font_description_free (face);
  if (g_hash_table_size (layouts) == MOST_KEPT)
    g_hash_table_remove_all (layouts);
  g_hash_table_insert (layouts, g_steal_pointer (&key), layout);
  return layout;
}

double
sc_text_width (const char *text, ScFont font)
{
  int width = 0;

  pango_layout_get_size (layout_of (text, font), &width, NULL);
  return (double) width / PANGO_SCALE;
}

double
sc_draw_text (cairo_t *cr, const char *text, double x, double y, ScFont font)
{
  const double width = sc_text_width (text, font);

  cairo_move_to (cr, round (x - font.anchor * width), y);
  pango_cairo_show_layout_line (cr, pango_layout_get_line_readonly (layout_of (text, font), 0));
  cairo_new_path (cr);
  return x + (1 - font.anchor) * width;
}
