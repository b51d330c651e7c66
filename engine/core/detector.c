#include "core/detector.h"

#include "core/arrangement.h"
#include "core/frame.h"

#define NO_OWNER UINT16_MAX

/* How many of some rising edges lie at or before a place. */
static uint32_t
count_up_to (const uint32_t *edges, uint32_t count, double place)
{
  uint32_t low = 0;

  while (low < count)
    /* NOLINTNEXTLINE(bugprone-integer-division): it is an index. */
    if (edges[(low + count) / 2] <= place)
      low = (low + count) / 2 + 1;
    else
      count = (low + count) / 2;
  return low;
}

static void
add_edge (uint32_t *edges, uint32_t *count, uint32_t edge)
{
  const uint32_t at = count_up_to (edges, *count, edge);

  if (at > 0 && edges[at - 1] == edge)
    return;
  memmove (edges + at + 1, edges + at, ((*count)++ - at) * sizeof *edges);
  edges[at] = edge;
}

/* A cell between panels takes its neighbour's owner. */
static void
share_out_gaps (ScPanelGrid *grid)
{
  const size_t count = (size_t) grid->n_columns * grid->n_rows;
  uint16_t *owners = grid->owners;

  for (size_t i = 0; i < count; i++)
    if (owners[i] == NO_OWNER && i % grid->n_columns > 0)
      owners[i] = owners[i - 1];
  for (size_t i = grid->n_columns; i < count; i++)
    if (owners[i] == NO_OWNER)
      owners[i] = owners[i - grid->n_columns];
  for (size_t i = count - 1; i-- > 0;)
    if (owners[i] == NO_OWNER)
      owners[i] = owners[i + 1];
}

static void
fill_grid (ScPanelGrid *grid, const ScPanel *panels, uint32_t count, ScLayout layout)
{
  grid->lefts = g_new (uint32_t, count);
  grid->tops = g_new (uint32_t, count);
  for (uint32_t i = 0; i < count; i++)
    {
      add_edge (grid->lefts, &grid->n_columns, panels[i].blocks[layout].left);
      add_edge (grid->tops, &grid->n_rows, panels[i].blocks[layout].top);
    }
  grid->owners = g_new (uint16_t, (size_t) grid->n_columns * grid->n_rows);
  memset (grid->owners, 0xff, (size_t) grid->n_columns * grid->n_rows * sizeof *grid->owners);
  for (uint32_t i = 0; i < count; i++)
    {
      const ScRegion block = panels[i].blocks[layout];

      for (uint32_t row = count_up_to (grid->tops, grid->n_rows, block.top) - 1;
           row < grid->n_rows && grid->tops[row] < block.bottom; row++)
        for (uint32_t column = count_up_to (grid->lefts, grid->n_columns, block.left) - 1;
             column < grid->n_columns && grid->lefts[column] < block.right; column++)
          grid->owners[row * grid->n_columns + column] = (uint16_t) i;
    }
  share_out_gaps (grid);
}

/* Each distinct left or top edge adds a gutter before it, which keeps the panels in their order. */
static void
set_apart (ScDetector *detector, ScPanel *panels)
{
  const ScPanelGrid *stored = &detector->grids[SC_AS_STORED];
  ScPanelGrid *apart = &detector->grids[SC_SET_APART];

  for (ScPanel *panel = panels; panel < panels + detector->count; panel++)
    {
      const ScRegion block = panel->blocks[SC_AS_STORED];
      const uint32_t dx =
          SC_GUTTER * (count_up_to (stored->lefts, stored->n_columns, block.left) - 1);
      const uint32_t dy = SC_GUTTER * (count_up_to (stored->tops, stored->n_rows, block.top) - 1);

      panel->blocks[SC_SET_APART] =
          (ScRegion){ block.left + dx, block.right + dx, block.top + dy, block.bottom + dy };
      apart->width = MAX (apart->width, block.right + dx);
      apart->height = MAX (apart->height, block.bottom + dy);
    }
  fill_grid (apart, panels, detector->count, SC_SET_APART);
}

static char *
name_of (const char *const *names, uint32_t index)
{
  return names != NULL ? g_strndup (names[index], 60) : g_strdup_printf ("%u", index);
}

