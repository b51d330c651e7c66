#include "algorithms/spots/susan/susan.h"

#include "algorithms/spots/common-settings.h"

/* Floats are scaled until t is this many steps, at which a score is right to about 10⁻⁵. */
#define FINE_T 262144.0
#define LARGEST_T (8 * FINE_T)
#define LARGEST_SCALED 1073741824.0

enum
{
  RADIUS,
  T,
  G,
  FEATURE_RATIO,
  EDGE
};

static const ScSettingSpec specs[] = {
  [RADIUS] = { .name = "radius",
               .label = N_ ("Radius"),
               .help = N_ ("The mask holds the pixels nearer than this"),
               .unit = N_ ("px"),
               .min = 1,
               .max = SC_SUSAN_MAX_RADIUS,
               .initial = 3,
               .slider_min = 1,
               .slider_max = SC_SUSAN_MAX_RADIUS,
               .at_most = "edge" },
  [T] = { .name = "t",
          .label = N_ ("Brightness scale"),
          .help = N_ ("Pixels that differ by less than about this are alike"),
          .min = 1e-9,
          .max = 1e12,
          .initial = 32,
          .decimals = SC_ANY_DECIMALS,
          .slider_min = 1,
          .slider_max = 20000,
          .slider_logarithmic = true },
  [G] = { .name = "g",
          .label = N_ ("Area limit"),
          .help = N_ ("A corner has fewer pixels like it than this"),
          .unit = N_ ("px"),
          .min = 1e-6,
          .max = 255,
          .initial = 10,
          .decimals = SC_ANY_DECIMALS,
          .slider_min = 1,
          .slider_max = 100,
          .slider_logarithmic = true },
  [FEATURE_RATIO] = { .name = "feature_ratio",
                      .label = N_ ("Most corners a pixel"),
                      .help = N_ ("Only this share of the frame’s pixels are kept as corners, the "
                                  "strongest first"),
                      .min = 1e-12,
                      .max = 1,
                      .initial = 0.05,
                      .decimals = SC_ANY_DECIMALS,
                      .slider_min = 1e-6,
                      .slider_max = 1,
                      .slider_logarithmic = true,
                      .is_filter = true },
  [EDGE] = { .name = "edge",
             .label = N_ ("Edge"),
             .help = N_ ("The margin without a response; auto is 3, or the radius if that is more"),
             .unit = N_ ("px"),
             .min = 1,
             .max = SC_MAX_SIDE,
             .initial = NAN,
             .unset_word = "auto",
             .slider_min = 1,
             .slider_max = 50,
             .is_rare = true },
  SC_FRAME_SETTINGS,
  SC_FOREIGN_SETTINGS,
};

GBytes *
sc_susan_weights (double t, ScSusanTable *table)
{
  static GMutex lock;
  static GBytes *last;
  static double last_t;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);
  const uint32_t count = sc_susan_count_weights (t);

  if (last == NULL || t != last_t)
    {
      uint32_t *weights = g_new0 (uint32_t, count);

      sc_susan_fill_weights (t, weights);
      g_clear_pointer (&last, g_bytes_unref);
      last = g_bytes_new_take (weights, count * sizeof *weights);
      last_t = t;
    }
  *table = (ScSusanTable){ g_bytes_get_data (last, NULL), count - 1 };
  return g_bytes_ref (last);
}

/* A power of two that makes whole numbers of fractions, so that engines agree on floats bit for bit
 * too. */
static double
fitting_scale (const ScFrame *frame, double t)
{
  double largest = 0;

  for (size_t i = 0; frame->stored != NULL && i < sc_frame_size (frame); i++)
    if (frame->pixels[i] != SC_MASKED && frame->pixels[i] != SC_SATURATED)
      largest = MAX (largest, fabs (frame->stored[i]));
  return exp2 (CLAMP (floor (log2 (fmin (FINE_T / t, LARGEST_SCALED / largest))), -29, 29));
}

