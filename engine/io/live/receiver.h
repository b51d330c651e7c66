/* Receives a live source's images on a thread of its own, and keeps the newest few. Any thread may
 * use a receiver. */
#pragma once

#include "io/live/dataset.h"

typedef enum
{
  SC_LINK_CONNECTING,
  SC_LINK_UP,
  SC_LINK_LOST,
  SC_LINK_PAUSED,
} ScLinkState;

typedef struct
{
  ScLinkState link;
  char trouble[256];               /* why the link is not up, or "" */
  double link_ms, image_ms;        /* when the link last changed, and the last image came; or 0 */
  uint64_t received, dropped, bad; /* the second were pushed out of a full queue */
  char last_bad[256];              /* what was wrong with the last bad message */
  uint32_t n_series;

  /* Of the newest series. */
  double series, planned; /* or NAN */
  bool joined_late, has_ended;
  uint32_t images, missing, disordered;
} ScLiveStatus;

typedef enum
{
  SC_KEEP_NEWEST, /* for sc_receiver_history() */
  SC_KEEP_SERIES, /* for sc_receiver_next(), up to the end of the first series */
} ScKeeping;

typedef struct ScReceiver ScReceiver;

/* Refuses a PULL address unless the user has said that it @takes_frames. */
ScReceiver *sc_receiver_open (const ScLiveAddress *address, bool takes_frames, ScKeeping keeping,
                              GError **error);
/* Disconnects. What has arrived can still be taken. */
void sc_receiver_stop (ScReceiver *self);
void sc_receiver_free (ScReceiver *self);

const ScLiveAddress *sc_receiver_address (const ScReceiver *self);
ScLiveStatus sc_receiver_status (ScReceiver *self);
/* Only a SUB socket stays open meanwhile, so as not to miss a start message. */
void sc_receiver_pause (ScReceiver *self, bool is_paused);

/* Up to @most of the newest images, the oldest first. */
GPtrArray *sc_receiver_history (ScReceiver *self, uint32_t most);
/* Waits for the oldest image that has not been taken. NULL once no more will come. */
ScDataset *sc_receiver_next (ScReceiver *self, const ScOpenOptions *options);
/* Stops it if no image has come for @idle_s; or, for NAN, for as long as is usual for its kind.
 * Fails if the source cannot be reached by then. */
bool sc_receiver_check_patience (ScReceiver *self, double idle_s, GError **error);

/* "Series 12: 340 of 3,600 images · joined late", or what is wrong with the link. */
char *sc_live_status_text (const ScLiveStatus *status);

/* The next @count images of a source, or as many as its series still has. */
ScDataset *sc_live_open (const char *address, bool takes_frames, uint32_t count,
                         const ScOpenOptions *options, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ScReceiver, sc_receiver_free)
