/* A virtual dataset's mappings as plain data, from HDF5 or straight from the file. These need the
 * lock held. */
#pragma once

#include "io/hdf5/array.h"

/* @count blocks of @block consecutive numbers, @stride apart. */
typedef struct
{
  uint64_t start, stride, count, block;
} ScH5Series;

typedef struct
{
  enum
  {
    SC_H5_SELECTS_OTHER,
    SC_H5_SELECTS_ALL,
    SC_H5_SELECTS_REGULAR, /* only then is the rest set */
  } kind;
  int32_t rank;
  ScH5Series along[SC_H5_MAX_RANK];
} ScH5Selection;

typedef struct
{
  char *file, *path; /* in which %b stands for a block's number */
  ScH5Selection from, to;
} ScH5Mapping;

/* An empty array of ScH5Mapping. */
GArray *sc_h5_mappings_new (void);

/* Those of a virtual dataset that HDF5 has opened. */
GArray *sc_h5_mappings_of (hid_t dataset);

/* HDF5 1.10 cannot open a virtual dataset that 1.12 or later wrote in its own format, as DECTRIS's
 * detectors do, though it reads the data files. This reads the one at @path itself: it sets the
 * rank and sizes of @shape, and @origin to what the mappings' names are relative to. NULL if that
 * is not what @path holds. */
GArray *sc_h5_mappings_of_newer (hid_t from, const char *path, ScH5Array *shape, ScHid *origin);
