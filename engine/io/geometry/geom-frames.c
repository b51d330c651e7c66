#include "io/geometry/geom-frames.h"

#include "core/number.h"
#include "io/geometry/reader.h"
#include "io/hdf5/fold.h"
#include "io/hdf5/values.h"
#include "io/paths.h"
#include "io/units.h"

#define N_MASKS 8
#define MAX_EQUAL 16
#define MAX_OPEN_MASKS 16

struct ScGeomFrames
{
  ScGeom *geom;
  char *folder, *data_path;
  const char *arrays;
  ScHid file;
  GHashTable *masks; /* of ScH5Flags, by what defines them */
};

/* One frame's share of the work. */
typedef struct
{
  ScGeomFrames *self;
  ScFrame *frame;
  ScH5Moment moment;
} Use;

static void
flags_free (void *flags)
{
  sc_h5_flags_clear (flags);
  g_free (flags);
}

ScGeomFrames *
sc_geom_frames_new (const char *path, const char *data_path, ScOpenOptions *options, GError **error)
{
  ScGeom *geom = sc_geom_load (path, error);

  if (geom == NULL)
    return NULL;

  const char *data =
      options->dataset != NULL ? options->dataset : sc_geom_text (geom->panels->pdata[0], "data");
  options->arrays = g_intern_string (data != NULL ? data : "/data/data");
  options->modules = sc_geom_dims (geom->panels->pdata[0]).modules;
  return g_memdup2 (
      &(ScGeomFrames){ geom, g_path_get_dirname (path), g_strdup (data_path), options->arrays,
                       H5I_INVALID_HID,
                       g_hash_table_new_full (g_str_hash, g_str_equal, g_free, flags_free) },
      sizeof (ScGeomFrames));
}

void
sc_geom_frames_free (ScGeomFrames *self)
{
  g_hash_table_unref (self->masks);
  sc_h5_close (self->file);
  sc_geom_free (self->geom);
  g_free (self->folder);
  g_free (self->data_path);
  g_free (self);
}

/* Invalid unless the frames are in HDF5. It needs the lock held. */
static hid_t
data_file (const Use *use)
{
  if (use->self->file < 0 && use->frame->array != NULL)
    use->self->file = sc_h5_open_file (use->self->data_path, NULL);
  return use->self->file;
}

/* Each "%" becomes the group that the frame has in that place of its own path. */
static char *
path_for_frame (const Use *use, const char *path)
{
  g_auto (GStrv) pattern = g_strsplit (use->self->arrays + (use->self->arrays[0] == '/'), "/", -1);
  g_auto (GStrv) own = g_strsplit (use->frame->array != NULL ? use->frame->array + 1 : "", "/", -1);
  GString *filled = g_string_new (path);

  for (size_t i = 0; pattern[i] != NULL && own[i] != NULL; i++)
    if (g_str_equal (pattern[i], "%"))
      g_string_replace (filled, "%", own[i], 1);
  return g_string_free (filled, FALSE);
}

/* A number or a path in the data file, and perhaps a unit, which @unit gets. An absent key is NAN.
 */
static bool
read_quantity (Use *use, const ScGeomPart *part, const char *key, double *value, const char **unit,
               GError **error)
{
  SC_H5_LOCKED;
  const char *text = sc_geom_text (part, key) != NULL ? sc_geom_text (part, key)
                                                      : sc_geom_text (&use->self->geom->bare, key);
  char *end = NULL;

  *value = NAN;
  *unit = "";
  if (text == NULL)
    return true;
  *value = g_ascii_strtod (text, &end);
  if (*text == '/')
    {
      g_autofree char *pattern = g_strndup (text, strcspn (text, " "));
      g_autofree char *path = path_for_frame (use, pattern);

      *value = sc_h5_number_at (data_file (use), path, &use->moment);
      end = (char *) text + strlen (pattern);
      if (!isfinite (*value))
        return sc_fail (error, SC_ERROR_CORRUPT,
                        _ ("its %s is %.200s, where the data file has no number"), key, path);
    }
  *unit = end + strspn (end, " ");
  return (end != text && isfinite (*value))
         || sc_fail (error, SC_ERROR_CORRUPT, _ ("%.80s cannot be “%.40s”"), key, text);
}

