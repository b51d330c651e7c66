/* A stand-in for a detector, on loopback, for benchmarks. */
#pragma once

#include "core/frame.h"
#include "io/live/address.h"

/* Stream V2's messages for a series of @frame, as 16 bits with bitshuffle and LZ4. */
GBytes *sc_start_message (const ScFrame *frame, uint32_t series);
GBytes *sc_image_message (const ScFrame *frame, uint32_t series, uint32_t id);

typedef struct ScSender ScSender;

/* A PUSH socket on a free port of 127.0.0.1. One thread at a time uses it. */
ScSender *sc_sender_new (ScLiveAddress *address, GError **error);
/* False if no client has room for it within a tenth of a second. */
bool sc_sender_send (ScSender *self, GBytes *message);
void sc_sender_free (ScSender *self);

/* The messages a second that a client gets which does nothing else. */
double sc_receiving_rate (const ScLiveAddress *address, double ms);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ScSender, sc_sender_free)
