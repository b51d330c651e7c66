#include "algorithms/track/triplets.h"
#include "core/number.h"
#include "core/parallel.h"

#define MAX_PHI_BINS 10000
#define MAX_CELLS 4000000
#define MOST_NEIGHBOURS 2e9
#define POINTS_A_TASK 1024

typedef struct
{
  const ScEvent *event;
  const ScSeedGrid *grid;
  ScGridPoint *points;
  double beam_x, beam_y, z_min, z_max, r_limit;
} Placing;

static uint32_t
bin_of (double value, double from, double to, uint32_t bins)
{
  const double bin = floor ((value - from) / ((to - from) / bins));

  return bin > 0 ? (uint32_t) MIN (bin, bins - 1) : 0;
}

static void
place_points (uint32_t number, void *data)
{
  const Placing *self = data;
  const ScSeedTask *task = &self->grid->task;

  for (uint32_t i = number * POINTS_A_TASK; i < MIN ((number + 1) * POINTS_A_TASK, task->n_points);
       i++)
    {
      const ScSpacePoint *point = &self->event->points[i];
      const float x = (float) (point->x - self->beam_x);
      const float y = (float) (point->y - self->beam_y);
      const float r = (float) sqrt ((double) x * x + (double) y * y);

      self->points[i] = (ScGridPoint){ x, y, point->z, r, point->var_r, point->var_z, SC_NO_CELL };
      if (point->z < self->z_min || point->z > self->z_max || !(r < self->r_limit)
          || (self->grid->numbers != NULL && self->grid->numbers[i] == UINT32_MAX))
        continue;

      /* Rounding may take it just past ±π, and so round. */
      const double phi = (float) atan2 ((double) y, (double) x);

      self->points[i].cell = bin_of (phi >= G_PI   ? phi - 2 * G_PI
                                     : phi < -G_PI ? phi + 2 * G_PI
                                                   : phi,
                                     -G_PI, G_PI, task->phi_bins)
                                 * task->z_bins
                             + bin_of (point->z, self->z_min, self->z_max, task->z_bins);
    }
}

static bool
choose_bins (ScSeedTask *task, const ScSettings *settings, GError **error)
{
  const double diameter = 2 * sc_settings_get (settings, "min_pt") / sc_momentum_a_mm (settings);
  const double r_max = sc_settings_get (settings, "r_max");
  const double gap = sc_settings_get (settings, "delta_r_max");
  const double turn = asin (fmin (r_max / diameter, 1)) - asin (fmax (0, r_max - gap) / diameter);
  const double phi_bins = fmin (MAX_PHI_BINS, ceil (2 * G_PI / turn));
  const double z_bins =
      fmax (1, floor ((sc_settings_get (settings, "z_max") - sc_settings_get (settings, "z_min"))
                      / (sc_settings_get (settings, "cot_theta_max") * gap)));

  if (phi_bins * z_bins > MAX_CELLS)
    return sc_fail (error, SC_ERROR_TOO_LARGE,
                    _ ("these settings give a grid of %.0f × %.0f cells, and the limit is %s"),
                    phi_bins, z_bins, sc_format_count (MAX_CELLS).text);
  task->phi_bins = (uint32_t) phi_bins;
  task->z_bins = (uint32_t) z_bins;
  return true;
}

static void
sort_into_cells (ScSeedTask *task)
{
  const uint32_t cells = task->phi_bins * task->z_bins;
  uint32_t *starts = g_new0 (uint32_t, cells + 2);

  for (uint32_t i = 0; i < task->n_points; i++)
    if (task->points[i].cell != SC_NO_CELL)
      starts[task->points[i].cell + 2]++;
  for (uint32_t cell = 0; cell < cells; cell++)
    starts[cell + 2] += starts[cell + 1];
  task->n_places = starts[cells + 1];

  float *r = g_new (float, task->n_places + 1);
  float *z = g_new (float, task->n_places + 1);
  uint32_t *indexes = g_new (uint32_t, task->n_places + 1);

  for (uint32_t i = 0; i < task->n_points; i++)
    if (task->points[i].cell != SC_NO_CELL)
      {
        const uint32_t place = starts[task->points[i].cell + 1]++;

        r[place] = task->points[i].r;
        z[place] = task->points[i].z;
        indexes[place] = i;
      }
  task->r = r;
  task->z = z;
  task->indexes = indexes;
  task->starts = starts;
}

/* Returns how many neighbours they have in all. */
static double
list_middles (ScSeedTask *task, const ScSettings *settings)
{
  const float least = (float) sc_settings_get (settings, "middle_r_min");
  const float most = (float) sc_settings_get (settings, "middle_r_max");
  const uint32_t cells = (uint32_t) fmin (sc_settings_get (settings, "max_cells"), SC_NO_CELL);
  uint32_t *middles = g_new0 (uint32_t, task->n_places + 1);
  double neighbours = 0;

  for (uint32_t i = 0; i < task->n_points; i++)
    {
      middles[task->n_middles] = i;
      task->n_middles += (uint32_t) ((task->points[i].cell < cells) & (task->points[i].r >= least)
                                     & (task->points[i].r <= most));
    }
  for (uint32_t i = 0; i < 3 * task->n_middles; i++)
    {
      const ScPlaces places = sc_neighbours (task, task->points[middles[i / 3]].cell, i % 3);

      neighbours += places.end - places.begin;
    }
  task->middles = middles;
  return neighbours;
}

bool
sc_seed_grid_init (ScSeedGrid *grid, const ScEvent *event, const ScSettings *settings,
                   uint32_t threads, GError **error)
{
  ScSeedTask *task = &grid->task;
  Placing placing = { event,
                      grid,
                      g_new (ScGridPoint, event->count + 1),
                      sc_settings_get (settings, "beam_x"),
                      sc_settings_get (settings, "beam_y"),
                      sc_settings_get (settings, "z_min"),
                      sc_settings_get (settings, "z_max"),
                      0 };

  *grid = (ScSeedGrid){ .task = { .points = placing.points, .n_points = event->count },
                        .n_kept = event->count };
  if (!choose_bins (task, settings, error))
    return false;
  if (sc_settings_get (settings, "drop_duplicates") != 0)
    grid->numbers = sc_event_number_distinct (event, &grid->n_kept);
  placing.r_limit =
      floor (sc_settings_get (settings, "r_max") + hypot (placing.beam_x, placing.beam_y));
  sc_parallel_for ((event->count + POINTS_A_TASK - 1) / POINTS_A_TASK, threads, place_points,
                   &placing);
  sort_into_cells (task);

  const double neighbours = list_middles (task, settings);

  task->cuts = sc_seed_cuts (settings, task->n_middles);
  return neighbours <= MOST_NEIGHBOURS
         || sc_fail (error, SC_ERROR_TOO_LARGE,
                     _ ("too much work: the middle points have %s neighbours in all, and the limit "
                        "is %s; raise min_pt, or try drop_duplicates or max_cells"),
                     sc_format_count (neighbours).text, sc_format_count (MOST_NEIGHBOURS).text);
}

void
sc_seed_grid_clear (ScSeedGrid *grid)
{
  const ScSeedTask *task = &grid->task;
  const void *const arrays[] = { task->points, task->r,       task->z,      task->indexes,
                                 task->starts, task->middles, grid->numbers };

  for (size_t i = 0; i < G_N_ELEMENTS (arrays); i++)
    g_free ((void *) arrays[i]);
}
