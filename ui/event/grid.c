/* The φ–z grid, which is how seeding is partitioned, with each cell's work and differences. */
#include "core/number.h"
#include "event/event.h"
#include "widgets/parts.h"

#define LEFT 44
#define TOP 6
#define AXIS 16
#define MOST_ROWS 400
#define MOST_COLUMNS 100
#define WORK_COLOUR 0x0072b2U
#define DIFFER_COLOUR 0xd55e00U

typedef struct
{
  uint64_t points, middles, doublets, triplets, seeds, differences;
  const ScSeed *first; /* a difference, or else a seed */
} Cell;

typedef struct
{
  ScModels *models;
  GtkWidget *area, *summary;
  uint32_t rows, columns; /* each may stand for several bins */
} Page;

static const ScSeeding *
seeding_of (const Page *self)
{
  const ScEventScene scene = sc_models_event_scene (self->models);
  const ScSeeding *b = scene.seedings[SC_SIDE_B];

  return b != NULL && !b->side.engine->is_foreign ? b : scene.seedings[SC_SIDE_A];
}

static Cell *
cell_of (const Page *self, const ScSeedTask *task, Cell *cells, uint32_t point)
{
  const uint64_t cell = task->points[point].cell;

  /* One spare cell takes what lies outside the grid. */
  return cells
         + (cell == SC_NO_CELL ? (uint64_t) self->rows * self->columns
                               : cell / task->z_bins * self->rows / task->phi_bins * self->columns
                                     + cell % task->z_bins * self->columns / task->z_bins);
}

/* For g_free(); NULL without a result. */
static Cell *
count_cells (Page *self)
{
  const ScSeeding *seeding = seeding_of (self);
  const ScSeedComparison *comparison = sc_models_event_scene (self->models).comparison;

  if (seeding == NULL)
    return NULL;

  const ScSeedTask *task = &seeding->grid.task;

  self->rows = MIN (task->phi_bins, MOST_ROWS);
  self->columns = MIN (task->z_bins, MOST_COLUMNS);

  Cell *cells = g_new0 (Cell, self->rows * self->columns + 1);

  for (uint32_t i = 0; i < task->n_places; i++)
    cell_of (self, task, cells, task->indexes[i])->points++;
  for (uint32_t i = 0; i < task->n_middles; i++)
    {
      Cell *cell = cell_of (self, task, cells, task->middles[i]);

      cell->middles++;
      cell->doublets += seeding->work[i].bottoms + seeding->work[i].tops;
      cell->triplets += seeding->work[i].triplets;
    }
  for (uint32_t i = 0; i < seeding->n_seeds; i++)
    {
      Cell *cell = cell_of (self, task, cells, seeding->seeds[i].middle);

      cell->first = cell->seeds++ == 0 ? &seeding->seeds[i] : cell->first;
    }
  for (uint32_t i = 0; comparison != NULL && i < comparison->n_differences; i++)
    {
      Cell *cell = cell_of (self, task, cells, comparison->differences[i].seed.middle);

      cell->first = cell->differences++ == 0 ? &comparison->differences[i].seed : cell->first;
    }
  return cells;
}

static cairo_rectangle_t
box_of (const Page *self, uint32_t cell)
{
  const double width = (gtk_widget_get_width (self->area) - LEFT - 1.0) / self->columns;
  const double height = (gtk_widget_get_height (self->area) - TOP - AXIS) / (double) self->rows;
  const uint32_t row = self->rows - 1 - cell / self->columns;

  return (cairo_rectangle_t){ LEFT + width * (cell % self->columns), TOP + height * row, width,
                              height };
}

