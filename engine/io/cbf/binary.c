#include "io/cbf/binary.h"

#include "core/parallel.h"
#include "core/system.h"
#include "io/cbf/byte-offset.h"
#include "io/cbf/packed.h"

#include <openssl/evp.h>

#define BATCH 2048

/* Three escapes and an 8-byte difference. */
#define MOST_BYTES_A_PIXEL 15
/* A run of 128 takes six bits. */
#define MOST_PACKED_A_BYTE 171

typedef struct
{
  const ScCbfBinary *binary;
  const uint8_t *bytes;
  const ScMarkers *markers;
  ScFrame *frame;
  GError *error;
  bool checksum_holds;
} Decode;

/* The value of a field, which may go on over indented lines, without quotes; NULL if absent. */
static char *
field (const char *mime, const char *name)
{
  g_autofree char *pattern =
      g_strdup_printf ("^[ \\t]*%s[ \\t]*:(.*(?:\\n[ \\t]+(?![\\w-]+[ \\t]*:).*)*)", name);
  g_autoptr (GRegex) regex =
      g_regex_new (pattern, G_REGEX_CASELESS | G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;

  if (!g_regex_match (regex, mime, 0, &match))
    return NULL;
  return g_strstrip (g_strdelimit (g_match_info_fetch (match, 1), "\"'\n\t", ' '));
}

static bool
number_field (const char *mime, const char *name, uint64_t *number, GError **error)
{
  g_autofree char *text = field (mime, name);

  if (text == NULL || g_ascii_string_to_unsigned (text, 10, 0, INT64_MAX, number, NULL))
    return true;
  return sc_fail (error, SC_ERROR_CORRUPT, _ ("%s is “%.40s”, which is not a size"), name, text);
}

static bool
parse_type (const char *mime, ScSampleType *type, GError **error)
{
  g_autofree char *stated = field (mime, "X-Binary-Element-Type");
  g_autofree char *order = field (mime, "X-Binary-Element-Byte-Order");
  g_autofree char *text = g_ascii_strdown (stated != NULL ? stated : "unsigned 32-bit integer", -1);
  const uint64_t bits = g_ascii_strtoull (text + strcspn (text, "0123456789"), NULL, 10);
  const bool real = strstr (text, "real") != NULL;

  type->kind = real                                ? SC_SAMPLE_FLOAT
               : strstr (text, "unsigned") != NULL ? SC_SAMPLE_UNSIGNED
                                                   : SC_SAMPLE_SIGNED;
  type->bytes = (uint32_t) bits / 8;
  type->big_endian = order != NULL && g_ascii_strncasecmp (order, "BIG", 3) == 0;
  if (real ? bits == 32 || bits == 64
           : strstr (text, "integer") != NULL
                 && (bits == 8 || bits == 16 || bits == 32 || bits == 64))
    return true;
  return sc_fail (error, SC_ERROR_UNSUPPORTED, _ ("pixels of type “%.40s” are not supported"),
                  text);
}

static bool
parse_compression (const char *mime, ScCbfBinary *binary, GError **error)
{
  g_autofree char *encoding = field (mime, "Content-Transfer-Encoding");
  g_autofree char *upper = g_ascii_strup (mime, -1);
  const char *scheme = strstr (upper, "X-CBF_");

  if (encoding != NULL && g_ascii_strcasecmp (encoding, "BINARY") != 0)
    return sc_fail (error, SC_ERROR_UNSUPPORTED,
                    _ ("the CBF encoding %.40s is not supported, only BINARY"), encoding);
  if (scheme == NULL || g_str_has_prefix (scheme, "X-CBF_NONE"))
    return true;

  g_autofree char *name = g_strndup (scheme, MIN (40, strcspn (scheme, "\"'; \n")));
  const char *variant = strstr (upper, "\"FLAT\"") != NULL ? " flat" : "";
  if (strstr (upper, "UNCORRELATED_SECTIONS") != NULL)
    variant = " uncorrelated_sections";
  if (g_str_has_prefix (name, "X-CBF_BYTE_OFFSET"))
    binary->compression = SC_CBF_BYTE_OFFSET;
  else if (g_str_equal (name, "X-CBF_PACKED") && *variant == '\0')
    binary->compression = SC_CBF_PACKED;
  else
    return sc_fail (
        error, SC_ERROR_UNSUPPORTED,
        _ ("the CBF compression %s%s is not supported, only byte offset and plain packing"), name,
        variant);
  if (binary->type.kind == SC_SAMPLE_FLOAT || binary->type.bytes > 4)
    return sc_fail (error, SC_ERROR_UNSUPPORTED,
                    _ ("CBF compression is supported for integers of up to 32 bits"));
  return true;
}

bool
sc_cbf_binary_parse (const char *mime, ScCbfBinary *binary, GError **error)
{
  g_autofree char *md5 = field (mime, "Content-MD5");

  *binary = (ScCbfBinary){ 0 };
  g_strlcpy (binary->md5, md5 != NULL ? md5 : "", sizeof binary->md5);
  if (!parse_type (mime, &binary->type, error) || !parse_compression (mime, binary, error)
      || !number_field (mime, "X-Binary-Size", &binary->size, error)
      || !number_field (mime, "X-Binary-Number-of-Elements", &binary->elements, error)
      || !number_field (mime, "X-Binary-Size-Fastest-Dimension", &binary->width, error)
      || !number_field (mime, "X-Binary-Size-Second-Dimension", &binary->height, error)
      || !number_field (mime, "X-Binary-Size-Third-Dimension", &binary->depth, error)
      || !number_field (mime, "X-Binary-Size-Padding", &binary->padding, error))
    return false;
  binary->depth = MAX (binary->depth, 1);
  return true;
}

static uint64_t
count_pixels (const ScCbfBinary *binary)
{
  return binary->width * binary->height * binary->depth;
}

bool
sc_cbf_binary_check (const ScCbfBinary *binary, GError **error)
{
  if (binary->width == 0 || binary->height == 0)
    return sc_fail (error, SC_ERROR_CORRUPT, _ ("the header gives no width and height"));
  if (!sc_frame_check_size (binary->width, binary->height, error)
      || !sc_frame_check_size (binary->width, binary->height * MIN (binary->depth, UINT32_MAX),
                               error))
    return false;

  const uint64_t pixels = count_pixels (binary);
  const uint64_t least =
      binary->compression == SC_CBF_PACKED ? pixels / MOST_PACKED_A_BYTE : pixels;
  if (binary->elements != 0 && binary->elements != pixels)
    return sc_fail (error, SC_ERROR_CORRUPT,
                    _ ("the header counts %.0f pixels, but its width and height make %.0f"),
                    (double) binary->elements, (double) pixels);
  if (binary->compression != SC_CBF_PLAIN
          ? binary->size < least || binary->size > (pixels + 32) * MOST_BYTES_A_PIXEL
          : binary->size != pixels * binary->type.bytes)
    return sc_fail (error, SC_ERROR_CORRUPT,
                    _ ("X-Binary-Size is %.0f bytes, which cannot be %.0f pixels"),
                    (double) binary->size, (double) pixels);
  return true;
}

static bool
expand (ScSink *sink, const Decode *decode, GError **error)
{
  const ScCbfBinary *binary = decode->binary;
  const size_t pixels = count_pixels (binary);
  const ScSampleType wide = { binary->type.kind, 4, false };
  const uint32_t sign =
      binary->type.kind == SC_SAMPLE_SIGNED ? 1U << (8 * binary->type.bytes - 1) : 0;
  ScByteOffset stream = { decode->bytes, decode->bytes + binary->size, 0 };
  uint32_t values[BATCH];

  for (size_t done = 0; done < pixels; done += BATCH)
    {
      const size_t count = MIN (BATCH, pixels - done);

      if (!sc_byte_offset_decode (&stream, values, count))
        return sc_fail (error, SC_ERROR_CORRUPT,
                        _ ("the compressed pixels end before the frame does"));
      /* The differences of a narrower type wrap at its own width. */
      for (size_t i = 0; binary->type.bytes < 4 && i < count; i++)
        values[i] = ((values[i] & ((1U << 8 * binary->type.bytes) - 1)) ^ sign) - sign;
      sc_sink_write (sink, done, values, count, wide, decode->markers);
    }
  /* Some writers count their zero padding as data. */
  while (stream.next < stream.end && *stream.next == 0)
    stream.next++;
  return stream.next == stream.end
         || sc_fail (error, SC_ERROR_CORRUPT,
                     _ ("the compressed pixels go on past the frame’s end"));
}

static bool
unpack (ScSink *sink, const Decode *decode, GError **error)
{
  const ScCbfBinary *binary = decode->binary;
  g_autofree int32_t *values = sc_try_alloc (count_pixels (binary), sizeof *values, error);

  if (values == NULL)
    return false;
  if (!sc_cbf_unpack (binary, decode->bytes, values))
    return sc_fail (error, SC_ERROR_CORRUPT, _ ("the compressed pixels end before the frame does"));
  sc_sink_write (sink, 0, values, count_pixels (binary),
                 (ScSampleType){ binary->type.kind, 4, false }, decode->markers);
  return true;
}

static bool
fill (ScSink *sink, void *data, GError **error)
{
  const Decode *decode = data;
  const ScCbfBinary *binary = decode->binary;

  if (binary->compression != SC_CBF_PLAIN)
    return (binary->compression == SC_CBF_PACKED ? unpack : expand) (sink, decode, error);
  sc_sink_write (sink, 0, decode->bytes, count_pixels (binary), binary->type, decode->markers);
  return true;
}

/* OpenSSL's is twice as fast as GLib's. Where a policy forbids MD5, nothing is checked. */
static bool
checksum_holds (const ScCbfBinary *binary, const uint8_t *bytes)
{
  uint8_t digest[EVP_MAX_MD_SIZE];
  unsigned length = 0;

  if (!EVP_Digest (bytes, binary->size, digest, &length, EVP_md5 (), NULL))
    return true;

  g_autofree char *text = g_base64_encode (digest, length);
  return g_str_equal (text, binary->md5);
}

/* The checksum takes longer than decoding, so the two run side by side. */
static void
run_part (uint32_t part, void *data)
{
  Decode *decode = data;
  const ScCbfBinary *binary = decode->binary;

  if (part == 0)
    decode->checksum_holds = binary->md5[0] == '\0' || checksum_holds (binary, decode->bytes);
  else
    decode->frame =
        sc_frame_decode (binary->width, binary->height * binary->depth,
                         binary->type.kind == SC_SAMPLE_FLOAT, fill, decode, &decode->error);
}

ScFrame *
sc_cbf_binary_decode (const ScCbfBinary *binary, const uint8_t *bytes, const ScMarkers *markers,
                      GError **error)
{
  Decode decode = { .binary = binary, .bytes = bytes, .markers = markers };

  sc_parallel_for (2, SC_ALL_THREADS, run_part, &decode);
  if (!decode.checksum_holds)
    {
      g_clear_pointer (&decode.frame, sc_frame_unref);
      g_clear_error (&decode.error);
      sc_fail (error, SC_ERROR_CORRUPT, _ ("the pixels do not match their MD5 checksum"));
    }
  else if (decode.error != NULL)
    g_propagate_error (error, decode.error);
  return decode.frame;
}
