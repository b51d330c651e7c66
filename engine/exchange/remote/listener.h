/* Takes adxv's commands on a TCP port of the loopback interface. It never answers, and drops a
 * connection at the first line that is too long or is not the protocol.
 *
 * Signals: "command" with an ScAdxvCommand; "dropped" with the reason. */
#pragma once

#include "exchange/remote/adxv.h"

#include <gio/gio.h>

#define SC_TYPE_LISTENER (sc_listener_get_type ())
G_DECLARE_FINAL_TYPE (ScListener, sc_listener, SC, LISTENER, GObject)

/* @port 0 takes any that is free. */
ScListener *sc_listener_new (uint16_t port, GError **error);
uint16_t sc_listener_port (ScListener *self);
