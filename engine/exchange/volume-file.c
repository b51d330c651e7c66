#include "exchange/volume-file.h"

#include "io/hdf5/writer.h"
#include "io/output.h"
#include "io/paths.h"

#define SIGNATURE SC_COMPUTED_SIGNATURE
#define MRC_HEADER_WORDS 256

/* The signature comes early in each kind of file. */
static GBytes *
make_hdf5 (const ScVolume *volume, const ScGeometry *geometry, GError **error)
{
  SC_H5_LOCKED;
  g_auto (ScHid) file = sc_h5_create ();
  const hsize_t dims[] = { volume->size[2], volume->size[1], volume->size[0] };
  const bool is_flat = volume->size[2] == 1;
  const hid_t types[] = { H5T_NATIVE_INT32, H5T_NATIVE_FLOAT, H5T_NATIVE_DOUBLE };
  g_autofree int32_t *whole =
      volume->type == SC_VOXEL_WHOLE ? g_new (int32_t, sc_volume_count (volume)) : NULL;

  for (size_t i = 0; whole != NULL && i < sc_volume_count (volume); i++)
    whole[i] = MAX (((const int32_t *) volume->voxels)[i], -1);
  return sc_h5_finish (
      file,
      sc_h5_put_text (file, "/origin", SIGNATURE)
          && (geometry == NULL || sc_h5_put_geometry (file, geometry))
          && (whole == NULL
              || sc_h5_put_number (file, "/entry/instrument/detector/underload_value", 0))
          && sc_h5_put (file, "/entry/data/data", types[volume->type], is_flat ? 2 : 3,
                        dims + is_flat, whole != NULL ? whole : volume->voxels),
      error);
}

static void
append_floats (GByteArray *bytes, const ScVolume *volume, size_t first, size_t count)
{
  const guint start = bytes->len;

  g_byte_array_set_size (bytes, (guint) (start + count * sizeof (float)));
  for (size_t i = 0; i < count; i++)
    memcpy (bytes->data + start + i * sizeof (float),
            &(float){ (float) sc_volume_get (volume, first + i) }, sizeof (float));
}

/* MRC2014 in mode 2, with voxels of 1 Å, and its statistics marked as not worked out. */
static GBytes *
make_mrc (const ScVolume *volume, G_GNUC_UNUSED const ScGeometry *geometry,
          G_GNUC_UNUSED GError **error)
{
  union
  {
    uint32_t whole;
    float real;
  } header[MRC_HEADER_WORDS] = {
    [3].whole = 2,      [20].real = -1,      [21].real = -2, [22].whole = volume->size[2] > 1,
    [27].whole = 20140, [53].whole = 0x4444, [54].real = -1, [55].whole = 1
  };

  for (uint32_t axis = 0; axis < 3; axis++)
    {
      header[axis].whole = header[7 + axis].whole = volume->size[axis];
      header[10 + axis].real = (float) volume->size[axis];
      header[13 + axis].real = 90;
      header[16 + axis].whole = axis + 1;
    }
  memcpy (&header[52], (char[]){ 'M', 'A', 'P', ' ' }, 4);
  g_strlcpy ((char *) &header[56], SIGNATURE, 80);

  GByteArray *bytes =
      g_byte_array_append (g_byte_array_new (), (const uint8_t *) header, sizeof header);

  append_floats (bytes, volume, 0, sc_volume_count (volume));
  return g_byte_array_free_to_bytes (bytes);
}

