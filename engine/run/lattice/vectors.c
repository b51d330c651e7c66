#include "run/lattice/vectors.h"

#define DIRECTIONS 16298U
#define MOST_VISITED 4096U
#define PEAKS_APART 0.3

/* Rings about the beam, over half of the sphere. */
typedef struct
{
  ScQuad all[DIRECTIONS];
  uint32_t ring_starts[SC_DIRECTION_RINGS + 1];
} Directions;

typedef struct
{
  float score;
  uint32_t direction;
} Entry;

static void *
make_directions (void *data)
{
  Directions *directions = data;
  uint32_t count = 0;

  for (uint32_t ring = 0; ring < SC_DIRECTION_RINGS; ring++)
    {
      const double polar = (ring + 0.5) * G_PI_2 / SC_DIRECTION_RINGS;
      const double size = rint (SC_LARGEST_RING * sin (polar));

      for (uint32_t i = 0; i < size; i++)
        directions->all[count++] = (ScQuad){ (float) (sin (polar) * cos (SC_TAU * i / size)),
                                             (float) (sin (polar) * sin (SC_TAU * i / size)),
                                             (float) cos (polar), (float) ring };
      directions->ring_starts[ring + 1] = count;
    }
  g_assert (count == DIRECTIONS);
  return directions;
}

static const Directions *
get_directions (void)
{
  static Directions directions;
  static GOnce once = G_ONCE_INIT;

  return g_once (&once, make_directions, &directions);
}

/* The whitening is the Cholesky factor of the spots' covariance. */
void
sc_search_prepare (ScSearch *search)
{
  double (*u)[3] = search->whitening.m;
  double mean[3] = { 0 };

  search->whitening = (ScMatrix){ 0 };
  for (uint32_t n = 0; n < search->count; n++)
    for (size_t i = 0; i < 3; i++)
      mean[i] += search->q[n][i] / search->count;
  for (size_t i = 0; i < 3; i++)
    for (size_t j = i; j < 3; j++)
      {
        double sum = 0;

        for (uint32_t n = 0; n < search->count; n++)
          sum += (search->q[n][i] - mean[i]) * (search->q[n][j] - mean[j]) / (search->count - 1);
        for (size_t k = 0; k < i; k++)
          sum -= u[k][i] * u[k][j];
        u[i][j] = i == j ? sqrt (fmax (sum, 0) + 1e-12) : sum / u[i][i];
      }
}

static ScVector
whiten (const ScSearch *search, const double *t)
{
  const double (*u)[3] = search->whitening.m;

  return (ScVector){ sc_dot3 (u[0], t), sc_dot3 (u[1], t), sc_dot3 (u[2], t) };
}

double
sc_search_spread (const ScSearch *search, const double *t)
{
  return sc_vector_length (whiten (search, t));
}

static void
make_points (const ScSearch *search, double scale, const float *weights, ScQuad *points)
{
  for (uint32_t n = 0; n < search->count; n++)
    points[n] = (ScQuad){ (float) (search->q[n][0] * scale), (float) (search->q[n][1] * scale),
                          (float) (search->q[n][2] * scale), weights != NULL ? weights[n] : 1 };
}

double
sc_search_phase (const ScSearch *search, const double *t, const float *weights)
{
  ScFloatPair waves[SC_SEARCH_SPOTS];
  double re = 0, im = 0;

  for (uint32_t n = 0; n < search->count; n++)
    waves[n] = sc_add_wave ((ScFloatPair){ 0 }, (ScQuad){ .x = 1 },
                            (ScQuad){ .x = (float) sc_dot3 (t, search->q[n]), .w = 1 });
  for (uint32_t n = 0; n < search->count; n++)
    {
      re += waves[n].first * (weights != NULL ? weights[n] : 1);
      im += waves[n].second * (weights != NULL ? weights[n] : 1);
    }
  return atan2 (im, re) / SC_TAU;
}

