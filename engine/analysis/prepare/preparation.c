#include "analysis/prepare/preparation.h"

#include "core/parallel.h"
#include "core/system.h"
#include "io/newest.h"
#include "run/image/bin.h"

static const char *const combine_texts[SC_N_COMBINES][2] = { { "sum", N_ ("Sum") },
                                                             { "mean", N_ ("Mean") },
                                                             { "max", N_ ("Maximum") } };

/* While frames are added, @into's pixels only keep its markers. */
typedef struct
{
  ScFrame *into;
  const ScFrame *next;
  double *totals;
  ScCombine combine;
} Adder;

const char *
sc_combine_name (ScCombine combine)
{
  return combine_texts[combine][0];
}

const char *
sc_combine_label (ScCombine combine)
{
  return _ (combine_texts[combine][1]);
}

static void
add_row (uint32_t y, void *data)
{
  const Adder *adder = data;
  const ScFrame *next = adder->next;

  for (size_t i = (size_t) y * next->width; i < (size_t) (y + 1) * next->width; i++)
    {
      const int32_t pixel = next->pixels[i];
      const double value = sc_frame_value (next, i);

      if (pixel == SC_MASKED || (pixel == SC_SATURATED && adder->into->pixels[i] != SC_MASKED))
        adder->into->pixels[i] = pixel;
      adder->totals[i] = next == adder->into                ? value
                         : adder->combine == SC_COMBINE_MAX ? MAX (adder->totals[i], value)
                                                            : adder->totals[i] + value;
    }
}

/* Returns whether the pixels can hold every total. */
static bool
store_totals (const Adder *adder, uint32_t count)
{
  ScFrame *frame = adder->into;
  const double divisor = adder->combine == SC_COMBINE_MEAN ? count : 1;
  bool is_exact = true;

  for (size_t i = 0; i < sc_frame_size (frame); i++)
    if (frame->pixels[i] != SC_MASKED && frame->pixels[i] != SC_SATURATED)
      {
        adder->totals[i] /= divisor;
        frame->pixels[i] = sc_pixel_from_value (adder->totals[i]);
        is_exact &= frame->pixels[i] == adder->totals[i];
      }
  return is_exact;
}

static bool
add_frame (Adder *adder, ScDataset *dataset, uint32_t index, GError **error)
{
  g_autoptr (ScFrame) next = sc_dataset_read (dataset, index, error);

  if (next == NULL)
    return false;
  if (next->width != adder->into->width || next->height != adder->into->height)
    return sc_fail (error, SC_ERROR_ARGUMENT,
                    _ ("%s: frames of different sizes cannot be combined"), next->path);
  adder->next = next;
  adder->into->unwritten = MAX (adder->into->unwritten, next->unwritten);
  sc_parallel_for (next->height, SC_ALL_THREADS, add_row, adder);
  return true;
}

ScFrame *
sc_read_combined (ScDataset *dataset, uint32_t index, uint32_t end,
                  const ScPreparation *preparation, GCancellable *cancellable, GError **error)
{
  g_autoptr (ScFrame) frame = sc_dataset_read (dataset, index, error);
  const uint32_t count = MIN (preparation->frames, MAX (end, index + 1) - index);

  if (frame != NULL && count < preparation->frames)
    sc_header_warn (frame->header, _ ("The dataset ends after %u of the %u frames to combine"),
                    count, preparation->frames);
  if (frame == NULL || count <= 1)
    return g_steal_pointer (&frame);

  g_autofree double *totals = sc_try_alloc (sc_frame_size (frame), sizeof *totals, error);
  Adder adder = { frame, frame, totals, preparation->combine };

  if (totals == NULL)
    return NULL;
  sc_parallel_for (frame->height, SC_ALL_THREADS, add_row, &adder);
  for (uint32_t i = 1; i < count; i++)
    if (g_cancellable_set_error_if_cancelled (cancellable, error)
        || !add_frame (&adder, dataset, index + i, error))
      return NULL;
  g_clear_pointer (&frame->stored, g_free);
  if (!store_totals (&adder, count))
    frame->stored = g_steal_pointer (&totals);
  if (preparation->combine == SC_COMBINE_SUM)
    {
      frame->saturation_value *= count;
      frame->sensor.pedestal *= count;
    }
  frame->is_never_negative = false;
  frame->geometry.rotation.width_deg *= count;
  if (preparation->combine == SC_COMBINE_MEAN)
    sc_header_warn (
        frame->header,
        _ ("Finders round the mean to whole counts; set scale=%u to keep its fractions"), count);
  frame->combined = count;
  frame->combined_by = sc_combine_label (preparation->combine);
  return g_steal_pointer (&frame);
}

