#include "fuzz/targets.h"

#include "exchange/phil.h"

#include "io/cbf/cbf.h"
#include "io/event-file.h"
#include "io/hdf5/chunk.h"
#include "io/images/images.h"
#include "io/live/transport.h"
#include "io/spots/spot-file.h"

#include <sys/mman.h>
#include <unistd.h>

/* Legitimate frames can be far larger, but only slow the search down. */
#define MAX_EXPANDED (1 << 20)

static const char *
as_file (const uint8_t *bytes, size_t size)
{
  static int fd = -1;
  static char path[64];

  if (fd < 0)
    {
      fd = memfd_create ("fuzz", 0);
      g_snprintf (path, sizeof path, "/proc/self/fd/%d", fd);
    }
  g_assert_true (ftruncate (fd, size) == 0 && pwrite (fd, bytes, size, 0) == (ssize_t) size);
  return path;
}

static int
check (bool accepted, const GError *error)
{
  g_assert_true (accepted == (error == NULL));
  g_assert_true (
      accepted
      || (strchr (error->message, '\n') == NULL && g_utf8_validate (error->message, -1, NULL)));
  return accepted;
}

static int
read_as (const ScFormat *format, const uint8_t *bytes, size_t size)
{
  const ScOpenOptions options = sc_open_options_default ();
  uint8_t head[SC_PROBE_BYTES + 1] = { 0 };
  g_autoptr (GError) error = NULL;

  memcpy (head, bytes, MIN (size, SC_PROBE_BYTES));
  if (!format->recognises (head))
    return false;

  g_autoptr (ScReader) reader = sc_reader_open (as_file (bytes, size), &options, &error);
  g_autoptr (ScFrame) frame =
      reader != NULL ? reader->read (reader, size % reader->count, &error) : NULL;
  if (frame != NULL)
    g_assert_cmpuint (sc_frame_totals (frame).masked, <=, sc_frame_size (frame));
  return check (frame != NULL, error);
}

static int
run_cbf (const uint8_t *bytes, size_t size)
{
  return read_as (&sc_cbf_format, bytes, size);
}

static int
run_smv (const uint8_t *bytes, size_t size)
{
  return read_as (&sc_smv_format, bytes, size);
}

static int
run_edf (const uint8_t *bytes, size_t size)
{
  return read_as (&sc_edf_format, bytes, size);
}

static int
run_mrc (const uint8_t *bytes, size_t size)
{
  return read_as (&sc_mrc_format, bytes, size);
}

static int
run_tiff (const uint8_t *bytes, size_t size)
{
  return read_as (&sc_tiff_format, bytes, size);
}

static int
run_bruker (const uint8_t *bytes, size_t size)
{
  return read_as (&sc_bruker_format, bytes, size);
}

static int
run_npy (const uint8_t *bytes, size_t size)
{
  return read_as (&sc_npy_format, bytes, size);
}

/* A .geom or an .expt, for a frame of 50 × 30. */
static int
run_geometry (const uint8_t *bytes, size_t size)
{
  static const char header[512 + 50 * 30 * 2] = "{\nHEADER_BYTES=512;SIZE1=50;SIZE2=30;}";
  static char image[64];
  ScOpenOptions options = sc_open_options_default ();
  g_autoptr (GError) error = NULL;

  if (*image == '\0')
    {
      const int fd = memfd_create ("image", 0);

      g_assert_true (write (fd, header, sizeof header) == sizeof header);
      g_snprintf (image, sizeof image, "/proc/self/fd/%d", fd);
    }
  options.geometry = as_file (bytes, size);

  g_autoptr (ScReader) reader = sc_reader_open (image, &options, &error);
  g_autoptr (ScFrame) frame = reader != NULL ? reader->read (reader, 0, &error) : NULL;
  g_autoptr (ScFrame) apart = frame != NULL ? sc_frame_set_apart (frame, &error) : NULL;
  return check (apart != NULL, error);
}

/* Four bytes choose the format; the rest is the chunk. */
static int
run_chunk (const uint8_t *bytes, size_t size)
{
  g_autoptr (GError) error = NULL;

  if (size < 4)
    return false;

  const uint32_t element = 1U << (bytes[1] & 3);
  const ScChunkFormat format = { bytes[0] % (SC_CODEC_BITSHUFFLE_ZSTD + 1), bytes[1] >> 2 & 1,
                                 element, bytes[1] >> 3,
                                 (size_t) element * (bytes[2] + 256 * bytes[3]) };
  g_autofree uint8_t *output = g_malloc (format.bytes + 1);
  const bool accepted =
      format.bytes == 0
      || sc_chunk_decode (&format, bytes + 4, size - 4, 1, sc_chunk_copy, output, &error);
  return check (accepted, error);
}

