/* CBF's packed compression: runs of differences from the mean of earlier neighbours. */
#pragma once

#include "io/cbf/binary.h"

/* Decodes all of @binary's pixels. Narrower signed ones are widened with their sign. False if the
 * bytes end early. */
bool sc_cbf_unpack (const ScCbfBinary *binary, const uint8_t *bytes, int32_t *pixels);
