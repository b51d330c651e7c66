/* Small files of the other formats. All hold pattern() frames of 50 × 30. */
#pragma once

#include "support/hdf5-files.h"

void append_pattern (GString *to, int index, int bytes, bool is_float, bool big_endian);

/* @extra is more header lines. */
GString *make_smv (const char *extra, bool big_endian);
GString *make_edf (int frames, const char *type, int bytes, const char *extra);
GString *make_mrc (int frames, int mode, int bytes, bool big_endian);

/* @mode is libtiff's, such as "wb" or "w8". A @tile of 0 makes strips. */
GString *make_tiff (int pages, int bits, int sample_format, int compression, int tile,
                    const char *mode, const char *description);

/* A full imgCIF with no detector header: 0.1 mm pixels, 200 mm away, the beam at (20, 10), and
 * then swung by @two_theta degrees. */
GString *make_imgcif (double two_theta);

#define PONI_TEXT                                                                                  \
  "poni_version: 2.1\nDetector: Detector\nDetector_config: {\"pixel1\": 0.0001, \"pixel2\": "      \
  "0.0002, \"orientation\": 3}\n"                                                                  \
  "Distance: 0.05\nPoni1: 0.001\nPoni2: 0.004\nRot1: 0.1\nRot2: -0.2\nRot3: 0.3\nWavelength: "     \
  "1e-10\n"
