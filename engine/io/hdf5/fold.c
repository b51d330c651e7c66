#include "io/hdf5/fold.h"

static uint64_t
count_modules (const ScH5Stack *stack, ScModuleAxis modules)
{
  if (modules == SC_NO_MODULES)
    return 1;
  return modules == SC_MODULES_FIRST ? stack->frames : stack->channels;
}

uint64_t
sc_h5_fold_frames (const ScH5Stack *stack, ScModuleAxis modules)
{
  return modules == SC_MODULES_FIRST ? stack->channels : stack->frames;
}

uint64_t
sc_h5_fold_height (const ScH5Stack *stack, ScModuleAxis modules)
{
  return MIN (count_modules (stack, modules), UINT32_MAX) * stack->height;
}

ScFrame *
sc_h5_fold_read (ScH5Stack *stack, ScModuleAxis modules, uint64_t frame, uint64_t channel,
                 ScH5MarkerFunc markers, void *data, GError **error)
{
  g_autoptr (GPtrArray) planes = g_ptr_array_new_with_free_func ((GDestroyNotify) sc_frame_unref);

  if (modules == SC_NO_MODULES)
    return sc_h5_stack_read (stack, frame, channel, markers, data, error);
  if (!sc_frame_check_size (stack->width, sc_h5_fold_height (stack, modules), error))
    return NULL;
  for (uint64_t i = 0; i < count_modules (stack, modules); i++)
    {
      const bool is_first = modules == SC_MODULES_FIRST;
      ScFrame *plane = sc_h5_stack_read (stack, is_first ? i : frame, is_first ? frame : i, markers,
                                         data, error);

      if (plane == NULL)
        return NULL;
      g_ptr_array_add (planes, plane);
    }
  return sc_frame_join ((ScFrame **) planes->pdata, planes->len, error);
}

bool
sc_h5_flags_open (ScH5Flags *flags, hid_t file, uint64_t width, uint64_t height, GError **error)
{
  static const ScModuleAxis choices[] = { SC_NO_MODULES, SC_MODULES_SECOND, SC_MODULES_FIRST };
  g_autoptr (ScH5Stack) stack = sc_h5_stack_from_dataset (file, flags->path, error);

  for (size_t i = 0; stack != NULL && i < G_N_ELEMENTS (choices); i++)
    if (stack->width == width && sc_h5_fold_height (stack, choices[i]) == height)
      {
        flags->modules = choices[i];
        flags->stack = g_steal_pointer (&stack);
        return true;
      }
  return stack != NULL
         && sc_fail (error, SC_ERROR_CORRUPT, _ ("it is %.0f × %.0f pixels, unlike the frames"),
                     (double) stack->width, (double) stack->height);
}

static ScMarkers
no_markers (G_GNUC_UNUSED ScSampleType stored, G_GNUC_UNUSED void *data)
{
  return sc_markers_plain (NAN);
}

static bool
is_flagged (const ScH5Flags *flags, const ScFrame *plane, size_t index)
{
  const double value = sc_frame_value (plane, index);

  if (value == 0 || !isfinite (value) || flags->bad_bits == UINT64_MAX)
    return value != 0 || flags->good_bits != 0;

  const uint64_t bits = (uint64_t) (int64_t) fmod (value, 0x1p62);
  return (bits & flags->good_bits) != flags->good_bits || (bits & flags->bad_bits) != 0;
}

bool
sc_h5_flags_load (ScH5Flags *flags, uint32_t index, GError **error)
{
  if (sc_h5_fold_frames (flags->stack, flags->modules) == 1)
    index = 0;
  if (flags->bits != NULL && flags->index == index)
    return true;
  g_clear_pointer (&flags->bits, sc_mask_unref);

  g_autoptr (ScFrame) plane =
      sc_h5_fold_read (flags->stack, flags->modules, index, 0, no_markers, NULL, error);
  if (plane == NULL)
    return false;
  flags->index = index;
  flags->bits = sc_mask_new (plane->width, plane->height);
  for (uint32_t y = 0; y < plane->height; y++)
    for (uint32_t x = 0; x < plane->width; x++)
      if (sc_frame_row (plane, y)[x] == SC_MASKED
          || is_flagged (flags, plane, (size_t) y * plane->width + x))
        sc_mask_set (flags->bits, x, y);
  return true;
}

void
sc_h5_flags_clear (ScH5Flags *flags)
{
  g_free (flags->path);
  g_clear_pointer (&flags->stack, sc_h5_stack_free);
  g_clear_pointer (&flags->bits, sc_mask_unref);
}
