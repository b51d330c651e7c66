/* The image operations of an engine against the reference's. Sizes are odd, and span several
 * blocks. */
#include "algorithms/spots/susan/susan.h"
#include "compare/conform.h"
#include "core/parallel.h"
#include "core/system.h"
#include "run/engine.h"
#include "run/image/bin.h"
#include "run/image/deviation.h"
#include "run/image/peak.h"
#include "run/image/project.h"
#include "run/image/specimens.h"
#include "run/runner-pair.h"

typedef struct Case Case;

/* Every outcome is a volume, so that all compare alike. */
struct Case
{
  const char *name;
  ScVolume *(*run) (const Case *self, ScRunner *runner, GError **error);
  uint32_t size[3];
  uint32_t limit; /* of whole numbers; 0 for floats */
  ScBinning binning;
  ScPeakSearch search;
  ScProjected projected;
  bool is_linear;
  double arc;
};

static ScVolume *
row_of (const double *numbers, uint32_t count, GError **error)
{
  ScVolume *row = sc_volume_new (count, 1, 1, SC_VOXEL_DOUBLE, error);

  if (row != NULL)
    memcpy (row->voxels, numbers, count * sizeof *numbers);
  return row;
}

static ScVolume *
bin (const Case *self, ScRunner *runner, GError **error)
{
  g_autoptr (ScVolume) input = self->limit > 0 ? sc_specimen_counts (self->size, self->limit, error)
                                               : sc_specimen_blobs (self->size, 0.05, error);

  return input != NULL ? sc_bin (runner, input, &self->binning, NULL, error) : NULL;
}

static ScVolume *
peak (const Case *self, ScRunner *runner, GError **error)
{
  g_autoptr (ScVolume) input = sc_specimen_blobs (self->size, 0.0005, error);
  ScSummit summit;

  return input != NULL && sc_find_peak (runner, input, self->search, &summit, error)
             ? row_of (summit.position, 3, error)
             : NULL;
}

static ScVolume *
project (const Case *self, ScRunner *runner, GError **error)
{
  g_autoptr (ScVolume) input =
      sc_specimen_blobs (self->size, self->projected == SC_PROJECT_PSF ? 0 : 0.02, error);
  const ScProjection projection = {
    { 30, 50, -70 }, { 1.25, -2.5 }, self->is_linear, self->size[0] + 6, self->size[1] + 2
  };

  return input != NULL ? sc_project (runner, input, &projection, self->projected, error) : NULL;
}

static ScVolume *
fit (const Case *self, ScRunner *runner, GError **error)
{
  g_autofree ScRingPoint *points = sc_specimen_arc (self->size[0], self->arc, 1);
  ScCircle c;

  return sc_fit_ring (runner, points, self->size[0], &c, error) ? row_of (
             (double[]){ c.x, c.y, c.radius, c.chi2, c.covariance[0][0], c.covariance[2][2] }, 6,
             error)
                                                                : NULL;
}

static const Case cases[] = {
  { "bin-2x2-sum", bin, { 1036, 517, 2 }, 1000, .binning = { { 2, 2, 1 }, SC_BIN_SUM, false, 4 } },
  { "bin-odd-width", bin, { 1035, 67, 1 }, 1000, .binning = { { 2, 2, 1 }, SC_BIN_SUM, true, 1 } },
  { "bin-past-32-bits",
    bin,
    { 300, 40, 1 },
    INT32_MAX - 1,
    .binning = { { 4, 4, 1 }, SC_BIN_SUM, true, 1 } },
  { "bin-3x5-max", bin, { 701, 203, 1 }, 1000, .binning = { { 3, 5, 1 }, SC_BIN_MAX, true, 1 } },
  { "bin-volume-mean", bin, { 97, 61, 20 }, 0, .binning = { { 4, 4, 3 }, SC_BIN_MEAN, true, 20 } },
  { "peak-1d", peak, { 70001, 1, 1 }, .search = { SC_PEAK_FINE, false, false } },
  { "peak-2d", peak, { 531, 277, 1 }, .search = { SC_PEAK_FINE, false, false } },
  { "peak-2d-periodic", peak, { 21, 20, 1 }, .search = { SC_PEAK_COARSE, true, false } },
  { "peak-3d", peak, { 35, 30, 27 }, .search = { SC_PEAK_COARSE, false, false } },
  { "project-cubic", project, { 37, 29, 21 }, .projected = SC_PROJECT_SUM },
  { "project-linear", project, { 67, 45, 19 }, .projected = SC_PROJECT_SUM, .is_linear = true },
  { "project-weight", project, { 23, 29, 9 }, .projected = SC_PROJECT_WEIGHT },
  { "project-psf", project, { 33, 33, 33 }, .projected = SC_PROJECT_PSF },
  { "ring-whole", fit, { 4099, 1, 1 }, .arc = 1 },
  { "ring-arc", fit, { 37, 1, 1 }, .arc = 0.15 },
};

