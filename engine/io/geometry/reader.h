/* Reads frames as a geometry file describes them: CrystFEL's .geom, or DIALS's .expt. */
#pragma once

#include "io/format.h"

/* @format->open(), by way of @options->geometry. */
ScReader *sc_open_with_geometry (const ScFormat *format, ScInput *input,
                                 const ScOpenOptions *options, GError **error);

/* Whether the file is one of those, and can be understood. An error names it. */
bool sc_geometry_file_check (const char *path, GError **error);

/* Masks values of a block that are below @lowest, and saturates those above @highest. */
void sc_frame_limit_block (ScFrame *frame, ScRegion block, double lowest, double highest);
void sc_frame_mask_block (ScFrame *frame, ScRegion block);
