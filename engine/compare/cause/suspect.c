#include "compare/cause/suspect.h"

#include "core/random.h"

#define CLUSTER_SIDE 8U
#define RICH_WIDTH 1111U
#define RICH_HEIGHT 701U

uint32_t
sc_mask_differences (const ScMask *a, const ScMask *b)
{
  g_autoptr (ScMask) differing = sc_mask_xor (a, b);

  return sc_mask_count_rows (differing, 0, differing->height);
}

/* Squares that hold a set pixel, but have no such square before them. */
static uint32_t
count_clusters (const ScMask *mask)
{
  const uint32_t across = mask->stride * CLUSTER_SIDE;
  g_autofree uint8_t *above = g_malloc0 (across + 2);
  uint32_t count = 0;

  for (uint32_t top = 0; top < mask->height; top += CLUSTER_SIDE)
    for (uint32_t square = 0; square < across; square++)
      {
        uint8_t bits = 0;

        for (uint32_t y = top; y < MIN (top + CLUSTER_SIDE, mask->height); y++)
          bits |= ((const uint8_t *) sc_mask_row (mask, y))[square];
        count += bits != 0 && above[square] == 0 && above[square + 1] == 0;
        above[square + 1] = bits;
      }
  return count;
}

ScExhibit *
sc_exhibit_new (const ScFrame *frame, const ScResult *right, const ScResult *found)
{
  const ScMask *given = found->strong;
  ScExhibit *self = g_new0 (ScExhibit, 1);

  self->frame = sc_frame_ref (frame);
  self->right = sc_mask_ref (right->strong);
  self->right_first = right->first != NULL ? sc_mask_ref (right->first) : NULL;
  self->given = sc_mask_ref (given);
  self->wrong = sc_mask_xor (self->right, given);
  self->wave_rows = found->partition.waves > 0 ? sc_partition_rows (found->partition) : 0;
  self->n_right = right->strong_pixels;
  self->n_wrong = sc_mask_count_rows (self->wrong, 0, frame->height);
  self->n_added =
      (self->n_wrong + sc_mask_count_rows (given, 0, frame->height) - self->n_right) / 2;
  self->n_missed = self->n_wrong - self->n_added;
  /* Where nearly all is wrong, the squares run together. */
  self->clusters = MAX (count_clusters (self->wrong), self->n_wrong / 200);
  return self;
}

ScResult *
sc_find_right (const ScSuspect *suspect, const ScFrame *frame)
{
  ScSide cpu = { &sc_cpu_engine, NULL, suspect->side.algorithm,
                 sc_settings_defaults (suspect->side.settings.table) };

  sc_side_follow (&cpu, &suspect->side);
  return sc_find (&cpu, frame, NULL);
}

ScExhibit *
sc_exhibit_run (const ScSuspect *suspect, ScFrame *taken)
{
  g_autoptr (ScFrame) frame = taken;

  if (frame == NULL || suspect->runner == NULL || g_cancellable_is_cancelled (suspect->cancellable))
    return NULL;

  g_autoptr (ScResult) given = sc_runner_find (suspect->runner, &suspect->side, frame, NULL);
  g_autoptr (ScResult) right = given != NULL ? sc_find_right (suspect, frame) : NULL;

  return right != NULL ? sc_exhibit_new (frame, right, given) : NULL;
}

void
sc_exhibit_free (ScExhibit *exhibit)
{
  sc_frame_unref (exhibit->frame);
  sc_mask_unref (exhibit->right);
  g_clear_pointer (&exhibit->right_first, sc_mask_unref);
  sc_mask_unref (exhibit->given);
  sc_mask_unref (exhibit->wrong);
  g_free (exhibit);
}

ScFrame *
sc_bare_frame (const ScFrame *frame, uint32_t left, uint32_t top)
{
  ScFrame *part = sc_frame_new (frame->width - left, frame->height - top, NULL);

  for (uint32_t y = 0; part != NULL && y < part->height; y++)
    memcpy (sc_frame_row (part, y), sc_frame_row (frame, top + y) + left,
            part->width * sizeof *part->pixels);
  return part;
}

ScFrame *
sc_turned_frame (const ScFrame *frame)
{
  ScFrame *turned = sc_frame_new (frame->width, frame->height, NULL);

  for (size_t i = 0; turned != NULL && i < sc_frame_size (frame); i++)
    turned->pixels[i] = frame->pixels[sc_frame_size (frame) - 1 - i];
  return turned;
}

/* The background rises across the frame, and the strip below is bright. */
static double
background_at (uint32_t x, uint32_t y)
{
  return 0.2 * exp (5.5 * x / RICH_WIDTH) * (y > RICH_HEIGHT * 5 / 6 ? 150 : 1);
}

