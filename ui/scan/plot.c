/* A scan as a plot or a heat map. Where a cell stands for several frames it shows the highest, and
 * a click goes to that one. */
#include "widgets/plot.h"
#include "batch/digest.h"
#include "core/number.h"
#include "scan/scan.h"
#include "widgets/parts.h"

#define LEFT 44
#define TOP 18
#define AXIS 30
#define RIGHT 10
#define COLOUR_BAR 52
#define FLAG 3
#define WHEEL_FACTOR 1.5
#define LEAST_SHOWN 10
#define MISS_COLOUR 0x9a9996U
#define FAILED_COLOUR 0xe01b24U
#define CURSOR_COLOUR 0x3584e4U
#define HEAT (&sc_colour_maps[2])

typedef struct
{
  ScModels *models;
  GtkWidget *area;
  bool is_strip;
  uint32_t first, shown; /* the frames that the plot is zoomed to; none for all */
  double pointer_x;

  /* As last drawn. */
  ScMetric metric;
  cairo_rectangle_t box;
  ScScanGrid grid;
  ScScanCell *cells;
  double cell_width, cell_height, highest;
} Plot;

static bool
is_map (const Plot *self)
{
  return !self->is_strip && sc_playback_scan_look (self->models->playback).grid_columns > 0;
}

static void
lay_out (Plot *self, ScScan *scan, int32_t width, int32_t height)
{
  const ScScanLook look = sc_playback_scan_look (self->models->playback);
  const uint32_t count = MAX (sc_source_count (self->models->source), 1);
  const uint32_t room_x = (uint32_t) MAX (
      width - (self->is_strip ? 2 : LEFT + (is_map (self) ? COLOUR_BAR : RIGHT)), 1);
  const uint32_t room_y = (uint32_t) MAX (height - (self->is_strip ? 2 * FLAG : TOP + AXIS), 1);
  ScScanGrid *grid = &self->grid;

  self->metric = sc_playback_metric (self->models->playback);
  self->box =
      (cairo_rectangle_t){ self->is_strip ? 1 : LEFT, self->is_strip ? 1 : TOP, room_x, room_y };

  if (self->first + self->shown > count || is_map (self))
    self->first = self->shown = 0;
  *grid = (ScScanGrid){ .first = self->first,
                        .count = self->shown > 0 ? self->shown : count,
                        .snakes = look.grid_snakes };
  grid->columns = is_map (self) ? MIN (look.grid_columns, count) : grid->count;
  grid->width = MIN (grid->columns, room_x);
  grid->height = MIN (sc_scan_grid_rows (grid), room_y);
  self->cell_width = (double) room_x / grid->width;
  self->cell_height = (double) room_y / grid->height;
  self->cells = sc_scan_digest (scan, grid, self->metric, look.hit_spots);
  g_object_set_data_full (G_OBJECT (self->area), "sc-cells", self->cells, g_free);
  self->highest = 0;
  for (size_t i = 0; i < (size_t) grid->width * grid->height; i++)
    self->highest = fmax (self->highest, self->cells[i].highest);
}

static cairo_rectangle_t
box_of (const Plot *self, uint32_t cell)
{
  const uint32_t column = cell % self->grid.width;
  const uint32_t row = cell / self->grid.width;
  const double left = round (column * self->cell_width);
  const double top = round (row * self->cell_height);

  return (cairo_rectangle_t){ self->box.x + left, self->box.y + top,
                              round ((column + 1) * self->cell_width) - left,
                              round ((row + 1) * self->cell_height) - top };
}

static void
fill (cairo_t *cr, uint32_t colour, double alpha, cairo_rectangle_t box)
{
  sc_set_colour (cr, colour, alpha);
  cairo_rectangle (cr, box.x, box.y, box.width, box.height);
  cairo_fill (cr);
}

/* A trial's scan has its baseline as the second side. */
static ScScanCell *
digest_baseline (Plot *self, ScScan *scan)
{
  if (self->metric != SC_METRIC_SPOTS || !sc_scan_has_metric (scan, SC_METRIC_SPOTS_B)
      || sc_setup_view (self->models->setup) != SC_VIEW_TUNE)
    return NULL;

  ScScanCell *cells = sc_scan_digest (scan, &self->grid, SC_METRIC_SPOTS_B, 0);

  for (uint32_t i = 0; i < self->grid.width; i++)
    self->highest = fmax (self->highest, cells[i].highest);
  return cells;
}

static bool
marks_disagreement (const Plot *self, const ScScanCell *cell)
{
  return cell->has_disagreement && sc_setup_view (self->models->setup) == SC_VIEW_COMPARE;
}

