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
} ScImageExport;

/* By @name, or if that is NULL by the ending of @path. */
bool sc_image_format (const char *name, const char *path, ScImageFormat *format, GError **error);
/* Text is drawn as outlines, so nothing from a file becomes markup. */
GBytes *sc_image_export_make (const ScImageExport *figure, ScImageFormat format, GError **error);

/* "Frame 3", or "Sum of frames 3–7". */
char *sc_frame_title (const ScFrame *frame);
