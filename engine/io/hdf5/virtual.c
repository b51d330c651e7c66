#include "io/hdf5/virtual.h"

#include "io/hdf5/filters.h"

#define MAX_NESTING 4
#define MAX_CHECKED_SOURCES 4096

/* A regular selection, by what its dimensions mean. */
typedef struct
{
  ScH5Series frames, channels, rows, columns;
} Selection;

char *
sc_h5_virtual_name (const char *pattern, uint64_t block)
{
  GString *name = g_string_new (NULL);

  for (const char *c = pattern; *c != '\0'; c++)
    {
      if (c[0] == '%' && c[1] == 'b')
        g_string_append_printf (name, "%" G_GUINT64_FORMAT, block);
      else
        g_string_append_c (name, *c);
      c += c[0] == '%' && (c[1] == 'b' || c[1] == '%');
    }
  return g_string_free (name, FALSE);
}

static bool
is_numbered (const char *pattern)
{
  g_autofree char *first = sc_h5_virtual_name (pattern, 0);
  g_autofree char *second = sc_h5_virtual_name (pattern, 1);

  return !g_str_equal (first, second);
}

static ScH5Series
span (uint64_t length)
{
  return (ScH5Series){ 0, length, 1, length };
}

static bool
read_selection (const ScH5Selection *stored, Selection *selection)
{
  const int32_t rank = stored->rank;
  ScH5Series series[SC_H5_MAX_RANK];

  if (stored->kind != SC_H5_SELECTS_REGULAR || rank < 2)
    return false;
  for (int32_t i = 0; i < rank; i++)
    {
      series[i] = stored->along[i];
      if (series[i].stride == 0 || series[i].block == 0)
        return false;
      if (series[i].stride == series[i].block && series[i].count != H5S_UNLIMITED)
        series[i] =
            (ScH5Series){ series[i].start, series[i].stride, 1, series[i].count * series[i].block };
    }
  *selection = (Selection){ rank >= 3 ? series[0] : span (1), rank == 4 ? series[1] : span (1),
                            series[rank - 2], series[rank - 1] };
  return selection->frames.block > 0 && selection->channels.count == 1 && selection->rows.count == 1
         && selection->columns.count == 1;
}

static bool
fits (ScH5Series series, uint64_t size)
{
  return series.block > 0 && series.start < size && series.block <= size - series.start;
}

static bool
read_mapping (const ScH5Array *array, const ScH5Mapping *mapping, ScH5Piece *piece)
{
  Selection to = { span (array->frames), span (array->channels), span (array->height),
                   span (array->width) };

  if (mapping->to.kind != SC_H5_SELECTS_ALL && !read_selection (&mapping->to, &to))
    return false;
  Selection from = { span (UINT64_MAX), span (to.channels.block), span (to.rows.block),
                     span (to.columns.block) };
  piece->whole = mapping->from.kind == SC_H5_SELECTS_ALL;
  if (!piece->whole && !read_selection (&mapping->from, &from))
    return false;
  if (!fits (to.rows, array->height) || !fits (to.columns, array->width)
      || !fits (from.rows, INT32_MAX) || !fits (from.columns, INT32_MAX)
      || from.rows.block != to.rows.block || from.columns.block != to.columns.block
      || from.channels.block != to.channels.block)
    return false;

  piece->to = to.frames;
  piece->from = from.frames;
  piece->to_channel = to.channels.start;
  piece->from_channel = from.channels.start;
  piece->channels = to.channels.block;
  piece->window = (ScH5Window){
    .x = (uint32_t) from.columns.start,
    .y = (uint32_t) from.rows.start,
    .width = (uint32_t) to.columns.block,
    .height = (uint32_t) to.rows.block,
    .to_x = (uint32_t) to.columns.start,
    .to_y = (uint32_t) to.rows.start,
  };
  return true;
}

bool
sc_h5_virtual_pieces (const ScH5Array *shape, const GArray *mappings, GArray *pieces)
{
  for (guint i = 0; i < mappings->len; i++)
    {
      const ScH5Mapping *mapping = &g_array_index (mappings, ScH5Mapping, i);
      ScH5Piece piece = { .numbered = is_numbered (mapping->file) || is_numbered (mapping->path) };

      if (!read_mapping (shape, mapping, &piece))
        return false;
      piece.file =
          piece.numbered ? g_strdup (mapping->file) : sc_h5_virtual_name (mapping->file, 0);
      piece.path =
          piece.numbered ? g_strdup (mapping->path) : sc_h5_virtual_name (mapping->path, 0);
      g_array_append_val (pieces, piece);
    }
  return true;
}

