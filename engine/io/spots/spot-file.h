/* Spot lists that other programs, or Spotcheck, have saved. */
#pragma once

#include "core/spots.h"
#include "io/spots/chunks.h"

#include <sys/stat.h>

/* As the file has it. Absent values are NAN. */
typedef struct
{
  double x, y, intensity, pixels;
  double entry;   /* its frame, row or chunk, from 0 */
  double z;       /* where a list of a sweep has it; else 0 */
  uint32_t panel; /* from 1, if the position is within a panel; else 0 */
} ScListedSpot;

/* Immutable once it is loaded. */
typedef struct
{
  GArray *spots; /* by their entries, and otherwise in the file's order; those without one last */
  double origin; /* of the first pixel's centre, on both axes */
  const char *format;
  bool is_own;                /* Spotcheck saved it */
  bool is_joined;             /* across the frames of a sweep */
  bool counts_by_file_number; /* an entry is the number in a frame's file name, less 1 */
  uint32_t n_entries;         /* 0 where only the spots tell */
  ScChunks *chunks;           /* of a stream; else NULL */
  struct stat status;         /* of the file, when it was read */
  uint32_t users;
} ScSpotFile;

/* Fails with SC_ERROR_UNSUPPORTED, and nothing else does, for an image or a file of no known kind.
 * Errors leave naming the file to the caller. All who load one file at a time share it, for as long
 * as it stays the same. */
ScSpotFile *sc_spot_file_load (const char *path, GError **error);
void sc_spot_file_free (ScSpotFile *file);

/* The places in @file's spots, from the first to past the last, of those of @entry, and of those
 * without one. For NAN the first range is all. */
void sc_spot_file_ranges (const ScSpotFile *file, double entry, uint32_t ranges[2][2]);

/* The entry that belongs to @frame; NAN for all spots. */
bool sc_spot_file_entry (const ScSpotFile *file, const ScFrame *frame, double *entry,
                         GError **error);

/* A spot of the list on @frame, given where the list has the first pixel's centre. */
bool sc_listed_spot_place (const ScListedSpot *listed, double origin, const ScFrame *frame,
                           ScSpot *spot, GError **error);

/* The readers. Each fills in @file. */
bool sc_spots_from_csv (const char *text, ScSpotFile *file, GError **error);
bool sc_spots_from_json (const char *text, ScSpotFile *file, GError **error);
bool sc_spots_from_xds (const char *text, ScSpotFile *file, GError **error);
bool sc_spots_from_stream (const char *text, const char *path, ScSpotFile *file, GError **error);
bool sc_spots_from_msgpack (const uint8_t *bytes, size_t size, ScSpotFile *file, GError **error);
bool sc_spots_from_hdf5 (const char *path, ScSpotFile *file, GError **error);

/* For both forms of a DIALS table, once each spot's entry holds its z. Stills all have the same z,
 * and @ids, which may be NULL, tell their frames apart. */
void sc_spots_settle_dials (ScSpotFile *file, const double *ids);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ScSpotFile, sc_spot_file_free)
