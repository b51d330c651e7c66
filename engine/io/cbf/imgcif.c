/* imgCIF's z points at the source, and its lengths are in mm. Each axis names the one that carries
 * it; the two that run along the pixels are at the end of such a chain. */
#include "io/cbf/imgcif.h"

#include "io/units.h"

#define NONE UINT32_MAX
#define MAX_CHAIN 32

typedef struct
{
  uint32_t axis;      /* its row in the axis table */
  double first, step; /* the first pixel's centre along it, and the way to the next */
} PixelAxis;

static uint32_t
dimension_row (const ScCif *cif, uint32_t precedence)
{
  return sc_cif_find (cif, "_array_structure_list.precedence", precedence == 1 ? "1" : "2");
}

uint64_t
sc_imgcif_dimension (const ScCif *cif, uint32_t precedence)
{
  const double size =
      sc_cif_number (cif, "_array_structure_list.dimension", dimension_row (cif, precedence));

  return size >= 1 && size <= UINT32_MAX ? (uint64_t) size : 0;
}

bool
sc_imgcif_has_several_arrays (const ScCif *cif)
{
  const char *tag = "_array_structure_list.array_id";

  for (uint32_t row = 1; row < sc_cif_rows (cif, tag); row++)
    if (g_strcmp0 (sc_cif_text (cif, tag, row), sc_cif_text (cif, tag, 0)) != 0)
      return true;
  return false;
}

static double
or_zero (double value)
{
  return isnan (value) ? 0 : value;
}

static ScVector
axis_vector (const ScCif *cif, const char *name, uint32_t row)
{
  double parts[3];

  for (uint32_t i = 0; i < 3; i++)
    {
      g_autofree char *tag = g_strdup_printf ("_axis.%s[%u]", name, i + 1);

      parts[i] = or_zero (sc_cif_number (cif, tag, row));
    }
  return (ScVector){ parts[0], parts[1], parts[2] };
}

static bool
rotates (const ScCif *cif, uint32_t axis)
{
  const char *type = sc_cif_text (cif, "_axis.type", axis);

  return type != NULL && g_ascii_strcasecmp (type, "rotation") == 0;
}

/* Where the axis stood for this frame, or else at the scan's start. */
static double
axis_setting (const ScCif *cif, uint32_t axis)
{
  const char *id = sc_cif_text (cif, "_axis.id", axis);
  const bool turns = rotates (cif, axis);
  const double now = sc_cif_number (
      cif, turns ? "_diffrn_scan_frame_axis.angle" : "_diffrn_scan_frame_axis.displacement",
      sc_cif_find (cif, "_diffrn_scan_frame_axis.axis_id", id));

  return !isnan (now)
             ? now
             : or_zero (sc_cif_number (cif,
                                       turns ? "_diffrn_scan_axis.angle_start"
                                             : "_diffrn_scan_axis.displacement_start",
                                       sc_cif_find (cif, "_diffrn_scan_axis.axis_id", id)));
}

static bool
find_pixel_axis (const ScCif *cif, uint32_t precedence, PixelAxis *found)
{
  const uint32_t dimension = dimension_row (cif, precedence);
  const char *set = sc_cif_text (cif, "_array_structure_list.axis_set_id", dimension);
  const char *direction = sc_cif_text (cif, "_array_structure_list.direction", dimension);
  const uint32_t row = sc_cif_find (cif, "_array_structure_list_axis.axis_set_id", set);

  found->axis =
      sc_cif_find (cif, "_axis.id", sc_cif_text (cif, "_array_structure_list_axis.axis_id", row));
  found->first = or_zero (sc_cif_number (cif, "_array_structure_list_axis.displacement", row));
  found->step = sc_cif_number (cif, "_array_structure_list_axis.displacement_increment", row);
  if (direction != NULL && g_ascii_strcasecmp (direction, "decreasing") == 0)
    {
      found->first += ((double) sc_imgcif_dimension (cif, precedence) - 1) * found->step;
      found->step = -found->step;
    }
  return found->axis != NONE;
}

static uint32_t
carrier (const ScCif *cif, uint32_t axis)
{
  return sc_cif_find (cif, "_axis.id", sc_cif_text (cif, "_axis.depends_on", axis));
}

