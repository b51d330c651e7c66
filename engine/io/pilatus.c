#include "io/pilatus.h"

#include "io/sites.h"
#include "io/units.h"

#define MAX_NUMBERS 2

#define BARREL_PANELS 24
#define BARREL_SATURATION 1e6

/* A line this long was cut at a column, maybe in the middle of a word. */
#define FULL_LINE 78

/* The numbers in a value, and the first word after one of them. */
typedef struct
{
  double numbers[MAX_NUMBERS];
  char unit[16];
} Entry;

static void
add_line (ScHeader *header, char *line)
{
  const size_t length = strcspn (line, " \t:=(");

  if (g_ascii_isdigit (line[0]))
    sc_header_add (header, "Date", line);
  else if (length > 0)
    {
      g_autofree char *key = g_strndup (line, length);

      sc_header_add (header, key, line + length + strspn (line + length, " \t:="));
    }
}

/* Where lines start with "#", one that doesn't is the rest of the one before. */
static void
add_entries (ScHeader *header, const char *text)
{
  g_auto (GStrv) lines = g_strsplit_set (text, "\r\n", -1);
  g_autoptr (GString) entry = g_string_new (NULL);
  const bool has_hashes = text[strspn (text, " \t\r\n")] == '#';
  size_t last_length = 0;

  for (char **line = lines; *line != NULL; line++)
    {
      const char *start = *line + strspn (*line, " \t");

      if (*start == '\0')
        continue;
      if (*start == '#' || !has_hashes)
        {
          add_line (header, entry->str);
          g_string_assign (entry, start + strspn (start, "# \t"));
        }
      else
        g_string_append_printf (entry, "%s%s", last_length >= FULL_LINE ? "" : " ", *line);
      last_length = strlen (*line);
    }
  add_line (header, entry->str);
}

static Entry
find_entry (const ScHeader *header, const char *key)
{
  const char *value = sc_header_find (header, key);
  g_auto (GStrv) words = g_strsplit_set (value != NULL ? value : "", " \t(),", -1);
  Entry entry = { { NAN, NAN }, "" };
  size_t found = 0;

  for (char **word = words; *word != NULL; word++)
    {
      char *rest = *word;

      if (found < MAX_NUMBERS && strspn (*word, "+-.0123456789") > 0)
        entry.numbers[found++] = g_ascii_strtod (*word, &rest);
      if (found > 0 && *rest != '\0' && entry.unit[0] == '\0' && !g_str_equal (rest, "x"))
        g_strlcpy (entry.unit, rest, sizeof entry.unit);
    }
  return entry;
}

/* NAN too if more numbers follow: "0,25 m" is not 0 m. */
static double
single (Entry entry)
{
  return isnan (entry.numbers[1]) ? entry.numbers[0] : NAN;
}

/* A line such as "Silicon sensor, thickness 0.000320 m" has the material for its key. */
static void
read_sensor (ScMetadata *metadata)
{
  const GArray *entries = metadata->header->entries;

  for (guint i = 0; i < entries->len; i++)
    {
      const ScHeaderEntry *entry = &g_array_index (entries, ScHeaderEntry, i);

      if (!g_str_has_prefix (entry->value, "sensor, thickness"))
        continue;

      const Entry thickness = find_entry (metadata->header, entry->key);
      metadata->sensor.material = g_intern_string (entry->key);
      metadata->sensor.thickness_mm =
          fmax (sc_length_in (single (thickness), thickness.unit, "m", "mm"), 0);
    }
}

