#include "batch/reflections.h"

#include "io/listing.h"

int32_t
sc_image_number (const ScFrame *frame)
{
  const int64_t number = frame->is_whole_file ? sc_file_number (frame->path) : -1;

  return number >= 0 && number <= SC_MAX_FRAMES ? (int32_t) number : (int32_t) frame->index + 1;
}

ScReflections *
sc_reflections_new (const ScResult *first, bool keeps_pixels)
{
  ScReflections *table = g_new0 (ScReflections, 1);

  table->rows = g_array_new (FALSE, FALSE, sizeof (ScReflection));
  table->pixels =
      keeps_pixels && first->strong != NULL ? g_array_new (FALSE, FALSE, sizeof (ScVoxel)) : NULL;
  table->first = sc_result_ref (first);
  return table;
}

void
sc_reflections_free (ScReflections *table)
{
  g_array_unref (table->rows);
  g_clear_pointer (&table->pixels, g_array_unref);
  g_clear_pointer (&table->first, sc_result_unref);
  g_free (table);
}

/* The squared standard error of the centroid, and that of a pixel's own width. */
static void
measure_voxels (ScReflection *row, const ScFrame *frame, ScPoint centre, const ScVoxel *voxels,
                uint32_t count)
{
  const double sizes[] = { frame->bin_x, frame->bin_y, 1 };
  double sum = 0, squares = 0, depth = 0, spread[3] = { 0, 0, 0 };

  row->first_layer = row->end_layer = voxels[0].layer;
  row->first_place = UINT32_MAX;
  for (const ScVoxel *v = voxels; v < voxels + count; v++)
    {
      row->first_layer = MIN (row->first_layer, v->layer);
      row->end_layer = MAX (row->end_layer, v->layer + 1);
      sum += v->value;
      squares += (double) v->value * v->value;
    }
  for (const ScVoxel *v = voxels; v < voxels + count; v++)
    depth += v->value * (v->layer - row->first_layer + 0.5);
  row->z = sum != 0 && row->end_layer > row->first_layer + 1
               ? depth / sum + row->first_layer
               : (row->first_layer + row->end_layer) / 2.0;
  for (const ScVoxel *v = voxels; v < voxels + count; v++)
    {
      const double offsets[] = { v->x - centre.x, v->y - centre.y, v->layer + 0.5 - row->z };

      for (size_t axis = 0; axis < 3; axis++)
        spread[axis] += v->value * offsets[axis] * offsets[axis];
      if (v->layer == row->first_layer)
        row->first_place = MIN (row->first_place, sc_place (v->x, v->y));
    }
  for (size_t axis = 0; axis < 3; axis++)
    {
      /* DIALS has the values in photons here. */
      const double unbiased =
          spread[axis] * sizes[axis] * sizes[axis] / (sum * sum - squares) * frame->sensor.gain;

      row->variance[axis] += isfinite (unbiased) && unbiased > 0 ? unbiased : 0;
    }
}

ScReflection *
sc_reflections_add (ScReflections *table, const ScFrame *frame, const ScSpot *spot,
                    const ScVoxel *voxels, uint32_t count, double z)
{
  const ScDetector *detector = frame->geometry.detector;
  ScReflection row = { .spot = sc_stored_spot (spot, frame),
                       .z = z,
                       .variance = { 1.0 / 12, 1.0 / 12, 1.0 / 12 },
                       .first_layer = (int32_t) floor (z),
                       .end_layer = (int32_t) floor (z) + 1,
                       .sweep = MAX (table->sweeps, 1) - 1,
                       .panel = detector != NULL ? sc_detector_panel_at (
                                    detector, frame->geometry.layout, spot->x, spot->y)
                                                 : 0 };
  const ScRegion stored =
      detector != NULL ? detector->panels[row.panel].blocks[SC_AS_STORED] : (ScRegion){ 0 };
  const ScRegion searched = detector != NULL
                                ? detector->panels[row.panel].blocks[frame->geometry.layout]
                                : (ScRegion){ 0 };

  row.panel_x = row.spot.x - stored.left;
  row.panel_y = row.spot.y - stored.top;
  if (count > 0)
    {
      row.spot.left = (uint16_t) (row.spot.left - stored.left);
      row.spot.right = (uint16_t) (row.spot.right - stored.left);
      row.spot.top = (uint16_t) (row.spot.top - stored.top);
      row.spot.bottom = (uint16_t) (row.spot.bottom - stored.top);
      measure_voxels (&row, frame, (ScPoint){ spot->x, spot->y }, voxels, count);
    }
  row.frame = (uint32_t) fmax (frame->index + floor (row.z) + 1 - sc_image_number (frame), 0);
  row.first_pixel = table->pixels != NULL ? table->pixels->len : 0;
  for (uint32_t i = 0; table->pixels != NULL && i < count; i++)
    g_array_append_vals (table->pixels,
                         &(ScVoxel){ (uint16_t) (voxels[i].x - searched.left),
                                     (uint16_t) (voxels[i].y - searched.top), voxels[i].layer,
                                     voxels[i].value },
                         1);
  g_array_append_val (table->rows, row);
  return sc_reflection_at (table, table->rows->len - 1);
}

