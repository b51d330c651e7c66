#include "public/private.h"

#include "exchange/spot-formats.h"
#include "render/image-export.h"
#include "run/lattice/indexing.h"
#include "run/measure.h"

SpotcheckResult *
sc_publish (ScResult *found)
{
  g_autofree ScSpot *spots = sc_reported_spots (found);
  SpotcheckResult *result = g_malloc (sizeof *result + found->list.n_spots * sizeof *result->spots);

  result->result = found;
  for (uint32_t i = 0; i < found->list.n_spots; i++)
    result->spots[i] = sc_public_spot (&spots[i]);
  return result;
}

uint32_t
spotcheck_result_count (const SpotcheckResult *result)
{
  return result->result->list.n_spots;
}

const SpotcheckSpot *
spotcheck_result_spots (const SpotcheckResult *result)
{
  return result->spots;
}

uint32_t
spotcheck_result_strong_pixels (const SpotcheckResult *result)
{
  return result->result->strong_pixels;
}

void
spotcheck_result_free (SpotcheckResult *result)
{
  if (result != NULL)
    sc_result_unref (result->result);
  g_free (result);
}

SpotcheckResult *
spotcheck_result_with_mask (const SpotcheckResult *like, const uint8_t *strong)
{
  GError *error = NULL;

  if (!sc_is_given (like, __func__, &error) || !sc_is_given (strong, __func__, &error))
    return sc_reporting (NULL, &error);

  ScSide side = { &sc_file_engine, "mask", like->result->side.algorithm,
                  sc_settings_defaults (like->result->side.settings.table) };

  sc_side_follow (&side, &like->result->side);

  ScResult *result = sc_result_new (like->result->frame, &side, &like->result->task);

  g_free (result->label);
  result->label = g_strdup (_ ("A mask"));
  result->strong = sc_mask_from_stored (result->frame, strong);
  result->partition = sc_stated_partition (result, (ScPartition){ 0 });
  result->threshold_ms = NAN;
  sc_make_spots (result, sc_label);
  return sc_publish (result);
}

bool
spotcheck_result_mask (const SpotcheckResult *result, uint8_t *strong)
{
  GError *error = NULL;

  if (result->result->strong != NULL)
    sc_mask_to_stored (result->result->strong, result->result->frame, strong);
  else
    sc_fail (&error, SC_ERROR_ARGUMENT,
             _ ("A list of spots has no pixels to check against the reference."));
  return sc_reporting (result->result->strong, &error) != NULL;
}

static void
print_report (FILE *file, const void *result)
{
  ScJson json = { .file = file };

  sc_json_begin_object (&json, NULL);
  sc_json_result (&json, result);
  sc_json_end (&json);
}

char *
spotcheck_result_report (const SpotcheckResult *result)
{
  return sc_printed (print_report, result->result);
}

typedef struct
{
  const ScResult *result;
  ScIndexOptions options;
} Indexing;

static void
print_lattice (FILE *file, const void *data)
{
  const Indexing *job = data;
  const ScIndexing indexing = sc_index_on_cpu (job->result, job->options, SC_ALL_THREADS);
  ScJson json = { .file = file };

  sc_json_begin_object (&json, NULL);
  sc_json_indexing (&json, &indexing, job->result->frame);
  sc_json_end (&json);
}

char *
spotcheck_result_index (const SpotcheckResult *result, const char *cell)
{
  GError *error = NULL;
  Indexing job = { .result = result->result };

  return sc_reporting (
      sc_index_options_parse (cell, &job.options, &error) ? sc_printed (print_lattice, &job) : NULL,
      &error);
}

void *
spotcheck_result_picture (const SpotcheckResult *result, size_t *size)
{
  return sc_publish_picture (sc_result_picture (result->result), size);
}
