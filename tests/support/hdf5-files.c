#include "support/hdf5-files.h"

#include <lz4.h>
#include <zstd.h>

static ScHid
make_parents (void)
{
  const hid_t properties = H5Pcreate (H5P_LINK_CREATE);

  H5Pset_create_intermediate_group (properties, 1);
  return properties;
}

ScHid
h5_create (const char *name)
{
  SC_H5_LOCKED;
  const hid_t file = H5Fcreate (write_file (name, "", 0), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);

  g_assert_cmpint (file, >=, 0);
  return file;
}

ScHid
h5_edit (const char *path)
{
  const hid_t file = H5Fopen (path, H5F_ACC_RDWR, H5P_DEFAULT);

  g_assert_cmpint (file, >=, 0);
  return file;
}

void
h5_group (hid_t file, const char *path, const char *nx_class)
{
  g_auto (ScHid) links = make_parents ();

  sc_h5_close (H5Gcreate2 (file, path, links, H5P_DEFAULT, H5P_DEFAULT));
  h5_attribute (file, path, "NX_class", nx_class);
}

static ScHid
create_dataset (hid_t file, const char *path, hid_t type, int rank, const hsize_t *dims,
                hid_t creation)
{
  g_auto (ScHid) links = make_parents ();
  g_auto (ScHid) space = rank > 0 ? H5Screate_simple (rank, dims, NULL) : H5Screate (H5S_SCALAR);

  H5Ldelete (file, path, H5P_DEFAULT);

  const hid_t dataset = H5Dcreate2 (file, path, type, space, links, creation, H5P_DEFAULT);
  g_assert_cmpint (dataset, >=, 0);
  return dataset;
}

void
h5_array (hid_t file, const char *path, hid_t type, int rank, const hsize_t *dims, hid_t creation,
          const double *values)
{
  g_auto (ScHid) dataset = create_dataset (file, path, type, rank, dims, creation);

  if (values != NULL)
    g_assert_cmpint (H5Dwrite (dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values),
                     >=, 0);
}

void
h5_number (hid_t file, const char *path, double value, const char *units)
{
  h5_array (file, path, H5T_IEEE_F64LE, 0, NULL, H5P_DEFAULT, &value);
  if (units != NULL)
    h5_attribute (file, path, "units", units);
}

void
h5_text (hid_t file, const char *path, const char *text)
{
  g_auto (ScHid) type = H5Tcopy (H5T_C_S1);

  H5Tset_size (type, strlen (text) + 1);

  g_auto (ScHid) dataset = create_dataset (file, path, type, 0, NULL, H5P_DEFAULT);
  H5Dwrite (dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, text);
}