/* Whatever streaming accepts, expanding bzip2's blocks in parallel must give too. */
static int
run_compressed (const uint8_t *bytes, size_t size)
{
  static uint8_t streamed[MAX_EXPANDED], whole[MAX_EXPANDED];
  g_autoptr (GError) error = NULL;
  g_autoptr (ScInput) stream = sc_input_peek (as_file (bytes, size), &error);
  const int64_t length =
      stream != NULL ? sc_input_read_some (stream, 0, streamed, MAX_EXPANDED, &error) : -1;
  g_autoptr (ScInput) input = sc_input_open (as_file (bytes, size), NULL);
  const int64_t again =
      input != NULL ? sc_input_read_some (input, 0, whole, MAX_EXPANDED, NULL) : -1;

  if (length >= 0)
    g_assert_cmpmem (streamed, length, whole, again);
  return check (length >= 0, error);
}

static int
run_poni (const uint8_t *bytes, size_t size)
{
  g_autofree char *text = g_utf8_make_valid ((const char *) bytes, size);
  g_autoptr (ScFrame) frame = sc_frame_new (8, 6, NULL);
  g_autoptr (GError) error = NULL;
  ScPoni poni;

  for (int i = 0; i < 8 * 6; i++)
    frame->pixels[i] = i;

  const bool accepted =
      sc_poni_parse (text, &poni, &error) && sc_poni_apply (&poni, NAN, frame, &error);
  return check (accepted, error);
}

static int
run_spots (const uint8_t *bytes, size_t size)
{
  g_autoptr (GError) error = NULL;
  /* JSON is JSON-GLib's to parse. */
  g_autoptr (ScSpotFile) file =
      memchr (bytes, '{', size) == NULL ? sc_spot_file_load (as_file (bytes, size), &error) : NULL;

  return file != NULL || error != NULL ? check (file != NULL, error) : false;
}

static int
run_phil (const uint8_t *bytes, size_t size)
{
  g_autofree char *text = g_strndup ((const char *) bytes, size);
  g_autoptr (GError) error = NULL;
  ScPreset preset;
  const bool accepted = sc_phil_read (text, &preset, &error);

  if (!accepted && (error == NULL || strchr (error->message, '\n') != NULL))
    abort ();
  return accepted;
}

static int
run_event (const uint8_t *bytes, size_t size)
{
  g_autofree char *text = g_strndup ((const char *) bytes, size);
  g_autoptr (GError) error = NULL;
  g_autoptr (ScEvent) event = sc_event_parse (text, "event", &error);

  return check (event != NULL, error);
}

/* Twice, so that a start message meets its own series. */
static int
run_message (const uint8_t *bytes, size_t size)
{
  const ScLiveAddress address = { .text = "fuzz" };
  const ScOpenOptions options = sc_open_options_default ();
  g_autoptr (GBytes) message = g_bytes_new (bytes, size);
  g_autoptr (ScReceiver) receiver = sc_receiver_new (&address, SC_KEEP_NEWEST);
  g_autoptr (GError) error = NULL;

  sc_receiver_take_message (receiver, message);
  sc_receiver_take_message (receiver, message);

  const ScLiveStatus status = sc_receiver_status (receiver);
  g_autoptr (GPtrArray) images = sc_receiver_history (receiver, 1);

  if (status.bad > 0 && *status.last_bad == '\0')
    abort ();
  if (images->len == 0)
    return status.bad == 0;

  g_autoptr (ScDataset) dataset =
      sc_live_dataset_new (&address, (ScLiveImage **) images->pdata, 1, &options);
  g_autoptr (ScFrame) frame = sc_dataset_read (dataset, 0, &error);
  g_auto (ScPacked) packed = { 0 };

  sc_dataset_locate (dataset, 0, &packed);
  return check (frame != NULL, error);
}

const FuzzTarget fuzz_targets[] = {
  { "event", run_event },       { "phil", run_phil },
  { "spots", run_spots },       { "cbf", run_cbf },
  { "smv", run_smv },           { "edf", run_edf },
  { "mrc", run_mrc },           { "tiff", run_tiff },
  { "chunk", run_chunk },       { "compressed", run_compressed },
  { "poni", run_poni },         { "bruker", run_bruker },
  { "npy", run_npy },           { "message", run_message },
  { "geometry", run_geometry }, { NULL, NULL },
};
