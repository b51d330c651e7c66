#include "io/format.h"

#include "io/cbf/cbf.h"
#include "io/demo/demo.h"
#include "io/event-file.h"
#include "io/geometry/reader.h"
#include "io/hdf5/hdf5.h"
#include "io/images/images.h"

/* MRC comes last, since old files of it have no signature. */
static const ScFormat *const formats[] = { &sc_hdf5_format, &sc_tiff_format,   &sc_smv_format,
                                           &sc_edf_format,  &sc_bruker_format, &sc_npy_format,
                                           &sc_cbf_format,  &sc_mrc_format };

/* Masks come in these too. */
static const ScFormat *const mask_formats[] = { &sc_png_format, &sc_fit2d_format };

/* Formats that are not read, by their first bytes. A "?" stands for any byte. */
#define MAGIC(text) text, sizeof (text) - 1
static const struct
{
  const char *name, *magic;
  size_t length;
} unread[] = {
  { "Gatan DigitalMicrograph 3", MAGIC ("\0\0\0\3????\0\0\0\1") },
  { "Gatan DigitalMicrograph 4", MAGIC ("\0\0\0\4????????\0\0\0\1") },
  { "TIA SER", MAGIC ("II\x97\1") },
  { "Merlin", MAGIC ("MQ1,") },
  { "Merlin", MAGIC ("HDR,") },
  { "Merlin", MAGIC ("MPX,") },
  { "mar345", MAGIC ("\xd2\4\0\0") },
  { "mar345", MAGIC ("\0\0\4\xd2") },
  { "R-AXIS", MAGIC ("R-AXIS") },
  { "R-AXIS", MAGIC ("RAXIS") },
};

static bool
check_is_read (const uint8_t *head, GError **error)
{
  for (size_t i = 0; i < G_N_ELEMENTS (unread); i++)
    {
      size_t same = 0;

      while (same < unread[i].length
             && (unread[i].magic[same] == '?' || (uint8_t) unread[i].magic[same] == head[same]))
        same++;
      /* An MRC file starts with its width, which could be anything. */
      if (same == unread[i].length && !sc_mrc_format.recognises (head))
        return sc_fail (
            error, SC_ERROR_UNSUPPORTED,
            _ ("this is a %s file, which Spotcheck does not read; convert it to TIFF, CBF or HDF5"),
            unread[i].name);
    }
  return true;
}

static const ScFormat *
recognise (ScInput *input, bool is_mask, GError **error)
{
  uint8_t head[SC_PROBE_BYTES + 1] = { 0 };
  g_autoptr (GString) known = g_string_new (NULL);

  if (input == NULL || sc_input_read_some (input, 0, head, SC_PROBE_BYTES, error) < 0
      || !check_is_read (head, error))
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
    return options->geometry != NULL
               ? sc_open_with_geometry (format, g_steal_pointer (&input), options, error)
               : format->open (g_steal_pointer (&input), options, error);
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
  return (ScMetadata){ sc_geometry_unknown (), NAN, SC_PLAIN_SENSOR, sc_header_new () };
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

void
sc_metadata_set_response (ScMetadata *metadata, double gain, double pedestal)
{
  if (gain > 0 && isfinite (gain))
    metadata->sensor.gain = gain;
  if (isfinite (pedestal))
    metadata->sensor.pedestal = pedestal + 0;
}

ScFrame *
sc_frame_with_metadata (ScFrame *frame, const ScMetadata *metadata)
{
  if (frame != NULL)
    {
      frame->geometry = metadata->geometry;
      frame->sensor = metadata->sensor;
      frame->saturation_value = metadata->saturation_value;
      sc_header_free (frame->header);
      frame->header = sc_header_copy (metadata->header);
    }
  return frame;
}
