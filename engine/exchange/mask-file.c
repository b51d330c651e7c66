#include "exchange/mask-file.h"

#include "core/names.h"
#include "exchange/phil-update.h"
#include "exchange/volume-file.h"
#include "exchange/workspace.h"
#include "io/dataset.h"
#include "io/document.h"
#include "io/format.h"
#include "run/image/bin.h"
#include "run/result.h"

void
sc_json_mask (ScJson *json, const ScShapes *shapes)
{
  sc_json_number (json, "width", shapes != NULL ? (double) sc_shapes_width (shapes) : NAN);
  sc_json_number (json, "height", shapes != NULL ? (double) sc_shapes_height (shapes) : NAN);
  sc_json_begin_array (json, "shapes");
  for (uint32_t i = 0; i < sc_shapes_count (shapes); i++)
    {
      const ScShape shape = sc_shapes_get (shapes, i);

      sc_json_begin_object (json, NULL);
      sc_json_numbers (json, sc_shape_name (shape.kind), shape.numbers, shape.count);
      sc_json_end (json);
    }
  sc_json_end (json);
}

static void
print_json (FILE *file, const void *export)
{
  const ScShapes *shapes = ((const ScMaskExport *) export)->shapes;
  ScJson json = { .file = file };

  sc_document_begin (&json, SC_MASK_FORMAT, SC_MASK_VERSION);
  sc_json_mask (&json, shapes);
  sc_json_end (&json);
}

/* @kept takes the numbers. */
static bool
read_shape (JsonNode *node, ScShape *shape, GPtrArray *kept)
{
  JsonObject *object = JSON_NODE_HOLDS_OBJECT (node) ? json_node_get_object (node) : NULL;

  for (ScShapeKind kind = 0;
       object != NULL && json_object_get_size (object) == 1 && kind < SC_N_SHAPE_KINDS; kind++)
    {
      uint32_t count = 0;
      double *numbers = sc_json_number_list (object, sc_shape_name (kind), &count);

      if (numbers == NULL)
        continue;
      g_ptr_array_add (kept, numbers);
      *shape = (ScShape){ kind, numbers, count };
      return true;
    }
  return false;
}

bool
sc_mask_from_json (JsonObject *object, ScShapes **shapes, GError **error)
{
  JsonArray *list = sc_json_array (object, "shapes");
  const uint32_t count = list != NULL ? json_array_get_length (list) : 0;
  g_autofree ScShape *read = g_new (ScShape, count);
  g_autoptr (GPtrArray) kept = g_ptr_array_new_with_free_func (g_free);
  uint32_t width = 0;
  uint32_t height = 0;

  *shapes = NULL;
  if (list == NULL)
    return sc_fail (error, SC_ERROR_CORRUPT, _ ("the mask has no list of “shapes”"));
  if (count == 0)
    return true;
  if (!sc_json_read_count (object, "width", 1, SC_MAX_SIDE, &width, error)
      || !sc_json_read_count (object, "height", 1, SC_MAX_SIDE, &height, error))
    return false;
  for (uint32_t i = 0; i < count; i++)
    if (!read_shape (json_array_get_element (list, i), &read[i], kept))
      return sc_fail (error, SC_ERROR_CORRUPT,
                      _ ("shape %u is not one rectangle, circle, polygon, band or pixels with a "
                         "list of numbers"),
                      i + 1);
  *shapes = sc_shapes_add_all (NULL, read, count, width, height, error);
  return *shapes != NULL;
}

static bool
load_image (const char *path, ScShapes **shapes, GError **error)
{
  g_autoptr (ScDataset) dataset = sc_dataset_open_masks (path, error);
  g_autoptr (ScFrame) image = dataset != NULL ? sc_dataset_read (dataset, 0, error) : NULL;

  if (image == NULL)
    return false;

  g_autoptr (ScMask) pixels = sc_frame_nonzero (image);
  const uint32_t count = sc_mask_count_rows (pixels, 0, pixels->height);

  if (count > sc_frame_size (image) / 10 * 9)
    return sc_fail (
        error, SC_ERROR_ARGUMENT,
        _ ("%s: it would mask nearly every pixel; in a mask image, 0 stands for a good pixel"),
        path);
  if (count == 0)
    return true;
  *shapes = sc_shapes_add_pixels (NULL, pixels, error);
  if (*shapes == NULL)
    sc_error_name_file (error, path);
  return *shapes != NULL;
}

