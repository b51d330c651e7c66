#include "io/live/cbor.h"

#include "core/number.h"

#include <cbor.h>
#include <math.h>

#define MAX_DEPTH 32
#define MAX_ITEMS 1000000
#define MAX_TEXT 256
#define UNTIL_BREAK UINT64_MAX

struct ScCbor
{
  GBytes *message;
  GArray *items;
  GPtrArray *joined; /* the strings that came in pieces */

  /* While it is parsed. */
  struct
  {
    uint32_t item;
    uint64_t left;
  } open[MAX_DEPTH];
  uint32_t depth;
  GByteArray *pieces; /* of the innermost open item, if that is a string */
  const char *fault;
};

static void
close_item (ScCbor *self)
{
  const uint32_t index = self->open[--self->depth].item;

  g_array_index (self->items, ScCborItem, index).span = self->items->len - index;
}

static void
count_child (ScCbor *self)
{
  while (self->depth > 0 && self->open[self->depth - 1].left != UNTIL_BREAK
         && --self->open[self->depth - 1].left == 0)
    close_item (self);
}

static void
add (ScCbor *self, ScCborItem item, uint64_t children)
{
  if (self->pieces != NULL)
    self->fault = _ ("it is not valid CBOR");
  else if (children > 0 && self->depth == MAX_DEPTH)
    self->fault = _ ("it is nested too deeply");
  else if (self->items->len == MAX_ITEMS)
    self->fault = _ ("it has too many items");
  if (self->fault != NULL)
    return;
  item.span = 1;
  g_array_append_val (self->items, item);
  if (children == 0)
    {
      count_child (self);
      return;
    }
  self->open[self->depth].item = self->items->len - 1;
  self->open[self->depth++].left = children;
}

static void
add_string (ScCbor *self, ScCborKind kind, cbor_data bytes, size_t size)
{
  if (self->pieces != NULL && size < G_MAXUINT - self->pieces->len)
    g_byte_array_append (self->pieces, bytes, (guint) size);
  else
    add (self, (ScCborItem){ .kind = kind, .size = size, .bytes = bytes }, 0);
}

static void
begin_pieces (ScCbor *self, ScCborKind kind)
{
  add (self, (ScCborItem){ .kind = kind }, UNTIL_BREAK);
  if (self->fault != NULL)
    return;
  self->pieces = g_byte_array_sized_new (1);
  g_ptr_array_add (self->joined, self->pieces);
}

static void
on_break (void *data)
{
  ScCbor *self = data;

  if (self->depth == 0 || self->open[self->depth - 1].left != UNTIL_BREAK)
    {
      self->fault = _ ("it is not valid CBOR");
      return;
    }
  if (self->pieces != NULL)
    {
      ScCborItem *string = &g_array_index (self->items, ScCborItem, self->items->len - 1);

      string->bytes = self->pieces->data;
      string->size = self->pieces->len;
      self->pieces = NULL;
    }
  close_item (self);
  count_child (self);
}

#define ON_NUMBER(name, Type, value)                                                               \
  static void name (void *self, Type n)                                                            \
  {                                                                                                \
    add (self, (ScCborItem){ .kind = SC_CBOR_NUMBER, .number = (value) }, 0);                      \
  }
#define ON_START(name, call)                                                                       \
  static void name (void *self) { (call); }

ON_NUMBER (on_u8, uint8_t, n)
ON_NUMBER (on_u16, uint16_t, n)
ON_NUMBER (on_u32, uint32_t, n)
ON_NUMBER (on_u64, uint64_t, (double) n)
ON_NUMBER (on_n8, uint8_t, -1.0 - n)
ON_NUMBER (on_n16, uint16_t, -1.0 - n)
ON_NUMBER (on_n32, uint32_t, -1.0 - n)
ON_NUMBER (on_n64, uint64_t, -1.0 - (double) n)
ON_NUMBER (on_single, float, sc_shortest_of_single (n))
ON_NUMBER (on_double, double, n)
ON_NUMBER (on_truth, bool, n)
ON_START (on_nothing, add (self, (ScCborItem){ .kind = SC_CBOR_NOTHING }, 0))
ON_START (on_open_array, add (self, (ScCborItem){ .kind = SC_CBOR_ARRAY }, UNTIL_BREAK))
ON_START (on_open_map, add (self, (ScCborItem){ .kind = SC_CBOR_MAP }, UNTIL_BREAK))
ON_START (on_open_bytes, begin_pieces (self, SC_CBOR_BYTES))
ON_START (on_open_text, begin_pieces (self, SC_CBOR_TEXT))

static void
on_bytes (void *self, cbor_data bytes, size_t size)
{
  add_string (self, SC_CBOR_BYTES, bytes, size);
}

static void
on_text (void *self, cbor_data bytes, size_t size)
{
  add_string (self, SC_CBOR_TEXT, bytes, size);
}

static void
on_array (void *self, size_t count)
{
  add (self, (ScCborItem){ .kind = SC_CBOR_ARRAY }, MIN (count, MAX_ITEMS));
}

static void
on_map (void *self, size_t count)
{
  add (self, (ScCborItem){ .kind = SC_CBOR_MAP }, 2 * MIN (count, MAX_ITEMS));
}

static void
on_tag (void *self, uint64_t tag)
{
  add (self, (ScCborItem){ .kind = SC_CBOR_TAG, .size = tag }, 1);
}

