#include "analysis/explain/maps.h"

#include "analysis/explain/explainer.h"
#include "core/parallel.h"
#include "core/system.h"
#include "run/runner.h"

#define BAND_ROWS 128

typedef struct
{
  const ScResult *reference;
  const ScExplainer *explainer;
  ScBox box;
  ScMap map;
  ScFrame *image;
} Job;

/* @windows is NULL for a method without any. */
static void
fill_row (uint32_t y, uint32_t left, uint32_t right, const ScMoments *windows, void *data)
{
  const Job *job = data;

  for (uint32_t x = left; x < right; x++)
    {
      const size_t index = (size_t) y * job->image->width + x;
      const int32_t pixel = job->reference->task.frame->pixels[index];
      const ScLocal local =
          job->explainer->local (job->reference, job->map, x, y,
                                 windows != NULL ? windows[x - left] : (ScMoments){ 0, 0, 0 });
      const double values[SC_N_MAPS] = { [SC_MAP_MEAN] = local.mean,
                                         [SC_MAP_DEVIATION] = local.deviation,
                                         [SC_MAP_SNR] = local.snr,
                                         [SC_MAP_DISPERSION] = local.dispersion,
                                         [SC_MAP_THRESHOLD] = local.threshold };
      const double value = values[job->map];

      job->image->stored[index] = value;
      if (pixel == SC_MASKED || pixel == SC_SATURATED)
        job->image->pixels[index] = pixel;
      else if (isfinite (value))
        job->image->pixels[index] = 0;
      else
        job->image->pixels[index] = value > 0 ? SC_SATURATED : SC_MASKED;
    }
}

static void
fill_responses (const Job *job, uint32_t y)
{
  double *row = job->image->stored + (size_t) y * job->image->width;

  job->explainer->responses (job->reference, y, row);
  for (uint32_t x = 0; x < job->image->width; x++)
    sc_frame_row (job->image, y)[x] = isnan (row[x]) ? SC_MASKED : 0;
}

static void
fill_band (uint32_t band, void *data)
{
  const Job *job = data;
  const ScRegion region = { 0, job->image->width, band * BAND_ROWS,
                            MIN ((band + 1) * BAND_ROWS, job->image->height) };

  if (job->explainer->box != NULL)
    sc_box_slide (&job->box, region, fill_row, data);
  else
    for (uint32_t y = region.top; y < region.bottom; y++)
      if (job->explainer->responses != NULL)
        fill_responses (job, y);
      else
        fill_row (y, region.left, region.right, NULL, data);
}

static bool
fill_figures (const ScResult *reference, ScMap map, ScFrame *image, GError **error)
{
  Job job = {
    .reference = reference, .explainer = sc_explainer_for (reference), .map = map, .image = image
  };
  g_autoptr (ScMask) owned = NULL;

  image->stored = sc_try_alloc (sc_frame_size (image), sizeof *image->stored, error);
  if (image->stored == NULL)
    return false;
  if (job.explainer->box != NULL)
    job.box = job.explainer->box (reference, map, &owned);
  sc_parallel_for ((image->height + BAND_ROWS - 1) / BAND_ROWS, SC_ALL_THREADS, fill_band, &job);
  return true;
}

static void
fill_mask (const ScFrame *frame, const ScMask *mask, ScFrame *image)
{
  for (uint32_t y = 0; y < frame->height; y++)
    for (uint32_t x = 0; x < frame->width; x++)
      sc_frame_row (image, y)[x] =
          sc_frame_row (frame, y)[x] == SC_MASKED ? SC_MASKED : sc_mask_get (mask, x, y);
}

ScFrame *
sc_map_new (const ScResult *result, ScMap map, char **title, GError **error)
{
  static const char *const names[SC_N_MAPS] = { NULL,
                                                NULL,
                                                N_ ("Strong pixels"),
                                                N_ ("Local mean"),
                                                N_ ("Local deviation"),
                                                N_ ("SNR"),
                                                N_ ("Variance over mean"),
                                                N_ ("Threshold"),
                                                N_ ("Response") };
  const char *first_pass = sc_explainer_for (result)->first_pass;

  const bool has_response = sc_explainer_for (result)->responses != NULL;

  if (map == SC_MAP_FIRST_PASS && first_pass == NULL)
    map = SC_MAP_SECOND_PASS;
  if (map >= SC_MAP_MEAN && has_response)
    map = SC_MAP_RESPONSE;
  else if (map == SC_MAP_RESPONSE)
    map = SC_MAP_SNR;

  const bool is_own = map == SC_MAP_RESPONSE || (map == SC_MAP_FIRST_PASS && result->first != NULL)
                      || (map == SC_MAP_SECOND_PASS && result->strong != NULL);
  g_autoptr (ScResult) source = is_own ? sc_result_ref (result) : sc_find_reference (result, error);
  g_autoptr (ScFrame) image =
      source != NULL ? sc_frame_new (result->frame->width, result->frame->height, error) : NULL;
  if (image == NULL || (map >= SC_MAP_MEAN && !fill_figures (source, map, image, error)))
    return NULL;
  if (map < SC_MAP_MEAN)
    fill_mask (source->task.frame, map == SC_MAP_FIRST_PASS ? source->first : source->strong,
               image);
  *title = g_strdup_printf ("%s: %s, %s", _ (map == SC_MAP_FIRST_PASS ? first_pass : names[map]),
                            source->side.algorithm->name,
                            map == SC_MAP_RESPONSE ? _ ("Reference") : source->label);
  return g_steal_pointer (&image);
}