bool
sc_mask_load (const char *path, ScShapes **shapes, GError **error)
{
  *shapes = NULL;
  const ScFileKind kind = sc_file_kind (path);
  const bool is_workspace = kind == SC_FILE_WORKSPACE;

  if (kind == SC_FILE_PHIL || kind == SC_FILE_XDS_MASK || kind == SC_FILE_XDS_SETTINGS
      || kind == SC_FILE_XDS_INPUT)
    {
      if (sc_load_exported_mask (path, kind == SC_FILE_PHIL, shapes, error))
        return true;
      sc_error_name_file (error, path);
      return false;
    }
  if (kind != SC_FILE_MASK && !is_workspace
      && (sc_is_mask_image (path) || !sc_file_kind_fits_name (SC_FILE_MASK, path)))
    return load_image (path, shapes, error);
  g_autoptr (JsonObject) root =
      is_workspace ? sc_document_load (path, SC_WORKSPACE_FORMAT, SC_WORKSPACE_VERSION, error)
                   : sc_document_load (path, SC_MASK_FORMAT, SC_MASK_VERSION, error);

  if (root != NULL
      && sc_mask_from_json (is_workspace ? sc_json_object (root, "mask") : root, shapes, error))
    return true;
  sc_error_name_file (error, path);
  return false;
}

static const ScMaskFormat formats[] = {
  { "json", "mask.json", SC_FILE_MASK, print_json },
  { "dials", "mask.phil", SC_FILE_PHIL, sc_print_dials_mask },
  { "xds", "mask.inp", SC_FILE_XDS_MASK, sc_print_xds_mask },
  { "hdf5", "mask.h5", SC_FILE_COMPUTED_IMAGE, NULL },
  { "tiff", "mask.tif", SC_FILE_COMPUTED_IMAGE, NULL },
};

const ScMaskFormat *
sc_mask_format_lookup (const char *name, const char *path, GError **error)
{
  const char *ending = path != NULL && strrchr (path, '.') != NULL ? strrchr (path, '.') : "";
  const char *names[G_N_ELEMENTS (formats) + 1] = { NULL };

  if (g_ascii_strcasecmp (ending, ".tiff") == 0 || g_ascii_strcasecmp (ending, ".hdf5") == 0)
    ending = g_ascii_tolower (ending[1]) == 't' ? ".tif" : ".h5";
  for (size_t i = 0; i < G_N_ELEMENTS (formats); i++)
    {
      names[i] = formats[i].name;
      if (name != NULL ? g_str_equal (name, names[i])
                       : g_ascii_strcasecmp (ending, strrchr (formats[i].file_name, '.')) == 0)
        return &formats[i];
    }
  return name == NULL || sc_choose_name (name, names, _ ("mask format"), error) >= 0 ? formats
                                                                                     : NULL;
}

bool
sc_mask_save_pixels (const ScMask *mask, const ScFrame *frame, const char *path, GError **error)
{
  const bool is_apart = sc_frame_is_apart (frame);
  const uint32_t width = is_apart ? sc_stored_width (frame) : frame->width;
  g_autoptr (ScVolume) image = sc_volume_new (
      width, is_apart ? sc_stored_height (frame) : frame->height, 1, SC_VOXEL_WHOLE, error);

  if (image == NULL)
    return false;
  g_autofree uint8_t *bytes = g_malloc0 (sc_volume_count (image));

  if (mask != NULL)
    sc_mask_to_stored (mask, frame, bytes);
  for (size_t i = 0; i < sc_volume_count (image); i++)
    ((int32_t *) image->voxels)[i] = bytes[i];
  return sc_volume_save (image, NULL, path, error);
}

static bool
save_image (const ScShapes *shapes, const ScFrame *frame, const char *path, GError **error)
{
  g_autoptr (ScFrame) whole =
      sc_frame_new_without_pixels (sc_stored_width (frame), sc_stored_height (frame));

  whole->geometry = sc_stored_geometry (frame, frame->geometry);
  if (!sc_shapes_check_fit (shapes, whole, error))
    return false;

  g_autoptr (ScMask) cover = shapes != NULL ? sc_shapes_cover (shapes, whole, NULL) : NULL;
  return sc_mask_save_pixels (cover, whole, path, error);
}

bool
sc_mask_save (const ScMaskFormat *format, const ScShapes *shapes, const ScFrame *frame,
              const char *path, GError **error)
{
  if (format->print == NULL)
    return frame != NULL
               ? save_image (shapes, frame, path, error)
               : sc_fail (error, SC_ERROR_ARGUMENT, _ ("Nothing was saved: no frame is open"));

  g_autoptr (GBytes) content = sc_capture (format->print, &(ScMaskExport){ shapes, frame });

  if (format->kind == SC_FILE_PHIL)
    return sc_phil_save (path, g_bytes_get_data (content, NULL), sc_phil_merge_mask, error);
  return sc_save (path, format->kind, content, error);
}