/* The place of a position in pixels, counted from the first pixel's centre, in our own axes. */
static ScVector
locate (const ScCif *cif, const PixelAxis *axes, double x, double y)
{
  const uint32_t end = carrier (cif, axes[0].axis) == axes[1].axis ? 0 : 1;
  const double along[] = { axes[0].first + x * axes[0].step, axes[1].first + y * axes[1].step };
  ScVector at = { 0, 0, 0 };
  uint32_t length = 0;

  /* Two pixel axes may also sit side by side on one carrier. */
  if (carrier (cif, axes[end].axis) != axes[1 - end].axis)
    at = sc_vector_scale (axis_vector (cif, "vector", axes[1 - end].axis), along[1 - end]);
  for (uint32_t axis = axes[end].axis; axis != NONE; axis = carrier (cif, axis))
    {
      const double amount = axis == axes[0].axis   ? along[0]
                            : axis == axes[1].axis ? along[1]
                                                   : axis_setting (cif, axis);

      if (++length > MAX_CHAIN)
        return (ScVector){ NAN, NAN, NAN };
      if (amount != 0)
        at = rotates (cif, axis)
                 ? sc_vector_rotate (at, axis_vector (cif, "vector", axis), amount * G_PI / 180)
                 : sc_vector_add (at, amount, sc_vector_unit (axis_vector (cif, "vector", axis)));
      at = sc_vector_add (at, 1, axis_vector (cif, "offset", axis));
    }

  const uint32_t source = sc_cif_find (cif, "_axis.equipment", "source");
  const ScVector beam = sc_vector_scale (
      source != NONE ? sc_vector_unit (axis_vector (cif, "vector", source)) : (ScVector){ 0, 0, 1 },
      -1);
  const ScVector down = sc_vector_unit (sc_vector_cross (beam, (ScVector){ 1, 0, 0 }));
  return (ScVector){ sc_vector_dot (at, sc_vector_cross (down, beam)), sc_vector_dot (at, down),
                     sc_vector_dot (at, beam) };
}

static void
place (const ScCif *cif, ScGeometry *geometry)
{
  PixelAxis axes[2];

  if (!find_pixel_axis (cif, 1, &axes[0]) || !find_pixel_axis (cif, 2, &axes[1]))
    return;
  if (rotates (cif, axes[0].axis) || rotates (cif, axes[1].axis))
    geometry->unmodelled = _ ("the detector is curved");
  else if (sc_cif_rows (cif, "_array_structure_list_axis.axis_id") > 2)
    geometry->unmodelled = _ ("the detector has several panels");
  else
    {
      const ScVector corner = locate (cif, axes, -0.5, -0.5);

      if (isnan (geometry->pixel_x_mm))
        {
          geometry->pixel_x_mm = fabs (axes[0].step);
          geometry->pixel_y_mm = fabs (axes[1].step);
        }
      sc_geometry_place (geometry, corner,
                         sc_vector_add (locate (cif, axes, 0.5, -0.5), -1, corner),
                         sc_vector_add (locate (cif, axes, -0.5, 0.5), -1, corner));
    }
}

static double
element_size_mm (const ScCif *cif, uint32_t precedence)
{
  const char *index =
      sc_cif_text (cif, "_array_structure_list.index", dimension_row (cif, precedence));
  const uint32_t row = sc_cif_find (cif, "_array_element_size.index",
                                    index != NULL     ? index
                                    : precedence == 1 ? "1"
                                                      : "2");

  return sc_length_in (sc_cif_number (cif, "_array_element_size.size", row), NULL, "m", "mm");
}

void
sc_imgcif_read (const ScCif *cif, ScMetadata *metadata)
{
  ScGeometry *geometry = &metadata->geometry;

  if (isnan (geometry->wavelength_a))
    geometry->wavelength_a = sc_cif_number (cif, "_diffrn_radiation_wavelength.wavelength", 0);
  place (cif, geometry);
  if (isnan (geometry->pixel_x_mm))
    {
      geometry->pixel_x_mm = element_size_mm (cif, 1);
      geometry->pixel_y_mm = element_size_mm (cif, 2);
    }
  if (isnan (geometry->distance_mm))
    geometry->distance_mm = sc_cif_number (cif, "_diffrn_measurement.sample_detector_distance", 0);
  sc_geometry_drop_placeholders (geometry);
  /* "overload" is the first value that is not trusted. */
  sc_metadata_offer_saturation (metadata, sc_cif_number (cif, "_array_intensities.overload", 0) - 1,
                                "_array_intensities.overload − 1");
}
