#include "io/spots/chunks.h"

#include "io/paths.h"

/* An event's path is tried against every choice from this many parts of a dataset's. */
#define MAX_PATH_PARTS 10
#define SEVERAL UINT32_MAX
#define COMPARED_BYTES ((size_t) 256 << 10)

/* A file that the stream names. */
typedef struct
{
  char *written; /* without an ending for compression, like the next */
  char *found;   /* its real path, if it is there */
} Image;

struct ScChunks
{
  char *folder;
  uint32_t count;
  GHashTable *images;   /* by the name as it is written */
  GHashTable *by_found; /* borrows them */
  GHashTable *by_name;  /* lists of those with one base name */
  GHashTable *events;   /* from event_key() to a chunk's number from 1, or SEVERAL */
};

static void
image_free (void *data)
{
  Image *image = data;

  g_free (image->written);
  g_free (image->found);
  g_free (image);
}

ScChunks *
sc_chunks_new (const char *stream)
{
  const ScChunks chunks = {
    .folder = sc_folder_of (stream),
    .images = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, image_free),
    .by_found = g_hash_table_new (g_str_hash, g_str_equal),
    .by_name =
        g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_ptr_array_unref),
    .events = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL),
  };

  return g_memdup2 (&chunks, sizeof chunks);
}

void
sc_chunks_free (ScChunks *chunks)
{
  g_hash_table_unref (chunks->events);
  g_hash_table_unref (chunks->by_name);
  g_hash_table_unref (chunks->by_found);
  g_hash_table_unref (chunks->images);
  g_free (chunks->folder);
  g_free (chunks);
}

uint32_t
sc_chunks_count (const ScChunks *chunks)
{
  return chunks->count;
}

static char *
plain_path (const char *path)
{
  const char *ending = sc_path_ending (path, (const char *[]){ ".gz", ".bz2", NULL });

  return g_strndup (path, ending != NULL ? (size_t) (ending - path) : strlen (path));
}

static char *
real_plain_path (const char *path)
{
  g_autofree char *real = realpath (path, NULL);

  return real != NULL ? plain_path (real) : NULL;
}

/* Two names of one file give one image. */
static const Image *
image_named (ScChunks *self, const char *name)
{
  Image *image = g_hash_table_lookup (self->images, name);

  if (image == NULL)
    {
      g_autofree char *beside = g_canonicalize_filename (name, self->folder);

      image = g_new (Image, 1);
      *image =
          (Image){ plain_path (name),
                   real_plain_path (g_file_test (beside, G_FILE_TEST_EXISTS) ? beside : name) };
      g_hash_table_insert (self->images, g_strdup (name), image);

      g_autofree char *base = g_path_get_basename (image->written);

      if (!g_hash_table_contains (self->by_name, base))
        g_hash_table_insert (self->by_name, g_strdup (base), g_ptr_array_new ());
      g_ptr_array_add (g_hash_table_lookup (self->by_name, base), image);
      if (image->found != NULL && !g_hash_table_contains (self->by_found, image->found))
        g_hash_table_insert (self->by_found, image->found, image);
    }
  return image->found != NULL ? g_hash_table_lookup (self->by_found, image->found) : image;
}

static char *
event_key (const Image *image, const char *path, uint64_t index)
{
  return g_strdup_printf ("%p %" G_GUINT64_FORMAT " %s", (const void *) image, index, path);
}

void
sc_chunks_add (ScChunks *chunks, const char *image, const char *event)
{
  const char *mark = strstr (event, "//");
  g_autofree char *path = g_strndup (event, mark != NULL ? (size_t) (mark - event) : 0);
  char *key = event_key (image_named (chunks, image), path,
                         g_ascii_strtoull (mark != NULL ? mark + 2 : event, NULL, 10));

  chunks->count++;
  g_hash_table_insert (
      chunks->events, key,
      GUINT_TO_POINTER (g_hash_table_contains (chunks->events, key) ? SEVERAL : chunks->count));
}

/* How many whole parts two paths have in common at their ends. */
static uint32_t
shared_parts (const char *a, const char *b)
{
  uint32_t parts = 0;

  for (size_t i = strlen (a), j = strlen (b); i > 0 && j > 0 && a[--i] == b[--j];)
    parts += a[i] != '/' && (i == 0 || a[i - 1] == '/') && (j == 0 || b[j - 1] == '/');
  return parts;
}

