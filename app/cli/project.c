#include "run/image/project.h"
#include "cli/operation.h"
#include "exchange/volume-file.h"
#include "io/in-use.h"

#define MEGABYTE ((size_t) 1 << 20)
/* The volume, its prepared form with a working copy, and the weight's. */
#define BYTES_A_VOXEL 16
#define MAX_PSF_SIDE 512

typedef struct
{
  char *angles, *shift, *size, *interpolation, *crop, *memory, *weight, *psf, *psf_weights;
  gboolean is_mean;
} Arguments;

static void
arguments_clear (Arguments *a)
{
  char *const texts[] = { a->angles, a->shift,  a->size, a->interpolation, a->crop,
                          a->memory, a->weight, a->psf,  a->psf_weights };

  for (size_t i = 0; i < G_N_ELEMENTS (texts); i++)
    g_free (texts[i]);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Arguments, arguments_clear)

static bool
parse_crop (const char *text, ScRegion *crop, GError **error)
{
  double n[4] = { 0 };

  if (text == NULL || !sc_parse_numbers_option ("crop", text, n, 4, error))
    return text == NULL;
  if (n[0] < 0 || n[1] < 0 || n[2] < n[0] || n[3] < n[1] || fmax (n[2], n[3]) > SC_MAX_SIDE)
    return sc_fail (error, SC_ERROR_ARGUMENT,
                    _ ("--crop takes the first and the last pixel of a rectangle"));
  *crop = (ScRegion){ .left = (uint32_t) n[0],
                      .top = (uint32_t) n[1],
                      .right = (uint32_t) n[2] + 1,
                      .bottom = (uint32_t) n[3] + 1 };
  return true;
}

static bool
parse_view (const Arguments *arguments, ScProjection *projection, GError **error)
{
  static const char *const interpolations[] = { "cubic", "linear", NULL };
  const int32_t interpolation =
      sc_parse_choice_option ("interpolation", arguments->interpolation, interpolations, error);

  projection->is_linear = interpolation == 1;
  return interpolation >= 0
         && sc_parse_numbers_option ("angles", arguments->angles, projection->angles, 3, error)
         && sc_parse_numbers_option ("shift", arguments->shift, projection->shift, 2, error)
         && sc_parse_size_option ("size", arguments->size, &projection->width, &projection->height,
                                  error);
}

static bool
save_view (ScRunner *runner, const ScVolume *volume, const ScProjection *projection,
           ScProjected what, const char *path, GError **error)
{
  g_autoptr (ScVolume) image = sc_project (runner, volume, projection, what, error);

  return image != NULL && sc_volume_save (image, NULL, path, error);
}

static ScVolume *
read_weights (const char *path, GError **error)
{
  g_autoptr (ScDataset) dataset = sc_dataset_open (path, error);
  g_autoptr (ScVolume) cube =
      dataset != NULL
          ? sc_stack_read (&(ScStack){ .dataset = dataset, .end = sc_dataset_count (dataset) },
                           sc_usual_stack_bytes (), error)
          : NULL;

  return cube != NULL ? sc_volume_to_floats (cube, NAN, error) : NULL;
}

static bool
save_psf (ScRunner *runner, const Arguments *arguments, ScProjection projection, GError **error)
{
  g_autoptr (ScVolume) cube =
      arguments->psf_weights != NULL
          ? read_weights (arguments->psf_weights, error)
          : sc_cube_of_ones (MIN (MIN (projection.width, projection.height), MAX_PSF_SIDE), error);

  if (cube == NULL)
    return false;
  projection.width = projection.height = cube->size[0];
  return save_view (runner, cube, &projection, SC_PROJECT_PSF, arguments->psf, error);
}