/* Without a unit, the clen of a path is in millimetres, and all else in metres. */
static bool
read_offset (Use *use, const ScGeomPart *panel, ScVector *offset, GError **error)
{
  static const char *const keys[] = { "detector_shift_x", "detector_shift_y", "clen" };
  const char *clen = sc_geom_text (panel, "clen") != NULL
                         ? sc_geom_text (panel, "clen")
                         : sc_geom_text (&use->self->geom->bare, "clen");
  double mm[3];

  if (clen == NULL)
    return sc_fail (error, SC_ERROR_CORRUPT, _ ("panel %.60s lacks %s"), panel->name, "clen");
  for (size_t i = 0; i < 3; i++)
    {
      const char *unit = NULL;

      if (!read_quantity (use, panel, keys[i], &mm[i], &unit, error))
        return false;
      mm[i] =
          isnan (mm[i]) ? 0 : sc_length_in (mm[i], unit, i == 2 && *clen == '/' ? "mm" : "m", "mm");
      if (isnan (mm[i]))
        return sc_fail (error, SC_ERROR_CORRUPT,
                        _ ("%s is in “%.20s”, which is not a known unit of length"), keys[i], unit);
    }
  *offset = sc_from_nexus ((ScVector){ mm[0], mm[1], mm[2] });
  return true;
}

static bool
read_wavelength (Use *use, GError **error)
{
  const ScGeomPart *panel = use->self->geom->panels->pdata[0];
  const char *unit = NULL, *energy_unit = NULL;
  double length = NAN, energy = NAN;

  if (!read_quantity (use, panel, "wavelength", &length, &unit, error)
      || !read_quantity (use, panel, "photon_energy", &energy, &energy_unit, error))
    return false;
  if (length > 0 || energy > 0)
    use->frame->geometry.wavelength_a = length > 0
                                            ? sc_length_in (length, unit, "m", "A")
                                            : sc_energy_to_wavelength (energy, energy_unit, "eV");
  return true;
}

static bool
read_block (const ScGeomPart *panel, const ScFrame *frame, uint32_t plane_height, ScRegion *block,
            GError **error)
{
  const ScGeomDims dims = sc_geom_dims (panel);
  const char *const keys[2][4] = { { "min_fs", "max_fs", "min_ss", "max_ss" },
                                   { "min_ss", "max_ss", "min_fs", "max_fs" } };
  const char dim[] = { 'd', 'i', 'm', (char) ('0' + dims.plane_dim), '\0' };
  const uint64_t top = (uint64_t) dims.plane * plane_height;
  uint32_t n[4];

  if (top >= frame->height)
    return sc_fail (error, SC_ERROR_CORRUPT, _ ("the %s of panel %.60s does not fit the data"), dim,
                    panel->name);
  for (size_t i = 0; i < 4; i++)
    {
      const double value = sc_geom_number (panel, keys[dims.is_transposed][i]);

      if (value < (i % 2 == 0 ? 0 : n[i - 1]) || value >= (i < 2 ? frame->width : plane_height)
          || value != floor (value))
        return sc_fail (error, SC_ERROR_CORRUPT,
                        _ ("%.60s/%s is %g, which does not fit data of %u × %u pixels"),
                        panel->name, keys[dims.is_transposed][i], value, frame->width,
                        plane_height);
      n[i] = (uint32_t) value;
    }
  *block = (ScRegion){ n[0], n[1] + 1, (uint32_t) top + n[2], (uint32_t) top + n[3] + 1 };
  return true;
}