static int
by_score (const void *a, const void *b)
{
  const double first = ((const ScReflection *) a)->spot.intensity,
               second = ((const ScReflection *) b)->spot.intensity;

  return (first < second) - (first > second);
}

ScReflections *
sc_reflections_of (const ScResult *result, bool keeps_pixels)
{
  const ScSpotList *list = &result->list;
  const int32_t layer = sc_image_number (result->frame) - 1;
  ScReflections *table = sc_reflections_new (result, keeps_pixels);
  g_autofree size_t *ends = g_new0 (size_t, list->n_spots + 2);

  for (uint32_t i = 0; i < list->n_runs; i++)
    if (list->runs[i].spot != SC_NO_SPOT)
      ends[list->runs[i].spot + 2] += (size_t) (list->runs[i].end - list->runs[i].begin);
  for (uint32_t i = 0; i < list->n_spots; i++)
    ends[i + 2] += ends[i + 1];

  g_autofree ScVoxel *voxels = g_new (ScVoxel, ends[list->n_spots + 1] + 1);
  for (uint32_t i = 0; i < list->n_runs; i++)
    for (uint16_t x = list->runs[i].begin;
         list->runs[i].spot != SC_NO_SPOT && x < list->runs[i].end; x++)
      voxels[ends[list->runs[i].spot + 1]++] =
          (ScVoxel){ x, list->runs[i].y, layer, sc_counted_value (result, x, list->runs[i].y) };
  for (uint32_t i = 0; i < list->n_spots; i++)
    sc_reflections_add (table, result->frame, &list->spots[i], voxels + ends[i],
                        (uint32_t) (ends[i + 1] - ends[i]), layer + 0.5);
  if (result->side.algorithm->gives_scores)
    g_array_sort (table->rows, by_score);
  else if (result->frame->geometry.detector != NULL)
    sc_reflections_sort (table);
  table->frames = table->sweeps = 1;
  table->last_frame = result->frame->index;
  table->strong_pixels = result->strong_pixels;
  table->components = list->n_spots;
  table->time_ms = result->time_ms;
  return table;
}

void
sc_reflections_append (ScReflections *table, const ScReflections *other)
{
  for (guint i = 0; i < other->rows->len; i++)
    {
      ScReflection row = *sc_reflection_at (other, i);

      row.sweep = table->sweeps - 1;
      row.first_pixel += table->pixels != NULL ? table->pixels->len : 0;
      g_array_append_val (table->rows, row);
    }
  if (table->pixels != NULL && other->pixels != NULL)
    g_array_append_vals (table->pixels, other->pixels->data, other->pixels->len);
  table->components += other->components;
}

static int
in_dials_order (const void *left, const void *right)
{
  const ScReflection *a = left, *b = right;
  const int64_t differences[] = { (int64_t) a->sweep - b->sweep, (int64_t) a->panel - b->panel,
                                  (int64_t) a->first_layer - b->first_layer,
                                  (int64_t) a->first_place - b->first_place };

  for (size_t i = 0; i < G_N_ELEMENTS (differences); i++)
    if (differences[i] != 0)
      return differences[i] > 0 ? 1 : -1;
  return 0;
}

void
sc_reflections_sort (ScReflections *table)
{
  g_array_sort (table->rows, in_dials_order);
}
