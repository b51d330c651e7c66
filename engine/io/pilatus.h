/* The "# Key value" header that PILATUS and EIGER detectors put in CBF and TIFF files. */
#pragma once

#include "core/frame.h"

typedef struct
{
  ScGeometry geometry;
  double count_cutoff; /* or NAN */
} ScPilatusHeader;

ScPilatusHeader sc_pilatus_parse (const char *text);
