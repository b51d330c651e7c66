#include "io/images/smv-header.h"

#include "core/number.h"
#include "io/sites.h"
#include "io/units.h"

#define MAX_GONIO_AXES 12

static const char *const beam_texts[SC_N_BEAM_CONVENTIONS] = {
  [SC_BEAM_SWAPPED] = N_ ("x is BEAM_CENTER_Y, and y is BEAM_CENTER_X"),
  [SC_BEAM_DENZO] = N_ ("x and y are DENZO’s y and x"),
  [SC_BEAM_FROM_BOTTOM] = N_ ("y counts from the last row"),
  [SC_BEAM_AS_NAMED] = N_ ("x and y are as named, in mm"),
  [SC_BEAM_PIXELS] = N_ ("x and y are as named, in pixels"),
  [SC_BEAM_SPATIAL] = N_ ("x and y come from SPATIAL_BEAM_POSITION"),
};

static ScVector
vector_at (const ScHeader *header, const char *key, uint32_t index)
{
  return (ScVector){ sc_plain_number (header, key, 3 * index),
                     sc_plain_number (header, key, 3 * index + 1),
                     sc_plain_number (header, key, 3 * index + 2) };
}

/* The detector's own entries, without the prefix that names it. */
static ScHeader *
detector_entries (const ScHeader *header, const char *names)
{
  const size_t length = strcspn (names, " ");
  ScHeader *own = sc_header_new ();

  for (guint i = 0; i < header->entries->len; i++)
    {
      const ScHeaderEntry *entry = &g_array_index (header->entries, ScHeaderEntry, i);

      if (strncmp (entry->key, names, length) == 0)
        sc_header_add (own, entry->key + length, entry->value);
    }
  return own;
}

static ScVector
mixed_axis (const ScHeader *own, uint32_t row)
{
  const char *key = "SPATIAL_DISTORTION_VECTORS";

  if (sc_header_find (own, key) == NULL)
    return vector_at (own, "DETECTOR_VECTORS", row);
  return sc_vector_add (
      sc_vector_scale (vector_at (own, "DETECTOR_VECTORS", 0), sc_plain_number (own, key, 2 * row)),
      sc_plain_number (own, key, 2 * row + 1), vector_at (own, "DETECTOR_VECTORS", 1));
}

/* The detector starts at the sample, and its goniometer's axes act on it, the last first. */
static ScPanel
dtrek_panel (const ScHeader *own, const ScGeometry *stated)
{
  const char *text = sc_header_find (own, "GONIO_UNITS");
  g_auto (GStrv) units =
      g_regex_split_simple ("\\s+", text != NULL ? text : "deg deg deg mm mm mm", G_REGEX_RAW, 0);
  ScVector fast = sc_vector_scale (mixed_axis (own, 0), stated->pixel_x_mm);
  ScVector slow = sc_vector_scale (mixed_axis (own, 1), stated->pixel_y_mm);
  ScVector corner =
      sc_vector_add (sc_vector_scale (fast, -stated->beam_x_px), -stated->beam_y_px, slow);

  for (uint32_t i = MIN (g_strv_length (units), MAX_GONIO_AXES); i-- > 0;)
    {
      const ScVector axis = vector_at (own, "GONIO_VECTORS", i);
      const double value = sc_plain_number (own, "GONIO_VALUES", i);
      const double angle = sc_angle_in_radians (value, units[i], "deg");

      if (isnan (angle))
        corner = sc_vector_add (corner, sc_length_in (value, units[i], "mm", "mm"), axis);
      else if (angle != 0)
        {
          corner = sc_vector_rotate (corner, axis, angle);
          fast = sc_vector_rotate (fast, axis, angle);
          slow = sc_vector_rotate (slow, axis, angle);
        }
    }
  return (ScPanel){ .corner = sc_from_dials (corner),
                    .fast = sc_from_dials (fast),
                    .slow = sc_from_dials (slow) };
}

