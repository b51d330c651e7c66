/* Named settings, and the files that hold them. docs/tuning.md gives the format. */
#pragma once

#include "run/side.h"

#define SC_SETTINGS_VERSION 1

/* A plain value. Of its settings only those that both sides of a comparison can share count. */
typedef struct
{
  const char *name; /* interned and printable */
  const ScAlgorithm *algorithm;
  ScSettings settings;
} ScPreset;

/* Lists are GArrays of ScPreset, with the default first. */

ScPreset sc_preset_from_side (const char *name, const ScSide *side);

/* Leaves @side its engine and kernel settings. */
void sc_preset_apply (const ScPreset *preset, ScSide *side);

/* Adds "KEY=VALUE" for each of its settings. */
void sc_preset_add_assignments (const ScPreset *preset, GStrvBuilder *assignments);

GArray *sc_builtin_presets (void);

/* Our JSON, or a DIALS .phil as one preset. An error names the file. */
GArray *sc_presets_load (const char *path, GError **error);

const ScPreset *sc_presets_find (const GArray *presets, const char *name, GError **error);
GBytes *sc_presets_to_json (const GArray *presets);

/* Makes @preset the default of the file at @path, and keeps the presets of other names that it has.
 */
bool sc_preset_store (const ScPreset *preset, const char *path, GError **error);

/* The file of the presets that the window saves. */
char *sc_user_presets_path (void);

/* The user's, then the built-in ones. If the user's file is damaged it gives only those, and sets
 * @error too. */
GArray *sc_known_presets (GError **error);