static void
place_panel (const ScGeomPart *part, ScVector offset, ScPanel *panel)
{
  const double pixel_mm = 1e3 / sc_geom_number (part, "res");
  const bool is_transposed = sc_geom_dims (part).is_transposed;
  const double coffset = sc_geom_number (part, "coffset");

  panel->corner =
      sc_vector_add (offset, 1,
                     sc_from_nexus ((ScVector){ sc_geom_number (part, "corner_x") * pixel_mm,
                                                sc_geom_number (part, "corner_y") * pixel_mm,
                                                isnan (coffset) ? 0 : coffset * 1e3 }));
  panel->fast = sc_from_nexus (
      sc_vector_scale (sc_geom_direction (part, is_transposed ? "ss" : "fs"), pixel_mm));
  panel->slow = sc_from_nexus (
      sc_vector_scale (sc_geom_direction (part, is_transposed ? "fs" : "ss"), pixel_mm));
}

/* The detector is made as for the file's first frame, so that frames share one, and then moved. */
static const ScDetector *
place (Use *use, uint32_t plane_height, GError **error)
{
  const GPtrArray *parts = use->self->geom->panels;
  g_autofree ScPanel *panels = g_new0 (ScPanel, parts->len);
  g_autofree const char **names = g_new (const char *, parts->len);
  Use first = { use->self, use->frame, { 0, use->moment.frames, false } };
  ScVector then = { 0 }, now = { 0 };

  for (guint i = parts->len; i-- > 0;)
    {
      const ScGeomPart *part = parts->pdata[i];
      const bool is_like_last =
          i + 1 < parts->len
          && g_strcmp0 (sc_geom_text (part, "clen"), sc_geom_text (parts->pdata[i + 1], "clen"))
                 == 0;

      if (!is_like_last && !read_offset (&first, part, &then, error))
        return NULL;
      names[i] = part->name;
      place_panel (part, then, &panels[i]);
    }
  for (guint i = 0; i < parts->len; i++)
    if (!read_block (parts->pdata[i], use->frame, plane_height, &panels[i].blocks[SC_AS_STORED],
                     error))
      return NULL;

  const ScDetector *detector =
      sc_detector_intern (panels, names, parts->len, use->frame->width, use->frame->height, error);
  if (detector == NULL || !read_offset (use, parts->pdata[0], &now, error))
    return NULL;
  sc_geometry_set_detector (&use->frame->geometry, detector);
  sc_geometry_shift (&use->frame->geometry, sc_vector_add (now, -1, then));
  return detector;
}

static void
mask_by_value (const ScGeomPart *panel, ScRegion block, ScFrame *frame)
{
  const double below = sc_geom_number (panel, "flag_lessthan");
  const double above = sc_geom_number (panel, "flag_morethan");
  double equal[MAX_EQUAL];
  const uint32_t n_equal =
      sc_geom_text (panel, "flag_equal") != NULL
          ? sc_parse_numbers (sc_geom_text (panel, "flag_equal"), equal, MAX_EQUAL)
          : 0;

  for (uint32_t y = block.top;
       y < block.bottom && (n_equal > 0 || !isnan (below) || !isnan (above)); y++)
    for (size_t i = (size_t) y * frame->width + block.left;
         i < (size_t) y * frame->width + block.right; i++)
      {
        const double value = sc_frame_value (frame, i);
        bool is_flagged = value < below || value > above;

        for (uint32_t k = 0; k < n_equal; k++)
          is_flagged |= value == equal[k];
        if (is_flagged)
          frame->pixels[i] = SC_MASKED;
      }
}