static bool
check_panel (const ScPanel *panels, const char *const *names, uint32_t index, uint32_t width,
             uint32_t height, GError **error)
{
  const ScPanel *panel = &panels[index];
  const ScRegion block = panel->blocks[SC_AS_STORED];
  const double area = sc_vector_length (sc_vector_cross (panel->fast, panel->slow));
  g_autofree char *name = name_of (names, index);

  if (block.left >= block.right || block.top >= block.bottom || block.right > width
      || block.bottom > height)
    return sc_fail (error, SC_ERROR_CORRUPT,
                    _ ("panel %s, from pixel %u,%u up to %u,%u, does not fit the frame of %u × %u"),
                    name, block.left, block.top, block.right, block.bottom, width, height);
  if (!(area > 0) || !isfinite (area + sc_vector_length (panel->corner)))
    return sc_fail (error, SC_ERROR_CORRUPT, _ ("the axes of panel %s do not span a plane"), name);
  for (uint32_t i = 0; i < index; i++)
    {
      const ScRegion other = panels[i].blocks[SC_AS_STORED];

      if (other.left >= block.right || block.left >= other.right || other.top >= block.bottom
          || block.top >= other.bottom)
        continue;

      g_autofree char *other_name = name_of (names, i);
      return sc_fail (error, SC_ERROR_CORRUPT, _ ("panels %s and %s share pixels of the frame"),
                      other_name, name);
    }
  return true;
}

static const ScDetector *
detector_new (const ScPanel *given, uint32_t count, uint32_t width, uint32_t height)
{
  ScDetector *detector = g_new (ScDetector, 1);
  ScPanel *panels = g_memdup2 (given, count * sizeof *given);

  *detector = (ScDetector){ .count = count,
                            .panels = panels,
                            .grids = { { .width = width, .height = height } } };
  fill_grid (&detector->grids[SC_AS_STORED], panels, count, SC_AS_STORED);
  set_apart (detector, panels);
  sc_detector_arrange (detector);
  return detector;
}

const ScDetector *
sc_detector_intern (const ScPanel *panels, const char *const *names, uint32_t count, uint32_t width,
                    uint32_t height, GError **error)
{
  static GMutex lock;
  static GHashTable *known;

  if (count == 0 || count > SC_MAX_PANELS)
    {
      sc_fail (error, SC_ERROR_TOO_LARGE, _ ("a detector has from 1 to %u panels, and this has %u"),
               SC_MAX_PANELS, count);
      return NULL;
    }

  GByteArray *bytes = g_byte_array_new ();
  g_byte_array_append (bytes, (const uint8_t *) (uint32_t[]){ width, height }, 2 * sizeof width);
  g_byte_array_append (bytes, (const uint8_t *) panels, count * (guint) sizeof *panels);

  g_autoptr (GBytes) key = g_byte_array_free_to_bytes (bytes);
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);
  if (known == NULL)
    known = g_hash_table_new (g_bytes_hash, g_bytes_equal);

  const ScDetector *detector = g_hash_table_lookup (known, key);
  if (detector == NULL)
    {
      for (uint32_t i = 0; i < count; i++)
        if (!check_panel (panels, names, i, width, height, error))
          return NULL;
      detector = detector_new (panels, count, width, height);
      g_hash_table_insert (known, g_steal_pointer (&key), (void *) detector);
    }

  const ScPanelGrid *apart = &detector->grids[SC_SET_APART];
  return sc_frame_check_size (apart->width, apart->height, error) ? detector : NULL;
}

uint32_t
sc_detector_panel_at (const ScDetector *detector, ScLayout layout, double x, double y)
{
  const ScPanelGrid *grid = &detector->grids[layout];
  /* A gutter is shared between the panels on its sides. */
  const double lead = layout == SC_SET_APART ? SC_GUTTER / 2.0 : 0.5;
  const uint32_t column = MAX (count_up_to (grid->lefts, grid->n_columns, x + lead), 1) - 1;
  const uint32_t row = MAX (count_up_to (grid->tops, grid->n_rows, y + lead), 1) - 1;

  return grid->owners[row * grid->n_columns + column];
}

ScPoint
sc_detector_move (const ScDetector *detector, ScLayout from, ScPoint at)
{
  const ScRegion *blocks =
      detector->panels[sc_detector_panel_at (detector, from, at.x, at.y)].blocks;
  const ScLayout to = from == SC_AS_STORED ? SC_SET_APART : SC_AS_STORED;

  return (ScPoint){ at.x - blocks[from].left + blocks[to].left,
                    at.y - blocks[from].top + blocks[to].top };
}
