#include "run/runner-pair.h"

#include "core/number.h"
#include "core/parallel.h"
#include "run/engine.h"

static bool
same_engine (const ScSide *a, const ScSide *b)
{
  return a->engine == b->engine && a->argument == b->argument;
}

bool
sc_operators_choose (ScOperators **self, const ScSide *a, const ScSide *b)
{
  if (*self != NULL && same_engine (&(*self)->sides[SC_SIDE_A], a)
      && same_engine (&(*self)->sides[SC_SIDE_B], b))
    return false;
  g_clear_pointer (self, sc_operators_unref);
  *self = g_atomic_rc_box_new0 (ScOperators);
  **self =
      (ScOperators){ .sides = { *a, *b },
                     .count = a->engine->is_foreign || b->engine->is_foreign ? 1 : SC_N_SIDES };
  return true;
}

bool
sc_operators_start (ScOperators *self, GError **error)
{
  for (uint32_t id = 0; id < self->count; id++)
    {
      if (self->of[id] == NULL)
        self->of[id] = self->sides[id].engine->is_foreign
                           ? sc_operator_new_cpu ()
                           : sc_operator_new (&self->sides[id], SC_ALL_THREADS, error);
      if (self->of[id] == NULL)
        return false;
    }
  return true;
}

ScOperators *
sc_operators_ref (ScOperators *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
operators_clear (void *data)
{
  for (size_t id = 0; id < SC_N_SIDES; id++)
    g_clear_pointer (&((ScOperators *) data)->of[id], sc_operator_free);
}

void
sc_operators_unref (ScOperators *self)
{
  g_atomic_rc_box_release_full (self, operators_clear);
}

char *
sc_operators_take_times (ScOperators *self)
{
  GString *text = g_string_new (NULL);

  for (uint32_t id = 0; id < self->count; id++)
    g_string_append_printf (g_string_append (text, id > 0 ? "\n" : ""), _ ("Side %c: %s, %s ms"),
                            id == SC_SIDE_A ? 'A' : 'B', sc_operator_label (self->of[id]),
                            sc_format_rounded (sc_operator_take_ms (self->of[id])).text);
  return g_string_free (text, FALSE);
}
