#include "run/runner.h"

#include "algorithms/spots/resolution-mask.h"
#include "core/parallel.h"

struct ScFinder
{
  GCancellable *overtaken; /* borrowed, or NULL */
  uint32_t threads;
  const ScEngine *engine;
  const char *argument;
  void *state; /* NULL while no engine is open */
  ScResolutionMask limits;
  ScFrame *unscaled, *scaled;
  double scale;
  ScRingMap *rings;
  uint32_t warm; /* a bit for each of the tracker's kernels that has run */
  bool reuses_masks;
  ScResult *last; /* only if it reuses masks */
};

ScFinder *
sc_finder_new (uint32_t threads)
{
  ScFinder *finder = g_new0 (ScFinder, 1);

  finder->threads = threads;
  return finder;
}

void
sc_finder_reuse_masks (ScFinder *finder)
{
  finder->reuses_masks = true;
}

static void
close_engine (ScFinder *finder)
{
  g_clear_pointer (&finder->last, sc_result_unref);
  if (finder->state != NULL)
    finder->engine->close (g_steal_pointer (&finder->state));
}

void
sc_finder_free (ScFinder *finder)
{
  close_engine (finder);
  sc_resolution_mask_clear (&finder->limits);
  g_clear_pointer (&finder->rings, sc_ring_map_unref);
  g_clear_pointer (&finder->unscaled, sc_frame_unref);
  g_clear_pointer (&finder->scaled, sc_frame_unref);
  g_free (finder);
}

static bool
open_engine (ScFinder *finder, const ScSide *side, GError **error)
{
  if (finder->state != NULL && finder->engine == side->engine && finder->argument == side->argument)
    return true;
  close_engine (finder);
  finder->warm = 0;
  finder->engine = side->engine;
  finder->argument = side->argument;
  finder->state = side->engine->open (side->argument, finder->threads, error);
  return finder->state != NULL;
}

static bool
update_scaled (ScFinder *finder, const ScFrame *frame, double scale, GError **error)
{
  if (finder->scaled != NULL && frame == finder->unscaled && scale == finder->scale)
    return true;
  g_clear_pointer (&finder->unscaled, sc_frame_unref);
  g_clear_pointer (&finder->scaled, sc_frame_unref);
  finder->unscaled = sc_frame_ref (frame);
  finder->scaled = sc_frame_scale (frame, scale, error);
  finder->scale = scale;
  return finder->scaled != NULL;
}

/* The task borrows from the finder. */
static bool
prepare (ScFinder *finder, const ScSide *side, const ScFrame *frame, ScFindTask *task,
         GError **error)
{
  const ScSettings settings = sc_side_resolve (side, frame);

  if (side->algorithm->is_for_events)
    return sc_fail (error, SC_ERROR_ARGUMENT, _ ("%s is for tracker events, and this is a frame"),
                    side->algorithm->name);
  if (!sc_settings_check (&settings, error)
      || !update_scaled (finder, frame, sc_settings_get (&settings, "scale"), error)
      || !side->algorithm->describe (finder->scaled, &settings, &task->params, error)
      || !sc_resolution_mask_update (&finder->limits, frame, &settings, finder->threads, error))
    return false;
  if (task->params.method != SC_METHOD_RINGS)
    g_clear_pointer (&finder->rings, sc_ring_map_unref);
  else if (!sc_ring_map_update (&finder->rings, frame, &task->params.rings, finder->threads, error))
    return false;
  task->params.partition.width = frame->width;
  task->params.partition.height = frame->height;
  task->frame = finder->scaled;
  task->allowed = finder->limits.mask;
  task->rings = finder->rings;
  return true;
}

ScResult *
sc_finder_run (ScFinder *finder, const ScSide *side, const ScFrame *frame, GError **error)
{
  ScFindTask task;

  if (!sc_side_check (side, error) || !open_engine (finder, side, error)
      || !prepare (finder, side, frame, &task, error))
    return NULL;

  g_autoptr (ScResult) last = g_steal_pointer (&finder->last);
  g_autoptr (ScResult) result = sc_result_new (frame, side, &task);
  if (last != NULL && last->frame == frame && sc_sides_share_threshold (&last->side, side))
    sc_result_share_threshold (result, last);
  if (!side->engine->run (finder->state, result, error))
    {
      close_engine (finder);
      return NULL;
    }

  if (finder->reuses_masks && !side->engine->is_foreign)
    finder->last = sc_result_ref (result);
  return g_steal_pointer (&result);
}

