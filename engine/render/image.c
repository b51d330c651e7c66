/* Counts to colours, straight into the view's pixels. */
#include "core/parallel.h"
#include "render/scene.h"

#define BAND_ROWS 96
/* A curved scale is steep at its foot, and needs more steps than there are colours. */
#define CURVE_STEPS 4096

/* The cells of a level that one screen pixel shows; empty outside the frame. */
typedef struct
{
  uint32_t begin, end;
} Span;

/* Zoomed in, that is the cell under the screen pixel's centre. Zoomed out, it is each cell whose
 * centre the screen pixel covers, so every cell shows exactly once. */
static Span *
make_spans (const ScViewport *view, bool vertical, uint32_t cell, uint32_t cells)
{
  const int32_t count = vertical ? view->height : view->width;
  Span *spans = g_new0 (Span, (size_t) count);

  for (int32_t i = 0; i < count; i++)
    {
      const ScPoint under = sc_viewport_pixel_at (view, (ScPoint){ i, i });
      const ScPoint from = sc_viewport_to_frame (view, (ScPoint){ i, i });
      const ScPoint to = sc_viewport_to_frame (view, (ScPoint){ i + 1, i + 1 });
      double begin = vertical ? under.y : under.x;
      double end = begin + 1;

      if (view->zoom < 1)
        {
          begin = ceil (((vertical ? from.y : from.x) + 0.5) / cell - 0.5);
          end = ceil (((vertical ? to.y : to.x) + 0.5) / cell - 0.5);
        }
      spans[i] = (Span){ (uint32_t) CLAMP (begin, 0, cells), (uint32_t) CLAMP (end, 0, cells) };
    }
  return spans;
}

typedef struct
{
  const ScPicture *picture;
  const ScColourMap *map;
  float low, gain, last;
  uint32_t table[CURVE_STEPS];
} Palette;

static inline uint32_t
colour_of (const Palette *palette, int32_t key)
{
  if (key == SC_MASKED)
    return palette->map->masked;
  if (key == SC_SATURATED)
    return palette->map->saturated;

  const float step =
      (sc_picture_value (palette->picture, key) - palette->low) * palette->gain + 0.5F;
  const float above = step > 0 ? step : 0;
  return palette->table[(int32_t) (above < palette->last ? above : palette->last)];
}

/* A level is chosen so that a span has at most two cells; their first and last cover it. */
static void
paint_row (uint32_t *restrict to, int32_t count, const ScLevel *level, Span rows,
           const Span *columns, const Palette *palette)
{
  if (rows.begin == rows.end)
    {
      for (int32_t x = 0; x < count; x++)
        to[x] = SC_BACKDROP;
      return;
    }

  const int32_t *upper = level->keys + (size_t) rows.begin * level->width;
  const int32_t *lower = level->keys + (size_t) (rows.end - 1) * level->width;
  for (int32_t x = 0; x < count; x++)
    {
      const Span span = columns[x];

      if (span.begin == span.end)
        to[x] = SC_BACKDROP;
      else
        {
          const int32_t a = MAX (upper[span.begin], upper[span.end - 1]);
          const int32_t b = MAX (lower[span.begin], lower[span.end - 1]);

          to[x] = colour_of (palette, MAX (a, b));
        }
    }
}

typedef struct
{
  const ScPainter *painter;
  const ScLevel *level;
  const Span *columns, *rows;
  const Palette *palette;
  uint32_t depth;
} Job;

static void
tint_row (uint32_t *to, const Job *job, Span rows)
{
  const ScMask *covered = job->painter->scene->picture->covered;

  for (int32_t x = 0; covered != NULL && rows.begin < rows.end && x < job->painter->view.width; x++)
    if (job->columns[x].begin < job->columns[x].end
        && sc_mask_get (covered, job->columns[x].begin << job->depth, rows.begin << job->depth))
      to[x] = (to[x] >> 1 & 0x7f7f7f) + (SC_SHAPE_COLOUR >> 1 & 0x7f7f7f);
}

static void
paint_band (uint32_t index, void *data)
{
  const Job *job = data;
  const ScPainter *painter = job->painter;
  const Span *rows = job->rows;
  const int32_t top = (int32_t) index * BAND_ROWS;

  for (int32_t y = top; y < MIN (top + BAND_ROWS, painter->view.height); y++)
    {
      uint32_t *row = painter->pixels + (size_t) y * painter->stride;

      if (y > top && rows[y].begin == rows[y - 1].begin && rows[y].end == rows[y - 1].end)
        memcpy (row, row - painter->stride, (size_t) painter->view.width * sizeof *row);
      else
        {
          paint_row (row, painter->view.width, job->level, rows[y], job->columns, job->palette);
          tint_row (row, job, rows[y]);
        }
    }
}

void
sc_paint_image (const ScPainter *painter)
{
  const ScScene *scene = painter->scene;
  const ScViewport *view = &painter->view;
  const double last = (scene->scale == SC_SCALE_LINEAR ? SC_COLOUR_STEPS : CURVE_STEPS) - 1;
  Palette palette = { sc_scene_image (scene),
                      scene->colours,
                      (float) scene->contrast.low,
                      (float) (last / (scene->contrast.high - scene->contrast.low)),
                      (float) last,
                      { 0 } };
  uint32_t colours[SC_COLOUR_STEPS];
  uint32_t depth = 0;

  while (depth + 1 < sc_scene_image (scene)->n_levels && view->zoom * (2 << depth) <= 1)
    depth++;
  sc_colour_map_fill (scene->colours, colours);
  for (uint32_t i = 0; i <= last; i++)
    palette.table[i] =
        colours[lround (sc_scale_apply (scene->scale, i / last) * (SC_COLOUR_STEPS - 1))];

  const ScLevel *level = &sc_scene_image (scene)->levels[depth];
  g_autofree Span *columns = make_spans (view, false, 1U << depth, level->width);
  g_autofree Span *rows = make_spans (view, true, 1U << depth, level->height);
  sc_parallel_for ((uint32_t) (view->height + BAND_ROWS - 1) / BAND_ROWS, SC_ALL_THREADS,
                   paint_band, &(Job){ painter, level, columns, rows, &palette, depth });
}
