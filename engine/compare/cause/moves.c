/* Whether a mask is the right one with its pixels moved. */
#include "compare/cause/suspect.h"
#include "core/number.h"
#include "core/parallel.h"

#define SCREENED 300U
#define VERIFIED 6U
#define NEAR 33
#define LEAST_PIXELS 4U

typedef enum
{
  SHIFT,         /* by (a, b) */
  ROLL,          /* the same, round the edges */
  FLAT_SHIFT,    /* by a in memory */
  FLIP,          /* a across, b down */
  COLUMN_ORDER,  /* written so, or if a read so */
  SWAP_IN_TILES, /* of a pixels a side */
  WRITE_PITCH,
  READ_PITCH,
  XOR, /* of the column, row or flat index, as b is 0, 1 or 2 */
} Kind;

typedef struct
{
  Kind kind;
  int64_t a, b;
  uint32_t hits; /* among the sample; and once verified, the pixels that stay wrong */
  uint32_t missed_hits;
} Move;

/* Where the pixel that ends up at @to comes from. False if from nowhere. */
static bool
source_of (const Move *move, const ScMask *mask, ScPixel to, ScPixel *from)
{
  const int64_t width = mask->width, height = mask->height, a = move->a, b = move->b;
  int64_t x = to.x, y = to.y;
  int64_t flat = y * width + x;

  switch (move->kind)
    {
    case SHIFT:
      x -= a;
      y -= b;
      break;
    case ROLL:
      x = ((x - a) % width + width) % width;
      y = ((y - b) % height + height) % height;
      break;
    case FLIP:
      x = a ? width - 1 - x : x;
      y = b ? height - 1 - y : y;
      break;
    case SWAP_IN_TILES:
      x += to.y % a - to.x % a;
      y += to.x % a - to.y % a;
      break;
    case WRITE_PITCH:
      x = flat % a;
      y = flat / a;
      break;
    default:
      if (move->kind == COLUMN_ORDER)
        flat = a ? x * height + y : flat % height * width + flat / height;
      else if (move->kind == XOR)
        flat = b == 2 ? flat ^ a : (y ^ (b * a)) * width + (x ^ ((1 - b) * a));
      else
        flat = move->kind == READ_PITCH ? y * a + x : flat - a;
      x = flat % width;
      y = flat / width;
    }
  *from = (ScPixel){ (uint32_t) x, (uint32_t) y };
  return x >= 0 && y >= 0 && x < width && y < height;
}

static void
propose (GArray *moves, Kind kind, int64_t a, int64_t b)
{
  g_array_append_vals (moves, &(Move){ kind, a, b, 0, 0 }, 1);
}

static GArray *
make_moves (const ScMask *mask)
{
  const int64_t width = mask->width, height = mask->height;
  GArray *moves = g_array_new (FALSE, FALSE, sizeof (Move));

  for (int64_t i = 1; i < 4; i++)
    propose (moves, FLIP, i % 2, i / 2);
  for (int64_t i = 0; i < 2; i++)
    propose (moves, COLUMN_ORDER, i, 0);
  for (int64_t dy = 1 - height; dy < height; dy++)
    {
      const int64_t reach = dy == 0 ? width - 1 : NEAR * (ABS (dy) <= NEAR);

      for (int64_t dx = -reach; dx <= reach; dx++)
        if (dx != 0 || dy != 0)
          propose (moves, SHIFT, dx, dy);
    }
  for (int64_t i = 0; i < 4; i++)
    propose (moves, ROLL, (width + i % 2) / 2, (height + i / 2) / 2);
  for (int64_t pitch = MAX (width - 64, 1); pitch <= 2 * width; pitch++)
    if (pitch != width && (pitch <= width + 64 || pitch % 32 == 0 || pitch == 2 * width))
      {
        propose (moves, WRITE_PITCH, pitch, 0);
        propose (moves, READ_PITCH, pitch, 0);
      }
  for (int64_t i = 0; i < 2 && height != width; i++)
    propose (moves, i == 0 ? WRITE_PITCH : READ_PITCH, height, 0);
  for (int64_t side = 2; side <= SC_MAX_SIDE + 1; side *= 2)
    propose (moves, SWAP_IN_TILES, side, 0);
  for (int64_t i = 3; i < 768; i++)
    propose (moves, XOR, i / 3, i % 3);
  return moves;
}

typedef struct
{
  const ScExhibit *exhibit;
  Move *moves;
} Verifying;

