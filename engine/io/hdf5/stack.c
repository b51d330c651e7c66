#include "io/hdf5/stack.h"

#include "io/hdf5/trial-run.h"
#include "io/hdf5/virtual.h"

#define MAX_OPEN_ARRAYS 64
#define INDEX_BYTES_A_FRAME 64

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

static void
take_type (ScH5Stack *stack, const ScH5Array *like)
{
  stack->floats = like->type.kind == SC_SAMPLE_FLOAT;
  stack->has_detector_codec =
      like->direct && like->type.bytes == 2 && like->format.codec >= SC_CODEC_BITSHUFFLE_LZ4;
}

ScH5Stack *
sc_h5_stack_new (hid_t origin, const ScH5Array *like, GError **error)
{
  if (!sc_frame_check_size (like->width, like->height, error))
    return NULL;

  ScH5Stack *stack = g_new (ScH5Stack, 1);
  H5Iinc_ref (origin);
  *stack = (ScH5Stack){
    .origin = origin,
    .named_in = H5I_INVALID_HID,
    .frames = like->frames,
    .channels = like->channels,
    .width = like->width,
    .height = like->height,
    .pieces = g_array_new (FALSE, FALSE, sizeof (ScH5Piece)),
    .open_arrays =
        g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) sc_h5_array_free),
  };
  take_type (stack, like);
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

void
sc_h5_stack_add_whole (ScH5Stack *stack, const char *path, uint64_t first, uint64_t frames,
                       bool assumed)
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

typedef struct
{
  hid_t origin;
  const char *file_name, *path;
} Source;

static ScH5Array *
open_array (const Source *source, GError **error)
{
  g_auto (ScHid) file =
      sc_h5_open_linked_file (source->origin, source->file_name, SC_H5_SOURCE_FOLDERS, error);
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
  if (!sc_h5_trial_run (try_source, &source,
                        stack->frames * INDEX_BYTES_A_FRAME + sc_h5_file_bytes (stack->origin),
                        error))
    {
      stack->met_harmful_source = true;
      sc_error_name_file (error, g_str_equal (file_name, ".") ? path : file_name);
      return NULL;
    }
  array = open_array (&source, error);
  if (array == NULL)
    return NULL;

  g_autofree char *found = sc_h5_file_name (array->dataset);

  array->in_use = sc_in_use_new (found);
  g_hash_table_insert (stack->open_arrays, g_steal_pointer (&key), array);
  return array;
}

/* Its type is that of the first source that opens. */
static ScH5Stack *
stack_from_newer (hid_t file, const char *path)
{
  g_auto (ScHid) origin = H5I_INVALID_HID;
  ScH5Array shape = { 0 };
  g_autoptr (GArray) mappings = sc_h5_mappings_of_newer (file, path, &shape, &origin);
  g_autoptr (ScH5Stack) stack = mappings != NULL ? sc_h5_stack_new (origin, &shape, NULL) : NULL;

  if (stack == NULL || !sc_h5_virtual_pieces (&shape, mappings, stack->pieces))
    return NULL;
  for (guint i = 0; i < stack->pieces->len; i++)
    {
      const ScH5Piece *piece = &g_array_index (stack->pieces, ScH5Piece, i);
      g_autoptr (ScH5Array) source =
          open_array (&(Source){ origin, piece->file, piece->path }, NULL);

      if (source != NULL)
        {
          take_type (stack, source);
          break;
        }
    }
  stack->path = g_intern_string (path);
  return g_steal_pointer (&stack);
}

/* Sources are named from the file that holds the virtual dataset, which a link may have led to. */
static void
change_origin (ScH5Stack *stack, hid_t object)
{
  sc_h5_close (stack->origin);
  stack->origin = H5Iget_file_id (object);
}

static void
leave_to_hdf5 (ScH5Stack *stack, hid_t file)
{
  SC_H5_LOCKED;

  change_origin (stack, file);
  stack->named_in = H5I_INVALID_HID;
  g_hash_table_remove_all (stack->open_arrays);
  g_array_set_size (stack->pieces, 0);
  sc_h5_stack_add_whole (stack, stack->path, 0, stack->frames, false);
}

ScH5Stack *
sc_h5_stack_from_dataset (hid_t file, const char *path, GError **error)
{
  SC_H5_LOCKED;
  g_autoptr (GError) failure = NULL;
  g_autoptr (ScH5Array) array = sc_h5_array_open (file, path, &failure);
  ScH5Stack *stack =
      array != NULL ? sc_h5_stack_new (file, array, &failure) : stack_from_newer (file, path);

  if (stack == NULL)
    g_propagate_error (error, g_steal_pointer (&failure));
  if (stack == NULL || array == NULL)
    return stack;

  g_autoptr (GArray) mappings = array->is_virtual ? sc_h5_mappings_of (array->dataset) : NULL;

  stack->path = g_intern_string (path);
  stack->named_in = file;
  if (mappings != NULL && sc_h5_virtual_pieces (array, mappings, stack->pieces))
    change_origin (stack, array->dataset);
  else
    leave_to_hdf5 (stack, file);
  return stack;
}

