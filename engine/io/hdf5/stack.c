#include "io/hdf5/stack.h"

#include "io/hdf5/rehearsal.h"
#include "io/hdf5/values.h"
#include "io/hdf5/virtual.h"

#define SERIES_PREFIX "data_"
#define MAX_OPEN_ARRAYS 64
#define INDEX_BYTES_A_FRAME 64

/* With more data files than this, only the first and last are opened to count frames; the others
 * are checked when they are read. */
#define MAX_COUNTED_FILES 400

typedef struct
{
  ScH5Stack *stack;
  uint64_t frame, channel;
  ScH5MarkerFunc markers;
  void *data;
} Request;

static void
piece_clear (void *data)
{
  ScH5Piece *piece = data;

  g_free (piece->file);
  g_free (piece->path);
}

static ScH5Stack *
stack_new (hid_t origin, const ScH5Array *like, GError **error)
{
  if (!sc_frame_check_size (like->width, like->height, error))
    return NULL;

  ScH5Stack *stack = g_new (ScH5Stack, 1);
  H5Iinc_ref (origin);
  *stack = (ScH5Stack){
    .origin = origin,
    .frames = like->frames,
    .channels = like->channels,
    .width = like->width,
    .height = like->height,
    .floats = like->type.kind == SC_SAMPLE_FLOAT,
    .has_detector_codec =
        like->direct && like->type.bytes == 2 && like->format.codec >= SC_CODEC_BITSHUFFLE_LZ4,
    .pieces = g_array_new (FALSE, FALSE, sizeof (ScH5Piece)),
    .open_arrays =
        g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) sc_h5_array_free),
  };
  g_array_set_clear_func (stack->pieces, piece_clear);
  return stack;
}

void
sc_h5_stack_free (ScH5Stack *stack)
{
  g_hash_table_unref (stack->open_arrays);
  g_array_unref (stack->pieces);
  sc_h5_close (stack->origin);
  g_free (stack);
}

static void
add_whole (ScH5Stack *stack, const char *path, uint64_t first, uint64_t frames, bool assumed)
{
  const ScH5Piece piece = {
    .file = g_strdup ("."),
    .path = g_strdup (path),
    .to = { first, frames, 1, frames },
    .from = { 0, frames, 1, frames },
    .channels = stack->channels,
    .window = { .width = (uint32_t) stack->width, .height = (uint32_t) stack->height },
    .whole = true,
    .expected_frames = assumed ? frames : 0,
  };

  g_array_append_val (stack->pieces, piece);
}

ScH5Stack *
sc_h5_stack_from_dataset (hid_t file, const char *path, GError **error)
{
  SC_H5_LOCKED;
  g_autoptr (ScH5Array) array = sc_h5_array_open (file, path, error);
  ScH5Stack *stack = array != NULL ? stack_new (file, array, error) : NULL;

  if (stack == NULL)
    return NULL;
  if (array->is_virtual && sc_h5_virtual_pieces (array, stack->pieces))
    {
      /* Sources are named from the file that holds the virtual dataset, which a link may have led
       * to. */
      sc_h5_close (stack->origin);
      stack->origin = H5Iget_file_id (array->dataset);
    }
  else
    {
      g_array_set_size (stack->pieces, 0);
      add_whole (stack, path, 0, array->frames, false);
    }
  return stack;
}

bool
sc_h5_is_series_name (const char *name)
{
  return g_str_has_prefix (name, SERIES_PREFIX) && strlen (name) == strlen (SERIES_PREFIX) + 6
         && strspn (name + strlen (SERIES_PREFIX), "0123456789") == 6;
}

typedef struct
{
  char *path;
  uint64_t frames;
  bool counted;
} Member;

static void
member_clear (void *data)
{
  g_free (((Member *) data)->path);
}

/* Opens the members to count their frames, and returns a stack shaped like the first that opens. */
static ScH5Stack *
count_members (hid_t file, GArray *members, GError **error)
{
  g_autoptr (GError) first_failure = NULL;
  ScH5Stack *stack = NULL;

  for (uint32_t i = 0; i < members->len; i++)
    {
      Member *member = &g_array_index (members, Member, i);

      if (members->len > MAX_COUNTED_FILES && stack != NULL && i + 1 < members->len)
        continue;

      g_autoptr (ScH5Array) array =
          sc_h5_array_open (file, member->path, first_failure == NULL ? &first_failure : NULL);
      if (array == NULL)
        continue;
      if (stack == NULL)
        stack = stack_new (file, array, error);
      if (stack == NULL)
        return NULL;
      member->frames = MIN (array->frames, SC_MAX_FRAMES + 1);
      member->counted = true;
    }
  if (stack == NULL)
    g_propagate_error (error, g_steal_pointer (&first_failure));
  return stack;
}

