/* Frames as a volume, with z the frame. */
#pragma once

#include "analysis/prepare/preparation.h"
#include "core/volume.h"

typedef struct
{
  ScDataset *dataset;
  ScPreparation preparation;
  uint32_t begin, end;
  ScRegion crop; /* in the prepared frames' pixels; it is cut to fit, and all zeros is no crop */

  uint32_t factors[3]; /* that it was binned by, to fit */
} ScStack;

/* The frames as they are, whole if all are. It refuses to take more than @most_bytes. */
ScVolume *sc_stack_read (const ScStack *stack, size_t most_bytes, GError **error);

/* As floats, with a saturated pixel at the saturation value. Blocks are averaged until it has at
 * most
 * @most_voxels with @padding on every side. A negative count is only valid in an MRC volume. */
ScVolume *sc_stack_read_to_fit (ScStack *stack, size_t most_voxels, uint32_t padding,
                                GCancellable *cancellable, GError **error);
/* That it was binned, or NULL. */
char *sc_stack_notice (const ScStack *stack);

/* Half of the machine's memory, and at most 4 GiB. */
size_t sc_usual_stack_bytes (void);