bool
sc_search_waves (const ScSearch *search, const ScQuad *vectors, uint32_t count,
                 const float *weights, ScFloatPair *sums, GError **error)
{
  ScQuad points[SC_SEARCH_SPOTS];
  const ScLatticeRequest request = { SC_LATTICE_WAVES, points, vectors,
                                     search->count,    count,  .answers = sums };

  make_points (search, 1, weights, points);
  return sc_runner_execute (search->runner, &(ScWork){ SC_WORK_LATTICE, .lattice = &request },
                            error);
}

/* Tukey's weight of the residual in @cycles, which it leaves there. */
static double
weigh (double *cycles, double width)
{
  *cycles -= sc_nearest (*cycles);

  const double near = 1 - *cycles * *cycles * (1 / (width * width));

  return (near + fabs (near)) * near / 2;
}

void
sc_search_polish (const ScSearch *search, ScCandidateAxis *axis, const float *weights)
{
  static const double widths[] = { 0.4, 0.35, 0.3, 0.25, 0.2, 0.2 };
  double phase = sc_search_phase (search, axis->t, weights);

  for (size_t round = 0; round < G_N_ELEMENTS (widths); round++)
    {
      double system[4][SC_ROW] = { { 0 } };
      double step[4];

      for (uint32_t n = 0; n < search->count; n++)
        {
          const double *q = search->q[n];
          double row[5] = { q[0], q[1], q[2], -1, sc_dot3 (axis->t, q) - phase };
          const double weight = weigh (&row[4], widths[round]) * (weights != NULL ? weights[n] : 1);

          for (size_t i = 0; i < 4; i++)
            for (size_t j = i; j < 5; j++)
              system[i][j] += weight * row[i] * row[j];
        }
      for (size_t i = 0; i < 4; i++)
        system[i][i] += 1e-6;
      sc_solve (system, 4, step);
      for (size_t i = 0; i < 3; i++)
        axis->t[i] -= step[i];
      phase -= step[3];
    }
  axis->score = 0;
  for (uint32_t n = 0; n < search->count; n++)
    axis->score += axis->weights[n] =
        (float) weigh (&(double){ sc_dot3 (axis->t, search->q[n]) - phase }, 0.25);
}

/* Adds @t to the @kept, whitened, unless it or its opposite is near one of them. */
static bool
keep_if_distinct (const ScSearch *search, const double *t, double apart, ScVector *kept,
                  uint32_t count)
{
  const ScVector v = whiten (search, t);

  for (const ScVector *other = kept; other < kept + count; other++)
    if (!(sc_vector_dot (v, v) + sc_vector_dot (*other, *other)
              - 2 * fabs (sc_vector_dot (v, *other))
          > apart * apart))
      return false;
  kept[count] = v;
  return true;
}

static int
compare_axes (const void *a, const void *b)
{
  const ScCandidateAxis *p = a, *q = b;

  return (p->score < q->score) - (p->score > q->score);
}

uint32_t
sc_search_keep_distinct (const ScSearch *search, ScCandidateAxis *axes, uint32_t count,
                         uint32_t most, double apart)
{
  ScVector kept[SC_PEAK_VECTORS];
  uint32_t n_kept = 0;

  qsort (axes, count, sizeof *axes, compare_axes);
  for (uint32_t i = 0; i < count && n_kept < most; i++)
    if (keep_if_distinct (search, axes[i].t, apart, kept, n_kept))
      axes[n_kept++] = axes[i];
  return n_kept;
}

static void
sift_down (Entry *heap, uint32_t count, uint32_t at)
{
  const Entry moved = heap[at];

  for (uint32_t child = 2 * at + 1; child < count; child = 2 * at + 1)
    {
      child += child + 1 < count && heap[child + 1].score > heap[child].score;
      if (heap[child].score <= moved.score)
        break;
      heap[at] = heap[child];
      at = child;
    }
  heap[at] = moved;
}

