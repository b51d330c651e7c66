/* The GPU's partition: bands over the image, and a gutter of counts beside it. */
#include "core/number.h"
#include "render/scene.h"

/* Closer lines and bands than this would only hide the image. */
#define MIN_PITCH 5

#define GUTTER_HEADER 34
#define GUTTER_NUMBERS 26
#define GUTTER_FONT 10

static double
view_y (const ScViewport *view, int32_t row)
{
  const double y = ceil (sc_viewport_to_view (view, (ScPoint){ 0, row - 0.5 }).y - 0.5);

  return CLAMP (y, -GUTTER_HEADER, view->height + GUTTER_HEADER);
}

static double
view_x (const ScViewport *view, uint32_t column)
{
  const double x = ceil (sc_viewport_to_view (view, (ScPoint){ column - 0.5, 0 }).x - 0.5);

  return CLAMP (x, -8, view->width + 8);
}

/* The rows of a wave that are shaded as each stage. Priming decides none, so it gets the rows that
 * it reads, as far as they aren't the drain's. */
static ScRows
shaded_rows (const ScWave *wave, ScStage stage)
{
  const ScRows main = wave->decides[SC_STAGE_MAIN];
  const int32_t primed = wave->reads[SC_STAGE_PRIMING].end;

  if (stage == SC_STAGE_DRAIN)
    return wave->decides[stage];
  return stage == SC_STAGE_PRIMING ? sc_rows_clipped (main.begin, primed, main.begin, main.end)
                                   : sc_rows_clipped (primed, main.end, main.begin, main.end);
}

static void
shade_wave (cairo_t *cr, const ScViewport *view, const ScWave *wave, double left, double right,
            double alpha)
{
  for (ScStage stage = SC_STAGE_PRIMING; stage < SC_N_STAGES; stage++)
    {
      const ScRows rows = shaded_rows (wave, stage);

      sc_set_colour (cr, sc_stage_colour (stage), stage == SC_STAGE_MAIN ? 0.45 * alpha : alpha);
      cairo_rectangle (cr, left, view_y (view, rows.begin), right - left,
                       view_y (view, rows.end) - view_y (view, rows.begin));
      cairo_fill (cr);
    }
}

void
sc_paint_waves (const ScPainter *painter)
{
  const ScResult *result = sc_scene_wave_result (painter->scene);
  const ScViewport *view = &painter->view;
  cairo_t *cr = painter->cr;

  if (!(painter->scene->layers & SC_LAYER_WAVES) || result == NULL)
    return;

  const ScPartition partition = result->partition;
  const ScRegion region = sc_viewport_visible (view, partition.width, partition.height);
  const uint32_t rows = sc_partition_rows (partition);
  const double pitch = rows * view->zoom / painter->scale;
  const uint32_t ink = painter->scene->colours->is_light ? 0x40407a : 0xc8c8ff;
  const double left = view_x (view, 0);
  const double right = view_x (view, partition.width);
  const double top = view_y (view, 0);

  for (uint32_t index = region.top / rows; pitch >= MIN_PITCH && index * rows < region.bottom;
       index++)
    {
      const ScWave wave = sc_partition_wave (partition, index);

      shade_wave (cr, view, &wave, left, right, fmin (0.05 + pitch / 500, 0.12));
      sc_set_colour (cr, ink, fmin (pitch / 100, 0.5));
      cairo_rectangle (cr, left, view_y (view, wave.owns.begin), right - left, painter->scale);
      cairo_fill (cr);
    }
  sc_set_colour (cr, ink, fmin (0.15 + view->zoom / 10, 0.5));
  for (uint32_t x = partition.block; x > 0 && x < partition.width; x += partition.block)
    cairo_rectangle (cr, view_x (view, x), top, painter->scale,
                     view_y (view, (int32_t) partition.height) - top);
  cairo_fill (cr);
}

static void
fill_rows (const ScPainter *painter, ScRows rows, uint32_t colour, double alpha)
{
  const double top = view_y (&painter->view, rows.begin);

  if (rows.begin < 0 || rows.end <= rows.begin)
    return;
  sc_set_colour (painter->cr, colour, alpha);
  cairo_rectangle (painter->cr, 0, top, painter->view.width,
                   fmax (view_y (&painter->view, rows.end) - top, 2.0 * painter->scale));
  cairo_fill (painter->cr);
}

