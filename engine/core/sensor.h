/* How a detector turns photons into stored values. */
#pragma once

#include "core/vector.h"

typedef enum
{
  SC_SENSOR_UNSTATED,
  SC_SENSOR_PIXEL_ARRAY,
  SC_SENSOR_OTHER,
} ScSensorKind;

typedef struct
{
  double gain, pedestal; /* photons = (value − pedestal) / gain */
  ScSensorKind kind;
  double thickness_mm;       /* 0 if it isn't known */
  const char *material;      /* interned, as the file names it; may be NULL */
  double attenuation_per_mm; /* 0 to take the material's */
} ScSensor;

#define SC_PLAIN_SENSOR ((ScSensor){ .gain = 1 })

/* In mm⁻¹; 0 if the thickness or the material isn't known. */
double sc_sensor_attenuation (const ScSensor *sensor, double wavelength_a);

/* Where a ray met the sensor's face, given the place on a panel with the axes @fast and @slow under
 * which it was on average absorbed. This is DIALS's parallax correction. */
ScVector sc_undo_parallax (ScVector place, ScVector fast, ScVector slow, double thickness_mm,
                           double attenuation_per_mm);