static void
mask_edges (const ScGeomPart *panel, ScRegion block, ScFrame *frame)
{
  const char *no_index = sc_geom_text (panel, "no_index");
  const bool is_unused =
      no_index != NULL
      && (g_ascii_strcasecmp (no_index, "true") == 0 || g_ascii_strtod (no_index, NULL) != 0);
  const double edge =
      is_unused ? SC_MAX_SIDE : fmax (sc_geom_number (panel, "mask_edge_pixels"), 0);
  const uint32_t across = (uint32_t) fmin (edge, block.right - block.left);
  const uint32_t down = (uint32_t) fmin (edge, block.bottom - block.top);

  sc_frame_mask_block (frame,
                       (ScRegion){ block.left, block.left + across, block.top, block.bottom });
  sc_frame_mask_block (frame,
                       (ScRegion){ block.right - across, block.right, block.top, block.bottom });
  sc_frame_mask_block (frame, (ScRegion){ block.left, block.right, block.top, block.top + down });
  sc_frame_mask_block (frame,
                       (ScRegion){ block.left, block.right, block.bottom - down, block.bottom });
}

static void
mask_in_laboratory (const ScGeomPart *region, const ScGeomPart *panel, ScRegion block,
                    ScFrame *frame)
{
  const bool is_transposed = sc_geom_dims (panel).is_transposed;
  const ScVector along = sc_geom_direction (panel, is_transposed ? "ss" : "fs");
  const ScVector down = sc_geom_direction (panel, is_transposed ? "fs" : "ss");
  const ScVector corner = { sc_geom_number (panel, "corner_x"), sc_geom_number (panel, "corner_y"),
                            0 };
  const double bounds[] = { sc_geom_number (region, "min_x"), sc_geom_number (region, "max_x"),
                            sc_geom_number (region, "min_y"), sc_geom_number (region, "max_y") };

  for (uint32_t y = block.top; y < block.bottom; y++)
    for (uint32_t x = block.left; x < block.right; x++)
      {
        const ScVector at =
            sc_vector_add (sc_vector_add (corner, x - block.left, along), y - block.top, down);

        if (at.x > bounds[0] && at.x < bounds[1] && at.y > bounds[2] && at.y < bounds[3])
          sc_frame_row (frame, y)[x] = SC_MASKED;
      }
}

static void
mask_region (const ScGeomPart *region, const ScGeomPart *panel, ScRegion block,
             uint32_t plane_height, ScFrame *frame)
{
  const ScGeomDims dims = sc_geom_dims (panel);
  const char *const keys[] = { "min_fs", "max_fs", "min_ss", "max_ss" };
  const char *owner = sc_geom_text (region, "panel");
  uint32_t n[4];

  if (owner != NULL && !g_str_equal (owner, panel->name))
    return;
  if (sc_geom_text (region, "min_x") != NULL)
    {
      mask_in_laboratory (region, panel, block, frame);
      return;
    }
  for (uint32_t i = 0; i < 4; i++)
    {
      const double value = sc_geom_number (region, keys[dims.is_transposed ? i ^ 2 : i]) + i % 2;

      n[i] = (uint32_t) (i < 2 ? fmin (fmax (value, block.left), block.right)
                               : fmin (fmax (value + dims.plane * plane_height, block.top),
                                       block.bottom));
    }
  sc_frame_mask_block (frame, (ScRegion){ n[0], n[1], n[2], n[3] });
}

static ScH5Flags *
open_flags (Use *use, const char *file_name, ScH5Flags wanted, GError **error)
{
  SC_H5_LOCKED;
  g_autofree char *key = g_strdup_printf ("%s\n%s\n%" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT,
                                          file_name != NULL ? file_name : "", wanted.path,
                                          wanted.good_bits, wanted.bad_bits);
  ScH5Flags *flags = g_hash_table_lookup (use->self->masks, key);

  if (flags != NULL)
    return flags;

  /* CrystFEL looks in the working folder. */
  g_autofree char *beside = file_name == NULL || g_file_test (file_name, G_FILE_TEST_EXISTS)
                                ? g_strdup (file_name)
                                : sc_path_resolve (use->self->folder, file_name);
  g_auto (ScHid) other = beside != NULL ? sc_h5_open_file (beside, error) : H5I_INVALID_HID;
  if ((beside != NULL && other < 0)
      || !sc_h5_flags_open (&wanted, beside != NULL ? other : data_file (use), use->frame->width,
                            use->frame->height, error))
    return NULL;
  if (g_hash_table_size (use->self->masks) >= MAX_OPEN_MASKS)
    g_hash_table_remove_all (use->self->masks);
  wanted.path = g_strdup (wanted.path);
  flags = g_memdup2 (&wanted, sizeof wanted);
  g_hash_table_insert (use->self->masks, g_steal_pointer (&key), flags);
  return flags;
}

