/* Writes HDF5 files for the reader. Paths are from the file's root; groups are made as needed. */
#pragma once

#include "io/hdf5/chunk.h"
#include "io/hdf5/library.h"
#include "support/files.h"

ScHid h5_create (const char *name);
void h5_group (hid_t file, const char *path, const char *nx_class);
void h5_number (hid_t file, const char *path, double value, const char *units);
void h5_text (hid_t file, const char *path, const char *text);
void h5_attribute (hid_t file, const char *path, const char *name, const char *text);
void h5_numbers_attribute (hid_t file, const char *path, const char *name, const double *numbers,
                           hsize_t count);
void h5_link (hid_t file, const char *path, const char *other_file, const char *target);

/* A dataset of @values, converted to @type. @creation may be H5P_DEFAULT, and @values NULL. */
void h5_array (hid_t file, const char *path, hid_t type, int rank, const hsize_t *dims,
               hid_t creation, const double *values);

/* The pixel that test frames have at (@x, @y); it fits any type. */
int pattern (int frame, int x, int y);
double *pattern_frames (int first, int count, int width, int height);
void assert_pattern (const ScFrame *frame, int index, int width, int height);

/* Frames as a DECTRIS detector writes them: one chunk each, compressed here and not by HDF5. */
void h5_compressed (hid_t file, const char *path, hid_t type, const hsize_t dims[3], ScCodec codec,
                    const double *values);

GString *encode_chunk (ScCodec codec, const uint8_t *bytes, size_t size, size_t element_bytes,
                       size_t block_bytes);

/* "@prefix_master.h5" with @files data files of @per_file pattern frames, 50 × 30, in uint16. */
const char *write_dectris (const char *prefix, int files, int per_file);

/* Opens a scratch file to change it. */
ScHid h5_edit (const char *path);