/* It stops once the move is of no use. */
static uint32_t
left_wrong (const Move *move, const ScExhibit *exhibit)
{
  uint32_t count = 0;

  for (uint32_t y = 0; y < exhibit->right->height && count < exhibit->n_wrong; y++)
    for (uint32_t x = 0; x < exhibit->right->width; x++)
      {
        ScPixel from;

        count += (source_of (move, exhibit->right, (ScPixel){ x, y }, &from)
                  && sc_mask_get (exhibit->right, from.x, from.y))
                 != sc_mask_get (exhibit->given, x, y);
      }
  return count;
}

static void
verify (uint32_t index, void *data)
{
  const Verifying *job = data;

  job->moves[index].hits = left_wrong (&job->moves[index], job->exhibit);
}

static ScCause
describe (const Move *move, const ScMask *mask, ScCertainty level)
{
  static const char *const flips[] = { N_ ("Your mask is mirrored left to right."),
                                       N_ ("Your mask is upside down."),
                                       N_ ("Your mask is turned by 180°.") };
  const char *const indexes[] = { _ ("column"), _ ("row"), _ ("flat") };
  const int32_t a = (int32_t) move->a, b = (int32_t) move->b;
  const ScFamily family = SC_FAMILY_POSITION;

  switch (move->kind)
    {
    case SHIFT:
    case ROLL:
      return sc_cause (family, level, _ ("Your mask is shifted by %+d in x and %+d in y."), a, b);
    case FLAT_SHIFT:
      return sc_cause (family, level, _ ("Your mask is shifted by %+d in memory."), a);
    case FLIP:
      return sc_cause (family, level, "%s", _ (flips[a + 2 * b - 1]));
    case COLUMN_ORDER:
      return sc_cause (
          family, level, "%s",
          a ? _ ("You read the frame column by column, but it is in row order.")
            : _ ("Your mask is written column by column, but should be in row order."));
    case SWAP_IN_TILES:
      return a >= (int32_t) MAX (mask->width, mask->height)
                 ? sc_cause (family, level, _ ("Your mask has x and y swapped."))
                 : sc_cause (family, level,
                             _ ("Your mask has x and y swapped within tiles of %d pixels."), a);
    case XOR:
      return sc_cause (
          family, level,
          _ ("Your mask’s %s index is XORed with %d: check the order of bits, bytes or lanes."),
          indexes[b], a);
    default:
      return sc_cause (family, level,
                       move->kind == READ_PITCH
                           ? _ ("You read rows %d pixels apart, but the frame is %u wide.")
                           : _ ("You write rows %d pixels apart, but the mask is %u wide."),
                       a, mask->width);
    }
}

static ScCause
conclude (const Move *move, const ScExhibit *exhibit, const GArray *added, ScCertainty level)
{
  ScCause cause = describe (move, exhibit->right, level);

  for (guint i = 0; i < added->len && !cause.sketch.has_move; i++)
    {
      const ScPixel to = g_array_index (added, ScPixel, (i + added->len / 2) % added->len);
      ScPixel from;

      cause.sketch.has_move = source_of (move, exhibit->right, to, &from)
                              && sc_mask_get (exhibit->right, from.x, from.y);
      cause.sketch.from = (ScPoint){ from.x, from.y };
      cause.sketch.to = (ScPoint){ to.x, to.y };
    }
  if (move->kind == SHIFT || move->kind == FLAT_SHIFT)
    {
      const ScPoint by = { cause.sketch.to.x - cause.sketch.from.x,
                           cause.sketch.to.y - cause.sketch.from.y };

      cause.sketch.region = (ScRegion){ (uint32_t) fmax (by.x, 0),
                                        (uint32_t) (exhibit->right->width + fmin (by.x, 0)),
                                        (uint32_t) fmax (by.y, 0),
                                        (uint32_t) (exhibit->right->height + fmin (by.y, 0)) };
    }
  if (level == SC_LEVEL_PARTIAL)
    sc_cause_append (&cause, _ ("That leaves %s of %s wrong pixels."),
                     sc_format_count (move->hits).text, sc_format_count (exhibit->n_wrong).text);
  else if (level == SC_LEVEL_EVIDENCE)
    sc_cause_append (&cause, _ ("That holds for a part of it only."));
  return cause;
}

static int
most_hits_first (const void *a, const void *b)
{
  const Move *p = a, *q = b;

  return (p->hits < q->hits) - (p->hits > q->hits);
}

