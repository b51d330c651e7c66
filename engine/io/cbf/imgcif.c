/* imgCIF's z points at the source, and its lengths are in mm. Each axis names the one that carries
 * it; the two that run along the pixels are at the end of such a chain. */
#include "io/cbf/imgcif.h"

#include "io/units.h"

#define NONE UINT32_MAX
#define MAX_CHAIN 32
#define MAX_SCANNED_AXES 4096
#define LIST "_array_structure_list."
#define SECTION "_array_structure_list_section."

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

/* The rows in which a tag has a value for the first time, up to one more than there can be panels.
 */
static GArray *
first_mentions (const ScCif *cif, const char *tag)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);
  GArray *rows = g_array_new (FALSE, FALSE, sizeof (uint32_t));

  for (uint32_t row = 0; row < sc_cif_rows (cif, tag) && rows->len <= SC_MAX_PANELS; row++)
    if (sc_cif_text (cif, tag, row) != NULL
        && g_hash_table_add (seen, (char *) sc_cif_text (cif, tag, row)))
      g_array_append_val (rows, row);
  return rows;
}

uint32_t
sc_imgcif_count_arrays (const ScCif *cif)
{
  g_autoptr (GArray) listed = first_mentions (cif, LIST "array_id");
  g_autoptr (GArray) cut = first_mentions (cif, SECTION "array_id");

  return MAX (listed->len, cut->len);
}

/* The tag whose values name the panels. */
static const char *
panel_tag (const ScCif *cif)
{
  g_autoptr (GArray) sections = first_mentions (cif, LIST "array_section_id");

  return sections->len > 0 ? LIST "array_section_id" : LIST "array_id";
}

