#include "exchange/remote/listener.h"

/* Past this many, the connection that has been silent longest makes room. */
#define MAX_CLIENTS 32

typedef struct
{
  ScListener *listener;
  GSocket *socket;
  GSource *watch;
  ScAdxvParser parser;
  size_t length;
  char pending[SC_ADXV_MAX_LINE + 1];
} Client;

struct _ScListener
{
  GObject parent;
  uint16_t port;
  GSocket *sockets[2]; /* IPv4, and IPv6 where there is that */
  GSource *watches[2];
  GQueue clients; /* the last to speak is at the tail */
  ScAdxvStyles styles;
};

G_DEFINE_FINAL_TYPE (ScListener, sc_listener, G_TYPE_OBJECT)

static void
end_watch (GSource *watch)
{
  g_source_destroy (watch);
  g_source_unref (watch);
}

/* Below redrawing, so that a flood of commands cannot freeze the window. */
static GSource *
start_watch (GSocket *socket, GSocketSourceFunc ready, void *data)
{
  GSource *watch = g_socket_create_source (socket, G_IO_IN, NULL);

  g_socket_set_blocking (socket, FALSE);
  g_source_set_priority (watch, G_PRIORITY_DEFAULT_IDLE);
  g_source_set_callback (watch, G_SOURCE_FUNC (ready), data, NULL);
  g_source_attach (watch, g_main_context_get_thread_default ());
  return watch;
}

static void
client_free (void *data)
{
  Client *client = data;

  end_watch (client->watch);
  g_object_unref (client->socket);
  sc_adxv_parser_clear (&client->parser);
  g_free (client);
}

/* Returns whether to go on. */
static bool
take_line (Client *client, char *line, size_t length, GError **error)
{
  ScAdxvCommand command;

  line[length] = '\0';
  if (strlen (line) < length)
    return sc_fail (error, SC_ERROR_ARGUMENT, _ ("it sent something other than text"));
  if (!sc_adxv_parse (&client->parser, line, &command, error))
    return false;
  if (command.verb != SC_ADXV_NOTHING)
    g_signal_emit_by_name (client->listener, "command", &command);
  return command.verb != SC_ADXV_EXIT;
}

static bool
take_input (Client *client, GError **error)
{
  g_autoptr (GError) failure = NULL;
  const gssize got = g_socket_receive (client->socket, client->pending + client->length,
                                       SC_ADXV_MAX_LINE - client->length, NULL, &failure);
  char *line = client->pending;

  if (got < 0)
    return g_error_matches (failure, G_IO_ERROR, G_IO_ERROR_WOULD_BLOCK);
  if (got == 0)
    {
      /* A script's last line often lacks its newline. */
      take_line (client, line, client->length, error);
      return false;
    }
  client->length += (size_t) got;
  for (char *end = memchr (line, '\n', client->length); end != NULL;
       end = memchr (line, '\n', client->length))
    {
      if (!take_line (client, line, (size_t) (end - line), error))
        return false;
      client->length -= (size_t) (end + 1 - line);
      line = end + 1;
    }
  memmove (client->pending, line, client->length);
  return client->length < SC_ADXV_MAX_LINE
         || sc_fail (error, SC_ERROR_TOO_LARGE, _ ("it sent a line of over %d bytes"),
                     SC_ADXV_MAX_LINE);
}

static gboolean
client_ready (G_GNUC_UNUSED GSocket *socket, G_GNUC_UNUSED GIOCondition condition, void *data)
{
  Client *client = data;
  g_autoptr (ScListener) self = g_object_ref (client->listener);
  g_autoptr (GError) error = NULL;

  g_queue_remove (&self->clients, client);
  if (take_input (client, &error))
    g_queue_push_tail (&self->clients, client);
  else
    client_free (client);
  if (error != NULL)
    g_signal_emit_by_name (self, "dropped", error->message);
  return G_SOURCE_CONTINUE;
}

static gboolean
accept_client (GSocket *socket, G_GNUC_UNUSED GIOCondition condition, void *data)
{
  ScListener *self = data;
  GSocket *accepted = g_socket_accept (socket, NULL, NULL);

  if (accepted == NULL)
    return G_SOURCE_CONTINUE;
  if (self->clients.length == MAX_CLIENTS)
    client_free (g_queue_pop_head (&self->clients));

  Client *client = g_new0 (Client, 1);

  client->listener = self;
  client->socket = accepted;
  client->parser.styles = &self->styles;
  client->watch = start_watch (accepted, client_ready, client);
  g_queue_push_tail (&self->clients, client);
  return G_SOURCE_CONTINUE;
}

static bool
listen_on (ScListener *self, size_t slot, GSocketFamily family, GError **error)
{
  g_autoptr (GInetAddress) loopback = g_inet_address_new_loopback (family);
  g_autoptr (GSocketAddress) address = g_inet_socket_address_new (loopback, self->port);
  g_autoptr (GSocket) socket =
      g_socket_new (family, G_SOCKET_TYPE_STREAM, G_SOCKET_PROTOCOL_TCP, error);

  if (socket == NULL)
    return false;
  g_socket_set_listen_backlog (socket, 4 * MAX_CLIENTS);

  g_autoptr (GSocketAddress) bound =
      g_socket_bind (socket, address, TRUE, error) && g_socket_listen (socket, error)
          ? g_socket_get_local_address (socket, error)
          : NULL;

  if (bound == NULL)
    return false;
  self->port = g_inet_socket_address_get_port (G_INET_SOCKET_ADDRESS (bound));
  self->watches[slot] = start_watch (socket, accept_client, self);
  self->sockets[slot] = g_steal_pointer (&socket);
  return true;
}

ScListener *
sc_listener_new (uint16_t port, GError **error)
{
  g_autoptr (ScListener) self = g_object_new (SC_TYPE_LISTENER, NULL);
  g_autoptr (GError) failure = NULL;

  self->port = port;
  if (!listen_on (self, 0, G_SOCKET_FAMILY_IPV4, &failure))
    {
      sc_fail (error, SC_ERROR_IO, _ ("cannot listen on port %u: %s"), port, failure->message);
      return NULL;
    }
  listen_on (self, 1, G_SOCKET_FAMILY_IPV6, NULL);
  return g_steal_pointer (&self);
}

uint16_t
sc_listener_port (ScListener *self)
{
  return self->port;
}

static void
sc_listener_finalize (GObject *object)
{
  ScListener *self = SC_LISTENER (object);

  g_queue_clear_full (&self->clients, client_free);
  for (size_t i = 0; i < G_N_ELEMENTS (self->sockets); i++)
    {
      g_clear_pointer (&self->watches[i], end_watch);
      g_clear_object (&self->sockets[i]);
    }
  G_OBJECT_CLASS (sc_listener_parent_class)->finalize (object);
}

static void
sc_listener_class_init (ScListenerClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = sc_listener_finalize;
  g_signal_new ("command", SC_TYPE_LISTENER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
                G_TYPE_POINTER);
  g_signal_new ("dropped", SC_TYPE_LISTENER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
                G_TYPE_STRING);
}

static void
sc_listener_init (G_GNUC_UNUSED ScListener *self)
{
}
