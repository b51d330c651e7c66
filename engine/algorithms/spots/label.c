/* Union-find over runs. A component's root is its first run, so spots come out in raster order. */
#include "algorithms/spots/label.h"

#include "core/sets.h"

static void
reserve (ScSpotList *list, uint32_t *capacity, uint32_t more)
{
  if (list->runs != NULL && list->n_runs + more <= *capacity)
    return;
  *capacity = 2 * (list->n_runs + more);
  list->runs = g_renew (ScRun, list->runs, *capacity);
}

static void
collect_runs (ScSpotList *list, const ScMask *strong, const ScMask *allowed)
{
  uint32_t capacity = 0;

  for (uint32_t y = 0; y < strong->height; y++)
    {
      const uint64_t *words = sc_mask_row (strong, y);
      uint64_t inside = 0;

      reserve (list, &capacity, strong->width / 2 + 1);
      for (uint32_t w = 0; w < strong->stride; w++)
        {
          if ((words[w] | inside) == 0)
            continue;

          const uint64_t bits = allowed != NULL ? words[w] & sc_mask_row (allowed, y)[w] : words[w];
          for (uint64_t edges = bits ^ (bits << 1 | inside); edges != 0; inside ^= 1)
            {
              const uint16_t x = (uint16_t) (w * 64 + sc_take_lowest_bit (&edges));

              if (inside)
                list->runs[list->n_runs - 1].end = x;
              else
                list->runs[list->n_runs++] =
                    (ScRun){ (uint16_t) y, x, (uint16_t) strong->width, 0, SC_NO_SPOT };
            }
        }
    }
}

static void
link_rows (const ScSpotList *list, int32_t reach, uint32_t *parents)
{
  const ScRun *runs = list->runs;
  uint32_t above = 0;

  for (uint32_t i = 0; i < list->n_runs; i++)
    {
      const int32_t row = runs[i].y - 1;

      parents[i] = i;
      while (runs[above].y < row
             || (runs[above].y == row && runs[above].end + reach <= runs[i].begin))
        above++;
      for (uint32_t j = above; runs[j].y == row && runs[j].begin < runs[i].end + reach; j++)
        sc_sets_join (parents, i, j);
    }
}

ScSpotList
sc_label (const ScMask *strong, const ScMask *allowed, ScSpotRule rule)
{
  ScSpotList list = { 0 };

  collect_runs (&list, strong, allowed);

  g_autofree uint32_t *parents = g_new (uint32_t, list.n_runs);
  g_autofree uint32_t *sizes = g_new0 (uint32_t, list.n_runs);
  link_rows (&list, sc_run_reach (rule), parents);
  for (uint32_t i = 0; i < list.n_runs; i++)
    {
      parents[i] = sc_sets_root (parents, i);
      sizes[parents[i]] += (uint32_t) (list.runs[i].end - list.runs[i].begin);
    }
  for (uint32_t i = 0; i < list.n_runs; i++)
    if (parents[i] != i)
      list.runs[i].spot = list.runs[parents[i]].spot;
    else if (sc_size_passes (rule, sizes[i]))
      list.runs[i].spot = list.n_spots++;
  return list;
}
