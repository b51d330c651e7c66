#include "batch/ranking.h"

ScRanking *
sc_scan_rank (ScScan *scan, const ScScanGrid *grid, ScMetric metric, uint32_t hit_spots)
{
  ScRanking *self = g_atomic_rc_box_new0 (ScRanking);
  const ScScanGrid whole = { grid->first,  grid->count,   grid->columns,
                             grid->snakes, grid->columns, sc_scan_grid_rows (grid) };
  double weight = 0;

  for (uint32_t frame = grid->first; frame < grid->first + grid->count; frame++)
    {
      const ScRecord record = sc_scan_get (scan, frame);
      const uint32_t cell = sc_scan_grid_cell (&whole, frame);
      const ScRanked entry = { frame,
                               cell % grid->columns,
                               cell / grid->columns,
                               sc_metric_height (metric, record.metrics[metric]),
                               record.metrics[SC_METRIC_SPOTS],
                               record.metrics[SC_METRIC_RESOLUTION] };
      uint32_t place = self->count;

      if (entry.spots >= hit_spots)
        {
          weight += entry.spots;
          self->column += entry.spots * entry.column;
          self->row += entry.spots * entry.row;
        }
      if (!(entry.height > 0))
        continue;
      for (; place > 0 && self->best[place - 1].height < entry.height; place--)
        self->best[place] = self->best[place - 1];
      self->best[place] = entry;
      self->count = MIN (self->count + 1, SC_MOST_RANKED);
    }
  self->column /= weight;
  self->row /= weight;
  return self;
}

void
sc_ranking_unref (ScRanking *ranking)
{
  g_atomic_rc_box_release (ranking);
}
