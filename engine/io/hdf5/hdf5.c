#include "io/hdf5/hdf5.h"

#include "core/number.h"
#include "io/hdf5/bad-pixels.h"
#include "io/hdf5/metadata.h"
#include "io/hdf5/trial-run.h"
#include "io/hdf5/values.h"

typedef struct
{
  ScReader base;
  ScHid file;
  ScH5Layout layout;
  ScH5Moment moment;
  ScH5Stack *stack;
  ScModuleAxis modules;
  bool has_own_panels; /* else a geometry file gives them */
  uint64_t channel;
  ScMetadata metadata;
  ScH5BadPixels *bad;
  ScMarkers last_markers;
  int32_t hides_gaps; /* in the first frame that was asked for packed; 0 until then, else ±1 */
} Hdf5;

static const char signature[8] = "\x89HDF\r\n\x1a\n";

/* The signature may follow a user block, of any power of two from 512 bytes. */
static bool
recognises (const uint8_t *head)
{
  for (size_t offset = 0; offset + 8 <= SC_PROBE_BYTES; offset = MAX (2 * offset, 512))
    if (memcmp (head + offset, signature, sizeof signature) == 0)
      return true;
  return false;
}

bool
sc_hdf5_follows_user_block (ScInput *input)
{
  char found[sizeof signature];

  for (uint64_t offset = SC_PROBE_BYTES;
       !sc_input_is_compressed (input) && sc_input_read (input, offset, found, sizeof found, NULL);
       offset *= 2)
    if (memcmp (found, signature, sizeof signature) == 0)
      return true;
  return false;
}

static ScMarkers
markers_for (ScSampleType stored, void *data)
{
  Hdf5 *self = data;
  const double stated = self->metadata.saturation_value;

  self->last_markers = sc_h5_bad_pixels_markers (self->bad, stored, stated,
                                                 sc_reader_saturation (&self->base, stated));
  return self->last_markers;
}

static bool
read_geometry (Hdf5 *self, ScGeometry *geometry, ScHeader *header, GError **error)
{
  SC_H5_LOCKED;
  const ScH5Shape shape = { (uint32_t) self->stack->width,
                            (uint32_t) MIN (sc_h5_fold_height (self->stack, self->modules),
                                            UINT32_MAX),
                            (uint32_t) self->stack->height };

  return sc_h5_read_geometry (self->file, &self->layout, self->has_own_panels ? &shape : NULL,
                              &self->moment, geometry, header, error);
}

/* Adds all but the pixels to @frame, and returns the file's mask for it, or NULL. */
static ScMask *
describe (Hdf5 *self, uint32_t index, ScFrame *frame)
{
  ScRotation rotation = self->metadata.geometry.rotation;

  sc_frame_with_metadata (frame, &self->metadata);
  frame->array = sc_h5_stack_array_of (self->stack, index, &frame->index_in_array);
  sc_markers_describe (&self->last_markers, self->stack->floats, frame->header);
  self->moment.frame = index;
  if (self->moment.varies)
    read_geometry (self, &frame->geometry, NULL, NULL);
  if (sc_rotation_turns (rotation))
    rotation.start_deg = sc_round_to_digits (rotation.start_deg + index * rotation.width_deg, 12);
  frame->geometry.rotation = rotation;
  return sc_h5_bad_pixels_mask (self->bad, frame->header);
}

/* Other files of signed 32-bit data may be a PILATUS's without saying so. */
static bool
may_hide_gaps (const Hdf5 *self)
{
  return self->last_markers.lowest < INT16_MIN && self->last_markers.highest > INT16_MAX
         && !g_str_equal (self->layout.format, "nxmx")
         && !g_str_equal (self->layout.format, "dectris");
}

static ScFrame *
hdf5_read (ScReader *reader, uint32_t index, GError **error)
{
  Hdf5 *self = (Hdf5 *) reader;
  sc_h5_bad_pixels_load (self->bad, index);

  ScFrame *frame =
      sc_h5_fold_read (self->stack, self->modules, index, self->channel, markers_for, self, error);
  g_autoptr (ScMask) masked = frame != NULL ? describe (self, index, frame) : NULL;

  if (frame != NULL && may_hide_gaps (self))
    sc_frame_mask_evident_gaps (frame);
  if (masked != NULL)
    sc_frame_apply_mask (frame, masked);
  return frame;
}

