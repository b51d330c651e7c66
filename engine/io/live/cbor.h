/* A CBOR message as a tree whose strings still lie in the message, since one may be 70 MB. */
#pragma once

#include "core/error.h"

typedef enum
{
  SC_CBOR_NOTHING, /* null or undefined */
  SC_CBOR_NUMBER,  /* also a truth value */
  SC_CBOR_BYTES,
  SC_CBOR_TEXT,
  SC_CBOR_ARRAY,
  SC_CBOR_MAP,
  SC_CBOR_TAG,
} ScCborKind;

/* Its children follow it, a map's keys and values in turn. */
typedef struct
{
  ScCborKind kind;
  uint32_t span; /* itself and all below it */
  uint64_t size; /* of a string; or the number of a tag */
  double number;
  const uint8_t *bytes;
} ScCborItem;

typedef struct ScCbor ScCbor;

ScCbor *sc_cbor_parse (GBytes *message, GError **error);
void sc_cbor_free (ScCbor *cbor);
/* Without the tags around it. */
const ScCborItem *sc_cbor_root (const ScCbor *cbor);
/* Those of a byte string. They outlive @cbor. */
GBytes *sc_cbor_bytes (const ScCbor *cbor, const ScCborItem *item);

/* All of these take NULL for an item, and give NULL or NAN for what is absent or of another kind.
 */
const ScCborItem *sc_cbor_untagged (const ScCborItem *item);
/* The child of @parent after @child, or its first for NULL. */
const ScCborItem *sc_cbor_next (const ScCborItem *parent, const ScCborItem *child);
const ScCborItem *sc_cbor_element (const ScCborItem *array, uint32_t index);
const ScCborItem *sc_cbor_member (const ScCborItem *map, const char *key);
/* Finite, or NAN. */
double sc_cbor_number (const ScCborItem *item);
bool sc_cbor_is_text (const ScCborItem *item, const char *text);
/* Printable, and cut if it is long. A number is spelt out. */
char *sc_cbor_text (const ScCborItem *item);

static inline bool
sc_cbor_is (const ScCborItem *item, ScCborKind kind)
{
  return item != NULL && item->kind == kind;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ScCbor, sc_cbor_free)
