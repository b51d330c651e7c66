/* A DIALS reflection table: MessagePack, with each column as one block of little-endian values. */
#include "exchange/spot-formats.h"

#define FLAG_STRONG 32
#define PIXEL_VALID_AND_FOREGROUND 5
#define MAX_SHOEBOX_PIXELS 100000000

static void
pack_number (GByteArray *out, uint8_t tag, uint32_t value)
{
  const uint32_t big = GUINT32_TO_BE (value);

  g_byte_array_append (g_byte_array_append (out, &tag, 1), (const uint8_t *) &big, sizeof big);
}

static void
pack_tag (GByteArray *out, uint8_t tag)
{
  g_byte_array_append (out, &tag, 1);
}

/* Of fewer than 32 bytes. */
static void
pack_text (GByteArray *out, const char *text)
{
  pack_tag (out, (uint8_t) (0xa0 | strlen (text)));
  g_byte_array_append (out, (const uint8_t *) text, (guint) strlen (text));
}

static void
begin_column (GByteArray *out, const char *name, const char *type, uint32_t rows, size_t bytes)
{
  pack_text (out, name);
  pack_tag (out, 0x92);
  pack_text (out, type);
  pack_tag (out, 0x92);
  pack_number (out, 0xce, rows);
  pack_number (out, 0xc6, (uint32_t) bytes);
}

typedef struct
{
  int32_t id, n_signal, bbox[6];
  uint64_t panel, flags;
  double position[3], variance[3], intensity;
  /* For the variance: Σw, Σw², and Σw·(distance from the centroid)² along x and y. */
  double weight, weight_squared, spread[2];
  size_t shoebox; /* where its counts begin */
} Row;

static size_t
area_of (const Row *row)
{
  return (size_t) (row->bbox[1] - row->bbox[0]) * (size_t) (row->bbox[3] - row->bbox[2]);
}

static Row
row_of (const ScSpot *spot, int32_t image)
{
  return (Row){ .n_signal = (int32_t) spot->pixels,
                .bbox = { spot->left, spot->right, spot->top, spot->bottom, image - 1, image },
                .flags = FLAG_STRONG,
                .position = { spot->x + 0.5, spot->y + 0.5, image - 0.5 },
                .intensity = spot->intensity };
}

/* Each has a panel, its bounds, a 1, and then counts, mask and background for the whole box. A
 * binned pixel's counts are shared out evenly. */
static GByteArray *
make_shoeboxes (const ScResult *result, Row *rows)
{
  const ScSpotList *list = &result->list;
  const ScSpotRule rule = result->task.params.spot_rule;
  const ScFrame *frame = result->frame;
  const int32_t bin_x = (int32_t) frame->bin_x;
  const int32_t bin_y = (int32_t) frame->bin_y;
  GByteArray *boxes = g_byte_array_new ();

  for (Row *row = rows; row < rows + list->n_spots; row++)
    {
      g_byte_array_append (boxes, (const uint8_t *) &(uint32_t){ 0 }, sizeof (uint32_t));
      g_byte_array_append (boxes, (const uint8_t *) row->bbox, sizeof row->bbox);
      pack_tag (boxes, 1);
      row->shoebox = boxes->len;
      g_byte_array_set_size (boxes, (guint) (boxes->len + 12 * area_of (row)));
      memset (boxes->data + row->shoebox, 0, 12 * area_of (row));
    }
  for (uint32_t i = 0; i < list->n_runs; i++)
    for (int32_t x = list->runs[i].begin, y = list->runs[i].y;
         list->runs[i].spot != SC_NO_SPOT && x < list->runs[i].end; x++)
      {
        Row *row = &rows[list->runs[i].spot];
        const int32_t pixel = sc_frame_row (result->task.frame, (uint32_t) y)[x];
        const double w = pixel >= rule.saturated_from ? rule.saturated_worth : pixel;
        for (int32_t k = 0; k < bin_x * bin_y; k++)
          {
            const int32_t line = y * bin_y + k / bin_x - row->bbox[2];
            uint8_t *at = boxes->data + row->shoebox
                          + 4
                                * (size_t) (line * (row->bbox[1] - row->bbox[0]) + x * bin_x
                                            + k % bin_x - row->bbox[0]);

            memcpy (at, &(float){ (float) (w / (bin_x * bin_y)) }, 4);
            memcpy (at + 4 * area_of (row), &(int32_t){ PIXEL_VALID_AND_FOREGROUND }, 4);
          }
        row->weight += w;
        row->weight_squared += w * w;
        row->spread[0] += w * pow (sc_unbinned_x (frame, x) + 0.5 - row->position[0], 2);
        row->spread[1] += w * pow (sc_unbinned_y (frame, y) + 0.5 - row->position[1], 2);
      }
  return boxes;
}

/* The squared standard error of the centroid, and that of a pixel's own width. */
static void
set_variance (Row *row)
{
  for (size_t axis = 0; axis < 3; axis++)
    {
      const double unbiased =
          axis < 2 ? row->spread[axis] / (row->weight * row->weight - row->weight_squared) : 0;

      row->variance[axis] = (isfinite (unbiased) && unbiased > 0 ? unbiased : 0) + 1.0 / 12;
    }
}

#define COLUMN(name, type, field)                                                                  \
  {                                                                                                \
    name, type, offsetof (Row, field), sizeof ((Row *) NULL)->field                                \
  }

GBytes *
sc_spots_to_refl (const ScResult *result, GError **error)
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
  const uint32_t count = result->list.n_spots;
  /* Another program's list has neither bounds nor pixels. */
  const size_t n_columns = G_N_ELEMENTS (columns) - (result->strong == NULL);
  g_autofree Row *rows = g_new (Row, count + 1);
  size_t area = 0;

  for (uint32_t i = 0; i < count; i++)
    {
      const ScSpot spot = sc_unbinned_spot (&result->list.spots[i], result->frame);

      rows[i] = row_of (&spot, (int32_t) sc_image_number (result->frame));
      area += area_of (&rows[i]) + 12;
    }
  if (area > MAX_SHOEBOX_PIXELS)
    {
      sc_fail (error, SC_ERROR_TOO_LARGE,
               _ ("the spots’ boxes are too large for a reflection file"));
      return NULL;
    }

  g_autoptr (GByteArray) boxes = make_shoeboxes (result, rows);
  GByteArray *out = g_byte_array_new ();
  for (uint32_t i = 0; i < count; i++)
    set_variance (&rows[i]);
  pack_tag (out, 0x93);
  pack_text (out, "dials::af::reflection_table");
  pack_tag (out, 1);
  pack_tag (out, 0x83);
  pack_text (out, "identifiers");
  pack_tag (out, 0x80);
  pack_text (out, "nrows");
  pack_number (out, 0xce, count);
  pack_text (out, "data");
  pack_tag (out, (uint8_t) (0x80 | (n_columns + (result->strong != NULL))));
  for (size_t c = 0; c < n_columns; c++)
    {
      begin_column (out, columns[c].name, columns[c].type, count, count * columns[c].size);
      for (uint32_t i = 0; i < count; i++)
        g_byte_array_append (out, (const uint8_t *) &rows[i] + columns[c].offset,
                             (guint) columns[c].size);
    }
  if (result->strong != NULL)
    {
      begin_column (out, "shoebox", "Shoebox<>", count, boxes->len);
      g_byte_array_append (out, boxes->data, boxes->len);
    }
  return g_byte_array_free_to_bytes (out);
}
