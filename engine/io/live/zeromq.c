/* Stream V2 and Jungfraujoch's preview. The socket only ever receives. */
#include "core/system.h"
#include "io/live/transport.h"

#include <zmq.h>

#define MONITOR "inproc://monitor"
/* ZeroMQ reconnects by itself, except after a message that is too large. */
#define RETRY_MS 3000

typedef struct
{
  ScReceiver *receiver;
  void *context, *socket, *monitor;
  bool is_up;
  double retry_ms;
} Connection;

static void
connect_socket (Connection *self)
{
  if (zmq_connect (self->socket, sc_receiver_address (self->receiver)->endpoint) != 0)
    sc_receiver_set_link (self->receiver, false, zmq_strerror (zmq_errno ()));
  self->retry_ms = sc_now_ms () + RETRY_MS;
}

static void *
open_connection (ScReceiver *receiver)
{
  const ScLiveAddress *address = sc_receiver_address (receiver);
  /* The keep-alives notice a host that was switched off. */
  const struct
  {
    int name, value;
  } options[] = { { ZMQ_LINGER, 0 },
                  { ZMQ_RCVHWM, 8 },
                  { ZMQ_IPV6, strchr (address->endpoint, '[') != NULL },
                  { ZMQ_TCP_KEEPALIVE, 1 },
                  { ZMQ_TCP_KEEPALIVE_IDLE, 5 },
                  { ZMQ_TCP_KEEPALIVE_INTVL, 2 },
                  { ZMQ_TCP_KEEPALIVE_CNT, 3 } };
  Connection *self = g_new0 (Connection, 1);

  self->receiver = receiver;
  self->context = zmq_ctx_new ();
  self->socket = zmq_socket (self->context, address->kind == SC_LIVE_PULL ? ZMQ_PULL : ZMQ_SUB);
  self->monitor = zmq_socket (self->context, ZMQ_PAIR);
  for (size_t i = 0; i < G_N_ELEMENTS (options); i++)
    zmq_setsockopt (self->socket, options[i].name, &options[i].value, sizeof (int));
  zmq_setsockopt (self->socket, ZMQ_MAXMSGSIZE, &(int64_t){ SC_MAX_MESSAGE_BYTES },
                  sizeof (int64_t));
  if (address->kind == SC_LIVE_SUB)
    zmq_setsockopt (self->socket, ZMQ_SUBSCRIBE, "", 0);
  zmq_socket_monitor (self->socket, MONITOR,
                      ZMQ_EVENT_HANDSHAKE_SUCCEEDED | ZMQ_EVENT_DISCONNECTED);
  zmq_connect (self->monitor, MONITOR);
  connect_socket (self);
  return self;
}

/* An event's number, and then its endpoint. */
static void
take_event (Connection *self)
{
  uint16_t event = 0;
  char rest = 0;
  const bool was_up = self->is_up;

  zmq_recv (self->monitor, &event, sizeof event, 0);
  zmq_recv (self->monitor, &rest, sizeof rest, 0);
  self->is_up = event == ZMQ_EVENT_HANDSHAKE_SUCCEEDED;
  self->retry_ms = sc_now_ms () + RETRY_MS;
  sc_receiver_set_link (self->receiver, self->is_up,
                        was_up ? NULL : _ ("the port answers, but not as this kind of socket"));
}

static void
free_message (void *message)
{
  zmq_msg_close (message);
  g_free (message);
}

static void
take_message (const Connection *self)
{
  zmq_msg_t *message = g_new (zmq_msg_t, 1);

  zmq_msg_init (message);

  const bool has_come = zmq_msg_recv (message, self->socket, ZMQ_DONTWAIT) >= 0;
  g_autoptr (GBytes) bytes = g_bytes_new_with_free_func (
      zmq_msg_data (message), zmq_msg_size (message), free_message, message);

  if (has_come)
    sc_receiver_take_message (self->receiver, bytes);
}

static void
poll_connection (void *state)
{
  Connection *self = state;
  zmq_pollitem_t items[] = { { .socket = self->socket, .events = ZMQ_POLLIN },
                             { .socket = self->monitor, .events = ZMQ_POLLIN } };

  if (zmq_poll (items, G_N_ELEMENTS (items), SC_POLL_MS) < 0)
    g_usleep (SC_POLL_MS * G_TIME_SPAN_MILLISECOND);
  /* The link is not called lost before all that it brought has been taken. */
  if (items[1].revents != 0 && (items[0].revents == 0 || !self->is_up))
    take_event (self);
  else if (items[0].revents != 0)
    take_message (self);
  else if (!self->is_up && sc_now_ms () > self->retry_ms)
    {
      zmq_disconnect (self->socket, sc_receiver_address (self->receiver)->endpoint);
      connect_socket (self);
    }
}

static void
close_connection (void *state)
{
  Connection *self = state;

  zmq_socket_monitor (self->socket, NULL, 0);
  zmq_close (self->socket);
  zmq_close (self->monitor);
  zmq_ctx_term (self->context);
  g_free (self);
}

const ScTransport sc_zeromq_transport = { open_connection, poll_connection, close_connection };
