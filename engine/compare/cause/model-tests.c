#include "compare/cause/model-tests.h"

ScModelRule
sc_model_rule (const ScFindParams *params, const ScKnobs *knobs)
{
  const double *at = knobs->at;
  const ScDispersionParams *own = &params->dispersion;
  const bool is_classic = params->method == SC_METHOD_CLASSIC;

  return (ScModelRule){
    at[SC_KNOB_THRESHOLD] + (is_classic ? params->classic.count_threshold : own->threshold),
    at[SC_KNOB_SIGMA] + (is_classic ? params->classic.snr_milli / 1000.0 : own->sigma_strong),
    at[SC_KNOB_SIGMA_BACKGROUND] + own->sigma_background,
    at[SC_KNOB_GAIN] + (is_classic ? 1 : own->gain),
    at[SC_KNOB_LEAST_COUNT] + (is_classic ? SC_CLASSIC_MIN_BACKGROUND : own->min_local),
    (uint32_t) at[SC_KNOB_TIES],
    (uint32_t) at[SC_KNOB_LEFT_OUT],
    (uint32_t) at[SC_KNOB_WHOLE_DIVISION],
    (ScFormula) at[SC_KNOB_FORMULA],
    (ScNarrowType) at[SC_KNOB_PRODUCTS],
  };
}

int64_t
sc_narrowed_whole (int64_t value, ScNarrowType type)
{
  if (type == SC_TYPE_WIDE || type == SC_TYPE_INT64)
    return value;
  if (type == SC_TYPE_FLOAT)
    return (int64_t) fmin ((float) value, 0x1p62);
  if (type == SC_TYPE_HALF)
    {
      const int32_t dropped = MAX (ilogb ((double) value + 0.5) - 10, 0);

      return (int64_t) fmin (ldexp (rint (ldexp ((double) value, -dropped)), dropped), 65504);
    }

  const uint32_t plain = (type - 1) % SC_TYPE_CLAMPED;
  const int64_t span = INT64_C (1) << (8 << plain / 2);
  const int64_t least = plain % 2 == 0 ? -span / 2 : 0;

  if (type > SC_TYPE_CLAMPED)
    return CLAMP (value, least, least + span - 1);
  return (int64_t) (((uint64_t) value - (uint64_t) least) & (uint64_t) (span - 1)) + least;
}

double
sc_narrowed (double value, ScNarrowType type)
{
  if (type == SC_TYPE_WIDE)
    return value;
  if (type == SC_TYPE_FLOAT)
    return (float) value;
  if (type == SC_TYPE_INT64 || !(fabs (value) < 0x1p62))
    value = remainder (value, 0x1p64);
  return type == SC_TYPE_INT64
             ? value
             : (double) sc_narrowed_whole ((int64_t) fmin (value, 0x1.fp62), type);
}

static bool
exceeds (const ScModelRule *rule, ScCondition condition, double statistic, double limit,
         float *margin)
{
  const bool takes_tie = ((rule->ties & condition) != 0) != (condition == SC_CONDITION_COUNT);

  if (rule->left_out & condition)
    return true;
  if (margin != NULL)
    *margin = fminf (*margin, limit > 0 ? (float) (statistic / limit - 1)
                                        : copysignf (9, (float) (statistic - 1e-9)));
  return statistic > limit || (takes_tie && statistic == limit);
}

static bool
exceeds_threshold (const ScModelRule *rule, double value, double mean, float *margin)
{
  return exceeds (rule, SC_CONDITION_THRESHOLD,
                  value - (rule->formula == SC_FORMULA_ABOVE_MEAN ? mean : 0), rule->threshold,
                  margin);
}

/* n² times the variance. */
static double
spread_of (const ScModelRule *rule, ScModelWindow w)
{
  const ScNarrowType type = rule->products;

  if (rule->formula == SC_FORMULA_MEAN_SQUARE)
    return w.n * w.squares;
  if (rule->division & 3)
    {
      const double mean = rule->division & 1 ? trunc (w.sum / w.n) : w.sum / w.n;
      const double square =
          rule->division == 3 || rule->division == 7 ? trunc (w.squares / w.n) : w.squares / w.n;

      return w.n * w.n * (rule->division & 2 ? trunc (square - mean * mean) : square - mean * mean);
    }
  return sc_narrowed (sc_narrowed (w.n * w.squares, type) - sc_narrowed (w.sum * w.sum, type),
                      type);
}

static double
mean_of (const ScModelRule *rule, ScModelWindow w)
{
  return rule->division & (1 | 8) ? trunc (w.sum / w.n) : w.sum / w.n;
}

