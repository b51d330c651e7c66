/* For the files of the public interface, whose types are the engine's own. */
#pragma once

#include "io/dataset.h"
#include "io/json.h"
#include "public/spotcheck.h"
#include "run/runner.h"

struct SpotcheckResult
{
  ScResult *result;
  SpotcheckSpot spots[];
};

/* Returns @value, and keeps the message of @error, which it takes. */
void *sc_reporting (void *value, GError **error);
static inline bool
sc_is_given (const void *argument, const char *function, GError **error)
{
  if (argument == NULL)
    sc_fail (error, SC_ERROR_ARGUMENT, _ ("%s() was given NULL"), function);
  return argument != NULL;
}

/* Takes @found. */
SpotcheckResult *sc_publish (ScResult *found);
/* For spotcheck_free(): what @print writes. */
char *sc_printed (void (*print) (FILE *file, const void *data), const void *data);
/* Takes @picture, which is NULL without memory. */
void *sc_publish_picture (GBytes *picture, size_t *size);

static inline SpotcheckSpot
sc_public_spot (const ScSpot *spot)
{
  return (SpotcheckSpot){ spot->x, spot->y, spot->intensity, spot->d_a, spot->pixels, spot->max };
}
