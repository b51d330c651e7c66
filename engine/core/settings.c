#include "core/settings.h"

#include "core/names.h"
#include "core/number.h"

static const char no_flags[] = "none";

ScSettings
sc_settings_defaults (const ScSettingTable *table)
{
  ScSettings settings = { .table = table };

  for (uint32_t i = 0; i < table->count; i++)
    settings.values[i] = table->specs[i].initial;
  return settings;
}

int32_t
sc_settings_find (const ScSettings *settings, const char *name)
{
  for (uint32_t i = 0; i < settings->table->count; i++)
    if (g_str_equal (settings->table->specs[i].name, name))
      return (int32_t) i;
  return -1;
}

double
sc_settings_get (const ScSettings *settings, const char *name)
{
  const int32_t index = sc_settings_find (settings, name);

  return index < 0 ? NAN : settings->values[index];
}

const char *
sc_settings_text (const ScSettings *settings, const char *name)
{
  const double value = sc_settings_get (settings, name);

  return isnan (value) ? "" : g_quark_to_string ((GQuark) value);
}

const ScSettingSpec *
sc_settings_spec (const ScSettings *settings, const char *name)
{
  const int32_t index = sc_settings_find (settings, name);

  return index < 0 ? NULL : &settings->table->specs[index];
}

const ScSettingSpec *
sc_settings_lookup (const ScSettings *settings, const char *name, GError **error)
{
  const ScSettingSpec *spec = sc_settings_spec (settings, name);
  const char *names[SC_MAX_SETTINGS + 1] = { NULL };

  for (uint32_t i = 0; i < settings->table->count; i++)
    names[i] = settings->table->specs[i].name;
  if (spec == NULL)
    sc_fail_choice (error, _ ("there is no setting"), name, names);
  return spec;
}

bool
sc_settings_check (const ScSettings *settings, GError **error)
{
  for (uint32_t i = 0; i < settings->table->count; i++)
    {
      const ScSettingSpec *spec = &settings->table->specs[i];
      const double most = spec->at_most != NULL ? sc_settings_get (settings, spec->at_most) : NAN;

      if (settings->values[i] > most)
        return sc_fail (error, SC_ERROR_ARGUMENT,
                        _ ("%s (%s) is above %s (%s), so nothing could pass"), spec->name,
                        sc_format_exact (settings->values[i]).text, spec->at_most,
                        sc_format_exact (most).text);
    }
  return settings->table->check == NULL || settings->table->check (settings->values, error);
}

bool
sc_settings_equal (const ScSettings *a, const ScSettings *b)
{
  if (a->table != b->table)
    return false;
  for (uint32_t i = 0; i < a->table->count; i++)
    if (!sc_same_value (a->values[i], b->values[i]))
      return false;
  return true;
}

char *
sc_setting_describe_range (const ScSettingSpec *spec)
{
  if (spec->kind == SC_SETTING_SWITCH)
    return g_strdup (_ ("true or false, on or off"));
  if (spec->kind == SC_SETTING_TEXT)
    return g_strdup_printf (_ ("%s, or a list such as “%s”"), spec->unset_word, spec->example);
  if (spec->kind == SC_SETTING_FLAGS)
    {
      g_autofree char *names = g_strjoinv (", ", (char **) spec->flags);

      return g_strdup_printf (_ ("%s, or any of %s, joined by +"), no_flags, names);
    }

  const ScNumberText min = sc_format_exact (spec->min);
  const ScNumberText max = sc_format_exact (spec->max);
  g_autofree char *range =
      spec->decimals == 0 ? g_strdup_printf (_ ("a whole number from %s to %s"), min.text, max.text)
      : spec->decimals == SC_ANY_DECIMALS
          ? g_strdup_printf (_ ("a number from %s to %s"), min.text, max.text)
          : g_strdup_printf (_ ("a number from %s to %s with at most %d decimals"), min.text,
                             max.text, spec->decimals);

  return spec->unset_word != NULL ? g_strdup_printf (_ ("%s, or %s"), range, spec->unset_word)
                                  : g_steal_pointer (&range);
}

