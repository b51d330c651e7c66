#include "io/hdf5/values.h"

#include "core/number.h"

#include <math.h>

/* A rotation angle may be given for every frame of a long run. */
#define MAX_NUMBERS 1000000
#define MAX_STRINGS 64
#define MAX_STRING_BYTES 65536
#define MAX_DESCRIBED 6

/* A dataset or an attribute. */
typedef struct
{
  ScHid id, type;
  hssize_t count;
} Value;

static void
value_clear (Value *value)
{
  sc_h5_close (value->type);
  sc_h5_close (value->id);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Value, value_clear)

/* Metadata that live in other files by way of a virtual or external layout are not followed. */
static bool
is_self_contained (hid_t dataset)
{
  g_auto (ScHid) creation = H5Dget_create_plist (dataset);

  return creation >= 0 && H5Pget_layout (creation) != H5D_VIRTUAL
         && H5Pget_external_count (creation) == 0;
}

static Value
value_open (hid_t from, const char *path)
{
  const char *at = strrchr (path, '@');
  g_autofree char *object_path =
      at != NULL ? g_strndup (path, (size_t) (at - path)) : g_strdup (path);
  g_auto (ScHid) object = sc_h5_open (from, object_path, NULL);
  Value value = { H5I_INVALID_HID, H5I_INVALID_HID, 0 };

  if (object >= 0 && at != NULL)
    value.id = H5Aopen (object, at + 1, H5P_DEFAULT);
  else if (H5Iget_type (object) == H5I_DATASET && is_self_contained (object))
    value.id = sc_h5_steal (&object);
  if (value.id >= 0)
    {
      g_auto (ScHid) space = at != NULL ? H5Aget_space (value.id) : H5Dget_space (value.id);

      value.type = at != NULL ? H5Aget_type (value.id) : H5Dget_type (value.id);
      value.count = H5Sget_simple_extent_npoints (space);
    }
  return value;
}

static bool
value_read (const Value *value, hid_t type, void *to)
{
  return (H5Iget_type (value->id) == H5I_ATTR
              ? H5Aread (value->id, type, to)
              : H5Dread (value->id, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, to))
         >= 0;
}

bool
sc_h5_is_number_type (hid_t type)
{
  const H5T_class_t kind = H5Tget_class (type);
  const size_t bytes = H5Tget_size (type);

  /* HDF5 converts a type whose bits don't fit its size by running off the buffer. */
  return (kind == H5T_INTEGER || kind == H5T_FLOAT) && bytes >= 1 && bytes <= 16
         && H5Tget_precision (type) > 0
         && H5Tget_precision (type) + (size_t) H5Tget_offset (type) <= 8 * bytes;
}

static double
shortest_decimal (double value)
{
  for (int32_t digits = 6; digits < 9; digits++)
    if ((float) sc_round_to_digits (value, digits) == (float) value)
      return sc_round_to_digits (value, digits);
  return value;
}

bool
sc_h5_numbers (hid_t from, const char *path, double *numbers, uint32_t count)
{
  g_auto (Value) value = value_open (from, path);

  if (value.count < count || value.count > MAX_NUMBERS || !sc_h5_is_number_type (value.type))
    return false;

  g_autofree double *all = g_new0 (double, (size_t) value.count);
  const bool single =
      H5Tget_class (value.type) == H5T_FLOAT && H5Tget_size (value.type) == sizeof (float);
  if (!value_read (&value, H5T_NATIVE_DOUBLE, all))
    return false;
  for (uint32_t i = 0; i < count; i++)
    numbers[i] = single ? shortest_decimal (all[i]) : all[i];
  return true;
}

double
sc_h5_number (hid_t from, const char *path)
{
  double number = NAN;

  return sc_h5_numbers (from, path, &number, 1) ? number : NAN;
}

double
sc_h5_number_at (hid_t from, const char *path, ScH5Moment *moment)
{
  g_auto (Value) value = value_open (from, path);

  if (moment->frames < 2 || (uint64_t) value.count != moment->frames || value.count > MAX_NUMBERS
      || !sc_h5_is_number_type (value.type))
    return sc_h5_number (from, path);

  g_autofree double *all = g_new0 (double, moment->frames);
  if (!value_read (&value, H5T_NATIVE_DOUBLE, all))
    return NAN;
  for (size_t i = 1; i < moment->frames; i++)
    moment->varies = moment->varies || all[i] != all[0];
  return H5Tget_size (value.type) == sizeof (float) ? shortest_decimal (all[moment->frame])
                                                    : all[moment->frame];
}

GStrv
sc_h5_strings (hid_t from, const char *path)
{
  g_auto (Value) value = value_open (from, path);

  if (value.count < 1 || value.count > MAX_STRINGS || H5Tget_class (value.type) != H5T_STRING
      || H5Tget_size (value.type) > MAX_STRING_BYTES)
    return g_new0 (char *, 1);

  const size_t size = H5Tget_size (value.type);
  const bool variable = H5Tis_variable_str (value.type) > 0;
  g_autofree void *bytes = g_malloc0_n ((size_t) value.count, MAX (size, 2 * sizeof (char *)));
  GStrv strings = g_new0 (char *, (size_t) value.count + 1);
  const size_t count = value_read (&value, value.type, bytes) ? (size_t) value.count : 0;

  for (size_t i = 0; i < count; i++)
    {
      char *held = variable ? ((char **) bytes)[i] : NULL;

      strings[i] = g_strstrip (variable ? g_strdup (held != NULL ? held : "")
                                        : g_strndup ((char *) bytes + i * size, size));
      H5free_memory (held);
    }
  return strings;
}

char *
sc_h5_string (hid_t from, const char *path)
{
  g_auto (GStrv) strings = sc_h5_strings (from, path);

  return g_strdup (strings[0]);
}

bool
sc_h5_string_is (hid_t from, const char *path, const char *text)
{
  g_autofree char *string = sc_h5_string (from, path);

  return g_strcmp0 (string, text) == 0;
}

char *
sc_h5_units (hid_t from, const char *path)
{
  g_autofree char *attribute = g_strconcat (path, "@units", NULL);

  return sc_h5_string (from, attribute);
}

char *
sc_h5_describe (hid_t dataset)
{
  g_auto (GStrv) strings = sc_h5_strings (dataset, ".");
  hsize_t dims[H5S_MAX_RANK];
  const int32_t rank = sc_h5_shape (dataset, dims);
  double numbers[MAX_DESCRIBED] = { 0 };
  double count = 1;

  if (strings[0] != NULL)
    return g_strjoinv (", ", strings);

  GString *text = g_string_new (NULL);
  for (int32_t i = 0; i < rank; i++)
    count *= (double) dims[i];
  if (count >= 1 && count <= MAX_DESCRIBED
      && sc_h5_numbers (dataset, ".", numbers, (uint32_t) count))
    {
      g_autofree char *units = sc_h5_units (dataset, ".");

      for (uint32_t i = 0; i < (uint32_t) count; i++)
        g_string_append_printf (text, "%s%s", i > 0 ? ", " : "", sc_format_exact (numbers[i]).text);
      if (units != NULL)
        g_string_append_printf (text, " %s", units);
    }
  else
    for (int32_t i = 0; i < rank; i++)
      g_string_append_printf (text, "%s%.0f%s", i > 0 ? " × " : "[", (double) dims[i],
                              i + 1 == rank ? "]" : "");
  return g_string_free (text, FALSE);
}
