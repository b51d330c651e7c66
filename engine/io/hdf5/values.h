/* Small values in datasets and attributes. All need the lock held, and all take a missing or
 * unreadable value as absent.
 *
 * @path is a dataset relative to @from, "@NAME" for an attribute of @from, or "PATH@NAME". */
#pragma once

#include "io/hdf5/library.h"

/* Reads the first @count numbers; false if there are fewer. Float32 values become the short
 * decimals that they stand for. */
bool sc_h5_numbers (hid_t from, const char *path, double *numbers, uint32_t count);

/* A scalar or an array's first element, or NAN. */
double sc_h5_number (hid_t from, const char *path);

/* Which frame's values to read. @varies is set once one was seen to differ between frames. */
typedef struct
{
  uint64_t frame, frames;
  bool varies;
} ScH5Moment;

/* The same, but of an array with an element for each frame, that frame's. */
double sc_h5_number_at (hid_t from, const char *path, ScH5Moment *moment);

/* Empty if there are none. */
GStrv sc_h5_strings (hid_t from, const char *path);

/* The first of them, or NULL. */
char *sc_h5_string (hid_t from, const char *path);

bool sc_h5_string_is (hid_t from, const char *path, const char *text);

/* The "units" attribute of the dataset at @path, or NULL. */
char *sc_h5_units (hid_t from, const char *path);

/* A dataset's value and unit for people, or its shape if it is large. */
char *sc_h5_describe (hid_t dataset);

/* Whether a datatype is a sound integer or floating-point type. */
bool sc_h5_is_number_type (hid_t type);
