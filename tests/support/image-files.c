#include "support/image-files.h"

#include <tiffio.h>

void
append_pattern (GString *to, int index, int bytes, bool is_float, bool big_endian)
{
  for (int i = 0; i < 50 * 30; i++)
    {
      const int value = pattern (index, i % 50, i / 50);
      const int exponent = value > 0 ? ilogb (value) : 0;
      const union
      {
        float value;
        uint32_t bits;
      } single = { value };
      const union
      {
        double value;
        uint64_t bits;
      } wide = { value };
      const uint64_t half =
          value > 0 ? (exponent + 15) << 10 | (value << (10 - exponent) & 1023) : 0;

      append_integer (to,
                      !is_float    ? (uint64_t) value
                      : bytes == 8 ? wide.bits
                      : bytes == 4 ? single.bits
                                   : half,
                      bytes, big_endian);
    }
}

static void
pad (GString *text, size_t length, char with)
{
  while (text->len < length)
    g_string_append_c (text, with);
}

GString *
make_smv (const char *extra, bool big_endian)
{
  GString *file = g_string_new (NULL);

  g_string_printf (
      file,
      "{\nHEADER_BYTES=  "
      "512;\nDIM=2;\nBYTE_ORDER=%s_endian;\nTYPE=unsigned_short;\nSIZE1=50;\nSIZE2=30;\n%s}\f",
      big_endian ? "big" : "little", extra);
  pad (file, 512, ' ');
  append_pattern (file, 0, 2, false, big_endian);
  return file;
}

GString *
make_edf (int frames, const char *type, int bytes, const char *extra)
{
  GString *file = g_string_new (NULL);

  for (int i = 0; i < frames; i++)
    {
      const size_t start = file->len;

      g_string_append_printf (file,
                              "{\nHeaderID = EH:%06d ;\nByteOrder = %sByteFirst ;\nDataType = %s "
                              ";\nDim_1 = 50 ;\nDim_2 = 30 ;\nSize = %d ;\n%s",
                              i + 1, i % 2 ? "High" : "Low", type, 1500 * bytes, extra);
      pad (file, start + 510, ' ');
      g_string_append (file, "}\n");
      append_pattern (file, i, bytes, strstr (type, "Value") != NULL, i % 2);
    }
  return file;
}

GString *
make_mrc (int frames, int mode, int bytes, bool big_endian)
{
  const uint32_t words[52] = { 50, 30, frames, mode, [16] = 1, 2, 3, [23] = 40 };
  GString *file = g_string_new (NULL);

  for (size_t i = 0; i < G_N_ELEMENTS (words); i++)
    append_integer (file, words[i], 4, big_endian);
  g_string_append (file, "MAP ");
  pad (file, 1024 + 40, '\0');
  for (int i = 0; i < frames; i++)
    append_pattern (file, i, bytes, mode == 2 || mode == 12, big_endian);
  return file;
}

static void
write_page (TIFF *tiff, int page, int bits, int sample_format, int tile)
{
  const size_t bytes = bits / 8;
  g_autoptr (GString) pixels = g_string_new (NULL);

  append_pattern (pixels, page, bytes, sample_format == SAMPLEFORMAT_IEEEFP, false);
  for (int y = 0; tile == 0 && y < 30; y++)
    TIFFWriteScanline (tiff, pixels->str + y * 50 * bytes, y, 0);
  for (int top = 0; tile > 0 && top < 30; top += tile)
    for (int left = 0; left < 50; left += tile)
      {
        g_autofree char *part = g_malloc0 (tile * tile * bytes);

        for (int y = top; y < MIN (top + tile, 30); y++)
          memcpy (part + (y - top) * tile * bytes, pixels->str + (y * 50 + left) * bytes,
                  MIN (tile, 50 - left) * bytes);
        TIFFWriteTile (tiff, part, left, top, 0, 0);
      }
  TIFFWriteDirectory (tiff);
}

GString *
make_tiff (int pages, int bits, int sample_format, int compression, int tile, const char *mode,
           const char *description)
{
  TIFF *tiff = TIFFOpen (scratch ("making.tif"), mode);

  for (int page = 0; page < pages; page++)
    {
      TIFFSetField (tiff, TIFFTAG_IMAGEWIDTH, 50);
      TIFFSetField (tiff, TIFFTAG_IMAGELENGTH, 30);
      TIFFSetField (tiff, TIFFTAG_BITSPERSAMPLE, bits);
      TIFFSetField (tiff, TIFFTAG_SAMPLEFORMAT, sample_format);
      TIFFSetField (tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
      TIFFSetField (tiff, TIFFTAG_COMPRESSION, compression);
      TIFFSetField (tiff, TIFFTAG_IMAGEDESCRIPTION, description);
      TIFFSetField (tiff, tile > 0 ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP,
                    tile > 0 ? tile : 7);
      if (tile > 0)
        TIFFSetField (tiff, TIFFTAG_TILEWIDTH, tile);
      write_page (tiff, page, bits, sample_format, tile);
    }
  TIFFClose (tiff);
  return read_string (scratch ("making.tif"));
}

GString *
make_imgcif (double two_theta)
{
  g_autoptr (ScFrame) frame = sc_frame_new (50, 30, NULL);

  for (int i = 0; i < 50 * 30; i++)
    frame->pixels[i] = pattern (0, i % 50, i / 50);

  GString *file = make_cbf (frame, "");
  patch (file, "X-Binary-Size-Fastest-Dimension: 50\nX-Binary-Size-Second-Dimension: 30\n", "");
  patch (file, "_array_data.header_contents\n;\n;\n_array_data.data\n",
         format (
             "loop_ _diffrn_radiation_wavelength.id _diffrn_radiation_wavelength.wavelength\n'L 1' "
             "0.9763(2) # a comment\n"
             "loop_\n_diffrn_scan_frame_axis.axis_id\n_diffrn_scan_frame_axis.angle\n_diffrn_scan_"
             "frame_axis.displacement\nARM %g . DET_Z 0.0\n200\n"
             "loop_\n_axis.id _axis.type _axis.equipment _axis.depends_on\n_axis.vector[1] "
             "_axis.vector[2] _axis.vector[3] _axis.offset[1] _axis.offset[2] _axis.offset[3]\n"
             "SOURCE general source . 0 0 1 . . .\nARM rotation detector . 1 0 0 . . .\nDET_Z "
             "translation detector ARM 0 0 -1 0 0 0\n"
             "EX translation detector DET_Z 1 0 0 -2 1 0\nEY translation detector EX 0 1 0 0 0 0\n"
             "loop_ _array_structure_list.array_id _array_structure_list.index "
             "_array_structure_list.dimension\n"
             "_array_structure_list.precedence _array_structure_list.direction "
             "_array_structure_list.axis_set_id\nA1 1 50 1 increasing EX\nA1 2 30 2 increasing EY\n"
             "loop_ _array_structure_list_axis.axis_set_id "
             "_array_structure_list_axis.axis_id\n_array_structure_list_axis.displacement "
             "_array_structure_list_axis.displacement_increment\n"
             "EX EX 0.05 0.1\nEY EY -0.05 -0.1\n"
             "loop_ _array_data.array_id _array_data.data\nA1\n",
             two_theta));
  return g_string_append (
      file, "_ARRAY_INTENSITIES.OVERLOAD 500\n_array_intensities.undefined_value -1\n");
}
