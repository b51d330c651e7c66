#include "batch/shards.h"

/* An empty @text leaves the value. */
static bool
parse_count (const char *text, uint64_t least, uint64_t *value)
{
  return text != NULL
         && (*text == '\0'
             || g_ascii_string_to_unsigned (text, 10, least, UINT32_MAX, value, NULL));
}

bool
sc_parse_frame_range (const char *text, uint32_t count, uint32_t *begin, uint32_t *end,
                      GError **error)
{
  g_auto (GStrv) ends = g_strsplit (text, ":", 2);
  uint64_t first = 1;
  uint64_t last = 0;

  if (!g_str_equal (text, "all")
      && (!parse_count (ends[0], 1, &first) || !parse_count (ends[ends[1] != NULL], first, &last)))
    return sc_fail (error, SC_ERROR_ARGUMENT,
                    _ ("--frames cannot be “%s”: it takes all, or FIRST:LAST counted from 1"),
                    text);
  if (MAX (first, last) > count)
    return sc_fail (error, SC_ERROR_ARGUMENT, _ ("--frames cannot be “%s”: the last frame is %u"),
                    text, count);
  *begin = (uint32_t) first - 1;
  *end = last > 0 ? (uint32_t) last : count;
  return true;
}

static bool
take_array_task (ScScanSpec *spec, GError **error)
{
  uint64_t id = 0;
  uint64_t least = 0;
  uint64_t count = 0;
  uint64_t step = 1;

  parse_count (g_getenv ("SLURM_ARRAY_TASK_STEP"), 1, &step);
  parse_count (g_getenv ("SLURM_ARRAY_TASK_MIN"), 0, &least);
  if (!parse_count (g_getenv ("SLURM_ARRAY_TASK_ID"), least, &id)
      || !parse_count (g_getenv ("SLURM_ARRAY_TASK_COUNT"), 1, &count))
    return sc_fail (
        error, SC_ERROR_ARGUMENT,
        _ ("SLURM_ARRAY_TASK_ID and SLURM_ARRAY_TASK_COUNT name no task; give --shard I/N"));

  uint64_t most = least + (count - 1) * step;

  parse_count (g_getenv ("SLURM_ARRAY_TASK_MAX"), 0, &most);
  if (count > SC_MAX_FRAMES || most != least + (count - 1) * step || id > most
      || (id - least) % step != 0)
    return sc_fail (error, SC_ERROR_ARGUMENT,
                    _ ("the job array’s tasks are not evenly spaced; give --shard I/N"));
  spec->shard = (uint32_t) ((id - least) / step);
  spec->n_shards = (uint32_t) count;
  return true;
}

bool
sc_parse_shard (const char *text, ScScanSpec *spec, GError **error)
{
  if (text == NULL || g_str_equal (text, "auto"))
    return (text == NULL && g_getenv ("SLURM_ARRAY_TASK_ID") == NULL)
           || take_array_task (spec, error);

  g_auto (GStrv) parts = g_strsplit (text, "/", 2);
  uint64_t shard = 0;
  uint64_t count = 0;

  if (!parse_count (parts[0], 1, &shard) || !parse_count (parts[1], 1, &count) || shard == 0
      || shard > count || count > SC_MAX_FRAMES)
    return sc_fail (error, SC_ERROR_ARGUMENT,
                    _ ("--shard cannot be “%s”: it takes I/N, with I from 1 to N"), text);
  spec->shard = (uint32_t) shard - 1;
  spec->n_shards = (uint32_t) count;
  return true;
}
