/* Experiments on a side, for mistakes that the model has no knob for. */
#include "compare/cause/suspect.h"
#include "core/number.h"

#define LEAST_KEPT 100U
#define ALTERED 4U
#define CROPPED 37U

static bool
has_vanished (const ScExhibit *before, const ScExhibit *after)
{
  return after != NULL && after->n_wrong <= before->n_wrong / 50
         && after->n_right >= MIN (LEAST_KEPT, before->n_right / 2);
}

/* Values in [@low, @high] become @ceiling, or if that is 0 a recent ordinary value. NULL if none
 * does. */
static ScExhibit *
run_without (const ScSuspect *suspect, const ScExhibit *exhibit, int32_t low, int32_t high,
             int32_t ceiling)
{
  g_autoptr (ScFrame) frame = sc_bare_frame (exhibit->frame, 0, 0);
  int32_t recent[61] = { 0 };
  size_t changed = 0, seen = 0;

  for (size_t i = 0; frame != NULL && i < sc_frame_size (frame); i++)
    {
      const int32_t value = frame->pixels[i];

      if (value >= low && value <= high)
        frame->pixels[i] = ceiling != 0 ? ceiling : recent[changed % G_N_ELEMENTS (recent)];
      else if (value >= 0 && value < 1000)
        recent[seen++ % G_N_ELEMENTS (recent)] = value;
      changed += value >= low && value <= high;
    }
  return changed > 0 ? sc_exhibit_run (suspect, g_steal_pointer (&frame)) : NULL;
}

static ScCause
remove_classes (const ScSuspect *suspect, const ScExhibit *exhibit)
{
  const struct
  {
    int32_t low, high;
    const char *name;
  } classes[] = { { SC_SATURATED, SC_SATURATED, _ ("saturated pixels") },
                  { SC_MASKED + 1, -1, _ ("negative pixels") },
                  { SC_MASKED, SC_MASKED, _ ("masked pixels") } };

  for (size_t i = 0; i < G_N_ELEMENTS (classes); i++)
    {
      g_autoptr (ScExhibit) after =
          run_without (suspect, exhibit, classes[i].low, classes[i].high, 0);

      if (has_vanished (exhibit, after))
        return sc_cause (SC_FAMILY_MASKING, SC_LEVEL_PROBE,
                         _ ("You mistreat %s: when they are filled in, the errors vanish."),
                         classes[i].name);
    }
  sc_suspect_rule_out (suspect, _ ("masked and saturated pixels"));
  return (ScCause){ 0 };
}

static ScCause
remove_magnitude (const ScSuspect *suspect, const ScExhibit *exhibit)
{
  int32_t harmless = 0;

  for (int32_t ceiling = 127; ceiling < 1 << 26; ceiling = 2 * ceiling + 1)
    {
      g_autoptr (ScExhibit) after =
          run_without (suspect, exhibit, ceiling + 1, SC_SATURATED - 1, ceiling);

      if (!has_vanished (exhibit, after))
        break;
      harmless = ceiling;
    }
  if (harmless > 0)
    return sc_cause (SC_FAMILY_ARITHMETIC, SC_LEVEL_PROBE,
                     _ ("A number overflows or rounds: the errors vanish when counts are clamped "
                        "to %s, and return above that."),
                     sc_format_count (harmless).text);
  sc_suspect_rule_out (suspect, _ ("large counts"));
  return (ScCause){ 0 };
}

/* The suspect's decisions that differ in @after, which lacks @crop; within @rim of no edge. */
static uint32_t
count_changes (const ScExhibit *before, const ScExhibit *after, ScPixel crop, uint32_t rim)
{
  uint32_t count = 0;

  for (uint32_t y = rim; after != NULL && y + rim < after->given->height; y++)
    for (uint32_t x = rim; x + rim < after->given->width; x++)
      count +=
          sc_mask_get (after->given, x, y) != sc_mask_get (before->given, x + crop.x, y + crop.y);
  return count;
}

