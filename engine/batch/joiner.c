#include "batch/joiner.h"

/* Of a frame's width, for each frame so far. */
#define ANGLE_TOLERANCE 0.03

struct ScStrongLayer
{
  ScFrame *frame; /* without pixels */
  ScRun *runs;    /* each one's spot is the joiner's to use */
  uint32_t n_runs, strong_pixels;
  int32_t *values;    /* of the runs' pixels, in order */
  ScReflections *own; /* its spots as its finder gives them, where joining would give others */
};

/* One that grows past the largest size keeps only its count. */
typedef struct
{
  GArray *voxels;
  uint64_t count;
} Blob;

struct ScJoiner
{
  ScReflections *table;
  ScSpotRule rule;
  double max_separation, gain;
  ScFrame *first; /* of the present sweep */
  uint32_t length;
  ScStrongLayer *last; /* its runs name their blobs */
  Blob *blobs;
  uint32_t n_blobs;
};

ScStrongLayer *
sc_strong_layer_new (const ScResult *result, bool keeps_pixels)
{
  const ScSpotList *list = &result->list;
  const bool may_join = result->strong != NULL
                        && (result->side.algorithm->masks_first
                            || sc_rotation_turns (result->frame->geometry.rotation));
  ScStrongLayer *layer = g_new0 (ScStrongLayer, 1);
  GArray *values = g_array_new (FALSE, FALSE, sizeof (int32_t));

  layer->frame = sc_frame_new_without_pixels (result->frame->width, result->frame->height);
  sc_frame_copy_setup (layer->frame, result->frame);
  sc_frame_copy_origin (layer->frame, result->frame);
  layer->strong_pixels = result->strong_pixels;
  layer->n_runs = may_join ? list->n_runs : 0;
  layer->runs = g_memdup2 (list->runs, layer->n_runs * sizeof *list->runs);
  for (uint32_t i = 0; i < layer->n_runs; i++)
    for (uint32_t x = list->runs[i].begin; x < list->runs[i].end; x++)
      g_array_append_vals (values, &(int32_t){ sc_counted_value (result, x, list->runs[i].y) }, 1);
  layer->values = (int32_t *) g_array_free (values, FALSE);
  if (result->strong == NULL || !result->side.algorithm->masks_first)
    {
      layer->own = sc_reflections_of (result, keeps_pixels);
      g_clear_pointer (&layer->own->first, sc_result_unref);
    }
  return layer;
}

void
sc_strong_layer_free (ScStrongLayer *layer)
{
  sc_frame_unref (layer->frame);
  g_clear_pointer (&layer->own, sc_reflections_free);
  g_free (layer->runs);
  g_free (layer->values);
  g_free (layer);
}

ScJoiner *
sc_joiner_new (ScReflections *table)
{
  const ScResult *first = table->first;
  const ScJoiner joiner = { .table = table,
                            .rule = first->task.params.spot_rule,
                            .max_separation =
                                sc_settings_get (&first->side.settings, "max_separation"),
                            .gain = first->task.params.gain > 0 ? first->task.params.gain : 1 };

  return g_memdup2 (&joiner, sizeof joiner);
}

static bool
comes_before (const ScVoxel *a, const ScVoxel *b)
{
  return a->layer != b->layer ? a->layer < b->layer : sc_place (a->x, a->y) < sc_place (b->x, b->y);
}

/* Also gives the distance from its largest pixel to its centroid. Sums count from the spot's
 * corner, as DIALS's do, which decides exact ties. */