static void
hdf5_locate (ScReader *reader, uint32_t index, ScPacked *packed)
{
  Hdf5 *self = (Hdf5 *) reader;

  sc_h5_bad_pixels_load (self->bad, index);
  if (self->modules != SC_NO_MODULES || self->metadata.geometry.detector != NULL
      || !sc_h5_stack_locate (self->stack, index, self->channel, markers_for, self, packed))
    return;
  packed->frame = sc_frame_new_without_pixels (packed->packing.width, packed->packing.height);
  packed->frame->is_never_negative = !packed->packing.is_signed || self->last_markers.lowest >= 0;
  packed->masked = describe (self, index, packed->frame);
  if (self->hides_gaps == 0 && !packed->frame->is_never_negative && may_hide_gaps (self))
    {
      g_autoptr (ScFrame) frame = hdf5_read (reader, index, NULL);

      self->hides_gaps = frame != NULL && frame->is_never_negative ? 1 : -1;
    }
  if (self->hides_gaps > 0)
    sc_packed_clear (packed);
}

static void
hdf5_free (ScReader *reader)
{
  Hdf5 *self = (Hdf5 *) reader;

  g_clear_pointer (&self->stack, sc_h5_stack_free);
  g_clear_pointer (&self->bad, sc_h5_bad_pixels_free);
  sc_metadata_clear (&self->metadata);
  sc_h5_layout_clear (&self->layout);
  sc_h5_close (self->file);
  g_free (self);
}

/* Channels are named in a dataset beside the data, and "default_slice" may prefer one. */
static bool
choose_channel (Hdf5 *self, hid_t file, const ScH5Layout *layout, const char *asked,
                char **group_name, GError **error)
{
  g_autofree char *holder_path =
      layout->is_series ? g_strdup (layout->data) : g_path_get_dirname (layout->data);
  g_auto (ScHid) holder = sc_h5_open (file, holder_path, NULL);
  g_auto (GStrv) names = sc_h5_strings (holder, "channel");
  g_auto (GStrv) slice = sc_h5_strings (holder, "@default_slice");
  const char *wanted = asked != NULL ? asked : g_strv_length (slice) > 1 ? slice[1] : "";
  const uint64_t count = self->stack->channels;
  uint64_t number = 0;

  for (uint64_t i = 0; names[i] != NULL && i < count; i++)
    if (g_str_equal (names[i], wanted))
      number = i + 1;
  if (number == 0 && asked != NULL
      && (count == 0 || !g_ascii_string_to_unsigned (asked, 10, 1, count, &number, NULL)))
    {
      g_autofree char *known = g_strjoinv (", ", names);

      return sc_fail (error, SC_ERROR_ARGUMENT,
                      _ ("there is no channel “%s”: choose from 1 to %.0f %s"), asked,
                      (double) count, known);
    }
  self->channel = MAX (number, 1) - 1;
  if (self->channel < g_strv_length (names))
    *group_name = g_strconcat (names[self->channel], "_channel", NULL);
  if (count > 1 && asked == NULL)
    sc_header_warn (self->metadata.header,
                    _ ("This is channel %.0f of %.0f; choose another with --channel, or in the "
                       "window’s Geometry and Saturation"),
                    (double) self->channel + 1, (double) count);
  return true;
}

static double
announced_frames (hid_t file, const ScH5Layout *layout)
{
  g_auto (ScHid) detector =
      layout->detector != NULL ? sc_h5_open (file, layout->detector, NULL) : H5I_INVALID_HID;

  return sc_h5_number (detector, "detectorSpecific/nimages")
         * fmax (sc_h5_number (detector, "detectorSpecific/ntrigger"), 1);
}

typedef struct
{
  Hdf5 *self;
  const char *path;
  const ScOpenOptions *options;
} Opening;

