#include "core/number.h"

#include <locale.h>
#include <math.h>

static bool
take_number (const char *text, const char *end, double parsed, double *value)
{
  if (end == text || !isfinite (parsed) || strpbrk (text, "xX") != NULL)
    return false;
  while (g_ascii_isspace (*end))
    end++;
  if (*end != '\0')
    return false;
  *value = parsed;
  return true;
}

bool
sc_parse_number (const char *text, double *value)
{
  char *end = NULL;
  const double parsed = g_ascii_strtod (text, &end);

  return take_number (text, end, parsed, value);
}

static void *
make_plain_locale (G_GNUC_UNUSED void *unused)
{
  return newlocale (LC_ALL_MASK, "C", NULL);
}

bool
sc_parse_single (const char *text, double *value)
{
  static GOnce plain = G_ONCE_INIT;
  char *end = NULL;
  const float parsed = strtof_l (text, &end, g_once (&plain, make_plain_locale, NULL));

  return take_number (text, end, parsed, value);
}

double
sc_shortest_of_single (float value)
{
  for (int32_t digits = 7; digits < 9; digits++)
    if ((float) sc_round_to_digits (value, digits) == value)
      return sc_round_to_digits (value, digits);
  return sc_round_to_digits (value, 9);
}

static ScNumberText
format_digits (double value, int32_t digits)
{
  ScNumberText number;
  char format[16];

  g_snprintf (format, sizeof format, "%%.%dg", digits);
  g_ascii_formatd (number.text, sizeof number.text, format, value);
  return number;
}

ScNumberText
sc_format_exact (double value)
{
  ScNumberText number;

  if (fabs (value) < 0x1p63 && value == trunc (value))
    {
      g_snprintf (number.text, sizeof number.text, "%" G_GINT64_FORMAT, (int64_t) value);
      return number;
    }
  for (int32_t digits = 15; digits <= 17; digits++)
    {
      number = format_digits (value, digits);
      if (g_ascii_strtod (number.text, NULL) == value)
        break;
    }
  return number;
}

ScNumberText
sc_format_count (double count)
{
  /* Translators: put between groups of three digits, as in 5,248. */
  const char *separator = C_ ("thousands separator", ",");
  const ScNumberText plain = sc_format_exact (count);
  const char *digits = plain.text + (plain.text[0] == '-');
  const size_t length = strspn (digits, "0123456789");
  ScNumberText number = { "" };

  if (digits[length] != '\0')
    return format_digits (count, 7);
  if (digits != plain.text)
    g_strlcat (number.text, "-", sizeof number.text);
  for (size_t i = 0; i < length; i++)
    {
      const char digit[] = { digits[i], '\0' };

      if (i > 0 && (length - i) % 3 == 0)
        g_strlcat (number.text, separator, sizeof number.text);
      g_strlcat (number.text, digit, sizeof number.text);
    }
  return number;
}

ScNumberText
sc_format_rounded (double value)
{
  const double size = fabs (value);
  ScNumberText number;

  if (isnan (value))
    return (ScNumberText){ "-" };
  g_snprintf (number.text, sizeof number.text, "%.*f",
              size >= 99.95    ? 0
              : size >= 9.995  ? 1
              : size >= 0.9995 ? 2
                               : 3,
              value);
  return number;
}

double
sc_round_to_digits (double value, int32_t digits)
{
  return isfinite (value) ? g_ascii_strtod (format_digits (value, digits).text, NULL) : value;
}

static int
ascending (const void *a, const void *b)
{
  return (*(const double *) a > *(const double *) b) - (*(const double *) a < *(const double *) b);
}

void
sc_sort_numbers (double *values, size_t count)
{
  qsort (values, count, sizeof *values, ascending);
}

double
sc_median (double *values, size_t count)
{
  sc_sort_numbers (values, count);
  return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

uint32_t
sc_parse_numbers (const char *text, double *values, uint32_t most)
{
  g_auto (GStrv) words = g_strsplit_set (text, ", \t", -1);
  uint32_t count = 0;

  for (char **word = words; *word != NULL; word++)
    if (**word != '\0' && (count == most || !sc_parse_number (*word, &values[count++])))
      return 0;
  return count;
}

ScNumberText
sc_format_figure (double value)
{
  ScNumberText number = { "–" };

  if (value == floor (value) || fabs (value) >= 1000)
    return sc_format_count (round (value));
  if (!isnan (value))
    g_snprintf (number.text, sizeof number.text, "%.4g", value);
  return number;
}

double
sc_round_step (double least)
{
  const double decade = pow (10, floor (log10 (least)));

  if (least <= 2 * decade)
    return least <= decade ? decade : 2 * decade;
  return least <= 5 * decade ? 5 * decade : 10 * decade;
}