/* Solid up to the lowest of a cell's frames, and pale from there to the highest. Returns the height
 * of its top. */
static double
draw_bars (Plot *self, ScScan *scan, cairo_t *cr)
{
  g_autofree ScScanCell *baseline = digest_baseline (self, scan);
  const double base = self->box.y + self->box.height;
  const double scale =
      fmax (self->box.height - FLAG - 1, 1) / (self->highest > 0 ? self->highest : 1);

  for (uint32_t i = 0; i < self->grid.width; i++)
    {
      const ScScanCell *cell = &self->cells[i];
      const cairo_rectangle_t box = box_of (self, i);
      const double width = box.width - (self->cell_width >= 4);
      const uint32_t colour = cell->has_hit ? SC_GREEN : MISS_COLOUR;

      if (!isnan (cell->highest))
        fill (cr, colour, 0.55,
              (cairo_rectangle_t){ box.x, base, width, -fmax (ceil (cell->highest * scale), 1) });
      if (cell->lowest > 0)
        fill (cr, colour, 0.7,
              (cairo_rectangle_t){ box.x, base, width, -ceil (cell->lowest * scale) });
      if (baseline != NULL && !isnan (baseline[i].highest))
        fill (cr, SC_BLUE, 1,
              (cairo_rectangle_t){ box.x, base - ceil (baseline[i].highest * scale) - 1, box.width,
                                   2 });
      if (marks_disagreement (self, cell))
        fill (cr, SC_ORANGE, 1,
              (cairo_rectangle_t){ box.x, self->box.y - 1, fmax (width, 2), FLAG });
      if (cell->has_failure)
        fill (cr, FAILED_COLOUR, 1, (cairo_rectangle_t){ box.x, base, fmax (width, 2), FLAG + 1 });
    }
  sc_set_colour (cr, SC_BLUE, 1);
  if (baseline != NULL && !self->is_strip)
    sc_plot_text (cr, _ ("Baseline"), self->box.x + self->box.width, SC_PLOT_FONT, 1);
  return self->box.height / scale;
}

static void
draw_colour_bar (const Plot *self, GtkWidget *area, cairo_t *cr, const uint32_t *table)
{
  const double left = self->box.x + self->box.width + 6;

  for (int32_t y = 0; y < self->box.height; y++)
    fill (cr, table[(size_t) ((SC_COLOUR_STEPS - 1) * (1 - y / self->box.height))], 1,
          (cairo_rectangle_t){ left, self->box.y + y, 8, 1 });
  sc_use_plot_ink (area, cr, 0.8);
  sc_plot_text (cr, sc_format_figure (sc_round_to_digits (self->highest, 3)).text, left + 11,
                self->box.y + SC_PLOT_FONT, 0);
  sc_plot_text (cr, "0", left + 11, self->box.y + self->box.height, 0);
}

static void
draw_centroid (const Plot *self, cairo_t *cr)
{
  const ScRanking *ranking = sc_playback_ranking (self->models->playback);

  if (isnan (ranking->column))
    return;
  cairo_move_to (
      cr, self->box.x + self->box.width * (ranking->column + 0.5) / self->grid.columns - 7,
      self->box.y + self->box.height * (ranking->row + 0.5) / sc_scan_grid_rows (&self->grid));
  cairo_rel_line_to (cr, 14, 0);
  cairo_rel_move_to (cr, -7, -7);
  cairo_rel_line_to (cr, 0, 14);
  sc_set_colour (cr, 0xffffff, 1);
  cairo_set_line_width (cr, 4);
  cairo_stroke_preserve (cr);
  sc_set_colour (cr, 0x000000, 1);
  cairo_set_line_width (cr, 2);
  cairo_stroke (cr);
}

static void
draw_map (const Plot *self, GtkWidget *area, cairo_t *cr)
{
  const uint32_t rows = sc_scan_grid_rows (&self->grid);
  const uint32_t step =
      (uint32_t) sc_round_step (fmax (2.0 * SC_PLOT_FONT * rows / self->box.height, 1));
  uint32_t table[SC_COLOUR_STEPS];

  sc_colour_map_fill (HEAT, table);
  for (uint32_t i = 0; i < self->grid.width * self->grid.height; i++)
    {
      const ScScanCell *cell = &self->cells[i];
      const cairo_rectangle_t box = box_of (self, i);
      const double share = self->highest > 0 ? fmax (cell->highest / self->highest, 0) : 0;

      if (cell->frame != UINT32_MAX)
        fill (cr,
              !isnan (cell->highest) ? table[(size_t) (share * (SC_COLOUR_STEPS - 1))]
                                     : MISS_COLOUR,
              isnan (cell->highest) ? 0.3 : 1, box);
      if (cell->has_failure || marks_disagreement (self, cell))
        fill (cr, cell->has_failure ? FAILED_COLOUR : HEAT->saturated, 1,
              (cairo_rectangle_t){ box.x, box.y, ceil (box.width / 3), ceil (box.height / 3) });
    }
  draw_centroid (self, cr);
  draw_colour_bar (self, area, cr, table);
  for (uint32_t row = step; row <= rows; row += step)
    sc_plot_text (cr, sc_format_count (row).text, self->box.x - 4,
                  self->box.y + self->box.height * (row - 0.5) / rows + 4, 1);
}

