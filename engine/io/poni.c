#include "io/poni.h"

#include "core/number.h"
#include "io/input.h"
#include "io/json.h"
#include "io/units.h"

#define MAX_FILE_BYTES 65536
#define RINGS 1024
#define SAMPLED_PIXELS 400000

/* The other row order must explain this much more of the image to be preferred. */
#define CLEAR_LEAD 1.1

static bool
parse_detector (const char *text, ScPoni *poni, GError **error)
{
  g_autoptr (JsonObject) config = sc_json_parse_object (text, error);

  if (config == NULL)
    {
      g_prefix_error (error, "Detector_config: ");
      return false;
    }
  const double orientation = sc_json_member (config, "orientation");
  poni->pixel1 = sc_json_member (config, "pixel1");
  poni->pixel2 = sc_json_member (config, "pixel2");
  poni->has_spline = sc_json_has (config, "splineFile") || sc_json_has (config, "splinefile");
  poni->rows = orientation == 1 || orientation == 2   ? SC_ROWS_FROM_LAST
               : orientation == 3 || orientation == 4 ? SC_ROWS_FROM_FIRST
                                                      : SC_ROWS_UNSTATED;
  poni->columns_from_last = orientation == 1 || orientation == 4;
  return true;
}

/* pyFAI's detectors whose pixels are not an even, flat grid, by its names for them. */
static const char *
find_uneven (const char *detector)
{
  static const char *const families[] = { "ImXPad",  "Xpad",   "Cirpad", "XCirpad",
                                          "Pixirad", "Aarhus", "Rapid",  "NexusDetector" };
  static const char *const exact[] = { "jungfrau", "jungfrau500k", "jungfrau16mcor", NULL };
  g_autofree char *lower = g_ascii_strdown (detector, -1);
  g_autoptr (GString) bare = g_string_new (lower);

  g_string_replace (bare, "_", "", 0);
  g_string_replace (bare, " ", "", 0);
  for (size_t i = 0; i < G_N_ELEMENTS (families); i++)
    if (g_ascii_strncasecmp (bare->str, families[i], strlen (families[i])) == 0)
      return families[i];
  if (g_str_equal (bare->str, "d5"))
    return "Xpad";
  return g_strv_contains (exact, bare->str) ? "Jungfrau" : NULL;
}

bool
sc_poni_parse (const char *text, ScPoni *poni, GError **error)
{
  g_auto (GStrv) lines = g_strsplit_set (text, "\r\n", -1);
  const struct
  {
    const char *key;
    double *value;
    bool required;
  } fields[] = {
    { "Distance", &poni->distance, true },
    { "Poni1", &poni->poni1, true },
    { "Poni2", &poni->poni2, true },
    { "Rot1", &poni->rot1, true },
    { "Rot2", &poni->rot2, true },
    { "Rot3", &poni->rot3, true },
    { "PixelSize1", &poni->pixel1, false },
    { "PixelSize2", &poni->pixel2, false },
    { "Wavelength", &poni->wavelength, false },
  };

  *poni = (ScPoni){ .name = "" };
  for (size_t i = 0; i < G_N_ELEMENTS (fields); i++)
    *fields[i].value = NAN;
  for (char **line = lines; *line != NULL; line++)
    {
      char *colon = strchr (*line, ':');

      if (colon == NULL)
        continue;
      *colon = '\0';

      const char *key = g_strstrip (*line);
      const char *value = g_strstrip (colon + 1);
      if (g_ascii_strcasecmp (key, "Detector_config") == 0 && !parse_detector (value, poni, error))
        return false;
      if (g_ascii_strcasecmp (key, "Detector") == 0)
        poni->uneven_detector = find_uneven (value);
      if (g_ascii_strcasecmp (key, "Parallax") == 0)
        poni->has_parallax = g_ascii_strcasecmp (value, "True") == 0;
      if (g_ascii_strcasecmp (key, "SplineFile") == 0)
        poni->has_spline = g_ascii_strcasecmp (value, "None") != 0;
      for (size_t i = 0; i < G_N_ELEMENTS (fields); i++)
        if (g_ascii_strcasecmp (key, fields[i].key) == 0 && !g_str_equal (value, "None")
            && !sc_parse_number (value, fields[i].value))
          return sc_fail (error, SC_ERROR_CORRUPT, _ ("%s is “%.40s”, which is not a number"),
                          fields[i].key, value);
    }
  for (size_t i = 0; i < G_N_ELEMENTS (fields); i++)
    if (fields[i].required && isnan (*fields[i].value))
      return sc_fail (error, SC_ERROR_CORRUPT, _ ("not a pyFAI calibration: it has no %s"),
                      fields[i].key);
  return poni->distance > 0 || sc_fail (error, SC_ERROR_CORRUPT, _ ("its Distance is not above 0"));
}

bool
sc_poni_load (const char *path, ScPoni *poni, GError **error)
{
  g_autofree char *text = sc_load_text (path, MAX_FILE_BYTES, error);
  g_autofree char *name = g_filename_display_basename (path);
  ScPoni loaded;

  if (text == NULL || !sc_poni_parse (text, &loaded, error))
    {
      sc_error_name_file (error, path);
      return false;
    }
  *poni = loaded;
  poni->name = g_intern_string (name);
  poni->path = g_intern_string (path);
  return true;
}

/* pyFAI turns the detector by −rot1 about axis 1, −rot2 about axis 2, and rot3 about the beam. Here
 * those three axes are x, y and z. */
