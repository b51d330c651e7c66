#include "compare/conform.h"

#include "compare/verdict.h"
#include "core/number.h"
#include "core/parallel.h"
#include "core/system.h"
#include "explain/coverage.h"
#include "explain/window.h"
#include "find/finder.h"
#include "io/demo/demo.h"

#define MAX_CASE_PIXELS 8000000
#define PROBE_HEIGHT 2048

/* Rows are a wave's, and columns two blocks and a bit, unless a case gives its own size. */
typedef struct
{
  const char *name;
  uint32_t wave_rows;
  double mean;
  int32_t offset;
  double snr, count_threshold;
  uint32_t width, height;
} Recipe;

static const Recipe recipes[] = {
  { "1-row-waves", 1, 4, 0, 2, 0, 0, 0 },
  { "16-row-waves", 16, 4, 0, 2, 0, 0, 0 },
  { "17-row-waves", 17, 4, 0, 2, 0, 0, 0 },
  { "32-row-waves", 32, 30, 0, 2.5, 0, 0, 0 },
  { "33-row-waves", 33, 4, 0, 4, 10, 0, 0 },
  { "70-row-waves", 70, 30, 0, 2, 0, 0, 0 },
  { "sparse", 20, 0.01, 0, 3.25, 0, 0, 0 },
  { "count-ties", 18, 4, 0, 1, 8, 0, 0 },
  { "no-snr", 18, 4, 0, 0, 5, 0, 0 },
  { "negative", 20, 9, -12, 2, 0, 0, 0 },
  { "around-46340", 34, 9, 46331, 3, 0, 0, 0 },
  { "high-plateau", 20, 9, 3000000, 3, 0, 0, 0 },
  { "around-2^26", 20, 9, SC_CLASSIC_LIMIT - 18, 2, 0, 0, 0 },
  { "all-strong", 2, 9, 100, 0, 0, 0, 0 },
  { "one-pixel", 0, 50, 0, 0, 0, 1, 1 },
  { "narrow", 0, 4, 0, 2, 0, 7, 301 },
  { "shallow", 0, 4, 0, 2, 0, 1001, 5 },
};

static const char *const covers[SC_N_COVERS][2] = {
  { "priming", N_ ("the priming stage") },
  { "main", N_ ("the main stage") },
  { "drain", N_ ("the drain stage") },
  { "main-window", N_ ("a whole window read in the main stage") },
  { "empty-waves", N_ ("waves without rows") },
  { "block-seams", N_ ("seams between blocks") },
  { "negative", N_ ("negative values") },
  { "above-46340", N_ ("values above 46340") },
  { "above-2^26", N_ ("values on both sides of 2^26") },
  { "masked", N_ ("masked pixels") },
  { "saturated", N_ ("saturated pixels") },
};

const char *
sc_cover_name (ScCover cover)
{
  return covers[cover][0];
}

const char *
sc_cover_label (ScCover cover)
{
  return _ (covers[cover][1]);
}

static ScFrame *
make_frame (const Recipe *recipe, ScPartition partition, GError **error)
{
  const uint32_t waves = partition.waves > 0 ? partition.waves : SC_FIXED_WAVES;
  const uint32_t block = partition.block > 0 ? partition.block : SC_BLOCK_COLUMNS;
  /* One row short, so that the last wave is. */
  const uint32_t height =
      recipe->height > 0 ? recipe->height : CLAMP (waves * recipe->wave_rows - 1, 8, SC_MAX_SIDE);
  const uint32_t width = recipe->width > 0
                             ? recipe->width
                             : MIN (MIN (2 * block + 37, SC_MAX_SIDE), MAX_CASE_PIXELS / height);
  ScFrame *frame =
      sc_demo_noise (width, height, recipe->mean, (uint64_t) (recipe - recipes), error);

  for (size_t i = 0; frame != NULL && i < sc_frame_size (frame); i++)
    if (frame->pixels[i] != SC_MASKED)
      frame->pixels[i] = i % 20011 == 20010 ? SC_SATURATED : frame->pixels[i] + recipe->offset;
  return frame;
}

static void
note_coverage (ScConformance *self, const ScResult *result)
{
  const ScFrame *frame = result->frame;
  const ScPartition partition = result->partition;
  bool *covered = self->covered;

  if (partition.waves > 0)
    {
      covered[SC_COVERS_PRIMING] = covered[SC_COVERS_DRAIN] = true;
      covered[SC_COVERS_MAIN] |= sc_main_rows (partition) > 0;
      covered[SC_COVERS_WHOLE_WINDOW] |=
          sc_partition_rows (partition) > SC_CLASSIC_WINDOW + SC_CLASSIC_HALO;
      covered[SC_COVERS_EMPTY_WAVES] |= sc_partition_busy_waves (partition) < partition.waves;
      covered[SC_COVERS_BLOCK_SEAMS] |= sc_partition_blocks (partition) > 1;
    }
  for (size_t i = 0; i < sc_frame_size (frame); i++)
    {
      const int32_t value = frame->pixels[i];

      if (value < 0 || value > SC_LARGEST_32_BIT_ROOT)
        covered[value == SC_MASKED          ? SC_COVERS_MASKED
                : value == SC_SATURATED     ? SC_COVERS_SATURATED
                : value < 0                 ? SC_COVERS_NEGATIVE
                : value >= SC_CLASSIC_LIMIT ? SC_COVERS_LIMIT
                                            : SC_COVERS_BRIGHT] = true;
    }
}