static const char *
mask_key (const ScGeomPart *panel, uint32_t number, const char *name)
{
  g_autofree char *key = g_strdup_printf ("mask%u_%s", number, name);

  return sc_geom_text (panel, key);
}

static bool
mask_by_flags (Use *use, const ScGeomPart *panel, uint32_t number, ScRegion block, GError **error)
{
  const char *good = mask_key (panel, number, "goodbits");
  const char *bad = mask_key (panel, number, "badbits");

  if (mask_key (panel, number, "data") == NULL)
    return true;

  g_autofree char *path = path_for_frame (use, mask_key (panel, number, "data"));
  const ScH5Flags wanted = { .path = path,
                             .good_bits = good != NULL ? g_ascii_strtoull (good, NULL, 0) : 0,
                             .bad_bits = bad != NULL ? g_ascii_strtoull (bad, NULL, 0) : 0 };
  ScH5Flags *flags = open_flags (use, mask_key (panel, number, "file"), wanted, error);
  if (flags == NULL || !sc_h5_flags_load (flags, (uint32_t) use->moment.frame, error))
    {
      g_prefix_error (error, _ ("The mask %s is not applied: %s"), path, "");
      return false;
    }
  for (uint32_t y = block.top; y < block.bottom; y++)
    for (uint32_t x = block.left; x < block.right; x++)
      if (sc_mask_get (flags->bits, x, y))
        sc_frame_row (use->frame, y)[x] = SC_MASKED;
  return true;
}

bool
sc_geom_frames_apply (ScGeomFrames *self, const ScReader *reader, uint32_t index,
                      bool sets_saturation, ScFrame *frame, GError **error)
{
  const ScGeom *geom = self->geom;
  const bool has_groups = strchr (self->arrays, '%') != NULL;
  const uint32_t plane_height = reader->plane_height > 0 ? reader->plane_height : frame->height;
  Use use = { self,
              frame,
              { has_groups ? frame->index_in_array : index, has_groups ? 1 : reader->count,
                false } };
  const ScDetector *detector =
      read_wavelength (&use, error) ? place (&use, plane_height, error) : NULL;
  GError *unusable[N_MASKS] = { NULL };

  for (uint32_t i = 0; detector != NULL && i < detector->count; i++)
    {
      const ScGeomPart *panel = geom->panels->pdata[i];
      const ScRegion block = detector->panels[i].blocks[SC_AS_STORED];
      const double most = sc_geom_number (panel, "max_adu");

      mask_by_value (panel, block, frame);
      mask_edges (panel, block, frame);
      for (guint k = 0; k < geom->regions->len; k++)
        mask_region (geom->regions->pdata[k], panel, block, plane_height, frame);
      for (uint32_t k = 0; k < N_MASKS; k++)
        if (unusable[k] == NULL && !mask_by_flags (&use, panel, k, block, &unusable[k]))
          sc_header_warn (frame->header, "%s", unusable[k]->message);
      if (!sets_saturation || isnan (most))
        continue;
      sc_frame_limit_block (frame, block, -INFINITY, most);
      frame->saturation_value = fmin (frame->saturation_value, most);
      sc_header_set_saturation_source (frame->header, "max_adu");
    }
  for (uint32_t k = 0; k < N_MASKS; k++)
    g_clear_error (&unusable[k]);
  if (geom->unknown_keys->len > 0)
    sc_header_warn (frame->header, _ ("These keys of the geometry are not known: %s"),
                    geom->unknown_keys->str);
  frame->sensor.thickness_mm = 0;
  return detector != NULL;
}
