#include "exchange/remote/listener.h"
#include "support/support.h"

static ScListener *listener;
static GString *heard;

static void
command (G_GNUC_UNUSED GObject *object, const ScAdxvCommand *command)
{
  g_string_append_printf (heard, "%d", command->verb);
  if (command->verb == SC_ADXV_LOAD_IMAGE)
    g_string_append_printf (heard, "<%s>", command->text);
  else if (command->number != 0)
    g_string_append_printf (heard, "=%g", command->number);
  for (guint i = 0; command->marks != NULL && i < command->marks->len; i++)
    {
      const ScSentMark *mark = &g_array_index (command->marks, ScSentMark, i);

      g_string_append_printf (heard, "(%g,%g,%g,%06x)", mark->at.x, mark->at.y, mark->radius,
                              mark->colour);
    }
  g_string_append_c (heard, ' ');
}

static void
dropped (G_GNUC_UNUSED GObject *object, const char *reason)
{
  g_string_append (heard, reason);
}

static GSocket *
connect_client (void)
{
  GSocket *socket =
      g_socket_new (G_SOCKET_FAMILY_IPV4, G_SOCKET_TYPE_STREAM, G_SOCKET_PROTOCOL_TCP, NULL);
  g_autoptr (GSocketAddress) address =
      g_inet_socket_address_new_from_string ("127.0.0.1", sc_listener_port (listener));

  g_assert_true (g_socket_connect (socket, address, NULL, NULL));
  return socket;
}

/* Returns what was heard by the time that the listener closed the connection, which it never
 * answers. */
static const char *
say (const char *text, size_t length, bool hangs_up)
{
  g_autoptr (GSocket) socket = connect_client ();
  char answer = 0;

  g_string_truncate (heard, 0);
  for (size_t sent = 0; sent < length; sent += 7)
    if (g_socket_send (socket, text + sent, MIN (7, length - sent), NULL, NULL) > 0)
      g_main_context_iteration (NULL, FALSE);
  if (hangs_up)
    g_socket_shutdown (socket, FALSE, TRUE, NULL);
  while (g_socket_condition_check (socket, G_IO_IN) == 0)
    g_main_context_iteration (NULL, FALSE);
  g_assert_cmpint (g_socket_receive (socket, &answer, 1, NULL, NULL), <=, 0);
  return heard->str;
}

#define SAY(text, hangs_up) say (text, sizeof (text) - 1, hangs_up)

static void
test_commands (void)
{
  g_assert_cmpstr (SAY ("load_image /data/my run/a.h5\r\nslab 3\n\nslabs  10\ncontrast_max "
                        "2.5\nraise_window Image\ncontrast_min -1",
                        true),
                   ==, "1</data/my run/a.h5> 2=3 3=10 8=2.5 9 7=-1 ");
  g_assert_cmpstr (SAY ("define_type 1 color blue radius 5\nbox 20 20\n", true), ==, "");
  g_assert_cmpstr (
      SAY ("load_spots 2\n10.5 20.5 1\n3 4 0\nend_of_pack\nload_spots 0\nend_of_pack\n", true), ==,
      "10(10,20,5,2060ff)(2.5,3.5,10,e01b24) 10 ");
  g_assert_cmpstr (SAY ("load_spots 5\n1.5 1.5 1\nend_of_pack\nexit\nslab 1\n", false), ==,
                   "10(1,1,5,2060ff) 12 ");
}

static void
test_strangers_are_dropped (void)
{
  g_autofree char *endless = g_strnfill (2 * SC_ADXV_MAX_LINE, 'a');

  g_assert_cmpstr (SAY ("POST / HTTP/1.1\r\n\r\nslab 2\n", false), ==,
                   "“POST / HTTP/1.1” is not a command of adxv");
  g_assert_cmpstr (SAY ("slab 2\nslab two\nslab 3\n", false), ==,
                   "2=2 “slab two” is not a command of adxv");
  assert_contains (SAY ("load_image a\0b\n", false), "other than text");
  assert_contains (SAY ("load_spots 999999999\n", false), "not a command");
  assert_contains (SAY ("load_spots 1\nnan 1 0\n", false), "not a command");
  assert_contains (say (endless, strlen (endless), false), "a line of over");
}

static void
test_idle_clients_make_room (void)
{
  g_autoptr (GPtrArray) idle = g_ptr_array_new_with_free_func (g_object_unref);

  for (int i = 0; i < 100; i++)
    {
      g_ptr_array_add (idle, connect_client ());
      g_main_context_iteration (NULL, FALSE);
    }
  g_assert_cmpstr (SAY ("slab 4\n", true), ==, "2=4 ");
}

static void
test_only_loopback (void)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *table = NULL;

  g_assert_null (sc_listener_new (sc_listener_port (listener), &error));
  assert_contains (error->message, "cannot listen on port");
  if (g_file_get_contents ("/proc/net/tcp", &table, NULL, NULL) && strchr (table, ':') != NULL)
    assert_contains (table,
                     format (" 0100007F:%04X 00000000:0000 0A", sc_listener_port (listener)));
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  heard = g_string_new (NULL);
  listener = sc_listener_new (0, NULL);
  g_signal_connect (listener, "command", G_CALLBACK (command), NULL);
  g_signal_connect (listener, "dropped", G_CALLBACK (dropped), NULL);
  g_test_add_func ("/listener/commands", test_commands);
  g_test_add_func ("/listener/strangers-are-dropped", test_strangers_are_dropped);
  g_test_add_func ("/listener/idle-clients-make-room", test_idle_clients_make_room);
  g_test_add_func ("/listener/only-loopback", test_only_loopback);
  return g_test_run ();
}
