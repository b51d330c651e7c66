/* The receiver engine: the spots that an online receiver sent along with a live frame. */
#include "io/spots/spot-file.h"
#include "run/engine.h"

static bool
execute (G_GNUC_UNUSED void *state, const ScWork *work, GError **error)
{
  ScResult *result = work->result;
  const GArray *sent = result->frame->sent_spots;
  const double stated = sc_settings_get (&result->side.settings, "origin");

  if (sent == NULL || result->frame->combined > 1)
    return sc_fail (error, SC_ERROR_ARGUMENT,
                    _ ("no spots came with this frame: only a live Jungfraujoch stream has them"));
  result->threshold_ms = result->time_ms = NAN;
  result->is_capped = result->frame->is_list_full;
  result->list.spots = g_new (ScSpot, sent->len);
  for (uint32_t i = 0; i < sent->len; i++)
    {
      const ScSentSpot *spot = &g_array_index (sent, ScSentSpot, i);
      const ScListedSpot listed = {
        .x = spot->x, .y = spot->y, .intensity = spot->intensity, .pixels = NAN
      };

      if (!sc_listed_spot_place (&listed, isnan (stated) ? 0 : stated, result->frame,
                                 &result->list.spots[result->list.n_spots++], error))
        return false;
    }
  if (sent->len == 0)
    result->note =
        g_strdup (_ ("the receiver’s list is empty, as it also is when its finder is off"));
  else if (result->is_capped)
    result->note =
        g_strdup_printf (_ ("the receiver lists only its strongest %u spots"), sent->len);
  return true;
}

/* It has no state, but NULL would be a failure. */
static void *
open_receiver (G_GNUC_UNUSED const char *argument, G_GNUC_UNUSED uint32_t threads,
               G_GNUC_UNUSED GError **error)
{
  return g_malloc (1);
}

static char *
label (G_GNUC_UNUSED const char *argument)
{
  return g_strdup (_ ("The receiver’s spots"));
}

const ScEngine sc_receiver_engine = {
  .name = "receiver",
  .short_label = N_ ("receiver"),
  .is_foreign = true,
  .is_recorded = true,
  .label = label,
  .open = open_receiver,
  .close = g_free,
  .execute = execute,
};
