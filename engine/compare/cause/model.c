/* A region is copied with a margin onto a sheet, on which every stage is a table of running sums,
 * so that a window of any extent costs the same. */
#include "compare/cause/model-tests.h"

typedef enum
{
  VALID,
  MASKED,
  STRONG, /* whatever its window holds */
  OUTSIDE,
} Class;

typedef struct
{
  uint64_t n, sum, squares;
} Sums;

typedef struct
{
  const ScFindParams *params;
  const double *at; /* the knobs */
  const ScFrame *frame;
  ScModelRule rule;
  ScFlow flow;
  bool is_classic, is_extended;

  int32_t origin[2], size[2], margin;
  /* Of each pixel: as a window sees it, and as it is tested. */
  int32_t *values;
  uint8_t *seen_as, *tested_as;
  Sums *table;       /* a row and a column larger */
  int32_t *spans[2]; /* for each column and row, its window's first and its end */
  float *margins;    /* or NULL */
} Sheet;

int32_t
sc_model_reach (const ScFindParams *params, uint32_t stage)
{
  const int32_t halo = (int32_t) params->partition.halo;

  if (params->method == SC_METHOD_CLASSIC)
    return stage < 2 ? halo : -1;
  if (stage > 0 && !params->dispersion.is_extended)
    return -1;
  return (int32_t[]){ halo, halo - 1, halo + SC_BACKGROUND_EXTRA }[stage];
}

static int32_t
reach_of (const Sheet *sheet, uint32_t stage, uint32_t side)
{
  ScFindParams params = *sheet->params;

  params.dispersion.is_extended = sheet->is_extended;

  const int32_t usual = sc_model_reach (&params, stage);

  return MAX (usual * (1 + (stage == 1 && sheet->flow == SC_FLOW_ERODED_TWICE))
                  + (int32_t) sheet->at[SC_KNOB_REACH + 4 * stage + side],
              0);
}

static int32_t
follow_border (ScBorderRule rule, int32_t at, int32_t size)
{
  if (at >= 0 && at < size)
    return at;
  if (rule == SC_BORDER_WRAP)
    return (at % size + size) % size;
  if (rule == SC_BORDER_MIRROR || rule == SC_BORDER_REFLECT)
    at =
        at < 0 ? -at - (rule == SC_BORDER_MIRROR) : 2 * size - 1 - at - (rule == SC_BORDER_REFLECT);
  return CLAMP (at, 0, size - 1);
}

/* Of the frame's pixel that stands at (@x, @y), or −1. */
static int64_t
index_at (const Sheet *sheet, int32_t x, int32_t y)
{
  const ScBorderRule rule = (ScBorderRule) sheet->at[SC_KNOB_BORDER];
  const int32_t width = (int32_t) sheet->frame->width, height = (int32_t) sheet->frame->height;
  const int64_t flat = (int64_t) y * width + x;

  if (rule == SC_BORDER_NEXT_ROW)
    return flat < (int64_t) width * height && y >= 0 && y < height ? MAX (flat, -1) : -1;
  return rule > SC_BORDER_ZERO
             ? (int64_t) follow_border (rule, y, height) * width + follow_border (rule, x, width)
             : -1;
}

static void
read_special (const Sheet *sheet, int32_t value, size_t i)
{
  const int32_t limit = sheet->is_classic ? SC_CLASSIC_LIMIT : SC_DISPERSION_LIMIT;
  const bool is_high = value == SC_SATURATED || (sheet->is_classic && value >= limit);
  const Class usual = value <= -limit || (is_high && !sheet->is_classic)
                          ? MASKED
                          : (Class[]){ VALID, STRONG }[is_high];
  ScKnob knob = value < 0 ? SC_KNOB_NEGATIVE : SC_KNOB_ZERO;

  if (usual != VALID)
    knob = is_high ? SC_KNOB_SATURATED : SC_KNOB_MASKED;

  const ScReading reading =
      value >= limit && usual == VALID ? SC_READ_AS_DEFINED : (ScReading) sheet->at[knob];
  const Class read = (Class[]){ usual, MASKED, STRONG, VALID }[reading];

  sheet->values[i] = reading == SC_READ_AS_NUMBER ? (int32_t) sheet->at[SC_KNOB_AS_NUMBER] : value;
  sheet->seen_as[i] = (uint8_t) (value >= limit && usual == VALID ? MASKED : read);
  sheet->tested_as[i] = (uint8_t) (sheet->at[SC_KNOB_WINDOW_ONLY] != 0 ? usual : read);
}