/* Going by their sizes and both their ends, where the frames are. A master's are elsewhere. */
static bool
is_copy (const ScFrame *frame, const char *path)
{
  g_autoptr (GMappedFile) one = g_mapped_file_new (frame->path, FALSE, NULL);
  g_autoptr (GMappedFile) other = g_mapped_file_new (path, FALSE, NULL);

  if (one == NULL || other == NULL
      || g_mapped_file_get_length (one) != g_mapped_file_get_length (other)
      || (frame->array != NULL && strstr (frame->array, "/data_0") != NULL))
    return false;

  const char *a = g_mapped_file_get_contents (one);
  const char *b = g_mapped_file_get_contents (other);
  const size_t size = MIN (g_mapped_file_get_length (one), COMPARED_BYTES);
  const size_t tail = g_mapped_file_get_length (one) - size;

  return memcmp (a, b, size) == 0 && memcmp (a + tail, b + tail, size) == 0;
}

/* Where @image would be if its folder had moved together with that of @path; NULL if nothing else
 * is there. */
static char *
find_next_door (const Image *image, const char *path)
{
  g_autofree char *folder = g_path_get_dirname (image->written);
  g_autofree char *folder_name = g_path_get_basename (folder);
  g_autofree char *name = g_path_get_basename (path);
  g_autofree char *way = g_build_filename (path, "..", "..", folder_name, name, NULL);
  g_autofree char *there = g_canonicalize_filename (way, NULL);

  return *folder_name != '.' && g_file_test (there, G_FILE_TEST_EXISTS)
                 && !sc_is_same_file (there, path)
             ? g_steal_pointer (&there)
             : NULL;
}

/* The frame's very file; or, as data get moved, the one whose path ends most like the frame's,
 * unless that is still to be found and is no copy. */
static const Image *
find_image (const ScChunks *self, const ScFrame *frame, GError **error)
{
  const char *path = frame->path != NULL ? frame->path : "";
  g_autofree char *real = real_plain_path (path);
  g_autofree char *whole = g_canonicalize_filename (path, NULL);
  g_autofree char *plain = plain_path (whole);
  g_autofree char *base = g_path_get_basename (plain);
  const Image *best = real != NULL ? g_hash_table_lookup (self->by_found, real) : NULL;
  const GPtrArray *namesakes = g_hash_table_lookup (self->by_name, base);
  uint32_t most = 0;
  uint32_t ties = 0;

  if (best != NULL)
    return best;
  for (guint i = 0; namesakes != NULL && i < namesakes->len; i++)
    {
      const Image *image = namesakes->pdata[i];
      const uint32_t parts = shared_parts (image->written, plain);

      if (parts > most)
        {
          best = image;
          most = parts;
          ties = 0;
        }
      ties += parts == most;
    }
  g_autofree char *other = NULL;

  if (best != NULL)
    other = best->found != NULL ? g_strdup (best->found) : find_next_door (best, whole);
  if (best == NULL)
    sc_fail (error, SC_ERROR_ARGUMENT,
             _ ("none of its %u chunks is for %s; entry=N takes one anyway"), self->count, base);
  else if (ties > 1)
    sc_fail (
        error, SC_ERROR_ARGUMENT,
        _ ("it names %u files called %s, and none is clearly this one; entry=N chooses a chunk"),
        ties, base);
  else if (other != NULL && !is_copy (frame, other))
    sc_fail (error, SC_ERROR_ARGUMENT,
             _ ("its chunks are for another file of that name, %s; entry=N takes one anyway"),
             other);
  else
    return best;
  return NULL;
}

/* An event's path has those parts of the dataset's for which the geometry file has a "%". */
bool
sc_chunks_find (const ScChunks *chunks, const ScFrame *frame, uint32_t *chunk, GError **error)
{
  const Image *image = find_image (chunks, frame, error);
  g_auto (GStrv) parts = g_strsplit (
      frame->array != NULL ? frame->array + (*frame->array == '/') : "", "/", MAX_PATH_PARTS);
  uint32_t found = 0;

  if (image == NULL)
    return false;
  for (uint32_t choice = 0; choice < 1U << g_strv_length (parts); choice++)
    {
      g_autoptr (GString) path = g_string_new (NULL);

      for (uint32_t i = 0; choice >> i != 0; i++)
        if (choice >> i & 1)
          g_string_append (g_string_append (path, path->len > 0 ? "/" : ""), parts[i]);

      g_autofree char *key =
          event_key (image, path->str, choice > 0 ? frame->index_in_array : frame->index_in_file);
      const uint32_t number = GPOINTER_TO_UINT (g_hash_table_lookup (chunks->events, key));

      if (number != 0)
        found = found == 0 || found == number ? number : SEVERAL;
    }
  *chunk = found - 1;
  if (found == SEVERAL)
    return sc_fail (error, SC_ERROR_ARGUMENT,
                    _ ("several of its chunks are for frame %u of %s; entry=N chooses one"),
                    frame->index_in_file + 1, image->written);
  return found != 0
         || sc_fail (error, SC_ERROR_ARGUMENT,
                     _ ("none of its %u chunks is for %s, event //%u; entry=N takes one anyway"),
                     chunks->count, image->written, frame->index_in_file);
}