static ScVector
turn (const ScPoni *poni, ScVector v)
{
  v = sc_vector_rotate (v, (ScVector){ 1, 0, 0 }, -poni->rot1);
  v = sc_vector_rotate (v, (ScVector){ 0, 1, 0 }, -poni->rot2);
  return sc_vector_rotate (v, (ScVector){ 0, 0, 1 }, poni->rot3);
}

/* @base has the wavelength and the pixel size. */
static ScGeometry
place (const ScPoni *poni, ScRowOrder rows, ScGeometry base, const ScFrame *frame)
{
  const bool from_last = rows == SC_ROWS_FROM_LAST;
  const ScVector corner = {
    (from_last ? frame->height * base.pixel_y_mm : 0) - poni->poni1 * 1e3,
    (poni->columns_from_last ? frame->width * base.pixel_x_mm : 0) - poni->poni2 * 1e3,
    poni->distance * 1e3,
  };

  sc_geometry_place (&base, turn (poni, corner),
                     turn (poni, (ScVector){ 0, poni->columns_from_last ? -1 : 1, 0 }),
                     turn (poni, (ScVector){ from_last ? -1 : 1, 0, 0 }));
  return base;
}

/* How much of the image's variation its rings about the beam account for. */
static double
ring_contrast (ScGeometry geometry, const ScFrame *frame)
{
  const size_t step = sc_frame_size (frame) / SAMPLED_PIXELS | 1;
  double sums[RINGS + 1] = { 0 }; /* the last is of all rings */
  double counts[RINGS + 1] = { 0 };
  double explained = 0;
  ScSurface surface;

  geometry.wavelength_a = 1;
  if (!sc_geometry_surface (&geometry, &surface))
    return 0;

  /* At unit wavelength 1/d is about the angle, so this makes a ring two pixels wide. */
  const double rings_per_unit = geometry.distance_mm / geometry.pixel_x_mm / 2;
  for (size_t i = 0; i < sc_frame_size (frame); i += step)
    {
      const size_t y = i / frame->width;
      const double ring =
          sqrt (sc_surface_inverse_d_squared (&surface, (double) (i % frame->width), (double) y))
          * rings_per_unit;

      if (frame->pixels[i] == SC_MASKED || frame->pixels[i] == SC_SATURATED
          || !(ring >= 0 && ring < RINGS))
        continue;
      sums[(size_t) ring] += asinh (sc_frame_value (frame, i));
      counts[(size_t) ring]++;
    }
  for (size_t ring = 0; ring < RINGS; ring++)
    {
      explained += counts[ring] > 0 ? sums[ring] * sums[ring] / counts[ring] : 0;
      sums[RINGS] += sums[ring];
      counts[RINGS] += counts[ring];
    }
  return counts[RINGS] > 0 ? explained - sums[RINGS] * sums[RINGS] / counts[RINGS] : 0;
}

bool
sc_poni_apply (ScPoni *poni, double pixel_mm, ScFrame *frame, GError **error)
{
  ScGeometry base = sc_geometry_unknown ();

  base.rotation = frame->geometry.rotation;
  base.wavelength_a = poni->wavelength > 0 ? sc_length_in (poni->wavelength, NULL, "m", "A")
                                           : frame->geometry.wavelength_a;
  base.pixel_x_mm = pixel_mm > 0       ? pixel_mm
                    : poni->pixel2 > 0 ? sc_length_in (poni->pixel2, NULL, "m", "mm")
                                       : frame->geometry.pixel_x_mm;
  base.pixel_y_mm = pixel_mm > 0       ? pixel_mm
                    : poni->pixel1 > 0 ? sc_length_in (poni->pixel1, NULL, "m", "mm")
                                       : frame->geometry.pixel_y_mm;

  if (isnan (base.pixel_x_mm + base.pixel_y_mm))
    return sc_fail (error, SC_ERROR_ARGUMENT,
                    _ ("neither it nor %s gives the pixel size; set that too"), poni->name);

  if (poni->rows == SC_ROWS_UNSTATED)
    {
      const bool from_last =
          ring_contrast (place (poni, SC_ROWS_FROM_LAST, base, frame), frame)
          > CLEAR_LEAD
                * fmax (ring_contrast (place (poni, SC_ROWS_FROM_FIRST, base, frame), frame), 1);

      poni->rows = from_last ? SC_ROWS_FROM_LAST : SC_ROWS_FROM_FIRST;
      poni->rows_reason = from_last
                              ? _ ("It doesn’t say which end it counts rows from. The frame’s "
                                   "rings fit the last row, as Dioptas counts; --poni-rows decides")
                              : _ ("It doesn’t say which end it counts rows from. The first row is "
                                   "assumed, as pyFAI counts; --poni-rows decides");
    }
  frame->geometry = place (poni, poni->rows, base, frame);
  sc_header_warn (frame->header, _ ("The geometry comes from %s"), poni->name);
  if (poni->rows_reason != NULL)
    sc_header_warn (frame->header, "%s", poni->rows_reason);
  if (poni->has_spline)
    sc_header_warn (frame->header, _ ("Its distortion spline is not applied"));
  if (poni->has_parallax)
    sc_header_warn (
        frame->header,
        _ ("Its parallax correction is not applied, so resolutions differ a little from pyFAI’s"));
  if (poni->uneven_detector != NULL)
    sc_header_warn (frame->header,
                    _ ("Its detector (%s) has uneven pixels, which are taken as even, so "
                       "resolutions may be several percent from pyFAI’s"),
                    poni->uneven_detector);
  return true;
}
