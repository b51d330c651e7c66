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

static inline uint32_t
tinted (uint32_t colour)
{
  return (colour >> 1 & 0x7f7f7f) + (SC_SHAPE_COLOUR >> 1 & 0x7f7f7f);
}

static void
tint_row (uint32_t *to, const Job *job, Span rows)
{
  const ScMask *covered = job->painter->scene->picture->covered;

  for (int32_t x = 0; covered != NULL && rows.begin < rows.end && x < job->painter->view.width; x++)
    if (job->columns[x].begin < job->columns[x].end
        && sc_mask_get (covered, job->columns[x].begin << job->depth, rows.begin << job->depth))
      to[x] = tinted (to[x]);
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

/* A panel is turned, so each screen pixel looks up its own cell. */
static void
paint_panel_row (const Job *job, uint32_t panel, int32_t y, uint32_t *row)
{
  const ScViewport *view = &job->painter->view;
  const ScRegion block = view->arrangement->detector->panels[panel].blocks[SC_SET_APART];
  const ScMask *covered = job->painter->scene->picture->covered;
  const ScPoint first = sc_panel_from_picture (
      view->arrangement, panel, sc_viewport_to_picture (view, (ScPoint){ 0.5, y + 0.5 }));
  const ScPoint second = sc_panel_from_picture (
      view->arrangement, panel, sc_viewport_to_picture (view, (ScPoint){ 1.5, y + 0.5 }));
  const ScPoint step = { second.x - first.x, second.y - first.y };
  const double ends[] = { (block.left - 0.5 - first.x) / step.x,
                          (block.right - 0.5 - first.x) / step.x,
                          (block.top - 0.5 - first.y) / step.y,
                          (block.bottom - 0.5 - first.y) / step.y };
  const double from =
      fmin (fmax (fmax (fmin (ends[0], ends[1]), fmin (ends[2], ends[3])) - 1, 0), view->width);
  const double to = fmin (fmin (fmax (ends[0], ends[1]), fmax (ends[2], ends[3])) + 1, view->width);

  for (int32_t x = (int32_t) from; x < to; x++)
    {
      const ScPoint at = { first.x + x * step.x, first.y + x * step.y };

      if (!sc_region_holds (block, at.x, at.y))
        continue;

      const uint32_t column = (uint32_t) (at.x + 0.5), line = (uint32_t) (at.y + 0.5);
      row[x] = colour_of (job->palette,
                          job->level->keys[(size_t) (line >> job->depth) * job->level->width
                                           + (column >> job->depth)]);
      if (covered != NULL && sc_mask_get (covered, column, line))
        row[x] = tinted (row[x]);
    }
}

static void
paint_band_of_panels (uint32_t index, void *data)
{
  const Job *job = data;
  const ScPainter *painter = job->painter;

  for (int32_t y = (int32_t) index * BAND_ROWS;
       y < MIN (((int32_t) index + 1) * BAND_ROWS, painter->view.height); y++)
    {
      uint32_t *row = painter->pixels + (size_t) y * painter->stride;

      for (int32_t x = 0; x < painter->view.width; x++)
        row[x] = SC_BACKDROP;
      for (uint32_t panel = 0; panel < painter->view.arrangement->detector->count; panel++)
        paint_panel_row (job, panel, y, row);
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

  /* Where a screen pixel shows one cell, no cell may be smaller than that. */
  while (depth + 1 < sc_scene_image (scene)->n_levels
         && (view->arrangement != NULL ? view->zoom * (1 << depth) < 1
                                       : view->zoom * (2 << depth) <= 1))
    depth++;
  sc_colour_map_fill (scene->colours, colours);
  for (uint32_t i = 0; i <= last; i++)
    palette.table[i] =
        colours[lround (sc_scale_apply (scene->scale, i / last) * (SC_COLOUR_STEPS - 1))];

  const ScLevel *level = &sc_scene_image (scene)->levels[depth];
  const bool is_flat = view->arrangement == NULL;
  g_autofree Span *columns = is_flat ? make_spans (view, false, 1U << depth, level->width) : NULL;
  g_autofree Span *rows = is_flat ? make_spans (view, true, 1U << depth, level->height) : NULL;
  sc_parallel_for ((uint32_t) (view->height + BAND_ROWS - 1) / BAND_ROWS, SC_ALL_THREADS,
                   is_flat ? paint_band : paint_band_of_panels,
                   &(Job){ painter, level, columns, rows, &palette, depth });
}