static const char *
height_title (const Plot *self)
{
  return self->metric == SC_METRIC_RESOLUTION ? _ ("1 / resolution (1/Å)")
                                              : sc_metric_label (self->metric);
}

static void
draw_axes (const Plot *self, GtkWidget *area, cairo_t *cr)
{
  const cairo_rectangle_t box = self->box;

  sc_use_plot_ink (area, cr, 0.8);
  sc_plot_draw_x_axis (cr, box, self->grid.first + 0.5, self->grid.first + self->grid.columns + 0.5,
                       1);
  sc_plot_text (cr, is_map (self) ? _ ("Column") : _ ("Frame"), box.x + box.width / 2,
                box.y + box.height + AXIS - 3, 0.5);
  sc_plot_text (cr, is_map (self) ? _ ("Row") : height_title (self), 2, SC_PLOT_FONT, 0);
  if (is_map (self))
    sc_plot_text (cr, height_title (self), box.x + box.width + COLOUR_BAR - 2, SC_PLOT_FONT, 1);
}

static void
draw (GtkDrawingArea *area, cairo_t *cr, int width, int height, void *data)
{
  Plot *self = data;
  ScScan *scan = sc_scanner_scan (sc_playback_scanner (self->models->playback));
  const uint32_t index = sc_source_wanted_index (self->models->source);

  self->cells = NULL;
  if (scan == NULL)
    return;
  lay_out (self, scan, width, height);
  if (is_map (self))
    draw_map (self, GTK_WIDGET (area), cr);
  else if (self->is_strip)
    draw_bars (self, scan, cr);
  else
    sc_plot_draw_y_axis (GTK_WIDGET (area), cr, self->box, 0, draw_bars (self, scan, cr));
  if (!self->is_strip)
    draw_axes (self, GTK_WIDGET (area), cr);
  sc_use_plot_ink (GTK_WIDGET (area), cr, 0.8);
  if (!sc_scan_has_metric (scan, self->metric))
    sc_plot_text (cr,
                  self->metric >= SC_METRIC_INDEXED ? _ ("This scan did not index")
                                                    : _ ("This scan is of side A alone"),
                  width / 2.0, height / 2.0, 0.5);
  if (area == NULL || index - self->grid.first >= self->grid.count)
    return;

  const cairo_rectangle_t box = box_of (self, sc_scan_grid_cell (&self->grid, index));

  sc_set_colour (cr, CURSOR_COLOUR, 1);
  cairo_rectangle (cr, box.x, box.y, box.width, box.height);
  cairo_stroke (cr);
}

static uint32_t
frame_at (const Plot *self, double x, double y)
{
  if (self->cells == NULL)
    return UINT32_MAX;

  const double column =
      CLAMP (floor ((x - self->box.x) / self->cell_width), 0, self->grid.width - 1);
  const double row =
      CLAMP (floor ((y - self->box.y) / self->cell_height), 0, self->grid.height - 1);

  return self->cells[(size_t) (row * self->grid.width + column)].frame;
}

static void
dragged (Plot *self, G_GNUC_UNUSED GdkEventSequence *sequence, GtkGesture *gesture)
{
  ScPoint at;

  if (gtk_gesture_get_point (gesture, NULL, &at.x, &at.y))
    sc_source_seek (self->models->source, frame_at (self, at.x, at.y));
}

static void
pointer_moved (Plot *self, double x)
{
  self->pointer_x = x;
}

static gboolean
scrolled (Plot *self, G_GNUC_UNUSED double dx, double dy)
{
  const uint32_t count = sc_source_count (self->models->source);

  if (self->cells == NULL || is_map (self) || count <= LEAST_SHOWN)
    return GDK_EVENT_PROPAGATE;

  const double share =
      CLAMP ((self->pointer_x - self->box.x) / (self->grid.width * self->cell_width), 0, 1);
  const double before = self->shown > 0 ? self->shown : count;
  const double shown = round (CLAMP (before * pow (WHEEL_FACTOR, dy), LEAST_SHOWN, count));

  self->first = (uint32_t) CLAMP (round (self->first + share * (before - shown)), 0, count - shown);
  self->shown = shown < count ? (uint32_t) shown : 0;
  gtk_widget_queue_draw (self->area);
  return GDK_EVENT_STOP;
}

