#include "algorithms/spots/label.h"

#define EMPTY (SC_NO_SPOT - 1)
#define UNSEEN (SC_NO_SPOT - 2)

/* Gives @label to the component of @seed, and leaves its pixels in @members. */
static void
flood (const ScMask *mask, uint32_t *labels, uint32_t seed, uint32_t label, bool edges_only,
       GArray *members)
{
  g_array_set_size (members, 0);
  g_array_append_val (members, seed);
  labels[seed] = label;
  for (uint32_t next = 0; next < members->len; next++)
    {
      const int64_t x = g_array_index (members, uint32_t, next) % mask->width;
      const int64_t y = g_array_index (members, uint32_t, next) / mask->width;

      for (int64_t row = MAX (y - 1, 0); row <= MIN (y + 1, mask->height - 1); row++)
        for (int64_t column = MAX (x - 1, 0); column <= MIN (x + 1, mask->width - 1); column++)
          {
            const uint32_t neighbour = (uint32_t) (row * mask->width + column);

            if (labels[neighbour] != UNSEEN || (edges_only && row != y && column != x))
              continue;
            labels[neighbour] = label;
            g_array_append_val (members, neighbour);
          }
    }
}

static void
labels_to_runs (const ScMask *mask, const uint32_t *labels, ScSpotList *list)
{
  GArray *runs = g_array_new (FALSE, FALSE, sizeof (ScRun));

  for (uint32_t y = 0; y < mask->height; y++)
    {
      const uint32_t *row = labels + (size_t) y * mask->width;

      for (uint32_t x = 0; x < mask->width; x++)
        {
          const ScRun pixel = { (uint16_t) y, (uint16_t) x, (uint16_t) (x + 1), 0, row[x] };

          if (row[x] == EMPTY)
            continue;
          if (x > 0 && row[x - 1] != EMPTY)
            g_array_index (runs, ScRun, runs->len - 1).end++;
          else
            g_array_append_val (runs, pixel);
        }
    }
  list->n_runs = runs->len;
  list->runs = (ScRun *) g_array_free (runs, FALSE);
}

ScSpotList
sc_label_reference (const ScMask *strong, const ScMask *allowed, ScSpotRule rule)
{
  const uint32_t size = strong->width * strong->height;
  g_autofree uint32_t *labels = g_new0 (uint32_t, size);
  g_autoptr (GArray) members = g_array_new (FALSE, FALSE, sizeof (uint32_t));
  ScSpotList list = { 0 };

  for (uint32_t y = 0; y < strong->height; y++)
    for (uint32_t x = 0; x < strong->width; x++)
      {
        const bool counts =
            sc_mask_get (strong, x, y) && (allowed == NULL || sc_mask_get (allowed, x, y));
        labels[y * strong->width + x] = counts ? UNSEEN : EMPTY;
      }

  for (uint32_t pixel = 0; pixel < size; pixel++)
    {
      if (labels[pixel] != UNSEEN)
        continue;
      flood (strong, labels, pixel, list.n_spots, rule.edges_only, members);
      if (members->len >= rule.min_pixels && members->len <= rule.max_pixels)
        list.n_spots++;
      else
        for (uint32_t i = 0; i < members->len; i++)
          labels[g_array_index (members, uint32_t, i)] = SC_NO_SPOT;
    }

  labels_to_runs (strong, labels, &list);
  return list;
}