/* The first row in which two tags have the given texts. */
static uint32_t
find_both (const ScCif *cif, const char *tag, const char *text, const char *other_tag,
           const char *other_text)
{
  for (uint32_t row = 0; row < sc_cif_rows (cif, tag); row++)
    if (g_strcmp0 (sc_cif_text (cif, tag, row), text) == 0
        && g_strcmp0 (sc_cif_text (cif, other_tag, row), other_text) == 0)
      return row;
  return NONE;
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
find_pixel_axis (const ScCif *cif, uint32_t dimension, PixelAxis *found)
{
  const char *set = sc_cif_text (cif, "_array_structure_list.axis_set_id", dimension);
  const char *direction = sc_cif_text (cif, "_array_structure_list.direction", dimension);
  const uint32_t row = sc_cif_find (cif, "_array_structure_list_axis.axis_set_id", set);

  found->axis =
      sc_cif_find (cif, "_axis.id", sc_cif_text (cif, "_array_structure_list_axis.axis_id", row));
  found->first = or_zero (sc_cif_number (cif, "_array_structure_list_axis.displacement", row));
  found->step = sc_cif_number (cif, "_array_structure_list_axis.displacement_increment", row);
  /* The displacement is that of the first pixel's centre, but those who write 0 mean its corner. */
  if (found->first == 0)
    found->first = found->step / 2;
  if (direction != NULL && g_ascii_strcasecmp (direction, "decreasing") == 0)
    {
      found->first += (sc_cif_number (cif, LIST "dimension", dimension) - 1) * found->step;
      found->step = -found->step;
    }
  return found->axis != NONE;
}

static uint32_t
carrier (const ScCif *cif, uint32_t axis)
{
  return sc_cif_find (cif, "_axis.id", sc_cif_text (cif, "_axis.depends_on", axis));
}

/* Into our own axes. */
static ScVector
to_laboratory (const ScCif *cif, ScVector at)
{
  const uint32_t source = sc_cif_find (cif, "_axis.equipment", "source");
  const ScVector beam = sc_vector_scale (
      source != NONE ? sc_vector_unit (axis_vector (cif, "vector", source)) : (ScVector){ 0, 0, 1 },
      -1);
  const ScVector down = sc_vector_unit (sc_vector_cross (beam, (ScVector){ 1, 0, 0 }));

  return (ScVector){ sc_vector_dot (at, sc_vector_cross (down, beam)), sc_vector_dot (at, down),
                     sc_vector_dot (at, beam) };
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
  return to_laboratory (cif, at);
}

static ScPanel
panel_from (const ScCif *cif, const PixelAxis *axes, double origin)
{
  const ScVector corner = locate (cif, axes, origin, origin);

  return (ScPanel){ .corner = corner,
                    .fast = sc_vector_add (locate (cif, axes, origin + 1, origin), -1, corner),
                    .slow = sc_vector_add (locate (cif, axes, origin, origin + 1), -1, corner) };
}

static void
place (const ScCif *cif, ScMetadata *metadata)
{
  g_autoptr (GArray) panels = first_mentions (cif, panel_tag (cif));
  PixelAxis axes[2];

  if (panels->len > 1 || !find_pixel_axis (cif, dimension_row (cif, 1), &axes[0])
      || !find_pixel_axis (cif, dimension_row (cif, 2), &axes[1]))
    return;
  if (rotates (cif, axes[0].axis) || rotates (cif, axes[1].axis))
    metadata->geometry.unmodelled = _ ("the detector is curved");
  else
    {
      const ScPanel panel = panel_from (cif, axes, -0.5);

      sc_geometry_follow_axes (&metadata->geometry, &panel, metadata->header);
    }
}

/* From 0, with the end excluded. Without a section, all of @whole. */
static void
section_range (const ScCif *cif, const char *name, const char *index, uint32_t whole,
               uint32_t *begin, uint32_t *end)
{
  const uint32_t row = find_both (cif, SECTION "id", name, SECTION "index", index);

  *begin = (uint32_t) fmin (fmax (sc_cif_number (cif, SECTION "start", row) - 1, 0), SC_MAX_SIDE);
  *end = row != NONE
             ? (uint32_t) fmin (fmax (sc_cif_number (cif, SECTION "end", row), 0), SC_MAX_SIDE)
             : whole;
}

/* Of several panels, DIALS takes each corner to be where the pixel axes start. */
static bool
read_panel (const ScCif *cif, const char *name, uint32_t width, uint32_t rows, uint32_t layers,
            ScPanel *panel, GError **error)
{
  const uint32_t section = sc_cif_find (cif, SECTION "id", name);
  const uint32_t array =
      sc_cif_find (cif, "_array_data.array_id",
                   section != NONE ? sc_cif_text (cif, SECTION "array_id", section) : name);
  ScRegion block;
  uint32_t layer = 0, last_layer = 0;
  PixelAxis axes[2];

  for (uint32_t i = 0; i < 2; i++)
    if (!find_pixel_axis (cif,
                          find_both (cif,
                                     section != NONE ? LIST "array_section_id" : LIST "array_id",
                                     name, LIST "precedence", i == 0 ? "1" : "2"),
                          &axes[i]))
      return sc_fail (error, SC_ERROR_CORRUPT, _ ("panel %.60s lacks %s"), name,
                      LIST "axis_set_id");
  if (array > SC_MAX_PANELS)
    return sc_fail (error, SC_ERROR_CORRUPT, _ ("panel %.60s lacks %s"), name,
                    "_array_data.array_id");
  section_range (cif, name, "1", width, &block.left, &block.right);
  section_range (cif, name, "2", rows, &block.top, &block.bottom);
  section_range (cif, name, "3", 1, &layer, &last_layer);
  if (block.bottom > rows || layer >= layers || last_layer != layer + 1)
    return sc_fail (error, SC_ERROR_CORRUPT, _ ("the %s of panel %.60s does not fit the data"),
                    SECTION "end", name);
  block.top += (array * layers + layer) * rows;
  block.bottom += (array * layers + layer) * rows;
  axes[0].first = axes[1].first = 0;
  *panel = panel_from (cif, axes, 0);
  panel->blocks[SC_AS_STORED] = block;
  return true;
}

bool
sc_imgcif_place_panels (const ScCif *cif, uint32_t rows, uint32_t layers, ScFrame *frame,
                        GError **error)
{
  const char *tag = panel_tag (cif);
  g_autoptr (GArray) mentions = first_mentions (cif, tag);
  g_autofree ScPanel *panels = g_new0 (ScPanel, mentions->len + 1);
  g_autofree const char **names = g_new (const char *, mentions->len + 1);

  if (mentions->len <= 1)
    return true;
  for (guint i = 0; i < mentions->len; i++)
    {
      names[i] = sc_cif_text (cif, tag, g_array_index (mentions, uint32_t, i));
      if (!read_panel (cif, names[i], frame->width, rows, layers, &panels[i], error))
        return false;
    }

  const ScDetector *detector =
      sc_detector_intern (panels, names, mentions->len, frame->width, frame->height, error);
  if (detector == NULL)
    return false;
  sc_geometry_set_detector (&frame->geometry, detector);
  if (sc_cif_number (cif, "_array_intensities.gain", 0) > 0)
    frame->sensor.gain = sc_cif_number (cif, "_array_intensities.gain", 0);
  return true;
}

/* The goniometer's axis that moves, as the axes that carry it have turned it. */
static void
read_rotation (const ScCif *cif, ScRotation *rotation)
{
  for (uint32_t row = 0;
       row < MIN (sc_cif_rows (cif, "_diffrn_scan_axis.axis_id"), MAX_SCANNED_AXES); row++)
    {
      const double width = sc_cif_number (cif, "_diffrn_scan_axis.angle_increment", row);
      uint32_t axis =
          fabs (width) > 0
              ? sc_cif_find (cif, "_axis.id", sc_cif_text (cif, "_diffrn_scan_axis.axis_id", row))
              : NONE;
      ScVector vector = axis_vector (cif, "vector", axis);

      if (g_strcmp0 (sc_cif_text (cif, "_axis.equipment", axis), "goniometer") != 0
          || !(sc_vector_length (vector) > 0))
        continue;
      for (uint32_t length = 0; (axis = carrier (cif, axis)) != NONE && length < MAX_CHAIN;
           length++)
        if (rotates (cif, axis) && axis_setting (cif, axis) != 0)
          vector = sc_vector_rotate (vector, axis_vector (cif, "vector", axis),
                                     axis_setting (cif, axis) * G_PI / 180);
      *rotation = (ScRotation){ sc_cif_number (cif, "_diffrn_scan_axis.angle_start", row), width,
                                sc_vector_unit (to_laboratory (cif, vector)) };
      return;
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
  place (cif, metadata);
  read_rotation (cif, &geometry->rotation);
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
