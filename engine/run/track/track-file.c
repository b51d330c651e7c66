/* A list of tracks to fit, as JSON. */
#include "io/input.h"
#include "run/track/fitting.h"

#define MAX_BYTES ((size_t) 200 << 20)
/* 3.8 T */
#define USUAL_FIELD 0.0113921

/* A null stands for a number that JSON cannot hold, and fails the fit. */
static bool
read_row (JsonArray *rows, guint index, double *values, guint count)
{
  JsonNode *node = json_array_get_element (rows, index);
  JsonArray *row = JSON_NODE_HOLDS_ARRAY (node) ? json_node_get_array (node) : NULL;

  for (guint i = 0; row != NULL && json_array_get_length (row) == count && i < count; i++)
    {
      JsonNode *cell = json_array_get_element (row, i);
      const GType type = json_node_get_value_type (cell);

      if (type != G_TYPE_DOUBLE && type != G_TYPE_INT64 && !JSON_NODE_HOLDS_NULL (cell))
        return false;
      values[i] = JSON_NODE_HOLDS_NULL (cell) ? NAN : json_node_get_double (cell);
    }
  return row != NULL && json_array_get_length (row) == count;
}

static bool
read_track (JsonNode *node, guint number, ScTrack *track, GError **error)
{
  JsonObject *object = JSON_NODE_HOLDS_OBJECT (node) ? json_node_get_object (node) : NULL;
  JsonArray *hits = sc_json_array (object, "hits");
  JsonArray *covariances = sc_json_array (object, "hit_cov");

  *track =
      (ScTrack){ .field = sc_json_has (object, "B") ? sc_json_member (object, "B") : USUAL_FIELD,
                 .n_hits = hits != NULL ? json_array_get_length (hits) : 0 };
  if (track->n_hits < SC_MIN_HITS || track->n_hits > SC_MAX_HITS)
    return sc_fail (error, SC_ERROR_CORRUPT, _ ("track %u: “hits” must list 3, 4 or 5 hits"),
                    number);
  if (covariances == NULL || json_array_get_length (covariances) != track->n_hits)
    return sc_fail (error, SC_ERROR_CORRUPT,
                    _ ("track %u: “hit_cov” must have an entry for each hit"), number);
  if (!(track->field > 0))
    return sc_fail (error, SC_ERROR_CORRUPT, _ ("track %u: “B” must be a number above 0"), number);
  for (guint i = 0; i < track->n_hits; i++)
    {
      double numbers[SC_HIT_NUMBERS];

      if (!read_row (hits, i, numbers, 3) || !read_row (covariances, i, numbers + 3, 6))
        return sc_fail (error, SC_ERROR_CORRUPT,
                        _ ("track %u: hit %u needs three numbers in “hits”, and six in “hit_cov”"),
                        number, i + 1);
      memcpy (&track->hits[i], numbers, sizeof numbers);
    }
  return true;
}

GArray *
sc_tracks_load (const char *path, GError **error)
{
  g_autofree char *text = sc_load_text (path, MAX_BYTES, error);
  g_autoptr (JsonObject) root = text != NULL ? sc_json_parse_object (text, error) : NULL;
  JsonArray *list = sc_json_array (root, "tracks");
  g_autoptr (GArray) tracks = g_array_new (FALSE, FALSE, sizeof (ScTrack));
  bool is_sound =
      list != NULL
      || (root != NULL && sc_fail (error, SC_ERROR_CORRUPT, _ ("it has no list of “tracks”")));

  for (guint i = 0; is_sound && i < json_array_get_length (list); i++)
    is_sound = read_track (json_array_get_element (list, i), i + 1,
                           &g_array_index (g_array_set_size (tracks, i + 1), ScTrack, i), error);
  if (!is_sound)
    sc_error_name_file (error, path);
  return is_sound ? g_steal_pointer (&tracks) : NULL;
}
