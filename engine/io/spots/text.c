/* SPOT.XDS, CrystFEL's streams, and Spotcheck's JSON. */
#include "core/number.h"
#include "io/geometry/geom.h"
#include "io/json.h"
#include "io/spots/spot-file.h"

/* Reads up to @count numbers, and returns how many there were before anything else. */
static uint32_t
read_numbers (const char *line, double *numbers, uint32_t count)
{
  uint32_t found = 0;

  for (char *end = NULL; found < count; line = end, found++)
    {
      const double number = g_ascii_strtod (line, &end);

      if (end == line || (*end != '\0' && !g_ascii_isspace (*end)))
        break;
      numbers[found] = number;
    }
  return found;
}

static bool
fail_line (uint32_t index, const char *line, GError **error)
{
  return sc_fail (error, SC_ERROR_CORRUPT, _ ("line %u is not a spot: %.60s"), index + 1, line);
}

/* XDS counts pixels from 1. DIALS writes the same file from 0.5, but with two decimals where XDS's
 * intensity ends in a bare point. */
bool
sc_spots_from_xds (const char *text, ScSpotFile *file, GError **error)
{
  g_auto (GStrv) lines = g_strsplit (text, "\n", -1);
  bool by_xds = false;

  for (uint32_t i = 0; lines[i] != NULL; i++)
    {
      const char *line = g_strstrip (lines[i]);
      double numbers[4];

      if (*line == '\0' || *line == '!')
        continue;
      if (read_numbers (line, numbers, 4) < 4)
        return fail_line (i, line, error);
      by_xds = by_xds || strstr (line, ". ") != NULL || g_str_has_suffix (line, ".");
      g_array_append_vals (file->spots,
                           &(ScListedSpot){ numbers[0], numbers[1], numbers[3], NAN,
                                            floor (numbers[2]), .z = numbers[2] },
                           1);
    }
  file->format = by_xds ? _ ("SPOT.XDS as XDS writes it") : _ ("SPOT.XDS as DIALS writes it");
  file->origin = by_xds ? 1 : 0.5;
  file->counts_by_file_number = true;
  return true;
}

/* The geometry that a stream begins with, or NULL. */
static ScGeom *
stream_geometry (const char *text)
{
  const char *begin = strstr (text, "----- Begin geometry file -----");
  const char *end = begin != NULL ? strstr (begin, "----- End geometry file -----") : NULL;
  g_autofree char *part = end != NULL ? g_strndup (begin, (size_t) (end - begin)) : NULL;

  return part != NULL ? sc_geom_parse (part, NULL) : NULL;
}

/* A peak counts in its panel's plane of the data, which is the frame unless the data have several.
 */
static ScListedSpot
place_peak (ScListedSpot spot, const char *line, const ScGeom *geom)
{
  const char *name = strrchr (line, ' ');

  for (guint i = 0; geom != NULL && name != NULL && i < geom->panels->len; i++)
    {
      const ScGeomPart *panel = geom->panels->pdata[i];

      if (!g_str_equal (panel->name, name + 1))
        continue;

      const ScGeomDims dims = sc_geom_dims (panel);
      if (dims.modules != SC_NO_MODULES)
        spot = (ScListedSpot){ spot.x - sc_geom_number (panel, "min_fs"),
                               spot.y - sc_geom_number (panel, "min_ss"),
                               spot.intensity,
                               NAN,
                               spot.entry,
                               .panel = i + 1 };
      if (dims.is_transposed)
        spot =
            (ScListedSpot){ spot.y, spot.x, spot.intensity, NAN, spot.entry, .panel = spot.panel };
    }
  return spot;
}

bool
sc_spots_from_stream (const char *text, const char *path, ScSpotFile *file, GError **error)
{
  g_auto (GStrv) lines = g_strsplit (text, "\n", -1);
  const char *image = "";
  const char *event = "";
  g_autoptr (ScGeom) geom = stream_geometry (text);
  bool in_peaks = false;

  file->format = _ ("CrystFEL stream");
  file->origin = 0.5;
  file->chunks = sc_chunks_new (path);
  for (uint32_t i = 0; lines[i] != NULL; i++)
    {
      const char *line = g_strstrip (lines[i]);
      double numbers[4];

      if (in_peaks && g_str_equal (line, "End of peak list"))
        in_peaks = false;
      else if (in_peaks && read_numbers (line, numbers, 4) == 4)
        g_array_append_vals (
            file->spots,
            (ScListedSpot[]){ place_peak ((ScListedSpot){ numbers[0], numbers[1], numbers[3], NAN,
                                                          .entry = sc_chunks_count (file->chunks) },
                                          line, geom) },
            1);
      else if (in_peaks && *line != '\0' && !g_str_has_prefix (line, "fs/px"))
        return fail_line (i, line, error);
      else if (g_str_equal (line, "Peaks from peak search"))
        in_peaks = true;
      else if (g_str_has_prefix (line, "Image filename: "))
        image = line + strlen ("Image filename: ");
      else if (g_str_has_prefix (line, "Event: "))
        event = line + strlen ("Event: ");
      else if (g_str_equal (line, "----- End chunk -----"))
        {
          sc_chunks_add (file->chunks, image, event);
          image = event = "";
        }
    }
  file->n_entries = sc_chunks_count (file->chunks);
  return file->n_entries > 0
         || sc_fail (error, SC_ERROR_CORRUPT, _ ("the stream has no complete chunk"));
}

bool
sc_spots_from_json (const char *text, ScSpotFile *file, GError **error)
{
  g_autoptr (JsonObject) root = sc_json_parse_object (text, error);
  JsonNode *node = root != NULL ? json_object_get_member (root, "spots") : NULL;

  if (root == NULL)
    return false;
  if (node == NULL || !JSON_NODE_HOLDS_ARRAY (node))
    return sc_fail (error, SC_ERROR_CORRUPT, _ ("the JSON has no list of “spots”"));

  JsonArray *spots = json_node_get_array (node);
  for (guint i = 0; i < json_array_get_length (spots); i++)
    {
      JsonNode *item = json_array_get_element (spots, i);
      JsonObject *spot = JSON_NODE_HOLDS_OBJECT (item) ? json_node_get_object (item) : NULL;

      g_array_append_vals (
          file->spots,
          &(ScListedSpot){ sc_json_member (spot, "x"), sc_json_member (spot, "y"),
                           sc_json_member (spot, "intensity"), sc_json_member (spot, "pixels"),
                           sc_json_member (spot, "frame") - 1,
                           .z = sc_json_member (spot, "frames") > 1 ? sc_json_member (spot, "z")
                                                                    : 0 },
          1);
    }
  file->format = "JSON";
  file->is_own = json_object_has_member (root, "strong_index_sum");
  return true;
}
