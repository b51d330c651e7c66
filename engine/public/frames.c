#include "public/private.h"

#include "io/samples.h"

typedef struct
{
  const void *values;
  size_t count;
  ScSampleType type;
} Values;

static bool
parse_options (const char *const *assignments, ScOpenOptions *options, GError **error)
{
  *options = sc_open_options_default ();
  for (; assignments != NULL && *assignments != NULL; assignments++)
    {
      g_autofree char *name = g_strndup (*assignments, strcspn (*assignments, "="));
      const char *value = *assignments + strlen (name) + ((*assignments)[strlen (name)] == '=');

      if (!(g_str_equal (name, "poni") ? sc_poni_load (value, &options->poni, error)
                                       : sc_open_options_set (options, name, value, error)))
        return false;
    }
  return true;
}

SpotcheckDataset *
spotcheck_dataset_open_with (const char *const *paths, const char *const *options)
{
  GError *error = NULL;
  ScOpenOptions open;
  const bool is_valid = sc_is_given (paths != NULL ? *paths : NULL, __func__, &error)
                        && parse_options (options, &open, &error);

  return sc_reporting (is_valid ? sc_dataset_open_all (paths, &open, &error) : NULL, &error);
}

SpotcheckDataset *
spotcheck_dataset_open (const char *path)
{
  GError *error = NULL;

  return sc_reporting (sc_is_given (path, __func__, &error) ? sc_dataset_open (path, &error) : NULL,
                       &error);
}

uint32_t
spotcheck_dataset_frames (const SpotcheckDataset *dataset)
{
  return sc_dataset_count ((const ScDataset *) dataset);
}

SpotcheckFrame *
spotcheck_dataset_read (const SpotcheckDataset *dataset, uint32_t number)
{
  GError *error = NULL;
  const bool is_valid =
      sc_is_given (dataset, __func__, &error)
      && (number > 0 || sc_fail (&error, SC_ERROR_ARGUMENT, _ ("frames count from 1")));

  return sc_reporting (
      is_valid ? sc_dataset_read ((ScDataset *) dataset, number - 1, &error) : NULL, &error);
}

void
spotcheck_dataset_free (SpotcheckDataset *dataset)
{
  if (dataset != NULL)
    sc_dataset_unref ((ScDataset *) dataset);
}

/* Takes @frame, which may be NULL. */
static ScFrame *
amend (ScFrame *taken, const uint8_t *masked, const char *const *assignments, GError **error)
{
  g_autoptr (ScFrame) frame = taken;
  ScOpenOptions options;

  if (frame == NULL || !parse_options (assignments, &options, error))
    return NULL;
  if (options.geometry != NULL || options.dataset != NULL || options.channel != NULL)
    {
      sc_fail (error, SC_ERROR_ARGUMENT,
               _ ("geometry, dataset and channel are options for opening files"));
      return NULL;
    }
  for (size_t i = 0; !isnan (options.saturation_value) && i < sc_frame_size (frame); i++)
    if (frame->pixels[i] != SC_MASKED && sc_frame_value (frame, i) > options.saturation_value)
      frame->pixels[i] = SC_SATURATED;
  for (size_t i = 0; masked != NULL && i < sc_frame_size (frame); i++)
    frame->pixels[i] = masked[i] != 0 ? SC_MASKED : frame->pixels[i];
  return sc_open_options_apply (&options, frame, error) ? g_steal_pointer (&frame) : NULL;
}

static bool
fill (ScSink *sink, void *data, G_GNUC_UNUSED GError **error)
{
  const Values *given = data;
  const ScMarkers markers = sc_markers_for_type (given->type, NAN);

  sc_sink_write (sink, 0, given->values, given->count, given->type, &markers);
  return true;
}

static ScFrame *
convert (const void *values, SpotcheckType type, uint32_t width, uint32_t height, GError **error)
{
  Values given = { values,
                   (size_t) width * height,
                   { type < SPOTCHECK_INT8 ? SC_SAMPLE_UNSIGNED : SC_SAMPLE_SIGNED, 1U << type % 4,
                     false } };

  if ((uint32_t) type > SPOTCHECK_DOUBLE
      && !sc_fail (error, SC_ERROR_ARGUMENT, _ ("there is no type %u"), type))
    return NULL;
  if (type >= SPOTCHECK_FLOAT)
    given.type = (ScSampleType){ SC_SAMPLE_FLOAT, type == SPOTCHECK_FLOAT ? 4 : 8, false };
  if (type != SPOTCHECK_INT32)
    return sc_frame_decode (width, height, false, fill, &given, error);

  ScFrame *frame = sc_frame_new (width, height, error);

  if (frame != NULL)
    memcpy (frame->pixels, values, given.count * sizeof *frame->pixels);
  return frame;
}

SpotcheckFrame *
spotcheck_frame_new (const int32_t *pixels, uint32_t width, uint32_t height)
{
  GError *error = NULL;

  return sc_reporting (sc_is_given (pixels, __func__, &error)
                           ? convert (pixels, SPOTCHECK_INT32, width, height, &error)
                           : NULL,
                       &error);
}

SpotcheckFrame *
spotcheck_frame_from_values (const void *values, SpotcheckType type, uint32_t width,
                             uint32_t height, const uint8_t *masked, const char *const *options)
{
  GError *error = NULL;
  ScFrame *frame =
      sc_is_given (values, __func__, &error) ? convert (values, type, width, height, &error) : NULL;

  return sc_reporting (amend (frame, masked, options, &error), &error);
}

SpotcheckFrame *
spotcheck_frame_with (const SpotcheckFrame *frame, const uint8_t *masked,
                      const char *const *options)
{
  GError *error = NULL;
  ScFrame *copy = sc_is_given (frame, __func__, &error)
                      ? sc_frame_copy ((const ScFrame *) frame, &error)
                      : NULL;

  return sc_reporting (amend (copy, masked, options, &error), &error);
}

static void
print_geometry (FILE *file, const void *data)
{
  const ScFrame *frame = data;
  const ScGeometry *geometry = &frame->geometry;
  const double values[SC_N_OVERRIDES] = { geometry->wavelength_a, geometry->distance_mm,
                                          geometry->pixel_x_mm,   geometry->beam_x_px,
                                          geometry->beam_y_px,    frame->saturation_value,
                                          frame->sensor.gain,     frame->sensor.pedestal };
  ScJson json = { .file = file };

  sc_json_begin_object (&json, NULL);
  for (size_t i = 0; i < SC_N_OVERRIDES; i++)
    {
      g_autofree char *name = g_strdelimit (g_strdup (sc_overrides[i].flag), "-", '_');

      sc_json_number (&json, name, values[i]);
    }
  sc_json_end (&json);
}

char *
spotcheck_frame_geometry (const SpotcheckFrame *frame)
{
  return sc_printed (print_geometry, frame);
}

const double *
spotcheck_frame_values (const SpotcheckFrame *frame)
{
  return ((const ScFrame *) frame)->stored;
}

uint32_t
spotcheck_frame_width (const SpotcheckFrame *frame)
{
  return ((const ScFrame *) frame)->width;
}

uint32_t
spotcheck_frame_height (const SpotcheckFrame *frame)
{
  return ((const ScFrame *) frame)->height;
}

const int32_t *
spotcheck_frame_pixels (const SpotcheckFrame *frame)
{
  return ((const ScFrame *) frame)->pixels;
}

void
spotcheck_frame_free (SpotcheckFrame *frame)
{
  if (frame != NULL)
    sc_frame_unref ((ScFrame *) frame);
}
