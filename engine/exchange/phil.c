#include "exchange/phil.h"

#include "algorithms/spots/dispersion/dispersion.h"
#include "core/ice.h"
#include "core/names.h"
#include "core/number.h"
#include "exchange/mask-file.h"
#include "exchange/phil-regions.h"
#include "exchange/phil-syntax.h"

#define SCOPE "spotfinder."
#define ICE_CELL                                                                                   \
  G_STRINGIFY (SC_ICE_A) " " G_STRINGIFY (SC_ICE_A) " " G_STRINGIFY (SC_ICE_C) " 90 90 120"

/* With neither @setting nor @only, it leaves a frame's spots as they are. A name that ends in a dot
 * is a whole scope. */
typedef struct
{
  const char *name;
  const char *setting; /* ours */
  const char *none;    /* what None stands for, in our words */
  const char *only;    /* the one value that we can follow */
  bool is_opposite;    /* a switch */
  bool is_written;     /* as well as those with a setting */
} Entry;

static const char algorithm_name[] = SCOPE "threshold.algorithm";

static const Entry entries[] = {
  { .name = algorithm_name },
  { .name = SCOPE "threshold.dispersion.kernel_size", .setting = "kernel_size" },
  { .name = SCOPE "threshold.dispersion.sigma_background", .setting = "sigma_background" },
  { .name = SCOPE "threshold.dispersion.sigma_strong", .setting = "sigma_strong" },
  { .name = SCOPE "threshold.dispersion.global_threshold", .setting = "global_threshold" },
  { .name = SCOPE "threshold.dispersion.min_local", .setting = "min_local" },
  { .name = SCOPE "threshold.dispersion.gain", .setting = "gain", .none = "1" },
  { .name = SCOPE "filter.min_spot_size", .setting = "min_spot_size" },
  { .name = SCOPE "filter.max_spot_size", .setting = "max_spot_size" },
  { .name = SCOPE "filter.max_separation", .setting = "max_separation", .none = "100000" },
  { .name = SCOPE "filter.d_min", .setting = "d_min", .none = "off" },
  { .name = SCOPE "filter.d_max", .setting = "d_max", .none = "off" },
  { .name = SCOPE "filter.border", .setting = "border" },
  { .name = SCOPE "filter.disable_parallax_correction",
    .setting = "parallax",
    .is_opposite = true },
  { .name = SCOPE "filter.ice_rings.filter", .setting = "exclude_ice" },
  { .name = SCOPE "filter.ice_rings.width", .setting = "ice_width" },
  { .name = SCOPE "filter.ice_rings.unit_cell", .only = ICE_CELL, .is_written = true },
  { .name = SCOPE "filter.ice_rings.space_group",
    .only = G_STRINGIFY (SC_ICE_SPACE_GROUP),
    .is_written = true },
  { .name = SCOPE "filter.ice_rings.d_min", .setting = "ice_d_min", .none = "auto" },
  { .name = SCOPE "filter.background_gradient.filter", .only = "False" },
  { .name = SCOPE "filter.spot_density.filter", .only = "False" },
  { .name = SCOPE "lookup.mask", .only = "None" },
  { .name = "maximum_trusted_value", .setting = "max_trusted", .none = "off" },
};

static const char *const without_effect[] = {
  SCOPE "filter.max_strong_pixel_fraction",
  SCOPE "filter.background_gradient.",
  SCOPE "threshold.radial_profile.",
  SCOPE "force_2d",
  SCOPE "exclude_images",
  SCOPE "exclude_images_multiple",
  SCOPE "write_hot_mask",
  SCOPE "hot_mask_prefix",
  SCOPE "compute_mean_background",
  SCOPE "mp.",
  SCOPE "tof.",
  SCOPE "laue.",
  "per_image_statistics",
  "verbosity",
  "input.",
  "output.",
  "format.",
  "dispatch.",
  "indexing.",
  "refinement.",
  "integration.",
  "profile.",
  "prediction.",
  "significance_filter.",
};

