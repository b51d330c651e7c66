/* What a scan is of: enough to tell whether a file's records can be resumed or joined. */
#pragma once

#include "analysis/prepare/preparation.h"
#include "run/side.h"

/* A plain value; its texts are interned. Frames count from 0. */
typedef struct
{
  const char *file;              /* the name of the dataset's first, for people */
  const char *sides[SC_N_SIDES]; /* with every setting; B's is NULL for one side */
  const char *cell;              /* to index A's spots with: "" for any, and NULL not to index */
  uint32_t dataset_frames;
  uint32_t names_checksum;     /* of the files' names, and where each starts */
  uint32_t reference_frame;    /* the first readable frame… */
  uint32_t reference_checksum; /* …with its geometry, as finders see it */
  uint32_t foreign_checksum;   /* of the size and date of the sides' plugins and files */
  uint32_t frame_pixels;

  uint32_t begin, end;      /* the frames of the whole scan */
  uint32_t step;            /* the frames that are combined for each record */
  uint32_t shard, n_shards; /* its share of them */
} ScScanSpec;

/* For all of the dataset, as one shard. It reads a frame, and refuses shapes that don't fit it. */
bool sc_scan_spec_make (ScDataset *dataset, const ScPreparation *preparation, const ScSide *sides,
                        uint32_t n_sides, ScScanSpec *spec, GError **error);
/* Makes that frame the reference frame, if it can be read. */
bool sc_scan_spec_take_reference (ScScanSpec *spec, ScDataset *dataset,
                                  const ScPreparation *preparation, uint32_t index, GError **error);

/* A group of combined frames has its record at the first. What is left over at the end has none. */
static inline bool
sc_scan_spec_has_record (const ScScanSpec *spec, uint32_t index)
{
  return (index - spec->begin) % spec->step == 0 && index + spec->step <= spec->end;
}

/* Sets @dataset_frames and @names_checksum. */
void sc_scan_spec_count_frames (ScScanSpec *spec, const ScDataset *dataset, uint32_t frames);

/* The shard's frames are [share (shard), share (shard + 1)). */
uint32_t sc_scan_spec_share (const ScScanSpec *spec, uint32_t shard);

/* Why records made by @stored don't hold for the frames of @wanted, translated; or NULL. With the
 * @dataset of @wanted, which may be NULL, that may have grown since. */
const char *sc_scan_spec_other_data (const ScScanSpec *stored, const ScScanSpec *wanted,
                                     const ScDataset *dataset);
/* The same, also for other sides. */
const char *sc_scan_spec_conflict (const ScScanSpec *stored, const ScScanSpec *wanted,
                                   const ScDataset *dataset);
