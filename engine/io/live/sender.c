#include "io/live/sender.h"

#include "core/system.h"
#include "io/hdf5/copies.h"

#include <cbor.h>
#include <zmq.h>

#define SEND_WAIT_MS 100
#define LONGEST_HEAD 9

struct ScSender
{
  void *context, *socket;
};

/* Appends what a cbor_encode_…() writes. */
#define PUT(message, encode, value)                                                                \
  G_STMT_START                                                                                     \
  {                                                                                                \
    uint8_t head[LONGEST_HEAD];                                                                    \
    g_byte_array_append ((message), head, (guint) encode ((value), head, sizeof head));            \
  }                                                                                                \
  G_STMT_END

static void
put_text (GByteArray *message, const char *text)
{
  PUT (message, cbor_encode_string_start, strlen (text));
  g_byte_array_append (message, (const uint8_t *) text, (guint) strlen (text));
}

static void
put_count (GByteArray *message, uint32_t count)
{
  PUT (message, cbor_encode_uint, count);
}

static void
put_number (GByteArray *message, const char *key, double value)
{
  put_text (message, key);
  PUT (message, cbor_encode_double, value);
}

static void
put_tagged_list (GByteArray *message, uint64_t tag, size_t count)
{
  PUT (message, cbor_encode_tag, tag);
  PUT (message, cbor_encode_array_start, count);
}

static GByteArray *
begin_message (const char *type, uint32_t series, size_t more_members)
{
  GByteArray *message = g_byte_array_new ();

  PUT (message, cbor_encode_map_start, 2 + more_members);
  put_text (message, "type");
  put_text (message, type);
  put_text (message, "series_id");
  put_count (message, series);
  return message;
}

GBytes *
sc_start_message (const ScFrame *frame, uint32_t series)
{
  const ScGeometry *geometry = &frame->geometry;
  GByteArray *message = begin_message ("start", series, 7);

  put_number (message, "incident_wavelength", geometry->wavelength_a);
  put_number (message, "detector_distance", geometry->distance_mm / 1e3);
  put_number (message, "pixel_size_x", geometry->pixel_x_mm / 1e3);
  put_number (message, "pixel_size_y", geometry->pixel_y_mm / 1e3);
  put_number (message, "beam_center_x", geometry->beam_x_px);
  put_number (message, "beam_center_y", geometry->beam_y_px);
  put_number (message, "saturation_value", frame->saturation_value);
  return g_byte_array_free_to_bytes (message);
}

GBytes *
sc_image_message (const ScFrame *frame, uint32_t series, uint32_t id)
{
  g_autoptr (GBytes) chunk = sc_encode_as_detector (frame);
  GByteArray *message = begin_message ("image", series, 2);

  put_text (message, "image_id");
  put_count (message, id);
  put_text (message, "data");
  PUT (message, cbor_encode_map_start, 1);
  put_text (message, "threshold_1");
  put_tagged_list (message, 40, 2);
  PUT (message, cbor_encode_array_start, 2);
  put_count (message, frame->height);
  put_count (message, frame->width);
  PUT (message, cbor_encode_tag, 69);
  put_tagged_list (message, 56500, 3);
  put_text (message, "bslz4");
  put_count (message, sizeof (uint16_t));
  PUT (message, cbor_encode_bytestring_start, g_bytes_get_size (chunk));
  g_byte_array_append (message, g_bytes_get_data (chunk, NULL), (guint) g_bytes_get_size (chunk));
  return g_byte_array_free_to_bytes (message);
}

ScSender *
sc_sender_new (ScLiveAddress *address, GError **error)
{
  g_autoptr (ScSender) self = g_new0 (ScSender, 1);
  char endpoint[64] = "";

  self->context = zmq_ctx_new ();
  self->socket = zmq_socket (self->context, ZMQ_PUSH);
  zmq_setsockopt (self->socket, ZMQ_LINGER, &(int){ 0 }, sizeof (int));
  zmq_setsockopt (self->socket, ZMQ_SNDHWM, &(int){ 16 }, sizeof (int));
  zmq_setsockopt (self->socket, ZMQ_SNDTIMEO, &(int){ SEND_WAIT_MS }, sizeof (int));
  if (zmq_bind (self->socket, "tcp://127.0.0.1:*") != 0
      || zmq_getsockopt (self->socket, ZMQ_LAST_ENDPOINT, endpoint, &(size_t){ sizeof endpoint })
             != 0)
    {
      sc_fail (error, SC_ERROR_IO, _ ("cannot send on 127.0.0.1: %s"), zmq_strerror (zmq_errno ()));
      return NULL;
    }

  g_autofree char *text = g_strconcat ("pull+", endpoint, NULL);
  return sc_live_address_parse (text, address, error) ? g_steal_pointer (&self) : NULL;
}

static void
release (G_GNUC_UNUSED void *data, void *bytes)
{
  g_bytes_unref (bytes);
}

bool
sc_sender_send (ScSender *self, GBytes *message)
{
  zmq_msg_t part;

  zmq_msg_init_data (&part, (void *) g_bytes_get_data (message, NULL), g_bytes_get_size (message),
                     release, g_bytes_ref (message));

  const bool is_sent = zmq_msg_send (&part, self->socket, 0) >= 0;

  zmq_msg_close (&part);
  return is_sent;
}

void
sc_sender_free (ScSender *self)
{
  zmq_close (self->socket);
  zmq_ctx_term (self->context);
  g_free (self);
}

double
sc_receiving_rate (const ScLiveAddress *address, double ms)
{
  void *context = zmq_ctx_new ();
  void *socket = zmq_socket (context, ZMQ_PULL);
  const double start = sc_now_ms () + ms / 4;
  uint32_t count = 0;
  zmq_msg_t message;

  zmq_setsockopt (socket, ZMQ_RCVTIMEO, &(int){ SEND_WAIT_MS }, sizeof (int));
  zmq_connect (socket, address->endpoint);
  zmq_msg_init (&message);
  while (sc_now_ms () < start + ms)
    count += zmq_msg_recv (&message, socket, 0) >= 0 && sc_now_ms () >= start;
  zmq_msg_close (&message);
  zmq_close (socket);
  zmq_ctx_term (context);
  return 1e3 * count / ms;
}