typedef struct
{
  ScPreset *preset;
  uint32_t taken;
  bool moves_geometry;
  size_t mask_from; /* shapes from there on are our own export's, and for sc_mask_load() */
  ScPhilRegions *regions;
} Reading;

/* Word by word, where numbers are compared as numbers. */
static bool
same_words (const char *a, const char *b)
{
  for (;;)
    {
      a += strspn (a, " ,()");
      b += strspn (b, " ,()");

      g_autofree char *word_a = g_strndup (a, strcspn (a, " ,()"));
      g_autofree char *word_b = g_strndup (b, strcspn (b, " ,()"));
      double x = 0, y = 0;
      if (sc_parse_number (word_a, &x) && sc_parse_number (word_b, &y)
              ? x != y
              : g_ascii_strcasecmp (word_a, word_b) != 0)
        return false;
      if (*a == '\0')
        return true;
      a += strlen (word_a);
      b += strlen (word_b);
    }
}

/* Of several choices, a star marks the one taken. */
static bool
read_algorithm (const char *value, ScPreset *preset, GError **error)
{
  const char *start = strchr (value, '*') != NULL ? strchr (value, '*') + 1 : value;
  g_autofree char *chosen =
      g_strndup (start, start != value ? strcspn (start, " ") : strlen (start));
  const char *const known[] = { "dispersion", "dispersion_extended", NULL };

  preset->algorithm =
      g_str_equal (chosen, known[0]) ? &sc_dispersion_algorithm : &sc_extended_algorithm;
  return g_strv_contains (known, chosen)
         || sc_fail_choice (error, _ ("Spotcheck has no DIALS algorithm"), chosen, known);
}

static bool
read_setting (const Entry *entry, const char *value, ScSettings *settings, GError **error)
{
  g_autofree char *first = g_strndup (value, strcspn (value, " ,"));
  const bool is_kernel = g_str_equal (entry->setting, "kernel_size");

  if (is_kernel && !same_words (first, value + strlen (first)))
    return sc_fail (error, SC_ERROR_UNSUPPORTED,
                    _ ("kernel_size cannot be “%.40s”: it takes the same number twice"), value);
  if (entry->none != NULL && same_words (value, "None"))
    value = entry->none;

  if (entry->is_opposite && (same_words (value, "True") || same_words (value, "False")))
    value = same_words (value, "True") ? "False" : "True";

  g_autofree char *assignment = g_strjoin ("=", entry->setting, is_kernel ? first : value, NULL);
  return sc_settings_assign (settings, assignment, error);
}

static bool
fail_unknown (const char *name, GError **error)
{
  const char *last = strrchr (name, '.') != NULL ? strrchr (name, '.') + 1 : name;
  const char *lasts[G_N_ELEMENTS (entries) + 1] = { NULL };

  for (size_t i = 0; i < G_N_ELEMENTS (entries); i++)
    lasts[i] = strrchr (entries[i].name, '.') != NULL ? strrchr (entries[i].name, '.') + 1
                                                      : entries[i].name;

  const char *nearest = sc_nearest_name (last, lasts);
  for (size_t i = 0; i < G_N_ELEMENTS (entries); i++)
    if (lasts[i] == nearest)
      return sc_fail (error, SC_ERROR_ARGUMENT, _ ("there is no setting “%s”: did you mean %s?"),
                      name, entries[i].name);
  return sc_fail (error, SC_ERROR_ARGUMENT, _ ("there is no setting “%s”"), name);
}