static ScCertainty
level_of (const ScSuspect *suspect, const Move *move, const ScExhibit *exhibit)
{
  if (move->hits > 0)
    return SC_LEVEL_PARTIAL;

  g_autoptr (ScExhibit) second = sc_exhibit_run (suspect, sc_turned_frame (exhibit->frame));

  if (second == NULL || second->n_wrong == 0)
    return exhibit->clusters > 2 ? SC_LEVEL_EXACT : SC_LEVEL_PARTIAL;
  return left_wrong (move, second) == 0 ? SC_LEVEL_CONFIRMED : SC_LEVEL_PARTIAL;
}

/* The pixels stay in their places, but each window holds others. */
static bool
has_swapped_sides (const ScSuspect *suspect, const ScExhibit *exhibit)
{
  const uint32_t width = exhibit->frame->width, height = exhibit->frame->height;
  g_autoptr (ScFrame) swapped = width != height ? sc_frame_new (height, width, NULL) : NULL;

  if (swapped == NULL)
    return false;
  memcpy (swapped->pixels, exhibit->frame->pixels, sc_frame_size (swapped) * sizeof (int32_t));

  g_autoptr (ScResult) right = sc_find_right (suspect, swapped);

  if (right == NULL
      || right->strong_pixels != exhibit->n_right + exhibit->n_added - exhibit->n_missed)
    return false;
  for (size_t i = 0; i < sc_frame_size (swapped); i++)
    if (sc_mask_get (right->strong, (uint32_t) (i % height), (uint32_t) (i / height))
        != sc_mask_get (exhibit->given, (uint32_t) (i % width), (uint32_t) (i / width)))
      return false;
  return true;
}

ScCause
sc_try_moves (const ScSuspect *suspect, const ScExhibit *exhibit)
{
  if (exhibit->clusters > 5 && has_swapped_sides (suspect, exhibit))
    return sc_cause (SC_FAMILY_POSITION, SC_LEVEL_EXACT,
                     _ ("You have the frame’s width and height swapped."));
  if (exhibit->n_added < LEAST_PIXELS || exhibit->n_missed < LEAST_PIXELS)
    {
      sc_suspect_rule_out (suspect, _ ("a moved mask"));
      return (ScCause){ 0 };
    }

  g_autoptr (GArray) moves = make_moves (exhibit->right);
  g_autoptr (GArray) added = sc_sample_pixels (exhibit->given, exhibit->right, SCREENED);
  Move *all = (Move *) moves->data;
  Move local = all[0];
  uint32_t count = 0;

  for (Move *move = all; move < all + moves->len; move++)
    {
      for (guint i = 0; i < added->len; i++)
        {
          ScPixel from;
          const bool is_hit =
              source_of (move, exhibit->right, g_array_index (added, ScPixel, i), &from)
              && sc_mask_get (exhibit->right, from.x, from.y);

          move->hits += is_hit;
          move->missed_hits += is_hit && !sc_mask_get (exhibit->given, from.x, from.y);
        }
      if (move->missed_hits > local.missed_hits)
        local = *move;
    }
  g_array_sort (moves, most_hits_first);
  while (count < VERIFIED - 2 && all[count].hits > added->len / 3)
    count++;
  if (count > 0 && all->kind == SHIFT)
    {
      all[count++] = (Move){ FLAT_SHIFT, .a = all->b * exhibit->right->width + all->a };
      all[count++] = (Move){ ROLL, all->a, .b = all->b };
    }

  const Move likeliest = *all;
  const Move *best = all;

  sc_parallel_for (count, SC_ALL_THREADS, verify, &(Verifying){ exhibit, all });
  for (const Move *move = all; move < all + count; move++)
    best = move->hits < best->hits ? move : best;
  if (count > 0 && best->hits < exhibit->n_wrong / 2)
    return conclude (best, exhibit, added, level_of (suspect, best, exhibit));
  /* Reading from the wrong place also changes what the windows hold. */
  if (exhibit->clusters > 5 && likeliest.missed_hits > added->len / 3 && likeliest.kind != SHIFT
      && likeliest.kind != XOR)
    return conclude (&likeliest, exhibit, added, SC_LEVEL_EVIDENCE);
  if (exhibit->clusters > 5 && local.missed_hits > added->len * 0.6)
    return conclude (&local, exhibit, added, SC_LEVEL_EVIDENCE);
  sc_suspect_rule_out (suspect, _ ("a moved mask"));
  return (ScCause){ 0 };
}
