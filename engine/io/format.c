#include "io/format.h"

#include "io/cbf/cbf.h"
#include "io/demo/demo.h"
#include "io/event-file.h"
#include "io/hdf5/hdf5.h"
#include "io/images/images.h"

/* MRC comes last, since old files of it have no signature. */
static const ScFormat *const formats[] = { &sc_hdf5_format, &sc_tiff_format, &sc_smv_format,
                                           &sc_edf_format,  &sc_cbf_format,  &sc_mrc_format };

/* Masks come in these too. */
static const ScFormat *const mask_formats[] = { &sc_npy_format, &sc_png_format, &sc_fit2d_format };

static const ScFormat *
recognise (ScInput *input, bool is_mask, GError **error)
{
  uint8_t head[SC_PROBE_BYTES + 1] = { 0 };
  g_autoptr (GString) known = g_string_new (NULL);

  if (input == NULL || sc_input_read_some (input, 0, head, SC_PROBE_BYTES, error) < 0)
    return NULL;

  const size_t extra = is_mask ? G_N_ELEMENTS (mask_formats) : 0;

  for (size_t i = 0; i < extra + G_N_ELEMENTS (formats); i++)
    {
      const ScFormat *format = i < extra ? mask_formats[i] : formats[i - extra];

      if (format->recognises (head))
        return format;
      g_string_append_printf (known, "%s%s", i > 0 ? ", " : "", format->name);
    }
  if (sc_hdf5_follows_user_block (input))
    return &sc_hdf5_format;
  sc_fail (error, SC_ERROR_UNSUPPORTED,
           is_mask ? _ ("not a mask in a known format (Spotcheck’s JSON, %s)")
                   : _ ("not a detector image in a known format (%s)"),
           known->str);
  return NULL;
}

const ScFormat *
sc_format_of (ScInput *input, GError **error)
{
  return recognise (input, false, error);
}

bool
sc_is_mask_image (const char *path)
{
  g_autoptr (ScInput) input = sc_input_peek (path, NULL);

  return recognise (input, true, NULL) != NULL;
}

static ScReader *
open_file (const char *path, const ScOpenOptions *options, GError **error)
{
  g_autoptr (ScInput) input = sc_input_open (path, error);
  const ScFormat *format = recognise (input, options->is_mask, error);

  if (format == NULL)
    return NULL;
  if (format == &sc_hdf5_format || (options->dataset == NULL && options->channel == NULL))
    return format->open (g_steal_pointer (&input), options, error);
  sc_fail (error, SC_ERROR_ARGUMENT,
           _ ("--dataset and --channel are for HDF5 files, and this is %s"), format->name);
  return NULL;
}

ScReader *
sc_reader_open (const char *path, const ScOpenOptions *options, GError **error)
{
  ScReader *reader = g_str_has_prefix (path, SC_DEMO_PREFIX)
                         ? sc_demo_open (path + strlen (SC_DEMO_PREFIX), error)
                         : open_file (path, options, error);

  if (reader == NULL && error != NULL && sc_is_event_file (path))
    {
      g_clear_error (error);
      sc_fail (error, SC_ERROR_UNSUPPORTED,
               _ ("this is a tracker event, which only info, find, compare, fit and bench take, "
                  "one at a time"));
    }
  if (reader != NULL)
    reader->saturation_override = options->saturation_value;
  return reader;
}

bool
sc_check_frame_count (uint64_t count, GError **error)
{
  if (count == 0)
    return sc_fail (error, SC_ERROR_CORRUPT, _ ("the dataset has no frames"));
  return count <= SC_MAX_FRAMES
         || sc_fail (error, SC_ERROR_TOO_LARGE, _ ("%.0f frames are too many: the limit is %u"),
                     (double) count, SC_MAX_FRAMES);
}

ScMetadata
sc_metadata_new (void)
{
  return (ScMetadata){ sc_geometry_unknown (), NAN, sc_header_new () };
}

void
sc_metadata_clear (ScMetadata *metadata)
{
  g_clear_pointer (&metadata->header, sc_header_free);
}

void
sc_metadata_offer_saturation (ScMetadata *metadata, double value, const char *source)
{
  if (!isnan (metadata->saturation_value) || !isfinite (value) || value <= 0)
    return;
  metadata->saturation_value = value;
  sc_header_set_saturation_source (metadata->header, source);
}

ScFrame *
sc_frame_with_metadata (ScFrame *frame, const ScMetadata *metadata)
{
  if (frame != NULL)
    {
      frame->geometry = metadata->geometry;
      frame->saturation_value = metadata->saturation_value;
      sc_header_free (frame->header);
      frame->header = sc_header_copy (metadata->header);
    }
  return frame;
}