/* A GPU's first run loads code and allocates, which says nothing about its speed. */
static bool
needs_warming (ScFinder *finder, uint32_t kernels)
{
  const bool is_cold = finder->engine == &sc_cuda_engine && (finder->warm & kernels) == 0;

  finder->warm |= kernels;
  return is_cold;
}

void
sc_finder_heed (ScFinder *finder, GCancellable *overtaken)
{
  finder->overtaken = overtaken;
}

ScSeeding *
sc_finder_seed (ScFinder *finder, const ScSide *side, const ScEvent *event, GError **error)
{
  if (!side->algorithm->is_for_events)
    sc_fail (error, SC_ERROR_ARGUMENT, _ ("%s is for frames, and this is a tracker event"),
             side->algorithm->name);
  else if (side->engine == &sc_plugin_engine)
    sc_fail (error, SC_ERROR_ARGUMENT,
             _ ("a plugin cannot seed an event: save its seeds, and use file:"));
  else if (sc_side_check (side, error) && open_engine (finder, side, error))
    {
      G_GNUC_UNUSED g_autoptr (ScSeeding) trial =
          needs_warming (finder, 1) ? sc_seeding_new (event, side, finder->state, finder->threads,
                                                      finder->overtaken, NULL)
                                    : NULL;
      ScSeeding *seeding =
          sc_seeding_new (event, side, finder->state, finder->threads, finder->overtaken, error);

      if (seeding == NULL && !g_cancellable_is_cancelled (finder->overtaken))
        close_engine (finder);
      return seeding;
    }
  return NULL;
}

bool
sc_finder_fit (ScFinder *finder, const ScSide *side, ScFitRequest *request, GError **error)
{
  const ScSide *own = side->engine->fit != NULL ? side : &(ScSide){ .engine = &sc_cpu_engine };

  return open_engine (finder, own, error)
         && (!needs_warming (finder, 1U << (2 * request->hits + request->method))
             || own->engine->fit (finder->state, request, error))
         && own->engine->fit (finder->state, request, error);
}

bool
sc_side_takes_packed (const ScSide *side)
{
  return side->engine->run_packed != NULL && !side->algorithm->gives_scores
         && sc_settings_get (&side->settings, "scale") == 1;
}

ScResult *
sc_finder_run_packed (ScFinder *finder, const ScSide *side, const ScPacked *packed, GError **error)
{
  g_autoptr (GError) failure = NULL;
  ScFindTask task;

  g_clear_pointer (&finder->last, sc_result_unref);
  if (!sc_side_check (side, error) || !open_engine (finder, side, error)
      || !prepare (finder, side, packed->frame, &task, error))
    return NULL;

  g_autoptr (ScResult) result = sc_result_new (packed->frame, side, &task);
  if (side->engine->run_packed (finder->state, packed, result, &failure))
    return g_steal_pointer (&result);
  if (g_error_matches (failure, SC_ERROR, SC_ERROR_DEVICE))
    close_engine (finder);
  g_propagate_error (error, g_steal_pointer (&failure));
  return NULL;
}

bool
sc_finder_time_read (ScFinder *finder, const ScSide *side, const ScFrame *frame, double *ms,
                     GError **error)
{
  *ms = NAN;
  if (side->engine->time_read == NULL)
    return true;
  return open_engine (finder, side, error)
         && side->engine->time_read (finder->state, frame, ms, error);
}

bool
sc_instrument (const ScResult *result, uint32_t x, uint32_t y, ScInstruments *instruments,
               GError **error)
{
  g_autoptr (ScFinder) finder = sc_finder_new (SC_ALL_THREADS);

  return open_engine (finder, &result->side, error)
         && result->side.engine->instrument (finder->state, result, x, y, instruments, error);
}

ScResult *
sc_find_reference (const ScResult *result, GError **error)
{
  ScSide side = { &sc_reference_engine, NULL, result->side.algorithm,
                  sc_settings_defaults (result->side.settings.table) };

  sc_side_follow (&side, &result->side);
  return sc_find (&side, result->frame, error);
}

ScResult *
sc_find (const ScSide *side, const ScFrame *frame, GError **error)
{
  g_autoptr (ScFinder) finder = sc_finder_new (SC_ALL_THREADS);

  return sc_finder_run (finder, side, frame, error);
}

bool
sc_side_check_frame (const ScSide *side, const ScFrame *frame, GError **error)
{
  g_autoptr (ScFinder) finder = sc_finder_new (SC_ALL_THREADS);
  ScFindTask task;

  return sc_side_check (side, error) && open_engine (finder, side, error)
         && prepare (finder, side, frame, &task, error);
}
