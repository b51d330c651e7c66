#include "io/hdf5/frame-file.h"

#include "io/hdf5/writer.h"
#include "io/output.h"

#define DETECTOR "/entry/instrument/detector/"

static bool
put_pixels (hid_t file, const ScFrame *frame)
{
  const hsize_t dims[] = { 1, frame->height, frame->width };
  const hid_t type = frame->stored != NULL ? H5T_NATIVE_DOUBLE : H5T_NATIVE_INT32;
  g_autofree double *values = frame->stored != NULL ? g_new (double, sc_frame_size (frame)) : NULL;
  g_auto (ScHid) space = H5Screate_simple (3, dims, NULL);
  g_auto (ScHid) layout = H5Pcreate (H5P_DATASET_CREATE);

  for (size_t i = 0; values != NULL && i < sc_frame_size (frame); i++)
    values[i] = frame->pixels[i] == SC_MASKED      ? NAN
                : frame->pixels[i] == SC_SATURATED ? frame->saturation_value + 1
                                                   : frame->stored[i];
  H5Pset_chunk (layout, 3, dims);
  H5Pset_deflate (layout, 1);

  g_auto (ScHid) dataset = sc_h5_create_dataset (file, "/entry/data/data", type, space, layout);
  return H5Dwrite (dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT,
                   values != NULL ? (const void *) values : frame->pixels)
         >= 0;
}

static GBytes *
encode (const ScFrame *frame, GError **error)
{
  SC_H5_LOCKED;
  const ScSensor *sensor = &frame->sensor;
  g_auto (ScHid) file = sc_h5_create ();

  return sc_h5_finish (
      file,
      put_pixels (file, frame) && sc_h5_put_geometry (file, &frame->geometry)
          && sc_h5_put_number (file, DETECTOR "saturation_value", frame->saturation_value)
          && sc_h5_put_number (file, DETECTOR "underload_value", SC_MASKED + 1.0)
          && sc_h5_put_number (file, DETECTOR "sensor_thickness",
                               sensor->thickness_mm > 0 ? sensor->thickness_mm / 1e3 : NAN)
          && (sensor->material == NULL
              || sc_h5_put_text (file, DETECTOR "sensor_material", sensor->material))
          && (sensor->kind != SC_SENSOR_PIXEL_ARRAY
              || sc_h5_put_text (file, "/entry/definition", "NXmx")),
      error);
}

bool
sc_frame_save (const ScFrame *frame, const char *path, GError **error)
{
  g_autoptr (GBytes) content = encode (frame, error);

  return content != NULL && sc_save (path, SC_FILE_FRAMES, content, error);
}
