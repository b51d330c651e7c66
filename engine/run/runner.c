#include "run/runner-private.h"

ScRunner *
sc_runner_new (uint32_t threads)
{
  return g_memdup2 (&(ScRunner){ .threads = threads, .engine = &sc_cpu_engine }, sizeof (ScRunner));
}

static void
close_engine (ScRunner *runner)
{
  runner->warm = 0;
  g_clear_pointer (&runner->last, sc_result_unref);
  g_clear_pointer (&runner->loaded, sc_volume_unref);
  for (size_t slot = 0; slot < SC_N_SLOTS; slot++)
    g_clear_pointer (&runner->prepared[slot], sc_volume_unref);
  if (runner->state != NULL)
    runner->engine->close (g_steal_pointer (&runner->state));
}

static bool
open_engine (ScRunner *runner, GError **error)
{
  if (runner->state == NULL)
    runner->state = runner->engine->open (runner->argument, runner->threads, error);
  return runner->state != NULL;
}

void
sc_runner_free (ScRunner *runner)
{
  close_engine (runner);
  sc_limits_clear (&runner->limits);
  sc_runner_forget_input (runner);
  g_clear_pointer (&runner->of_file, sc_mask_unref);
  g_clear_pointer (&runner->merged, sc_mask_unref);
  g_clear_pointer (&runner->rings, sc_ring_map_unref);
  g_free (runner);
}

bool
sc_runner_use (ScRunner *runner, const ScSide *side, GError **error)
{
  if (runner->engine != side->engine || runner->argument != side->argument)
    close_engine (runner);
  runner->engine = side->engine;
  runner->argument = side->argument;
  return open_engine (runner, error);
}

bool
sc_runner_execute (ScRunner *runner, const ScWork *work, GError **error)
{
  const bool is_watching = work->kind == SC_WORK_INSTRUMENT && work->result->can_be_watched;

  g_return_val_if_fail (work->kind == SC_WORK_FIND || !runner->engine->is_foreign || is_watching,
                        false);
  g_return_val_if_fail (
      work->kind < SC_WORK_FIND_PACKED || runner->engine->runs_kernels || is_watching, false);

  GError *failure = NULL;

  if (open_engine (runner, &failure) && runner->engine->execute (runner->state, work, &failure))
    return true;
  /* A damaged frame or a missing entry says nothing against the engine. */
  if (g_error_matches (failure, SC_ERROR, SC_ERROR_DEVICE) || runner->engine->runs_user_code)
    close_engine (runner);
  g_propagate_error (error, failure);
  return false;
}

uint32_t
sc_runner_threads (const ScRunner *runner)
{
  return runner->threads;
}

char *
sc_runner_label (const ScRunner *runner)
{
  return runner->engine->label (runner->argument);
}

bool
sc_runner_needs_warming (ScRunner *runner, uint32_t kernel)
{
  const bool is_cold = runner->engine == &sc_cuda_engine && (runner->warm >> kernel & 1) == 0;

  runner->warm |= 1U << kernel;
  return is_cold;
}

double
sc_runner_take_ms (ScRunner *runner)
{
  const double ms = runner->steps_ms;

  runner->steps_ms = 0;
  return ms;
}

bool
sc_check_image_engine (const ScEngine *engine, GError **error)
{
  return !engine->is_foreign
         || sc_fail (
             error, SC_ERROR_ARGUMENT,
             _ ("the engine %s has no image operations: use cpu, cuda, emulated or reference"),
             engine->name);
}

bool
sc_runner_step (ScRunner *runner, const ScVolume *input, ScImageRequest *request, GError **error)
{
  request->input_is_new = input != NULL && input != runner->loaded;
  if (input != NULL)
    request->input = (ScSamples){ input->voxels,
                                  { input->size[0], input->size[1], input->size[2] },
                                  input->type == SC_VOXEL_FLOAT };
  if (request->input_is_new)
    g_clear_pointer (&runner->loaded, sc_volume_unref);
  if (!sc_runner_execute (runner, &(ScWork){ SC_WORK_IMAGE, .image = request }, error))
    return false;
  if (request->input_is_new)
    runner->loaded = sc_volume_ref (input);
  runner->steps_ms += request->ms;
  return true;
}

bool
sc_runner_prepare_volume (ScRunner *runner, const ScVolume *input, const ScViewStep *view,
                          GError **error)
{
  if (runner->prepared[view->slot] == input && runner->is_cubic[view->slot] == view->is_cubic)
    return true;
  g_clear_pointer (&runner->prepared[view->slot], sc_volume_unref);
  if (!sc_runner_step (runner, input, &(ScImageRequest){ .kind = SC_STEP_PREPARE, .view = *view },
                       error))
    return false;
  runner->prepared[view->slot] = sc_volume_ref (input);
  runner->is_cubic[view->slot] = view->is_cubic;
  return true;
}
