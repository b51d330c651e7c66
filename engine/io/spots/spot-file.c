#include "io/spots/spot-file.h"

#include "core/system.h"
#include "io/hdf5/hdf5.h"
#include "io/listing.h"

#define MAX_FILE_BYTES ((size_t) 1 << 30)
#define MAX_COORDINATE 1e7

static const char dials_signature[] = "dials::af::reflection_table";

static bool
read_text (const char *path, ScSpotFile *file, GError **error)
{
  g_autofree char *text = sc_load_text (path, MAX_FILE_BYTES, error);

  if (text == NULL)
    return false;

  const char *start = text + strspn (text, " \t\r\n");
  const size_t first_line = strcspn (start, "\r\n");
  if (g_str_has_prefix (start, "CrystFEL stream format"))
    return sc_spots_from_stream (text, file, error);
  if (*start == '{')
    return sc_spots_from_json (start, file, error);
  if (first_line > 0 && strspn (start, "0123456789+-.eE \t") == first_line
      && strcspn (start, " \t") < first_line)
    return sc_spots_from_xds (text, file, error);
  return sc_spots_from_csv (text, file, error);
}

static bool
read_msgpack (ScInput *input, ScSpotFile *file, GError **error)
{
  const size_t room = MIN (sc_input_size_bound (input), MAX_FILE_BYTES);
  g_autofree uint8_t *bytes = sc_try_alloc (room, 1, error);
  const int64_t size = bytes != NULL ? sc_input_read_some (input, 0, bytes, room, error) : -1;

  return size >= 0 && sc_spots_from_msgpack (bytes, (size_t) size, file, error);
}

ScSpotFile *
sc_spot_file_load (const char *path, GError **error)
{
  g_autoptr (ScInput) input = sc_input_peek (path, error);
  g_autoptr (ScSpotFile) file = g_new0 (ScSpotFile, 1);
  uint8_t head[SC_PROBE_BYTES + 1] = { 0 };

  file->spots = g_array_new (FALSE, FALSE, sizeof (ScListedSpot));
  if (input == NULL || sc_input_read_some (input, 0, head, SC_PROBE_BYTES, error) < 0)
    return NULL;

  const bool read = sc_hdf5_format.recognises (head) ? sc_spots_from_hdf5 (path, file, error)
                    : memmem (head, 40, dials_signature, strlen (dials_signature)) != NULL
                        ? read_msgpack (input, file, error)
                    : sc_is_image_file (path)
                        ? sc_fail (error, SC_ERROR_UNSUPPORTED, _ ("not a spot list"))
                        : read_text (path, file, error);
  for (uint32_t i = 0; read && i < file->spots->len; i++)
    {
      const ScListedSpot *spot = &g_array_index (file->spots, ScListedSpot, i);

      if (!(fabs (spot->x) + fabs (spot->y) < MAX_COORDINATE))
        {
          sc_fail (error, SC_ERROR_CORRUPT, _ ("spot %u has no usable position"), i + 1);
          return NULL;
        }
    }
  return read ? g_steal_pointer (&file) : NULL;
}

void
sc_spot_file_free (ScSpotFile *file)
{
  g_array_unref (file->spots);
  g_clear_pointer (&file->images, g_ptr_array_unref);
  g_free (file);
}

static char *
plain_name (const char *path)
{
  char *name = g_path_get_basename (path);

  if (g_str_has_suffix (name, ".gz") || g_str_has_suffix (name, ".bz2"))
    *strrchr (name, '.') = '\0';
  return name;
}

/* An event ends in the frame's index within its file, as in "//12". */
static bool
find_chunk (const ScSpotFile *file, const ScFrame *frame, double *entry, GError **error)
{
  g_autofree char *wanted = plain_name (frame->path != NULL ? frame->path : "");

  for (uint32_t chunk = 0; chunk < file->images->len; chunk++)
    {
      g_auto (GStrv) parts = g_strsplit (file->images->pdata[chunk], "\n", 2);
      g_autofree char *name = plain_name (parts[0]);
      const char *slash = strrchr (parts[1], '/');

      *entry = chunk;
      if (g_str_equal (name, wanted)
          && g_ascii_strtoull (slash != NULL ? slash + 1 : parts[1], NULL, 10)
                 == frame->index_in_file)
        return true;
    }
  return sc_fail (error, SC_ERROR_ARGUMENT,
                  _ ("none of its %u chunks is for %s, event //%u; entry=N takes one anyway"),
                  file->images->len, wanted, frame->index_in_file);
}

bool
sc_spot_file_entry (const ScSpotFile *file, const ScFrame *frame, double *entry, GError **error)
{
  const int64_t number =
      file->counts_by_file_number && frame->is_whole_file ? sc_file_number (frame->path) : -1;
  bool several = file->n_entries > 1;

  if (file->images != NULL)
    return find_chunk (file, frame, entry, error);
  for (uint32_t i = 1; i < file->spots->len; i++)
    several = several
              || fabs (g_array_index (file->spots, ScListedSpot, i).entry
                       - g_array_index (file->spots, ScListedSpot, 0).entry)
                     > 0;
  *entry = !several ? NAN : number > 0 ? (double) number - 1 : frame->index;
  return true;
}

void
sc_spots_settle_dials (ScSpotFile *file, const double *ids)
{
  bool stills = ids != NULL;

  for (uint32_t i = 0; i < file->spots->len; i++)
    stills = stills && g_array_index (file->spots, ScListedSpot, i).entry == 0.5;
  for (uint32_t i = 0; i < file->spots->len; i++)
    {
      ScListedSpot *spot = &g_array_index (file->spots, ScListedSpot, i);

      spot->entry = stills ? ids[i] : floor (spot->entry);
    }
  file->format = "DIALS";
  file->origin = 0.5;
  file->counts_by_file_number = !stills;
}