void
sc_frame_mask_shapes (ScFrame *frame, const ScShapes *shapes)
{
  if (shapes == NULL)
    return;

  g_autoptr (ScMask) cover = sc_shapes_cover (shapes, frame, NULL);

  sc_frame_apply_mask (frame, cover);
  sc_header_add_mask_source (frame->header, _ ("the user’s mask"));
}

ScFrame *
sc_frame_bin_as_prepared (const ScFrame *frame, const ScPreparation *preparation, GError **error)
{
  if (!sc_preparation_bins (preparation))
    return sc_frame_ref (frame);

  g_autoptr (ScRunner) runner = sc_runner_new (SC_ALL_THREADS);
  ScFrame *binned =
      sc_frame_bin (runner, frame, MAX (preparation->bin_x, 1), MAX (preparation->bin_y, 1), error);

  if (binned != NULL)
    sc_header_warn (
        binned->header,
        _ ("Binned %u × %u: positions are in the detector’s pixels, and sizes in binned ones"),
        binned->bin_x, binned->bin_y);
  if (binned != NULL && frame->stored == NULL && sc_frame_has_negatives (frame))
    sc_header_warn (binned->header, _ ("Binning leaves out this frame’s negative counts"));
  return binned;
}

ScFrame *
sc_read_prepared (ScDataset *dataset, uint32_t index, const ScPreparation *preparation,
                  GError **error)
{
  g_autoptr (ScFrame) frame =
      sc_read_combined (dataset, index, sc_dataset_count (dataset), preparation, NULL, error);

  if (frame == NULL)
    return NULL;
  if (!sc_shapes_check_fit (preparation->shapes, frame, error))
    {
      sc_error_name_file (error, frame->path);
      return NULL;
    }
  sc_frame_mask_shapes (frame, preparation->shapes);

  ScFrame *binned = sc_frame_bin_as_prepared (frame, preparation, error);

  if (binned == NULL)
    sc_error_name_file (error, frame->path);
  return binned;
}

ScFrame *
sc_read_finished (ScDataset *dataset, uint32_t index, const ScPreparation *preparation,
                  GError **error)
{
  g_autoptr (ScFrame) frame = sc_read_prepared (dataset, index, preparation, error);

  return frame != NULL && sc_dataset_check_complete (dataset, frame, error)
             ? g_steal_pointer (&frame)
             : NULL;
}

bool
sc_locate_prepared (ScDataset *dataset, uint32_t index, const ScPreparation *preparation,
                    ScPacked *packed)
{
  if (preparation->frames > 1 || sc_preparation_bins (preparation)
      || !sc_dataset_locate (dataset, index, packed) || packed->frame->sensor.pedestal != 0
      || !sc_shapes_check_fit (preparation->shapes, packed->frame, NULL))
    return false;
  if (preparation->shapes != NULL)
    {
      g_autoptr (ScMask) of_file = packed->masked;

      packed->masked = sc_shapes_cover (preparation->shapes, packed->frame, of_file);
    }
  return true;
}

bool
sc_preparation_equal (const ScPreparation *a, const ScPreparation *b)
{
  return MAX (a->frames, 1) == MAX (b->frames, 1) && (a->combine == b->combine || a->frames <= 1)
         && a->shapes == b->shapes && MAX (a->bin_x, 1) == MAX (b->bin_x, 1)
         && MAX (a->bin_y, 1) == MAX (b->bin_y, 1);
}