static ScSpot
measure (const ScVoxel *voxels, uint32_t count, double *separation)
{
  const ScVoxel *peak = voxels;
  int32_t low[] = { INT32_MAX, INT32_MAX, INT32_MAX }, high[] = { 0, 0 };
  double sum = 0, weighted[3] = { 0, 0, 0 }, plain[3] = { 0, 0, 0 }, centre[3];

  for (const ScVoxel *v = voxels; v < voxels + count; v++)
    {
      low[0] = MIN (low[0], v->x);
      low[1] = MIN (low[1], v->y);
      low[2] = MIN (low[2], v->layer);
      high[0] = MAX (high[0], v->x + 1);
      high[1] = MAX (high[1], v->y + 1);
      if (v->value > peak->value || (v->value == peak->value && comes_before (v, peak)))
        peak = v;
    }
  for (const ScVoxel *v = voxels; v < voxels + count; v++)
    {
      const double offsets[] = { v->x - low[0] + 0.5, v->y - low[1] + 0.5,
                                 v->layer - low[2] + 0.5 };

      sum += v->value;
      for (size_t axis = 0; axis < 3; axis++)
        {
          weighted[axis] += v->value * offsets[axis];
          plain[axis] += offsets[axis];
        }
    }
  for (size_t axis = 0; axis < 3; axis++)
    centre[axis] = (sum != 0 ? weighted[axis] / sum : plain[axis] / count) + low[axis];
  *separation = sc_vector_length ((ScVector){
      centre[0] - (peak->x + 0.5), centre[1] - (peak->y + 0.5), centre[2] - (peak->layer + 0.5) });
  return (ScSpot){ centre[0] - 0.5,
                   centre[1] - 0.5,
                   sum,
                   NAN,
                   count,
                   peak->value,
                   (uint16_t) low[0],
                   (uint16_t) high[0],
                   (uint16_t) low[1],
                   (uint16_t) high[1] };
}

static void
finish_blob (ScJoiner *self, Blob *blob)
{
  g_autoptr (GArray) voxels = g_steal_pointer (&blob->voxels);
  double separation = 0;

  self->table->components++;
  self->table->too_small += blob->count < self->rule.min_pixels;
  self->table->too_large += blob->count > self->rule.max_pixels;
  if (blob->count < self->rule.min_pixels || blob->count > self->rule.max_pixels)
    return;

  ScSpot spot = measure ((const ScVoxel *) voxels->data, voxels->len, &separation);
  spot.intensity /= self->gain;
  spot.d_a = sc_geometry_resolution (&self->first->geometry, spot.x, spot.y);
  if (!(separation > self->max_separation))
    sc_reflections_add (self->table, self->first, &spot, (const ScVoxel *) voxels->data,
                        voxels->len, 0);
}

/* A frame that joins no other keeps its finder's own spots. */
static void
end_sweep (ScJoiner *self)
{
  const bool takes_own = self->last != NULL && self->last->own != NULL && self->length == 1;

  for (uint32_t i = 0; i < self->n_blobs; i++)
    if (takes_own)
      g_clear_pointer (&self->blobs[i].voxels, g_array_unref);
    else
      finish_blob (self, &self->blobs[i]);
  if (takes_own)
    sc_reflections_append (self->table, self->last->own);
  g_clear_pointer (&self->blobs, g_free);
  g_clear_pointer (&self->last, sc_strong_layer_free);
  g_clear_pointer (&self->first, sc_frame_unref);
  self->n_blobs = self->length = 0;
}

static bool
continues_sweep (const ScJoiner *self, const ScFrame *frame)
{
  const ScRotation first = self->first->geometry.rotation, next = frame->geometry.rotation;
  const double slip =
      remainder (next.start_deg - (first.start_deg + self->length * first.width_deg), 360);

  return self->table->first->strong != NULL && sc_rotation_turns (first)
         && sc_image_number (frame) == sc_image_number (self->first) + (int32_t) self->length
         && frame->width == self->first->width && frame->height == self->first->height
         && fabs (next.width_deg - first.width_deg) <= ANGLE_TOLERANCE * fabs (first.width_deg)
         && fabs (slip) <= ANGLE_TOLERANCE * fabs (first.width_deg) * self->length;
}

static uint32_t
root_of (uint32_t *parents, uint32_t node)
{
  while (parents[node] != node)
    node = parents[node] = parents[parents[node]];
  return node;
}

/* Unites each of @runs with those of @others that share a column with it, @rise rows up. */
static void
unite_overlaps (uint32_t *parents, const ScRun *runs, uint32_t count, const ScRun *others,
                uint32_t n_others, uint32_t rise)
{
  uint32_t first = 0;

  for (const ScRun *run = runs; run < runs + count; run++)
    {
      while (first < n_others
             && sc_place (others[first].end, others[first].y + rise)
                    <= sc_place (run->begin, run->y))
        first++;
      for (uint32_t i = first;
           i < n_others && others[i].y + rise == run->y && others[i].begin < run->end; i++)
        parents[root_of (parents, run->spot)] = root_of (parents, others[i].spot);
    }
}

