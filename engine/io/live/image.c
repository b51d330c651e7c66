#include "io/live/image.h"

/* Ten times what Jungfraujoch lists at most. */
#define MAX_SPOTS 20000

static double
first_number (const ScCborItem *map, const char *key, const char *other_key)
{
  const double number = sc_cbor_number (sc_cbor_member (map, key));

  return isnan (number) ? sc_cbor_number (sc_cbor_member (map, other_key)) : number;
}

/* No real message has confirmed the layout, so a spot may be a map, a list, or three numbers in a
 * row. Returns the item after it. */
static const ScCborItem *
read_spot (const ScCborItem *list, const ScCborItem *item, ScSentSpot *spot)
{
  const bool is_flat = sc_cbor_is (item, SC_CBOR_NUMBER);
  double numbers[3];

  if (sc_cbor_is (sc_cbor_untagged (item), SC_CBOR_MAP))
    {
      *spot = (ScSentSpot){ first_number (item, "x", "X"), first_number (item, "y", "Y"),
                            first_number (item, "I", "intensity") };
      return sc_cbor_next (list, item);
    }
  for (uint32_t i = 0; i < G_N_ELEMENTS (numbers); i++)
    {
      numbers[i] = sc_cbor_number (is_flat ? item : sc_cbor_element (item, i));
      if (is_flat && item != NULL)
        item = sc_cbor_next (list, item);
    }
  *spot = (ScSentSpot){ numbers[0], numbers[1], numbers[2] };
  return is_flat ? item : sc_cbor_next (list, item);
}

/* NULL for a list of which nothing is understood: that must not pass for an empty one. */
static GArray *
read_spots (const ScCborItem *list)
{
  if (!sc_cbor_is (list, SC_CBOR_ARRAY))
    return NULL;

  g_autoptr (GArray) spots = g_array_new (FALSE, FALSE, sizeof (ScSentSpot));

  for (const ScCborItem *item = sc_cbor_next (list, NULL); item != NULL && spots->len < MAX_SPOTS;)
    {
      ScSentSpot spot;

      item = read_spot (list, item, &spot);
      if (fabs (spot.x) <= SC_MAX_SIDE && fabs (spot.y) <= SC_MAX_SIDE)
        g_array_append_val (spots, spot);
    }
  return spots->len > 0 || list->span == 1 ? g_steal_pointer (&spots) : NULL;
}

ScLiveImage *
sc_live_image_parse (const ScCbor *message, uint32_t usual_id, GError **error)
{
  const ScCborItem *root = sc_cbor_root (message);
  const ScCborItem *data = sc_cbor_member (root, "data");
  const ScCborItem *name = sc_cbor_is (data, SC_CBOR_MAP) ? sc_cbor_next (data, NULL) : NULL;
  const ScCborItem *stated = sc_cbor_member (root, "image_id");
  const double id = stated != NULL ? sc_cbor_number (stated) : usual_id;
  g_autoptr (ScLiveImage) self = g_atomic_rc_box_new0 (ScLiveImage);

  if (name == NULL || !(id >= 0 && id < UINT32_MAX))
    {
      sc_fail (error, SC_ERROR_CORRUPT, "%s",
               name == NULL ? _ ("the image has no data") : _ ("its image_id is out of range"));
      return NULL;
    }
  self->id = (uint32_t) id;
  while (name != NULL && self->n_channels < SC_MAX_CHANNELS)
    {
      const ScCborItem *value = sc_cbor_next (data, name);
      ScLiveChannel *channel = &self->channels[self->n_channels++];

      channel->name = sc_cbor_text (name);
      if (!sc_live_array_parse (message, value, &channel->array, error))
        return NULL;
      name = sc_cbor_next (data, value);
    }
  self->spots = read_spots (sc_cbor_untagged (sc_cbor_member (root, "spots")));
  return g_steal_pointer (&self);
}

ScLiveImage *
sc_live_image_of_frame (const ScFrame *frame, uint32_t id)
{
  ScLiveImage *self = g_atomic_rc_box_new0 (ScLiveImage);

  self->id = id;
  self->channels[self->n_channels++].array = sc_live_array_of_frame (frame);
  self->bytes = g_bytes_get_size (self->channels->array.bytes);
  return self;
}

ScLiveImage *
sc_live_image_ref (const ScLiveImage *image)
{
  return g_atomic_rc_box_acquire ((ScLiveImage *) image);
}

static void
image_clear (void *data)
{
  ScLiveImage *self = data;

  g_clear_pointer (&self->series, sc_live_series_unref);
  g_clear_pointer (&self->spots, g_array_unref);
  for (uint32_t i = 0; i < self->n_channels; i++)
    {
      g_free (self->channels[i].name);
      sc_live_array_clear (&self->channels[i].array);
    }
}

void
sc_live_image_unref (ScLiveImage *image)
{
  g_atomic_rc_box_release_full (image, image_clear);
}

GPtrArray *
sc_live_images_new (void)
{
  return g_ptr_array_new_with_free_func ((GDestroyNotify) sc_live_image_unref);
}