static void
load (const Sheet *sheet)
{
  const ScNarrowType input = (ScNarrowType) sheet->at[SC_KNOB_INPUT];
  const int32_t least = sheet->at[SC_KNOB_ZERO] != 0;
  size_t i = 0;

  for (int32_t y = sheet->origin[1]; y < sheet->origin[1] + sheet->size[1]; y++)
    for (int32_t x = sheet->origin[0]; x < sheet->origin[0] + sheet->size[0]; x++, i++)
      {
        const bool is_inside =
            (uint32_t) x < sheet->frame->width && (uint32_t) y < sheet->frame->height;
        const int64_t index =
            is_inside ? (int64_t) y * sheet->frame->width + x : index_at (sheet, x, y);
        int32_t value = index >= 0 ? sheet->frame->pixels[index] : 0;

        if (input != SC_TYPE_WIDE && value != SC_MASKED && value != SC_SATURATED)
          value = (int32_t) sc_narrowed_whole (value, input);
        sheet->values[i] = value;
        sheet->seen_as[i] = sheet->tested_as[i] = VALID;
        if (index < 0)
          {
            sheet->seen_as[i] = sheet->at[SC_KNOB_BORDER] == SC_BORDER_ZERO ? VALID : OUTSIDE;
            sheet->tested_as[i] = OUTSIDE;
          }
        else if (value < least || value >= SC_DISPERSION_LIMIT)
          read_special (sheet, value, i);
      }
}

static size_t
area_of (const Sheet *sheet)
{
  return (size_t) sheet->size[0] * (size_t) sheet->size[1];
}

static Sums
sums_of (int64_t value, ScNarrowType square)
{
  return (Sums){ 1, (uint64_t) value,
                 (uint64_t) (square == SC_TYPE_WIDE ? value * value
                                                    : sc_narrowed_whole (value * value, square)) };
}

/* Sums the pixels for which @counted is 1, and those where it is 2 as zeros. */
static void
make_table (const Sheet *sheet, const uint8_t *counted)
{
  const ScNarrowType square = (ScNarrowType) sheet->at[SC_KNOB_SQUARE];
  const size_t width = (size_t) sheet->size[0];

  memset (sheet->table, 0, (width + 1) * sizeof (Sums));
  for (size_t y = 0; y < (size_t) sheet->size[1]; y++)
    {
      const Sums *above = sheet->table + y * (width + 1);
      Sums *row = sheet->table + (y + 1) * (width + 1);
      Sums run = { 0, 0, 0 };

      row[0] = run;
      for (size_t x = 0, i = y * width; x < width; x++, i++)
        {
          /* NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): the sheet is filled in. */
          const Sums own = sums_of (counted[i] == 1 ? sheet->values[i] : 0, square);

          run = (Sums){ run.n + (counted[i] != 0), run.sum + own.sum, run.squares + own.squares };
          row[x + 1] = (Sums){ above[x + 1].n + run.n, above[x + 1].sum + run.sum,
                               above[x + 1].squares + run.squares };
        }
    }
}

static void
make_spans (const Sheet *sheet, uint32_t stage)
{
  const bool is_cut = ((uint32_t) sheet->at[SC_KNOB_UNCUT_STAGES] >> stage & 1) == 0;

  for (uint32_t axis = 0; axis < 2; axis++)
    {
      const int32_t period = is_cut ? (int32_t) sheet->at[SC_KNOB_PERIOD + axis] : 0;
      const int32_t before = reach_of (sheet, stage, 2 * axis),
                    after = reach_of (sheet, stage, 2 * axis + 1);
      const int32_t halo_before = MAX (before - (int32_t) sheet->at[SC_KNOB_SHORT + 2 * axis], 0);
      const int32_t halo_after = MAX (after - (int32_t) sheet->at[SC_KNOB_SHORT + 2 * axis + 1], 0);

      for (int32_t at = 0, *span = sheet->spans[axis]; at < sheet->size[axis]; at++, span += 2)
        {
          span[0] = MAX (at - before, 0);
          span[1] = MIN (at + after + 1, sheet->size[axis]);
          if (period == 0)
            continue;

          const int32_t tile =
              at
              - ((at + sheet->origin[axis] - (int32_t) sheet->at[SC_KNOB_PHASE + axis]) % period
                 + period)
                    % period;

          span[0] = MAX (span[0], tile - halo_before);
          span[1] = MIN (span[1], tile + period + halo_after);
        }
    }
}