static void
write_attribute (hid_t file, const char *path, const char *name, hid_t type, hsize_t count,
                 const void *value)
{
  g_auto (ScHid) space = H5Screate_simple (1, &count, NULL);

  H5Adelete_by_name (file, path, name, H5P_DEFAULT);

  g_auto (ScHid) attribute =
      H5Acreate_by_name (file, path, name, type, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
  g_assert_cmpint (H5Awrite (attribute, type, value), >=, 0);
}

void
h5_attribute (hid_t file, const char *path, const char *name, const char *text)
{
  g_auto (ScHid) type = H5Tcopy (H5T_C_S1);

  H5Tset_size (type, H5T_VARIABLE);
  write_attribute (file, path, name, type, 1, &text);
}

void
h5_numbers_attribute (hid_t file, const char *path, const char *name, const double *numbers,
                      hsize_t count)
{
  write_attribute (file, path, name, H5T_NATIVE_DOUBLE, count, numbers);
}

void
h5_link (hid_t file, const char *path, const char *other_file, const char *target)
{
  g_auto (ScHid) links = make_parents ();

  g_assert_cmpint (other_file != NULL
                       ? H5Lcreate_external (other_file, target, file, path, links, H5P_DEFAULT)
                       : H5Lcreate_soft (target, file, path, links, H5P_DEFAULT),
                   >=, 0);
}

int
pattern (int frame, int x, int y)
{
  return (7 * frame + 3 * x + 11 * y + x * y % 5) % 120;
}

double *
pattern_frames (int first, int count, int width, int height)
{
  double *values = g_new (double, (size_t) count *width *height);

  for (int i = 0; i < count * width * height; i++)
    values[i] = pattern (first + i / (width * height), i % width, i / width % height);
  return values;
}

void
assert_pattern (const ScFrame *frame, int index, int width, int height)
{
  g_assert_cmpint (frame->width, ==, width);
  g_assert_cmpint (frame->height, ==, height);
  for (int i = 0; i < width * height; i++)
    g_assert_cmpint (frame->pixels[i], ==, pattern (index, i % width, i / width));
}

/* Bit by bit, straight from the definition. */
static uint8_t *
shuffle_bits (const uint8_t *bytes, size_t size, size_t element_bytes)
{
  const size_t elements = size / element_bytes;
  uint8_t *planes = g_malloc0 (size);

  for (size_t i = 0; i < elements; i++)
    for (size_t bit = 0; bit < 8 * element_bytes; bit++)
      planes[(bit * elements + i) / 8] |= (bytes[i * element_bytes + bit / 8] >> bit % 8 & 1)
                                          << i % 8;
  return planes;
}

GString *
encode_chunk (ScCodec codec, const uint8_t *bytes, size_t size, size_t element_bytes,
              size_t block_bytes)
{
  if (codec == SC_CODEC_ZSTD)
    {
      GString *whole = g_string_sized_new (ZSTD_compressBound (size));

      return g_string_set_size (whole,
                                ZSTD_compress (whole->str, whole->allocated_len, bytes, size, 1));
    }
  const size_t blocked = codec == SC_CODEC_LZ4 ? size : size - size % (8 * element_bytes);
  GString *chunk = g_string_new (NULL);

  if (codec != SC_CODEC_BITSHUFFLE)
    {
      append_integer (chunk, size, 8, true);
      append_integer (chunk, block_bytes, 4, true);
    }
  for (size_t offset = 0; offset < blocked; offset += block_bytes)
    {
      const size_t length = MIN (block_bytes, blocked - offset);
      g_autofree uint8_t *block = codec == SC_CODEC_LZ4
                                      ? g_memdup2 (bytes + offset, length)
                                      : shuffle_bits (bytes + offset, length, element_bytes);
      g_autofree char *packed = g_malloc (2 * length + 100);
      const size_t packed_size =
          codec == SC_CODEC_BITSHUFFLE_ZSTD
              ? ZSTD_compress (packed, 2 * length + 100, block, length, 1)
              : (size_t) LZ4_compress_default ((char *) block, packed, length, 2 * length + 100);
      const bool stored =
          codec == SC_CODEC_BITSHUFFLE || (codec == SC_CODEC_LZ4 && packed_size >= length);

      if (codec != SC_CODEC_BITSHUFFLE)
        append_integer (chunk, stored ? length : packed_size, 4, true);
      g_string_append_len (chunk, stored ? (char *) block : packed, stored ? length : packed_size);
    }
  return g_string_append_len (chunk, (const char *) bytes + blocked, size - blocked);
}

void
h5_compressed (hid_t file, const char *path, hid_t type, const hsize_t dims[3], ScCodec codec,
               const double *values)
{
  const size_t pixels = dims[1] * dims[2];
  const size_t bytes = H5Tget_size (type);
  const unsigned parameters[] = { 0, 4, bytes, 0,
                                  codec == SC_CODEC_BITSHUFFLE_LZ4    ? 2
                                  : codec == SC_CODEC_BITSHUFFLE_ZSTD ? 3
                                                                      : 0 };
  g_auto (ScHid) creation = H5Pcreate (H5P_DATASET_CREATE);

  H5Pset_chunk (creation, 3, (hsize_t[]){ 1, dims[1], dims[2] });
  H5Pset_filter (creation, codec == SC_CODEC_LZ4 ? 32004 : 32008, H5Z_FLAG_OPTIONAL,
                 codec == SC_CODEC_LZ4 ? 0 : 5, parameters);

  g_auto (ScHid) dataset = create_dataset (file, path, type, 3, dims, creation);
  for (hsize_t frame = 0; frame < dims[0]; frame++)
    {
      g_autofree uint8_t *raw = g_memdup2 (values + frame * pixels, pixels * sizeof *values);

      H5Tconvert (H5T_NATIVE_DOUBLE, type, pixels, raw, NULL, H5P_DEFAULT);

      g_autoptr (GString) chunk =
          encode_chunk (codec, raw, pixels * bytes, bytes, codec == SC_CODEC_LZ4 ? 1001 : 8192);
      g_assert_cmpint (H5Dwrite_chunk (dataset, H5P_DEFAULT, 0, (hsize_t[]){ frame, 0, 0 },
                                       chunk->len, chunk->str),
                       >=, 0);
    }
}

const char *
write_dectris (const char *prefix, int files, int per_file)
{
  g_auto (ScHid) master = h5_create (format ("%s_master.h5", prefix));

  h5_group (master, "/entry", "NXentry");
  h5_group (master, "/entry/instrument", "NXinstrument");
  h5_group (master, "/entry/instrument/detector", "NXdetector");
  h5_number (master, "/entry/instrument/beam/incident_wavelength", 0.98, "angstrom");
  h5_number (master, "/entry/instrument/detector/detector_distance", 0.15, "m");
  h5_number (master, "/entry/instrument/detector/x_pixel_size", 75e-6, "m");
  h5_number (master, "/entry/instrument/detector/beam_center_x", 24.5, "pixel");
  h5_number (master, "/entry/instrument/detector/beam_center_y", 12, "pixel");
  h5_number (master, "/entry/instrument/detector/detectorSpecific/nimages", files * per_file, NULL);
  h5_number (master,
             "/entry/instrument/detector/detectorSpecific/countrate_correction_count_cutoff", 5000,
             NULL);
  for (int i = 0; i < files; i++)
    {
      const char *name = format ("%s_data_%06d.h5", prefix, i + 1);
      g_auto (ScHid) data = h5_create (name);
      g_autofree double *values = pattern_frames (i * per_file, per_file, 50, 30);

      h5_compressed (data, "/entry/data/data", H5T_STD_U16LE, (hsize_t[]){ per_file, 30, 50 },
                     SC_CODEC_BITSHUFFLE_LZ4, values);
      h5_numbers_attribute (data, "/entry/data/data", "image_nr_low",
                            (double[]){ i * per_file + 1 }, 1);
      h5_link (master, format ("/entry/data/data_%06d", i + 1), name, "/entry/data/data");
    }
  return scratch (format ("%s_master.h5", prefix));
}
