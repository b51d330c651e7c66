/* What is known of particular beamlines and detectors, but is not in their files. It is all in the
 * table in sites.c. */
#pragma once

#include "core/header.h"
#include "core/sensor.h"

/* How an SMV header gives the beam centre. */
typedef enum
{
  SC_BEAM_UNSTATED,
  SC_BEAM_SWAPPED,
  SC_BEAM_DENZO,
  SC_BEAM_FROM_BOTTOM,
  SC_BEAM_AS_NAMED,
  SC_BEAM_PIXELS,
  SC_BEAM_SPATIAL,
  SC_N_BEAM_CONVENTIONS,
} ScBeamConvention;

/* Their names, from SC_BEAM_SWAPPED on, up to a NULL. */
extern const char *const sc_beam_conventions[];

typedef enum
{
  SC_SITE_ADSC_LIMITS = 1 << 0,     /* 0 marks a seam, and 65535 an overload */
  SC_SITE_MARKS_GAPS = 1 << 1,      /* with negative values */
  SC_SITE_WAS_16_BITS = 1 << 2,     /* so 65535 may be a marker, also in wider data */
  SC_SITE_PIXEL_ARRAY = 1 << 3,     /* as DIALS classes it */
  SC_SITE_REVERSED_AXIS = 1 << 4,   /* of rotation */
  SC_SITE_LOW_GAIN_BINNED = 1 << 5, /* binning in hardware takes a quarter off the gain */
  SC_SITE_BARREL = 1 << 6,          /* the 24 rows of modules at I23 */
  SC_SITE_NO_ADSC = 1 << 7,         /* it only borrows ADSC's keys */
  SC_SITE_PHOTON_II = 1 << 8,       /* its pixels are 5 mm over the pitch in DETTYPE */
  SC_SITE_USABLE_JOINTS = 1 << 9,   /* which bit 31 of its mask marks */
} ScSiteTrait;

/* Zero and NULL say nothing. */
typedef struct
{
  const char *why; /* untranslated */
  uint32_t traits;
  ScBeamConvention beam;
  double gain, pedestal;
  const char *pedestal_key; /* where the header may state it */
  double saturation;        /* of one unbinned pixel */
  double pixel_mm;
} ScSite;

/* All rows that match, a later one taking precedence. */
ScSite sc_site_of (const ScHeader *header);

/* The same with the rows that go by a frame's size, in the formats "SMV" and "MarCCD". */
ScSite sc_site_of_shape (const ScHeader *header, const char *format, uint64_t width,
                         uint64_t height, double pixel_mm);

/* Takes the site's gain, and says that it is assumed. */
void sc_site_assume_gain (const ScSite *site, ScSensor *sensor, ScHeader *header);
