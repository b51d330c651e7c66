#include "io/hdf5/metadata.h"

#include "io/hdf5/stack.h"
#include "io/hdf5/values.h"
#include "io/units.h"

#define MAX_LISTED 600
#define MAX_LIST_DEPTH 5

/* The first positive length among some datasets, in @wanted. Without a unit, NeXus is taken to be
 * SI. */
static double
first_length (hid_t from, const char *const *paths, const char *usual, const char *wanted,
              ScHeader *header)
{
  for (; *paths != NULL; paths++)
    {
      const double value = sc_h5_number (from, *paths);
      g_autofree char *unit = value > 0 ? sc_h5_units (from, *paths) : NULL;
      const double length = sc_length_in (value, unit, usual, wanted);

      if (length > 0)
        return length;
      if (value > 0)
        sc_header_warn (header, _("%s is in “%.20s”, which is not a known unit of length"), *paths,
                                   unit != NULL ? unit : "");
    }
  return NAN;
}

static double
read_wavelength (hid_t entry, bool is_cxi, ScHeader *header)
{
  static const char *const lengths[] = {
    "instrument/beam/incident_wavelength",
    "sample/beam/incident_wavelength",
    "instrument/beam/wavelength",
    "instrument/monochromator/wavelength",
    "instrument/source/wavelength",
    "instrument_1/source_1/wavelength",
    NULL,
  };
  static const char *const energies[] = { "instrument/beam/incident_energy",
                                          "sample/beam/incident_energy",
                                          "instrument/monochromator/energy",
                                          "instrument_1/source_1/energy" };
  double wavelength = first_length (entry, lengths, is_cxi ? "m" : "A", "A", header);

  for (size_t i = 0; !(wavelength > 0) && i < G_N_ELEMENTS (energies); i++)
    {
      g_autofree char *unit = sc_h5_units (entry, energies[i]);

      if (unit != NULL || is_cxi)
        wavelength = sc_energy_to_wavelength (sc_h5_number (entry, energies[i]), unit, "J");
    }
  return wavelength;
}

static double
read_beam (hid_t detector, const char *path, double pixel_mm)
{
  g_autofree char *unit = sc_h5_units (detector, path);

  return sc_position_in_pixels (sc_h5_number (detector, path), unit, pixel_mm);
}

/* CXI gives the first pixel's corner, and optionally the steps to the next row and column. */
static void
place_cxi (hid_t detector, ScGeometry *geometry)
{
  double corner[3];
  double basis[6] = { 0, -1, 0, -1, 0, 0 };

  if (!sc_h5_numbers (detector, "corner_position", corner, 3))
    return;
  sc_h5_numbers (detector, "basis_vectors", basis, 6);
  sc_geometry_place (geometry, (ScVector){ corner[0] * 1e3, corner[1] * 1e3, corner[2] * 1e3 },
                     (ScVector){ basis[3], basis[4], basis[5] },
                     (ScVector){ basis[0], basis[1], basis[2] });
}

static void
swing_by_goniometer (hid_t detector, ScGeometry *geometry)
{
  static const char *const paths[] = { "goniometer/two_theta_start", "goniometer/two_theta" };

  for (size_t i = 0; i < G_N_ELEMENTS (paths); i++)
    {
      g_autofree char *unit = sc_h5_units (detector, paths[i]);
      const double angle = sc_angle_in_radians (sc_h5_number (detector, paths[i]), unit, "deg");

      if (isfinite (angle) && angle != 0)
        {
          sc_geometry_swing (geometry, angle);
          return;
        }
    }
}

static void
read_detector (hid_t file, const ScH5Layout *layout, hid_t detector, ScMetadata *metadata)
{
  ScGeometry *geometry = &metadata->geometry;

  geometry->distance_mm =
      first_length (detector, (const char *[]){ "detector_distance", "distance", NULL }, "m", "mm",
                    metadata->header);
  geometry->pixel_x_mm = first_length (detector, (const char *[]){ "x_pixel_size", NULL }, "m",
                                       "mm", metadata->header);
  geometry->pixel_y_mm = first_length (detector, (const char *[]){ "y_pixel_size", NULL }, "m",
                                       "mm", metadata->header);
  geometry->beam_x_px = read_beam (detector, "beam_center_x", geometry->pixel_x_mm);
  geometry->beam_y_px = read_beam (detector, "beam_center_y", geometry->pixel_y_mm);
  sc_geometry_drop_placeholders (geometry);
  if (!sc_h5_place_detector (file, layout->detector, geometry))
    place_cxi (detector, geometry);
  if (sc_geometry_tilt (geometry) == 0)
    swing_by_goniometer (detector, geometry);
}

static void
read_saturation (hid_t file, const char *group, ScMetadata *metadata)
{
  static const char *const names[] = { "saturation_value",
                                       "detectorSpecific/countrate_correction_count_cutoff",
                                       "countrate_correction_count_cutoff",
                                       "detectorSpecific/saturation_value" };

  for (size_t i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_autofree char *path = g_strjoin ("/", group, names[i], NULL);

      sc_metadata_offer_saturation (metadata, sc_h5_number (file, path), path);
    }
}

/* Leaves out the data files, and the thousands of values that DECTRIS keeps for each module. */
static void
list_values (hid_t group, const char *prefix, uint32_t depth, uint32_t *budget, ScHeader *header)
{
  g_auto (GStrv) names = sc_h5_children (group);

  for (char **name = names; *name != NULL && *budget > 0; name++)
    {
      if (sc_h5_is_series_name (*name) || g_str_has_prefix (*name, "detectorModule_"))
        continue;

      g_auto (ScHid) child = sc_h5_open (group, *name, NULL);
      g_autofree char *path =
          g_strconcat (prefix, *name, H5Iget_type (child) == H5I_GROUP ? "/" : "", NULL);
      --*budget;
      if (H5Iget_type (child) == H5I_DATASET)
        {
          g_autofree char *value = sc_h5_describe (child);

          sc_header_add (header, path, value);
        }
      else if (depth < MAX_LIST_DEPTH)
        list_values (child, path, depth + 1, budget, header);
    }
}

void
sc_h5_read_metadata (hid_t file, const ScH5Layout *layout, const char *channel_group,
                     ScMetadata *metadata)
{
  g_auto (ScHid) entry = sc_h5_open (file, layout->entry, NULL);
  uint32_t budget = MAX_LISTED;

  sc_header_add (metadata->header, _("Dataset"), layout->data);
  if (channel_group != NULL)
    sc_header_add (metadata->header, _("Channel"), channel_group);
  metadata->geometry.wavelength_a =
      read_wavelength (entry, g_str_equal (layout->format, "cxi"), metadata->header);
  if (layout->detector != NULL)
    {
      g_auto (ScHid) detector = sc_h5_open (file, layout->detector, NULL);
      g_autofree char *own = g_strjoin ("/", layout->detector, channel_group, NULL);

      read_detector (file, layout, detector, metadata);
      read_saturation (file, own, metadata);
      read_saturation (file, layout->detector, metadata);
    }
  sc_geometry_drop_placeholders (&metadata->geometry);
  list_values (entry, "", 0, &budget, metadata->header);
}
