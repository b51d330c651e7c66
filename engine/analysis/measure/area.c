#include "analysis/measure/area.h"

#include "analysis/prepare/raster.h"

void
sc_area_facts (const ScFrame *frame, const double *corners, ScFact *facts)
{
  const ScRegion region = sc_rectangle_pixels (corners, frame->width, frame->height);
  double masked = 0;
  double saturated = 0;
  double n = 0;
  double sum = 0;
  double squares = 0; /* of the distances from the first value, which keeps their digits */
  double first = NAN;
  double least = NAN;
  double most = NAN;

  for (size_t y = region.top; y < region.bottom; y++)
    for (size_t i = y * frame->width + region.left; i < y * frame->width + region.right; i++)
      {
        const double value = sc_frame_value (frame, i);

        masked += frame->pixels[i] == SC_MASKED;
        saturated += frame->pixels[i] == SC_SATURATED;
        if (frame->pixels[i] == SC_MASKED || frame->pixels[i] == SC_SATURATED)
          continue;
        if (n++ == 0)
          first = least = most = value;
        sum += value;
        squares += (value - first) * (value - first);
        least = MIN (least, value);
        most = MAX (most, value);
      }

  const double mean = sum / n;
  const double variance =
      n > 1 ? fmax (squares - n * (mean - first) * (mean - first), 0) / (n - 1) : NAN;
  const ScFact all[SC_N_AREA_FACTS] = {
    { "pixels", _ ("Valid pixels"), n },
    { "masked", _ ("Masked"), masked },
    { "saturated", _ ("Saturated"), saturated },
    { "sum", _ ("Sum"), sum },
    { "mean", _ ("Mean"), mean },
    { "deviation", _ ("Standard deviation"), sqrt (variance) },
    { "dispersion", _ ("Variance over mean"), mean > 0 ? variance / mean : NAN },
    { "min", _ ("Minimum"), least },
    { "max", _ ("Maximum"), most },
  };

  memcpy (facts, all, sizeof all);
}
