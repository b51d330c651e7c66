#include "io/hdf5/bad-pixels.h"

#include "io/hdf5/values.h"
#include "io/sites.h"

/* CXI's "has signal" and "inside the support" are remarks on usable pixels. NeXus means its upper
 * bits so too, but Jungfraujoch and DIALS mask by them. */
#define CXI_MASK_BITS 0xedffU

#define MASK_PREFIX "pixel_mask_"

typedef struct
{
  ScH5Flags flags; /* without a stack if it cannot be used */
  GError *failure; /* of the last loading */
} Mask;

struct ScH5BadPixels
{
  bool uses_extremes; /* a type's extreme values are markers, however narrow it is */
  bool negatives_are_bad;
  double underload;
  double image_bits; /* of the detector, whose data may have been widened since */

  bool masks_something;
  Mask *masks;
  uint32_t n_masks;
};

/* Writers put the detector's name in many places: description, model, and their own groups. */
static bool
counts_photons (const ScHeader *header)
{
  for (uint32_t i = 0; i < header->entries->len; i++)
    {
      const ScHeaderEntry *entry = &g_array_index (header->entries, ScHeaderEntry, i);

      if ((strcasestr (entry->key, "descr") != NULL || strcasestr (entry->key, "model") != NULL)
          && (strcasestr (entry->value, "pilatus") != NULL
              || strcasestr (entry->value, "eiger") != NULL))
        return true;
    }
  return false;
}

static char *
find_mask (hid_t file, const ScH5Layout *layout, const char *channel_group)
{
  g_autofree char *holder = g_path_get_dirname (layout->data);
  const char *const places[][3] = {
    { layout->detector, channel_group, "pixel_mask" },
    { layout->detector, "", "pixel_mask" },
    { layout->detector, "detectorSpecific", "pixel_mask" },
    { g_str_equal (layout->format, "cxi") ? layout->detector : NULL, "", "mask" },
    { g_str_equal (layout->format, "cxi") ? holder : NULL, "", "mask" },
  };

  for (size_t i = 0; i < G_N_ELEMENTS (places); i++)
    {
      if (places[i][0] == NULL || places[i][1] == NULL)
        continue;

      g_autofree char *parent = g_build_path ("/", places[i][0], places[i][1], NULL);
      g_autofree char *path = g_build_path ("/", parent, places[i][2], NULL);
      g_auto (ScHid) group = sc_h5_open (file, parent, NULL);
      if (sc_h5_has (group, places[i][2]))
        return g_str_equal (path, layout->data) ? NULL : g_steal_pointer (&path);
    }
  return NULL;
}

static void
warn_unusable (const Mask *mask, ScHeader *header, const GError *error)
{
  sc_header_warn (header, _ ("The mask %s is not applied: %s"), mask->flags.path, error->message);
}

ScH5BadPixels *
sc_h5_bad_pixels_new (hid_t file, const ScH5Layout *layout, const char *channel_group,
                      const ScH5Stack *frames, ScModuleAxis modules, ScHeader *header)
{
  g_auto (ScHid) detector =
      layout->detector != NULL ? sc_h5_open (file, layout->detector, NULL) : H5I_INVALID_HID;
  ScH5BadPixels *bad = g_new0 (ScH5BadPixels, 1);

  bad->uses_extremes = g_str_equal (layout->format, "dectris")
                       || g_str_equal (layout->format, "nxmx")
                       || g_str_equal (layout->data, "/entry/data/data") || counts_photons (header)
                       || frames->has_detector_codec;
  bad->underload = sc_h5_number (detector, "underload_value");
  bad->negatives_are_bad = isnan (bad->underload) && counts_photons (header);
  bad->image_bits = sc_h5_number (detector, "bit_depth_image");
  if (isnan (bad->image_bits))
    bad->image_bits = sc_h5_number (detector, "bit_depth_readout");

  g_auto (GStrv) names = sc_h5_children (detector);

  bad->masks = g_new0 (Mask, g_strv_length (names) + 1);
  bad->masks[0].flags.path = find_mask (file, layout, channel_group);
  bad->n_masks = bad->masks[0].flags.path != NULL;
  /* NXmx allows more, as pixel_mask_2 and so on. */
  for (char **name = names; *name != NULL; name++)
    if (g_str_has_prefix (*name, MASK_PREFIX)
        && g_ascii_string_to_unsigned (*name + strlen (MASK_PREFIX), 10, 0, UINT64_MAX, NULL, NULL))
      bad->masks[bad->n_masks++].flags.path = g_strjoin ("/", layout->detector, *name, NULL);
  for (uint32_t i = 0; i < bad->n_masks; i++)
    {
      g_autoptr (GError) error = NULL;
      ScH5Flags *flags = &bad->masks[i].flags;

      flags->bad_bits = g_str_equal (layout->format, "cxi") ? CXI_MASK_BITS : UINT64_MAX;
      if (sc_site_of (header).traits & SC_SITE_USABLE_JOINTS)
        flags->bad_bits &= ~(UINT64_C (1) << 31);
      if (!sc_h5_flags_open (flags, file, frames->width, sc_h5_fold_height (frames, modules),
                             &error))
        warn_unusable (&bad->masks[i], header, error);
    }
  return bad;
}

