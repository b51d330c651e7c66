/* Whether the wrong pixels fill a part of the frame, in which the mask is empty, full or rubbish.
 */
#include "compare/cause/suspect.h"
#include "core/number.h"

#define LEAST_CLUSTERS 6U

typedef enum
{
  BOX,
  RIM,  /* what lies outside the box */
  TAIL, /* in raster order, from its corner on */
  N_SHAPES,
} Shape;

typedef struct
{
  Shape shape;
  ScRegion box;
} Part;

typedef struct
{
  double area, right, given, shared;
} Content;

static bool
holds (Part part, uint32_t x, uint32_t y)
{
  const ScRegion box = part.box;

  if (part.shape == TAIL)
    return y > box.top || (y == box.top && x >= box.left);
  return (x >= box.left && x < box.right && y >= box.top && y < box.bottom) != (part.shape == RIM);
}

static Content
look_inside (Part part, const ScExhibit *exhibit)
{
  const ScMask *right = exhibit->right;
  const double whole = (double) right->width * right->height;
  const double box =
      ((double) part.box.right - part.box.left) * ((double) part.box.bottom - part.box.top);
  Content content = { .area = (double[]){ box, whole - box,
                                          whole - (double) part.box.top * right->width
                                              - part.box.left }[part.shape] };

  for (uint32_t y = 0; y < right->height; y++)
    for (uint32_t word = 0; word < right->stride; word++)
      for (uint64_t bits = sc_mask_row (right, y)[word] | sc_mask_row (exhibit->given, y)[word];
           bits != 0;)
        {
          const uint32_t x = word * 64 + sc_take_lowest_bit (&bits);

          if (!holds (part, x, y))
            continue;
          content.right += sc_mask_get (right, x, y);
          content.given += sc_mask_get (exhibit->given, x, y);
          content.shared += !sc_mask_get (exhibit->wrong, x, y);
        }
  return content;
}

static void
find_parts (const ScMask *wrong, Part *parts)
{
  ScRegion box = { UINT32_MAX, 0, UINT32_MAX, 0 };
  uint32_t depth = 0;

  for (uint32_t y = 0; y < wrong->height; y++)
    for (uint32_t word = 0; word < wrong->stride; word++)
      for (uint64_t bits = sc_mask_row (wrong, y)[word]; bits != 0;)
        {
          const uint32_t x = word * 64 + sc_take_lowest_bit (&bits);

          if (box.top == UINT32_MAX)
            parts[TAIL] = (Part){ TAIL, { x, wrong->width, y, wrong->height } };
          box = (ScRegion){ MIN (box.left, x), MAX (box.right, x + 1), MIN (box.top, y), y + 1 };
          depth =
              MAX (depth, 1 + MIN (MIN (x, wrong->width - 1 - x), MIN (y, wrong->height - 1 - y)));
        }
  parts[BOX] = (Part){ BOX, box };
  parts[RIM] = (Part){
    RIM, { depth, MAX (wrong->width - depth, depth), depth, MAX (wrong->height - depth, depth) }
  };
}

static char *
name_part (Part part)
{
  if (part.shape == RIM)
    return g_strdup_printf (_ ("within %u pixels of the frame’s edges"), part.box.left);
  if (part.shape == TAIL)
    return g_strdup_printf (_ ("from x %u, y %u on"), part.box.left, part.box.top);
  return g_strdup_printf (_ ("in columns %u–%u of rows %u–%u"), part.box.left, part.box.right - 1,
                          part.box.top, part.box.bottom - 1);
}

static bool
is_alike (Content content, bool is_full)
{
  return content.given == (is_full ? content.area : 0);
}

/* In place of the right pixels; or on top of them, where only ones are written. */
static bool
is_rubbish (Content content, const ScExhibit *exhibit)
{
  if (content.shared < content.right / 5)
    return content.given > MAX (content.right, 20);
  return exhibit->n_missed == 0 && content.given > MAX (20 * content.right, 0.05 * content.area)
         && content.area < 0.3 * (double) sc_frame_size (exhibit->frame);
}