static void
resolve (const ScFrame *frame, ScSettings *settings)
{
  double *scale = &settings->values[sc_settings_find (settings, "scale")];

  if (isnan (settings->values[EDGE]))
    settings->values[EDGE] = fmax (settings->values[RADIUS], 3);
  if (*scale == 1 && (frame->stored != NULL || settings->values[T] > LARGEST_T))
    *scale = fitting_scale (frame, settings->values[T]);
}

static bool
describe (const ScFrame *frame, const ScSettings *settings, ScFindParams *all, GError **error)
{
  const double *values = settings->values;
  ScSusanParams *params = &all->susan;

  *all = (ScFindParams){ .method = SC_METHOD_SUSAN,
                         .spot_rule = { 1, UINT32_MAX, SC_SATURATED, SC_CLASSIC_LIMIT, false } };
  *params = (ScSusanParams){ .radius = (int32_t) values[RADIUS],
                             .edge = (uint32_t) values[EDGE],
                             .limit = (uint32_t) llround (values[G] * SC_SUSAN_ONE),
                             .most_corners = (uint32_t) (values[FEATURE_RATIO]
                                                         * (double) sc_frame_size (frame)),
                             .t = values[T] * sc_settings_get (settings, "scale"),
                             .takes_negatives = frame->stored != NULL || frame->had_fractions };
  for (int32_t dy = 0; dy < params->radius; dy++)
    params->reach[dy] = (uint8_t) (ceil (sqrt (params->radius * params->radius - dy * dy)) - 1);
  if (params->t > LARGEST_T)
    return sc_fail (error, SC_ERROR_ARGUMENT, _ ("t times scale can be at most %.0f"), LARGEST_T);
  return MIN (frame->width, frame->height) > 2 * params->edge
         || sc_fail (
             error, SC_ERROR_ARGUMENT,
             _ ("with edge=%u the frame’s width and height must be at least %u, not %u × %u"),
             params->edge, 2 * params->edge + 1, frame->width, frame->height);
}

static int
by_rank (const void *a, const void *b)
{
  return (*(const uint64_t *) a < *(const uint64_t *) b)
         - (*(const uint64_t *) a > *(const uint64_t *) b);
}

/* A plugin's mask may have wider components; each stands at its top left. */
static void
judge (const ScFindTask *task, G_GNUC_UNUSED ScComponents components, ScSpotList *list,
       uint8_t *fates)
{
  const ScSusanParams *params = &task->params.susan;
  const ScFrame *frame = task->frame;
  ScSusanTable table;
  G_GNUC_UNUSED g_autoptr (GBytes) weights = sc_susan_weights (params->t, &table);
  g_autofree uint64_t *ranks = g_new (uint64_t, list->n_spots + 1);

  for (uint32_t i = 0; i < list->n_spots; i++)
    {
      ScSpot *spot = &list->spots[i];
      const uint32_t response =
          sc_susan_is_inside (params, 0, spot->left, spot->top, frame->width, frame->height)
              ? sc_susan_response (params, table, sc_frame_row (frame, spot->top) + spot->left,
                                   frame->width)
              : 0;

      spot->x = spot->left;
      spot->y = spot->top;
      spot->intensity = (double) response / SC_SUSAN_ONE;
      ranks[i] = (uint64_t) response << 32 | (UINT32_MAX - i);
    }
  if (list->n_spots > params->most_corners)
    qsort (ranks, list->n_spots, sizeof *ranks, by_rank);
  for (uint32_t i = params->most_corners; i < list->n_spots; i++)
    fates[UINT32_MAX - (uint32_t) ranks[i]] = SC_FATE_TOO_MANY;
}

const ScAlgorithm sc_susan_algorithm = {
  .name = "susan",
  .label = N_ ("SUSAN corners"),
  .summary = N_ ("Corners, as of a calibration target: places with few pixels like them nearby"),
  .settings = { specs, G_N_ELEMENTS (specs), NULL },
  .filters = { [SC_FATE_TOO_MANY] = "feature_ratio" },
  .gives_scores = true,
  .resolve = resolve,
  .describe = describe,
  .judge = judge,
};
