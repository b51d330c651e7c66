/* Side A against side B where the result is an image or some numbers. */
#pragma once

#include "core/volume.h"
#include "io/json.h"

typedef struct
{
  double largest, mean; /* absolute errors, over the values that both have */
  double tolerance;     /* for the largest */
  uint32_t one_sided;   /* values that only one side has */
} ScDeviation;

static inline bool
sc_deviation_is_within (const ScDeviation *deviation)
{
  return deviation->one_sided == 0 && deviation->largest <= deviation->tolerance;
}

ScDeviation sc_deviation_of_numbers (const double *a, const double *b, size_t count,
                                     double tolerance);
/* Of one size. The tolerance is a @share of A's largest magnitude. */
ScDeviation sc_deviation_of_volumes (const ScVolume *a, const ScVolume *b, double share);
/* B − A as floats; +∞ where only one side has a value. */
ScVolume *sc_volume_difference (const ScVolume *a, const ScVolume *b, GError **error);

/* "A and B agree: largest error 0, mean 0, tolerance 0.001" */
char *sc_deviation_text (const ScDeviation *deviation);
/* Adds its keys to an open object. They are null for NULL. */
void sc_json_deviation (ScJson *json, const ScDeviation *deviation);
