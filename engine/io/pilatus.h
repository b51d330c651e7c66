/* The "# Key value" header that PILATUS and EIGER detectors put in CBF and TIFF files. */
#pragma once

#include "io/format.h"
#include "io/samples.h"

/* Sets the geometry and the saturation value, and adds the header's entries. */
void sc_pilatus_parse (const char *text, ScMetadata *metadata);

/* Negative values are gaps and bad pixels. So is 65535 in 16-bit EIGER data, also once they have
 * been widened. */
ScMarkers sc_pilatus_markers (const ScMetadata *metadata, ScSampleType type, double saturation);

/* Gives a frame of the PILATUS 12M its panels, and leaves any other as it is. */
void sc_pilatus_place_barrel (ScFrame *frame);
