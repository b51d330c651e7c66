/* The geometry that NeXus, DECTRIS and CXI files state, which may differ from frame to frame. */
#include "io/hdf5/metadata.h"
#include "io/units.h"

#define LARGEST_PIXEL_M 0.01

typedef struct
{
  ScH5Moment *moment;
  ScHeader *header;
} Reading;

/* The first positive length among some datasets, in @wanted. */
static double
first_length (const Reading *reading, hid_t from, const char *const *paths, const char *usual,
              const char *wanted)
{
  for (; *paths != NULL; paths++)
    {
      const double value = sc_h5_number_at (from, *paths, reading->moment);
      g_autofree char *unit = value > 0 ? sc_h5_units (from, *paths) : NULL;
      const double length = sc_length_in (value, unit, usual, wanted);

      if (length > 0)
        return length;
      if (value > 0 && reading->header != NULL)
        sc_header_warn (reading->header,
                        _ ("%s is in “%.20s”, which is not a known unit of length"), *paths,
                        unit != NULL ? unit : "");
    }
  return NAN;
}

/* A source's "energy" is often that of its electrons, except in CXI. */
static double
wavelength_in (const Reading *reading, hid_t file, const char *path, bool is_cxi)
{
  g_auto (ScHid) group = sc_h5_open (file, path, NULL);
  const char *energy =
      sc_h5_has (group, "incident_energy") || (!is_cxi && strstr (path, "source") != NULL)
          ? "incident_energy"
          : "energy";
  const double wavelength =
      first_length (reading, group, (const char *[]){ "incident_wavelength", "wavelength", NULL },
                    is_cxi ? "m" : "A", "A");
  g_autofree char *unit = sc_h5_units (group, energy);

  return wavelength > 0 || (unit == NULL && !is_cxi)
             ? wavelength
             : sc_energy_to_wavelength (sc_h5_number_at (group, energy, reading->moment), unit,
                                        "J");
}

static double
read_wavelength (const Reading *reading, hid_t file, const ScH5Layout *layout)
{
  static const char *const usual[] = { "instrument/beam", "sample/beam", "instrument/monochromator",
                                       "instrument/source", "instrument_1/source_1" };
  static const char *const parents[] = { "NXinstrument", "NXsample" };
  double wavelength = NAN;

  for (size_t i = 0; !(wavelength > 0) && i < G_N_ELEMENTS (usual); i++)
    {
      g_autofree char *path = g_strjoin ("/", layout->entry, usual[i], NULL);

      wavelength = wavelength_in (reading, file, path, g_str_equal (layout->format, "cxi"));
    }
  for (size_t i = 0; !(wavelength > 0) && i < G_N_ELEMENTS (parents); i++)
    {
      g_auto (GStrv) holders = sc_h5_groups_of_class (file, layout->entry, parents[i]);
      g_auto (GStrv) beams =
          sc_h5_groups_of_class (file, holders[0] != NULL ? holders[0] : layout->entry, "NXbeam");

      if (beams[0] != NULL)
        wavelength = wavelength_in (&(Reading){ reading->moment, NULL }, file, beams[0], false);
    }
  return wavelength;
}

static double
read_beam (const Reading *reading, hid_t detector, const char *path, double pixel_mm)
{
  g_autofree char *unit = sc_h5_units (detector, path);

  return sc_position_in_pixels (sc_h5_number_at (detector, path, reading->moment), unit, pixel_mm);
}

/* CXI gives the first pixel's corner, and optionally the steps to the next row and column. */
static void
place_cxi (hid_t detector, ScGeometry *geometry, ScHeader *header)
{
  double corner[3];
  double basis[6] = { 0, -1, 0, -1, 0, 0 };

  if (!sc_h5_numbers (detector, "corner_position", corner, 3))
    return;
  sc_h5_numbers (detector, "basis_vectors", basis, 6);
  const ScPanel panel = {
    .corner = sc_from_nexus ((ScVector){ corner[0] * 1e3, corner[1] * 1e3, corner[2] * 1e3 }),
    .fast = sc_vector_scale (
        sc_from_nexus (sc_vector_unit ((ScVector){ basis[3], basis[4], basis[5] })),
        geometry->pixel_x_mm),
    .slow = sc_vector_scale (
        sc_from_nexus (sc_vector_unit ((ScVector){ basis[0], basis[1], basis[2] })),
        geometry->pixel_y_mm),
  };
  if (geometry->pixel_x_mm > 0)
    sc_geometry_follow_axes (geometry, &panel, header);
}

static void
swing_by_goniometer (const Reading *reading, hid_t detector, ScGeometry *geometry)
{
  const char *path = isnan (sc_h5_number (detector, "goniometer/two_theta"))
                         ? "goniometer/two_theta_start"
                         : "goniometer/two_theta";
  g_autofree char *unit = sc_h5_units (detector, path);

  sc_geometry_swing (
      geometry, geometry->fast,
      sc_angle_in_radians (sc_h5_number_at (detector, path, reading->moment), unit, "deg"));
}

/* Without a unit, a detector's lengths are metres, unless its pixels would then be huge. */
static const char *
usual_unit (const Reading *reading, hid_t detector)
{
  g_autofree char *unit = sc_h5_units (detector, "x_pixel_size");

  if ((unit != NULL && *unit != '\0')
      || !(sc_h5_number (detector, "x_pixel_size") > LARGEST_PIXEL_M))
    return "m";
  if (reading->header != NULL)
    sc_header_warn (reading->header, _ ("Lengths without a unit are taken to be in mm, since no "
                                        "pixel is that many metres wide"));
  return "mm";
}

bool
sc_h5_read_geometry (hid_t file, const ScH5Layout *layout, const ScH5Shape *shape,
                     ScH5Moment *moment, ScGeometry *geometry, ScHeader *header, GError **error)
{
  const Reading reading = { moment, header };
  g_auto (ScHid) detector =
      layout->detector != NULL ? sc_h5_open (file, layout->detector, NULL) : H5I_INVALID_HID;
  g_auto (GStrv) modules =
      detector >= 0 ? sc_h5_groups_of_class (file, layout->detector, "NXdetector_module") : NULL;
  const char *usual = usual_unit (&reading, detector);

  *geometry = sc_geometry_unknown ();
  geometry->wavelength_a = read_wavelength (&reading, file, layout);
  geometry->distance_mm = first_length (
      &reading, detector, (const char *[]){ "detector_distance", "distance", NULL }, usual, "mm");
  geometry->pixel_x_mm =
      first_length (&reading, detector, (const char *[]){ "x_pixel_size", NULL }, usual, "mm");
  geometry->pixel_y_mm =
      first_length (&reading, detector, (const char *[]){ "y_pixel_size", NULL }, usual, "mm");
  sc_geometry_drop_placeholders (geometry);
  geometry->beam_x_px = read_beam (&reading, detector, "beam_center_x", geometry->pixel_x_mm);
  geometry->beam_y_px = read_beam (&reading, detector, "beam_center_y", geometry->pixel_y_mm);
  sc_geometry_drop_placeholders (geometry);
  if (modules == NULL || modules[0] == NULL)
    place_cxi (detector, geometry, header);
  else if (shape != NULL
           && !sc_h5_place_modules (file, modules, shape, moment, geometry, header, error))
    return false;
  if (sc_geometry_tilt (geometry) == 0 && geometry->detector == NULL)
    swing_by_goniometer (&reading, detector, geometry);
  return true;
}
