#include "batch/merge.h"

#include "batch/scan-file.h"
#include "io/output.h"

typedef enum
{
  SHARD_MISSING,
  SHARD_UNFINISHED,
  SHARD_WHOLE,
} ShardState;

/* "2, 5-7", counted from 1; or NULL. */
static char *
list_shards (const uint8_t *states, uint32_t count, ShardState wanted, uint32_t *listed)
{
  GString *text = g_string_new (NULL);

  *listed = 0;
  for (uint32_t first = 0, end = 0; first < count; first = end + 1)
    {
      for (end = first; end < count && states[end] == wanted;)
        end++;
      if (end > first)
        g_string_append_printf (text, "%s%u", text->len > 0 ? ", " : "", first + 1);
      if (end > first + 1)
        g_string_append_printf (text, end > first + 2 ? "-%u" : ", %u", end);
      *listed += end - first;
    }
  return g_string_free (text, text->len == 0);
}

static char *
describe_gaps (const uint8_t *states, uint32_t count)
{
  GString *text = g_string_new (NULL);
  uint32_t listed = 0;
  g_autofree char *missing = list_shards (states, count, SHARD_MISSING, &listed);

  if (missing != NULL)
    g_string_printf (text,
                     ngettext ("shard %s of %u is missing", "shards %s of %u are missing", listed),
                     missing, count);

  g_autofree char *unfinished = list_shards (states, count, SHARD_UNFINISHED, &listed);

  if (unfinished != NULL)
    g_string_append_printf (
        g_string_append (text, missing != NULL ? "; " : ""),
        ngettext ("shard %s of %u is unfinished", "shards %s of %u are unfinished", listed),
        unfinished, count);
  return g_string_free (text, text->len == 0);
}

static const char *
misfit (const ScScanSpec *spec, const ScScanSpec *first, const uint8_t *states)
{
  const char *conflict = sc_scan_spec_conflict (spec, first, NULL);

  if (conflict != NULL)
    return conflict;
  if (spec->begin != first->begin || spec->end != first->end || spec->n_shards != first->n_shards)
    return _ ("its frames were shared out in another way");
  return states[spec->shard] != SHARD_MISSING ? _ ("its shard is given twice") : NULL;
}

ScScan *
sc_scan_merge (const char *const *paths, bool allows_gaps, char **gaps, GError **error)
{
  g_autoptr (ScScan) whole = NULL;
  g_autofree uint8_t *states = NULL;
  ScScanSpec first = { 0 };

  for (const char *const *path = paths; *path != NULL; path++)
    {
      g_autoptr (ScScan) shard = sc_scan_load (*path, error);

      if (shard == NULL)
        return NULL;

      ScScanSpec spec = sc_scan_spec (shard);
      const ScScanTally tally = sc_scan_tally (shard, 0);

      if (states == NULL)
        {
          first = spec;
          states = g_malloc0 (first.n_shards);
        }
      if (misfit (&spec, &first, states) != NULL)
        {
          sc_fail (error, SC_ERROR_ARGUMENT, _ ("%s: cannot be merged with %s: %s"), *path,
                   paths[0], misfit (&spec, &first, states));
          return NULL;
        }
      states[spec.shard] = tally.finished == tally.frames ? SHARD_WHOLE : SHARD_UNFINISHED;
      spec.shard = 0;
      spec.n_shards = 1;
      if (whole == NULL)
        whole = sc_scan_new (&spec, error);
      if (whole == NULL)
        return NULL;
      sc_scan_absorb (whole, shard, UINT32_MAX);
    }
  *gaps = describe_gaps (states, first.n_shards);
  return *gaps == NULL || allows_gaps || sc_fail (error, SC_ERROR_ARGUMENT, "%s", *gaps)
             ? g_steal_pointer (&whole)
             : NULL;
}

bool
sc_scan_save_merged (ScScan *whole, const char *path, GError **error)
{
  if (!sc_check_output (path, SC_FILE_SCAN, error))
    return false;
  if (!sc_file_has_content (path))
    return sc_scan_save (whole, path, error);

  g_autoptr (ScScan) earlier = sc_scan_load (path, error);

  if (earlier == NULL)
    return false;

  const ScScanSpec was = sc_scan_spec (earlier);
  const ScScanSpec is = sc_scan_spec (whole);
  const char *conflict = sc_scan_spec_conflict (&was, &is, NULL);

  if (conflict == NULL && !sc_scan_covers (whole, earlier))
    conflict = _ ("it has frames that these shards lack");
  if (conflict != NULL)
    return sc_fail (error, SC_ERROR_ARGUMENT,
                    _ ("%s: this scan would be lost, as %s; choose another name, or remove it"),
                    path, conflict);
  return sc_scan_save (whole, path, error);
}
