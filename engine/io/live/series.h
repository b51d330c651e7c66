/* What a detector says of a run of images. Immutable once its maker has shared it. */
#pragma once

#include "io/format.h"
#include "io/live/cbor.h"

#define SC_MAX_CHANNELS 8

typedef struct
{
  char *channel;
  ScMask *bits;
} ScChannelMask;

typedef struct
{
  char *key;           /* tells series apart; NULL if nothing does */
  double number;       /* or NAN */
  double planned;      /* its images, or NAN */
  bool has_start;      /* without that, all below is unknown */
  ScMetadata metadata; /* the rotation is that of image 0 */
  ScChannelMask masks[SC_MAX_CHANNELS];
  uint32_t n_masks;
  char *first_channel; /* or NULL */
  bool is_jungfraujoch;
  double error_value, spot_cap; /* or NAN */
} ScLiveSeries;

/* Takes @key. */
ScLiveSeries *sc_live_series_new (char *key, double number);
/* What tells the series of any Stream V2 message apart, or NULL. */
char *sc_live_series_key (const ScCborItem *message);
/* From a start message. What it cannot use becomes a warning in the header. */
ScLiveSeries *sc_live_series_parse (const ScCbor *start);
ScLiveSeries *sc_live_series_ref (const ScLiveSeries *series);
void sc_live_series_unref (ScLiveSeries *series);

/* Adds the message's texts and numbers. */
void sc_header_add_message (ScHeader *header, const ScCborItem *message);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ScLiveSeries, sc_live_series_unref)
