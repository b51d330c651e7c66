/* Reads a virtual dataset's shape and mappings from the file's bytes, by version 3 of the HDF5 File
 * Format Specification. The object's header has a message for each, of which the second points to a
 * block in a global heap. */
#include "io/hdf5/mapping.h"

#include "io/input.h"

#define MAX_BLOCK_BYTES ((uint64_t) 64 << 20)
#define MAX_HEADER_PARTS 64
#define CHECKSUM_BYTES 4

enum
{
  MESSAGE_DATASPACE = 0x01,
  MESSAGE_LAYOUT = 0x08,
  MESSAGE_CONTINUATION = 0x10,
};

enum
{
  HEADER_SIZE_WIDTH = 0x03,
  HEADER_HAS_ORDER = 0x04,
  HEADER_HAS_ATTRIBUTE_LIMITS = 0x10,
  HEADER_HAS_TIMES = 0x20,
};

typedef struct
{
  const uint8_t *next, *end;
  bool is_broken;
} Cursor;

typedef struct
{
  ScInput *input;
  uint64_t base;
  size_t address_bytes, length_bytes;
  uint32_t parts;
  bool has_order;

  int32_t rank;
  hsize_t dims[SC_H5_MAX_RANK];
  uint64_t heap_address, heap_index;
} Reader;

static Cursor
take (Cursor *cursor, uint64_t count)
{
  cursor->is_broken |= count > (uint64_t) (cursor->end - cursor->next);
  if (cursor->is_broken)
    return (Cursor){ cursor->end, cursor->end, true };
  cursor->next += count;
  return (Cursor){ cursor->next - count, cursor->next, false };
}

static uint64_t
take_number (Cursor *cursor, size_t bytes)
{
  const Cursor field = take (cursor, bytes);
  uint64_t number = 0;

  for (const uint8_t *byte = field.end; byte > field.next;)
    number = number << 8 | *--byte;
  return number;
}

static bool
take_signature (Cursor *cursor, const char *signature)
{
  const Cursor field = take (cursor, 4);

  return !field.is_broken && memcmp (field.next, signature, 4) == 0;
}

static char *
take_text (Cursor *cursor)
{
  const size_t length =
      strnlen ((const char *) cursor->next, (size_t) (cursor->end - cursor->next));
  const Cursor field = take (cursor, length + 1);

  return g_strndup ((const char *) field.next, field.is_broken ? 0 : length);
}

/* As much of the range as the file has. Returns the memory that @cursor is over. */
static uint8_t *
load (const Reader *self, uint64_t address, uint64_t size, Cursor *cursor)
{
  const size_t room = MIN (size, MIN (MAX_BLOCK_BYTES, sc_input_size_bound (self->input)));
  uint8_t *bytes = g_malloc (room + 1);
  const int64_t got = sc_input_read_some (self->input, self->base + address, bytes, room, NULL);

  *cursor = (Cursor){ bytes, bytes + MAX (got, 0), false };
  return bytes;
}

static void
read_dataspace (Reader *self, Cursor message)
{
  const uint64_t version = take_number (&message, 1);
  const uint64_t rank = take_number (&message, 1);

  take (&message, version == 1 ? 6 : 2);
  for (uint64_t i = 0; i < MIN (rank, SC_H5_MAX_RANK); i++)
    self->dims[i] = take_number (&message, self->length_bytes);
  self->rank = message.is_broken ? 0 : (int32_t) rank;
}

static void
read_messages (Reader *self, Cursor part)
{
  while (!part.is_broken && part.next < part.end)
    {
      const uint64_t type = take_number (&part, 1);
      const uint64_t size = take_number (&part, 2);

      take (&part, self->has_order ? 3 : 1);

      Cursor message = take (&part, size);

      if (message.is_broken)
        return;
      if (type == MESSAGE_DATASPACE)
        read_dataspace (self, message);
      else if (type == MESSAGE_LAYOUT && take_number (&message, 1) >= 4
               && take_number (&message, 1) == H5D_VIRTUAL)
        {
          self->heap_address = take_number (&message, self->address_bytes);
          self->heap_index = take_number (&message, 4);
        }
      else if (type == MESSAGE_CONTINUATION && ++self->parts < MAX_HEADER_PARTS)
        {
          const uint64_t address = take_number (&message, self->address_bytes);
          Cursor more;
          G_GNUC_UNUSED g_autofree uint8_t *bytes = load (
              self, address, take_number (&message, self->length_bytes) - CHECKSUM_BYTES, &more);

          if (take_signature (&more, "OCHK"))
            read_messages (self, more);
        }
    }
}

static void
read_header (Reader *self, uint64_t address)
{
  Cursor start;
  g_autofree uint8_t *start_bytes = load (self, address, 64, &start);

  if (!take_signature (&start, "OHDR") || take_number (&start, 1) != 2)
    return;

  const uint64_t flags = take_number (&start, 1);

  self->has_order = flags & HEADER_HAS_ORDER;
  take (&start, flags & HEADER_HAS_TIMES ? 16 : 0);
  take (&start, flags & HEADER_HAS_ATTRIBUTE_LIMITS ? 4 : 0);

  const uint64_t size = take_number (&start, (size_t) 1 << (flags & HEADER_SIZE_WIDTH));
  Cursor part;
  G_GNUC_UNUSED g_autofree uint8_t *bytes =
      load (self, address + (uint64_t) (start.next - start_bytes), size, &part);

  read_messages (self, part);
}

