#include "io/pilatus.h"

#include "io/units.h"

#define MAX_NUMBERS 2

/* The numbers on a line, and the word after the last of them. */
typedef struct
{
  double numbers[MAX_NUMBERS];
  char unit[16];
} Entry;

static Entry
find_entry (char *const *lines, const char *key)
{
  Entry entry = { { NAN, NAN }, "" };

  for (; *lines != NULL; lines++)
    {
      const char *start = *lines + strspn (*lines, "#; \t");
      size_t found = 0;

      if (g_ascii_strncasecmp (start, key, strlen (key)) != 0
          || strchr (" \t:=(", start[strlen (key)]) == NULL)
        continue;

      g_auto (GStrv) words = g_strsplit_set (start + strlen (key), " \t:=(),", -1);
      for (char **word = words; *word != NULL; word++)
        {
          char *rest = *word;

          if (found < MAX_NUMBERS && strspn (*word, "+-.0123456789") > 0)
            entry.numbers[found++] = g_ascii_strtod (*word, &rest);
          if (found > 0 && *rest != '\0' && entry.unit[0] == '\0' && !g_str_equal (rest, "x"))
            g_strlcpy (entry.unit, rest, sizeof entry.unit);
        }
      break;
    }
  return entry;
}

ScPilatusHeader
sc_pilatus_parse (const char *text)
{
  g_auto (GStrv) lines = g_strsplit_set (text, "\r\n", -1);
  const Entry pixel = find_entry (lines, "Pixel_size");
  const Entry wavelength = find_entry (lines, "Wavelength");
  const Entry distance = find_entry (lines, "Detector_distance");
  const Entry beam = find_entry (lines, "Beam_xy");
  const double cutoff = find_entry (lines, "Count_cutoff").numbers[0];
  ScPilatusHeader header = { sc_geometry_unknown (), cutoff > 0 ? cutoff : NAN };
  ScGeometry *geometry = &header.geometry;

  geometry->wavelength_a = sc_length_in (wavelength.numbers[0], wavelength.unit, "A", "A");
  geometry->distance_mm = sc_length_in (distance.numbers[0], distance.unit, "m", "mm");
  geometry->pixel_x_mm = sc_length_in (pixel.numbers[0], pixel.unit, "m", "mm");
  geometry->pixel_y_mm = sc_length_in (pixel.numbers[1], pixel.unit, "m", "mm");
  geometry->beam_x_px = sc_position_in_pixels (beam.numbers[0], beam.unit, geometry->pixel_x_mm);
  geometry->beam_y_px = sc_position_in_pixels (beam.numbers[1], beam.unit, geometry->pixel_y_mm);
  sc_geometry_drop_placeholders (geometry);
  return header;
}
