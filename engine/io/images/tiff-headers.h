/* The binary headers that detectors keep inside a TIFF, of which libtiff knows nothing. */
#pragma once

#include "io/format.h"

#define SC_DECTRIS_TIFF_TAG 51192

/* MarCCD's and Rayonix's, if the file has one that fits a page of that size. */
bool sc_read_marccd_header (ScInput *input, bool big_endian, uint32_t width, uint32_t height,
                            uint32_t pixel_bytes, ScMetadata *metadata);

/* DECTRIS's private directory, if the classic TIFF directory at @offset points to one. */
bool sc_read_dectris_directory (ScInput *input, bool big_endian, uint64_t offset,
                                ScMetadata *metadata);
