/* The frames of an HDF5 file, put together from pieces of datasets that may lie in other files. */
#pragma once

#include "io/hdf5/mapping.h"

/* The k'th frame of @to is the k'th of @from. */
typedef struct
{
  char *file; /* as sc_h5_open_linked_file() takes it */
  char *path;
  bool numbered; /* each block of @to has a source of its own, whose number replaces %b in the names
                  */
  ScH5Series to, from;
  uint64_t to_channel, from_channel, channels;
  ScH5Window window;        /* only its rectangle is set */
  bool whole;               /* the source's planes must be exactly that size */
  uint64_t expected_frames; /* the source must have this many, unless it is 0 */
} ScH5Piece;

typedef struct
{
  ScHid origin; /* what the pieces' names are relative to */
  uint64_t frames, channels, width, height;
  bool floats;
  bool has_detector_codec; /* 16 bits in bitshuffle, as a detector's own stream has */
  GArray *pieces;
  const char *path; /* interned: the one dataset that it stands for, or NULL for a series */
  hid_t named_in; /* borrowed: the file of that path, if HDF5 could read it in the pieces' place */
  bool met_harmful_source; /* one that crashes HDF5, which then must not be left to find it */
  uint32_t pieces_a_frame; /* the most so far */
  GHashTable *open_arrays; /* by file and path */
} ScH5Stack;

/* How values mark bad pixels depends on the type that they are stored in. */
typedef ScMarkers (*ScH5MarkerFunc) (ScSampleType stored, void *data);

/* Shaped @like that array, and without pieces. */
ScH5Stack *sc_h5_stack_new (hid_t origin, const ScH5Array *like, GError **error);
/* Adds all of a dataset, as the frames from @first on. Their count may be @assumed. */
void sc_h5_stack_add_whole (ScH5Stack *stack, const char *path, uint64_t first, uint64_t frames,
                            bool assumed);

/* One dataset, virtual or not. @file must outlast the stack. */
ScH5Stack *sc_h5_stack_from_dataset (hid_t file, const char *path, GError **error);

/* Several of one shape, one after another. */
ScH5Stack *sc_h5_stack_from_datasets (hid_t file, GStrv paths, GError **error);

/* DECTRIS's data_000001, data_000002, … in @group. Frames of a missing file keep their numbers;
 * @announced, the total that the master file expects or NAN, helps to count them. */
ScH5Stack *sc_h5_stack_from_series (hid_t file, const char *group, double announced,
                                    GError **error);

/* Whether a link's name is such as data_000001. */
bool sc_h5_is_series_name (const char *name);

void sc_h5_stack_free (ScH5Stack *stack);

/* Pixels that no piece covers are masked. Call it without the lock. */
ScFrame *sc_h5_stack_read (ScH5Stack *stack, uint64_t frame, uint64_t channel,
                           ScH5MarkerFunc markers, void *data, GError **error);

/* The path of the dataset that the file has a frame in, interned; and its index there. */
const char *sc_h5_stack_array_of (const ScH5Stack *stack, uint64_t frame, uint32_t *index);

/* sc_h5_array_locate() for a frame, which also sets the markers. */
bool sc_h5_stack_locate (ScH5Stack *stack, uint64_t frame, uint64_t channel, ScH5MarkerFunc markers,
                         void *data, ScPacked *packed);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ScH5Stack, sc_h5_stack_free)