/* Only the two kinds that map rectangles are read, and an unlimited one is neither. */
static ScH5Selection
take_selection (Cursor *cursor)
{
  const uint64_t type = take_number (cursor, 4);
  const uint64_t version = take_number (cursor, 4);

  if (type == H5S_SEL_ALL)
    {
      take (cursor, 8);
      return (ScH5Selection){ .kind = SC_H5_SELECTS_ALL };
    }

  const bool is_regular = take_number (cursor, 1) & 1;
  const size_t width = take_number (cursor, 1);
  const uint64_t rank = take_number (cursor, 4);
  ScH5Selection selection = { .kind = SC_H5_SELECTS_REGULAR,
                              .rank = (int32_t) MIN (rank, SC_H5_MAX_RANK) };

  cursor->is_broken |=
      type != H5S_SEL_HYPERSLABS || version != 3 || width < 2 || width > 8 || rank > SC_H5_MAX_RANK;
  /* Otherwise blocks are listed by their first and last corners, and one of them is a rectangle. */
  if (!is_regular && take_number (cursor, width) != 1)
    cursor->is_broken = true;
  for (ScH5Series *series = selection.along; !cursor->is_broken && series < selection.along + rank;
       series++)
    {
      *series = (ScH5Series){ take_number (cursor, width), 1, 1, 1 };
      if (!is_regular)
        continue;
      series->stride = take_number (cursor, width);
      series->count = take_number (cursor, width);
      series->block = take_number (cursor, width);
      cursor->is_broken |= MAX (series->count, series->block) == UINT64_MAX >> (64 - 8 * width);
    }
  for (ScH5Series *series = selection.along;
       !is_regular && series < selection.along + selection.rank; series++)
    series->block = take_number (cursor, width) + 1 - series->start;
  return selection;
}

static GArray *
read_mappings (const Reader *self, Cursor block)
{
  g_autoptr (GArray) mappings = sc_h5_mappings_new ();

  if (take_number (&block, 1) != 0)
    return NULL;
  for (uint64_t left = take_number (&block, self->length_bytes); left > 0 && !block.is_broken;
       left--)
    {
      ScH5Mapping mapping = { .file = take_text (&block) };

      mapping.path = take_text (&block);
      mapping.from = take_selection (&block);
      mapping.to = take_selection (&block);
      g_array_append_val (mappings, mapping);
    }
  return block.is_broken ? NULL : g_steal_pointer (&mappings);
}

/* Each object has its number, 6 other bytes, its size, and its bytes padded to a multiple of 8. */
static GArray *
read_heap (const Reader *self)
{
  Cursor start;
  G_GNUC_UNUSED g_autofree uint8_t *start_bytes = load (self, self->heap_address, 16, &start);

  if (!take_signature (&start, "GCOL"))
    return NULL;
  take (&start, 4);

  Cursor heap;
  G_GNUC_UNUSED g_autofree uint8_t *bytes =
      load (self, self->heap_address, take_number (&start, self->length_bytes), &heap);

  take (&heap, 16);
  while (!heap.is_broken)
    {
      const uint64_t index = take_number (&heap, 2);

      take (&heap, 6);

      const uint64_t size = take_number (&heap, self->length_bytes);

      take (&heap, 8 - self->length_bytes);

      const Cursor object = take (&heap, size);

      if (index == self->heap_index)
        return read_mappings (self, object);
      take (&heap, -size % 8);
    }
  return NULL;
}

GArray *
sc_h5_mappings_of_newer (hid_t from, const char *path, ScH5Array *shape, ScHid *origin)
{
  uint64_t address = 0;
  g_auto (ScHid) group = sc_h5_find_unopened (from, path, &address);

  if (group < 0)
    return NULL;

  g_auto (ScHid) file = H5Iget_file_id (group);
  g_auto (ScHid) creation = H5Fget_create_plist (file);
  g_autofree char *name = sc_h5_file_name (file);
  g_autoptr (ScInput) input = sc_input_peek (name, NULL);
  Reader self = { .input = input };
  hsize_t user_block = 0;

  H5Pget_userblock (creation, &user_block);
  self.base = user_block;
  if (input == NULL || H5Pget_sizes (creation, &self.address_bytes, &self.length_bytes) < 0
      || MAX (self.address_bytes, self.length_bytes) > 8)
    return NULL;
  read_header (&self, address);
  if (self.rank < 2 || self.rank > SC_H5_MAX_RANK || self.heap_index == 0)
    return NULL;
  sc_h5_array_set_shape (shape, self.rank, self.dims);
  *origin = sc_h5_steal (&file);
  return read_heap (&self);
}
