#include "io/live/series.h"

#include "core/number.h"
#include "io/live/array.h"
#include "io/units.h"

ScLiveSeries *
sc_live_series_new (char *key, double number)
{
  ScLiveSeries *self = g_atomic_rc_box_new0 (ScLiveSeries);

  self->key = key;
  self->number = number;
  self->planned = self->error_value = self->spot_cap = NAN;
  self->metadata = sc_metadata_new ();
  self->metadata.sensor.kind = SC_SENSOR_PIXEL_ARRAY;
  return self;
}

char *
sc_live_series_key (const ScCborItem *message)
{
  char *unique = sc_cbor_text (sc_cbor_member (message, "series_unique_id"));

  return unique != NULL ? unique : sc_cbor_text (sc_cbor_member (message, "series_id"));
}

static double
number_of (const ScCborItem *map, const char *key)
{
  return sc_cbor_number (sc_cbor_member (map, key));
}

static double
in_mm (double metres)
{
  return sc_round_to_digits (1e3 * metres, 14);
}

/* The axis that turns. No message gives its direction in a way that is confirmed. */
static void
take_rotation (const ScCborItem *axes, ScRotation *rotation)
{
  for (const ScCborItem *axis = sc_cbor_next (axes, NULL); axis != NULL;
       axis = sc_cbor_next (axes, axis))
    if (fabs (number_of (axis, "increment")) > 0)
      {
        rotation->start_deg = number_of (axis, "start");
        rotation->width_deg = number_of (axis, "increment");
      }
}

static void
take_geometry (const ScCborItem *start, ScGeometry *geometry)
{
  const double distance = number_of (start, "detector_distance");
  const double wavelength = number_of (start, "incident_wavelength");
  const double energy = number_of (start, "incident_energy");

  geometry->wavelength_a =
      wavelength > 0 || !(energy > 0) ? wavelength : sc_energy_to_wavelength (energy, NULL, "eV");
  /* Manuals have the translation positive, and real messages negative. */
  geometry->distance_mm =
      in_mm (distance > 0 ? distance
                          : fabs (sc_cbor_number (sc_cbor_element (
                              sc_cbor_member (start, "detector_translation"), 2))));
  geometry->pixel_x_mm = in_mm (number_of (start, "pixel_size_x"));
  geometry->pixel_y_mm = in_mm (number_of (start, "pixel_size_y"));
  geometry->beam_x_px = number_of (start, "beam_center_x");
  geometry->beam_y_px = number_of (start, "beam_center_y");
  sc_geometry_drop_placeholders (geometry);
  take_rotation (sc_cbor_untagged (sc_cbor_member (start, "goniometer")), &geometry->rotation);
}

static ScMask *
decode_mask (const ScCbor *start, const ScCborItem *item, GError **error)
{
  const ScMarkers plain = sc_markers_plain (NAN);
  g_auto (ScLiveArray) array = { 0 };
  g_autoptr (ScFrame) flags = sc_live_array_parse (start, item, &array, error)
                                  ? sc_live_array_decode (&array, &plain, error)
                                  : NULL;

  return flags != NULL ? sc_frame_nonzero (flags) : NULL;
}

static void
take_masks (ScLiveSeries *self, const ScCbor *start)
{
  const ScCborItem *masks = sc_cbor_member (sc_cbor_root (start), "pixel_mask");
  const ScCborItem *name = sc_cbor_is (masks, SC_CBOR_MAP) ? sc_cbor_next (masks, NULL) : NULL;

  for (uint32_t i = 0; name != NULL && i < SC_MAX_CHANNELS; i++)
    {
      const ScCborItem *value = sc_cbor_next (masks, name);
      g_autoptr (GError) error = NULL;
      ScMask *bits = decode_mask (start, value, &error);

      if (bits != NULL)
        self->masks[self->n_masks++] = (ScChannelMask){ sc_cbor_text (name), bits };
      else
        sc_header_warn (self->metadata.header, _ ("The stream’s mask is not used: %s"),
                        error->message);
      name = value != NULL ? sc_cbor_next (masks, value) : NULL;
    }
}

void
sc_header_add_message (ScHeader *header, const ScCborItem *message)
{
  for (const ScCborItem *key = sc_cbor_next (message, NULL);
       key != NULL && sc_cbor_next (message, key) != NULL;
       key = sc_cbor_next (message, sc_cbor_next (message, key)))
    {
      g_autofree char *name = sc_cbor_text (key);
      g_autofree char *value = sc_cbor_text (sc_cbor_next (message, key));

      if (name != NULL && value != NULL && !g_str_equal (name, "type"))
        sc_header_add (header, name, value);
    }
}

ScLiveSeries *
sc_live_series_parse (const ScCbor *start)
{
  const ScCborItem *root = sc_cbor_root (start);
  ScLiveSeries *self =
      sc_live_series_new (sc_live_series_key (root), number_of (root, "series_id"));
  g_autofree char *material = sc_cbor_text (sc_cbor_member (root, "sensor_material"));

  self->has_start = true;
  self->planned = number_of (root, "number_of_images");
  self->is_jungfraujoch = sc_cbor_member (root, "magic_number") != NULL;
  self->error_value = number_of (root, "error_value");
  self->spot_cap = number_of (root, "max_spot_count");
  self->first_channel = sc_cbor_text (sc_cbor_element (sc_cbor_member (root, "channels"), 0));
  self->metadata.sensor.thickness_mm = fmax (in_mm (number_of (root, "sensor_thickness")), 0);
  self->metadata.sensor.material = g_intern_string (material);
  sc_metadata_offer_saturation (&self->metadata, number_of (root, "saturation_value"),
                                "saturation_value");
  sc_header_add_message (self->metadata.header, root);
  take_geometry (root, &self->metadata.geometry);
  take_masks (self, start);
  return self;
}

ScLiveSeries *
sc_live_series_ref (const ScLiveSeries *series)
{
  return g_atomic_rc_box_acquire ((ScLiveSeries *) series);
}

static void
series_clear (void *data)
{
  ScLiveSeries *self = data;

  g_free (self->key);
  g_free (self->first_channel);
  sc_metadata_clear (&self->metadata);
  for (uint32_t i = 0; i < self->n_masks; i++)
    {
      g_free (self->masks[i].channel);
      sc_mask_unref (self->masks[i].bits);
    }
}

void
sc_live_series_unref (ScLiveSeries *series)
{
  g_atomic_rc_box_release_full (series, series_clear);
}