static void
read_dtrek (const ScHeader *header, ScGeometry *geometry)
{
  g_autoptr (ScHeader) own = detector_entries (header, sc_header_find (header, "DETECTOR_NAMES"));
  const ScVector axis = vector_at (header, "ROTATION_VECTOR", 0);

  geometry->wavelength_a = sc_plain_number (header, "SOURCE_WAVELENGTH", 1);
  geometry->beam_x_px = sc_plain_number (own, "SPATIAL_DISTORTION_INFO", 0);
  geometry->beam_y_px = sc_plain_number (own, "SPATIAL_DISTORTION_INFO", 1);
  geometry->pixel_x_mm = sc_plain_number (own, "SPATIAL_DISTORTION_INFO", 2);
  geometry->pixel_y_mm = sc_plain_number (own, "SPATIAL_DISTORTION_INFO", 3);
  geometry->distance_mm = sc_plain_number (own, "GONIO_VALUES", 5);
  geometry->rotation.start_deg = sc_plain_number (header, "ROTATION", 0);
  geometry->rotation.width_deg = sc_plain_number (header, "ROTATION", 2);
  if (sc_vector_length (axis) > 0)
    geometry->rotation.axis = sc_from_dials (sc_vector_unit (axis));

  const ScPanel panel = dtrek_panel (own, geometry);
  if (isfinite (sc_vector_length (panel.corner)))
    sc_geometry_follow_axes (geometry, &panel, NULL);
  else
    for (uint32_t i = 0; i < 5; i++)
      if (fabs (sc_plain_number (own, "GONIO_VALUES", i)) > 0)
        geometry->unmodelled = _ ("the header moves the detector, but lacks the axes");
}

static bool
read_denzo (const ScHeader *header, double *x, double *y)
{
  static const char *const keys[][2] = { { "DENZO_X_BEAM", "DENZO_Y_BEAM" },
                                         { "DENZO_XBEAM", "DENZO_YBEAM" },
                                         { "DENZO_BEAM_CENTER_X", "DENZO_BEAM_CENTER_Y" } };

  for (size_t i = 0; i < G_N_ELEMENTS (keys); i++)
    if (isfinite (sc_header_number (header, keys[i][0]) + sc_header_number (header, keys[i][1])))
      {
        *x = sc_header_number (header, keys[i][0]);
        *y = sc_header_number (header, keys[i][1]);
        return true;
      }
  return false;
}

static bool
read_spatial (const ScHeader *header, double *x, double *y)
{
  for (guint i = 0; i < header->entries->len; i++)
    {
      const char *key = g_array_index (header->entries, ScHeaderEntry, i).key;

      if (!g_str_has_suffix (key, "_SPATIAL_BEAM_POSITION"))
        continue;
      *x = sc_plain_number (header, key, 0);
      *y = sc_plain_number (header, key, 1);
      return true;
    }
  return false;
}

static bool
on_frame (const ScPlainStack *stack, double x, double y)
{
  return x >= 0 && y >= 0 && x <= (double) stack->width && y <= (double) stack->height;
}

static void
read_beam (ScMetadata *metadata, const ScPlainStack *stack, ScBeamConvention convention)
{
  ScGeometry *geometry = &metadata->geometry;
  double x = sc_header_number (metadata->header, "BEAM_CENTER_X");
  double y = sc_header_number (metadata->header, "BEAM_CENTER_Y");

  if ((convention == SC_BEAM_DENZO && !read_denzo (metadata->header, &x, &y))
      || (convention == SC_BEAM_SPATIAL && !read_spatial (metadata->header, &x, &y)))
    convention = SC_BEAM_UNSTATED;

  const double across = sc_position_in_pixels (x, "mm", geometry->pixel_x_mm);
  const double down = sc_position_in_pixels (y, "mm", geometry->pixel_x_mm);
  const double height = (double) stack->height;
  const double beams[SC_N_BEAM_CONVENTIONS][2] = {
    [SC_BEAM_SWAPPED] = { down, across },
    [SC_BEAM_DENZO] = { down, across },
    [SC_BEAM_FROM_BOTTOM] = { across + 1, height - down + 1 },
    [SC_BEAM_AS_NAMED] = { across, down },
    [SC_BEAM_PIXELS] = { x, y },
    [SC_BEAM_SPATIAL] = { y, height - x },
  };

  /* Numbers that would lie far off the detector in mm are pixels. */
  if (convention == SC_BEAM_UNSTATED)
    convention = geometry->pixel_x_mm > 0 && !on_frame (stack, across / 2, down / 2)
                         && on_frame (stack, x, y)
                     ? SC_BEAM_PIXELS
                     : SC_BEAM_SWAPPED;
  if (!isfinite (beams[convention][0] + beams[convention][1]) || (x == 0 && y == 0))
    return;
  geometry->beam_x_px = beams[convention][0];
  geometry->beam_y_px = beams[convention][1];
  sc_header_warn (
      metadata->header,
      _ ("The beam centre is read by the convention “%s”: %s. --beam-convention chooses another"),
      sc_beam_conventions[convention - SC_BEAM_SWAPPED], _ (beam_texts[convention]));
}