void
sc_h5_bad_pixels_free (ScH5BadPixels *bad)
{
  for (Mask *mask = bad->masks; mask < bad->masks + bad->n_masks; mask++)
    {
      sc_h5_flags_clear (&mask->flags);
      g_clear_error (&mask->failure);
    }
  g_free (bad->masks);
  g_free (bad);
}

static bool
has_any (const ScMask *mask)
{
  for (size_t i = 0; i < (size_t) mask->stride * mask->height; i++)
    if (mask->words[i] != 0)
      return true;
  return false;
}

void
sc_h5_bad_pixels_load (ScH5BadPixels *bad, uint32_t index)
{
  bad->masks_something = false;
  for (Mask *mask = bad->masks; mask < bad->masks + bad->n_masks; mask++)
    {
      g_clear_error (&mask->failure);
      if (mask->flags.stack != NULL && sc_h5_flags_load (&mask->flags, index, &mask->failure))
        bad->masks_something |= has_any (mask->flags.bits);
    }
}

/* Where a mask has the gaps, the largest value is left to mean an overload. */
static void
take_top_for_overload (ScMarkers *markers)
{
  markers->highest =
      fmin (markers->highest, fmin (markers->widened_marker, markers->marker_high) - 1);
  markers->widened_marker = NAN;
  if (markers->marker_low < markers->marker_high)
    markers->marker_high = markers->marker_low;
  else
    {
      markers->marker_low = INFINITY;
      markers->marker_high = -INFINITY;
    }
}

ScMarkers
sc_h5_bad_pixels_markers (const ScH5BadPixels *bad, ScSampleType stored, double stated_saturation,
                          double saturation)
{
  const double bits = 8.0 * stored.bytes;
  const double narrow_top = exp2 (bad->image_bits) - 1;
  ScMarkers markers = sc_markers_plain (saturation);

  if (!isnan (bad->underload))
    markers.lowest = bad->underload;
  if (stored.kind == SC_SAMPLE_FLOAT || (!bad->uses_extremes && stored.bytes < 4))
    return markers;
  if (bad->negatives_are_bad)
    markers.lowest = 0;
  if (stored.kind == SC_SAMPLE_SIGNED)
    {
      markers.lowest = fmax (markers.lowest, nextafter (-exp2 (bits - 1), 0));
      markers.highest = fmin (markers.highest, exp2 (bits - 1) - 2);
    }
  else
    {
      /* In 32 bits, −2 for a bad pixel occurs beside −1 for a gap. */
      markers.marker_high = exp2 (bits) - 1;
      markers.marker_low = markers.marker_high - (stored.bytes >= 4);
    }
  if (bad->uses_extremes && (bad->image_bits == 8 || bad->image_bits == 16 || bad->image_bits == 32)
      && bad->image_bits < bits && !(stated_saturation >= narrow_top))
    markers.widened_marker = narrow_top;
  if (bad->masks_something && bad->uses_extremes && stored.kind == SC_SAMPLE_UNSIGNED
      && stored.bytes <= 4)
    take_top_for_overload (&markers);
  return markers;
}

ScMask *
sc_h5_bad_pixels_mask (const ScH5BadPixels *bad, ScHeader *header)
{
  ScMask *all = NULL;

  for (Mask *mask = bad->masks; mask < bad->masks + bad->n_masks; mask++)
    {
      const ScMask *bits = mask->flags.bits;
      g_autoptr (ScMask) earlier = bits != NULL ? g_steal_pointer (&all) : NULL;

      if (mask->failure != NULL)
        warn_unusable (mask, header, mask->failure);
      if (bits == NULL)
        continue;
      sc_header_add_mask_source (header, mask->flags.path);
      all = earlier != NULL ? sc_mask_or (earlier, bits) : sc_mask_ref (bits);
    }
  return all;
}
