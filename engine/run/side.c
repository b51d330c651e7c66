#include "run/side.h"

#include "run/engine.h"

#include <math.h>

static const char algorithm_key[] = "algorithm=";
static const char fault_key[] = "fault";

/* Splits at commas; "\," is a comma within a field. */
static GStrv
split_fields (const char *text)
{
  g_autoptr (GStrvBuilder) fields = g_strv_builder_new ();
  g_autoptr (GString) field = g_string_new (NULL);

  for (const char *c = text;; c++)
    {
      if (c[0] == '\\' && c[1] == ',')
        g_string_append_c (field, *++c);
      else if (*c != ',' && *c != '\0')
        g_string_append_c (field, *c);
      else
        {
          g_strv_builder_add (fields, field->str);
          g_string_truncate (field, 0);
        }
      if (*c == '\0')
        return g_strv_builder_end (fields);
    }
}

bool
sc_side_set_engine (ScSide *side, const char *text, GError **error)
{
  g_auto (GStrv) parts = g_strsplit (text, ":", 2);
  const ScEngine *engine = sc_engine_lookup (parts[0] != NULL ? parts[0] : "", error);

  if (engine == NULL)
    return false;
  if (parts[1] != NULL && !engine->takes_argument)
    return sc_fail (error, SC_ERROR_ARGUMENT, _ ("the engine %s takes nothing after “:”"),
                    engine->name);
  if (engine->is_foreign && engine->takes_argument && (parts[1] == NULL || *parts[1] == '\0'))
    return sc_fail (error, SC_ERROR_ARGUMENT, _ ("the engine %s needs a path, as in %s:PATH"),
                    engine->name, engine->name);
  side->engine = engine;
  side->argument = g_intern_string (parts[1]);
  return true;
}

static bool
start_side (const char *text, ScSideDefaults defaults, ScSide *side, GError **error)
{
  const char *algorithm = defaults.algorithm;
  g_auto (GStrv) fields = split_fields (text);

  for (char **field = fields + 1; *field != NULL; field++)
    if (g_str_has_prefix (*field, algorithm_key))
      algorithm = *field + strlen (algorithm_key);
  if (!sc_side_set_engine (side, fields[0], error))
    return false;
  side->algorithm = algorithm != NULL ? sc_algorithm_lookup (algorithm, error) : sc_algorithms[0];
  if (side->algorithm == NULL)
    return false;
  side->settings = defaults.from_starters ? sc_algorithm_starter (side->algorithm)
                                          : sc_settings_defaults (&side->algorithm->settings);
  return true;
}

static bool
finish_side (const char *text, ScSide *side, GError **error)
{
  g_auto (GStrv) fields = split_fields (text);

  for (char **field = fields + 1; *field != NULL; field++)
    if (!g_str_has_prefix (*field, algorithm_key)
        && !sc_settings_assign (&side->settings, *field, error))
      return false;
  return sc_side_check (side, error);
}

static bool
assign_to_all (const char *assignment, ScSide *sides, uint32_t count, GError **error)
{
  g_autofree char *name = g_strstrip (g_strndup (assignment, strcspn (assignment, "=")));
  bool taken = false;

  for (uint32_t i = 0; i < count; i++)
    {
      if (sc_settings_find (&sides[i].settings, name) < 0
          || (g_str_equal (name, fault_key) && !sides[i].engine->runs_kernels))
        continue;
      if (!sc_settings_assign (&sides[i].settings, assignment, error))
        return false;
      taken = true;
    }
  for (const ScAlgorithm *const *other = sc_algorithms; *other != NULL && !taken; other++)
    if (sc_settings_find (&sides[0].settings, name) < 0
        && sc_settings_find (&(ScSettings){ .table = &(*other)->settings }, name) >= 0)
      return sc_fail (error, SC_ERROR_ARGUMENT,
                      _ ("there is no setting “%s” in %s: it belongs to %s"), name,
                      sides[0].algorithm->name, (*other)->name);
  /* Forcing it on a side that can't take it gets the reason said. */
  return taken || sc_settings_assign (&sides[0].settings, assignment, error);
}

bool
sc_sides_parse (const char *const *texts, uint32_t count, ScSideDefaults defaults, ScSide *sides,
                GError **error)
{
  for (uint32_t i = 0; i < count; i++)
    if (!start_side (texts[i], defaults, &sides[i], error))
      return false;
  for (const char *const *set = defaults.assignments; set != NULL && *set != NULL; set++)
    if (!assign_to_all (*set, sides, count, error))
      return false;
  for (uint32_t i = 0; i < count; i++)
    if (!finish_side (texts[i], &sides[i], error))
      return false;
  return true;
}

bool
sc_side_parse (const char *text, ScSide *side, GError **error)
{
  return sc_sides_parse (&text, 1, (ScSideDefaults){ 0 }, side, error);
}

const char *
sc_side_file (const ScSide *side)
{
  if (side->engine->file != NULL)
    return side->engine->file (side->argument);
  return side->engine->is_foreign ? side->argument : NULL;
}

bool
sc_side_names_path (const ScSide *side)
{
  return sc_side_file (side) != NULL && g_str_has_prefix (side->argument, sc_side_file (side));
}

bool
sc_side_is_plugin (const ScSide *side)
{
  return side->engine->runs_user_code;
}

bool
sc_side_has_waves (const ScSide *side)
{
  return (side->engine->runs_kernels || side->engine->is_foreign)
         && sc_settings_find (&side->settings, "waves") >= 0;
}

uint32_t
sc_side_faults (const ScSide *side)
{
  const double faults = sc_settings_get (&side->settings, fault_key);

  return isnan (faults) ? 0 : (uint32_t) faults;
}

