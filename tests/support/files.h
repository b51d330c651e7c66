/* Writes input files for the readers, from the formats' definitions. */
#pragma once

#include "support/support.h"

/* Returns the path, in the scratch folder. A name ending in .gz or .bz2 is compressed. */
const char *write_file (const char *name, const void *bytes, size_t size);
const char *write_string (const char *name, const GString *content);
GString *read_string (const char *path);
const char *read_text (const char *path);

/* Replaces the first @old, also in binary content. */
void patch (GString *content, const char *old, const char *new);

void append_integer (GString *to, uint64_t value, int bytes, bool big_endian);

/* A miniCBF. Masked pixels become −1. @header is the detector's "# Key value" lines. */
GString *make_cbf (const ScFrame *frame, const char *header);
const char *write_cbf (const char *name, const ScFrame *frame, const char *header);

/* 64 × 48 pixels with @spots spots, of at most 20, each of two pixels of 100 counts. */
ScFrame *frame_with_spots (int spots);
/* "@prefix_0001.cbf" and so on, where frame i has spots_in (i) spots. Returns their template. */
const char *write_spotted_series (const char *prefix, int count);
/* The same names, at most 9,999, all for one file of @frame. */
const char *write_repeated_series (const char *prefix, const ScFrame *frame, int count);

static inline int
spots_in (int index)
{
  return index % 5 == 3 ? 12 + index % 4 : index % 3;
}

#define PILATUS_HEADER                                                                             \
  "# Detector: PILATUS 100K\n# Pixel_size 172e-6 m x 172e-6 m\n# Count_cutoff 1000000 counts\n"    \
  "# Wavelength 0.9795 A\n# Detector_distance 0.25 m\n# Beam_xy (30.50, 20.25) pixels\n"
