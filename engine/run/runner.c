#include "run/image/operator.h"

#include "core/parallel.h"
#include "run/engine.h"

struct ScOperator
{
  const ScEngine *engine;
  void *state;
  char *label;
  double ms;
  ScVolume *loaded;
  ScVolume *prepared[SC_N_SLOTS];
  bool is_cubic[SC_N_SLOTS];
};

ScOperator *
sc_operator_new (const ScSide *side, uint32_t threads, GError **error)
{
  const ScEngine *engine = side->engine;

  if (engine->operate == NULL)
    {
      sc_fail (error, SC_ERROR_ARGUMENT,
               _ ("the engine %s has no image operations: use cpu, cuda, emulated or reference"),
               engine->name);
      return NULL;
    }

  void *state = engine->open (side->argument, threads, error);

  return state != NULL ? g_memdup2 (&(ScOperator){ .engine = engine,
                                                   .state = state,
                                                   .label = engine->label (side->argument) },
                                    sizeof (ScOperator))
                       : NULL;
}

ScOperator *
sc_operator_new_cpu (void)
{
  return sc_operator_new (&(ScSide){ .engine = &sc_cpu_engine }, SC_ALL_THREADS, NULL);
}

void
sc_operator_free (ScOperator *self)
{
  self->engine->close (self->state);
  g_clear_pointer (&self->loaded, sc_volume_unref);
  for (size_t slot = 0; slot < SC_N_SLOTS; slot++)
    g_clear_pointer (&self->prepared[slot], sc_volume_unref);
  g_free (self->label);
  g_free (self);
}

const char *
sc_operator_label (const ScOperator *self)
{
  return self->label;
}

double
sc_operator_take_ms (ScOperator *self)
{
  const double ms = self->ms;

  self->ms = 0;
  return ms;
}

bool
sc_operator_run (ScOperator *self, const ScVolume *input, ScImageRequest *request, GError **error)
{
  request->input_is_new = input != NULL && input != self->loaded;
  if (input != NULL)
    request->input = (ScSamples){ input->voxels,
                                  { input->size[0], input->size[1], input->size[2] },
                                  input->type == SC_VOXEL_FLOAT };
  if (request->input_is_new)
    g_clear_pointer (&self->loaded, sc_volume_unref);
  if (!self->engine->operate (self->state, request, error))
    return false;
  if (request->input_is_new)
    self->loaded = sc_volume_ref (input);
  self->ms += request->ms;
  return true;
}

bool
sc_operator_prepare (ScOperator *self, const ScVolume *input, const ScViewStep *view,
                     GError **error)
{
  if (self->prepared[view->slot] == input && self->is_cubic[view->slot] == view->is_cubic)
    return true;
  g_clear_pointer (&self->prepared[view->slot], sc_volume_unref);
  if (!sc_operator_run (self, input, &(ScImageRequest){ .kind = SC_STEP_PREPARE, .view = *view },
                        error))
    return false;
  self->prepared[view->slot] = sc_volume_ref (input);
  self->is_cubic[view->slot] = view->is_cubic;
  return true;
}