/* Each of the @peaks is a direction's score and length. Few are visited, so they are not sorted. */
static uint32_t
pick_peaks (const ScSearch *search, const ScFloatPair *peaks, ScCandidateAxis *axes)
{
  const ScQuad *directions = get_directions ()->all;
  g_autofree Entry *heap = g_new (Entry, DIRECTIONS);
  ScVector kept[SC_PEAK_VECTORS];
  uint32_t count = 0;

  for (uint32_t i = DIRECTIONS; i-- > 0;)
    {
      heap[i] = (Entry){ peaks[i].first, i };
      sift_down (heap, DIRECTIONS, i);
    }
  for (uint32_t visited = 1; visited <= MOST_VISITED && count < SC_PEAK_VECTORS; visited++)
    {
      const ScQuad u = directions[heap->direction];
      const double length = peaks[heap->direction].second;

      memcpy (axes[count].t, (double[]){ u.x * length, u.y * length, u.z * length },
              sizeof axes->t);
      count += keep_if_distinct (search, axes[count].t, PEAKS_APART, kept, count);
      *heap = heap[DIRECTIONS - visited];
      sift_down (heap, DIRECTIONS - visited, 0);
    }
  return count;
}

static bool
scan_lengths (const ScSearch *search, ScFloatPair *peaks, GError **error)
{
  const Directions *directions = get_directions ();
  ScQuad points[SC_SEARCH_SPOTS];
  const ScLatticeRequest request = { SC_LATTICE_SCAN, points,
                                     directions->all, search->count,
                                     DIRECTIONS,      .ring_starts = directions->ring_starts,
                                     .answers = peaks };
  double squares = 1e-18;

  for (uint32_t n = 0; n < search->count; n++)
    squares += sc_dot3 (search->q[n], search->q[n]);

  const double step = 0.25 / sqrt (squares / search->count);

  make_points (search, step * SC_BINS, NULL, points);
  if (!sc_runner_execute (search->runner, &(ScWork){ SC_WORK_LATTICE, .lattice = &request }, error))
    return false;
  for (uint32_t i = 0; i < DIRECTIONS; i++)
    peaks[i].second *= (float) step;
  return true;
}

/* A ring's mean is what powder would give. */
static bool
scan_length (const ScSearch *search, float length, ScFloatPair *peaks, GError **error)
{
  const Directions *directions = get_directions ();
  g_autofree ScQuad *vectors = g_new (ScQuad, DIRECTIONS);

  for (uint32_t i = 0; i < DIRECTIONS; i++)
    vectors[i] = (ScQuad){ directions->all[i].x * length, directions->all[i].y * length,
                           directions->all[i].z * length, 0 };
  if (!sc_search_waves (search, vectors, DIRECTIONS, NULL, peaks, error))
    return false;
  for (const uint32_t *ring = directions->ring_starts; *ring < DIRECTIONS; ring++)
    {
      const float size = (float) (ring[1] - ring[0]);
      float re = 0, im = 0;

      for (uint32_t i = ring[0]; i < ring[1]; i++)
        {
          re += peaks[i].first / size;
          im += peaks[i].second / size;
        }
      for (uint32_t i = ring[0]; i < ring[1]; i++)
        peaks[i] = (ScFloatPair){ hypotf (peaks[i].first - re, peaks[i].second - im), length };
    }
  return true;
}

bool
sc_search_axes (const ScSearch *search, double length, ScCandidateAxis *axes, uint32_t *count,
                GError **error)
{
  g_autofree ScFloatPair *peaks = g_new0 (ScFloatPair, DIRECTIONS);

  if (length > 0 ? !scan_length (search, (float) length, peaks, error)
                 : !scan_lengths (search, peaks, error))
    return false;
  *count = pick_peaks (search, peaks, axes);
  for (uint32_t i = 0; i < *count; i++)
    sc_search_polish (search, &axes[i], NULL);
  return true;
}
