#include "run/image/bin.h"

const char *const sc_bin_op_names[] = { "mean", "sum", "max", NULL };

bool
sc_parse_bin_factors (const char *flag, const char *text, uint32_t *factors, GError **error)
{
  g_auto (GStrv) parts = g_strsplit_set (text, "xX,", 4);
  const guint count = g_strv_length (parts);
  bool sound = count >= 1 && count <= 3;

  for (guint axis = 0; axis < 3; axis++)
    {
      uint64_t factor = axis == 1 ? factors[0] : 1;

      sound = sound
              && (axis >= count
                  || g_ascii_string_to_unsigned (parts[axis], 10, 1, SC_MAX_SIDE, &factor, NULL));
      factors[axis] = (uint32_t) factor;
    }
  return sound
         || sc_fail (error, SC_ERROR_ARGUMENT,
                     _ ("--%s cannot be “%s”: it takes whole factors from 1, such as 2x2 or 2x2x5"),
                     flag, text);
}

static bool
describe (const ScVolume *input, const ScBinning *binning, ScBinStep *step, GError **error)
{
  *step = (ScBinStep){ .op = binning->op,
                       .min_valid = binning->min_valid,
                       .is_narrow = input->type == SC_VOXEL_WHOLE && binning->op != SC_BIN_MEAN };
  if (binning->min_valid == 0)
    return sc_fail (error, SC_ERROR_ARGUMENT, _ ("min_valid must be at least 1"));
  for (uint32_t axis = 0; axis < 3; axis++)
    {
      const uint32_t factor = binning->factors[axis];
      const uint32_t length = input->size[axis];

      if (factor == 0 || (factor > length && !binning->keeps_remainder))
        return sc_fail (error, SC_ERROR_ARGUMENT,
                        _ ("the bin factor along %c cannot be %u: it takes 1 to %u"), "xyz"[axis],
                        factor, length);
      step->factors[axis] = MIN (factor, length);
      step->size[axis] =
          (length + (binning->keeps_remainder ? step->factors[axis] - 1 : 0)) / step->factors[axis];
    }
  return true;
}

static ScVolume *
run (ScRunner *runner, const ScVolume *input, ScImageRequest *request, GError **error)
{
  const uint32_t *size = request->bin.size;
  g_autoptr (ScVolume) output = sc_volume_new (
      size[0], size[1], size[2], request->bin.is_narrow ? SC_VOXEL_WHOLE : SC_VOXEL_DOUBLE, error);

  request->output = output != NULL ? output->voxels : NULL;
  return output != NULL && sc_runner_step (runner, input, request, error)
             ? g_steal_pointer (&output)
             : NULL;
}

ScVolume *
sc_bin (ScRunner *runner, const ScVolume *input, const ScBinning *binning, ScVolume **counts,
        GError **error)
{
  ScImageRequest request = { .kind = SC_STEP_BIN };

  if (!describe (input, binning, &request.bin, error))
    return NULL;

  g_autoptr (ScVolume) tally = counts != NULL
                                   ? sc_volume_new (request.bin.size[0], request.bin.size[1],
                                                    request.bin.size[2], SC_VOXEL_WHOLE, error)
                                   : NULL;

  request.counts = tally != NULL ? tally->voxels : NULL;

  ScVolume *output = counts == NULL || tally != NULL ? run (runner, input, &request, error) : NULL;

  if (output != NULL && request.overflowed)
    {
      sc_volume_unref (output);
      request.bin.is_narrow = false;
      output = run (runner, input, &request, error);
    }
  if (output != NULL && counts != NULL)
    *counts = g_steal_pointer (&tally);
  return output;
}

static ScGeometry
rescale (ScGeometry geometry, double x, double y)
{
  geometry.pixel_x_mm *= x;
  geometry.pixel_y_mm *= y;
  geometry.beam_x_px /= x;
  geometry.beam_y_px /= y;
  return geometry;
}

ScGeometry
sc_stored_geometry (const ScFrame *frame, ScGeometry geometry)
{
  if (geometry.detector != NULL)
    sc_geometry_set_layout (&geometry, SC_AS_STORED);
  return rescale (geometry, 1.0 / frame->bin_x, 1.0 / frame->bin_y);
}

ScFrame *
sc_frame_bin (ScRunner *runner, const ScFrame *frame, uint32_t x, uint32_t y, GError **error)
{
  g_autoptr (ScVolume) input = sc_volume_from_frame (frame, false, error);
  g_autoptr (ScVolume) sums =
      input != NULL ? sc_bin (runner, input, &(ScBinning){ { x, y, 1 }, SC_BIN_SUM, false, x * y },
                              NULL, error)
                    : NULL;
  ScFrame *binned = sums != NULL ? sc_volume_to_frame (sums, 0, error) : NULL;

  if (binned == NULL)
    return NULL;
  sc_frame_copy_origin (binned, frame);
  sc_header_free (binned->header);
  binned->header = sc_header_copy (frame->header);
  binned->bin_x *= x;
  binned->bin_y *= y;
  binned->spare_x += frame->width % x * frame->bin_x;
  binned->spare_y += frame->height % y * frame->bin_y;
  binned->saturation_value = frame->saturation_value * x * y;
  binned->sensor = frame->sensor;
  binned->sensor.pedestal *= x * y;
  binned->geometry = rescale (frame->geometry, x, y);
  if (frame->geometry.detector != NULL)
    binned->geometry.unmodelled = _ ("binning joins the detector’s panels");
  binned->geometry.detector = NULL;
  return binned;
}
