/* NeXus places a module by a chain of translations and rotations, each naming the next in its
 * "depends_on" attribute. The sample has such a chain too. */
#include "core/number.h"
#include "io/hdf5/metadata.h"
#include "io/hdf5/values.h"
#include "io/units.h"

#define MAX_CHAIN 32
#define MAX_ANGLES 1000000

typedef struct
{
  bool rotates;
  double amount; /* mm or radians */
  ScVector axis, offset;
  char *next; /* NULL at the end of the chain */
} Step;

static bool
read_vector (hid_t from, const char *path, ScVector *vector)
{
  double numbers[3];

  if (!sc_h5_numbers (from, path, numbers, 3))
    return false;
  *vector = sc_from_nexus ((ScVector){ numbers[0], numbers[1], numbers[2] });
  return true;
}

static bool
read_step (hid_t file, const char *path, ScH5Moment *moment, Step *step)
{
  g_auto (ScHid) field = sc_h5_open (file, path, NULL);
  g_autofree char *unit = sc_h5_units (field, ".");
  g_autofree char *offset_unit = sc_h5_string (field, "@offset_units");
  g_autofree char *next = sc_h5_string (field, "@depends_on");
  g_autofree char *group = g_path_get_dirname (path);
  const double value = sc_h5_number_at (field, ".", moment);

  *step = (Step){ .rotates = sc_h5_string_is (field, "@transformation_type", "rotation") };
  step->amount = step->rotates ? sc_angle_in_radians (value, unit, "deg")
                               : sc_length_in (value, unit, "m", "mm");
  if (!isfinite (step->amount) || !read_vector (field, "@vector", &step->axis))
    return false;
  if (read_vector (field, "@offset", &step->offset))
    step->offset = sc_vector_scale (
        step->offset,
        sc_length_in (1, offset_unit != NULL || step->rotates ? offset_unit : unit, "m", "mm"));
  if (next != NULL && !g_str_equal (next, "."))
    step->next = g_canonicalize_filename (next, group);
  return true;
}

static void
apply (const Step *step, ScPanel *module)
{
  if (step->rotates && step->amount != 0)
    {
      module->corner = sc_vector_rotate (module->corner, step->axis, step->amount);
      module->fast = sc_vector_rotate (module->fast, step->axis, step->amount);
      module->slow = sc_vector_rotate (module->slow, step->axis, step->amount);
    }
  else if (!step->rotates)
    module->corner = sc_vector_add (module->corner, step->amount, step->axis);
  module->corner = sc_vector_add (module->corner, 1, step->offset);
}

static bool
read_module (hid_t file, const char *group, ScH5Moment *moment, ScPanel *module)
{
  g_autofree char *fast_path = g_strconcat (group, "/fast_pixel_direction", NULL);
  g_autofree char *slow_path = g_strconcat (group, "/slow_pixel_direction", NULL);
  Step fast = { 0 };
  Step slow = { 0 };
  const bool readable =
      read_step (file, fast_path, moment, &fast) && read_step (file, slow_path, moment, &slow);
  g_autofree char *path = fast.next;

  g_free (slow.next);
  if (!readable)
    return false;
  *module = (ScPanel){ .corner = fast.offset,
                       .fast = sc_vector_scale (fast.axis, fast.amount),
                       .slow = sc_vector_scale (slow.axis, slow.amount) };
  for (uint32_t length = 0; path != NULL; length++)
    {
      Step step;

      if (length == MAX_CHAIN || !read_step (file, path, moment, &step))
        return false;
      apply (&step, module);
      g_free (path);
      path = step.next;
    }
  return true;
}

/* The rank of a module's block: 3 if its first number counts planes. */
static uint32_t
read_block_numbers (hid_t module, const char *name, double *numbers)
{
  numbers[0] = 0;
  if (sc_h5_numbers (module, name, numbers, 3))
    return 3;
  return sc_h5_numbers (module, name, numbers + 1, 2) ? 2 : 0;
}

static bool
read_block (hid_t file, const char *group, const ScH5Shape *shape, ScRegion *block, GError **error)
{
  g_auto (ScHid) module = sc_h5_open (file, group, NULL);
  const char *name = strrchr (group, '/') + 1;
  double origin[3], size[3];

  if (read_block_numbers (module, "data_origin", origin) == 0)
    return sc_fail (error, SC_ERROR_CORRUPT, _ ("panel %.60s lacks %s"), name, "data_origin");
  if (read_block_numbers (module, "data_size", size) == 0)
    return sc_fail (error, SC_ERROR_CORRUPT, _ ("panel %.60s lacks %s"), name, "data_size");

  const double top = origin[0] * shape->module_height + origin[1];
  if (!(origin[0] >= 0 && origin[1] >= 0 && origin[2] >= 0 && top < shape->height
        && origin[1] < shape->module_height && origin[2] < shape->width))
    return sc_fail (error, SC_ERROR_CORRUPT, _ ("the %s of panel %.60s does not fit the data"),
                    "data_origin", name);
  if (!(size[0] <= 1 && size[1] >= 1 && size[2] >= 1 && origin[1] + size[1] <= shape->module_height
        && origin[2] + size[2] <= shape->width))
    return sc_fail (error, SC_ERROR_CORRUPT, _ ("the %s of panel %.60s does not fit the data"),
                    "data_size", name);
  *block = (ScRegion){ (uint32_t) origin[2], (uint32_t) (origin[2] + size[2]), (uint32_t) top,
                       (uint32_t) (top + size[1]) };
  return true;
}