/* Takes @voxels, which may be NULL if there are too many. */
static void
absorb (const ScJoiner *self, Blob *blob, GArray *voxels, uint64_t count)
{
  g_autoptr (GArray) smaller = voxels;

  blob->count += count;
  if (blob->count > self->rule.max_pixels)
    g_clear_pointer (&blob->voxels, g_array_unref);
  else if (blob->voxels == NULL)
    blob->voxels = g_steal_pointer (&smaller);
  else if (voxels->len > blob->voxels->len)
    {
      smaller = blob->voxels;
      blob->voxels = g_array_append_vals (voxels, smaller->data, smaller->len);
    }
  else
    g_array_append_vals (blob->voxels, voxels->data, voxels->len);
}

static void
add_run (const ScJoiner *self, Blob *blob, ScRun run, int32_t layer, const int32_t *values)
{
  blob->count += (uint32_t) (run.end - run.begin);
  if (blob->count > self->rule.max_pixels)
    {
      g_clear_pointer (&blob->voxels, g_array_unref);
      return;
    }
  if (blob->voxels == NULL)
    blob->voxels = g_array_new (FALSE, FALSE, sizeof (ScVoxel));
  for (uint16_t x = run.begin; x < run.end; x++)
    g_array_append_vals (blob->voxels, &(ScVoxel){ x, run.y, layer, *values++ }, 1);
}

/* The nodes are the blobs so far, and then the layer's runs. */
static void
join (ScJoiner *self, ScStrongLayer *layer)
{
  const uint32_t nodes = self->n_blobs + layer->n_runs;
  const int32_t number = sc_image_number (layer->frame) - 1;
  const int32_t *values = layer->values;
  g_autofree uint32_t *parents = g_new (uint32_t, nodes + 1);
  g_autofree uint32_t *successors = g_new (uint32_t, nodes + 1);
  Blob *blobs = g_new0 (Blob, layer->n_runs + 1);
  uint32_t count = 0;

  for (uint32_t i = 0; i < nodes; i++)
    {
      parents[i] = i;
      successors[i] = SC_NO_SPOT;
    }
  for (uint32_t i = 0; i < layer->n_runs; i++)
    layer->runs[i].spot = self->n_blobs + i;
  unite_overlaps (parents, layer->runs, layer->n_runs, layer->runs, layer->n_runs, 1);
  if (self->last != NULL)
    unite_overlaps (parents, layer->runs, layer->n_runs, self->last->runs, self->last->n_runs, 0);
  for (ScRun *run = layer->runs; run < layer->runs + layer->n_runs; run++)
    {
      uint32_t *successor = &successors[root_of (parents, run->spot)];

      run->spot = *successor = *successor != SC_NO_SPOT ? *successor : count++;
    }
  for (uint32_t i = 0; i < self->n_blobs; i++)
    if (successors[root_of (parents, i)] != SC_NO_SPOT)
      absorb (self, &blobs[successors[root_of (parents, i)]], self->blobs[i].voxels,
              self->blobs[i].count);
    else
      finish_blob (self, &self->blobs[i]);
  for (const ScRun *run = layer->runs; run < layer->runs + layer->n_runs;
       values += run->end - run->begin, run++)
    add_run (self, &blobs[run->spot], *run, number, values);
  g_free (self->blobs);
  self->blobs = blobs;
  self->n_blobs = count;
}

void
sc_joiner_add (ScJoiner *self, ScStrongLayer *layer)
{
  if (self->first == NULL || !continues_sweep (self, layer->frame))
    {
      end_sweep (self);
      self->first = sc_frame_ref (layer->frame);
      self->table->sweeps++;
    }
  join (self, layer);
  g_clear_pointer (&self->last, sc_strong_layer_free);
  self->last = layer;
  self->length++;
  self->table->frames++;
  self->table->last_frame = layer->frame->index;
  self->table->strong_pixels += layer->strong_pixels;
}

void
sc_joiner_finish (ScJoiner *self)
{
  end_sweep (self);
  sc_reflections_sort (self->table);
  g_free (self);
}
