#include "io/geometry/expt-detector.h"

#include "io/geometry/reader.h"

#define MAX_DEPTH 16

/* A node's axes, in its parent's or in the laboratory. */
typedef struct
{
  ScVector origin, fast, slow;
} Axes;

typedef struct
{
  JsonArray *list;
  uint32_t count;
  ScPanel *panels;
  Axes *parents;
} Panels;

static bool
read_vector (JsonObject *node, const char *key, ScVector *vector)
{
  double n[3];

  if (!sc_json_read_numbers (node, key, n, 3))
    return false;
  *vector = (ScVector){ n[0], n[1], n[2] };
  return true;
}

static ScVector
turn (const Axes *axes, ScVector v)
{
  return sc_vector_add (sc_vector_add (sc_vector_scale (axes->fast, v.x), v.y, axes->slow), v.z,
                        sc_vector_cross (axes->fast, axes->slow));
}

/* Returns the key that is missing, or NULL. */
static const char *
compose (const Axes *parent, JsonObject *node, Axes *axes)
{
  Axes own;

  if (!read_vector (node, "origin", &own.origin))
    return "origin";
  if (!read_vector (node, "fast_axis", &own.fast))
    return "fast_axis";
  if (!read_vector (node, "slow_axis", &own.slow))
    return "slow_axis";
  *axes = (Axes){ sc_vector_add (parent->origin, 1, turn (parent, own.origin)),
                  turn (parent, own.fast), turn (parent, own.slow) };
  return NULL;
}

static void
walk (Panels *panels, JsonObject *node, Axes axes, uint32_t depth)
{
  const double leaf = sc_json_member (node, "panel");

  if (leaf >= 0 && leaf < panels->count)
    panels->parents[(size_t) leaf] = axes;
  compose (&axes, node, &axes);
  for (uint32_t i = 0;
       depth < MAX_DEPTH && sc_json_element (sc_json_array (node, "children"), i) != NULL; i++)
    walk (panels, sc_json_element (sc_json_array (node, "children"), i), axes, depth + 1);
}

/* The laboratory, turned the least that brings the beam onto the z axis. */
static Axes
straightened (ScVector to_source)
{
  const ScVector axis = sc_vector_cross (to_source, (ScVector){ 0, 0, 1 });
  const double angle = atan2 (sc_vector_length (axis), to_source.z);
  const ScVector about = sc_vector_length (axis) > 0 ? axis : (ScVector){ 0, 1, 0 };

  return (Axes){ { 0, 0, 0 },
                 sc_vector_rotate ((ScVector){ 1, 0, 0 }, about, angle),
                 sc_vector_rotate ((ScVector){ 0, 1, 0 }, about, angle) };
}

static bool
read_panel (const Panels *panels, uint32_t index, const char *name, GError **error)
{
  JsonObject *node = sc_json_element (panels->list, index);
  double size[2], pixel[2], offset[2] = { 0, 0 };
  Axes axes;
  const char *missing = compose (&panels->parents[index], node, &axes);

  sc_json_read_numbers (node, "raw_image_offset", offset, 2);
  if (!sc_json_read_numbers (node, "pixel_size", pixel, 2))
    missing = "pixel_size";
  if (!sc_json_read_numbers (node, "image_size", size, 2) || fmin (size[0], size[1]) < 1
      || fmax (size[0], size[1]) > SC_MAX_SIDE)
    missing = "image_size";
  if (fmin (offset[0], offset[1]) < 0 || fmax (offset[0], offset[1]) > SC_MAX_SIDE)
    missing = "raw_image_offset";
  if (missing != NULL)
    return sc_fail (error, SC_ERROR_CORRUPT, _ ("panel %.60s lacks %s"), name, missing);
  panels->panels[index] = (ScPanel){
    .blocks = { { (uint32_t) offset[0], (uint32_t) (offset[0] + size[0]), (uint32_t) offset[1],
                  (uint32_t) (offset[1] + size[1]) } },
    .corner = sc_from_dials (axes.origin),
    .fast = sc_from_dials (sc_vector_scale (axes.fast, pixel[0])),
    .slow = sc_from_dials (sc_vector_scale (axes.slow, pixel[1])),
    .gain = sc_json_member (node, "gain") > 0 ? sc_json_member (node, "gain") : 1,
    .pedestal =
        isfinite (sc_json_member (node, "pedestal")) ? sc_json_member (node, "pedestal") : 0,
  };
  return true;
}

/* Without offsets, panels lie where the frame's own do, or else one below another. */
static bool
find_blocks (const Panels *panels, const char *const *names, const ScFrame *frame, GError **error)
{
  const ScDetector *own =
      sc_geometry_panels (&frame->geometry) == panels->count ? frame->geometry.detector : NULL;
  bool has_offsets = false;
  uint32_t top = 0;

  for (uint32_t i = 0; i < panels->count; i++)
    has_offsets |=
        panels->panels[i].blocks[SC_AS_STORED].left + panels->panels[i].blocks[SC_AS_STORED].top
        > 0;
  for (uint32_t i = 0; i < panels->count; i++)
    {
      ScRegion *block = &panels->panels[i].blocks[SC_AS_STORED];
      const ScRegion place =
          own != NULL ? own->panels[i].blocks[SC_AS_STORED]
                      : (ScRegion){ 0, frame->width, top,
                                    i + 1 < panels->count ? top + block->bottom : frame->height };

      if (has_offsets ? block->right > frame->width || block->bottom > frame->height
                      : place.bottom > frame->height || place.right - place.left != block->right
                            || place.bottom - place.top != block->bottom)
        return sc_fail (error, SC_ERROR_CORRUPT, _ ("the %s of panel %.60s does not fit the data"),
                        has_offsets ? "raw_image_offset" : "image_size", names[i]);
      *block = has_offsets ? *block : place;
      top = place.bottom;
    }
  return true;
}

