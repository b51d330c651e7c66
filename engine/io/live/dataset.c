#include "io/live/dataset.h"

#include "core/number.h"
#include "io/dataset-class.h"

/* The default of Jungfraujoch's max_spot_count, and its highest value. */
#define USUAL_SPOT_CAP 250
#define HIGHEST_SPOT_CAP 2000

typedef struct
{
  ScDataset base;
  const char *name;
  GPtrArray *images;
  ScOpenOptions options;
} Live;

static const ScLiveChannel *
choose_channel (const ScLiveImage *image, const char *asked, GError **error)
{
  const char *wanted = asked != NULL ? asked : image->series->first_channel;
  g_autoptr (GString) names = g_string_new (NULL);
  uint64_t number = 1;

  for (const ScLiveChannel *each = image->channels; each < image->channels + image->n_channels;
       each++)
    {
      if (g_strcmp0 (each->name, wanted) == 0)
        return each;
      g_string_append_printf (names, "%s%s", names->len > 0 ? ", " : "",
                              each->name != NULL ? each->name : "1");
    }
  if (asked == NULL || g_ascii_string_to_unsigned (asked, 10, 1, image->n_channels, &number, NULL))
    return &image->channels[number - 1];
  sc_fail (error, SC_ERROR_ARGUMENT, _ ("the stream has no channel “%s”, only %s"), asked,
           names->str);
  return NULL;
}

/* A masked pixel has an unsigned type's highest value, or a signed type's lowest. */
static ScMarkers
markers_of (const Live *self, const ScLiveSeries *series, ScSampleType type)
{
  const double stated = self->options.saturation_value;
  const double range = exp2 (8.0 * type.bytes);
  ScMarkers markers =
      sc_markers_for_type (type, isnan (stated) ? series->metadata.saturation_value : stated);

  markers.widened_marker = series->error_value;
  if (type.kind == SC_SAMPLE_UNSIGNED && type.bytes < 4)
    markers.marker_low = markers.marker_high = range - 1;
  if (type.kind == SC_SAMPLE_SIGNED)
    {
      markers.lowest = 1 - range / 2;
      markers.highest = fmin (markers.highest, range / 2 - 2);
    }
  return markers;
}

/* Returns the stream's mask for the channel, or NULL. */
static const ScMask *
find_mask (const ScLiveSeries *series, const ScLiveChannel *channel, ScHeader *header)
{
  for (const ScChannelMask *mask = series->masks; mask < series->masks + series->n_masks; mask++)
    {
      if (g_strcmp0 (mask->channel, channel->name) != 0)
        continue;
      if (mask->bits->width != channel->array.width || mask->bits->height != channel->array.height)
        {
          sc_header_warn (header, _ ("The stream’s mask is not used: %s"),
                          _ ("it is of another size"));
          return NULL;
        }
      sc_header_add_mask_source (header, "pixel_mask");
      return mask->bits;
    }
  return NULL;
}

static bool
is_list_full (const ScLiveImage *image)
{
  const uint32_t count = image->spots != NULL ? image->spots->len : 0;

  if (image->series->spot_cap > 0)
    return count >= image->series->spot_cap;
  return count == USUAL_SPOT_CAP || count == HIGHEST_SPOT_CAP;
}

/* Gives @frame all but its pixels. */
static bool
describe (const Live *self, uint32_t index, const ScLiveChannel *channel, const ScMarkers *markers,
          ScFrame *frame, GError **error)
{
  const ScLiveImage *image = self->images->pdata[index];
  ScOpenOptions options = self->options;
  ScRotation *rotation = &frame->geometry.rotation;

  sc_frame_with_metadata (frame, &image->series->metadata);
  rotation->start_deg += image->id * rotation->width_deg;
  frame->path = g_strdup (self->name);
  frame->index = self->base.count > 1 ? index : image->id;
  frame->index_in_file = image->id;
  frame->sent_spots = image->spots != NULL ? g_array_ref (image->spots) : NULL;
  frame->is_list_full = is_list_full (image);
  frame->is_never_negative =
      frame->is_never_negative || channel->array.type.kind == SC_SAMPLE_UNSIGNED;
  sc_markers_describe (markers, channel->array.type.kind == SC_SAMPLE_FLOAT, frame->header);
  sc_header_add (frame->header, "image_id", sc_format_exact (image->id).text);
  if (channel->name != NULL)
    sc_header_add (frame->header, "channel", channel->name);
  if (!image->series->has_start)
    sc_header_warn (frame->header, _ ("The series had begun before Spotcheck joined it, so its "
                                      "geometry and mask are not known"));
  if (options.geometry != NULL)
    return sc_fail (error, SC_ERROR_ARGUMENT,
                    _ ("a live source takes a .poni or single values, but no .geom or .expt"));
  return sc_open_options_apply (&options, frame, error);
}

