#include "algorithms/spots/method.h"

#define LOOSE "sigma_background=1,sigma_strong=1.5"

static const ScConformCase cases[] = {
  { NULL, 0, 1, 4, 0, LOOSE, 0, 0 },
  { NULL, 1, 0, 4, 0, LOOSE, 0, 0 },
  { NULL, 1, 1, 4, 0, LOOSE, 0, 0 },
  { NULL, 2, 1, 30, 0, LOOSE, 0, 0 },
  { NULL, 4, 6, 4, 0, "sigma_background=6,sigma_strong=3", 0, 0 },
  { "sparse", 1, 4, 0.01, 0, "sigma_background=3,sigma_strong=3", 0, 0 },
  { "ties", 1, 2, 1, 0, "sigma_background=0,sigma_strong=0,global_threshold=1", 0, 0 },
  { "gain", 1, 2, 20, 0, LOOSE ",gain=0.8", 0, 0 },
  { "whole-windows", 1, 2, 4, 0, LOOSE ",min_local=0", 0, 0 },
  { "negative", 1, 4, 9, -5, LOOSE, 0, 0 },
  { "around-46340", 2, 2, 900, 45440, LOOSE ",gain=0.015", 0, 0 },
  { "around-2^24", 1, 4, 900, SC_DISPERSION_LIMIT - 960, LOOSE ",gain=0.00004", 0, 0 },
  { "narrow", 0, 0, 4, 0, LOOSE ",gain=0.5", 7, 301 },
  { "shallow", 0, 0, 4, 0, LOOSE ",gain=0.5", 1001, 5 },
};

ScConformCases
sc_dispersion_cases (G_GNUC_UNUSED const ScFindParams *params)
{
  return (ScConformCases){ cases, G_N_ELEMENTS (cases) };
}