/* Every data file but the last holds the same number of frames. */
static uint64_t
frames_per_file (hid_t file, const GArray *members)
{
  uint32_t first = 0;

  while (!g_array_index (members, Member, first).counted)
    first++;

  const Member *member = &g_array_index (members, Member, first);
  g_autofree char *attribute = g_strconcat (member->path, "@image_nr_low", NULL);
  const double stated = first > 0 ? (sc_h5_number (file, attribute) - 1) / first : NAN;
  return stated >= 1 && stated <= SC_MAX_FRAMES && stated == floor (stated) ? (uint64_t) stated
                                                                            : member->frames;
}

ScH5Stack *
sc_h5_stack_from_series (hid_t file, const char *group, double announced, GError **error)
{
  SC_H5_LOCKED;
  g_auto (ScHid) folder = sc_h5_open (file, group, NULL);
  g_auto (GStrv) names = sc_h5_children (folder);
  g_autoptr (GArray) members = g_array_new (FALSE, FALSE, sizeof (Member));

  g_array_set_clear_func (members, member_clear);
  for (char **name = names; *name != NULL; name++)
    if (sc_h5_is_series_name (*name))
      g_array_append_vals (members, &(Member){ .path = g_strjoin ("/", group, *name, NULL) }, 1);
  if (members->len == 0)
    {
      sc_fail (error, SC_ERROR_CORRUPT, _ ("%s lists no data files"), group);
      return NULL;
    }

  ScH5Stack *stack = count_members (file, members, error);
  if (stack == NULL)
    return NULL;

  const uint64_t usual = frames_per_file (file, members);
  stack->frames = 0;
  for (uint32_t i = 0; i < members->len; i++)
    {
      const Member *member = &g_array_index (members, Member, i);
      const double left = announced - (double) stack->frames;
      const bool is_short_last = i + 1 == members->len && left >= 1 && left < (double) usual;
      const uint64_t frames = member->counted ? member->frames
                              : is_short_last ? (uint64_t) left
                                              : usual;

      if (frames > 0)
        add_whole (stack, member->path, stack->frames, frames, !member->counted);
      stack->frames += frames;
    }
  return stack;
}

/* Which of the series' numbers @value is. */
static bool
series_rank (ScH5Series series, uint64_t value, uint64_t *rank)
{
  if (value < series.start || series.block == 0)
    return false;

  const uint64_t block = series.count == 1 ? 0 : (value - series.start) / series.stride;
  const uint64_t within = value - series.start - block * series.stride;
  *rank = block * series.block + within;
  return block < series.count && within < series.block;
}

typedef struct
{
  hid_t origin;
  const char *file_name, *path;
} Source;

static ScH5Array *
open_array (const Source *source, GError **error)
{
  g_auto (ScHid) file = sc_h5_open_linked_file (source->origin, source->file_name, error);
  ScH5Array *array = file >= 0 ? sc_h5_array_open (file, source->path, error) : NULL;

  if (array == NULL && file >= 0 && !g_str_equal (source->file_name, "."))
    sc_error_name_file (error, source->file_name);
  return array;
}

static void
try_source (void *source)
{
  g_autoptr (ScH5Array) array = open_array (source, NULL);

  if (array != NULL)
    sc_h5_array_exercise (array);
}

static const ScH5Array *
open_source (ScH5Stack *stack, const char *file_name, const char *path, GError **error)
{
  SC_H5_LOCKED;
  g_autofree char *key = g_strjoin ("\n", file_name, path, NULL);
  ScH5Array *array = g_hash_table_lookup (stack->open_arrays, key);

  if (array != NULL)
    return array;
  /* An open file holds half a megabyte, so only those that one frame may need stay open. */
  if (g_hash_table_size (stack->open_arrays)
      >= MIN (2 * stack->pieces_a_frame + 2, MAX_OPEN_ARRAYS))
    g_hash_table_remove_all (stack->open_arrays);

  Source source = { stack->origin, file_name, path };
  if (!sc_h5_rehearse (try_source, &source,
                       stack->frames * INDEX_BYTES_A_FRAME + sc_h5_file_bytes (stack->origin),
                       error))
    {
      sc_error_name_file (error, g_str_equal (file_name, ".") ? path : file_name);
      return NULL;
    }
  array = open_array (&source, error);
  if (array != NULL)
    g_hash_table_insert (stack->open_arrays, g_steal_pointer (&key), array);
  return array;
}

