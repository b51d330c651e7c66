/* A view as a file to keep: its title and verdict, the image with its overlays, and the legend. */
#pragma once

#include "render/scene.h"

#define SC_MIN_POSTER_SIDE 64
#define SC_MAX_POSTER_SIDE 8000

typedef enum
{
  SC_POSTER_PNG,
  SC_POSTER_SVG,
  SC_POSTER_PDF,
} ScPosterFormat;

typedef struct
{
  ScScene scene;
  ScViewport view; /* of one pane */
  bool is_split;
  int32_t scale; /* bitmap pixels to each of the view's units */
} ScPoster;

/* By @name, or if that is NULL by the ending of @path. */
bool sc_poster_format (const char *name, const char *path, ScPosterFormat *format, GError **error);
/* Text is drawn as outlines, so nothing from a file becomes markup. */
GBytes *sc_poster_make (const ScPoster *poster, ScPosterFormat format, GError **error);

/* "Frame 3", or "Sum of frames 3–7". */
char *sc_frame_title (const ScFrame *frame);
