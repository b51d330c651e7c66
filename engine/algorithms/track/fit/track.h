/* A track and its fit, in cm, GeV and radians. docs/tracks.md gives the conventions. Kernels
 * include this too. */
#pragma once

#include "core/pixel.h"

#define SC_MIN_HITS 3U
#define SC_MAX_HITS 5U
#define SC_HIT_NUMBERS 9U

typedef enum
{
  SC_FIT_RIEMANN,
  SC_FIT_BROKEN_LINE,
} ScFitMethod;

typedef struct
{
  double x, y, z;
  double xx, xy, yy, xz, yz, zz;
} ScHit;

typedef struct
{
  double field; /* in GeV/cm */
  uint32_t n_hits;
  ScHit hits[SC_MAX_HITS];
} ScTrack;

typedef struct
{
  double par[3], cov[3][3];
} ScCircleFit;

/* Nothing but numbers. All are 0 if the fit failed. */
typedef struct
{
  double charge;
  double fast[4];      /* centre x and y, radius, and t, which may be infinite */
  ScCircleFit circle;  /* Riemann: centre x and y, and radius. Broken line: φ, tip and curvature */
  ScCircleFit perigee; /* φ, tip and pT */
  double line[2], line_cov[2][2]; /* cot θ and zip */
  double circle_chi2, line_chi2;
} ScFit;

#define SC_FIT_NUMBERS (sizeof (ScFit) / sizeof (double))
