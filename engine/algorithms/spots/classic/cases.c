#include "algorithms/spots/method.h"

static const ScConformCase cases[] = {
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

ScConformCases
sc_classic_cases (G_GNUC_UNUSED const ScFindParams *params)
{
  return (ScConformCases){ cases, G_N_ELEMENTS (cases) };
}