bool
sc_side_check (const ScSide *side, GError **error)
{
  if (sc_side_faults (side) != 0 && !side->engine->runs_kernels)
    return sc_fail (error, SC_ERROR_ARGUMENT,
                    _ ("the engine %s has no faults: use cuda or emulated"), side->engine->name);
  return sc_settings_check (&side->settings, error);
}

bool
sc_side_equal (const ScSide *a, const ScSide *b)
{
  return a->engine == b->engine && a->argument == b->argument
         && sc_settings_equal (&a->settings, &b->settings);
}

void
sc_side_set_algorithm (ScSide *side, const ScAlgorithm *algorithm)
{
  const ScSettings old = side->settings;
  const bool is_alike = algorithm->is_for_events == side->algorithm->is_for_events;

  if (algorithm == side->algorithm)
    return;
  side->algorithm = algorithm;
  side->settings = sc_algorithm_starter (algorithm);
  for (uint32_t i = 0; is_alike && i < old.table->count; i++)
    sc_side_set (side, old.table->specs[i].name, old.values[i]);
}

bool
sc_sides_share_threshold (const ScSide *a, const ScSide *b)
{
  ScSide filtered_alike = *b;

  for (uint32_t i = 0; a->algorithm == b->algorithm && i < a->settings.table->count; i++)
    if (a->settings.table->specs[i].is_filter)
      filtered_alike.settings.values[i] = a->settings.values[i];
  return sc_side_equal (a, &filtered_alike);
}

ScSettings
sc_side_resolve (const ScSide *side, const ScFrame *frame)
{
  ScSettings settings = side->settings;

  if (frame != NULL && side->algorithm->resolve != NULL)
    side->algorithm->resolve (frame, &settings);
  return settings;
}

void
sc_side_follow (ScSide *side, const ScSide *leader)
{
  sc_side_set_algorithm (side, leader->algorithm);
  for (uint32_t i = 0; i < side->settings.table->count; i++)
    if (side->settings.table->specs[i].group < SC_GROUP_KERNEL)
      side->settings.values[i] = leader->settings.values[i];
}

bool
sc_sides_ask_alike (const ScSide *a, const ScSide *b)
{
  ScSide follower = *b;

  sc_side_follow (&follower, a);
  return sc_side_equal (&follower, b);
}

char *
sc_side_engine_text (const ScSide *side)
{
  return g_strjoin (":", side->engine->name, side->argument, NULL);
}

char *
sc_side_to_text (const ScSide *side)
{
  ScSide usual = *side;

  usual.algorithm = sc_algorithms[0];
  usual.settings = sc_settings_defaults (&usual.algorithm->settings);
  return sc_side_to_text_against (side, &usual);
}

char *
sc_side_to_text_against (const ScSide *side, const ScSide *shared)
{
  g_autofree char *engine = sc_side_engine_text (side);
  GString *text = g_string_new (engine);

  g_string_replace (text, ",", "\\,", 0);
  if (side->algorithm != shared->algorithm)
    g_string_append_printf (text, ",%s%s", algorithm_key, side->algorithm->name);
  for (uint32_t i = 0; i < side->settings.table->count; i++)
    {
      const ScSettingSpec *spec = &side->settings.table->specs[i];
      g_autofree char *value = sc_setting_format (spec, side->settings.values[i]);
      g_autofree char *initial = sc_setting_format (
          spec, spec->group < SC_GROUP_KERNEL && shared->algorithm == side->algorithm
                    ? shared->settings.values[i]
                    : spec->initial);

      /* A side of another algorithm may be given a shared setting of the same name. */
      const double inherited = sc_settings_get (&shared->settings, spec->name);
      const bool is_overridden = shared->algorithm != side->algorithm
                                 && spec->group < SC_GROUP_KERNEL
                                 && sc_settings_spec (&shared->settings, spec->name) != NULL
                                 && !sc_same_value (inherited, side->settings.values[i]);

      if (is_overridden || !g_str_equal (value, initial))
        g_string_append_printf (text, ",%s=%s", spec->name, value);
    }
  return g_string_free (text, FALSE);
}

char *
sc_side_label (const ScSide *side)
{
  g_autofree char *engine = side->engine->label (side->argument);

  if (sc_side_faults (side) == 0)
    return g_steal_pointer (&engine);

  const ScSettingSpec *spec = sc_settings_spec (&side->settings, fault_key);
  g_autofree char *faults = sc_setting_format (spec, sc_side_faults (side));
  return g_strdup_printf (_ ("%s, with fault %s"), engine, faults);
}

void
sc_side_set (ScSide *side, const char *name, double value)
{
  const int32_t index = sc_settings_find (&side->settings, name);

  if (index >= 0)
    side->settings.values[index] = value;
}

const char *
sc_side_full_text (const ScSide *side)
{
  g_autofree char *engine = sc_side_engine_text (side);
  g_autoptr (GString) text = g_string_new (engine);

  g_string_replace (text, ",", "\\,", 0);
  g_string_append_printf (text, ",%s%s", algorithm_key, side->algorithm->name);
  for (uint32_t i = 0; i < side->settings.table->count; i++)
    {
      const ScSettingSpec *spec = &side->settings.table->specs[i];
      g_autofree char *value = sc_setting_format (spec, side->settings.values[i]);

      if (spec->group < SC_GROUP_KERNEL || !sc_same_value (side->settings.values[i], spec->initial))
        g_string_append_printf (text, ",%s=%s", spec->name, value);
    }
  return g_intern_string (text->str);
}

void
sc_error_name_side (GError **error, ScSideId id)
{
  g_prefix_error (error, _ ("side %c failed: "), id == SC_SIDE_A ? 'A' : 'B');
}
