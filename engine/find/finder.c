#include "find/finder.h"

#include "core/parallel.h"
#include "find/resolution-mask.h"

struct ScFinder
{
  uint32_t threads;
  const ScEngine *engine;
  const char *argument;
  void *state; /* NULL while no engine is open */
  ScResolutionMask limits;
  ScFrame *unscaled, *scaled;
  double scale;
};

ScFinder *
sc_finder_new (uint32_t threads)
{
  ScFinder *finder = g_new0 (ScFinder, 1);

  finder->threads = threads;
  return finder;
}

static void
close_engine (ScFinder *finder)
{
  if (finder->state != NULL)
    finder->engine->close (g_steal_pointer (&finder->state));
}

void
sc_finder_free (ScFinder *finder)
{
  close_engine (finder);
  sc_resolution_mask_clear (&finder->limits);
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

ScResult *
sc_finder_run (ScFinder *finder, const ScSide *side, const ScFrame *frame, GError **error)
{
  const double d_min = sc_settings_get (&side->settings, "d_min");
  const double d_max = sc_settings_get (&side->settings, "d_max");

  if (!sc_side_check (side, error) || !open_engine (finder, side, error)
      || !update_scaled (finder, frame, sc_settings_get (&side->settings, "scale"), error)
      || !sc_resolution_mask_update (&finder->limits, frame, d_min, d_max, finder->threads, error))
    return NULL;

  const ScFindTask task = { finder->scaled, side, finder->limits.mask };
  g_autoptr (ScResult) result = sc_result_new (frame, side);
  if (!side->engine->run (finder->state, &task, result, error))
    {
      close_engine (finder);
      return NULL;
    }
  if (result->strong != NULL)
    result->strong_pixels = sc_mask_count_rows (result->strong, 0, frame->height);
  return g_steal_pointer (&result);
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
sc_instrument (const ScSide *side, const ScFrame *frame, uint32_t x, uint32_t y,
               ScInstruments *instruments, GError **error)
{
  g_autoptr (ScFinder) finder = sc_finder_new (SC_ALL_THREADS);

  return open_engine (finder, side, error)
         && update_scaled (finder, frame, sc_settings_get (&side->settings, "scale"), error)
         && side->engine->instrument (finder->state, &(ScFindTask){ finder->scaled, side, NULL }, x,
                                      y, instruments, error);
}

ScResult *
sc_find (const ScSide *side, const ScFrame *frame, GError **error)
{
  g_autoptr (ScFinder) finder = sc_finder_new (SC_ALL_THREADS);

  return sc_finder_run (finder, side, frame, error);
}
