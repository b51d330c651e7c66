/* A DIALS reflection table in MessagePack: [signature, version, { "data": { column: [type, [rows,
 * bytes]] } }]. Only as much of MessagePack is read as it takes to walk that. */
#include "io/spots/spot-file.h"

typedef enum
{
  OTHER,
  BYTES,
  ARRAY,
  MAP
} Kind;

typedef struct
{
  const uint8_t *next, *end;
  bool broken;
} Cursor;

typedef struct
{
  Kind kind;
  uint64_t length;
  const uint8_t *bytes;
} Item;

enum
{
  POSITION,
  INTENSITY,
  PIXELS,
  ID,
  PANEL,
  N_COLUMNS
};
static const struct
{
  const char *name;
  size_t row_bytes;
} columns[N_COLUMNS] = {
  { "xyzobs.px.value", 24 },
  { "intensity.sum.value", 8 },
  { "n_signal", 4 },
  { "id", 4 },
  { "panel", 8 },
};

static const uint8_t *
take (Cursor *cursor, uint64_t count)
{
  cursor->broken = cursor->broken || count > (uint64_t) (cursor->end - cursor->next);
  if (cursor->broken)
    return NULL;
  cursor->next += count;
  return cursor->next - count;
}

static uint64_t
take_number (Cursor *cursor, size_t count)
{
  const uint8_t *bytes = take (cursor, count);
  uint64_t number = 0;

  for (size_t i = 0; bytes != NULL && i < count; i++)
    number = number << 8 | bytes[i];
  return number;
}

/* An array or a map is followed by its members. */
static Item
next_item (Cursor *cursor)
{
  /* For the tags from 0xc0: the bytes of the length that follows, or else of the value. */
  static const uint8_t sizes[32] = { 0, 0, 0, 0, 1, 2, 4, 1, 2,  4, 4, 8, 1, 2, 4, 8,
                                     1, 2, 4, 8, 2, 3, 5, 9, 17, 1, 2, 4, 2, 4, 2, 4 };
  const uint64_t tag = take_number (cursor, 1);
  Item item = { OTHER, 0, NULL };

  if (tag >= 0x80 && tag < 0xc0)
    item = (Item){ tag < 0x90   ? MAP
                   : tag < 0xa0 ? ARRAY
                                : BYTES,
                   tag & (tag < 0xa0 ? 0x0f : 0x1f), NULL };
  else if ((tag >= 0xc4 && tag <= 0xc9) || (tag >= 0xd9 && tag <= 0xdf))
    item = (Item){ tag >= 0xde   ? MAP
                   : tag >= 0xdc ? ARRAY
                                 : BYTES,
                   take_number (cursor, sizes[tag - 0xc0]) + (tag >= 0xc7 && tag <= 0xc9), NULL };
  else if (tag >= 0xc0 && tag < 0xe0)
    take (cursor, sizes[tag - 0xc0]);
  if (item.kind == BYTES)
    item.bytes = take (cursor, item.length);
  return cursor->broken ? (Item){ OTHER, 0, NULL } : item;
}

/* Passes one value, and returns the last string or blob within it. */
static Item
skip_value (Cursor *cursor)
{
  Item last = { OTHER, 0, NULL };

  for (uint64_t left = 1; left > 0 && !cursor->broken; left--)
    {
      const Item item = next_item (cursor);

      left += item.kind == MAP ? 2 * item.length : item.kind == ARRAY ? item.length : 0;
      if (item.kind == BYTES)
        last = item;
    }
  return last;
}

static bool
is_text (Item item, const char *text)
{
  return item.kind == BYTES && item.length == strlen (text)
         && memcmp (item.bytes, text, item.length) == 0;
}

static void
find_columns (Cursor *cursor, Item *found)
{
  next_item (cursor);
  skip_value (cursor);
  skip_value (cursor);
  for (uint64_t keys = next_item (cursor).length; keys > 0 && !cursor->broken; keys--)
    {
      if (!is_text (skip_value (cursor), "data"))
        {
          skip_value (cursor);
          continue;
        }
      for (uint64_t count = next_item (cursor).length; count > 0 && !cursor->broken; count--)
        {
          const Item name = skip_value (cursor);
          const Item blob = skip_value (cursor);

          for (size_t i = 0; i < N_COLUMNS; i++)
            if (is_text (name, columns[i].name))
              found[i] = blob;
        }
    }
}

static double
cell (const Item *found, size_t column, size_t row, size_t part)
{
  union
  {
    double real;
    int32_t whole;
  } value = { 0 };

  if (found[column].bytes == NULL)
    return NAN;
  memcpy (&value, found[column].bytes + row * columns[column].row_bytes + 8 * part,
          MIN (columns[column].row_bytes, 8));
  return column <= INTENSITY ? value.real : value.whole;
}

bool
sc_spots_from_msgpack (const uint8_t *bytes, size_t size, ScSpotFile *file, GError **error)
{
  Cursor cursor = { bytes, bytes + size, false };
  Item found[N_COLUMNS] = { 0 };

  find_columns (&cursor, found);
  if (cursor.broken)
    return sc_fail (error, SC_ERROR_CORRUPT, _ ("the reflection table is truncated or damaged"));
  if (found[POSITION].bytes == NULL)
    return sc_fail (error, SC_ERROR_CORRUPT, _ ("the reflection table has no column %s"),
                    columns[POSITION].name);

  const size_t rows = found[POSITION].length / columns[POSITION].row_bytes;
  for (size_t i = 0; i < N_COLUMNS; i++)
    if (found[i].bytes != NULL && found[i].length != rows * columns[i].row_bytes)
      return sc_fail (error, SC_ERROR_CORRUPT, _ ("the column %s has the wrong length"),
                      columns[i].name);

  g_autofree double *ids = g_new (double, rows);
  for (size_t row = 0; row < rows; row++)
    {
      ids[row] = cell (found, ID, row, 0);
      g_array_append_vals (
          file->spots,
          &(ScListedSpot){ cell (found, POSITION, row, 0), cell (found, POSITION, row, 1),
                           cell (found, INTENSITY, row, 0), cell (found, PIXELS, row, 0),
                           cell (found, POSITION, row, 2),
                           .panel = (uint32_t) fmax (cell (found, PANEL, row, 0) + 1, 0) },
          1);
    }
  sc_spots_settle_dials (file, ids);
  return true;
}
