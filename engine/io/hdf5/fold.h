/* Some detectors store a frame as a plane for each module. Such a dataset is folded, so that each
 * frame has its modules one below another. */
#pragma once

#include "io/hdf5/stack.h"
#include "io/options.h"

uint64_t sc_h5_fold_frames (const ScH5Stack *stack, ScModuleAxis modules);
uint64_t sc_h5_fold_height (const ScH5Stack *stack, ScModuleAxis modules);

/* sc_h5_stack_read() of a folded frame. Where there are modules there are no channels. */
ScFrame *sc_h5_fold_read (ScH5Stack *stack, ScModuleAxis modules, uint64_t frame, uint64_t channel,
                          ScH5MarkerFunc markers, void *data, GError **error);

/* A dataset of flags, with one plane for all frames or one for each. */
typedef struct
{
  char *path;
  uint64_t good_bits, bad_bits; /* a pixel is masked if it lacks one of those or has one of these */
  ScH5Stack *stack;
  ScModuleAxis modules;
  ScMask *bits; /* the last that were loaded */
  uint32_t index;
} ScH5Flags;

/* Opens @flags->path, if it can be folded into frames of that size. It needs the lock held. */
bool sc_h5_flags_open (ScH5Flags *flags, hid_t file, uint64_t width, uint64_t height,
                       GError **error);
/* Brings @flags->bits up to date. Call it without the lock. */
bool sc_h5_flags_load (ScH5Flags *flags, uint32_t index, GError **error);
void sc_h5_flags_clear (ScH5Flags *flags);
