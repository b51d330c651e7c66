/* Where a live source is. */
#pragma once

#include "core/error.h"

#define SC_DEMO_LIVE "demo:live"

typedef enum
{
  SC_LIVE_SUB,
  SC_LIVE_PULL, /* it takes the frames away from every other client */
  SC_LIVE_SIMPLON,
  SC_LIVE_DEMO,
} ScLiveKind;

/* A plain value; its texts are interned. */
typedef struct
{
  ScLiveKind kind;
  const char *text;     /* in its usual form */
  const char *endpoint; /* as ZeroMQ or HTTP takes it */
} ScLiveAddress;

/* Whether @text, which may be NULL, is meant as an address and not as a file, even if a wrong one.
 */
bool sc_is_live_address (const char *text);
/* Errors name the address. */
bool sc_live_address_parse (const char *text, ScLiveAddress *address, GError **error);
