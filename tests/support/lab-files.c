#include "support/lab-files.h"

static void
pad (GString *file, size_t size)
{
  while (file->len < size)
    g_string_append_c (file, 0);
}

static void
put (GString *file, size_t offset, const void *bytes, size_t count)
{
  pad (file, offset + count);
  memcpy (file->str + offset, bytes, count);
}

GString *
make_bruker (void)
{
  static const char *const lines[] = {
    "FORMAT :100",
    "HDRBLKS:3",
    "NROWS  :30",
    "NCOLS  :50",
    "NPIXELB:1 1",
    "NOVERFL:1 2 1",
    "NEXP   :1 0 64",
    "WAVELEN:0.71 0.7",
    "DISTANC:5 6.5",
    "CENTER :1 2 20 10",
    "ANGLES :10 0 0 0",
    "CCDPARM:1 2 8 0 160000",
    "DETTYPE:CMOS-PHOTONII 37.037037",
    "AXIS   :2",
    "START  :30",
    "INCREME:0.5",
  };
  GString *file = g_string_new (NULL);

  for (size_t i = 0; i < G_N_ELEMENTS (lines); i++)
    g_string_append_printf (file, "%-80s", lines[i]);
  pad (file, 1536);
  for (int i = 0; i < 1500; i++)
    g_string_append_c (file, i == 0 ? 0 : i < 3 ? 255 : 1 + pattern (0, i % 50, i / 50));
  put (file, 3036, "\3", 1);
  put (file, 3036 + 16, (uint16_t[]){ 300, 65535 }, 4);
  put (file, 3036 + 32, &(uint32_t){ 70000 }, 4);
  return file;
}

/* With 16-bit pixels at byte 4096, and perhaps a tag that points to byte 1024. */
static GString *
make_bare_tiff (int extra_tag)
{
  const uint32_t tags[][2] = { { 256, 50 },   { 257, 30 }, { 258, 16 },   { 262, 1 },
                               { 273, 4096 }, { 278, 30 }, { 279, 3000 }, { extra_tag, 1024 } };
  const size_t count = G_N_ELEMENTS (tags) - (extra_tag == 0);
  GString *file = g_string_new_len ("II*\0\10\0\0\0", 8);

  append_integer (file, count, 2, false);
  for (size_t i = 0; i < count; i++)
    {
      append_integer (file, tags[i][0] | 4 << 16 | UINT64_C (1) << 32, 8, false);
      append_integer (file, tags[i][1], 4, false);
    }
  pad (file, 4096);
  append_pattern (file, 0, 2, false, false);
  return file;
}

GString *
make_marccd (int beam_x)
{
  const int32_t fields[][2] = { { 1104, 50 },
                                { 1108, 30 },
                                { 1112, 2 },
                                { 1128, 60000 },
                                { 1720, 90000 },
                                { 1668, beam_x },
                                { 1672, beam_x * 3 / 4 },
                                { 1708, 45000 },
                                { 1756, 4 },
                                { 1760, 500 },
                                { 1796, 100000 },
                                { 1800, 100000 },
                                { 1804, 10000 },
                                { 1932, 98000 } };
  GString *file = make_bare_tiff (0);

  for (size_t i = 0; i < G_N_ELEMENTS (fields); i++)
    put (file, fields[i][0], &fields[i][1], 4);
  return file;
}

GString *
make_dectris_tiff (void)
{
  GString *file = make_bare_tiff (51192);

  put (file, 1024,
       (uint16_t[]){ 3, 0x0a, 12, 1, 0, 2000, 0, 0x16, 12, 2, 0, 2008, 0, 0x17, 12, 1, 0, 2024, 0 },
       38);
  put (file, 2000, (double[]){ 0.9, 20, 10, 0.15 }, 32);
  put (file, 4096, "\xff\xff", 2);
  return file;
}

GString *
make_fei (void)
{
  GString *file = make_mrc (1, 6, 2, false);

  g_string_truncate (file, 1024);
  put (file, 92, &(int32_t){ 768 }, 4);
  put (file, 104, "FEI1", 4);
  put (file, 1024, &(int32_t){ 768 }, 4);
  put (file, 1024 + 84, &(double){ 200e3 }, 8);
  put (file, 1024 + 156, &(double){ 1e7 }, 8);
  put (file, 1024 + 427, &(int32_t){ 2 }, 4);
  put (file, 1024 + 435, "BM-Ceta", 7);
  pad (file, 1024 + 768);
  append_pattern (file, 0, 2, false, false);
  return file;
}

GString *
make_npy (void)
{
  GString *file = g_string_new_len ("\x93NUMPY\1\0\x76\0", 10);

  g_string_append_printf (file, "%-117s\n",
                          "{'descr': '<i4', 'fortran_order': False, 'shape': (30, 50), }");
  append_pattern (file, 0, 4, false, false);
  return file;
}

static int
predicted (int x, int y)
{
  if (y == 0)
    return x > 0 ? pattern (0, x - 1, 0) : 0;
  if (x == 0 || x == 49)
    return (pattern (0, x, y - 1) + (x == 0 ? pattern (0, 1, y - 1) : pattern (0, 48, y)) + 1) / 2;
  return (pattern (0, x - 1, y) + pattern (0, x - 1, y - 1) + pattern (0, x, y - 1)
          + pattern (0, x + 1, y - 1) + 2)
         / 4;
}

/* In runs of four differences of 16 bits. */
GString *
make_packed_cbf (void)
{
  g_autoptr (GString) data = g_string_new (NULL);
  GString *file = g_string_new (NULL);
  uint64_t held = 0;
  int count = 0;

  pad (data, 32);
  for (int i = 0; i < 1500; i++)
    {
      held |= i % 4 == 0 ? (uint64_t) (2 | 6 << 3) << count : 0;
      count += i % 4 == 0 ? 6 : 0;
      held |= (uint64_t) (uint16_t) (pattern (0, i % 50, i / 50) - predicted (i % 50, i / 50))
              << count;
      for (count += 16; count >= 8 || (i == 1499 && count > 0); count -= 8, held >>= 8)
        g_string_append_c (data, held);
    }
  g_string_printf (file,
                   "###CBF\n_array_data.data\n;\n--CIF-BINARY-FORMAT-SECTION--\nContent-Type: a; "
                   "conversions=\"x-CBF_PACKED\"\n"
                   "X-Binary-Size: %zu\nX-Binary-Element-Type: \"signed 32-bit "
                   "integer\"\nX-Binary-Size-Fastest-Dimension: 50\n"
                   "X-Binary-Size-Second-Dimension: 30\n\n\x0c\x1a\x04\xd5",
                   data->len);
  return g_string_append_len (file, data->str, data->len);
}
