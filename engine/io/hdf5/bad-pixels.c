#include "io/hdf5/bad-pixels.h"

#include "io/hdf5/values.h"

/* NeXus keeps the upper bits for remarks on usable pixels. CXI's "has signal" and "inside the
 * support" are remarks too. */
#define NEXUS_MASK_BITS 0xffffU
#define CXI_MASK_BITS 0xedffU

#define MASK_PREFIX "pixel_mask_"

typedef struct
{
  char *path;
  ScH5Stack *stack; /* one mask for all frames, or one for each; NULL if it cannot be used */
  ScMask *bits;
} Mask;

struct ScH5BadPixels
{
  bool uses_extremes; /* a type's extreme values are markers, however narrow it is */
  bool negatives_are_bad;
  double underload;
  double image_bits; /* of the detector, whose data may have been widened since */

  uint32_t mask_bits;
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
  sc_header_warn (header, _ ("The mask %s is not applied: %s"), mask->path, error->message);
}

static void
open_mask (Mask *mask, hid_t file, const ScH5Stack *frames, ScHeader *header)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (ScH5Stack) stack = sc_h5_stack_from_dataset (file, mask->path, &error);

  if (stack != NULL && (stack->width != frames->width || stack->height != frames->height))
    sc_fail (&error, SC_ERROR_CORRUPT, _ ("it is %.0f × %.0f pixels, unlike the frames"),
             (double) stack->width, (double) stack->height);
  if (error != NULL)
    warn_unusable (mask, header, error);
  else
    mask->stack = g_steal_pointer (&stack);
}

ScH5BadPixels *
sc_h5_bad_pixels_new (hid_t file, const ScH5Layout *layout, const char *channel_group,
                      const ScH5Stack *frames, ScHeader *header)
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

  bad->mask_bits = g_str_equal (layout->format, "cxi") ? CXI_MASK_BITS : NEXUS_MASK_BITS;
  g_auto (GStrv) names = sc_h5_children (detector);

  bad->masks = g_new0 (Mask, g_strv_length (names) + 1);
  bad->masks[0].path = find_mask (file, layout, channel_group);
  bad->n_masks = bad->masks[0].path != NULL;
  /* NXmx allows more, as pixel_mask_2 and so on. */
  for (char **name = names; *name != NULL; name++)
    if (g_str_has_prefix (*name, MASK_PREFIX)
        && g_ascii_string_to_unsigned (*name + strlen (MASK_PREFIX), 10, 0, UINT64_MAX, NULL, NULL))
      bad->masks[bad->n_masks++].path = g_strjoin ("/", layout->detector, *name, NULL);
  for (uint32_t i = 0; i < bad->n_masks; i++)
    open_mask (&bad->masks[i], file, frames, header);
  return bad;
}

void
sc_h5_bad_pixels_free (ScH5BadPixels *bad)
{
  for (Mask *mask = bad->masks; mask < bad->masks + bad->n_masks; mask++)
    {
      g_free (mask->path);
      g_clear_pointer (&mask->stack, sc_h5_stack_free);
      g_clear_pointer (&mask->bits, sc_mask_unref);
    }
  g_free (bad->masks);
  g_free (bad);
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
  return markers;
}

static ScMarkers
no_markers (G_GNUC_UNUSED ScSampleType stored, G_GNUC_UNUSED void *data)
{
  return sc_markers_plain (NAN);
}

static ScMask *
load_mask (const ScH5BadPixels *bad, ScH5Stack *stack, uint64_t index, GError **error)
{
  g_autoptr (ScFrame) flags = sc_h5_stack_read (stack, index, 0, no_markers, NULL, error);
  if (flags == NULL || stack->floats)
    return flags != NULL ? sc_frame_nonzero (flags) : NULL;

  ScMask *mask = sc_mask_new (flags->width, flags->height);

  for (uint32_t y = 0; y < flags->height; y++)
    for (uint32_t x = 0; x < flags->width; x++)
      {
        const size_t i = (size_t) y * flags->width + x;

        if (flags->pixels[i] != 0
            && (flags->pixels[i] == SC_MASKED || flags->pixels[i] == SC_SATURATED
                || ((uint64_t) (int64_t) fmod (sc_frame_value (flags, i), 0x1p16) & bad->mask_bits)
                       != 0))
          sc_mask_set (mask, x, y);
      }
  return mask;
}

static const ScMask *
bits_of (const ScH5BadPixels *bad, Mask *mask, uint32_t index, ScHeader *header)
{
  g_autoptr (GError) error = NULL;

  if (mask->stack->frames > 1)
    g_clear_pointer (&mask->bits, sc_mask_unref);
  if (mask->bits == NULL)
    mask->bits = load_mask (bad, mask->stack, mask->stack->frames > 1 ? index : 0, &error);
  if (mask->bits == NULL)
    warn_unusable (mask, header, error);
  else
    sc_header_add_mask_source (header, mask->path);
  return mask->bits;
}

ScMask *
sc_h5_bad_pixels_mask (ScH5BadPixels *bad, uint32_t index, ScHeader *header)
{
  ScMask *all = NULL;

  for (Mask *mask = bad->masks; mask < bad->masks + bad->n_masks; mask++)
    {
      const ScMask *bits = mask->stack != NULL ? bits_of (bad, mask, index, header) : NULL;
      g_autoptr (ScMask) earlier = bits != NULL ? g_steal_pointer (&all) : NULL;

      if (bits != NULL)
        all = earlier != NULL ? sc_mask_or (earlier, bits) : sc_mask_ref (bits);
    }
  return all;
}
