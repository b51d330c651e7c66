#include "algorithms/spots/method.h"

static const ScConformCase peakfinder8[] = {
  { "photons", 0, 16, 2, 0, "threshold=4,min_snr=3", 0, 0 },
  { "sparse", 0, 16, 0.01, 0, "threshold=0,min_snr=5", 0, 0 },
  { "high-threshold", 0, 16, 30, 0, "threshold=60,min_snr=5", 0, 0 },
  { "radii", 0, 16, 4, 0, "threshold=0,min_snr=3,min_res=40,max_res=200,local_bg_radius=5", 0, 0 },
  { "few-peaks", 0, 8, 4, 0, "threshold=0,min_snr=3,max_peaks=20", 0, 0 },
  { "negative", 0, 8, 9, -5, "threshold=0,min_snr=3", 0, 0 },
  { "around-46340", 0, 8, 900, 45440, "threshold=0,min_snr=3", 0, 0 },
  { "narrow", 0, 0, 4, 0, "threshold=0,min_snr=2", 7, 301 },
  { "shallow", 0, 0, 4, 0, "threshold=0,min_snr=2", 1001, 5 },
};

static const ScConformCase adaptive[] = {
  { "photons", 0, 16, 3, 0, "false_pixels=100", 0, 0 },
  { "sparse", 0, 16, 0.01, 0, "false_pixels=10", 0, 0 },
  { "bright", 0, 16, 600, 0, "false_pixels=2000", 0, 0 },
  { "strict", 0, 16, 3, 0, "false_pixels=0.001", 0, 0 },
  { "negative", 0, 8, 9, -12, "false_pixels=100", 0, 0 },
  { "around-46340", 0, 8, 900, 45440, "false_pixels=100", 0, 0 },
  { "around-2^26", 0, 8, 900, SC_CLASSIC_LIMIT - 900, "false_pixels=100", 0, 0 },
  { "shallow", 0, 0, 4, 0, "false_pixels=500", 1001, 21 },
};

ScConformCases
sc_rings_cases (const ScFindParams *params)
{
  if (params->rings.kind == SC_RINGS_PEAKFINDER8)
    return (ScConformCases){ peakfinder8, G_N_ELEMENTS (peakfinder8) };
  return (ScConformCases){ adaptive, G_N_ELEMENTS (adaptive) };
}
