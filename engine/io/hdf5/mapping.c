#include "io/hdf5/mapping.h"

static void
mapping_clear (void *data)
{
  ScH5Mapping *mapping = data;

  g_free (mapping->file);
  g_free (mapping->path);
}

GArray *
sc_h5_mappings_new (void)
{
  GArray *mappings = g_array_new (FALSE, FALSE, sizeof (ScH5Mapping));

  g_array_set_clear_func (mappings, mapping_clear);
  return mappings;
}

static char *
read_name (ssize_t (*getter) (hid_t, size_t, char *, size_t), hid_t creation, size_t index)
{
  const ssize_t length = getter (creation, index, NULL, 0);
  char *name = g_malloc0 ((size_t) MAX (length, 0) + 1);

  if (length > 0)
    getter (creation, index, name, (size_t) length + 1);
  return name;
}

/* Takes @taken. HDF5 1.10 cannot always give back the space of a source that is selected whole. */
static ScH5Selection
read_selection (ScHid taken)
{
  g_auto (ScHid) space = taken;
  hsize_t numbers[4][SC_H5_MAX_RANK];

  if (space < 0 || H5Sget_select_type (space) == H5S_SEL_ALL)
    return (ScH5Selection){ .kind = SC_H5_SELECTS_ALL };

  ScH5Selection selection = { .kind = SC_H5_SELECTS_REGULAR,
                              .rank = H5Sget_simple_extent_ndims (space) };

  if (selection.rank > SC_H5_MAX_RANK || H5Sget_select_type (space) != H5S_SEL_HYPERSLABS
      || H5Sis_regular_hyperslab (space) <= 0
      || H5Sget_regular_hyperslab (space, numbers[0], numbers[1], numbers[2], numbers[3]) < 0)
    return (ScH5Selection){ .kind = SC_H5_SELECTS_OTHER };
  for (int32_t i = 0; i < selection.rank; i++)
    selection.along[i] = (ScH5Series){ numbers[0][i], numbers[1][i], numbers[2][i], numbers[3][i] };
  return selection;
}

GArray *
sc_h5_mappings_of (hid_t dataset)
{
  g_auto (ScHid) creation = H5Dget_create_plist (dataset);
  GArray *mappings = sc_h5_mappings_new ();
  size_t count = 0;

  H5Pget_virtual_count (creation, &count);
  for (size_t i = 0; i < count; i++)
    {
      const ScH5Mapping mapping = { read_name (H5Pget_virtual_filename, creation, i),
                                    read_name (H5Pget_virtual_dsetname, creation, i),
                                    read_selection (H5Pget_virtual_srcspace (creation, i)),
                                    read_selection (H5Pget_virtual_vspace (creation, i)) };

      g_array_append_val (mappings, mapping);
    }
  return mappings;
}
