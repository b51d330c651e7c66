#include "support/files.h"

#include <bzlib.h>
#include <unistd.h>
#include <zlib.h>

const char *
write_file (const char *name, const void *bytes, size_t size)
{
  const char *path = scratch (name);
  g_autofree char *folder = g_path_get_dirname (path);

  g_mkdir_with_parents (folder, 0700);
  if (g_str_has_suffix (name, ".gz"))
    {
      gzFile file = gzopen (path, "wb1");

      gzwrite (file, bytes, size);
      g_assert_cmpint (gzclose (file), ==, Z_OK);
    }
  else if (g_str_has_suffix (name, ".bz2"))
    {
      unsigned room = size + size / 50 + 1000;
      g_autofree char *packed = g_malloc (room);

      g_assert_cmpint (BZ2_bzBuffToBuffCompress (packed, &room, (char *) bytes, size, 1, 0, 0), ==,
                       BZ_OK);
      g_assert_true (
          g_file_set_contents_full (path, packed, room, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    }
  else
    {
      remove (path);
      g_assert_true (
          g_file_set_contents_full (path, bytes, size, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    }
  return path;
}

const char *
write_string (const char *name, const GString *content)
{
  return write_file (name, content->str, content->len);
}

GString *
read_string (const char *path)
{
  g_autofree char *bytes = NULL;
  size_t size = 0;

  g_assert_true (g_file_get_contents (path, &bytes, &size, NULL));
  return g_string_new_len (bytes, size);
}

const char *
read_text (const char *path)
{
  g_autoptr (GString) content = read_string (path);

  return format ("%s", content->str);
}

void
patch (GString *content, const char *old, const char *new)
{
  const char *at = memmem (content->str, content->len, old, strlen (old));

  g_assert_nonnull (at);

  const ssize_t position = at - content->str;
  g_string_erase (content, position, strlen (old));
  g_string_insert (content, position, new);
}

void
append_integer (GString *to, uint64_t value, int bytes, bool big_endian)
{
  for (int i = 0; i < bytes; i++)
    g_string_append_c (to, (char) (value >> 8 * (big_endian ? bytes - 1 - i : i)));
}

GString *
make_cbf (const ScFrame *frame, const char *header)
{
  g_autoptr (GString) data = g_string_new (NULL);
  g_autoptr (GChecksum) checksum = g_checksum_new (G_CHECKSUM_MD5);
  GString *file = g_string_new (NULL);
  uint8_t digest[16];
  size_t length = sizeof digest;
  int64_t last = 0;

  for (size_t i = 0; i < sc_frame_size (frame); i++)
    {
      const int64_t value = frame->pixels[i] == SC_MASKED ? -1 : frame->pixels[i];
      int bytes = 1;

      for (; bytes < 8 && ABS (value - last) >= INT64_C (1) << (8 * bytes - 1); bytes *= 2)
        append_integer (data, UINT64_C (1) << (8 * bytes - 1), bytes, false);
      append_integer (data, value - last, bytes, false);
      last = value;
    }
  g_checksum_update (checksum, (uint8_t *) data->str, data->len);
  g_checksum_get_digest (checksum, digest, &length);

  g_autofree char *md5 = g_base64_encode (digest, length);
  g_string_printf (
      file,
      "###CBF: VERSION 1.5\ndata_test\n_array_data.header_contents\n;\n%s;\n_array_data.data\n;\n"
      "--CIF-BINARY-FORMAT-SECTION--\nContent-Type: application/octet-stream;\n     "
      "conversions=\"x-CBF_BYTE_OFFSET\"\n"
      "Content-Transfer-Encoding: BINARY\nX-Binary-Size: %zu\nX-Binary-Element-Type: \"signed "
      "32-bit integer\"\n"
      "Content-MD5: %s\nX-Binary-Number-of-Elements: %zu\nX-Binary-Size-Fastest-Dimension: "
      "%u\nX-Binary-Size-Second-Dimension: %u\n\n\x0c\x1a\x04\xd5",
      header, data->len, md5, sc_frame_size (frame), frame->width, frame->height);
  g_string_append_len (file, data->str, data->len);
  g_string_append (file, "\n--CIF-BINARY-FORMAT-SECTION----\n;\n");
  return file;
}

const char *
write_cbf (const char *name, const ScFrame *frame, const char *header)
{
  g_autoptr (GString) cbf = make_cbf (frame, header);

  return write_string (name, cbf);
}

ScFrame *
frame_with_spots (int spots)
{
  ScFrame *frame = flat_frame (64, 48, 0);

  for (size_t i = 0; i < sc_frame_size (frame); i++)
    frame->pixels[i] = (int32_t) (i % 2);
  for (int i = 0; i < spots; i++)
    PIXEL (frame, 6 + 12 * (i % 5), 6 + 11 * (i / 5)) =
        PIXEL (frame, 7 + 12 * (i % 5), 6 + 11 * (i / 5)) = 100;
  return frame;
}

const char *
write_spotted_series (const char *prefix, int count)
{
  for (int i = 0; i < count; i++)
    {
      g_autoptr (ScFrame) frame = frame_with_spots (spots_in (i));

      write_cbf (format ("%s_%04d.cbf", prefix, i + 1), frame, PILATUS_HEADER);
    }
  return scratch (format ("%s_####.cbf", prefix));
}

const char *
write_repeated_series (const char *prefix, const ScFrame *frame, int count)
{
  const char *first = write_cbf (format ("%s_0001.cbf", prefix), frame, PILATUS_HEADER);

  for (int i = 2; i <= count; i++)
    g_assert_cmpint (symlink (first, scratch (format ("%s_%04d.cbf", prefix, i))), ==, 0);
  return scratch (format ("%s_####.cbf", prefix));
}