static bool
parse_flags (const ScSettingSpec *spec, const char *text, double *value)
{
  g_auto (GStrv) names = g_strsplit (text, "+", -1);
  uint32_t bits = 0;

  for (char **name = names; *name != NULL; name++)
    {
      uint32_t bit = 0;

      if (g_str_equal (*name, no_flags))
        continue;
      while (spec->flags[bit] != NULL && !g_str_equal (spec->flags[bit], *name))
        bit++;
      if (spec->flags[bit] == NULL)
        return false;
      bits |= 1U << bit;
    }
  *value = bits;
  return names[0] != NULL;
}

static bool
parse_number (const ScSettingSpec *spec, const char *text, double *value)
{
  const double scale = pow (10, spec->decimals);

  if (spec->unset_word != NULL && g_ascii_strcasecmp (text, spec->unset_word) == 0)
    {
      *value = NAN;
      return true;
    }
  return sc_parse_number (text, value) && *value >= spec->min && *value <= spec->max
         && (spec->decimals == SC_ANY_DECIMALS || round (*value * scale) / scale == *value);
}

static bool
parse_switch (const char *text, double *value)
{
  *value = g_ascii_strcasecmp (text, "true") == 0 || g_ascii_strcasecmp (text, "on") == 0;
  return *value != 0 || g_ascii_strcasecmp (text, "false") == 0
         || g_ascii_strcasecmp (text, "off") == 0;
}

static bool
parse_text (const ScSettingSpec *spec, const char *text, double *value)
{
  const bool is_unset = g_ascii_strcasecmp (text, spec->unset_word) == 0;

  if (!is_unset
      && (strpbrk (text, ",\n") != NULL || (spec->takes_text != NULL && !spec->takes_text (text))))
    return false;
  *value = is_unset ? NAN : (double) g_quark_from_string (text);
  return true;
}

bool
sc_setting_parse (const ScSettingSpec *spec, const char *text, double *value, GError **error)
{
  g_autofree char *trimmed = g_strstrip (g_strdup (text));
  double parsed = 0;

  if (spec->kind == SC_SETTING_FLAGS    ? parse_flags (spec, trimmed, &parsed)
      : spec->kind == SC_SETTING_TEXT   ? parse_text (spec, trimmed, &parsed)
      : spec->kind == SC_SETTING_SWITCH ? parse_switch (trimmed, &parsed)
                                        : parse_number (spec, trimmed, &parsed))
    {
      *value = parsed;
      return true;
    }

  g_autofree char *range = sc_setting_describe_range (spec);
  return sc_fail (error, SC_ERROR_ARGUMENT, _ ("%s cannot be “%s”: it takes %s"), spec->name, text,
                  range);
}

char *
sc_setting_format (const ScSettingSpec *spec, double value)
{
  if (isnan (value))
    return g_strdup (spec->unset_word);
  if (spec->kind == SC_SETTING_TEXT)
    return g_strdup (g_quark_to_string ((GQuark) value));
  if (spec->kind == SC_SETTING_NUMBER)
    return g_strdup (sc_format_exact (value).text);
  if (spec->kind == SC_SETTING_SWITCH)
    return g_strdup (value != 0 ? "true" : "false");

  GString *text = g_string_new (value == 0 ? no_flags : "");
  for (uint32_t bit = 0; spec->flags[bit] != NULL; bit++)
    if ((uint32_t) value & (1U << bit))
      g_string_append_printf (text, "%s%s", text->len > 0 ? "+" : "", spec->flags[bit]);
  return g_string_free (text, FALSE);
}

bool
sc_settings_assign (ScSettings *settings, const char *assignment, GError **error)
{
  const char *equals = strchr (assignment, '=');

  if (equals == NULL)
    return sc_fail (error, SC_ERROR_ARGUMENT, _ ("“%s” is not of the form KEY=VALUE"), assignment);

  g_autofree char *name = g_strstrip (g_strndup (assignment, (size_t) (equals - assignment)));
  const ScSettingSpec *spec = sc_settings_lookup (settings, name, error);
  return spec != NULL
         && sc_setting_parse (spec, equals + 1, &settings->values[spec - settings->table->specs],
                              error);
}
