/* A view as a file to keep: its title and verdict, the image with its overlays, and the legend. */
#pragma once

#include "render/scene.h"

#define SC_MIN_EXPORT_SIDE 64
#define SC_MAX_EXPORT_SIDE 8000

typedef enum
{
  SC_IMAGE_PNG,
  SC_IMAGE_SVG,
  SC_IMAGE_PDF,
} ScImageFormat;

typedef struct
{
  ScScene scene;
  ScViewport view; /* of one pane */
  bool is_split;
  int32_t scale; /* bitmap pixels to each of the view's units */
  bool lacks_caption, lacks_legend, has_scale_bar;
} ScImageExport;

/* By @name, or if that is NULL by the ending of @path. */
bool sc_image_format (const char *name, const char *path, ScImageFormat *format, GError **error);
/* Narrows the view to what it shows of the frame. */
void sc_image_export_crop (ScImageExport *figure);
/* In the view's units. */
void sc_image_export_size (const ScImageExport *figure, int32_t *width, int32_t *height);
void sc_image_export_draw (const ScImageExport *figure, cairo_t *cr);
/* A file of what @draw puts on white, in a box of @width × @height. */
GBytes *sc_draw_to_bytes (ScImageFormat format, int32_t width, int32_t height, int32_t scale,
                          void (*draw) (const void *data, cairo_t *cr), const void *data,
                          GError **error);

/* Text is drawn as outlines, so nothing from a file becomes markup. */
GBytes *sc_image_export_make (const ScImageExport *figure, ScImageFormat format, GError **error);

/* A PNG without text: the whole frame, and beside it one difference from near. @sketch may be NULL.
 * NULL without memory. */
GBytes *sc_difference_picture (const ScComparison *comparison, const ScSketch *sketch);

/* The same of one result's spots. */
GBytes *sc_result_picture (const ScResult *result);

/* "0.969 Å · 351 mm · 19 ms · 90.0°", as far as the file says. */
char *sc_frame_conditions (const ScFrame *frame);
/* "Frame 3", or "Sum of frames 3–7". */
char *sc_frame_title (const ScFrame *frame);
