#include "algorithms/spots/rings/rings.h"

#define MAX_BEAM_OFFSET 1e6

void
sc_resolve_beam (const ScFrame *frame, ScSettings *settings)
{
  double *x = &settings->values[sc_settings_find (settings, "beam_x")];
  double *y = &settings->values[sc_settings_find (settings, "beam_y")];

  ScGeometry stored = frame->geometry;

  if (stored.detector != NULL)
    sc_geometry_set_layout (&stored, SC_AS_STORED);
  *x = isnan (*x) ? stored.beam_x_px : *x;
  *y = isnan (*y) ? stored.beam_y_px : *y;
}

bool
sc_describe_rings (const ScSettings *settings, ScRingKind kind, ScFindParams *params,
                   GError **error)
{
  *params = (ScFindParams){ .method = SC_METHOD_RINGS,
                            .has_rings = true,
                            .measures_peaks = kind == SC_RINGS_PEAKFINDER8,
                            .rings = { .kind = kind,
                                       .beam_x = sc_settings_get (settings, "beam_x"),
                                       .beam_y = sc_settings_get (settings, "beam_y") } };
  return (fabs (params->rings.beam_x) <= MAX_BEAM_OFFSET
          && fabs (params->rings.beam_y) <= MAX_BEAM_OFFSET)
         || sc_fail (error, SC_ERROR_ARGUMENT,
                     _ ("this finder needs a beam centre, which the frame lacks: set beam_x and "
                        "beam_y (in the window, under “More settings”)"));
}