static gboolean
describe_frame (Plot *self, int x, int y, G_GNUC_UNUSED gboolean keyboard, GtkTooltip *tooltip)
{
  ScScan *scan = sc_scanner_scan (sc_playback_scanner (self->models->playback));
  const uint32_t index = frame_at (self, x, y);

  if (scan == NULL || index == UINT32_MAX)
    return FALSE;

  const ScRecord record = sc_scan_get (scan, index);
  g_autofree char *failure = sc_scan_failure (scan, index);
  g_autoptr (GString) text = g_string_new (NULL);

  g_string_printf (text, _ ("Frame %s"), sc_format_count (index + 1).text);
  if (record.state != SC_RECORD_DONE)
    g_string_append_printf (text, "\n%s",
                            failure != NULL ? failure : sc_record_state_label (record.state));
  for (ScMetric metric = 0; record.state == SC_RECORD_DONE && metric < SC_N_METRICS; metric++)
    if (sc_metric_is_shown (metric) && sc_scan_has_metric (scan, metric))
      g_string_append_printf (text, "\n%s: %s", sc_metric_label (metric),
                              sc_format_figure (record.metrics[metric]).text);
  gtk_tooltip_set_text (tooltip, text->str);
  return TRUE;
}

static void
print (FILE *file, const void *data)
{
  const Plot *self = data;
  ScScan *scan = sc_scanner_scan (sc_playback_scanner (self->models->playback));
  ScScanGrid grid = self->grid;

  grid.width = grid.columns;
  grid.height = scan != NULL ? sc_scan_grid_rows (&grid) : 0;
  fprintf (file, "point,\"%s\",\"%s\",\"%s\"\n", _ ("Column"), _ ("Row"),
           sc_metric_label (self->metric));
  for (uint32_t frame = grid.first; scan != NULL && frame < grid.first + grid.count; frame++)
    {
      fprintf (file, "%u,%u,%u", frame + 1, sc_scan_grid_cell (&grid, frame) % grid.columns + 1,
               sc_scan_grid_cell (&grid, frame) / grid.columns + 1);
      sc_plot_print_cell (file, sc_scan_get (scan, frame).metrics[self->metric]);
      fputc ('\n', file);
    }
}

static GtkWidget *
area_new (ScModels *models, bool is_strip)
{
  GtkWidget *area =
      g_object_new (GTK_TYPE_DRAWING_AREA, "name", is_strip ? "scan-strip" : "scan-plot",
                    "content-height", is_strip ? 30 : 210, "vexpand", !is_strip, "has-tooltip",
                    TRUE, "accessible-role", GTK_ACCESSIBLE_ROLE_IMG, NULL);
  Plot *self = sc_part_state (area, sizeof *self);
  void *drag = sc_part_control (area, gtk_gesture_drag_new (), "begin", G_CALLBACK (dragged), self);

  *self = (Plot){ models, area, is_strip, .grid.columns = 1 };
  g_signal_connect_swapped (drag, "update", G_CALLBACK (dragged), self);
  g_signal_connect_swapped (area, "query-tooltip", G_CALLBACK (describe_frame), self);
  sc_part_control (area, gtk_event_controller_motion_new (), "motion", G_CALLBACK (pointer_moved),
                   self);
  sc_part_control (area, gtk_event_controller_scroll_new (GTK_EVENT_CONTROLLER_SCROLL_VERTICAL),
                   "scroll", G_CALLBACK (scrolled), self);
  sc_part_watch (area, models->playback, "changed", G_CALLBACK (gtk_widget_queue_draw), area);
  sc_part_watch (area, models->source, "changed", G_CALLBACK (gtk_widget_queue_draw), area);
  sc_part_watch (area, models->setup, "notify::view", G_CALLBACK (gtk_widget_queue_draw), area);
  return area;
}

GtkWidget *
sc_scan_strip_new (ScModels *models)
{
  GtkWidget *area = area_new (models, true);

  sc_describe (area, _ ("Plot of the scan"), NULL);
  gtk_drawing_area_set_draw_func (GTK_DRAWING_AREA (area), draw, sc_part_of (area), NULL);
  return area;
}

GtkWidget *
sc_scan_plot_new (ScModels *models)
{
  GtkWidget *area = area_new (models, false);

  return sc_plot_new (area, _ ("Plot of the scan"),
                      (ScPlotContent){ draw, print, sc_part_of (area) });
}
