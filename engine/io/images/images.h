/* Formats that are one file each. */
#pragma once

#include "io/format.h"

extern const ScFormat sc_smv_format, sc_edf_format, sc_mrc_format, sc_tiff_format, sc_bruker_format,
    sc_npy_format;

/* For masks only. */
extern const ScFormat sc_png_format, sc_fit2d_format;
