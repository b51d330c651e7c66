/* Units as files spell them. An unknown unit gives NAN, never a guess; NULL or "" means none
 * stated. */
#pragma once

/* @value, in @unit or else @usual, as a number of @wanted. */
double sc_length_in (double value, const char *unit, const char *usual, const char *wanted);

/* A position given in pixels, which is the default, or as a length. */
double sc_position_in_pixels (double value, const char *unit, double pixel_mm);

double sc_angle_in_radians (double value, const char *unit, const char *usual);

/* The wavelength in Å of photons of an energy. */
double sc_energy_to_wavelength (double value, const char *unit, const char *usual);
