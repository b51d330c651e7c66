/* Estimates of the beam centre from a frame's own counts. docs/image-operations.md gives the
 * methods. */
#pragma once

#include "run/image/deviation.h"
#include "run/image/ring-fit.h"

#define SC_RING_SECTORS 72
/* A shorter wavelength is taken for electrons. */
#define SC_LONGEST_ELECTRON_A 0.1

typedef enum
{
  SC_CENTRE_RING,
  SC_CENTRE_SYMMETRY,
} ScCentreMethod;

typedef enum
{
  SC_CAP_FOR_X_RAYS,
  SC_CAP_ON,
  SC_CAP_OFF,
} ScCapping;

typedef struct
{
  const char *name, *label; /* the label is untranslated */
  double cell_a;            /* over the root of each of @sums, up to a 0; neither for ice */
  uint32_t sums[12];
} ScCalibrant;

/* Up to one without a name. */
extern const ScCalibrant sc_calibrants[];

/* Positions are on the detector, with the first pixel's centre at (0, 0). */
typedef struct
{
  ScCentreMethod method;

  ScCapping capping;
  uint32_t factor; /* to bin by first; 0 to choose one */

  double near_x, near_y;        /* a place near the ring, or NAN */
  const ScCalibrant *calibrant; /* or NULL */
  double spacing_a;             /* of the ring, instead; or NAN */
} ScCentreQuery;

/* A plain value. NAN stands for what the method doesn't give. */
typedef struct
{
  ScCentreMethod method;
  double beam_x_px, beam_y_px;     /* on the detector, from its first pixel's outer corner */
  double header_x_px, header_y_px; /* likewise */
  double tolerance_px;             /* between engines */

  double score;
  uint32_t factor;
  bool is_rough, is_capped, may_be_x_rays;

  double error_x_px, error_y_px, radius_px, radius_error_px, chi2, rms_px;
  double residuals_px[SC_RING_SECTORS]; /* from +x towards +y */
  uint32_t n_points;
  double spacing_a, distance_mm, distance_error_mm, header_distance_mm;
} ScCentre;

extern const char *const sc_centre_method_names[];

bool sc_find_centre (ScRunner *runner, const ScFrame *frame, const ScCentreQuery *query,
                     ScCentre *centre, GError **error);
ScDeviation sc_centre_deviation (const ScCentre *a, const ScCentre *b);

/* The estimate beside the header's value, a line for each thing. */
char *sc_centre_text (const ScCentre *centre);
/* What the user must know before trusting it, or NULL. */
const char *sc_centre_caveat (const ScCentre *centre);
/* Adds its keys to an open object. */
void sc_json_centre (ScJson *json, const ScCentre *centre);

/* The two methods, in the frame's own pixels. */
bool sc_centre_by_symmetry (ScRunner *runner, const ScFrame *frame, const ScCentreQuery *query,
                            ScCentre *centre, GError **error);
bool sc_centre_by_ring (ScRunner *runner, const ScFrame *frame, const ScCentreQuery *query,
                        ScCentre *centre, GError **error);

/* The value that a share of the valid ones don't exceed, from a sample of them; NAN without any. */
double sc_volume_quantile (const ScVolume *volume, double share);
