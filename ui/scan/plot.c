/* A scan as a plot or a heat map. Where a cell stands for several frames it shows the highest, and
 * a click goes to that one. */
#include "batch/digest.h"
#include "core/number.h"
#include "parts.h"
#include "scan/scan-parts.h"

#define PLOT_HEIGHT 72
#define MAP_HEIGHT 190
#define LEFT 52
#define TOP 5
#define AXIS 13
#define FLAG 3
#define WHEEL_FACTOR 1.5
#define LEAST_SHOWN 10
#define HIT_COLOUR 0x009e73U
#define MISS_COLOUR 0x9a9996U
#define DIFFER_COLOUR 0xd55e00U
#define FAILED_COLOUR 0xe01b24U
#define CURSOR_COLOUR 0x3584e4U
#define HEAT (&sc_colour_maps[2])

typedef struct
{
  ScView *view;
  GtkWidget *area;
  ScMetric metric;
  uint32_t first, shown; /* the frames that the plot is zoomed to; none for all */
  double pointer_x;

  /* As last drawn. */
  ScScanGrid grid;
  ScScanCell *cells;
  double cell_width, cell_height, highest;
} Plot;

static bool
is_map (const Plot *self)
{
  return sc_view_scan_look (self->view).grid_columns > 0;
}

static void
lay_out (Plot *self, ScScan *scan, int32_t width, int32_t height)
{
  const ScScanLook look = sc_view_scan_look (self->view);
  const uint32_t count = MAX (sc_source_count (sc_view_source (self->view)), 1);
  uint32_t room_x = (uint32_t) MAX (width - LEFT - 1, 1);
  const uint32_t room_y = (uint32_t) MAX (height - TOP - (is_map (self) ? 1 : AXIS), 1);
  ScScanGrid *grid = &self->grid;

  if (self->first + self->shown > count || is_map (self))
    self->first = self->shown = 0;
  *grid = (ScScanGrid){ .first = self->first,
                        .count = self->shown > 0 ? self->shown : count,
                        .snakes = look.grid_snakes };
  grid->columns = is_map (self) ? MIN (look.grid_columns, count) : grid->count;
  /* A map with more rows than there is room for keeps its shape. */
  if (sc_scan_grid_rows (grid) > room_y)
    room_x = (uint32_t) CLAMP ((uint64_t) grid->columns * room_y / sc_scan_grid_rows (grid),
                               MIN (LEFT, room_x), room_x);
  grid->width = MIN (grid->columns, room_x);
  grid->height = MIN (sc_scan_grid_rows (grid), room_y);
  self->cell_width = (double) room_x / grid->width;
  self->cell_height = (double) room_y / grid->height;
  if (is_map (self) && fmin (self->cell_width, self->cell_height) >= 2)
    self->cell_width = self->cell_height = floor (fmin (self->cell_width, self->cell_height));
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

  return (cairo_rectangle_t){ LEFT + left, TOP + top,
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

/* Solid up to the lowest of a cell's frames, and pale from there to the highest. */
static void
draw_bars (const Plot *self, cairo_t *cr)
{
  const double base = TOP + round (self->cell_height);
  const double scale = (self->cell_height - FLAG - 1) / (self->highest > 0 ? self->highest : 1);
  const double hit_line = round (base - sc_view_scan_look (self->view).hit_spots * scale);

  for (uint32_t i = 0; i < self->grid.width; i++)
    {
      const ScScanCell *cell = &self->cells[i];
      const cairo_rectangle_t box = box_of (self, i);
      const double width = box.width - (self->cell_width >= 4);

      if (cell->highest > 0)
        fill (cr, cell->has_hit ? HIT_COLOUR : MISS_COLOUR, 0.55,
              (cairo_rectangle_t){ box.x, base, width, -ceil (cell->highest * scale) });
      if (cell->lowest > 0)
        fill (cr, cell->has_hit ? HIT_COLOUR : MISS_COLOUR, 0.7,
              (cairo_rectangle_t){ box.x, base, width, -ceil (cell->lowest * scale) });
      if (cell->has_disagreement)
        fill (cr, DIFFER_COLOUR, 1, (cairo_rectangle_t){ box.x, TOP - 1, fmax (width, 2), FLAG });
      if (cell->has_failure)
        fill (cr, FAILED_COLOUR, 1, (cairo_rectangle_t){ box.x, base, fmax (width, 2), FLAG + 1 });
    }
  sc_use_plot_ink (self->area, cr, 0.5);
  cairo_rectangle (cr, LEFT, base, self->grid.width * self->cell_width, 1);
  for (int32_t x = 0; self->metric == SC_METRIC_SPOTS && hit_line >= TOP
                      && x < self->grid.width * self->cell_width;
       x += 6)
    cairo_rectangle (cr, LEFT + x, hit_line, 3, 1);
  cairo_fill (cr);
  sc_use_plot_ink (self->area, cr, 0.8);
  sc_plot_text (cr, sc_format_count (self->grid.first + 1).text, LEFT, base + AXIS - 1, 0);
  sc_plot_text (cr, sc_format_count (self->grid.first + self->grid.count).text,
                LEFT + self->grid.width * self->cell_width, base + AXIS - 1, 1);
}

static void
draw_map (const Plot *self, cairo_t *cr)
{
  const double height = round (self->grid.height * self->cell_height);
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
      if (cell->has_failure || cell->has_disagreement)
        fill (cr, cell->has_failure ? FAILED_COLOUR : HEAT->saturated, 1,
              (cairo_rectangle_t){ box.x, box.y, ceil (box.width / 3), ceil (box.height / 3) });
    }
  for (int32_t y = SC_PLOT_FONT + 2; y < height - SC_PLOT_FONT - 2; y++)
    fill (cr,
          table[(size_t) ((SC_COLOUR_STEPS - 1)
                          * (1 - (y - SC_PLOT_FONT - 2) / (height - 2 * SC_PLOT_FONT - 4)))],
          1, (cairo_rectangle_t){ LEFT - 16, TOP + y, 10, 1 });
}

static void
draw (G_GNUC_UNUSED GtkDrawingArea *area, cairo_t *cr, int width, int height, void *data)
{
  Plot *self = data;
  ScScan *scan = sc_scanner_scan (sc_view_scanner (self->view));
  const uint32_t index = sc_source_wanted_index (sc_view_source (self->view));

  self->cells = NULL;
  if (scan == NULL)
    return;
  lay_out (self, scan, width, height);
  (is_map (self) ? draw_map : draw_bars) (self, cr);

  const double top = sc_metric_height (self->metric, self->highest);
  ScNumberText label = sc_format_figure (self->highest > 0 ? top : NAN);

  if (top >= 1e6 && isfinite (top))
    g_snprintf (label.text, sizeof label.text, "%.2g", top);
  sc_use_plot_ink (self->area, cr, 0.8);
  sc_plot_text (cr, label.text, LEFT - 4, TOP + SC_PLOT_FONT, 1);
  sc_plot_text (cr, self->metric == SC_METRIC_RESOLUTION ? "∞" : "0", LEFT - 4,
                TOP + round (self->grid.height * self->cell_height), 1);
  if (self->metric >= sc_scan_n_metrics (scan))
    sc_plot_text (cr, _ ("This scan is of side A alone"), width / 2.0, height / 2.0, 0.5);
  if (index - self->grid.first >= self->grid.count)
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

  const double column = CLAMP (floor ((x - LEFT) / self->cell_width), 0, self->grid.width - 1);
  const double row = CLAMP (floor ((y - TOP) / self->cell_height), 0, self->grid.height - 1);

  return self->cells[(size_t) (row * self->grid.width + column)].frame;
}

static void
dragged (Plot *self, G_GNUC_UNUSED GdkEventSequence *sequence, GtkGesture *gesture)
{
  ScPoint at;

  if (gtk_gesture_get_point (gesture, NULL, &at.x, &at.y))
    sc_source_seek (sc_view_source (self->view), frame_at (self, at.x, at.y));
}

static void
pointer_moved (Plot *self, double x)
{
  self->pointer_x = x;
}

static gboolean
scrolled (Plot *self, G_GNUC_UNUSED double dx, double dy)
{
  const uint32_t count = sc_source_count (sc_view_source (self->view));

  if (self->cells == NULL || is_map (self) || count <= LEAST_SHOWN)
    return GDK_EVENT_PROPAGATE;

  const double share =
      CLAMP ((self->pointer_x - LEFT) / (self->grid.width * self->cell_width), 0, 1);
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
  ScScan *scan = sc_scanner_scan (sc_view_scanner (self->view));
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
  for (ScMetric metric = 0; record.state == SC_RECORD_DONE && metric <= SC_METRIC_SPOTS_B
                            && metric < sc_scan_n_metrics (scan);
       metric++)
    g_string_append_printf (text, "\n%s: %s", sc_metric_label (metric),
                            sc_format_figure (record.metrics[metric]).text);
  gtk_tooltip_set_text (tooltip, text->str);
  return TRUE;
}

static void
update (Plot *self)
{
  gtk_drawing_area_set_content_height (GTK_DRAWING_AREA (self->area),
                                       is_map (self) ? MAP_HEIGHT : PLOT_HEIGHT);
  gtk_widget_queue_draw (self->area);
}

void
sc_scan_plot_set_metric (GtkWidget *plot, ScMetric metric)
{
  Plot *self = sc_part_of (plot);

  self->metric = metric;
  update (self);
}

GtkWidget *
sc_scan_plot_new (ScView *view)
{
  GtkWidget *area = g_object_new (GTK_TYPE_DRAWING_AREA, "name", "scan-plot", "has-tooltip", TRUE,
                                  "accessible-role", GTK_ACCESSIBLE_ROLE_IMG, NULL);
  Plot *self = sc_part_state (area, sizeof *self);
  void *drag = sc_part_control (area, gtk_gesture_drag_new (), "begin", G_CALLBACK (dragged), self);

  *self = (Plot){ .view = view, .area = area };
  sc_describe (area, _ ("Plot of the scan"), NULL);
  gtk_drawing_area_set_draw_func (GTK_DRAWING_AREA (area), draw, self, NULL);
  g_signal_connect_swapped (drag, "update", G_CALLBACK (dragged), self);
  g_signal_connect_swapped (area, "query-tooltip", G_CALLBACK (describe_frame), self);
  sc_part_control (area, gtk_event_controller_motion_new (), "motion", G_CALLBACK (pointer_moved),
                   self);
  sc_part_control (area, gtk_event_controller_scroll_new (GTK_EVENT_CONTROLLER_SCROLL_VERTICAL),
                   "scroll", G_CALLBACK (scrolled), self);
  sc_part_watch (area, sc_view_scanner (view), "changed", G_CALLBACK (update), self);
  sc_part_watch (area, sc_view_source (view), "changed", G_CALLBACK (update), self);
  sc_part_watch (area, view, "notify", G_CALLBACK (update), self);
  update (self);
  return area;
}