static void
read_response (ScMetadata *metadata, const ScSite *site)
{
  ScHeader *header = metadata->header;
  const char *binning = sc_header_find (header, "BIN");
  const bool is_binned = binning != NULL && g_ascii_strcasecmp (binning, "none") != 0;
  const bool has_low_gain = (site->traits & SC_SITE_LOW_GAIN_BINNED) && is_binned
                            && g_strcmp0 (sc_header_find (header, "BIN_TYPE"), "HW") == 0;
  const double gain = sc_header_number (header, "GAIN");
  const double pedestal =
      sc_header_number (header, site->pedestal_key != NULL ? site->pedestal_key : "IMAGE_PEDESTAL");

  ScSite as_binned = *site;

  if (has_low_gain)
    as_binned.gain = sc_round_to_digits (0.75 * site->gain, 6);
  if (!(gain > 0))
    sc_site_assume_gain (&as_binned, &metadata->sensor, header);
  metadata->sensor.pedestal = site->pedestal;
  if (isnan (pedestal) && metadata->sensor.pedestal != 0)
    sc_header_warn (header, _ ("A pedestal of %g is assumed for %s; --pedestal changes it"),
                    site->pedestal, _ (site->why));
  sc_metadata_set_response (metadata, gain, pedestal);
  if (site->traits & SC_SITE_PIXEL_ARRAY)
    metadata->sensor.kind = SC_SENSOR_PIXEL_ARRAY;
  if (site->saturation > 0)
    sc_metadata_offer_saturation (
        metadata, site->saturation * (g_strcmp0 (binning, "2x2") == 0 ? 4 : 1), _ (site->why));
}

double
sc_smv_interpret (ScMetadata *metadata, const ScPlainStack *stack, const ScOpenOptions *options)
{
  static const char *const saturation_keys[] = { "CCD_IMAGE_SATURATION", "SATURATED_VALUE" };
  ScHeader *header = metadata->header;
  ScGeometry *geometry = &metadata->geometry;
  const ScSite site = sc_site_of_shape (header, "SMV", stack->width, stack->height,
                                        sc_header_number (header, "PIXEL_SIZE"));
  const bool is_dtrek =
      sc_header_find (header, "DETECTOR_NAMES") != NULL && site.beam != SC_BEAM_SPATIAL;
  ScBeamConvention convention = site.beam;

  for (ScBeamConvention i = SC_BEAM_SWAPPED; i < SC_N_BEAM_CONVENTIONS; i++)
    if (g_strcmp0 (options->beam_convention, sc_beam_conventions[i - SC_BEAM_SWAPPED]) == 0)
      convention = i;
  geometry->wavelength_a = sc_header_number (header, "WAVELENGTH");
  geometry->distance_mm = sc_header_number (header, "DISTANCE");
  geometry->pixel_x_mm = sc_header_number (header, "PIXEL_SIZE");
  geometry->rotation = (ScRotation){ sc_header_number (header, "OSC_START"),
                                     sc_header_number (header, "OSC_RANGE"),
                                     { site.traits & SC_SITE_REVERSED_AXIS ? -1 : 1, 0, 0 } };
  if (is_dtrek)
    read_dtrek (header, geometry);
  else
    {
      read_beam (metadata, stack, convention);
      sc_geometry_swing (geometry, geometry->fast,
                         sc_angle_in_radians (sc_header_number (header, "TWOTHETA"), NULL, "deg"));
    }
  sc_geometry_drop_placeholders (geometry);

  const bool is_adsc = (site.traits & SC_SITE_ADSC_LIMITS) && stack->type.kind == SC_SAMPLE_UNSIGNED
                       && stack->type.bytes == 2;
  for (size_t i = 0; i < G_N_ELEMENTS (saturation_keys); i++)
    if (!is_adsc || sc_header_number (header, saturation_keys[i]) < UINT16_MAX)
      sc_metadata_offer_saturation (metadata, sc_header_number (header, saturation_keys[i]),
                                    saturation_keys[i]);
  read_response (metadata, &site);
  if (!is_adsc)
    return -INFINITY;
  sc_metadata_offer_saturation (metadata, UINT16_MAX - 1, _ (site.why));
  return 1;
}
