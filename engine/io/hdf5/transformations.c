/* NeXus places a module by a chain of translations and rotations, each naming the next in its
 * "depends_on" attribute. Its axes are ours: z runs along the beam. */
#include "io/hdf5/metadata.h"
#include "io/hdf5/values.h"
#include "io/units.h"

#define MAX_CHAIN 32
#define MAX_MODULES 256

/* In mm. The steps are from one pixel to the next. */
typedef struct
{
  ScVector corner, fast, slow;
} Module;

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
  *vector = (ScVector){ numbers[0], numbers[1], numbers[2] };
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
apply (const Step *step, Module *module)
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
read_module (hid_t file, const char *group, ScH5Moment *moment, Module *module)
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
  *module = (Module){ fast.offset, sc_vector_scale (fast.axis, fast.amount),
                      sc_vector_scale (slow.axis, slow.amount) };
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

/* Moves the module's corner to where the frame's first pixel would be, if the module reached there.
 */
static void
extend_to_frame (hid_t file, const char *group, Module *module)
{
  g_autofree char *path = g_strconcat (group, "/data_origin", NULL);
  double origin[2] = { 0, 0 };

  sc_h5_numbers (file, path, origin, 2);
  module->corner = sc_vector_add (sc_vector_add (module->corner, -origin[0], module->slow),
                                  -origin[1], module->fast);
}

/* To within half a pixel, a thousand pixels out. */
static bool
same_panel (const Module *a, const Module *b)
{
  const double tolerance = sc_vector_length (a->fast) / 2;

  return sc_vector_length (sc_vector_add (a->corner, -1, b->corner)) <= tolerance
         && 1000 * sc_vector_length (sc_vector_add (a->fast, -1, b->fast)) <= tolerance
         && 1000 * sc_vector_length (sc_vector_add (a->slow, -1, b->slow)) <= tolerance;
}

bool
sc_h5_place_detector (hid_t file, const char *detector, ScH5Moment *moment, ScGeometry *geometry)
{
  g_auto (GStrv) groups = sc_h5_groups_of_class (file, detector, "NXdetector_module");
  Module first;

  if (groups[0] == NULL)
    return false;

  bool flat = read_module (file, groups[0], moment, &first);
  if (!flat && groups[1] == NULL)
    return false;
  if (flat)
    extend_to_frame (file, groups[0], &first);
  for (uint32_t i = 1; flat && groups[i] != NULL && i < MAX_MODULES; i++)
    {
      Module other;

      flat = read_module (file, groups[i], moment, &other);
      if (flat)
        extend_to_frame (file, groups[i], &other);
      flat = flat && same_panel (&first, &other);
    }
  if (!flat)
    {
      geometry->unmodelled = _ ("the detector’s modules do not form one flat panel");
      return true;
    }
  if (isnan (geometry->pixel_x_mm))
    {
      geometry->pixel_x_mm = sc_vector_length (first.fast);
      geometry->pixel_y_mm = sc_vector_length (first.slow);
    }
  sc_geometry_place (geometry, first.corner, first.fast, first.slow);
  return true;
}
