#include "core/sensor.h"

#include <glib.h>

#define KEV_ANGSTROMS 12.398419843

/* NIST's mass attenuation coefficients (Hubbell and Seltzer, Standard Reference Database 126). An
 * energy that appears twice is an absorption edge. */
typedef struct
{
  double kev, cm2_per_g;
} Point;

static const Point silicon[] = { { 1, 1570 },      { 1.5, 535.5 },  { 1.8389, 309.2 },
                                 { 1.8389, 3192 }, { 2, 2777 },     { 3, 978.4 },
                                 { 4, 452.9 },     { 5, 245 },      { 6, 147 },
                                 { 8, 64.68 },     { 10, 33.89 },   { 15, 10.34 },
                                 { 20, 4.464 },    { 30, 1.436 },   { 40, 0.7012 },
                                 { 50, 0.4385 },   { 60, 0.3207 },  { 80, 0.2228 },
                                 { 100, 0.1835 },  { 150, 0.1448 }, { 0, 0 } };

static const Point cadmium_telluride[] = {
  { 1, 7927 },       { 1.003, 7875 },   { 1.006, 7824 },  { 1.006, 8014 },   { 1.5, 3291 },
  { 2, 1664 },       { 3, 614.6 },      { 3.537, 406.4 }, { 3.537, 778.7 },  { 3.631, 730 },
  { 3.727, 684 },    { 3.727, 860.1 },  { 4, 723 },       { 4.018, 715.1 },  { 4.018, 793.4 },
  { 4.177, 722.1 },  { 4.341, 656.2 },  { 4.341, 932.8 }, { 4.475, 873.9 },  { 4.612, 813.5 },
  { 4.612, 943.8 },  { 4.773, 870.2 },  { 4.939, 799.9 }, { 4.939, 865.3 },  { 5, 839.2 },
  { 6, 528.6 },      { 8, 249.2 },      { 10, 138.1 },    { 15, 46.57 },     { 20, 21.44 },
  { 26.711, 9.834 }, { 26.711, 29.43 }, { 30, 21.82 },    { 31.814, 18.73 }, { 31.814, 34.92 },
  { 40, 19.3 },      { 50, 10.67 },     { 60, 6.542 },    { 80, 3.019 },     { 100, 1.671 },
  { 150, 0.6071 },   { 0, 0 }
};

static const Point gallium_arsenide[] = { { 1, 1917 },
                                          { 1.05613, 1685 },
                                          { 1.1154, 1481 },
                                          { 1.1154, 2772 },
                                          { 1.12877, 3180 },
                                          { 1.1423, 3532 },
                                          { 1.1423, 4372 },
                                          { 1.21752, 4130 },
                                          { 1.2977, 3657 },
                                          { 1.2977, 4066 },
                                          { 1.31034, 3971 },
                                          { 1.3231, 3879 },
                                          { 1.3231, 5652 },
                                          { 1.34073, 5525 },
                                          { 1.3586, 5415 },
                                          { 1.3586, 6266 },
                                          { 1.5, 5159 },
                                          { 1.5265, 4939 },
                                          { 1.5265, 5278 },
                                          { 2, 2731 },
                                          { 3, 970.2 },
                                          { 4, 453.9 },
                                          { 5, 249.5 },
                                          { 6, 152.4 },
                                          { 8, 69.6 },
                                          { 10, 37.8 },
                                          { 10.3671, 34.25 },
                                          { 10.3671, 126 },
                                          { 11.0916, 105.9 },
                                          { 11.8667, 88.99 },
                                          { 11.8667, 168.5 },
                                          { 15, 92.2 },
                                          { 20, 42.58 },
                                          { 30, 13.97 },
                                          { 40, 6.262 },
                                          { 50, 3.365 },
                                          { 60, 2.042 },
                                          { 80, 0.9587 },
                                          { 100, 0.5598 },
                                          { 150, 0.2509 },
                                          { 0, 0 } };

static const struct
{
  const char *formula, *name;
  double g_per_cm3;
  const Point *points;
} materials[] = {
  { "Si", "Silicon", 2.33, silicon },
  { "CdTe", "Cadmium telluride", 6.2, cadmium_telluride },
  { "GaAs", "Gallium arsenide", 5.32, gallium_arsenide },
};

static double
interpolate (const Point *low, double kev)
{
  while (low[2].kev > 0 && low[1].kev < kev)
    low++;
  return low->cm2_per_g
         * pow (low[1].cm2_per_g / low->cm2_per_g,
                log (kev / low->kev) / log (low[1].kev / low->kev));
}

double
sc_sensor_attenuation (const ScSensor *sensor, double wavelength_a)
{
  if (!(sensor->thickness_mm > 0))
    return 0;
  if (sensor->attenuation_per_mm > 0)
    return sensor->attenuation_per_mm;
  for (size_t i = 0; sensor->material != NULL && wavelength_a > 0 && i < G_N_ELEMENTS (materials);
       i++)
    if (g_ascii_strcasecmp (sensor->material, materials[i].formula) == 0
        || g_ascii_strcasecmp (sensor->material, materials[i].name) == 0)
      return materials[i].g_per_cm3
             * interpolate (materials[i].points, KEV_ANGSTROMS / wavelength_a) / 10;
  return 0;
}

ScVector
sc_undo_parallax (ScVector place, ScVector fast, ScVector slow, double thickness_mm,
                  double attenuation_per_mm)
{
  const ScVector ray = sc_vector_unit (place);
  const double path = thickness_mm / fabs (sc_vector_dot (ray, sc_vector_cross (fast, slow)));
  const double depth =
      1 / attenuation_per_mm - (path + 1 / attenuation_per_mm) * exp (-attenuation_per_mm * path);

  return sc_vector_add (sc_vector_add (place, -depth * sc_vector_dot (ray, fast), fast),
                        -depth * sc_vector_dot (ray, slow), slow);
}
