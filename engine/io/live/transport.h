/* What a kind of live source provides, and what it tells its receiver. All on the receiver's
 * thread. */
#pragma once

#include "io/live/receiver.h"

/* A poll returns about this soon if nothing comes. */
#define SC_POLL_MS 20
#define SC_MAX_MESSAGE_BYTES (1 << 30)

typedef struct
{
  void *(*open) (ScReceiver *receiver);
  void (*poll) (void *state);
  void (*close) (void *state);
} ScTransport;

extern const ScTransport sc_zeromq_transport, sc_simplon_transport, sc_demo_transport;

/* A receiver without a thread or a source, which only takes what it is given. */
ScReceiver *sc_receiver_new (const ScLiveAddress *address, ScKeeping keeping);

/* One of Stream V2. */
void sc_receiver_take_message (ScReceiver *self, GBytes *message);
/* These two take their argument. The image belongs to the newest series. */
void sc_receiver_take_series (ScReceiver *self, ScLiveSeries *series);
void sc_receiver_take_image (ScReceiver *self, ScLiveImage *image);
void sc_receiver_end_series (ScReceiver *self);
void sc_receiver_count_bad (ScReceiver *self, const char *why);

/* @trouble may be NULL. */
void sc_receiver_set_link (ScReceiver *self, bool is_up, const char *trouble);
/* False once a transport should give up what it is doing. */
bool sc_receiver_is_wanted (ScReceiver *self);
