#include "io/live/address.h"

static const struct
{
  const char *scheme, *transport;
  int32_t usual_port;
} kinds[] = {
  [SC_LIVE_SUB] = { "sub+tcp", "tcp", -1 },
  [SC_LIVE_PULL] = { "pull+tcp", "tcp", -1 },
  [SC_LIVE_SIMPLON] = { "simplon", "http", 80 },
};

bool
sc_is_live_address (const char *text)
{
  const char *scheme = text != NULL ? g_uri_peek_scheme (text) : NULL;

  return scheme != NULL
         && (g_str_equal (text, SC_DEMO_LIVE)
             || (g_str_has_prefix (text + strlen (scheme), "://")
                 && !g_file_test (text, G_FILE_TEST_EXISTS)));
}

static bool
parse (const char *text, ScLiveAddress *address, GError **error)
{
  g_autoptr (GUri) uri = g_uri_parse (text, G_URI_FLAGS_NONE, NULL);
  ScLiveKind kind = SC_LIVE_SUB;

  while (kind < SC_LIVE_DEMO && g_strcmp0 (g_uri_peek_scheme (text), kinds[kind].scheme) != 0)
    kind++;
  if (kind == SC_LIVE_DEMO)
    return sc_fail (error, SC_ERROR_ARGUMENT,
                    _ ("a live address is sub+tcp://HOST:PORT for a preview, simplon://HOST for a "
                       "DECTRIS monitor, or pull+tcp://HOST:PORT, which takes the frames"));

  const char *host = uri != NULL ? g_uri_get_host (uri) : NULL;
  if (host == NULL || *host == '\0'
      || host[strspn (host, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS ".-_:")] != '\0'
      || g_uri_get_userinfo (uri) != NULL || g_uri_get_query (uri) != NULL
      || g_uri_get_fragment (uri) != NULL || strlen (g_uri_get_path (uri)) > 1)
    return sc_fail (error, SC_ERROR_ARGUMENT, _ ("only a host and a port may follow “://”"));

  const int32_t stated = g_uri_get_port (uri);
  const int32_t port = stated >= 0 ? stated : kinds[kind].usual_port;
  if (port <= 0)
    return sc_fail (error, SC_ERROR_ARGUMENT, _ ("the address needs a port, as in HOST:31001"));

  g_autofree char *usual =
      g_uri_join (G_URI_FLAGS_NONE, kinds[kind].scheme, NULL, host, stated, "", NULL, NULL);
  g_autofree char *endpoint =
      g_uri_join (G_URI_FLAGS_NONE, kinds[kind].transport, NULL, host, port, "", NULL, NULL);
  *address = (ScLiveAddress){ kind, g_intern_string (usual), g_intern_string (endpoint) };
  return true;
}

bool
sc_live_address_parse (const char *text, ScLiveAddress *address, GError **error)
{
  g_autofree char *bare = g_strstrip (g_strdup (text));

  *address = (ScLiveAddress){ SC_LIVE_DEMO, g_intern_static_string (SC_DEMO_LIVE), NULL };
  if (g_str_equal (bare, SC_DEMO_LIVE) || parse (bare, address, error))
    return true;
  sc_error_name_file (error, bare);
  return false;
}