static void
mask_panel (JsonObject *node, ScRegion block, bool sets_saturation, ScFrame *frame)
{
  JsonArray *rectangles = sc_json_array (node, "mask");
  double trusted[2] = { -INFINITY, INFINITY };

  sc_json_read_numbers (node, "trusted_range", trusted, 2);
  sc_frame_limit_block (frame, block, trusted[0], sets_saturation ? trusted[1] : INFINITY);
  if (sets_saturation && trusted[1] < INFINITY && !(frame->saturation_value <= trusted[1]))
    {
      frame->saturation_value = trusted[1];
      sc_header_set_saturation_source (frame->header, "trusted_range");
    }
  for (guint i = 0; rectangles != NULL && i < json_array_get_length (rectangles); i++)
    {
      JsonNode *item = json_array_get_element (rectangles, i);
      JsonArray *corners = JSON_NODE_HOLDS_ARRAY (item) ? json_node_get_array (item) : NULL;
      uint32_t n[4] = { 0 };

      for (guint k = 0; corners != NULL && json_array_get_length (corners) == 4 && k < 4; k++)
        if (JSON_NODE_HOLDS_VALUE (json_array_get_element (corners, k)))
          n[k] = (uint32_t) fmin (fmax (json_array_get_double_element (corners, k), 0),
                                  k % 2 == 0 ? block.right - block.left : block.bottom - block.top);
      sc_frame_mask_block (frame, (ScRegion){ block.left + n[0], block.left + n[2],
                                              block.top + n[1], block.top + n[3] });
    }
}

static ScSensor
read_sensor (JsonObject *node, const ScPanel *panel)
{
  JsonObject *strategy = sc_json_object (node, "px_mm_strategy");
  const bool is_old = sc_json_has (strategy, "mu");
  const double mu = sc_json_member (is_old ? strategy : node, "mu");
  const double thickness =
      is_old ? sc_json_member (strategy, "t0") : sc_json_member (node, "thickness");
  const bool corrects =
      g_strcmp0 (sc_json_text (strategy, "type"), "ParallaxCorrectedPxMmStrategy") == 0 && mu > 0
      && thickness > 0;

  return (ScSensor){ .gain = panel->gain,
                     .pedestal = panel->pedestal,
                     .kind = g_strcmp0 (sc_json_text (node, "type"), "SENSOR_PAD") == 0
                                 ? SC_SENSOR_PIXEL_ARRAY
                                 : SC_SENSOR_OTHER,
                     .thickness_mm = corrects ? thickness : 0,
                     .attenuation_per_mm = corrects ? mu : 0 };
}

bool
sc_expt_place (JsonObject *detector, ScVector to_source, bool sets_saturation, ScFrame *frame,
               GError **error)
{
  JsonArray *list = sc_json_array (detector, "panels");
  const uint32_t count = list != NULL ? json_array_get_length (list) : 0;
  const Axes laboratory = straightened (to_source);
  g_autofree ScPanel *placed = g_new0 (ScPanel, count + 1);
  g_autofree Axes *parents = g_new (Axes, count + 1);
  g_auto (GStrv) names = g_new0 (char *, count + 1);
  Panels panels = { list, count, placed, parents };

  for (uint32_t i = 0; i < count; i++)
    {
      const char *name = sc_json_text (sc_json_element (list, i), "name");

      parents[i] = laboratory;
      names[i] = name != NULL && *name != '\0' ? g_strdup_printf ("%u (%.40s)", i, name)
                                               : g_strdup_printf ("%u", i);
    }
  walk (&panels, sc_json_object (detector, "hierarchy"), laboratory, 0);
  for (uint32_t i = 0; i < count; i++)
    if (!read_panel (&panels, i, names[i], error))
      return false;
  if (!find_blocks (&panels, (const char *const *) names, frame, error))
    return false;

  const ScSensor sensor = read_sensor (sc_json_element (list, 0), &placed[0]);
  for (uint32_t i = 0; i < count; i++)
    if (placed[i].gain == sensor.gain && placed[i].pedestal == sensor.pedestal)
      placed[i].gain = placed[i].pedestal = 0;

  const ScDetector *interned = sc_detector_intern (placed, (const char *const *) names, count,
                                                   frame->width, frame->height, error);
  if (interned == NULL)
    return false;
  frame->sensor = sensor;
  sc_geometry_set_detector (&frame->geometry, interned);
  frame->geometry.rotation.axis =
      sc_from_dials (turn (&laboratory, sc_from_dials (frame->geometry.rotation.axis)));
  for (uint32_t i = 0; i < count; i++)
    mask_panel (sc_json_element (list, i), placed[i].blocks[SC_AS_STORED], sets_saturation, frame);
  return true;
}