static char *
judge (const Case *self, const ScVolume *right, const ScVolume *outcome)
{
  const double share =
      self->run == project ? SC_PROJECTION_TOLERANCE : fmin (SC_RING_TOLERANCE, SC_BIN_TOLERANCE);
  ScDeviation deviation = sc_deviation_of_volumes (right, outcome, share);

  if (deviation.tolerance == 0)
    return g_strdup (_ ("the reference finds nothing, so the case proves nothing"));
  if (self->run == peak)
    deviation.tolerance =
        self->search.mode == SC_PEAK_FINE ? SC_PEAK_TOLERANCE : 16 * SC_PEAK_TOLERANCE;
  else if (self->limit > 0)
    deviation.tolerance = 0;
  return sc_deviation_is_within (&deviation) ? NULL : sc_deviation_text (&deviation);
}

static bool
add_susan (ScConformance *self, ScSide side, const char *only, GError **error)
{
  static const char prefix[] = "susan-";

  if (only != NULL && !g_str_has_prefix (only, prefix))
    return true;
  side.algorithm = &sc_susan_algorithm;
  side.settings = sc_settings_defaults (&side.algorithm->settings);

  g_autoptr (ScConformance) corners = sc_conform (
      &side, (ScConformChoice){ .only = only != NULL ? only + strlen (prefix) : NULL }, error);

  for (guint i = 0; corners != NULL && i < corners->trials->len; i++)
    {
      ScTrial *own = &g_array_index (corners->trials, ScTrial, i);
      ScTrial trial = *own;

      trial.name = g_strconcat (prefix, own->name, NULL);
      *own = (ScTrial){ .name = own->name };
      self->failed += trial.failure != NULL;
      g_array_append_val (self->trials, trial);
    }
  return corners != NULL;
}

bool
sc_conform_operations (ScConformance *self, const ScSide *side, const char *only, GError **error)
{
  const ScSide sides[] = { { .engine = &sc_reference_engine }, *side };
  g_autoptr (ScRunnerPair) pair = sc_runner_pair_new (sides, SC_N_SIDES, SC_ALL_THREADS);

  if (!sc_check_image_engine (side->engine, error) || !add_susan (self, *side, only, error))
    return false;
  for (const Case *c = cases; c < cases + G_N_ELEMENTS (cases); c++)
    {
      const double start = sc_now_ms ();
      ScVolume *volumes[SC_N_SIDES] = { NULL, NULL };

      if (only != NULL && !g_str_equal (only, c->name))
        continue;
      for (ScSideId id = SC_SIDE_A; sc_runner_pair_turn (pair, id, error); id++)
        volumes[id] = c->run (c, pair->runners[id], error);

      g_autoptr (ScVolume) right = volumes[SC_SIDE_A];
      g_autoptr (ScVolume) outcome = volumes[SC_SIDE_B];

      if (outcome == NULL)
        return false;

      const ScTrial trial = { .name = g_strdup (c->name),
                              .failure = judge (c, right, outcome),
                              .width = c->size[0],
                              .height = c->size[1],
                              .seconds = (sc_now_ms () - start) / 1e3,
                              .is_operation = true };

      self->failed += trial.failure != NULL;
      g_array_append_val (self->trials, trial);
    }
  return true;
}
