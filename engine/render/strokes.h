/* Dots and lines straight into a painter's pixels, for when there are too many for cairo. */
#pragma once

#include "render/scene.h"

typedef struct
{
  uint32_t colour;
  uint32_t opacity; /* up to 256 */
  int32_t width;
} ScPen;

void sc_dot_at (const ScPainter *painter, ScPen pen, ScPoint at);
void sc_stroke (const ScPainter *painter, ScPen pen, ScPoint from, ScPoint to);
