#include "algorithms/spots/conform-case.h"

#include <glib.h>

static const ScConformCase classic[] = {
  { NULL, 0, 1, 4, 0, "snr=2,count_threshold=0", 0, 0 },
  { NULL, 1, 0, 4, 0, "snr=2,count_threshold=0", 0, 0 },
  { NULL, 1, 1, 4, 0, "snr=2,count_threshold=0", 0, 0 },
  { NULL, 2, 0, 30, 0, "snr=2.5,count_threshold=0", 0, 0 },
  { NULL, 2, 1, 4, 0, "snr=4,count_threshold=10", 0, 0 },
  { NULL, 4, 6, 30, 0, "snr=2,count_threshold=0", 0, 0 },
  { "sparse", 1, 4, 0.01, 0, "snr=3.25,count_threshold=0", 0, 0 },
  { "count-ties", 1, 2, 4, 0, "snr=1,count_threshold=8", 0, 0 },
  { "no-snr", 1, 2, 4, 0, "snr=0,count_threshold=5", 0, 0 },
  { "negative", 1, 4, 9, -12, "snr=2,count_threshold=0", 0, 0 },
  { "around-46340", 2, 2, 9, 46331, "snr=3,count_threshold=0", 0, 0 },
  { "high-plateau", 1, 4, 9, 3000000, "snr=3,count_threshold=0", 0, 0 },
  { "around-2^26", 1, 4, 9, SC_CLASSIC_LIMIT - 18, "snr=2,count_threshold=0", 0, 0 },
  { "all-strong", 0, 2, 9, 100, "snr=0,count_threshold=0", 0, 0 },
  { "one-pixel", 0, 0, 50, 0, "snr=0,count_threshold=0", 1, 1 },
  { "narrow", 0, 0, 4, 0, "snr=2,count_threshold=0", 7, 301 },
  { "shallow", 0, 0, 4, 0, "snr=2,count_threshold=0", 1001, 5 },
};

#define LOOSE "sigma_background=1,sigma_strong=1.5"

static const ScConformCase dispersion[] = {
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

static const ScConformCase susan[] = {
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

const ScConformCase *
sc_recipes (const ScFindParams *job, uint32_t *count)
{
  if (job->method == SC_METHOD_SUSAN)
    return *count = G_N_ELEMENTS (susan), susan;
  if (job->method == SC_METHOD_CLASSIC)
    return *count = G_N_ELEMENTS (classic), classic;
  if (job->method != SC_METHOD_RINGS)
    return *count = G_N_ELEMENTS (dispersion), dispersion;
  if (job->rings.kind == SC_RINGS_PEAKFINDER8)
    return *count = G_N_ELEMENTS (peakfinder8), peakfinder8;
  return *count = G_N_ELEMENTS (adaptive), adaptive;
}
