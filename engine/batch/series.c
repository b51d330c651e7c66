#include "batch/series.h"

#include "algorithms/spots/dispersion/untrusted.h"
#include "batch/joiner.h"
#include "batch/stream.h"
#include "core/number.h"
#include "core/system.h"
#include "io/listing.h"
#include "io/spots/spot-file.h"
#include "run/engine.h"

#define FRAME_REACH 1.5

typedef struct
{
  const ScSeriesRun *run;
  uint32_t total;
  GMutex lock; /* for the rest */
  ScJoiner *joiner;
  GHashTable *waiting; /* layers that came early, by their frames */
  uint32_t next, finished;
  GError *error;
} State;

static bool
is_left_out (uint32_t index, void *data)
{
  const ScSeriesRun *run = ((const State *) data)->run;
  const char *ranges = sc_settings_text (&run->side.settings, "scan_range");
  const ScDatasetFile file = sc_dataset_file_of (run->dataset, index);
  const int64_t number =
      *ranges != '\0' && file.end == file.begin + 1 ? sc_file_number (file.path) : -1;

  return !sc_scan_range_has (ranges, number >= 0 ? (double) number : index + 1);
}

static bool
take_frame (const ScStreamed *frame, void *data)
{
  State *state = data;
  const ScSeriesRun *run = state->run;
  ScStrongLayer *layer = frame->error == NULL
                             ? sc_strong_layer_new (frame->results[SC_SIDE_A], run->keeps_pixels)
                             : NULL;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&state->lock);

  if (layer == NULL && state->error == NULL)
    state->error = g_error_copy (frame->error);
  if (layer != NULL)
    g_hash_table_insert (state->waiting, GUINT_TO_POINTER (frame->index), layer);
  for (; state->next < run->end; state->next++)
    if (g_hash_table_steal_extended (state->waiting, GUINT_TO_POINTER (state->next), NULL,
                                     (void **) &layer))
      sc_joiner_add (state->joiner, layer);
    else if (!is_left_out (state->next, state))
      break;
  if (run->report != NULL && !run->report (++state->finished, state->total, run->data)
      && state->error == NULL)
    g_set_error_literal (&state->error, G_IO_ERROR, G_IO_ERROR_CANCELLED, _ ("stopped"));
  return state->error == NULL;
}

bool
sc_side_lists_sweep (const ScSide *side)
{
  g_autoptr (ScSpotFile) file =
      side->engine == &sc_file_engine ? sc_spot_file_load (side->argument, NULL) : NULL;

  return file != NULL && file->is_joined && isnan (sc_settings_get (&side->settings, "entry"));
}

/* Such a list knows better than its frames where each spot is. */
static bool
take_list (State *state, ScReflections *table, GError **error)
{
  const ScSide *side = &state->run->side;
  const ScFrame *frame = table->first->frame;
  const double stated = sc_settings_get (&side->settings, "origin");
  g_autoptr (ScSpotFile) file = sc_spot_file_load (side->argument, error);

  table->frames = state->total;
  table->sweeps = 1;
  table->last_frame = state->run->end - 1;
  for (guint i = 0; file != NULL && i < file->spots->len; i++)
    {
      const ScListedSpot *listed = &g_array_index (file->spots, ScListedSpot, i);
      const double index = file->counts_by_file_number
                               ? frame->index + listed->entry + 1 - sc_image_number (frame)
                               : listed->entry;
      ScSpot spot;

      if (!(index >= state->run->begin && index < state->run->end)
          || is_left_out ((uint32_t) index, state))
        continue;
      if (!sc_listed_spot_place (listed, isnan (stated) ? file->origin : stated, frame, &spot,
                                 error))
        return false;
      sc_reflections_add (table, frame, &spot, NULL, 0,
                          listed->z != 0 ? listed->z
                                         : index - frame->index + sc_image_number (frame) - 0.5);
    }
  return file != NULL;
}

static ScResult *
find_in_first (State *state, GError **error)
{
  const ScSeriesRun *run = state->run;

  for (uint32_t index = run->end; index-- > run->begin;)
    if (!is_left_out (index, state))
      {
        state->next = index;
        state->total++;
      }
  if (state->total == 0 || run->preparation.frames > 1)
    {
      sc_fail (error, SC_ERROR_ARGUMENT,
               state->total == 0 ? _ ("scan_range has none of these frames’ image numbers")
                                 : _ ("the spots of many frames cannot be found in sums of them"));
      return NULL;
    }

  g_autoptr (ScFrame) frame =
      sc_read_finished (run->dataset, state->next, &run->preparation, error);
  ScResult *result = frame != NULL ? sc_find (&run->side, frame, error) : NULL;
  if (frame != NULL && result == NULL)
    sc_error_name_file (error, frame->path);
  return result;
}

