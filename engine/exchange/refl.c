/* A DIALS reflection table: MessagePack, with each column as one block of little-endian values. */
#include "core/system.h"
#include "exchange/spot-formats.h"

#define FLAG_STRONG 32
#define PIXEL_VALID_AND_FOREGROUND 5
/* A shoebox has its panel, its bounds and a 1, and then counts, mask and background for the box. */
#define SHOEBOX_HEAD_BYTES 29
#define SHOEBOX_PIXEL_BYTES 12
#define FRAMING_BYTES 1024

typedef struct
{
  int32_t id, n_signal, bbox[6];
  uint64_t panel, flags;
  double position[3], variance[3], intensity;
} Row;

static void
pack (uint8_t **out, const void *bytes, size_t count)
{
  *out = mempcpy (*out, bytes, count);
}

static void
pack_tag (uint8_t **out, uint8_t tag)
{
  pack (out, &tag, 1);
}

static void
pack_number (uint8_t **out, uint8_t tag, uint32_t value)
{
  pack_tag (out, tag);
  pack (out, &(uint32_t){ GUINT32_TO_BE (value) }, sizeof value);
}

/* Of fewer than 32 bytes. */
static void
pack_text (uint8_t **out, const char *text)
{
  pack_tag (out, (uint8_t) (0xa0 | strlen (text)));
  pack (out, text, strlen (text));
}

static void
begin_column (uint8_t **out, const char *name, const char *type, uint32_t rows, size_t bytes)
{
  pack_text (out, name);
  pack_tag (out, 0x92);
  pack_text (out, type);
  pack_tag (out, 0x92);
  pack_number (out, 0xce, rows);
  pack_number (out, 0xc6, (uint32_t) bytes);
}

static Row
row_of (const ScReflection *r)
{
  return (Row){ .id = (int32_t) r->sweep,
                .n_signal = (int32_t) r->spot.pixels,
                .bbox = { r->spot.left, r->spot.right, r->spot.top, r->spot.bottom, r->first_layer,
                          r->end_layer },
                .panel = r->panel,
                .flags = FLAG_STRONG,
                .position = { r->panel_x + 0.5, r->panel_y + 0.5, r->z },
                .variance = { r->variance[0], r->variance[1], r->variance[2] },
                .intensity = r->spot.intensity };
}

static size_t
volume_of (const ScReflection *r)
{
  return (size_t) (r->spot.right - r->spot.left) * (size_t) (r->spot.bottom - r->spot.top)
         * (size_t) (r->end_layer - r->first_layer);
}

/* A binned pixel's counts are shared out evenly. */
static void
pack_shoebox (uint8_t **out, const ScReflections *table, const ScReflection *r)
{
  const uint32_t bin_x = table->first->frame->bin_x, bin_y = table->first->frame->bin_y;
  const double gain = table->first->task.params.gain > 0 ? table->first->task.params.gain : 1;
  const Row row = row_of (r);

  pack (out, &r->panel, sizeof r->panel);
  pack (out, row.bbox, sizeof row.bbox);
  pack_tag (out, 1);
  memset (*out, 0, SHOEBOX_PIXEL_BYTES * volume_of (r));
  for (size_t i = r->first_pixel; i < r->first_pixel + r->spot.pixels; i++)
    for (uint32_t k = 0; k < bin_x * bin_y; k++)
      {
        const ScVoxel *v = &g_array_index (table->pixels, ScVoxel, i);
        const size_t line =
            (size_t) (v->layer - r->first_layer) * (size_t) (r->spot.bottom - r->spot.top)
            + v->y * bin_y + k / bin_x - r->spot.top;
        uint8_t *at = *out
                      + 4
                            * (line * (size_t) (r->spot.right - r->spot.left) + v->x * bin_x
                               + k % bin_x - r->spot.left);

        memcpy (at, &(float){ (float) (v->value / gain / (bin_x * bin_y)) }, 4);
        memcpy (at + 4 * volume_of (r), &(int32_t){ PIXEL_VALID_AND_FOREGROUND }, 4);
      }
  *out += SHOEBOX_PIXEL_BYTES * volume_of (r);
}

#define COLUMN(name, type, field)                                                                  \
  {                                                                                                \
    name, type, offsetof (Row, field), sizeof ((Row *) NULL)->field                                \
  }

GBytes *
sc_spots_to_refl (const ScReflections *table, GError **error)
{
  static const struct
  {
    const char *name, *type;
    size_t offset, size;
  } columns[] = {
    COLUMN ("id", "int", id),
    COLUMN ("panel", "std::size_t", panel),
    COLUMN ("flags", "std::size_t", flags),
    COLUMN ("xyzobs.px.value", "vec3<double>", position),
    COLUMN ("xyzobs.px.variance", "vec3<double>", variance),
    COLUMN ("intensity.sum.value", "double", intensity),
    COLUMN ("intensity.sum.variance", "double", intensity),
    COLUMN ("n_signal", "int", n_signal),
    COLUMN ("bbox", "int6", bbox),
  };
  const uint32_t count = table->rows->len;
  /* Another program's list has neither bounds nor pixels. */
  const size_t n_columns = G_N_ELEMENTS (columns) - (table->first->strong == NULL);
  size_t boxes = 0;

  for (uint32_t i = 0; table->pixels != NULL && i < count; i++)
    boxes += SHOEBOX_HEAD_BYTES + SHOEBOX_PIXEL_BYTES * volume_of (sc_reflection_at (table, i));
  if (boxes > UINT32_MAX)
    {
      sc_fail (error, SC_ERROR_TOO_LARGE,
               _ ("the spots’ boxes are too large for a reflection file"));
      return NULL;
    }

  uint8_t *const start =
      sc_try_alloc (FRAMING_BYTES + count * (sizeof (Row) + sizeof (double)) + boxes, 1, error);
  uint8_t *out = start;
  if (start == NULL)
    return NULL;
  pack_tag (&out, 0x93);
  pack_text (&out, "dials::af::reflection_table");
  pack_tag (&out, 1);
  pack_tag (&out, 0x83);
  pack_text (&out, "identifiers");
  pack_tag (&out, 0x80);
  pack_text (&out, "nrows");
  pack_number (&out, 0xce, count);
  pack_text (&out, "data");
  pack_tag (&out, (uint8_t) (0x80 | (n_columns + (table->pixels != NULL))));
  for (size_t c = 0; c < n_columns; c++)
    {
      begin_column (&out, columns[c].name, columns[c].type, count, count * columns[c].size);
      for (uint32_t i = 0; i < count; i++)
        {
          const Row row = row_of (sc_reflection_at (table, i));

          pack (&out, (const uint8_t *) &row + columns[c].offset, columns[c].size);
        }
    }
  if (table->pixels != NULL)
    begin_column (&out, "shoebox", "Shoebox<>", count, boxes);
  for (uint32_t i = 0; table->pixels != NULL && i < count; i++)
    pack_shoebox (&out, table, sc_reflection_at (table, i));
  return g_bytes_new_take (start, (size_t) (out - start));
}