/* Only decoding shows whether −1 marks gaps, as it does where a PILATUS's frames are relayed. */
static bool
may_hide_gaps (const ScLiveImage *image, const ScLiveChannel *channel)
{
  return channel->array.type.kind == SC_SAMPLE_SIGNED && !image->series->is_jungfraujoch;
}

static ScFrame *
read_frame (const Live *self, uint32_t index, GError **error)
{
  const ScLiveImage *image = self->images->pdata[index];
  const ScLiveChannel *channel = choose_channel (image, self->options.channel, error);

  if (channel == NULL)
    return NULL;

  const ScMarkers markers = markers_of (self, image->series, channel->array.type);
  g_autoptr (ScFrame) frame = sc_live_array_decode (&channel->array, &markers, error);

  if (frame == NULL || !describe (self, index, channel, &markers, frame, error))
    return NULL;
  if (may_hide_gaps (image, channel))
    sc_frame_mask_evident_gaps (frame);

  const ScMask *mask = find_mask (image->series, channel, frame->header);
  if (mask != NULL)
    sc_frame_apply_mask (frame, mask);
  return g_steal_pointer (&frame);
}

static ScFrame *
live_read (ScDataset *dataset, uint32_t index, GError **error)
{
  ScFrame *frame = read_frame ((Live *) dataset, index, error);

  if (frame == NULL)
    sc_error_name_file (error, ((Live *) dataset)->name);
  return frame;
}

static bool
live_locate (ScDataset *dataset, uint32_t index, ScPacked *packed)
{
  const Live *self = (Live *) dataset;
  const ScLiveImage *image = self->images->pdata[index];
  const ScLiveChannel *channel = choose_channel (image, self->options.channel, NULL);

  if (channel == NULL || channel->array.codec != SC_CODEC_BITSHUFFLE_LZ4
      || channel->array.type.kind == SC_SAMPLE_FLOAT || may_hide_gaps (image, channel))
    return false;

  const ScLiveArray *array = &channel->array;
  const ScMarkers markers = markers_of (self, image->series, array->type);

  packed->chunk = g_bytes_ref (array->bytes);
  packed->frame = sc_frame_new_without_pixels (array->width, array->height);
  packed->packing = (ScPacking){ .width = array->width,
                                 .height = array->height,
                                 .element_bytes = array->type.bytes,
                                 .is_signed = array->type.kind == SC_SAMPLE_SIGNED,
                                 .markers = sc_markers_whole (&markers),
                                 .bytes = (uint32_t) g_bytes_get_size (array->bytes) };
  if (!sc_packed_read_header (packed)
      || !describe (self, index, channel, &markers, packed->frame, NULL))
    {
      sc_packed_clear (packed);
      return false;
    }

  const ScMask *mask = find_mask (image->series, channel, packed->frame->header);
  packed->masked = mask != NULL ? sc_mask_ref (mask) : NULL;
  return true;
}

static ScDatasetFile
live_file_of (const ScDataset *dataset, G_GNUC_UNUSED uint32_t index)
{
  return (ScDatasetFile){ ((const Live *) dataset)->name, 0, dataset->count };
}

static void
live_clear (void *data)
{
  g_ptr_array_unref (((Live *) data)->images);
}

static const ScDatasetClass live_class = {
  .read = live_read, .file_of = live_file_of, .clear = live_clear, .locate = live_locate
};

ScDataset *
sc_live_dataset_new (const ScLiveAddress *address, ScLiveImage *const *images, uint32_t count,
                     const ScOpenOptions *options)
{
  Live *self = g_atomic_rc_box_new0 (Live);

  *self = (Live){ { &live_class, "live", count, 0, g_str_hash (address->text) },
                  address->text,
                  sc_live_images_new (),
                  *options };
  for (uint32_t i = 0; i < count; i++)
    g_ptr_array_add (self->images, sc_live_image_ref (images[i]));
  return &self->base;
}

const ScLiveImage *
sc_live_dataset_image (const ScDataset *dataset, uint32_t index)
{
  return dataset != NULL && dataset->klass == &live_class && index < dataset->count
             ? ((const Live *) dataset)->images->pdata[index]
             : NULL;
}
