#include "io/units.h"

#include "core/number.h"

#include <math.h>

#define HC_EV_ANGSTROM 12398.419843320026
#define JOULE_EV 6.241509074460763e18
#define CLEAN_DIGITS 14

typedef struct
{
  const char *spellings; /* in lower case, singular, between spaces */
  double size;
} Unit;

static const Unit lengths[] = {
  { " m meter metre ", 1 },
  { " cm centimeter centimetre ", 1e-2 },
  { " mm millimeter millimetre ", 1e-3 },
  { " um µm μm micron micrometer micrometre ", 1e-6 },
  { " nm nanometer nanometre ", 1e-9 },
  { " a å ang angstrom angstroem ångström ångstrom ", 1e-10 },
  { " pm picometer picometre ", 1e-12 },
  { NULL, NAN },
};
static const Unit angles[] = {
  { " deg degree ° ", G_PI / 180 }, { " rad radian ", 1 }, { " mrad ", 1e-3 }, { NULL, NAN }
};
static const Unit energies[] = {
  { " ev ", 1 }, { " kev ", 1e3 }, { " j joule ", JOULE_EV }, { NULL, NAN }
};
static const Unit pixels[] = { { " pixel px pix ", 1 }, { NULL, NAN } };

static double
size_of (const Unit *units, const char *unit, const char *usual)
{
  g_autofree char *valid = g_strstrip (g_utf8_make_valid (unit != NULL ? unit : "", -1));
  g_autofree char *word = g_utf8_strdown (*valid != '\0' ? valid : usual, -1);
  size_t length = strlen (word);

  while (length > 1 && strchr ("s.", word[length - 1]) != NULL)
    length--;

  g_autofree char *key = g_strdup_printf (" %.*s ", (int) length, word);
  while (units->spellings != NULL && strstr (units->spellings, key) == NULL)
    units++;
  return units->size;
}

double
sc_length_in (double value, const char *unit, const char *usual, const char *wanted)
{
  return sc_round_to_digits (
      value * size_of (lengths, unit, usual) / size_of (lengths, wanted, wanted), CLEAN_DIGITS);
}

double
sc_position_in_pixels (double value, const char *unit, double pixel_mm)
{
  if (size_of (pixels, unit, "pixel") == 1)
    return value;
  return sc_round_to_digits (sc_length_in (value, unit, "mm", "mm") / pixel_mm, CLEAN_DIGITS);
}

double
sc_angle_in_radians (double value, const char *unit, const char *usual)
{
  return value * size_of (angles, unit, usual);
}

double
sc_energy_to_wavelength (double value, const char *unit, const char *usual)
{
  return sc_round_to_digits (HC_EV_ANGSTROM / (value * size_of (energies, unit, usual)), 9);
}