/* A page for each plane: its directory, then one strip. */
static GBytes *
make_tiff (const ScVolume *volume, G_GNUC_UNUSED const ScGeometry *geometry,
           G_GNUC_UNUSED GError **error)
{
  static const char start[32] = "II*\0\x20\0\0\0" SIGNATURE;
  const uint32_t count = volume->size[0] * volume->size[1];
  GByteArray *bytes =
      g_byte_array_append (g_byte_array_new (), (const uint8_t *) start, sizeof start);

  for (uint32_t z = 0; z < volume->size[2]; z++)
    {
      struct
      {
        uint16_t tag, type;
        uint32_t count, value;
      } tags[] = { { 256, 4, 1, volume->size[0] },
                   { 257, 4, 1, volume->size[1] },
                   { 258, 3, 1, 32 },
                   { 259, 3, 1, 1 },
                   { 262, 3, 1, 1 },
                   { 273, 4, 1, 0 },
                   { 277, 3, 1, 1 },
                   { 278, 4, 1, volume->size[1] },
                   { 279, 4, 1, 4 * count },
                   { 305, 2, sizeof SIGNATURE, 8 },
                   { 339, 3, 1, 3 } };
      const uint32_t strip = tags[5].value = bytes->len + 2 + (uint32_t) sizeof tags + 4;

      g_byte_array_append (bytes, (const uint8_t *) &(uint16_t){ G_N_ELEMENTS (tags) }, 2);
      g_byte_array_append (bytes, (const uint8_t *) tags, sizeof tags);
      g_byte_array_append (
          bytes, (const uint8_t *) &(uint32_t){ z + 1 < volume->size[2] ? strip + 4 * count : 0 },
          4);
      append_floats (bytes, volume, (size_t) z * count, count);
    }
  return g_byte_array_free_to_bytes (bytes);
}

/* NumPy reads its header as Python, which may end in a comment. */
static GBytes *
make_npy (const ScVolume *volume, G_GNUC_UNUSED const ScGeometry *geometry,
          G_GNUC_UNUSED GError **error)
{
  g_autofree char *depth =
      volume->size[2] > 1 ? g_strdup_printf ("%u, ", volume->size[2]) : g_strdup ("");
  g_autofree char *shape =
      g_strdup_printf ("{'descr': '<f4', 'fortran_order': False, 'shape': (%s%u, %u)} # " SIGNATURE,
                       depth, volume->size[1], volume->size[0]);
  g_autofree char *header = g_strdup_printf ("%-117s\n", shape);
  GByteArray *bytes =
      g_byte_array_append (g_byte_array_new (), (const uint8_t *) "\x93NUMPY\1\0\x76\0", 10);

  g_byte_array_append (bytes, (const uint8_t *) header, (guint) strlen (header));
  append_floats (bytes, volume, 0, sc_volume_count (volume));
  return g_byte_array_free_to_bytes (bytes);
}

typedef GBytes *Maker (const ScVolume *volume, const ScGeometry *geometry, GError **error);

static Maker *
maker_for (const char *path, GError **error)
{
  if (sc_path_ending (path, (const char *[]){ ".mrc", ".mrcs", NULL }) != NULL)
    return make_mrc;
  if (sc_path_ending (path, (const char *[]){ ".tif", ".tiff", NULL }) != NULL)
    return make_tiff;
  if (sc_path_ending (path, (const char *[]){ ".npy", NULL }) != NULL)
    return make_npy;
  if (sc_path_ending (path, (const char *[]){ ".h5", ".hdf5", ".nxs", NULL }) != NULL
      || sc_is_stream (path))
    return make_hdf5;
  sc_fail (error, SC_ERROR_ARGUMENT, _ ("%s: an image’s name must end in .h5, .mrc, .npy or .tif"),
           path);
  return NULL;
}

bool
sc_volume_check_name (const char *path, GError **error)
{
  return maker_for (path, error) != NULL && sc_check_output (path, SC_FILE_COMPUTED_IMAGE, error);
}

bool
sc_volume_save (const ScVolume *volume, const ScGeometry *geometry, const char *path,
                GError **error)
{
  if (sc_volume_count (volume) > SC_MAX_VOXELS / 2)
    return sc_fail (error, SC_ERROR_TOO_LARGE, _ ("%s: the volume is too large to save"), path);

  Maker *make = maker_for (path, error);
  g_autoptr (GBytes) content = make != NULL ? make (volume, geometry, error) : NULL;

  return content != NULL && sc_save (path, SC_FILE_COMPUTED_IMAGE, content, error);
}