static inline Sums
sums_at (const Sheet *sheet, size_t x, size_t y)
{
  const size_t pitch = (size_t) sheet->size[0] + 1;
  const int32_t left = sheet->spans[0][2 * x], right = sheet->spans[0][2 * x + 1];
  const Sums *top = sheet->table + (size_t) sheet->spans[1][2 * y] * pitch;
  const Sums *bottom = sheet->table + (size_t) sheet->spans[1][2 * y + 1] * pitch;

  return (Sums){ bottom[right].n - bottom[left].n - top[right].n + top[left].n,
                 bottom[right].sum - bottom[left].sum - top[right].sum + top[left].sum,
                 bottom[right].squares - bottom[left].squares - top[right].squares
                     + top[left].squares };
}

/* @dropped has bits for the sums that the centre is taken out of. */
static inline ScModelWindow
window_at (const Sheet *sheet, size_t x, size_t y, uint32_t dropped)
{
  const Sums all = sums_at (sheet, x, y);
  const Sums own = dropped != 0 ? sums_of (sheet->values[y * (size_t) sheet->size[0] + x],
                                           (ScNarrowType) sheet->at[SC_KNOB_SQUARE])
                                : all;
  int64_t sums[] = { (int64_t) (all.n - (dropped & 1)),
                     (int64_t) (all.sum - (dropped & 2 ? own.sum : 0)),
                     (int64_t) (all.squares - (dropped & 4 ? own.squares : 0)) };

  for (size_t i = 0; i < 3; i++)
    if (sheet->at[SC_KNOB_COUNTS + i] != 0)
      sums[i] = sc_narrowed_whole (sums[i], (ScNarrowType) sheet->at[SC_KNOB_COUNTS + i]);
  return (ScModelWindow){ (double) sums[0] + sheet->at[SC_KNOB_COUNT], (double) sums[1],
                          (double) sums[2] };
}

/* Whether the window has what SC_KNOB_NEEDS_WHOLE asks for. */
static bool
is_whole (const Sheet *sheet, size_t x, size_t y, uint32_t stage)
{
  const uint32_t needs = (uint32_t) sheet->at[SC_KNOB_NEEDS_WHOLE];
  const int32_t *across = sheet->spans[0] + 2 * x, *down = sheet->spans[1] + 2 * y;
  const int32_t width = MIN (across[1], (int32_t) sheet->frame->width - sheet->origin[0])
                        - MAX (across[0], -sheet->origin[0]);
  const int32_t height = MIN (down[1], (int32_t) sheet->frame->height - sheet->origin[1])
                         - MAX (down[0], -sheet->origin[1]);

  return ((needs & 1) == 0 || stage > 0
          || (int64_t) sums_at (sheet, x, y).n >= (int64_t) width * height)
         && ((needs & 2) == 0 || width * height == (across[1] - across[0]) * (down[1] - down[0]));
}

typedef enum
{
  TEST_CLASSIC,
  TEST_PLAIN,
  TEST_DISPERSED,
  TEST_EXTENDED,
} Test;

/* Tests the pixels that are @chosen, or all if that is NULL, against those that are @counted. */
static void
run_stage (const Sheet *sheet, uint32_t stage, Test test, const uint8_t *counted,
           const uint8_t *chosen, uint8_t *passed)
{
  static bool (*const tests[]) (const ScModelRule *, double, ScModelWindow,
                                float *) = { sc_model_passes_classic, sc_model_passes_plain, NULL,
                                             sc_model_passes_extended };
  const ScModelRule *rule = &sheet->rule;
  const uint32_t dropped = (test == TEST_CLASSIC ? 7 : 0) ^ (uint32_t) sheet->at[SC_KNOB_CENTRE];
  const bool skips_low = test != TEST_DISPERSED && rule->formula != SC_FORMULA_EITHER
                         && !(rule->left_out & SC_CONDITION_THRESHOLD) && sheet->margins == NULL;
  const double least = skips_low ? rule->threshold : -INFINITY;
  const bool needs_whole = sheet->at[SC_KNOB_NEEDS_WHOLE] != 0;

  make_table (sheet, counted);
  make_spans (sheet, stage);
  for (size_t y = 0, i = 0; y < (size_t) sheet->size[1]; y++)
    for (size_t x = 0; x < (size_t) sheet->size[0]; x++, i++)
      {
        const double value = sheet->values[i];
        float margin = 9;
        float *wanted = sheet->margins != NULL ? &margin : NULL;

        passed[i] = sheet->tested_as[i] == STRONG;
        if (sheet->tested_as[i] != VALID || value < least || (chosen != NULL && !chosen[i])
            || (needs_whole && !is_whole (sheet, x, y, stage)))
          continue;

        const ScModelWindow window = window_at (sheet, x, y, counted[i] == 1 ? dropped : 0);

        if (test == TEST_DISPERSED)
          passed[i] = sc_model_is_dispersed (rule, window, wanted);
        else
          passed[i] = tests[test](rule, value, window, wanted);
        if (wanted != NULL)
          sheet->margins[i] = test == TEST_EXTENDED ? fminf (sheet->margins[i], margin) : margin;
      }
}

