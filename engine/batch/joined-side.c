#include "batch/joined-side.h"

#include "run/engine.h"

struct ScJoinedSide
{
  ScSideId id;
  ScReflections *table; /* by frame */
};

static int
by_frame (const void *left, const void *right)
{
  return (((const ScReflection *) left)->frame > ((const ScReflection *) right)->frame)
         - (((const ScReflection *) left)->frame < ((const ScReflection *) right)->frame);
}

ScJoinedSide *
sc_joined_side_new (const ScSeriesRun *run, const ScSide *sides, GError **error)
{
  const ScSideId id = sides[SC_SIDE_A].engine == &sc_file_engine ? SC_SIDE_B : SC_SIDE_A;
  ScSeriesRun own = *run, listed = *run;

  own.side = sides[id];
  listed.side = sides[1 - id];
  if (own.side.engine == &sc_file_engine || run->preparation.frames > 1
      || !sc_side_lists_sweep (&listed.side))
    return NULL;

  g_autoptr (ScReflections) list = sc_find_in_series (&listed, error);
  ScReflections *table = list != NULL ? sc_find_in_series (&own, error) : NULL;
  if (table == NULL)
    return NULL;

  /* Two centroids may lie on either side of a frame's end. */
  const ScSeriesMatch match = sc_match_series (table, list);
  for (guint i = 0; i < table->rows->len; i++)
    if (match.partners[i] != SC_NO_PARTNER)
      sc_reflection_at (table, i)->frame = sc_reflection_at (list, match.partners[i])->frame;
  g_free (match.partners);
  g_array_sort (table->rows, by_frame);
  return g_memdup2 (&(ScJoinedSide){ id, table }, sizeof (ScJoinedSide));
}

void
sc_joined_side_free (ScJoinedSide *self)
{
  sc_reflections_free (self->table);
  g_free (self);
}

static uint32_t
count_before (const ScReflections *table, uint32_t frame)
{
  uint32_t low = 0;

  for (uint32_t high = table->rows->len; low < high;)
    if (sc_reflection_at (table, (low + high) / 2)->frame < frame)
      low = (low + high) / 2 + 1;
    else
      high = (low + high) / 2;
  return low;
}

void
sc_joined_side_apply (const ScJoinedSide *self, ScResult *const *results)
{
  ScResult *result = results[self->id];
  const uint32_t first = count_before (self->table, result->frame->index);

  sc_spot_list_clear (&result->list);
  g_clear_pointer (&result->strong, sc_mask_unref);
  result->list.n_spots = count_before (self->table, result->frame->index + 1) - first;
  result->list.spots = g_new (ScSpot, result->list.n_spots);
  for (uint32_t i = 0; i < result->list.n_spots; i++)
    {
      const ScSpot *spot = &sc_reflection_at (self->table, first + i)->spot;
      const ScPoint at = sc_from_stored (result->frame, spot->x, spot->y);

      result->list.spots[i] =
          (ScSpot){ at.x, at.y, spot->intensity, spot->d_a, .pixels = spot->pixels };
    }
}
