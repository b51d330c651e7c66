#include "algorithms/spots/input.h"

#include "core/parallel.h"

typedef struct
{
  const ScFrame *from;
  ScFrame *to;
  const ScFinderInput *input;
  ScRegion block;
  double pedestal, scale;
} Job;

static void
convert_row (uint32_t row, void *data)
{
  const Job *job = data;
  const size_t start = (size_t) (job->block.top + row) * job->from->width;
  const int32_t *from = job->from->pixels;

  if (job->scale == 1 && job->pedestal == 0 && isnan (job->input->max_trusted))
    {
      memcpy (job->to->pixels + start + job->block.left, from + start + job->block.left,
              (job->block.right - job->block.left) * sizeof *from);
      return;
    }
  for (size_t i = start + job->block.left; i < start + job->block.right; i++)
    if (from[i] == SC_MASKED || from[i] == SC_SATURATED)
      job->to->pixels[i] = from[i];
    else if (sc_frame_value (job->from, i) > job->input->max_trusted)
      job->to->pixels[i] = SC_SATURATED;
    else
      job->to->pixels[i] =
          sc_pixel_from_value ((sc_frame_value (job->from, i) - job->pedestal) * job->scale);
}

static bool
has_own_responses (const ScDetector *detector)
{
  for (uint32_t i = 0; detector != NULL && i < detector->count; i++)
    if (detector->panels[i].gain > 0)
      return true;
  return false;
}

ScFrame *
sc_finder_input (const ScFrame *frame, const ScFinderInput *input, uint32_t threads, GError **error)
{
  const ScDetector *uneven = input->masks_first && has_own_responses (frame->geometry.detector)
                                 ? frame->geometry.detector
                                 : NULL;
  Job job = { frame,
              NULL,
              input,
              { 0, frame->width, 0, frame->height },
              input->masks_first ? frame->sensor.pedestal : 0,
              input->scale };

  if (frame->pixels == NULL
      || (job.scale == 1 && job.pedestal == 0 && uneven == NULL && isnan (input->max_trusted)
          && input->left_out == NULL))
    return sc_frame_ref (frame);
  job.to = sc_frame_new (frame->width, frame->height, error);
  if (job.to == NULL)
    return NULL;
  sc_frame_copy_setup (job.to, frame);
  job.to->saturation_value = rint ((frame->saturation_value - job.pedestal) * job.scale);
  job.to->sensor.pedestal = (frame->sensor.pedestal - job.pedestal) * job.scale;
  job.to->had_fractions = frame->stored != NULL;
  job.to->is_never_negative = frame->is_never_negative && job.pedestal <= 0 && uneven == NULL;
  sc_parallel_for (frame->height, threads, convert_row, &job);

  /* A panel with a gain of its own is brought to the frame's. */
  for (uint32_t i = 0; uneven != NULL && i < uneven->count; i++)
    if (uneven->panels[i].gain > 0)
      {
        job.block = uneven->panels[i].blocks[frame->geometry.layout];
        job.pedestal = uneven->panels[i].pedestal;
        job.scale = input->scale * frame->sensor.gain / uneven->panels[i].gain;
        sc_parallel_for (job.block.bottom - job.block.top, threads, convert_row, &job);
      }
  if (input->left_out != NULL)
    sc_frame_apply_mask (job.to, input->left_out);
  return job.to;
}