static ScCause
try_locality (const ScSuspect *suspect, const ScExhibit *exhibit, const ScClues *clues,
              uint32_t rim)
{
  ScFrame *frame = sc_bare_frame (exhibit->frame, 0, 0);

  for (uint32_t y = 0; frame != NULL && y < frame->height; y++)
    for (uint32_t x = 0; x < (y < ALTERED ? frame->width : MIN (ALTERED, frame->width)); x++)
      sc_frame_row (frame, y)[x] = (x + y) % 5 == 0 ? 30011 : 0;

  g_autoptr (ScExhibit) after = sc_exhibit_run (suspect, frame);
  const uint32_t changes = count_changes (exhibit, after, (ScPixel){ 0, 0 }, rim + ALTERED);

  if (changes == 0)
    {
      sc_suspect_rule_out (suspect, _ ("distant pixels"));
      return (ScCause){ 0 };
    }
  if (exhibit->n_added == 0 && after->n_added <= after->n_wrong / 10 && clues->margin > 0.5)
    return sc_cause (SC_FAMILY_COVERAGE, SC_LEVEL_PROBE,
                     _ ("More strong pixels in the first rows and columns lose others far away: "
                        "they share a limit, such as a list’s length."));
  if (clues->margin > 0.9 && exhibit->n_missed > exhibit->n_right / 2
      && exhibit->n_added > exhibit->n_missed / 4)
    return sc_cause (SC_FAMILY_POSITION, SC_LEVEL_PROBE,
                     _ ("The frame’s first rows and columns change your decisions far away: pixels "
                        "are read from, or written to, the wrong place."));
  return sc_cause (SC_FAMILY_ARITHMETIC, SC_LEVEL_PROBE,
                   _ ("Large counts in the first rows and columns change your decisions far beyond "
                      "their windows: a running sum rounds, or keeps a remainder."));
}

static ScCause
try_translation (const ScSuspect *suspect, const ScExhibit *exhibit, const ScClues *clues,
                 uint32_t rim)
{
  uint32_t changes[2] = { 0, 0 };

  for (uint32_t axis = 0; axis < 2; axis++)
    {
      const ScPixel crop = { CROPPED * (axis == 0), CROPPED * (axis == 1) };
      g_autoptr (ScExhibit) after =
          sc_exhibit_run (suspect, sc_bare_frame (exhibit->frame, crop.x, crop.y));

      changes[axis] = count_changes (exhibit, after, crop, rim);
    }
  if (changes[0] + changes[1] == 0)
    {
      sc_suspect_rule_out (suspect, _ ("tiling and addressing"));
      return (ScCause){ 0 };
    }

  const ScFamily by_clues = clues->cause.family;
  const char *axes = changes[0] > 0 && changes[1] > 0
                         ? _ ("x and y")
                         : (const char *[]){ "x", "y" }[changes[0] == 0];
  ScCause cause = clues->cause;

  if (clues->cause.level == SC_LEVEL_NONE
      || (by_clues != SC_FAMILY_COVERAGE && by_clues != SC_FAMILY_PARTITION))
    {
      const bool is_gross = clues->margin > 0.9 && exhibit->n_missed > exhibit->n_right / 20;

      cause = (ScCause){ .family = SC_FAMILY_PARTITION };
      if (is_gross)
        cause.family =
            exhibit->n_added > exhibit->n_missed / 4 ? SC_FAMILY_POSITION : SC_FAMILY_COVERAGE;
    }
  cause.level = SC_LEVEL_PROBE;
  sc_cause_append (
      &cause,
      _ ("Your decisions depend on where a pixel lies in %s: cropping the frame changes them."),
      axes);
  return cause;
}

/* Each cell has a pixel that is strong alone, and at one offset a spoiler that hides it if counted.
 */