bool
sc_h5_has_module_planes (hid_t file, const ScH5Layout *layout)
{
  g_auto (GStrv) groups = layout->detector != NULL
                              ? sc_h5_groups_of_class (file, layout->detector, "NXdetector_module")
                              : NULL;
  g_auto (ScHid) module = groups != NULL && groups[0] != NULL && groups[1] != NULL
                              ? sc_h5_open (file, groups[0], NULL)
                              : H5I_INVALID_HID;
  double origin[3];

  return read_block_numbers (module, "data_origin", origin) == 3;
}

/* A lone module's size is often written the wrong way round, so it stands for the whole frame. */
static void
place_lone_module (hid_t file, const char *group, ScH5Moment *moment, ScGeometry *geometry,
                   ScHeader *header)
{
  g_auto (ScHid) module = sc_h5_open (file, group, NULL);
  double origin[3] = { 0, 0, 0 };
  ScPanel panel;

  if (!read_module (file, group, moment, &panel))
    return;
  read_block_numbers (module, "data_origin", origin);
  panel.corner =
      sc_vector_add (sc_vector_add (panel.corner, -origin[1], panel.slow), -origin[2], panel.fast);
  sc_geometry_follow_axes (geometry, &panel, header);
}

bool
sc_h5_place_modules (hid_t file, GStrv modules, const ScH5Shape *shape, ScH5Moment *moment,
                     ScGeometry *geometry, ScHeader *header, GError **error)
{
  const uint32_t count = g_strv_length (modules);
  g_autofree ScPanel *panels = g_new0 (ScPanel, count);
  g_autofree const char **names = g_new0 (const char *, count);

  if (count == 1)
    {
      place_lone_module (file, modules[0], moment, geometry, header);
      return true;
    }
  for (uint32_t i = 0; i < count && count <= SC_MAX_PANELS; i++)
    {
      names[i] = strrchr (modules[i], '/') + 1;
      if (!read_module (file, modules[i], moment, &panels[i]))
        {
          geometry->unmodelled = _ ("the axes of one of the detector’s modules cannot be followed");
          return true;
        }
      if (!read_block (file, modules[i], shape, &panels[i].blocks[SC_AS_STORED], error))
        return false;
    }

  const ScDetector *detector =
      sc_detector_intern (panels, names, count, shape->width, shape->height, error);
  if (detector != NULL)
    sc_geometry_set_detector (geometry, detector);
  return detector != NULL;
}

/* The width is the median of the frames' own, or else of the steps between them. */
static ScRotation
rotation_of (hid_t file, const char *path, ScVector axis)
{
  g_auto (ScHid) field = sc_h5_open (file, path, NULL);
  g_autofree char *end_path = g_strconcat (path, "_end", NULL);
  g_autofree char *unit = sc_h5_units (field, ".");
  const double degrees = sc_angle_in_radians (1, unit, "deg") / (G_PI / 180);
  hsize_t dims[H5S_MAX_RANK] = { 1 };
  const uint32_t count =
      sc_h5_shape (field, dims) == 1 ? (uint32_t) CLAMP (dims[0], 1, MAX_ANGLES) : 1;
  g_autofree double *starts = g_new (double, count);
  g_autofree double *widths = g_new0 (double, count);

  if (!sc_h5_numbers (field, ".", starts, count))
    return (ScRotation){ NAN, 0, axis };

  const bool has_ends = sc_h5_numbers (file, end_path, widths, count);
  const uint32_t n_widths = has_ends ? count : MAX (count - 1, 1);
  for (uint32_t i = 0; i < n_widths; i++)
    widths[i] = (has_ends ? widths[i] : starts[MIN (i + 1, count - 1)]) - starts[i];
  return (ScRotation){ sc_round_to_digits (starts[0] * degrees, 14),
                       sc_round_to_digits (sc_median (widths, n_widths) * degrees, 9), axis };
}

ScRotation
sc_h5_read_rotation (hid_t file, const ScH5Layout *layout)
{
  g_auto (GStrv) samples = sc_h5_groups_of_class (file, layout->entry, "NXsample");
  g_autofree char *sample =
      samples[0] != NULL ? g_strdup (samples[0]) : g_strconcat (layout->entry, "/sample", NULL);
  g_autofree char *start = g_strconcat (sample, "/depends_on", NULL);
  g_autofree char *first = sc_h5_string (file, start);
  g_autofree char *path =
      first != NULL && *sample == '/' ? g_canonicalize_filename (first, sample) : NULL;

  for (uint32_t length = 0; path != NULL && length < MAX_CHAIN; length++)
    {
      Step step;

      if (!read_step (file, path, &(ScH5Moment){ 0 }, &step))
        break;

      const ScRotation rotation =
          step.rotates ? rotation_of (file, path, sc_vector_unit (step.axis)) : (ScRotation){ 0 };
      g_free (path);
      path = step.next;
      if (sc_rotation_turns (rotation))
        return rotation;
    }

  /* DECTRIS's older masters have angles, but no chain. */
  g_autofree char *omega = g_strconcat (sample, "/goniometer/omega", NULL);
  return rotation_of (file, omega, (ScVector){ 1, 0, 0 });
}
