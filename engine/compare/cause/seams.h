/* Wrong pixels that gather at regular columns or rows. The period is measured, never assumed. */
#pragma once

#include "compare/cause/suspect.h"

#define SC_LEAST_LOG_ODDS 14

typedef struct
{
  const char *kind;
  double share, chance;
  double odds; /* less the logarithm of the alternatives that were searched */
  ScCause cause;
  bool is_aside; /* it says where, more than why, and so comes after the others */
} ScClue;

/* Against chance; 0 unless the @share is the larger. */
double sc_log_odds (const ScExhibit *exhibit, double share, double chance);
/* Adds to @clues, from samples of ScPixel. Returns the likeliest seams, also if they are in doubt.
 */
ScSketch sc_find_seams (const ScSuspect *suspect, const ScExhibit *exhibit, const GArray *wrong,
                        const GArray *controls, GArray *clues);
