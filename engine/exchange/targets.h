/* Settings as other programs take them. */
#pragma once

#include "analysis/prepare/shapes.h"
#include "exchange/presets.h"
#include "io/file-kind.h"

/* One export. */
typedef struct
{
  const ScPreset *preset;
  const ScFrame *frame; /* may be NULL */
  ScSettings settings;  /* the preset's, with "auto" resolved for the frame */
  GString *text;
  GString *notes; /* lines on what doesn't carry over */
} ScExport;

typedef struct
{
  const char *name;
  const char *label;     /* untranslated */
  const char *file_name; /* to suggest; its ending chooses the target */
  ScFileKind kind;
  const char *comment;       /* what begins one, or NULL */
  const char *algorithms[3]; /* those that it has, up to a NULL; none for all */
  bool (*write) (ScExport *out, GError **error);
} ScSettingsTarget;

/* Up to one without a name. The first is our own. */
extern const ScSettingsTarget sc_settings_targets[];

bool sc_target_has (const ScSettingsTarget *target, const ScAlgorithm *algorithm);

/* By @name, or if that is NULL by the ending of @path, which may be NULL too. */
const ScSettingsTarget *sc_target_lookup (const char *name, const char *path, GError **error);

/* Fills in @out, which is to be cleared whatever happens. */
bool sc_export_settings (const ScSettingsTarget *target, const ScPreset *preset,
                         const ScFrame *frame, ScExport *out, GError **error);
/* Adds the mask, which may be NULL, where the target can hold one; and else a note. */
void sc_export_add_mask (const ScSettingsTarget *target, const ScShapes *shapes, ScExport *out);
void sc_export_clear (ScExport *out);

/* Our own format keeps the file's other presets, and a .phil all but the settings written. */
bool sc_export_save (const ScSettingsTarget *target, const ScExport *out, const char *path,
                     GError **error);

/* For the writers. */
void sc_export_note (ScExport *out, const char *note);
bool sc_has_resolution_limits (const ScSettings *settings);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (ScExport, sc_export_clear)
