/* What is done to frames between reading and finding: several become one, and that is masked and
 * then binned. */
#pragma once

#include "analysis/prepare/shapes.h"
#include "io/dataset.h"

#include <gio/gio.h>

#define SC_MAX_COMBINED 10000U

typedef enum
{
  SC_COMBINE_SUM,
  SC_COMBINE_MEAN,
  SC_COMBINE_MAX,
  SC_N_COMBINES,
} ScCombine;

/* Zeroed, it does nothing. Whoever keeps one holds a reference to its shapes. */
typedef struct
{
  ScCombine combine;
  uint32_t frames; /* 0 and 1 both leave a frame alone */
  ScShapes *shapes;
  uint32_t bin_x, bin_y; /* likewise */
} ScPreparation;

static inline bool
sc_preparation_bins (const ScPreparation *preparation)
{
  return preparation->bin_x > 1 || preparation->bin_y > 1;
}

/* "sum", "mean" or "max", and the same for people. */
const char *sc_combine_name (ScCombine combine);
const char *sc_combine_label (ScCombine combine);

/* Combines the frames from @index on, but none from @end on. A pixel is masked if it is in any of
 * them, and otherwise saturated if it is in any. The result is not yet shared, and not masked by
 * shapes. */
ScFrame *sc_read_combined (ScDataset *dataset, uint32_t index, uint32_t end,
                           const ScPreparation *preparation, GCancellable *cancellable,
                           GError **error);

/* Masks a frame that is not yet shared, as far as @shapes fit it. */
void sc_frame_mask_shapes (ScFrame *frame, const ScShapes *shapes);

/* A binned copy, or another reference if the preparation doesn't bin. */
ScFrame *sc_frame_bin_as_prepared (const ScFrame *frame, const ScPreparation *preparation,
                                   GError **error);
/* Every step. It refuses shapes that don't fit. An error names the file. */
ScFrame *sc_read_prepared (ScDataset *dataset, uint32_t index, const ScPreparation *preparation,
                           GError **error);
/* The same, also refusing a frame that is only partly written. */
ScFrame *sc_read_finished (ScDataset *dataset, uint32_t index, const ScPreparation *preparation,
                           GError **error);
/* sc_dataset_locate(), with the shapes added to the file's mask. */
bool sc_locate_prepared (ScDataset *dataset, uint32_t index, const ScPreparation *preparation,
                         ScPacked *packed);
bool sc_preparation_equal (const ScPreparation *a, const ScPreparation *b);
