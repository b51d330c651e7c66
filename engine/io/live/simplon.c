/* A DECTRIS detector's monitor. It only ever sends GET, and never asks for images/next, which would
 * take an image from a buffer that others share. */
#include "core/number.h"
#include "core/system.h"
#include "io/json.h"
#include "io/live/transport.h"

#include <curl/curl.h>
#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

#define NEWEST_IMAGE "monitor/api/1.8.0/images/monitor?timeout=500"
#define MODE "monitor/api/1.8.0/config/mode"
#define DETECTOR "detector/api/1.8.0/config/"
/* The monitor is meant for ten images a second at most. */
#define ASK_MS 100
#define RETRY_MS 1000
#define STALL_S 10L
#define MAX_JSON_BYTES 65536

enum
{
  HTTP_OK = 200,
  HTTP_TIMEOUT = 408,
};

typedef struct
{
  ScReceiver *receiver;
  CURL *curl;
  GByteArray *body;
  size_t limit;
  GBytes *last; /* the last image's file */
  char *series; /* and what identifies it */
  double image;
  uint32_t count;
  bool is_enabled;
  double next_ms;
} Monitor;

static size_t
append (const char *bytes, size_t size, size_t count, void *data)
{
  const Monitor *self = data;

  if (size * count > self->limit - self->body->len)
    return 0;
  g_byte_array_append (self->body, (const uint8_t *) bytes, (guint) (size * count));
  return size * count;
}

static int
gives_up (void *receiver, G_GNUC_UNUSED curl_off_t total, G_GNUC_UNUSED curl_off_t done,
          G_GNUC_UNUSED curl_off_t total_sent, G_GNUC_UNUSED curl_off_t sent)
{
  return !sc_receiver_is_wanted (receiver);
}

/* Returns the status, and the answer in self->body; or 0, having told the receiver why not. */
static long
get (Monitor *self, const char *path, size_t limit)
{
  g_autofree char *url =
      g_strjoin ("/", sc_receiver_address (self->receiver)->endpoint, path, NULL);
  long status = 0;

  self->limit = limit;
  g_byte_array_set_size (self->body, 0);
  curl_easy_setopt (self->curl, CURLOPT_URL, url);

  const CURLcode code = curl_easy_perform (self->curl);

  if (code == CURLE_OK)
    curl_easy_getinfo (self->curl, CURLINFO_RESPONSE_CODE, &status);
  else if (code != CURLE_ABORTED_BY_CALLBACK)
    sc_receiver_set_link (self->receiver, false, curl_easy_strerror (code));
  return status;
}

static JsonObject *
body_as_json (const Monitor *self)
{
  g_autofree char *text = g_strndup ((const char *) self->body->data, self->body->len);

  return text != NULL ? sc_json_parse_object (text, NULL) : NULL;
}

static void
report_status (const Monitor *self, long status)
{
  g_autofree char *text = g_strdup_printf (
      _ ("it answers with HTTP status %ld, and may be no SIMPLON 1.8 detector"), status);

  if (status != 0)
    sc_receiver_set_link (self->receiver, false, text);
}

static bool
check_mode (Monitor *self)
{
  const long status = get (self, MODE, MAX_JSON_BYTES);
  g_autoptr (JsonObject) mode = status == HTTP_OK ? body_as_json (self) : NULL;
  const bool is_enabled = g_strcmp0 (sc_json_text (mode, "value"), "enabled") == 0;

  if (status == HTTP_OK)
    sc_receiver_set_link (
        self->receiver, is_enabled,
        _ ("the detector’s monitor mode is not “enabled”, and Spotcheck changes no setting"));
  else
    report_status (self, status);
  return is_enabled;
}

/* What the image states goes before what the detector is set to now. */
static void
complete (Monitor *self, const char *key, double scale, double *value, ScHeader *header)
{
  g_autofree char *path = g_strconcat (DETECTOR, key, NULL);
  g_autoptr (JsonObject) answer =
      isnan (*value) && get (self, path, MAX_JSON_BYTES) == HTTP_OK ? body_as_json (self) : NULL;
  const double number = sc_json_member (answer, "value");

  if (!isfinite (number))
    return;
  *value = scale == 1 ? number : sc_round_to_digits (scale * number, 14);
  sc_header_add (header, key, sc_format_exact (number).text);
}

static ScLiveSeries *
describe_series (Monitor *self, const ScFrame *frame)
{
  ScLiveSeries *series =
      sc_live_series_new (g_strdup (self->series), sc_header_number (frame->header, "series"));
  ScGeometry *geometry = &series->metadata.geometry;
  ScHeader *header = series->metadata.header;
  double cutoff = frame->saturation_value;

  series->has_start = true;
  *geometry = frame->geometry;
  complete (self, "wavelength", 1, &geometry->wavelength_a, header);
  complete (self, "detector_distance", 1e3, &geometry->distance_mm, header);
  complete (self, "beam_center_x", 1, &geometry->beam_x_px, header);
  complete (self, "beam_center_y", 1, &geometry->beam_y_px, header);
  complete (self, "x_pixel_size", 1e3, &geometry->pixel_x_mm, header);
  complete (self, "y_pixel_size", 1e3, &geometry->pixel_y_mm, header);
  complete (self, "countrate_correction_count_cutoff", 1, &cutoff, header);
  sc_geometry_drop_placeholders (geometry);
  sc_metadata_offer_saturation (&series->metadata, cutoff, "countrate_correction_count_cutoff");
  return series;
}