ScExit
sc_command_project (GOptionContext *context, char **argv, GError **error)
{
  g_auto (ScOperation) operation = { 0 };
  g_auto (Arguments) arguments = { 0 };
  ScProjection projection = { 0 };
  uint32_t megabytes = (uint32_t) (sc_usual_stack_bytes () / MEGABYTE);
  const GOptionEntry entries[] = {
    { "angles", 0, 0, G_OPTION_ARG_STRING, &arguments.angles,
      N_ ("Euler angles in degrees; 0,90,0 looks from the side"), "PHI,THETA,PSI" },
    { "shift", 0, 0, G_OPTION_ARG_STRING, &arguments.shift,
      N_ ("Move the picture by this many pixels"), "X,Y" },
    { "size", 0, 0, G_OPTION_ARG_STRING, &arguments.size,
      N_ ("The picture’s size (default: a frame’s)"), "WxH" },
    { "interpolation", 0, 0, G_OPTION_ARG_STRING, &arguments.interpolation,
      N_ ("Between voxels (default: cubic)"), "cubic|linear" },
    { "average", 0, 0, G_OPTION_ARG_NONE, &arguments.is_mean,
      N_ ("The mean along each ray, instead of the sum"), NULL },
    { "weight", 0, 0, G_OPTION_ARG_FILENAME, &arguments.weight,
      N_ ("Also save each ray’s length within valid voxels"), "FILE" },
    { "psf", 0, 0, G_OPTION_ARG_FILENAME, &arguments.psf,
      N_ ("Also save the view’s slice of the Fourier weights"), "FILE" },
    { "psf-weights", 0, 0, G_OPTION_ARG_FILENAME, &arguments.psf_weights,
      N_ ("The cube of those weights (default: ones)"), "FILE" },
    { "crop", 0, 0, G_OPTION_ARG_STRING, &arguments.crop,
      N_ ("Only the pixels from one corner to the other"), "X,Y,X,Y" },
    { "memory", 0, 0, G_OPTION_ARG_STRING, &arguments.memory,
      N_ ("Bin a stack that needs more (default: half the machine’s, up to 4096)"), "MB" },
    G_OPTION_ENTRY_NULL,
  };

  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
  sc_operation_take_frames (&operation, context);
  sc_operation_take_outputs (&operation, context);
  if (!sc_operation_start (&operation, context, SC_OPTIONS_FILES | SC_OPTIONS_PREPARATION, argv,
                           error))
    return SC_EXIT_ERROR;

  g_ptr_array_add (operation.options.inputs, sc_in_use_new (arguments.psf_weights));

  ScStack stack = sc_operation_stack (&operation);
  g_autoptr (ScVolume) volume =
      parse_view (&arguments, &projection, error)
              && sc_operation_add_output (&operation, arguments.weight, error)
              && sc_operation_add_output (&operation, arguments.psf, error)
              && parse_crop (arguments.crop, &stack.crop, error)
              && sc_parse_count_option ("memory", arguments.memory, 1, 1U << 20, &megabytes, error)
          ? sc_stack_read_to_fit (&stack, megabytes * MEGABYTE / BYTES_A_VOXEL,
                                  sc_padding (!projection.is_linear), NULL, error)
          : NULL;

  if (volume == NULL)
    return SC_EXIT_ERROR;
  if (arguments.size == NULL)
    sc_projection_fit (&projection, volume);

  g_autofree char *notice = sc_stack_notice (&stack);

  for (ScSideId id = SC_SIDE_A; sc_runner_pair_turn (operation.pair, id, error); id++)
    operation.images[id] = sc_project (operation.pair->runners[id], volume, &projection,
                                       arguments.is_mean ? SC_PROJECT_MEAN : SC_PROJECT_SUM, error);
  if (*error == NULL && arguments.weight != NULL)
    save_view (operation.pair->runners[SC_SIDE_A], volume, &projection, SC_PROJECT_WEIGHT,
               arguments.weight, error);
  if (*error == NULL && arguments.psf != NULL)
    save_psf (operation.pair->runners[SC_SIDE_A], &arguments, projection, error);
  return sc_operation_finish (&operation, SC_PROJECTION_TOLERANCE, notice, error);
}
