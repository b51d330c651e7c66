/* An operator for each of two sides, for work in the background. One thread at a time uses them. */
#pragma once

#include "run/image/operator.h"

typedef struct
{
  ScSide sides[SC_N_SIDES];
  uint32_t count; /* 1 unless both engines are built in */
  ScOperator *of[SC_N_SIDES];
} ScOperators;

/* Replaces *@self, which may be NULL, unless it has the engines of @a and @b. Returns whether it
 * did. */
bool sc_operators_choose (ScOperators **self, const ScSide *a, const ScSide *b);
/* Starts the engines, if that is still to do. */
bool sc_operators_start (ScOperators *self, GError **error);
ScOperators *sc_operators_ref (ScOperators *self);
void sc_operators_unref (ScOperators *self);
/* Each one's label and its time since this was last asked. */
char *sc_operators_take_times (ScOperators *self);