static const struct cbor_callbacks callbacks = {
  .uint8 = on_u8,
  .uint16 = on_u16,
  .uint32 = on_u32,
  .uint64 = on_u64,
  .negint8 = on_n8,
  .negint16 = on_n16,
  .negint32 = on_n32,
  .negint64 = on_n64,
  .float2 = on_single,
  .float4 = on_single,
  .float8 = on_double,
  .boolean = on_truth,
  .null = on_nothing,
  .undefined = on_nothing,
  .byte_string = on_bytes,
  .byte_string_start = on_open_bytes,
  .string = on_text,
  .string_start = on_open_text,
  .array_start = on_array,
  .indef_array_start = on_open_array,
  .map_start = on_map,
  .indef_map_start = on_open_map,
  .tag = on_tag,
  .indef_break = on_break,
};

/* Returns how many bytes it took. */
static size_t
take_item (ScCbor *self, const uint8_t *bytes, size_t size)
{
  /* libcbor 0.8 refuses the tags 6 to 20. */
  if (size > 0 && bytes[0] >= 0xc6 && bytes[0] <= 0xd4)
    {
      on_tag (self, bytes[0] - 0xc0U);
      return 1;
    }

  const struct cbor_decoder_result result = cbor_stream_decode (bytes, size, &callbacks, self);

  if (result.status != CBOR_DECODER_FINISHED)
    self->fault =
        result.status == CBOR_DECODER_NEDATA ? _ ("it ends early") : _ ("it is not valid CBOR");
  return result.read;
}

ScCbor *
sc_cbor_parse (GBytes *message, GError **error)
{
  g_autoptr (ScCbor) self = g_new0 (ScCbor, 1);
  size_t size = 0;
  const uint8_t *bytes = g_bytes_get_data (message, &size);

  self->message = g_bytes_ref (message);
  self->items = g_array_new (FALSE, FALSE, sizeof (ScCborItem));
  self->joined = g_ptr_array_new_with_free_func ((GDestroyNotify) g_byte_array_unref);
  self->fault = size == 0 ? _ ("it ends early") : NULL;
  for (size_t done = 0; self->fault == NULL && (done == 0 || self->depth > 0);)
    done += take_item (self, bytes + done, size - done);
  if (self->fault == NULL)
    return g_steal_pointer (&self);
  sc_fail (error, SC_ERROR_CORRUPT, "%s", self->fault);
  return NULL;
}

void
sc_cbor_free (ScCbor *cbor)
{
  g_bytes_unref (cbor->message);
  g_array_unref (cbor->items);
  g_ptr_array_unref (cbor->joined);
  g_free (cbor);
}

const ScCborItem *
sc_cbor_root (const ScCbor *cbor)
{
  return sc_cbor_untagged (&g_array_index (cbor->items, ScCborItem, 0));
}

GBytes *
sc_cbor_bytes (const ScCbor *cbor, const ScCborItem *item)
{
  size_t size = 0;
  const uintptr_t offset =
      (uintptr_t) item->bytes - (uintptr_t) g_bytes_get_data (cbor->message, &size);

  return offset < size ? g_bytes_new_from_bytes (cbor->message, offset, item->size)
                       : g_bytes_new (item->bytes, item->size);
}

const ScCborItem *
sc_cbor_untagged (const ScCborItem *item)
{
  while (sc_cbor_is (item, SC_CBOR_TAG))
    item++;
  return item;
}

const ScCborItem *
sc_cbor_next (const ScCborItem *parent, const ScCborItem *child)
{
  if (parent == NULL)
    return NULL;

  const ScCborItem *next = child != NULL ? child + child->span : parent + 1;

  return next < parent + parent->span ? next : NULL;
}

const ScCborItem *
sc_cbor_element (const ScCborItem *array, uint32_t index)
{
  const ScCborItem *bare = sc_cbor_untagged (array);
  const ScCborItem *child = sc_cbor_is (bare, SC_CBOR_ARRAY) ? sc_cbor_next (bare, NULL) : NULL;

  for (; child != NULL && index > 0; index--)
    child = sc_cbor_next (bare, child);
  return child;
}

const ScCborItem *
sc_cbor_member (const ScCborItem *map, const char *key)
{
  const ScCborItem *bare = sc_cbor_untagged (map);
  const ScCborItem *name = sc_cbor_is (bare, SC_CBOR_MAP) ? sc_cbor_next (bare, NULL) : NULL;

  while (name != NULL)
    {
      const ScCborItem *value = sc_cbor_next (bare, name);

      if (value == NULL || sc_cbor_is_text (name, key))
        return value;
      name = sc_cbor_next (bare, value);
    }
  return NULL;
}

double
sc_cbor_number (const ScCborItem *item)
{
  const ScCborItem *bare = sc_cbor_untagged (item);

  return sc_cbor_is (bare, SC_CBOR_NUMBER) && isfinite (bare->number) ? bare->number : NAN;
}

bool
sc_cbor_is_text (const ScCborItem *item, const char *text)
{
  return sc_cbor_is (item, SC_CBOR_TEXT) && item->size == strlen (text)
         && memcmp (item->bytes, text, item->size) == 0;
}

char *
sc_cbor_text (const ScCborItem *item)
{
  const ScCborItem *bare = sc_cbor_untagged (item);

  if (!isnan (sc_cbor_number (bare)))
    return g_strdup (sc_format_exact (bare->number).text);
  if (!sc_cbor_is (bare, SC_CBOR_TEXT))
    return NULL;

  g_autofree char *text = g_strndup ((const char *) bare->bytes, MIN (bare->size, MAX_TEXT));
  return sc_printable (text);
}