static ScFrame *
read_tiff (GBytes *tiff, GError **error)
{
  const ScOpenOptions options = sc_open_options_default ();
  size_t size = 0;
  const char *bytes = g_bytes_get_data (tiff, &size);

  /* Readers go by content, and other formats may name files on this machine. */
  if (size < 4 || (memcmp (bytes, "II*", 4) != 0 && memcmp (bytes, "MM\0*", 4) != 0))
    {
      sc_fail (error, SC_ERROR_CORRUPT, _ ("it is no TIFF image"));
      return NULL;
    }

  const int fd = memfd_create ("monitor", MFD_CLOEXEC);
  g_autofree char *path = g_strdup_printf ("/proc/self/fd/%d", fd);
  g_autoptr (ScReader) reader = write (fd, bytes, size) == (ssize_t) size
                                        || sc_fail (error, SC_ERROR_IO, "%s", g_strerror (errno))
                                    ? sc_reader_open (path, &options, error)
                                    : NULL;
  ScFrame *frame = reader != NULL ? reader->read (reader, 0, error) : NULL;

  if (fd >= 0)
    close (fd);
  return frame;
}

static void
take_frame (Monitor *self, const ScFrame *frame)
{
  const char *unique = sc_header_find (frame->header, "series_unique_id");
  const double image = sc_header_number (frame->header, "image_number");
  g_autofree char *series = g_strdup_printf ("%s %.0f", unique != NULL ? unique : "",
                                             sc_header_number (frame->header, "series"));

  if (g_strcmp0 (series, self->series) != 0)
    {
      g_free (self->series);
      self->series = g_steal_pointer (&series);
      sc_receiver_take_series (self->receiver, describe_series (self, frame));
    }
  else if (image == self->image)
    return;
  self->image = image;
  sc_receiver_take_image (self->receiver,
                          sc_live_image_of_frame (frame, image >= 0 && image < UINT32_MAX
                                                             ? (uint32_t) image
                                                             : self->count++));
}

static void
take_body (Monitor *self)
{
  g_autoptr (GBytes) tiff = g_byte_array_free_to_bytes (self->body);
  g_autoptr (GError) error = NULL;

  self->body = g_byte_array_new ();
  if (self->last != NULL && g_bytes_equal (tiff, self->last))
    return;
  g_clear_pointer (&self->last, g_bytes_unref);
  self->last = g_bytes_ref (tiff);

  g_autoptr (ScFrame) frame = read_tiff (tiff, &error);

  if (frame != NULL)
    take_frame (self, frame);
  else
    sc_receiver_count_bad (self->receiver, error->message);
}

static void
poll_monitor (void *state)
{
  Monitor *self = state;
  const double now = sc_now_ms ();

  if (now < self->next_ms)
    {
      g_usleep (SC_POLL_MS * G_TIME_SPAN_MILLISECOND);
      return;
    }
  self->next_ms = now + RETRY_MS;
  if (!self->is_enabled && !check_mode (self))
    return;

  const long status = get (self, NEWEST_IMAGE, SC_MAX_MESSAGE_BYTES);

  /* Without an image, the mode may have been changed. */
  self->is_enabled = status == HTTP_OK;
  if (status == HTTP_OK || status == HTTP_TIMEOUT)
    self->next_ms = now + ASK_MS;
  else
    report_status (self, status);
  if (status == HTTP_OK)
    take_body (self);
}

static void *
open_monitor (ScReceiver *receiver)
{
  Monitor *self = g_new0 (Monitor, 1);

  *self = (Monitor){ .receiver = receiver, .curl = curl_easy_init (), .body = g_byte_array_new () };
  /* Only the host that the user named is contacted: curl follows no redirection unasked. */
  curl_easy_setopt (self->curl, CURLOPT_PROXY, "");
  curl_easy_setopt (self->curl, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt (self->curl, CURLOPT_CONNECTTIMEOUT, STALL_S);
  curl_easy_setopt (self->curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
  curl_easy_setopt (self->curl, CURLOPT_LOW_SPEED_TIME, STALL_S);
  curl_easy_setopt (self->curl, CURLOPT_WRITEFUNCTION, append);
  curl_easy_setopt (self->curl, CURLOPT_WRITEDATA, self);
  curl_easy_setopt (self->curl, CURLOPT_XFERINFOFUNCTION, gives_up);
  curl_easy_setopt (self->curl, CURLOPT_XFERINFODATA, receiver);
  curl_easy_setopt (self->curl, CURLOPT_NOPROGRESS, 0L);
  return self;
}

static void
close_monitor (void *state)
{
  Monitor *self = state;

  curl_easy_cleanup (self->curl);
  g_byte_array_unref (self->body);
  g_clear_pointer (&self->last, g_bytes_unref);
  g_free (self->series);
  g_free (self);
}

const ScTransport sc_simplon_transport = { open_monitor, poll_monitor, close_monitor };