static void
draw (GtkDrawingArea *area, cairo_t *cr, int width, int height, void *data)
{
  Page *self = data;
  g_autofree Cell *cells = count_cells (self);
  const ScSeed *selected = sc_models_event_scene (self->models).selected;
  Cell most = { .doublets = 1, .differences = 1 };

  if (cells == NULL)
    return;
  for (uint32_t i = 0; i < self->rows * self->columns; i++)
    {
      most.doublets = MAX (most.doublets, cells[i].doublets);
      most.differences = MAX (most.differences, cells[i].differences);
    }
  for (uint32_t i = 0; i < self->rows * self->columns; i++)
    {
      const cairo_rectangle_t box = box_of (self, i);
      const double gap = box.height > 4;

      sc_set_colour (cr, WORK_COLOUR,
                     0.06 + 0.6 * (double) cells[i].doublets / (double) most.doublets);
      cairo_rectangle (cr, box.x, box.y, box.width - 1, box.height - gap);
      cairo_fill (cr);
      sc_set_colour (cr, DIFFER_COLOUR, 1);
      cairo_rectangle (
          cr, box.x, box.y + box.height / 5,
          ceil ((box.width - 1) * (double) cells[i].differences / (double) most.differences),
          0.6 * box.height - gap);
      cairo_fill (cr);
    }

  const ScSeeding *seeding = seeding_of (self);
  const size_t chosen =
      selected != NULL
          ? (size_t) (cell_of (self, &seeding->grid.task, cells, selected->middle) - cells)
          : SIZE_MAX;

  sc_use_plot_ink (GTK_WIDGET (area), cr, 0.9);
  if (chosen < (size_t) self->rows * self->columns)
    {
      const cairo_rectangle_t box = box_of (self, (uint32_t) chosen);

      cairo_rectangle (cr, box.x, box.y, box.width, box.height);
      cairo_stroke (cr);
    }
  sc_plot_text (cr, "φ = π", LEFT - 4, TOP + SC_PLOT_FONT, 1);
  sc_plot_text (cr, "0", LEFT - 4, (height - AXIS + TOP + SC_PLOT_FONT) / 2.0, 1);
  sc_plot_text (cr, "−π", LEFT - 4, height - AXIS, 1);
  sc_plot_text (cr, sc_format_figure (sc_settings_get (&seeding->side.settings, "z_min")).text,
                LEFT, height - 3, 0);
  sc_plot_text (cr, "z (mm)", (width + LEFT) / 2.0, height - 3, 0.5);
  sc_plot_text (cr, sc_format_figure (sc_settings_get (&seeding->side.settings, "z_max")).text,
                width - 1, height - 3, 1);
}

static bool
cell_at (Page *self, double x, double y, Cell *cell)
{
  g_autofree Cell *cells = count_cells (self);

  for (uint32_t i = 0; cells != NULL && i < self->rows * self->columns; i++)
    {
      const cairo_rectangle_t box = box_of (self, i);

      if (x >= box.x && y >= box.y && x < box.x + box.width && y < box.y + box.height)
        {
          *cell = cells[i];
          return true;
        }
    }
  return false;
}

static gboolean
describe_cell (Page *self, int x, int y, G_GNUC_UNUSED gboolean keyboard, GtkTooltip *tooltip)
{
  Cell cell;

  if (!cell_at (self, x, y, &cell))
    return FALSE;

  g_autofree char *text = g_strdup_printf (
      _ ("Points: %s\nMiddles: %s\nDoublets: %s\nTriplets: %s\nSeeds: %s\nDifferences: %s"),
      sc_format_count ((double) cell.points).text, sc_format_count ((double) cell.middles).text,
      sc_format_count ((double) cell.doublets).text, sc_format_count ((double) cell.triplets).text,
      sc_format_count ((double) cell.seeds).text, sc_format_count ((double) cell.differences).text);

  gtk_tooltip_set_text (tooltip, text);
  return TRUE;
}

static void
clicked (Page *self, G_GNUC_UNUSED int presses, double x, double y)
{
  Cell cell;

  if (cell_at (self, x, y, &cell))
    sc_selection_select_seed (self->models->selection, cell.first);
}

static void
update (Page *self)
{
  const ScSeeding *seeding = seeding_of (self);

  gtk_widget_queue_draw (self->area);
  if (seeding == NULL)
    return;

  const ScSeedTask *task = &seeding->grid.task;
  g_autofree char *text =
      g_strdup_printf (_ ("%u × %u cells hold %s points, of which %s are middles. They make %s "
                          "doublets and %s triplets.\nDarker cells have more doublets. Orange bars "
                          "count differences; click a cell for its first."),
                       task->phi_bins, task->z_bins, sc_format_count (task->n_places).text,
                       sc_format_count (task->n_middles).text,
                       sc_format_count ((double) (seeding->bottoms + seeding->tops)).text,
                       sc_format_count ((double) seeding->triplets).text);

  sc_label_update (self->summary, text);
}

GtkWidget *
sc_grid_page_new (ScModels *models)
{
  GtkWidget *area =
      g_object_new (GTK_TYPE_DRAWING_AREA, "name", "grid", "vexpand", TRUE, "has-tooltip", TRUE,
                    "accessible-role", GTK_ACCESSIBLE_ROLE_IMG, NULL);
  GtkWidget *summary = sc_paragraph_new ("grid-summary");
  GtkWidget *page = sc_box_new (GTK_ORIENTATION_VERTICAL, 6, summary, area, NULL);
  Page *self = sc_part_state (page, sizeof *self);

  *self = (Page){ .models = models, .area = area, .summary = summary };
  gtk_widget_add_css_class (page, "report");
  sc_describe (area, _ ("The φ–z grid, with its work and differences"), NULL);
  gtk_drawing_area_set_draw_func (GTK_DRAWING_AREA (area), draw, self, NULL);
  g_signal_connect_swapped (area, "query-tooltip", G_CALLBACK (describe_cell), self);
  sc_part_control (area, gtk_gesture_click_new (), "pressed", G_CALLBACK (clicked), self);
  sc_part_watch (page, models, "changed", G_CALLBACK (update), self);
  return page;
}