static bool
load (Hdf5 *self, const char *path, const ScOpenOptions *options, GError **error)
{
  SC_H5_LOCKED;
  const hid_t file = self->file = sc_h5_open_file (path, error);
  g_autofree char *channel_group = NULL;

  g_auto (GStrv) arrays =
      file >= 0 && options->arrays != NULL ? sc_h5_expand_groups (file, options->arrays) : NULL;

  if (arrays != NULL && arrays[0] == NULL)
    return sc_fail (error, SC_ERROR_CORRUPT,
                    _ ("it has no dataset %.200s, which the geometry names as its data"),
                    options->arrays);
  if (file < 0
      || !sc_h5_layout_find (file, arrays != NULL ? arrays[0] : options->dataset, &self->layout,
                             error))
    return false;

  const ScH5Layout layout = self->layout;
  const double announced = announced_frames (file, &layout);
  if (arrays != NULL && arrays[1] != NULL)
    self->stack = sc_h5_stack_from_datasets (file, arrays, error);
  else
    self->stack = layout.is_series ? sc_h5_stack_from_series (file, layout.data, announced, error)
                                   : sc_h5_stack_from_dataset (file, layout.data, error);
  if (self->stack == NULL)
    return false;
  self->has_own_panels = options->arrays == NULL;
  self->modules = options->modules;
  if (!self->has_own_panels && self->modules == SC_NO_MODULES && self->stack->channels > 1
      && options->channel == NULL)
    return sc_fail (error, SC_ERROR_CORRUPT,
                    _ ("%s has 4 dimensions, which the geometry’s dim keys don’t describe"),
                    layout.data);
  if (self->has_own_panels && sc_h5_has_module_planes (file, &layout))
    self->modules = self->stack->channels > 1 ? SC_MODULES_SECOND : SC_MODULES_FIRST;
  if (!sc_check_frame_count (sc_h5_fold_frames (self->stack, self->modules), error)
      || (self->modules == SC_NO_MODULES
          && !choose_channel (self, file, &layout, options->channel, &channel_group, error)))
    return false;

  self->base.format = layout.format;
  self->base.count = (uint32_t) sc_h5_fold_frames (self->stack, self->modules);
  self->base.plane_height = (uint32_t) self->stack->height;
  if (announced > 0 && announced != self->base.count && options->dataset == NULL)
    sc_header_warn (self->metadata.header,
                    _ ("The header announces %.0f frames, but the data hold %u"), announced,
                    self->base.count);
  self->moment.frames = self->base.count;
  if (!read_geometry (self, &self->metadata.geometry, self->metadata.header, error))
    return false;
  self->metadata.geometry.rotation = sc_h5_read_rotation (file, &layout);
  sc_h5_read_metadata (file, &layout, channel_group, &self->metadata);
  self->bad = sc_h5_bad_pixels_new (file, &layout, channel_group, self->stack, self->modules,
                                    self->metadata.header);
  return true;
}

static void
try_load (void *data)
{
  const Opening *opening = data;

  load (opening->self, opening->path, opening->options, NULL);
}

static ScReader *
hdf5_open (ScInput *input, const ScOpenOptions *options, GError **error)
{
  SC_H5_LOCKED;
  g_autoptr (ScInput) owned = input;
  Hdf5 *self = g_new0 (Hdf5, 1);
  g_autoptr (ScReader) reader = &self->base;

  self->base = (ScReader){ .read = hdf5_read,
                           .locate = hdf5_locate,
                           .free = hdf5_free,
                           .may_hold_several = true,
                           .is_container = true };
  self->file = H5I_INVALID_HID;
  self->metadata = sc_metadata_new ();
  if (sc_input_is_compressed (owned))
    {
      sc_fail (error, SC_ERROR_UNSUPPORTED,
               _ ("HDF5 cannot be read inside gzip or bzip2; decompress the file first"));
      return NULL;
    }
  Opening opening = { self, sc_input_path (owned), options };
  return sc_h5_trial_run (try_load, &opening, sc_input_size_bound (owned), error)
                 && load (self, opening.path, options, error)
             ? g_steal_pointer (&reader)
             : NULL;
}

GStrv
sc_hdf5_datasets (const char *path)
{
  SC_H5_LOCKED;
  g_auto (ScHid) file = sc_h5_open_file (path, NULL);

  return file >= 0 ? sc_h5_candidates (file) : g_new0 (char *, 1);
}

const ScFormat sc_hdf5_format = { "HDF5", recognises, hdf5_open };
