/* The public interface, over the engine's own types. */
#include "public/spotcheck.h"

#include "compare/diagnosis.h"
#include "compare/verdict.h"
#include "core/system.h"
#include "io/dataset.h"
#include "run/runner.h"

#include <dlfcn.h>
#include <unistd.h>

G_STATIC_ASSERT (SPOTCHECK_MASKED == SC_MASKED && SPOTCHECK_SATURATED == SC_SATURATED);

struct SpotcheckResult
{
  ScResult *result;
  SpotcheckSpot spots[];
};

static GPrivate last_error = G_PRIVATE_INIT (g_free);

/* The CUDA module and the translations lie beside this library, not beside the caller's program. */
__attribute__ ((constructor)) static void
locate_library (void)
{
  Dl_info self;

  if (dladdr (&last_error, &self) != 0)
    sc_set_own_location (self.dli_fname);
  sc_bind_translations ();
}

/* Returns @value, and keeps the message of @error, which it takes. */
static void *
reporting (void *value, GError **error)
{
  if (*error != NULL)
    g_private_replace (&last_error, sc_printable ((*error)->message));
  g_clear_error (error);
  return value;
}

static bool
is_given (const void *argument, const char *function, GError **error)
{
  return argument != NULL
         || sc_fail (error, SC_ERROR_ARGUMENT, _ ("%s() was given NULL"), function);
}

const char *
spotcheck_version (void)
{
  return SC_VERSION;
}

const char *
spotcheck_error (void)
{
  const char *text = g_private_get (&last_error);

  return text != NULL ? text : "";
}

SpotcheckDataset *
spotcheck_dataset_open (const char *path)
{
  GError *error = NULL;

  return reporting (is_given (path, __func__, &error) ? sc_dataset_open (path, &error) : NULL,
                    &error);
}

uint32_t
spotcheck_dataset_frames (const SpotcheckDataset *dataset)
{
  return sc_dataset_count ((const ScDataset *) dataset);
}

SpotcheckFrame *
spotcheck_dataset_read (const SpotcheckDataset *dataset, uint32_t number)
{
  GError *error = NULL;
  const bool is_valid =
      is_given (dataset, __func__, &error)
      && (number > 0 || sc_fail (&error, SC_ERROR_ARGUMENT, _ ("frames count from 1")));

  return reporting (is_valid ? sc_dataset_read ((ScDataset *) dataset, number - 1, &error) : NULL,
                    &error);
}

void
spotcheck_dataset_free (SpotcheckDataset *dataset)
{
  if (dataset != NULL)
    sc_dataset_unref ((ScDataset *) dataset);
}

SpotcheckFrame *
spotcheck_frame_new (const int32_t *pixels, uint32_t width, uint32_t height)
{
  GError *error = NULL;
  ScFrame *frame =
      is_given (pixels, __func__, &error) ? sc_frame_new (width, height, &error) : NULL;

  if (frame != NULL && pixels != NULL)
    memcpy (frame->pixels, pixels, sc_frame_size (frame) * sizeof *pixels);
  return reporting (frame, &error);
}

uint32_t
spotcheck_frame_width (const SpotcheckFrame *frame)
{
  return ((const ScFrame *) frame)->width;
}

uint32_t
spotcheck_frame_height (const SpotcheckFrame *frame)
{
  return ((const ScFrame *) frame)->height;
}

const int32_t *
spotcheck_frame_pixels (const SpotcheckFrame *frame)
{
  return ((const ScFrame *) frame)->pixels;
}

static SpotcheckResult *
publish (ScResult *found)
{
  g_autofree ScSpot *spots = sc_reported_spots (found);
  SpotcheckResult *result = g_malloc (sizeof *result + found->list.n_spots * sizeof *result->spots);

  result->result = found;
  for (uint32_t i = 0; i < found->list.n_spots; i++)
    result->spots[i] = (SpotcheckSpot){ spots[i].x,   spots[i].y,      spots[i].intensity,
                                        spots[i].d_a, spots[i].pixels, spots[i].max };
  return result;
}

/* Each thread keeps a runner for each engine, so that a loop over frames opens none twice. */
static ScRunner *
runner_for (const ScEngine *engine)
{
  static GPrivate runners = G_PRIVATE_INIT ((GDestroyNotify) g_hash_table_unref);
  static _Thread_local pid_t owner;

  /* After a fork they are the parent's, with its plugins' processes, and are left alone. */
  if (owner != getpid ())
    g_private_set (&runners,
                   g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) sc_runner_free));
  owner = getpid ();
  if (!g_hash_table_contains (g_private_get (&runners), engine))
    g_hash_table_insert (g_private_get (&runners), (void *) engine, sc_runner_new (SC_ALL_THREADS));
  return g_hash_table_lookup (g_private_get (&runners), engine);
}

SpotcheckResult *
spotcheck_frame_find (const SpotcheckFrame *frame, const char *side)
{
  GError *error = NULL;
  ScSide parsed;
  ScResult *found =
      is_given (frame, __func__, &error) && is_given (side, __func__, &error)
              && sc_side_parse (side, &parsed, &error)
          ? sc_runner_find (runner_for (parsed.engine), &parsed, (const ScFrame *) frame, &error)
          : NULL;

  return reporting (found != NULL ? publish (found) : NULL, &error);
}

void
spotcheck_frame_free (SpotcheckFrame *frame)
{
  if (frame != NULL)
    sc_frame_unref ((ScFrame *) frame);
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

SpotcheckComparison *
spotcheck_compare (const SpotcheckResult *a, const SpotcheckResult *b)
{
  GError *error = NULL;
  ScComparison *comparison = NULL;

  if (a == NULL || b == NULL)
    is_given (NULL, __func__, &error);
  else if (a->result->frame != b->result->frame)
    sc_fail (&error, SC_ERROR_ARGUMENT, _ ("the two results are not of the same frame"));
  else
    comparison = sc_compare (a->result, b->result);
  return reporting (comparison, &error);
}

bool
spotcheck_comparison_agrees (const SpotcheckComparison *comparison)
{
  return ((const ScComparison *) comparison)->agree;
}

uint32_t
spotcheck_comparison_count (const SpotcheckComparison *comparison, SpotcheckMatch match)
{
  static const ScMatch kinds[] = { [SPOTCHECK_MATCHED] = SC_MATCH_SAME,
                                   [SPOTCHECK_CHANGED] = SC_MATCH_CHANGED,
                                   [SPOTCHECK_ONLY_A] = SC_MATCH_ONLY_A,
                                   [SPOTCHECK_ONLY_B] = SC_MATCH_ONLY_B };

  return match < G_N_ELEMENTS (kinds) ? ((const ScComparison *) comparison)->counts[kinds[match]]
                                      : 0;
}

char *
spotcheck_comparison_describe (const SpotcheckComparison *comparison)
{
  const ScComparison *own = (const ScComparison *) comparison;
  GError *error = NULL;
  g_autofree char *verdict = sc_verdict (own);
  g_autoptr (ScDiagnosis) diagnosis = own->agree ? NULL : sc_diagnose (own, NULL, &error);
  g_autofree char *reasons = diagnosis != NULL ? sc_diagnosis_text (diagnosis) : NULL;

  return reporting (error == NULL ? g_strjoin ("\n", verdict, reasons, NULL) : NULL, &error);
}

void
spotcheck_comparison_free (SpotcheckComparison *comparison)
{
  if (comparison != NULL)
    sc_comparison_unref ((ScComparison *) comparison);
}