ScReflections *
sc_find_in_series (const ScSeriesRun *run, GError **error)
{
  const double start = sc_now_ms ();
  State state = { .run = run };
  g_autoptr (ScResult) first = find_in_first (&state, error);

  if (first == NULL)
    return NULL;

  g_autoptr (ScReflections) table = sc_reflections_new (first, run->keeps_pixels);
  table->is_series = true;
  if (sc_side_lists_sweep (&run->side))
    return take_list (&state, table, error) ? g_steal_pointer (&table) : NULL;

  const ScStream stream = { run->dataset,
                            run->side,
                            state.next + 1,
                            run->end - state.next - 1,
                            run->threads,
                            take_frame,
                            &state,
                            .preparation = run->preparation,
                            .skips = is_left_out,
                            .frame_pixels = sc_frame_size (first->frame),
                            .needs_pixels = true };
  g_mutex_init (&state.lock);
  state.joiner = sc_joiner_new (table);
  state.waiting = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) sc_strong_layer_free);
  if (take_frame (&(ScStreamed){ .index = state.next, .results = { first } }, &state))
    sc_stream_run (&stream);
  sc_joiner_finish (state.joiner);
  g_hash_table_unref (state.waiting);
  g_mutex_clear (&state.lock);
  table->time_ms = sc_now_ms () - start;
  if (state.error != NULL)
    g_propagate_error (error, state.error);
  return state.error == NULL ? g_steal_pointer (&table) : NULL;
}

typedef struct
{
  double key;
  uint32_t a, b;
} Pair;

static int
by_key (const void *left, const void *right)
{
  return (((const Pair *) left)->key > ((const Pair *) right)->key)
         - (((const Pair *) left)->key < ((const Pair *) right)->key);
}

/* Orders spots by their layer, and then along the rows. */
static double
key_of (double layer, double x)
{
  return layer * 4 * SC_MAX_SIDE + CLAMP (x, -1.0 * SC_MAX_SIDE, 2.0 * SC_MAX_SIDE);
}

static GArray *
near_pairs (const ScReflections *a, const ScReflections *b, double tolerance)
{
  g_autoptr (GArray) sorted = g_array_new (FALSE, FALSE, sizeof (Pair));
  GArray *pairs = g_array_new (FALSE, FALSE, sizeof (Pair));

  for (uint32_t i = 0; i < b->rows->len; i++)
    g_array_append_vals (
        sorted,
        &(Pair){ key_of (sc_reflection_at (b, i)->frame, sc_reflection_at (b, i)->spot.x), 0, i },
        1);
  g_array_sort (sorted, by_key);
  for (uint32_t i = 0; i < a->rows->len; i++)
    for (int32_t step = -2; step <= 2; step++)
      {
        const ScReflection *own = sc_reflection_at (a, i);
        const double key = key_of ((double) own->frame + step, own->spot.x);
        guint low = 0;

        for (guint high = sorted->len; low < high;)
          if (g_array_index (sorted, Pair, (low + high) / 2).key < key - tolerance)
            low = (low + high) / 2 + 1;
          else
            high = (low + high) / 2;
        for (; low < sorted->len && g_array_index (sorted, Pair, low).key <= key + tolerance; low++)
          {
            const ScReflection *other = sc_reflection_at (b, g_array_index (sorted, Pair, low).b);
            const double across = hypot (other->spot.x - own->spot.x, other->spot.y - own->spot.y);

            if (across <= tolerance && fabs (other->z - own->z) <= FRAME_REACH
                && (step == 0 || other->sweep == own->sweep || b->first->strong == NULL
                    || a->first->strong == NULL))
              g_array_append_vals (pairs,
                                   &(Pair){ hypot (across, other->z - own->z), i,
                                            g_array_index (sorted, Pair, low).b },
                                   1);
          }
      }
  g_array_sort (pairs, by_key);
  return pairs;
}

ScSeriesMatch
sc_match_series (const ScReflections *a, const ScReflections *b)
{
  const bool is_exact = a->first->strong != NULL && b->first->strong != NULL;
  g_autoptr (GArray) pairs = near_pairs (
      a, b,
      sc_settings_get (&(a->first->strong == NULL ? a : b)->first->side.settings, "tolerance"));
  g_autofree bool *is_taken = g_new0 (bool, b->rows->len + 1);
  g_autofree double *offsets = g_new (double, 3 * (size_t) a->rows->len + 1);
  ScSeriesMatch match = { g_new (uint32_t, a->rows->len + 1), 0, 0, { NAN, NAN, NAN } };
  uint32_t count = 0;

  memset (match.partners, 0xff, a->rows->len * sizeof *match.partners);
  for (guint i = 0; i < pairs->len; i++)
    {
      const Pair pair = g_array_index (pairs, Pair, i);
      const ScReflection *own = sc_reflection_at (a, pair.a), *other = sc_reflection_at (b, pair.b);

      if (match.partners[pair.a] != SC_NO_PARTNER || is_taken[pair.b])
        continue;
      match.partners[pair.a] = pair.b;
      is_taken[pair.b] = true;
      ++*(is_exact && (!sc_spot_equal (&own->spot, &other->spot) || own->z != other->z)
              ? &match.changed
              : &match.matched);
      offsets[count] = other->spot.x - own->spot.x;
      offsets[a->rows->len + count] = other->spot.y - own->spot.y;
      offsets[2 * (size_t) a->rows->len + count++] = other->z - own->z;
    }
  for (size_t axis = 0; count > 0 && axis < 3; axis++)
    match.offset[axis] = sc_median (offsets + axis * a->rows->len, count);
  return match;
}
