#include "io/hdf5/metadata.h"

#include "core/number.h"
#include "io/hdf5/stack.h"
#include "io/units.h"

#define MAX_LISTED 600
#define MAX_LIST_DEPTH 5

static void
read_saturation (hid_t file, const char *group, ScMetadata *metadata)
{
  static const char *const names[] = {
    "saturation_value", "detectorSpecific/countrate_correction_count_cutoff",
    "countrate_correction_count_cutoff", "detectorSpecific/saturation_value",
    "detectorSpecific/detectorModule_000/countrate_correction_count_cutoff"
  };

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

/* NeXus has it that the true value is (stored + offset) × factor. */
static void
read_sensor (hid_t file, const ScH5Layout *layout, ScMetadata *metadata)
{
  static const char *const factors[] = { "data_scale_factor", "data_scaling_factor" };
  g_autofree char *holder_path =
      layout->is_series ? g_strdup (layout->data) : g_path_get_dirname (layout->data);
  g_auto (ScHid) holder = sc_h5_open (file, holder_path, NULL);
  g_auto (ScHid) detector =
      layout->detector != NULL ? sc_h5_open (file, layout->detector, NULL) : H5I_INVALID_HID;
  g_autofree char *material = sc_h5_string (detector, "sensor_material");
  g_autofree char *unit = sc_h5_units (detector, "sensor_thickness");

  for (size_t i = 0; i < G_N_ELEMENTS (factors); i++)
    sc_metadata_set_response (metadata,
                              sc_round_to_digits (1 / sc_h5_number (holder, factors[i]), 14),
                              0 - sc_h5_number (holder, "data_offset"));
  metadata->sensor.material = g_intern_string (material);
  metadata->sensor.thickness_mm =
      fmax (sc_length_in (sc_h5_number (detector, "sensor_thickness"), unit, "m", "mm"), 0);
  if (g_str_equal (layout->format, "nxmx"))
    metadata->sensor.kind = SC_SENSOR_PIXEL_ARRAY;
}

void
sc_h5_read_metadata (hid_t file, const ScH5Layout *layout, const char *channel_group,
                     ScMetadata *metadata)
{
  g_auto (ScHid) entry = sc_h5_open (file, layout->entry, NULL);
  uint32_t budget = MAX_LISTED;

  sc_header_add (metadata->header, _ ("Dataset"), layout->data);
  if (channel_group != NULL)
    sc_header_add (metadata->header, _ ("Channel"), channel_group);
  if (layout->detector != NULL)
    {
      g_autofree char *own = g_strjoin ("/", layout->detector, channel_group, NULL);

      read_saturation (file, own, metadata);
      read_saturation (file, layout->detector, metadata);
    }
  read_sensor (file, layout, metadata);
  list_values (entry, "", 0, &budget, metadata->header);
}
