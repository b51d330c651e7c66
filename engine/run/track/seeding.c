#include "run/track/seeding.h"

#include "algorithms/track/host.h"
#include "core/number.h"
#include "core/system.h"
#include "run/engine.h"
#include "run/track/seed-file.h"

/* A run this short ends even if it is overtaken, so that the overlay follows a dragged slider. */
#define GRACE_MS 500

typedef struct
{
  GArray *seeds;
  GCancellable *overtaken;
  double start_ms;
} Run;

int
sc_compare_seed_points (const void *a, const void *b)
{
  const ScSeed *p = a;
  const ScSeed *q = b;
  const int64_t difference = p->middle != q->middle   ? (int64_t) p->middle - q->middle
                             : p->bottom != q->bottom ? (int64_t) p->bottom - q->bottom
                                                      : (int64_t) p->top - q->top;

  return (difference > 0) - (difference < 0);
}

static bool
is_abandoned (void *data)
{
  const Run *run = data;

  return g_cancellable_is_cancelled (run->overtaken) && sc_now_ms () > run->start_ms + GRACE_MS;
}

/* Middles come in order, so a seed moves back only among its own middle's. */
static void
take (const ScSeed *seeds, uint32_t count, void *data)
{
  GArray *all = ((Run *) data)->seeds;
  const guint first = all->len;
  ScSeed *list = (ScSeed *) g_array_set_size (all, first + count)->data;

  for (uint32_t i = 0; i < count; i++)
    {
      guint at = first + i;

      for (; at > 0 && sc_compare_seed_points (&list[at - 1], &seeds[i]) > 0; at--)
        list[at] = list[at - 1];
      list[at] = seeds[i];
    }
}

static bool
seed (ScSeeding *self, ScRunner *runner, Run *run, GError **error)
{
  ScSeedRequest request = { .task = self->grid.task,
                            .memory_share =
                                sc_settings_get (&self->side.settings, "gpu_memory") / 100,
                            .work = self->work,
                            .take = take,
                            .is_abandoned = is_abandoned,
                            .data = run };

  if (self->side.engine == &sc_file_engine)
    return sc_seeds_load (self->side.argument, &self->grid, run->seeds, error);
  if (!sc_runner_execute (runner, &(ScWork){ SC_WORK_SEED, .seed = &request }, error)
      || (is_abandoned (run) && g_cancellable_set_error_if_cancelled (run->overtaken, error)))
    return false;
  self->batches = request.batches;
  return !request.is_too_much || sc_fail_too_much_work (&request.task.cuts, error);
}

/* The limits on each middle still allow minutes of work in all, which only a GPU makes short. */
static bool
check_work (const ScSeeding *self, uint32_t threads, GError **error)
{
  if (self->side.engine == &sc_cuda_engine || self->side.engine->is_foreign)
    return true;

  const double billions = sc_seed_estimate_steps (&self->grid.task, threads) / 1e9;
  const double limit = sc_settings_get (&self->side.settings, "max_work");

  return billions <= limit
         || sc_fail (error, SC_ERROR_TOO_LARGE,
                     _ ("too much work: about %s billion steps, and max_work is %s; raise that, "
                        "tighten the cuts, or use cuda"),
                     sc_format_rounded (billions).text, sc_format_exact (limit).text);
}

static ScSeeding *
seeding_new (ScRunner *runner, const ScSide *side, const ScEvent *event, GCancellable *overtaken,
             GError **error)
{
  const uint32_t threads = sc_runner_threads (runner);
  g_autoptr (ScSeeding) self = g_atomic_rc_box_new0 (ScSeeding);
  g_autoptr (GArray) seeds = g_array_sized_new (FALSE, FALSE, sizeof (ScSeed), 1);

  *self =
      (ScSeeding){ .event = sc_event_ref (event), .side = *side, .label = sc_side_label (side) };

  const double start = sc_now_ms ();

  if (!sc_seed_grid_init (&self->grid, event, &side->settings,
                          side->engine == &sc_reference_engine ? 1 : threads, error))
    return NULL;
  self->grid_ms = sc_now_ms () - start;
  self->work = g_new0 (ScMiddleWork, self->grid.task.n_middles + 1);
  if (!check_work (self, threads, error)
      || !seed (self, runner, &(Run){ seeds, overtaken, start }, error))
    return NULL;
  self->time_ms = side->engine->is_foreign ? NAN : sc_now_ms () - start;
  self->n_seeds = seeds->len;
  self->seeds = (ScSeed *) g_array_free (g_steal_pointer (&seeds), FALSE);
  for (uint32_t i = 0; i < self->grid.task.n_middles; i++)
    {
      self->bottoms += self->work[i].bottoms;
      self->tops += self->work[i].tops;
      self->triplets += self->work[i].triplets;
    }
  return g_steal_pointer (&self);
}

ScSeeding *
sc_runner_seed (ScRunner *runner, const ScSide *side, const ScEvent *event,
                GCancellable *cancellable, GError **error)
{
  if (!side->algorithm->is_for_events || side->engine == &sc_receiver_engine)
    sc_fail (error, SC_ERROR_ARGUMENT, _ ("%s is for frames, and this is a tracker event"),
             side->algorithm->is_for_events ? side->engine->name : side->algorithm->name);
  else if (sc_side_is_plugin (side))
    sc_fail (error, SC_ERROR_ARGUMENT,
             _ ("a plugin cannot seed an event: save its seeds, and use file:"));
  else if (sc_side_check (side, error) && sc_runner_use (runner, side, error))
    {
      G_GNUC_UNUSED g_autoptr (ScSeeding) trial =
          sc_runner_needs_warming (runner, 0) ? seeding_new (runner, side, event, cancellable, NULL)
                                              : NULL;

      return seeding_new (runner, side, event, cancellable, error);
    }
  return NULL;
}

ScSeeding *
sc_seeding_ref (const ScSeeding *seeding)
{
  return g_atomic_rc_box_acquire ((ScSeeding *) seeding);
}

static void
seeding_clear (void *data)
{
  ScSeeding *self = data;

  sc_event_unref (self->event);
  sc_seed_grid_clear (&self->grid);
  g_free (self->label);
  g_free (self->seeds);
  g_free (self->work);
}

void
sc_seeding_unref (ScSeeding *seeding)
{
  g_atomic_rc_box_release_full (seeding, seeding_clear);
}

const ScSeed *
sc_seeding_find (const ScSeeding *seeding, const ScSeed *seed)
{
  return bsearch (seed, seeding->seeds, seeding->n_seeds, sizeof *seed, sc_compare_seed_points);
}

ScSeed
sc_seeding_report (const ScSeeding *seeding, ScSeed seed)
{
  const uint32_t *numbers = seeding->grid.numbers;

  return numbers != NULL ? (ScSeed){ numbers[seed.bottom], numbers[seed.middle], numbers[seed.top],
                                     seed.weight, seed.z_origin }
                         : seed;
}

char *
sc_seeds_text (uint32_t count)
{
  return g_strdup_printf (ngettext ("%s seed", "%s seeds", count), sc_format_count (count).text);
}

char *
sc_seeding_text (const ScSeeding *seeding)
{
  g_autofree char *seeds = sc_seeds_text (seeding->n_seeds);
  GString *text = g_string_new (seeds);

  if (!isnan (seeding->time_ms))
    g_string_printf (text, _ ("%s in %s ms"), seeds, sc_format_rounded (seeding->time_ms).text);
  if (seeding->batches > 1)
    g_string_append_printf (text, ngettext (", %u batch", ", %u batches", seeding->batches),
                            seeding->batches);
  return g_string_free (text, FALSE);
}
