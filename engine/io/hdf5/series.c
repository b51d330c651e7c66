/* The stack of a DECTRIS master that links to its data files one by one. */
#include "io/hdf5/stack.h"
#include "io/hdf5/values.h"

#define SERIES_PREFIX "data_"

/* With more data files than this, only the first and last are opened to count frames; the others
 * are checked when they are read. */
#define MAX_COUNTED_FILES 400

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
        stack = sc_h5_stack_new (file, array, error);
      if (stack == NULL)
        return NULL;
      member->frames = MIN (array->frames, SC_MAX_FRAMES + 1);
      member->counted = true;
    }
  if (stack == NULL)
    g_propagate_error (error, g_steal_pointer (&first_failure));
  return stack;
}

/* Every data file but the last holds the same number of frames. If only the last is there, the
 * number of its first image tells, unless the user had the series start at another than 1. */
static uint64_t
frames_per_file (hid_t file, const GArray *members, double announced)
{
  uint32_t first = 0;

  while (!g_array_index (members, Member, first).counted)
    first++;

  const Member *member = &g_array_index (members, Member, first);
  g_autofree char *attribute = g_strconcat (member->path, "@image_nr_low", NULL);
  const double candidates[] = { (sc_h5_number (file, attribute) - 1) / first,
                                (announced - (double) member->frames) / first };

  for (size_t i = 0; first > 0 && first + 1 == members->len && i < G_N_ELEMENTS (candidates); i++)
    if (candidates[i] >= (double) member->frames && candidates[i] <= SC_MAX_FRAMES
        && candidates[i] == floor (candidates[i])
        && (!(announced > 0) || ceil (announced / candidates[i]) == members->len))
      return (uint64_t) candidates[i];
  return member->frames;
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

  const uint64_t usual = frames_per_file (file, members, announced);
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
        sc_h5_stack_add_whole (stack, member->path, stack->frames, frames, !member->counted);
      stack->frames += frames;
    }
  return stack;
}
