#include "io/spots/spot-file.h"

#include "core/system.h"
#include "io/hdf5/hdf5.h"
#include "io/listing.h"
#include "io/paths.h"

#define MAX_FILE_BYTES ((size_t) 1 << 30)
#define MAX_COORDINATE 1e7

static const char dials_signature[] = "dials::af::reflection_table";

static GMutex lock; /* for the files that are loaded, and their users */
static GSList *loaded;

static bool
read_text (const char *path, ScSpotFile *file, GError **error)
{
  g_autofree char *text = sc_load_text (path, MAX_FILE_BYTES, error);

  if (text == NULL)
    return false;

  const char *start = text + strspn (text, " \t\r\n");
  const size_t first_line = strcspn (start, "\r\n");
  if (g_str_has_prefix (start, "CrystFEL stream format"))
    return sc_spots_from_stream (text, path, file, error);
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

static bool
read_any (const char *path, ScSpotFile *file, GError **error)
{
  g_autoptr (ScInput) input = sc_input_peek (path, error);
  char head[40] = "";

  if (input == NULL || sc_input_read_some (input, 0, head, sizeof head, error) < 0)
    return false;
  if (sc_format_of (input, NULL) == &sc_hdf5_format)
    return sc_spots_from_hdf5 (path, file, error);
  if (memmem (head, sizeof head, dials_signature, strlen (dials_signature)) != NULL)
    return read_msgpack (input, file, error);
  if (sc_is_mask_image (path))
    return sc_fail (error, SC_ERROR_UNSUPPORTED, _ ("not a spot list"));
  return read_text (path, file, error);
}

static int
by_entry (const void *left, const void *right)
{
  const double a = ((const ScListedSpot *) left)->entry;
  const double b = ((const ScListedSpot *) right)->entry;

  return isnan (a) || isnan (b) ? (isnan (a) != 0) - (isnan (b) != 0) : (a > b) - (a < b);
}

static bool
read_sorted (const char *path, ScSpotFile *file, GError **error)
{
  bool is_sorted = true;

  if (!read_any (path, file, error))
    return false;
  for (uint32_t i = 0; i < file->spots->len; i++)
    {
      const ScListedSpot *spot = &g_array_index (file->spots, ScListedSpot, i);

      if (!(fabs (spot->x) + fabs (spot->y) < MAX_COORDINATE))
        return sc_fail (error, SC_ERROR_CORRUPT, _ ("spot %u has no usable position"), i + 1);
      file->is_joined |= spot->z != 0 && fabs (spot->z - floor (spot->z) - 0.5) > 1e-3;
      is_sorted = is_sorted && (i == 0 || by_entry (spot - 1, spot) <= 0);
    }
  if (!is_sorted)
    g_array_sort (file->spots, by_entry);
  return true;
}

static void
destroy (ScSpotFile *file)
{
  g_array_unref (file->spots);
  g_clear_pointer (&file->chunks, sc_chunks_free);
  g_free (file);
}

ScSpotFile *
sc_spot_file_load (const char *path, GError **error)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);
  struct stat now = { 0 };

  stat (path, &now);
  for (const GSList *item = loaded; item != NULL; item = item->next)
    {
      ScSpotFile *file = item->data;

      if (sc_file_is_unchanged (&file->status, &now))
        {
          file->users++;
          return file;
        }
    }

  ScSpotFile *file = g_new (ScSpotFile, 1);

  *file = (ScSpotFile){ .spots = g_array_new (FALSE, FALSE, sizeof (ScListedSpot)),
                        .status = now,
                        .users = 1 };
  if (!read_sorted (path, file, error))
    {
      destroy (file);
      return NULL;
    }
  loaded = g_slist_prepend (loaded, file);
  return file;
}

void
sc_spot_file_free (ScSpotFile *file)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

  if (--file->users > 0)
    return;
  loaded = g_slist_remove (loaded, file);
  destroy (file);
}

/* How many spots come before those of @entry, or with @includes, up to their end. */
static uint32_t
count_before (const ScSpotFile *file, double entry, bool includes)
{
  uint32_t low = 0;

  for (uint32_t high = file->spots->len; low < high;)
    {
      const uint32_t middle = low + (high - low) / 2;

      if (by_entry (&g_array_index (file->spots, ScListedSpot, middle),
                    &(ScListedSpot){ .entry = entry })
          < includes)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

void
sc_spot_file_ranges (const ScSpotFile *file, double entry, uint32_t ranges[2][2])
{
  ranges[0][0] = isnan (entry) ? 0 : count_before (file, entry, false);
  ranges[0][1] = count_before (file, entry, true);
  ranges[1][0] = count_before (file, NAN, isnan (entry));
  ranges[1][1] = file->spots->len;
}

bool
sc_spot_file_entry (const ScSpotFile *file, const ScFrame *frame, double *entry, GError **error)
{
  const int64_t number =
      file->counts_by_file_number && frame->is_whole_file ? sc_file_number (frame->path) : -1;
  const uint32_t numbered = count_before (file, NAN, false);
  const ScListedSpot *spots = (const ScListedSpot *) file->spots->data;
  uint32_t chunk = 0;

  if (file->chunks != NULL && !sc_chunks_find (file->chunks, frame, &chunk, error))
    return false;
  if (file->chunks != NULL)
    *entry = chunk;
  else if (file->n_entries > 1 || (numbered > 0 && spots[0].entry != spots[numbered - 1].entry))
    *entry = number >= 0 ? (double) number - 1 : frame->index;
  else
    *entry = NAN;
  return true;
}

bool
sc_listed_spot_place (const ScListedSpot *listed, double origin, const ScFrame *frame, ScSpot *spot,
                      GError **error)
{
  const ScDetector *detector = frame->geometry.detector;
  const bool has_pixels = listed->pixels >= 1 && listed->pixels <= SC_MAX_PIXELS;
  ScPoint at = sc_from_stored (frame, listed->x - origin, listed->y - origin);

  if (listed->panel > sc_geometry_panels (&frame->geometry))
    return sc_fail (
        error, SC_ERROR_ARGUMENT,
        _ ("it has spots on panel %u, which this frame lacks; give its detector with --geometry"),
        listed->panel - 1);
  if (listed->panel > 0 && detector != NULL)
    {
      const ScRegion block = detector->panels[listed->panel - 1].blocks[frame->geometry.layout];

      at = (ScPoint){ listed->x - origin + block.left, listed->y - origin + block.top };
    }
  *spot = (ScSpot){ .x = at.x,
                    .y = at.y,
                    .intensity = listed->intensity,
                    .d_a = sc_geometry_resolution (&frame->geometry, at.x, at.y),
                    .pixels = has_pixels ? (uint32_t) listed->pixels : 0 };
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

      spot->z = stills ? 0 : spot->entry;
      spot->entry = stills ? ids[i] : floor (spot->entry);
    }
  file->format = "DIALS";
  file->origin = 0.5;
  file->counts_by_file_number = !stills;
}