static void
run_classic (const Sheet *sheet, const uint8_t *valid, uint8_t *counted, uint8_t *first,
             uint8_t *strong)
{
  const ScFlow flow = sheet->flow;
  const uint32_t passes = 2U - (flow == SC_FLOW_ONE_PASS) + (flow == SC_FLOW_THREE_PASSES);

  run_stage (sheet, 0, TEST_CLASSIC, valid, NULL, strong);
  for (uint32_t pass = 1; pass < passes; pass++)
    {
      for (size_t i = 0; i < area_of (sheet); i++)
        {
          first[i] = strong[i];
          counted[i] =
              (uint8_t) (first[i] ? 2 * (flow == SC_FLOW_FIRST_ZERO) * valid[i] : valid[i]);
        }
      run_stage (sheet, 1, TEST_CLASSIC, counted, NULL, strong);
      for (size_t i = 0; flow != SC_FLOW_RETESTED && i < area_of (sheet); i++)
        strong[i] = flow == SC_FLOW_FIRST_LOST && sheet->tested_as[i] == VALID
                        ? strong[i] && !first[i]
                        : strong[i] | first[i];
    }
}

static bool
has_in_shape (const Sheet *sheet, const uint8_t *pixels, int32_t x, int32_t y)
{
  const int32_t *across = sheet->spans[0] + 2 * (size_t) x,
                *down = sheet->spans[1] + 2 * (size_t) y;
  const int32_t reach = reach_of (sheet, 1, 0);

  for (int32_t v = down[0]; v < down[1]; v++)
    for (int32_t u = across[0]; u < across[1]; u++)
      {
        const int32_t dx = ABS (u - x), dy = ABS (v - y);
        const bool is_within[] = { true, dx + dy <= reach, dx * dy == 0,
                                   dx * dx + dy * dy <= reach * reach };

        if (is_within[(size_t) sheet->at[SC_KNOB_EROSION_SHAPE]] && pixels[v * sheet->size[0] + u])
          return true;
      }
  return false;
}

static void
erode (const Sheet *sheet, const uint8_t *dispersed, uint8_t *quiet, uint8_t *core)
{
  const uint32_t eroded_by = (uint32_t) sheet->at[SC_KNOB_ERODED_BY];
  const bool dilates = sheet->flow == SC_FLOW_DILATED;

  for (size_t i = 0; i < area_of (sheet); i++)
    {
      const Class class = sheet->tested_as[i];

      quiet[i] =
          dilates ? dispersed[i]
                  : !dispersed[i] && (class == VALID || (eroded_by & (class == OUTSIDE ? 2 : 1)));
    }
  make_table (sheet, quiet);
  make_spans (sheet, 1);
  for (size_t y = 0, i = 0; y < (size_t) sheet->size[1]; y++)
    for (size_t x = 0; x < (size_t) sheet->size[0]; x++, i++)
      if (dilates)
        core[i] = sheet->tested_as[i] == VALID && sums_at (sheet, x, y).n > 0;
      else
        core[i] = dispersed[i]
                  && (sheet->flow == SC_FLOW_NO_EROSION || sums_at (sheet, x, y).n == 0
                      || (sheet->at[SC_KNOB_EROSION_SHAPE] != 0
                          && !has_in_shape (sheet, quiet, (int32_t) x, (int32_t) y)));
}