static bool
found (const ScPhilItem *item, void *data, GError **error)
{
  Reading *reading = data;
  const char *name = item->name;
  const char *value = item->value;

  if (g_str_equal (name, SC_PHIL_INCLUDE))
    return sc_fail (error, SC_ERROR_UNSUPPORTED,
                    _ ("“include %.60s” is not followed; put those settings into this file"),
                    value);

  if (item->start > reading->mask_from
      && (g_str_has_prefix (name, "spotfinder.filter.untrusted.")
          || g_str_equal (name, "spotfinder.filter.resolution_range")))
    return true;
  if (sc_phil_regions_take (reading->regions, item))
    {
      reading->taken++;
      return true;
    }
  if (sc_phil_name_matches ("geometry.", name))
    {
      reading->moves_geometry |= !same_words (value, "None");
      return true;
    }
  if (same_words (value, "yes") || same_words (value, "no"))
    value = same_words (value, "yes") ? "True" : "False";

  for (const Entry *entry = entries; entry < entries + G_N_ELEMENTS (entries); entry++)
    {
      if (!sc_phil_name_matches (entry->name, name))
        continue;
      reading->taken++;
      if (entry->name == algorithm_name)
        return read_algorithm (value, reading->preset, error);
      if (entry->setting != NULL)
        return read_setting (entry, value, &reading->preset->settings, error);
      return same_words (value, entry->only)
             || sc_fail (error, SC_ERROR_UNSUPPORTED,
                         _ ("%s = %.60s changes DIALS’s spots in a way that Spotcheck cannot "
                            "follow; remove it, or set it to %s"),
                         name, value, entry->only);
    }
  for (size_t i = 0; i < G_N_ELEMENTS (without_effect); i++)
    if (sc_phil_name_matches (without_effect[i], name))
      return true;
  return fail_unknown (name, error);
}

bool
sc_phil_read (const char *text, ScPreset *preset, GError **error)
{
  const char *heading = sc_exported_mask_in (text);
  g_auto (ScPhilRegions) regions = { 0 };
  Reading reading = { preset, 0, false, heading != NULL ? (size_t) (heading - text) : SIZE_MAX,
                      &regions };

  preset->algorithm = &sc_extended_algorithm;
  preset->settings = sc_settings_defaults (&sc_extended_algorithm.settings);
  if (!sc_phil_parse (text, found, &reading, error)
      || !sc_phil_regions_finish (&regions, &preset->settings, error))
    return false;
  if (reading.taken == 0)
    return sc_fail (error, SC_ERROR_CORRUPT, _ ("it holds no spot-finding setting"));
  if (reading.moves_geometry && sc_has_resolution_limits (&preset->settings))
    return sc_fail (error, SC_ERROR_UNSUPPORTED,
                    _ ("its geometry scope would move the resolution limits: remove it, and give "
                       "--distance, --beam-x and so on"));
  preset->settings.table = &preset->algorithm->settings;
  return sc_settings_check (&preset->settings, error);
}

static char *
value_of (const Entry *entry, const ScSettings *settings)
{
  const ScSettingSpec *spec = sc_settings_spec (settings, entry->setting);
  const double value = sc_settings_get (settings, entry->setting);
  g_autofree char *text = sc_setting_format (spec, entry->is_opposite ? 1 - value : value);

  if (g_strcmp0 (text, entry->none) == 0)
    return g_strdup ("None");
  if (g_str_equal (entry->setting, "kernel_size"))
    return g_strjoin (" ", text, text, NULL);
  *text = g_ascii_toupper (*text);
  return g_steal_pointer (&text);
}

bool
sc_phil_write (ScExport *out, GError **error)
{
  const ScSettings *settings = &out->settings;

  if (sc_settings_get (settings, "max_spot_size") <= sc_settings_get (settings, "min_spot_size"))
    return sc_fail (error, SC_ERROR_ARGUMENT,
                    _ ("DIALS needs max_spot_size to be above min_spot_size"));
  g_string_append_printf (
      out->text, "# dials.find_spots imported.expt THIS_FILE\n# %s\n%s = %s\n",
      _ ("On a rotation series DIALS joins spots across frames, as find --frames does."),
      algorithm_name,
      out->preset->algorithm == &sc_extended_algorithm ? "dispersion_extended" : "dispersion");
  for (const Entry *entry = entries; entry < entries + G_N_ELEMENTS (entries); entry++)
    {
      g_autofree char *value =
          entry->setting != NULL ? value_of (entry, settings) : g_strdup (entry->only);

      if (entry->setting != NULL || entry->is_written)
        g_string_append_printf (out->text, "%s = %s\n", entry->name, value);
    }
  sc_phil_regions_write (settings, out->text);
  return true;
}