static bool
draw_footprint (const ScSuspect *suspect, uint32_t start, ScSketch *sketch, bool *is_wrong)
{
  const bool is_classic = suspect->params.method == SC_METHOD_CLASSIC;
  const uint32_t reach = suspect->params.partition.halo + 2, side = 2 * reach + 1, cell = side + 2;
  const double floor =
      is_classic ? suspect->params.classic.count_threshold : suspect->params.dispersion.threshold;
  ScFrame *frame = sc_frame_new (start + (side + 1) * cell, start + (side + 1) * cell, NULL);

  for (size_t i = 0; frame != NULL && i < sc_frame_size (frame); i++)
    frame->pixels[i] = 3 + (int32_t) (i % frame->width + i / frame->width) % 2;
  for (uint32_t i = 0; frame != NULL && i < side * side; i++)
    {
      const uint32_t x = start + (i % side + 1) * cell, y = start + (i / side + 1) * cell;

      sc_frame_row (frame, y + i / side - reach)[x + i % side - reach] =
          is_classic ? -30000 : 30000;
      sc_frame_row (frame, y)[x] = 80 + (int32_t) fmin (floor, 100);
    }

  g_autoptr (ScExhibit) exhibit = sc_exhibit_run (suspect, frame);

  *sketch = (ScSketch){ .right_reach = reach - 2 };
  for (uint32_t i = 0; exhibit != NULL && i < side * side; i++)
    {
      const uint32_t x = start + (i % side + 1) * cell, y = start + (i / side + 1) * cell;

      if (i == side * side / 2 && !sc_mask_get (exhibit->given, x, y))
        return false;
      *is_wrong |= sc_mask_get (exhibit->wrong, x, y);
      if (!sc_mask_get (exhibit->given, x, y) || i == side * side / 2)
        sketch->window[i / side + SC_SKETCH_REACH - reach] |=
            UINT64_C (1) << (i % side + SC_SKETCH_REACH - reach);
    }
  return exhibit != NULL;
}

static ScCause
try_footprint (const ScSuspect *suspect)
{
  const uint32_t halo = suspect->params.partition.halo;
  ScSketch sketches[2];
  bool is_wrong = false;
  uint32_t count = 0;

  if ((suspect->params.method != SC_METHOD_CLASSIC
       && (suspect->params.method != SC_METHOD_DISPERSION
           || suspect->params.dispersion.is_extended))
      || halo + 2 > SC_SKETCH_REACH || !draw_footprint (suspect, 0, &sketches[0], &is_wrong)
      || !draw_footprint (suspect, 5, &sketches[1], &is_wrong)
      || memcmp (sketches[0].window, sketches[1].window, sizeof sketches->window) != 0)
    return (ScCause){ 0 };
  for (size_t y = 0; y < G_N_ELEMENTS (sketches->window); y++)
    count += (uint32_t) __builtin_popcountll (sketches->window[y]);
  if (!is_wrong || count == 1)
    {
      if (!is_wrong)
        sc_suspect_rule_out (suspect, _ ("the window’s shape"));
      return (ScCause){ 0 };
    }

  g_autoptr (GArray) sample = sc_sample_pixels (suspect->own->wrong, NULL, 1);
  ScCause cause = sc_cause (SC_FAMILY_WINDOW, SC_LEVEL_PROBE,
                            _ ("Your window is not the square of %u × %u: a probe of each offset "
                               "shows another shape, of %u pixels."),
                            2 * halo + 1, 2 * halo + 1, count);

  cause.sketch = sketches[0];
  cause.sketch.from =
      (ScPoint){ g_array_index (sample, ScPixel, 0).x, g_array_index (sample, ScPixel, 0).y };
  return cause;
}

ScCause
sc_try_probes (const ScSuspect *suspect, const ScExhibit *exhibit, const ScClues *clues)
{
  const uint32_t rim = sc_suspect_reach (suspect) + 8;
  const bool has_windows =
      suspect->params.partition.halo > 0
      && MIN (exhibit->frame->width, exhibit->frame->height) > 2 * rim + CROPPED;

  if (suspect->runner == NULL)
    return (ScCause){ 0 };

  ScCause cause = remove_classes (suspect, exhibit);

  if (cause.level == SC_LEVEL_NONE)
    cause = remove_magnitude (suspect, exhibit);
  if (cause.level == SC_LEVEL_NONE && has_windows)
    cause = try_locality (suspect, exhibit, clues, rim);
  if (cause.level == SC_LEVEL_NONE && has_windows)
    cause = try_translation (suspect, exhibit, clues, rim);
  return cause.level == SC_LEVEL_NONE ? try_footprint (suspect) : cause;
}