bool
sc_h5_series_rank (ScH5Series series, uint64_t value, uint64_t *rank)
{
  if (value < series.start || series.block == 0 || (series.count != 1 && series.stride == 0))
    return false;

  const uint64_t block = series.count == 1 ? 0 : (value - series.start) / series.stride;
  const uint64_t within = value - series.start - block * series.stride;
  *rank = block * series.block + within;
  return block < series.count && within < series.block;
}

static bool
check (hid_t dataset, int64_t frame, uint32_t depth, uint32_t *checked, GError **error)
{
  g_auto (ScHid) creation = H5Dget_create_plist (dataset);

  if (H5Pget_layout (creation) != H5D_VIRTUAL)
    return sc_h5_filters_provide (creation, error);
  if (depth == MAX_NESTING)
    return sc_fail (error, SC_ERROR_CORRUPT, _ ("the virtual dataset is its own source"));

  g_autoptr (GArray) mappings = sc_h5_mappings_of (dataset);

  for (guint i = 0; i < mappings->len; i++)
    {
      const ScH5Mapping *mapping = &g_array_index (mappings, ScH5Mapping, i);
      g_autofree char *file_name = sc_h5_virtual_name (mapping->file, 0);
      g_autofree char *path = sc_h5_virtual_name (mapping->path, 0);
      uint64_t rank = 0;

      if (++*checked > MAX_CHECKED_SOURCES)
        return sc_fail (error, SC_ERROR_UNSUPPORTED,
                        _ ("the virtual dataset has too many irregular mappings"));
      if (frame >= 0 && mapping->to.kind == SC_H5_SELECTS_REGULAR
          && !sc_h5_series_rank (mapping->to.along[0], (uint64_t) frame, &rank))
        continue;

      g_auto (ScHid) file =
          sc_h5_open_linked_file (dataset, file_name, SC_H5_SOURCE_FOLDERS, error);
      g_auto (ScHid) source = file >= 0 ? sc_h5_open (file, path, error) : H5I_INVALID_HID;
      if (source < 0 || !check (source, -1, depth + 1, checked, error))
        return false;
    }
  return true;
}

bool
sc_h5_virtual_check (hid_t dataset, int64_t frame, GError **error)
{
  uint32_t checked = 0;

  return check (dataset, frame, 0, &checked, error);
}

/* Sets the window's pixels that @space selects. Its blocks are listed by two corners each. */
static void
add_covered (hid_t space, const ScH5Array *array, const ScH5Window *window, uint8_t *covered)
{
  const size_t rank = (size_t) array->rank;
  hsize_t start[SC_H5_MAX_RANK] = { window->frame, window->channel };
  hsize_t count[SC_H5_MAX_RANK] = { 1, 1 };

  start[rank - 2] = window->y;
  start[rank - 1] = window->x;
  count[rank - 2] = window->height;
  count[rank - 1] = window->width;
  H5Sselect_hyperslab (space, H5S_SELECT_AND, start, NULL, count, NULL);

  const hssize_t blocks =
      H5Sget_select_npoints (space) > 0 ? H5Sget_select_hyper_nblocks (space) : 0;
  g_autofree hsize_t *corners = g_new (hsize_t, 2 * rank * (size_t) MAX (blocks, 1));

  if (blocks <= 0 || H5Sget_select_hyper_blocklist (space, 0, (hsize_t) blocks, corners) < 0)
    return;
  for (const hsize_t *low = corners + rank - 2; low < corners + 2 * rank * (size_t) blocks;
       low += 2 * rank)
    for (hsize_t y = low[0]; y <= low[rank]; y++)
      memset (covered + (y - window->y) * window->width + low[1] - window->x, 1,
              low[rank + 1] + 1 - low[1]);
}

bool
sc_h5_virtual_mask_uncovered (const ScH5Array *array, const ScH5Window *window, ScSink *sink,
                              GError **error)
{
  g_auto (ScHid) creation = H5Dget_create_plist (array->dataset);
  const size_t size = (size_t) window->width * window->height;
  g_autofree uint8_t *covered = g_malloc0 (size);
  size_t count = 0;

  H5Pget_virtual_count (creation, &count);
  for (size_t i = 0; i < count; i++)
    {
      g_auto (ScHid) space = H5Pget_virtual_vspace (creation, i);

      if (H5Sget_select_type (space) == H5S_SEL_ALL)
        return true;
      add_covered (space, array, window, covered);
    }
  for (size_t i = 0; i < size; i++)
    if (!covered[i])
      sc_sink_mask (sink,
                    (window->to_y + i / window->width) * window->frame_width + window->to_x
                        + i % window->width,
                    1);
  return memchr (covered, 1, size) != NULL
         || sc_fail (error, SC_ERROR_CORRUPT, _ ("the virtual dataset maps no data to this frame"));
}
