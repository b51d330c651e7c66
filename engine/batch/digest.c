#include "batch/digest.h"

#define BATCH 1024

double
sc_metric_height (ScMetric metric, double value)
{
  return metric == SC_METRIC_RESOLUTION ? 1 / value : value;
}

uint32_t
sc_scan_grid_cell (const ScScanGrid *grid, uint32_t frame)
{
  const uint64_t row = (frame - grid->first) / grid->columns;
  const uint64_t along = (frame - grid->first) % grid->columns;
  const uint64_t column = grid->snakes && row % 2 == 1 ? grid->columns - 1 - along : along;

  return (uint32_t) (row * grid->height / sc_scan_grid_rows (grid) * grid->width
                     + column * grid->width / grid->columns);
}

ScScanCell *
sc_scan_digest (ScScan *scan, const ScScanGrid *grid, ScMetric metric, uint32_t hit_spots)
{
  ScScanCell *cells = g_new (ScScanCell, (size_t) grid->width * grid->height);

  for (size_t i = 0; i < (size_t) grid->width * grid->height; i++)
    cells[i] = (ScScanCell){ .lowest = NAN, .highest = NAN, .frame = UINT32_MAX };
  for (uint32_t first = grid->first; first < grid->first + grid->count; first += BATCH)
    {
      const uint32_t count = MIN (BATCH, grid->first + grid->count - first);
      double values[BATCH];
      double spots[BATCH];
      double differences[BATCH];
      uint8_t states[BATCH];

      sc_scan_read_metric (scan, metric, first, count, values);
      sc_scan_read_metric (scan, SC_METRIC_SPOTS, first, count, spots);
      sc_scan_read_metric (scan, SC_METRIC_DIFFERENCES, first, count, differences);
      sc_scan_read_states (scan, first, count, states);
      for (uint32_t i = 0; i < count; i++)
        {
          ScScanCell *cell = &cells[sc_scan_grid_cell (grid, first + i)];
          const double height = sc_metric_height (metric, values[i]);

          if (cell->frame == UINT32_MAX || (isfinite (height) && !(height <= cell->highest)))
            cell->frame = first + i;
          if (isfinite (height))
            {
              cell->lowest = fmin (cell->lowest, height);
              cell->highest = fmax (cell->highest, height);
            }
          cell->has_hit |= spots[i] >= hit_spots;
          cell->has_failure |= sc_record_has_failed (states[i]);
          cell->has_disagreement |= differences[i] > 0;
        }
    }
  return cells;
}
