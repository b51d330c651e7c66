/* Settings are declared once, in a table; sliders, parsing, validation and help all read it. */
#pragma once

#include "core/error.h"

#include <math.h>

#define SC_MAX_SETTINGS 36
/* For the decimals of a setting that takes any number in its range. */
#define SC_ANY_DECIMALS 17

typedef enum
{
  SC_SETTING_NUMBER,
  SC_SETTING_SWITCH, /* 0 or 1 */
  SC_SETTING_FLAGS,  /* a set of names, written joined by "+"; the value is a bit mask */
  SC_SETTING_TEXT,   /* without commas; the value is its GQuark */
} ScSettingKind;

typedef enum
{
  SC_GROUP_FINDER,     /* decides which pixels and spots are found */
  SC_GROUP_RESOLUTION, /* the same, but needs geometry */
  SC_GROUP_FLOATS,     /* the same, but mostly of use for floating-point frames */
  /* From here on a setting belongs to one side alone. */
  SC_GROUP_KERNEL,  /* describes its GPU kernel */
  SC_GROUP_FOREIGN, /* for a plugin or a file */
} ScSettingGroup;

/* @label, @help and @unit are untranslated. */
typedef struct
{
  const char *name, *label, *help, *unit;
  ScSettingKind kind;
  ScSettingGroup group;
  double min, max, initial;
  int32_t decimals;
  const char *unset_word;        /* "off" or "auto", for a setting that may be NAN */
  double slider_min, slider_max; /* the useful part of the range */
  bool slider_logarithmic;
  const char *const *flags;              /* NULL-terminated */
  bool (*takes_text) (const char *text); /* NULL for any */
  const char *example;                   /* of such a text */
  bool is_filter;                        /* it leaves the mask of strong pixels as it is */
  bool is_rare;                          /* the window folds it away */
  const char *at_most;                   /* a setting that it must not exceed, or NULL */
  const char
      *tries; /* the values that the tuner tries, from lax to strict, between commas; or NULL */
} ScSettingSpec;

typedef struct
{
  const ScSettingSpec *specs;
  uint32_t count;
  /* Optional: refuses values that contradict each other in other ways than @at_most. */
  bool (*check) (const double *values, GError **error);
} ScSettingTable;

/* A plain value: copy it freely. */
typedef struct
{
  const ScSettingTable *table;
  double values[SC_MAX_SETTINGS];
} ScSettings;

ScSettings sc_settings_defaults (const ScSettingTable *table);

/* The index of the setting called @name, or −1. */
int32_t sc_settings_find (const ScSettings *settings, const char *name);

/* NAN if it is unset, or the table has no such setting. */
double sc_settings_get (const ScSettings *settings, const char *name);

/* Empty where that gives NAN. */
const char *sc_settings_text (const ScSettings *settings, const char *name);

/* NULL if the table has no such setting. */
const ScSettingSpec *sc_settings_spec (const ScSettings *settings, const char *name);

/* The same, failing with the nearest name. */
const ScSettingSpec *sc_settings_lookup (const ScSettings *settings, const char *name,
                                         GError **error);

/* Refuses values that contradict each other. */
bool sc_settings_check (const ScSettings *settings, GError **error);

/* Applies "KEY=VALUE". */
bool sc_settings_assign (ScSettings *settings, const char *assignment, GError **error);

bool sc_settings_equal (const ScSettings *a, const ScSettings *b);

/* Two unset values are the same. */
static inline bool
sc_same_value (double a, double b)
{
  return a == b || (isnan (a) && isnan (b));
}

bool sc_setting_parse (const ScSettingSpec *spec, const char *text, double *value, GError **error);

/* Text that sc_setting_parse() reads back. */
char *sc_setting_format (const ScSettingSpec *spec, double value);

/* What the setting accepts, translated. */
char *sc_setting_describe_range (const ScSettingSpec *spec);
