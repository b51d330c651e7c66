#include "io/options.h"

ScOpenOptions
sc_open_options_default (void)
{
  return (ScOpenOptions){ .saturation_value = NAN, .geometry = sc_geometry_unknown () };
}