/* A second frame tells a place that is never written from a list that runs out. */
static ScCause
explain_uniform (const ScSuspect *suspect, const ScExhibit *exhibit, Part part, bool is_full)
{
  g_autoptr (ScExhibit) second = sc_exhibit_run (suspect, sc_turned_frame (exhibit->frame));
  g_autofree char *where = name_part (part);
  const uint32_t written = exhibit->n_right - exhibit->n_missed;
  const bool runs_out = part.shape == TAIL && !is_full && written > 0 && second != NULL
                        && second->n_added == 0 && second->n_right - second->n_missed == written;
  const bool holds_again =
      second != NULL && second->n_wrong > 0 && is_alike (look_inside (part, second), is_full);
  ScCertainty level = second == NULL ? SC_LEVEL_EXACT : SC_LEVEL_EVIDENCE;

  if (runs_out || holds_again)
    level = SC_LEVEL_CONFIRMED;
  /* Many a mistake leaves nothing at all. */
  if (written == 0 && !is_full)
    return sc_cause (SC_FAMILY_COVERAGE, SC_LEVEL_EVIDENCE,
                     _ ("Your mask is empty: it is never written, or no pixel can pass."));

  ScCause cause = sc_cause (SC_FAMILY_COVERAGE, level,
                            is_full ? _ ("Every pixel %s is set: that part keeps a fill value.")
                                    : _ ("Nothing is written %s."),
                            where);

  if (part.shape == TAIL && !is_full)
    sc_cause_append (&cause,
                     runs_out ? _ ("A list or buffer is full after %s strong pixels.")
                              : _ ("There are %s strong pixels before that."),
                     sc_format_count (written).text);
  return cause;
}

ScCause
sc_try_regions (const ScSuspect *suspect, const ScExhibit *exhibit)
{
  const double whole = (double) sc_frame_size (exhibit->frame);
  Part parts[N_SHAPES];
  ScCause best = { 0 };

  find_parts (exhibit->wrong, parts);
  if (exhibit == suspect->own)
    sc_suspect_note (
        suspect, "extent", NAN, NAN,
        _ ("The wrong pixels lie in columns %u–%u and rows %u–%u; the first is at x %u, y %u."),
        parts[BOX].box.left, parts[BOX].box.right - 1, parts[BOX].box.top,
        parts[BOX].box.bottom - 1, parts[TAIL].box.left, parts[TAIL].box.top);
  if (exhibit->n_wrong == whole)
    return sc_cause (SC_FAMILY_DECISION, SC_LEVEL_EXACT,
                     _ ("Your mask is inverted: non-zero must mean strong."));
  for (const Part *part = parts + N_SHAPES; part-- > parts && exhibit->clusters >= LEAST_CLUSTERS;)
    {
      const Content content = look_inside (*part, exhibit);
      ScCause cause = { 0 };

      if (is_alike (content, false) || is_alike (content, true))
        cause = explain_uniform (suspect, exhibit, *part, content.given > 0);
      else if (content.area < 0.8 * whole && is_rubbish (content, exhibit))
        {
          g_autofree char *where = name_part (*part);

          cause = sc_cause (SC_FAMILY_STATE, SC_LEVEL_EVIDENCE,
                            _ ("Your mask %s has nothing to do with the frame: that part is stale "
                               "or uninitialised."),
                            where);
        }
      cause.sketch = (ScSketch){ .region = part->box, .is_rim = part->shape == RIM };
      if (cause.level > best.level)
        best = cause;
    }
  if (best.level == SC_LEVEL_NONE && exhibit->clusters >= LEAST_CLUSTERS)
    sc_suspect_rule_out (suspect, _ ("an unwritten region"));
  return best;
}
