#include "algorithms/spots/method.h"

static const ScConformCase cases[] = {
  { "usual", 0, 0, 30, 0, "t=5", 517, 203 },
  { "wide-mask", 0, 0, 30, 0, "radius=9,t=5,g=120", 300, 131 },
  { "small-mask", 0, 0, 30, 0, "radius=2,edge=2,t=4,g=5", 257, 67 },
  { "wide-edge", 0, 0, 30, 0, "edge=20,t=5", 300, 131 },
  { "fractions", 0, 0, 30, 0, "t=4.3,g=7.25", 300, 131 },
  { "capped-ties", 0, 0, 900, 0, "t=0.5,feature_ratio=0.001", 300, 131 },
  { "negative", 0, 0, 30, -19, "t=5", 300, 131 },
  { "around-2^26", 0, 0, 900, SC_CLASSIC_LIMIT - 900, "t=25", 300, 131 },
  { "narrow", 0, 0, 30, 0, "t=5", 9, 901 },
};

ScConformCases
sc_susan_cases (G_GNUC_UNUSED const ScFindParams *params)
{
  return (ScConformCases){ cases, G_N_ELEMENTS (cases) };
}
