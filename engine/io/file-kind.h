/* What a file holds, told by its content. Saving asks, so as to lose nothing, and so does listing
 * a folder, so as to take only frames. */
#pragma once

#include "core/error.h"

typedef enum
{
  SC_FILE_NOTHING, /* absent or empty */
  SC_FILE_UNKNOWN, /* not text, or not readable */
  SC_FILE_TEXT,    /* of no form that we know */
  SC_FILE_OTHER_DOCUMENT,
  SC_FILE_FRAMES,
  SC_FILE_EVENT,
  SC_FILE_XDS_INPUT,

  /* Those that Spotcheck writes. */
  SC_FILE_COMPUTED_IMAGE,
  SC_FILE_CASE,
  SC_FILE_SCAN,
  SC_FILE_SPOTS,
  SC_FILE_SEEDS,
  SC_FILE_PICTURE,
  SC_FILE_PLOT,
  SC_FILE_JUNIT,
  SC_FILE_BATTERY,
  SC_FILE_REPORT,
  SC_FILE_MASK,
  SC_FILE_WORKSPACE,
  SC_FILE_PRESETS,
  SC_FILE_PHIL,
  SC_FILE_XDS_MASK,
  SC_FILE_XDS_SETTINGS,
  SC_FILE_CRYSTFEL_FLAGS,
  SC_FILE_JUNGFRAUJOCH,
  SC_N_FILE_KINDS,
} ScFileKind;

/* Each kind of computed image has this near its start. */
#define SC_COMPUTED_SIGNATURE "Computed by Spotcheck"

ScFileKind sc_file_kind (const char *path);

/* "a scan", translated. */
const char *sc_file_kind_label (ScFileKind kind);

/* Whether @path ends as files of that kind do, in any letter case. */
bool sc_file_kind_fits_name (ScFileKind kind, const char *path);

/* Whether files of the kind are read in order to be changed and saved again. */
bool sc_file_kind_is_edited (ScFileKind kind);

static inline bool
sc_file_kind_has_frames (ScFileKind kind)
{
  return kind == SC_FILE_FRAMES || kind == SC_FILE_COMPUTED_IMAGE || kind == SC_FILE_CASE;
}
