#include "render/strokes.h"

#define FRACTION 65536

static inline uint32_t
inked (uint32_t pixel, ScPen pen)
{
  const uint32_t rest = 256 - pen.opacity;
  const uint32_t red_blue = (pixel & 0xff00ff) * rest + (pen.colour & 0xff00ff) * pen.opacity;
  const uint32_t green = (pixel & 0xff00) * rest + (pen.colour & 0xff00) * pen.opacity;

  return ((red_blue + 0x800080) >> 8 & 0xff00ff) | ((green + 0x8000) >> 8 & 0xff00);
}

/* The square at (@x, @y) lies within the view. */
static inline void
blend (const ScPainter *painter, ScPen pen, uint64_t x, uint64_t y)
{
  uint32_t *row = painter->pixels + y * painter->stride + x;

  /* The usual pen is much quicker without the loops. */
  if (pen.width == 1)
    *row = inked (*row, pen);
  else
    for (int32_t j = 0; j < pen.width; j++, row += painter->stride)
      for (int32_t i = 0; i < pen.width; i++)
        row[i] = inked (row[i], pen);
}

void
sc_dot_at (const ScPainter *painter, ScPen pen, ScPoint at)
{
  const double x = at.x - (pen.width - 1) / 2.0;
  const double y = at.y - (pen.width - 1) / 2.0;

  if (x >= 0 && y >= 0 && x <= painter->view.width - pen.width
      && y <= painter->view.height - pen.width)
    blend (painter, pen, (uint64_t) x, (uint64_t) y);
}

/* Narrows the shares of a line to where it lies between 0 and @end along one axis. */
static void
clip (double from, double change, double end, double *first, double *last)
{
  const double a = -from / change;
  const double b = (end - from) / change;

  if (change == 0)
    *last = from >= 0 && from <= end ? *last : -1;
  else
    {
      *first = MAX (*first, MIN (a, b));
      *last = MIN (*last, MAX (a, b));
    }
}

void
sc_stroke (const ScPainter *painter, ScPen pen, ScPoint from, ScPoint to)
{
  const ScPoint end = { painter->view.width - pen.width, painter->view.height - pen.width };
  const ScPoint change = { to.x - from.x, to.y - from.y };
  double first = 0;
  double last = 1;

  clip (from.x, change.x, end.x, &first, &last);
  clip (from.y, change.y, end.y, &first, &last);
  if (!(first < last) || end.x < 0 || end.y < 0)
    return;

  /* The ends are held within the view, whatever rounding did to them. */
  int64_t x = (int64_t) (FRACTION * CLAMP (from.x + first * change.x, 0, end.x));
  int64_t y = (int64_t) (FRACTION * CLAMP (from.y + first * change.y, 0, end.y));
  const int64_t dx = (int64_t) (FRACTION * CLAMP (from.x + last * change.x, 0, end.x)) - x;
  const int64_t dy = (int64_t) (FRACTION * CLAMP (from.y + last * change.y, 0, end.y)) - y;
  const int64_t steps = MAX (ABS (dx), ABS (dy)) / FRACTION + 1;
  const int64_t step_x = dx / steps;
  const int64_t step_y = dy / steps;

  for (int64_t i = 0; i < steps; i++, x += step_x, y += step_y)
    blend (painter, pen, (uint64_t) x / FRACTION, (uint64_t) y / FRACTION);
}