void
sc_paint_wave_focus (const ScPainter *painter)
{
  const ScResult *result = sc_scene_wave_result (painter->scene);
  const ScWaveFocus focus = painter->scene->focus;

  if (!focus.on || result == NULL || focus.wave >= sc_partition_busy_waves (result->partition))
    return;

  const ScWave wave = sc_partition_wave (result->partition, focus.wave);
  const ScWaveStep step =
      sc_wave_step (&wave, result->partition.halo, MIN (focus.step, sc_wave_steps (&wave) - 1));
  const ScRows read = { wave.reads[SC_STAGE_PRIMING].begin, wave.reads[SC_STAGE_DRAIN].end };
  fill_rows (painter, (ScRows){ 0, read.begin }, SC_BACKDROP, 0.55);
  fill_rows (painter, (ScRows){ read.end, (int32_t) result->partition.height }, SC_BACKDROP, 0.55);
  fill_rows (painter, (ScRows){ read.begin, wave.owns.begin }, sc_stage_colour (SC_STAGE_PRIMING),
             0.35);
  fill_rows (painter, (ScRows){ wave.owns.end, read.end }, sc_stage_colour (SC_STAGE_DRAIN), 0.35);
  fill_rows (painter, (ScRows){ step.reads, step.reads + 1 }, SC_READ_FRONT_COLOUR, 1);
  fill_rows (painter, (ScRows){ step.decides, step.decides + 1 }, SC_WRITE_ROW_COLOUR, 1);
}

typedef struct
{
  const char *title;
  uint32_t colour;
  double left, width;
  uint32_t *counts; /* for each wave */
  uint32_t most;
} Column;

static void
count_waves (Column *column, const ScMask *mask, ScPartition partition)
{
  column->counts = g_new0 (uint32_t, partition.waves);
  for (uint32_t index = 0; mask != NULL && index < partition.waves; index++)
    {
      const ScRows rows = sc_partition_wave (partition, index).owns;

      column->counts[index] = sc_mask_count_rows (mask, (uint32_t) rows.begin, (uint32_t) rows.end);
      column->most = MAX (column->most, column->counts[index]);
    }
}

static void
draw_text (cairo_t *cr, const char *text, double x, double middle)
{
  sc_set_colour (cr, 0xffffff, 0.9);
  sc_draw_text (cr, text, x, round (middle + 0.36 * GUTTER_FONT), (ScFont){ .size = GUTTER_FONT });
}

static void
draw_bar (cairo_t *cr, const Column *column, uint32_t index, double top, double bottom)
{
  const uint32_t count = column->counts[index];
  const double height = CLAMP (bottom - top - 1, 1, 18);
  const double middle = round ((top + bottom - height) / 2) + height / 2;

  if (count == 0)
    return;
  sc_set_colour (cr, column->colour, 1);
  cairo_rectangle (cr, column->left, middle - height / 2,
                   ceil (1 + (column->width - 1) * count / column->most), height);
  cairo_fill (cr);
  if (height > GUTTER_FONT)
    draw_text (cr, sc_format_count (count).text, column->left + 2, middle);
}

void
sc_paint_gutter (const ScScene *scene, const ScViewport *beside, cairo_t *cr, double width,
                 double heading)
{
  const ScResult *result = sc_scene_wave_result (scene);

  if (result == NULL)
    return;

  const ScPartition partition = result->partition;
  const double column_width = (width - GUTTER_NUMBERS - 14) / 2;
  /* Translators: these two head narrow columns, of a wave's strong and differing pixels. */
  Column strong = { _ ("strong"), 0x5c6b7a, GUTTER_NUMBERS + 8, column_width, NULL, 0 };
  Column differing = { _ ("differ"), 0xd55e00, GUTTER_NUMBERS + 11 + column_width,
                       column_width, NULL,     0 };
  double next_label = heading + SC_GUTTER_HEADING;
  ScViewport own = *beside;
  const ScViewport *view = &own;

  /* An assembled picture has no rows to go by, so all waves share the height. */
  own.arrangement = sc_scene_arrangement (scene);
  if (sc_is_assembled (own.arrangement))
    own = (ScViewport){ .zoom = fmax (own.height - 2 * next_label, 1) / partition.height,
                        .centre = { 0, partition.height / 2.0 },
                        .width = own.width,
                        .height = own.height };

  count_waves (&strong, result->strong, partition);
  count_waves (&differing, scene->comparison != NULL ? scene->comparison->differing : NULL,
               partition);
  for (uint32_t index = 0; index < sc_partition_busy_waves (partition); index++)
    {
      const ScWave wave = sc_partition_wave (partition, index);
      const double top = fmax (view_y (view, wave.owns.begin), heading + SC_GUTTER_HEADING);
      const double bottom = fmin (view_y (view, wave.owns.end), view->height);

      if (bottom < top || bottom == 0)
        continue;
      shade_wave (cr, view, &wave, 1, 6, 1);
      draw_bar (cr, &strong, index, top, bottom);
      draw_bar (cr, &differing, index, top, bottom);
      if ((top + bottom) / 2 >= next_label)
        {
          draw_text (cr, sc_format_exact (index).text, 8, (top + bottom) / 2);
          next_label = (top + bottom) / 2 + GUTTER_FONT + 3;
        }
    }
  sc_set_colour (cr, SC_BACKDROP, 0.85);
  cairo_rectangle (cr, 0, heading, width, SC_GUTTER_HEADING);
  cairo_fill (cr);
  draw_text (cr, _ ("wave"), 2, heading + 7);
  draw_text (cr, strong.title, strong.left, heading + 7);
  draw_text (cr, differing.title, differing.left, heading + 7);
  g_free (strong.counts);
  g_free (differing.counts);
}