static char *
judge (const ScResult *right, const ScResult *result)
{
  g_autoptr (ScComparison) comparison = sc_compare (right, result);

  if (right->strong_pixels == 0)
    return g_strdup (_ ("the reference finds nothing, so the case proves nothing"));
  return comparison->agree ? NULL : sc_verdict (comparison);
}

static bool
run_recipe (ScConformance *self, ScFinder *finder, ScSide side, const Recipe *recipe,
            ScPartition partition, GError **error)
{
  const double start = sc_now_ms ();
  g_autoptr (ScFrame) frame = make_frame (recipe, partition, error);
  g_autoptr (GError) failure = NULL;
  ScSide reference = { &sc_reference_engine, NULL, side.algorithm,
                       sc_settings_defaults (side.settings.table) };

  sc_side_set (&reference, "snr", recipe->snr);
  sc_side_set (&reference, "count_threshold", recipe->count_threshold);
  sc_side_set (&reference, "min_pixels", 1);
  sc_side_set (&reference, "max_pixels", SC_MAX_PIXELS);
  sc_side_follow (&side, &reference);

  g_autoptr (ScResult) right = frame != NULL ? sc_find (&reference, frame, error) : NULL;
  g_autoptr (ScResult) result =
      right != NULL ? sc_finder_run (finder, &side, frame, &failure) : NULL;
  if (right == NULL)
    return false;
  if (result != NULL)
    note_coverage (self, result);

  const ScTrial trial = { g_strdup (recipe->name),
                          result != NULL ? judge (right, result) : g_strdup (failure->message),
                          frame->width,
                          frame->height,
                          result != NULL ? result->partition.waves : 0,
                          right->strong_pixels,
                          (sc_now_ms () - start) / 1e3 };
  self->failed += trial.failure != NULL;
  g_array_append_val (self->trials, trial);
  return true;
}

static void
trial_clear (void *data)
{
  ScTrial *trial = data;

  g_free (trial->name);
  g_free (trial->failure);
}

/* The engine tells its partition on a frame of ordinary height. */
static bool
find_partition (ScConformance *self, ScFinder *finder, const ScSide *side, ScPartition *partition,
                GError **error)
{
  g_autoptr (ScFrame) frame = sc_demo_noise (300, PROBE_HEIGHT, 3, 0, error);
  g_autoptr (GError) failure = NULL;
  g_autoptr (ScResult) result =
      frame != NULL ? sc_finder_run (finder, side, frame, &failure) : NULL;

  if (result != NULL)
    *partition = result->partition;
  else if (failure != NULL && g_error_matches (failure, SC_ERROR, SC_ERROR_PLUGIN))
    {
      g_array_append_vals (self->trials,
                           &(ScTrial){ g_strdup ("first-run"), g_strdup (failure->message), 300,
                                       PROBE_HEIGHT, 0, 0, 0 },
                           1);
      self->failed++;
    }
  else
    {
      if (failure != NULL)
        g_propagate_error (error, g_steal_pointer (&failure));
      return false;
    }
  return true;
}

ScConformance *
sc_conform (const ScSide *side, GError **error)
{
  g_autoptr (ScConformance) self = g_new0 (ScConformance, 1);
  g_autoptr (ScFinder) finder = sc_finder_new (SC_ALL_THREADS);
  ScPartition partition = { 0 };
  ScSide fixed = *side;

  self->label = sc_side_label (side);
  self->trials = g_array_new (FALSE, FALSE, sizeof (ScTrial));
  g_array_set_clear_func (self->trials, trial_clear);
  if (side->engine == &sc_file_engine)
    {
      sc_fail (error, SC_ERROR_ARGUMENT, _ ("a file: side cannot be run on new frames"));
      return NULL;
    }
  if (!find_partition (self, finder, side, &partition, error))
    return NULL;
  if (self->failed > 0)
    return g_steal_pointer (&self);

  /* An automatic count would follow each case's height, and keep every wave short. */
  if (partition.waves > 0)
    sc_side_set (&fixed, "waves", MIN (partition.waves, SC_MAX_WAVES));
  for (size_t i = 0; i < G_N_ELEMENTS (recipes); i++)
    if (!run_recipe (self, finder, fixed, &recipes[i], partition, error))
      return NULL;
  return g_steal_pointer (&self);
}

void
sc_conformance_free (ScConformance *self)
{
  g_array_unref (self->trials);
  g_free (self->label);
  g_free (self);
}

bool
sc_conformance_save_junit (const ScConformance *self, const char *path, GError **error)
{
  g_autofree char *label = sc_printable (self->label);
  g_autofree char *suite = g_markup_printf_escaped (
      "<testsuite name=\"%s\" tests=\"%u\" failures=\"%u\" errors=\"0\">\n", label,
      self->trials->len, self->failed);
  g_autoptr (GString) xml = g_string_new ("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");

  g_string_append (xml, suite);
  for (guint i = 0; i < self->trials->len; i++)
    {
      const ScTrial *trial = &g_array_index (self->trials, ScTrial, i);
      g_autofree char *start = g_markup_printf_escaped (
          "  <testcase classname=\"conform\" name=\"%s\" time=\"%s\">", trial->name,
          sc_format_exact (round (trial->seconds * 1e3) / 1e3).text);
      g_autofree char *failure =
          trial->failure != NULL
              ? g_markup_printf_escaped ("<failure message=\"%s\"/>", trial->failure)
              : g_strdup ("");

      g_string_append_printf (xml, "%s%s</testcase>\n", start, failure);
    }
  g_string_append (xml, "</testsuite>\n");
  return g_file_set_contents (path, xml->str, (gssize) xml->len, error);
}