ScH5Stack *
sc_h5_stack_from_datasets (hid_t file, GStrv paths, GError **error)
{
  g_autoptr (ScH5Stack) stack = NULL;
  uint64_t frames = 0;

  for (char **path = paths; *path != NULL; path++)
    {
      g_autoptr (ScH5Array) array = sc_h5_array_open (file, *path, error);

      if (array != NULL && stack == NULL)
        stack = sc_h5_stack_new (file, array, error);
      if (array == NULL || stack == NULL)
        return NULL;
      sc_h5_stack_add_whole (stack, *path, frames, array->frames, false);
      stack->frames = frames += array->frames;
    }
  return g_steal_pointer (&stack);
}

/* A source that is selected whole need only have as many elements as its place. */
static bool
is_reshaped (const ScH5Stack *stack, const ScH5Piece *piece)
{
  SC_H5_LOCKED;
  g_auto (ScHid) file =
      sc_h5_open_linked_file (stack->origin, piece->file, SC_H5_SOURCE_FOLDERS, NULL);
  g_auto (ScHid) source = sc_h5_open (file, piece->path, NULL);
  hsize_t dims[H5S_MAX_RANK];
  const int32_t rank = sc_h5_shape (source, dims);
  const double room = (double) piece->to.count * (double) piece->to.block * (double) piece->channels
                      * piece->window.width * piece->window.height;
  double elements = 1;

  for (int32_t i = 0; i < rank; i++)
    elements *= (double) dims[i];
  return rank > 0 && elements == room
         && (rank < 2 || rank > SC_H5_MAX_RANK || dims[rank - 1] != piece->window.width
             || dims[rank - 2] != piece->window.height
             || (rank == 4 ? dims[1] : 1) != piece->channels);
}

static bool
check_source (const ScH5Piece *piece, const ScH5Array *array, GError **error)
{
  if (piece->whole
      && (array->width != piece->window.width || array->height != piece->window.height))
    return sc_fail (
        error, SC_ERROR_CORRUPT, _ ("its frames are %.0f × %.0f pixels instead of %u × %u"),
        (double) array->width, (double) array->height, piece->window.width, piece->window.height);
  if (piece->whole && array->channels != piece->channels)
    return sc_fail (error, SC_ERROR_CORRUPT, _ ("it has %.0f channels instead of %.0f"),
                    (double) array->channels, (double) piece->channels);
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
  return sc_h5_series_rank (piece->to, request->frame, rank)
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

static bool
has_reshaped_source (const Request *request)
{
  const ScH5Stack *stack = request->stack;
  uint64_t rank = 0;

  for (guint i = 0; stack->named_in >= 0 && i < stack->pieces->len; i++)
    {
      const ScH5Piece *piece = &g_array_index (stack->pieces, ScH5Piece, i);

      if (piece->whole && covers (request, piece, &rank) && is_reshaped (stack, piece))
        return true;
    }
  return false;
}

ScFrame *
sc_h5_stack_read (ScH5Stack *stack, uint64_t frame, uint64_t channel, ScH5MarkerFunc markers,
                  void *data, GError **error)
{
  Request request = { stack, frame, channel, markers, data };
  g_autoptr (GError) failure = NULL;
  ScFrame *read =
      sc_frame_decode (stack->width, stack->height, stack->floats, fill, &request, &failure);

  if (read == NULL && !stack->met_harmful_source && has_reshaped_source (&request))
    {
      leave_to_hdf5 (stack, stack->named_in);
      return sc_h5_stack_read (stack, frame, channel, markers, data, error);
    }
  if (read == NULL)
    g_propagate_error (error, g_steal_pointer (&failure));
  return read;
}

const char *
sc_h5_stack_array_of (const ScH5Stack *stack, uint64_t frame, uint32_t *index)
{
  guint low = 0;

  *index = (uint32_t) frame;
  if (stack->path != NULL)
    return stack->path;
  for (guint high = stack->pieces->len; high - low > 1;)
    {
      const guint middle = (low + high) / 2;

      *(g_array_index (stack->pieces, ScH5Piece, middle).to.start <= frame ? &low : &high) = middle;
    }
  *index -= (uint32_t) g_array_index (stack->pieces, ScH5Piece, low).to.start;
  return g_intern_string (g_array_index (stack->pieces, ScH5Piece, low).path);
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