/* n times the pixel's excess over the mean. */
static double
excess_of (const ScModelRule *rule, double value, ScModelWindow w)
{
  if (rule->formula == SC_FORMULA_NO_MEAN)
    return value * w.n;
  return rule->division & (1 | 8) ? (value - mean_of (rule, w)) * w.n
                                  : sc_narrowed (value * w.n - w.sum, rule->products);
}

static double
root_of (const ScModelRule *rule, double square, double n)
{
  if (rule->formula == SC_FORMULA_NO_ROOT)
    return square / n;
  return rule->division & 4 ? n * floor (sqrt (square) / n) : sqrt (square);
}

bool
sc_model_passes_classic (const ScModelRule *rule, double value, ScModelWindow w, float *margin)
{
  const bool is_high = exceeds_threshold (rule, value, w.sum / w.n, margin);
  const double excess = excess_of (rule, value, w);
  const double milli = rint (rule->sigma * 1e6) / 1e3;
  double spread = rule->formula == SC_FORMULA_POISSON ? w.n * w.sum : spread_of (rule, w);

  if (rule->formula == SC_FORMULA_OTHER_DIVISOR)
    spread *= w.n / (w.n - 1);
  if (rule->formula == SC_FORMULA_NO_ROOT || rule->division & 4)
    spread = pow (root_of (rule, spread, w.n), 2);

  const double scale = rule->products == SC_TYPE_WIDE ? 1 : 1e-6;
  const double statistic = sc_narrowed (excess * excess * (1e6 * scale), rule->products);
  const bool stands_out =
      rule->sigma == 0
      || ((int32_t) exceeds (rule, SC_CONDITION_COUNT, w.n, rule->least_count, margin)
          & exceeds (rule, SC_CONDITION_SIGN, excess, 0, margin)
          & exceeds (rule, SC_CONDITION_BRIGHT, statistic,
                     sc_narrowed (milli * milli * scale * spread, rule->products), margin));

  return rule->formula == SC_FORMULA_EITHER ? is_high || stands_out : is_high && stands_out;
}

bool
sc_model_is_dispersed (const ScModelRule *rule, ScModelWindow w, float *margin)
{
  const ScFormula formula = rule->formula;
  const double freedom =
      w.n - (formula != SC_FORMULA_N_THROUGHOUT && formula != SC_FORMULA_N_IN_ROOT);
  const double expected = w.n - (formula != SC_FORMULA_N_THROUGHOUT);
  const double spread =
      spread_of (rule, w) * (formula == SC_FORMULA_OTHER_DIVISOR ? expected / w.n : 1);
  const double root = rule->division & 4 ? floor (sqrt (2 * freedom)) : sqrt (2 * freedom);
  const double sum = rule->division & 1 ? mean_of (rule, w) * w.n : w.sum;

  if (!exceeds (rule, SC_CONDITION_COUNT, w.n, rule->least_count, margin) || w.sum < 0)
    return false;
  if (rule->gain == 1)
    return exceeds (rule, SC_CONDITION_DISPERSED, spread - sum * expected,
                    sum * rule->sigma_background * root, margin);
  return exceeds (rule, SC_CONDITION_DISPERSED, spread,
                  rule->gain * sum * (expected + rule->sigma_background * root), margin);
}

bool
sc_model_passes_plain (const ScModelRule *rule, double value, ScModelWindow w, float *margin)
{
  const double sum = rule->division & (1 | 8) ? mean_of (rule, w) * w.n : w.sum;
  const double variance =
      rule->formula == SC_FORMULA_POISSON ? spread_of (rule, w) : rule->gain * sum * w.n;
  const bool is_bright = exceeds (rule, SC_CONDITION_BRIGHT, excess_of (rule, value, w),
                                  rule->sigma * root_of (rule, variance, w.n), margin);

  if (margin == NULL && !is_bright && rule->formula != SC_FORMULA_EITHER)
    return false;

  const bool is_dispersed = sc_model_is_dispersed (rule, w, margin);

  return exceeds_threshold (rule, value, w.sum / w.n, margin)
         && (rule->formula == SC_FORMULA_EITHER ? is_bright || is_dispersed
                                                : is_bright && is_dispersed);
}

bool
sc_model_passes_extended (const ScModelRule *rule, double value, ScModelWindow w, float *margin)
{
  const double mean = w.n >= 2 ? mean_of (rule, w) : 0;
  ScModelRule inclusive = *rule;

  inclusive.ties ^= SC_CONDITION_BRIGHT;
  return exceeds_threshold (rule, value, mean, margin) && w.sum >= 0
         && exceeds (&inclusive, SC_CONDITION_BRIGHT, value,
                     (rule->formula == SC_FORMULA_NO_MEAN ? 0 : mean)
                         + rule->sigma * root_of (rule, rule->gain * mean, 1),
                     margin);
}