static bool
check_source (const ScH5Piece *piece, const ScH5Array *array, GError **error)
{
  if (piece->whole
      && (array->width != piece->window.width || array->height != piece->window.height))
    return sc_fail (
        error, SC_ERROR_CORRUPT, _ ("its frames are %.0f × %.0f pixels instead of %u × %u"),
        (double) array->width, (double) array->height, piece->window.width, piece->window.height);
  if (piece->expected_frames != 0 && array->frames != piece->expected_frames)
    return sc_fail (error, SC_ERROR_CORRUPT,
                    _ ("it holds %.0f frames where the other data files hold %.0f, so frame "
                       "numbers are uncertain"),
                    (double) array->frames, (double) piece->expected_frames);
  return true;
}

/* Whether the piece has a part of the frame, and which of its frames that is. */
static bool
covers (const Request *request, const ScH5Piece *piece, uint64_t *rank)
{
  return series_rank (piece->to, request->frame, rank)
         && request->channel - piece->to_channel < piece->channels;
}

static const ScH5Array *
open_piece (const Request *request, const ScH5Piece *piece, uint64_t rank, ScH5Window *window,
            GError **error)
{
  const uint64_t number = piece->numbered ? rank / piece->to.block : 0;
  g_autofree char *file =
      piece->numbered ? sc_h5_virtual_name (piece->file, number) : g_strdup (piece->file);
  g_autofree char *path =
      piece->numbered ? sc_h5_virtual_name (piece->path, number) : g_strdup (piece->path);

  rank -= number * piece->to.block;
  *window = piece->window;
  window->frame =
      piece->from.start + rank / piece->from.block * piece->from.stride + rank % piece->from.block;
  window->channel = piece->from_channel + request->channel - piece->to_channel;
  window->frame_width = (uint32_t) request->stack->width;
  return open_source (request->stack, file, path, error);
}

static bool
read_piece (const Request *request, const ScH5Piece *piece, uint64_t rank, ScSink *sink,
            GError **error)
{
  ScH5Window window;
  const ScH5Array *array = open_piece (request, piece, rank, &window, error);

  if (array == NULL)
    return false;

  const ScMarkers markers = request->markers (array->type, request->data);
  if (check_source (piece, array, error)
      && sc_h5_array_read (array, &window, sink, &markers, error))
    return true;

  SC_H5_LOCKED;
  g_autofree char *source = sc_h5_file_name (array->dataset);
  g_autofree char *own = sc_h5_file_name (request->stack->origin);
  g_autofree char *bare = g_path_get_basename (source);
  if (!g_str_equal (source, own))
    sc_error_name_file (error, bare);
  return false;
}

static bool
fill (ScSink *sink, void *data, GError **error)
{
  const Request *request = data;
  ScH5Stack *stack = request->stack;
  uint32_t found = 0;

  for (uint32_t i = 0; i < stack->pieces->len; i++)
    {
      const ScH5Piece *piece = &g_array_index (stack->pieces, ScH5Piece, i);
      uint64_t rank = 0;

      if (!covers (request, piece, &rank))
        continue;
      if (!found && (piece->window.width < stack->width || piece->window.height < stack->height))
        sc_sink_mask (sink, 0, stack->width * stack->height);
      found++;
      stack->pieces_a_frame = MAX (stack->pieces_a_frame, found);
      if (!read_piece (request, piece, rank, sink, error))
        return false;
    }
  return found
         || sc_fail (error, SC_ERROR_CORRUPT, _ ("the virtual dataset maps no data to this frame"));
}

ScFrame *
sc_h5_stack_read (ScH5Stack *stack, uint64_t frame, uint64_t channel, ScH5MarkerFunc markers,
                  void *data, GError **error)
{
  Request request = { stack, frame, channel, markers, data };

  return sc_frame_decode (stack->width, stack->height, stack->floats, fill, &request, error);
}

bool
sc_h5_stack_locate (ScH5Stack *stack, uint64_t frame, uint64_t channel, ScH5MarkerFunc markers,
                    void *data, ScPacked *packed)
{
  const Request request = { stack, frame, channel, markers, data };
  const ScH5Piece *last = NULL;
  uint64_t rank = 0;
  ScH5Window window;

  /* A later piece overwrites an earlier one. */
  for (uint32_t i = stack->pieces->len; last == NULL && i-- > 0;)
    if (covers (&request, &g_array_index (stack->pieces, ScH5Piece, i), &rank))
      last = &g_array_index (stack->pieces, ScH5Piece, i);

  const bool is_whole =
      last != NULL && last->window.width == stack->width && last->window.height == stack->height;
  const ScH5Array *array = is_whole ? open_piece (&request, last, rank, &window, NULL) : NULL;
  if (array == NULL || !check_source (last, array, NULL)
      || !sc_h5_array_locate (array, &window, packed))
    return false;

  const ScMarkers found = markers (array->type, data);
  packed->packing.markers = sc_markers_whole (&found);
  return true;
}
