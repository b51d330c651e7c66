/* Files as particular detectors and programs write them. All hold pattern() frames of 50 × 30. */
#pragma once

#include "support/image-files.h"

/* Its first three pixels are 3 (an underflow), 364 and 70064; the baseline is 64. */
GString *make_bruker (void);
/* 0.1 mm pixels, 90 mm away, at 0.98 Å, with a pedestal of 10 and the beam at @beam_x, 15000. */
GString *make_marccd (int beam_x);
/* Its first pixel is 65535. */
GString *make_dectris_tiff (void);
/* 200 kV, binned twice, from a Ceta. */
GString *make_fei (void);
GString *make_npy (void);
GString *make_packed_cbf (void);

/* 0.1 mm pixels, 40 mm away, the beam at (20, 10), and swung by 20°. */
#define DTREK_TEXT                                                                                 \
  "DETECTOR_NAMES=C_;\nSOURCE_WAVELENGTH=1 1.5;\nC_DETECTOR_VECTORS=1 0 0 0 1 0;\n"                \
  "C_GONIO_UNITS=deg mm;\nC_GONIO_VALUES=20 40;\nC_GONIO_VECTORS=1 0 0 0 0 -1;\n"                  \
  "C_SPATIAL_DISTORTION_INFO=20 10 0.1 0.1;\nROTATION=5 6 0.5;\n"

/* Two panels of 25 × 30, side by side in the frame. The second is turned by a quarter. */
#define GEOM_TEXT                                                                                  \
  "res = 10000 ; a metre\nclen = 100 mm\nwavelength = 1 A\nmin_ss = 0\nmax_ss = 29\n"              \
  "a/min_fs = 0\na/max_fs = 24\na/fs = -x\na/ss = -y\na/corner_x = 30\na/corner_y = 15\n"          \
  "b/min_fs = 25\nb/max_fs = 49\nb/fs = y\nb/ss = -1.0x\nb/corner_x = -5\nb/corner_y = -10\n"      \
  "bad1/min_fs = 24\nbad1/max_fs = 25\nbad1/min_ss = 0\nbad1/max_ss = 2\nbad1/panel = b\n"

/* The same, with a gain of 2. */
#define EXPT_PANEL(offset, origin, fast, slow)                                                     \
  "{\"raw_image_offset\": [" offset "], \"origin\": [" origin "], \"fast_axis\": [" fast "], "     \
  "\"slow_axis\": [" slow "], \"image_size\": [25, 30], \"pixel_size\": [0.1, 0.1], \"gain\": 2, " \
  "\"trusted_range\": [0, 9999], \"mask\": [[0, 0, 1, 3]]}"
#define EXPT_TEXT                                                                                  \
  "{\"__id__\": \"ExperimentList\", \"experiment\": [{\"detector\": 0, \"beam\": 0, "              \
  "\"imageset\": 0}], "                                                                            \
  "\"imageset\": [{\"images\": [\"/elsewhere/panels.img\"]}], \"beam\": [{\"wavelength\": 1}], "   \
  "\"detector\": [{\"panels\": [" EXPT_PANEL (                                                     \
      "0, 0", "-3, 1.5, -100", "1, 0, 0",                                                          \
      "0, -1, 0") ", " EXPT_PANEL ("25, 0", "0.5, -1, -100", "0, 1, 0", "1, 0, 0") "]}]}"