void
sc_pilatus_parse (const char *text, ScMetadata *metadata)
{
  ScGeometry *geometry = &metadata->geometry;

  add_entries (metadata->header, text);

  const Entry pixel = find_entry (metadata->header, "Pixel_size");
  const Entry wavelength = find_entry (metadata->header, "Wavelength");
  const Entry distance = find_entry (metadata->header, "Detector_distance");
  const Entry beam = find_entry (metadata->header, "Beam_xy");
  const Entry two_theta = find_entry (metadata->header, "Detector_2theta");
  geometry->wavelength_a = sc_length_in (single (wavelength), wavelength.unit, "A", "A");
  geometry->distance_mm = sc_length_in (single (distance), distance.unit, "m", "mm");
  geometry->pixel_x_mm = sc_length_in (pixel.numbers[0], pixel.unit, "m", "mm");
  geometry->pixel_y_mm = sc_length_in (pixel.numbers[1], pixel.unit, "m", "mm");
  geometry->beam_x_px = sc_position_in_pixels (beam.numbers[0], beam.unit, geometry->pixel_x_mm);
  geometry->beam_y_px = sc_position_in_pixels (beam.numbers[1], beam.unit, geometry->pixel_y_mm);
  sc_geometry_drop_placeholders (geometry);
  sc_geometry_swing (geometry, geometry->fast,
                     sc_angle_in_radians (single (two_theta), two_theta.unit, "deg"));
  geometry->rotation.start_deg = single (find_entry (metadata->header, "Start_angle"));
  geometry->rotation.width_deg = single (find_entry (metadata->header, "Angle_increment"));
  read_sensor (metadata);
  if (sc_site_of (metadata->header).traits & SC_SITE_BARREL)
    sc_metadata_offer_saturation (metadata, BARREL_SATURATION,
                                  _ (sc_site_of (metadata->header).why));
  sc_metadata_offer_saturation (metadata, find_entry (metadata->header, "Count_cutoff").numbers[0],
                                "Count_cutoff");
}

ScMarkers
sc_pilatus_markers (const ScMetadata *metadata, ScSampleType type, double saturation)
{
  ScMarkers markers = sc_markers_for_type (type, saturation);

  if (type.kind == SC_SAMPLE_SIGNED)
    markers.lowest = 0;
  if ((sc_site_of (metadata->header).traits & SC_SITE_WAS_16_BITS)
      && metadata->saturation_value < UINT16_MAX)
    markers.widened_marker = UINT16_MAX;
  return markers;
}

/* The numbers are DIALS's model of that detector. */
void
sc_pilatus_place_barrel (ScFrame *frame)
{
  ScGeometry *geometry = &frame->geometry;
  const char *name = sc_header_find (frame->header, "Detector");
  const double pixel = 0.172;
  ScPanel panels[BARREL_PANELS];

  if (name == NULL || strcasestr (name, "PILATUS 12M") == NULL)
    return;

  for (uint32_t i = 0; i < BARREL_PANELS; i++)
    {
      const double angle = (8.344 * i - 8.2485) * G_PI / 180;
      const ScVector slow = { 0, sin (angle), -cos (angle) };
      const ScVector middle = { 184.9 + pixel * (geometry->beam_x_px - 1075),
                                pixel * (2594 - geometry->beam_y_px) - 250 * cos (angle),
                                -sc_header_number (frame->header, "Detector_distance") * 1e3
                                    - 250 * sin (angle) };

      panels[i] = (ScPanel){ .blocks = { { 0, 2463, 212 * i, 212 * i + 195 } },
                             .corner = sc_from_dials (sc_vector_add (middle, -16.8, slow)),
                             .fast = { -pixel, 0, 0 },
                             .slow = sc_from_dials (sc_vector_scale (slow, pixel)) };
    }

  const ScDetector *detector =
      sc_site_of (frame->header).traits & SC_SITE_BARREL
          ? sc_detector_intern (panels, NULL, BARREL_PANELS, frame->width, frame->height, NULL)
          : NULL;
  const ScGeometry stated = *geometry;

  geometry->unmodelled = _ ("the PILATUS 12M is curved");
  if (detector == NULL)
    return;
  sc_geometry_set_detector (geometry, detector);
  if (stated.distance_mm > 0)
    sc_geometry_restate (geometry, stated.distance_mm, stated.beam_x_px, stated.beam_y_px);
}