static void
run_extended (const Sheet *sheet, const uint8_t *valid, uint8_t *counted, uint8_t *dispersed,
              uint8_t *core, uint8_t *strong)
{
  const ScFlow flow = sheet->flow;
  const uint8_t *left_out = flow == SC_FLOW_BACKGROUND_OF_QUIET ? dispersed : core;
  const uint8_t *chosen = flow == SC_FLOW_TESTS_DISPERSED ? dispersed : core;

  run_stage (sheet, 0, flow == SC_FLOW_STARTS_STRONG ? TEST_PLAIN : TEST_DISPERSED, valid, NULL,
             dispersed);
  erode (sheet, dispersed, counted, core);
  if (flow == SC_FLOW_GIVES_CORE || flow == SC_FLOW_GIVES_DISPERSED)
    {
      memcpy (strong, flow == SC_FLOW_GIVES_CORE ? core : dispersed, area_of (sheet));
      return;
    }
  for (size_t i = 0; i < area_of (sheet); i++)
    counted[i] = valid[i]
                 && (flow == SC_FLOW_BACKGROUND_OF_ALL || flow == SC_FLOW_FIRST_MEAN
                     || left_out[i] == (flow == SC_FLOW_BACKGROUND_OF_CORE));
  for (size_t i = 0; flow == SC_FLOW_FIRST_ZERO && i < area_of (sheet); i++)
    counted[i] = (uint8_t) (valid[i] * (1 + core[i]));
  run_stage (sheet, flow == SC_FLOW_FIRST_MEAN ? 0 : 2, TEST_EXTENDED, counted,
             flow == SC_FLOW_TESTS_ALL || sheet->margins != NULL ? NULL : chosen, strong);
}

static void
lay_out (Sheet *sheet, ScRegion region)
{
  for (uint32_t stage = 0; stage < (sheet->is_extended ? 3U : 1U + sheet->is_classic); stage++)
    {
      int32_t most = 0;

      for (uint32_t side = 0; side < 4; side++)
        most = MAX (most, reach_of (sheet, stage, side));
      sheet->margin += most * (1 + (stage == 1 && sheet->flow == SC_FLOW_THREE_PASSES));
    }
  sheet->origin[0] = (int32_t) region.left - sheet->margin;
  sheet->origin[1] = (int32_t) region.top - sheet->margin;
  sheet->size[0] = (int32_t) (region.right - region.left) + 2 * sheet->margin;
  sheet->size[1] = (int32_t) (region.bottom - region.top) + 2 * sheet->margin;
}

void
sc_model_run (const ScFindParams *params, const ScKnobs *knobs, const ScFrame *frame,
              ScRegion region, uint8_t *strong, float *margins)
{
  Sheet sheet = { params,
                  knobs->at,
                  frame,
                  sc_model_rule (params, knobs),
                  (ScFlow) knobs->at[SC_KNOB_FLOW],
                  .is_classic = params->method == SC_METHOD_CLASSIC };

  sheet.is_extended =
      !sheet.is_classic && params->dispersion.is_extended != (sheet.flow == SC_FLOW_SIBLING);
  lay_out (&sheet, region);

  const size_t area = area_of (&sheet), width = (size_t) sheet.size[0],
               height = (size_t) sheet.size[1];
  g_autofree int32_t *numbers = g_new (int32_t, area + 2 * (width + height));
  g_autofree Sums *table = g_new (Sums, (width + 1) * (height + 1));
  g_autofree uint8_t *planes = g_malloc_n (7, area);
  g_autofree float *own_margins = margins != NULL ? g_new (float, area) : NULL;
  uint8_t *valid = planes + area, *result = planes + 3 * area;

  sheet.values = numbers;
  sheet.spans[0] = numbers + area;
  sheet.spans[1] = sheet.spans[0] + 2 * width;
  sheet.table = table;
  sheet.seen_as = planes;
  sheet.tested_as = planes + 2 * area;
  sheet.margins = own_margins;
  load (&sheet);
  for (size_t i = 0; i < area; i++)
    valid[i] = sheet.seen_as[i] == VALID;
  for (size_t i = 0; margins != NULL && i < area; i++)
    own_margins[i] = sheet.tested_as[i] == STRONG ? 9 : -9;
  if (sheet.is_classic)
    run_classic (&sheet, valid, result + area, result + 2 * area, result);
  else if (sheet.is_extended)
    run_extended (&sheet, valid, result + area, result + 2 * area, result + 3 * area, result);
  else
    run_stage (&sheet, 0, TEST_PLAIN, valid, NULL, result);
  for (size_t y = 0, count = region.right - region.left; y < region.bottom - region.top; y++)
    {
      const size_t from = (y + (size_t) sheet.margin) * width + (size_t) sheet.margin;

      memcpy (strong + y * count, result + from, count);
      if (margins != NULL)
        memcpy (margins + y * count, own_margins + from, count * sizeof *margins);
    }
}