static void
add_spot (ScFrame *frame, ScRandom *random, bool is_bright)
{
  const int32_t cx = (int32_t) sc_random_below (random, RICH_WIDTH),
                cy = (int32_t) sc_random_below (random, RICH_HEIGHT);
  const double width = 0.3 + 5 * pow (sc_random_uniform (random), 3);
  const double peak = is_bright ? 200 * exp (8 * sc_random_uniform (random))
                                : (3 + sqrt (background_at ((uint32_t) cx, (uint32_t) cy)))
                                      * exp (3 * sc_random_uniform (random));

  for (int32_t y = MAX (cy - 6, 0); y <= cy + 6 && y < (int32_t) RICH_HEIGHT; y++)
    for (int32_t x = MAX (cx - 6, 0); x <= cx + 6 && x < (int32_t) RICH_WIDTH; x++)
      sc_frame_row (frame, (uint32_t) y)[x] +=
          (int32_t) (peak * exp (-((x - cx) * (x - cx) + (y - cy) * (y - cy)) / width));
}

ScFrame *
sc_rich_frame (const ScSuspect *suspect)
{
  const bool has_negatives =
      suspect->params.method == SC_METHOD_CLASSIC || sc_frame_has_negatives (suspect->own->frame);
  ScFrame *frame = sc_frame_new (RICH_WIDTH, RICH_HEIGHT, NULL);
  ScRandom random = sc_random_new (1, 0);

  if (frame == NULL)
    return NULL;
  for (uint32_t y = 0; y < RICH_HEIGHT; y++)
    for (uint32_t x = 0; x < RICH_WIDTH; x++)
      sc_frame_row (frame, y)[x] = sc_random_poisson (&random, background_at (x, y));
  for (uint32_t i = 0; i < 4000; i++)
    add_spot (frame, &random, i % 100 == 0);
  for (uint32_t y = 0; y < RICH_HEIGHT; y++)
    for (uint32_t x = 0; x < RICH_WIDTH; x++)
      {
        const uint32_t lot = sc_random_below (&random, 20000);
        int32_t *pixel = &sc_frame_row (frame, y)[x];

        /* A gap, a scatter, and a patch that is masked ever more densely. */
        if ((y >= 301 && y < 314) || lot < 4
            || (y >= 90 && y < 170 && x > 600 && lot < 16000 + (x - 600) * 8))
          *pixel = SC_MASKED;
        else if (lot < 6 || (lot < 400 && *pixel > 20000))
          *pixel = SC_SATURATED;
        else if (lot < 200 && has_negatives && y >= 400 && y < 450)
          *pixel = -1 - (int32_t) lot / 8;
      }
  return frame;
}

GArray *
sc_sample_pixels (const ScMask *mask, const ScMask *without, uint32_t most)
{
  g_autoptr (ScMask) both = without != NULL ? sc_mask_and (mask, without) : NULL;
  g_autoptr (ScMask) own = both != NULL ? sc_mask_xor (mask, both) : sc_mask_ref (mask);
  const uint64_t count = sc_mask_count_rows (own, 0, own->height);
  GArray *sample = g_array_new (FALSE, FALSE, sizeof (ScPixel));
  ScRandom random = sc_random_new (0, 0);
  uint64_t seen = 0, next = 0;

  /* One from each stretch, at random, so that the sample has no period of its own. */
  for (uint32_t y = 0; y < own->height; y++)
    for (uint32_t word = 0; word < own->stride; word++)
      for (uint64_t bits = sc_mask_row (own, y)[word]; bits != 0; seen++)
        {
          const ScPixel pixel = { word * 64 + sc_take_lowest_bit (&bits), y };

          if (seen < next)
            continue;
          g_array_append_val (sample, pixel);
          next = (sample->len * count + sc_random_below (&random, (uint32_t) count)) / most;
        }
  return sample;
}

uint32_t
sc_suspect_reach (const ScSuspect *suspect)
{
  const uint32_t halo = suspect->params.partition.halo;

  if (suspect->params.method == SC_METHOD_CLASSIC)
    return 2 * halo;
  return suspect->params.method == SC_METHOD_DISPERSION && suspect->params.dispersion.is_extended
             ? 3 * halo + 1
             : halo;
}

void
sc_suspect_note (const ScSuspect *suspect, const char *kind, double share, double chance,
                 const char *format, ...)
{
  va_list args;

  va_start (args, format);
  const ScFinding finding = { kind, g_strdup_vprintf (format, args), share, chance };
  va_end (args);
  g_array_append_val (suspect->diagnosis->findings, finding);
}

void
sc_suspect_rule_out (const ScSuspect *suspect, const char *what)
{
  if (!g_ptr_array_find (suspect->diagnosis->ruled_out, what, NULL))
    g_ptr_array_add (suspect->diagnosis->ruled_out, (void *) what);
}
