#include "io/hdf5/virtual.h"

#include "io/hdf5/filters.h"

#define MAX_NESTING 4
#define MAX_CHECKED_SOURCES 4096

/* A regular selection, by what its dimensions mean. */
typedef struct
{
  ScH5Series frames, channels, rows, columns;
} Selection;

static char *
mapping_name (ssize_t (*getter) (hid_t, size_t, char *, size_t), hid_t creation, size_t index)
{
  const ssize_t length = getter (creation, index, NULL, 0);
  char *name = g_malloc0 ((size_t) MAX (length, 0) + 1);

  if (length > 0)
    getter (creation, index, name, (size_t) length + 1);
  return name;
}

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
read_selection (hid_t space, Selection *selection)
{
  hsize_t start[SC_H5_MAX_RANK];
  hsize_t stride[SC_H5_MAX_RANK];
  hsize_t count[SC_H5_MAX_RANK];
  hsize_t block[SC_H5_MAX_RANK];
  ScH5Series series[SC_H5_MAX_RANK];
  const int rank = H5Sget_simple_extent_ndims (space);

  if (rank < 2 || rank > SC_H5_MAX_RANK || H5Sget_select_type (space) != H5S_SEL_HYPERSLABS
      || H5Sis_regular_hyperslab (space) <= 0
      || H5Sget_regular_hyperslab (space, start, stride, count, block) < 0)
    return false;
  for (int i = 0; i < rank; i++)
    {
      const bool unbroken = stride[i] == block[i] && count[i] != H5S_UNLIMITED;

      if (stride[i] == 0 || block[i] == 0)
        return false;
      series[i] = (ScH5Series){ start[i], stride[i], unbroken ? 1 : count[i],
                                unbroken ? count[i] * block[i] : block[i] };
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
read_mapping (const ScH5Array *array, hid_t creation, size_t index, ScH5Piece *piece)
{
  g_auto (ScHid) virtual_space = H5Pget_virtual_vspace (creation, index);
  g_auto (ScHid) source_space = H5Pget_virtual_srcspace (creation, index);
  Selection to = { span (array->frames), span (array->channels), span (array->height),
                   span (array->width) };

  if (H5Sget_select_type (virtual_space) != H5S_SEL_ALL && !read_selection (virtual_space, &to))
    return false;

  /* HDF5 1.10 cannot always give back the space of a source that is selected whole. */
  Selection from = { span (UINT64_MAX), span (to.channels.block), span (to.rows.block),
                     span (to.columns.block) };
  piece->whole = source_space < 0 || H5Sget_select_type (source_space) == H5S_SEL_ALL;
  if (!piece->whole && !read_selection (source_space, &from))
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
sc_h5_virtual_pieces (const ScH5Array *array, GArray *pieces)
{
  g_auto (ScHid) creation = H5Dget_create_plist (array->dataset);
  size_t count = 0;

  if (H5Pget_virtual_count (creation, &count) < 0)
    return false;
  for (size_t i = 0; i < count; i++)
    {
      g_autofree char *file = mapping_name (H5Pget_virtual_filename, creation, i);
      g_autofree char *path = mapping_name (H5Pget_virtual_dsetname, creation, i);
      ScH5Piece piece = { .numbered = is_numbered (file) || is_numbered (path) };

      if (!read_mapping (array, creation, i, &piece))
        return false;
      piece.file = piece.numbered ? g_steal_pointer (&file) : sc_h5_virtual_name (file, 0);
      piece.path = piece.numbered ? g_steal_pointer (&path) : sc_h5_virtual_name (path, 0);
      g_array_append_val (pieces, piece);
    }
  return true;
}

static bool
check (hid_t dataset, uint32_t depth, uint32_t *checked, GError **error)
{
  g_auto (ScHid) creation = H5Dget_create_plist (dataset);
  size_t count = 0;

  if (H5Pget_layout (creation) != H5D_VIRTUAL)
    return sc_h5_filters_provide (creation, error);
  if (depth == MAX_NESTING)
    return sc_fail (error, SC_ERROR_CORRUPT, _ ("the virtual dataset is its own source"));
  H5Pget_virtual_count (creation, &count);
  for (size_t i = 0; i < count; i++)
    {
      g_autofree char *file_pattern = mapping_name (H5Pget_virtual_filename, creation, i);
      g_autofree char *path_pattern = mapping_name (H5Pget_virtual_dsetname, creation, i);
      g_autofree char *file_name = sc_h5_virtual_name (file_pattern, 0);
      g_autofree char *path = sc_h5_virtual_name (path_pattern, 0);

      if (++*checked > MAX_CHECKED_SOURCES)
        return sc_fail (error, SC_ERROR_UNSUPPORTED,
                        _ ("the virtual dataset has too many irregular mappings"));

      g_auto (ScHid) file = sc_h5_open_linked_file (dataset, file_name, error);
      g_auto (ScHid) source = file >= 0 ? sc_h5_open (file, path, error) : H5I_INVALID_HID;
      if (source < 0 || !check (source, depth + 1, checked, error))
        return false;
    }
  return true;
}

bool
sc_h5_virtual_check (hid_t dataset, GError **error)
{
  uint32_t checked = 0;

  return check (dataset, 0, &checked, error);
}
