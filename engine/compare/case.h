/* A case: a small frame on which two sides disagree, with their settings and the right mask. It is
 * an HDF5 file that opens like any other; docs/debugging.md gives its layout. */
#pragma once

#include "compare/comparison.h"
#include "io/output.h"

#include <gio/gio.h>

#define SC_CASE_VERSION 1

typedef struct
{
  ScComparison *comparison; /* on the small frame */
  uint32_t x, y;            /* where that was cut from */
  bool is_unsteady;         /* a side's mask changed when it was run again */
} ScCase;

/* Cuts the frame down while the sides, with their wave counts, still disagree. */
bool sc_shrink (const ScComparison *comparison, ScCase *shrunk, GCancellable *cancellable,
                GError **error);

/* For a case that is unsteady. */
const char *sc_unsteady_case_warning (void);

/* Writes the file whole or not at all. */
bool sc_case_save (const ScCase *shrunk, const char *path, GError **error);

bool sc_frame_is_case (const ScFrame *frame);

/* The text of a case's side if that is a plugin, or else NULL. */
const char *sc_case_plugin (const ScFrame *frame, ScSideId id);

/* sc_sides_parse(), where a NULL text is that side's default. If @frame is a case, its settings
 * come before @defaults, and its sides are the default, except that a plugin is never started
 * unasked. Another engine in a side's place takes that side's waves, unless it has its own. */
bool sc_sides_for_frame (const ScFrame *frame, const char *const *texts, uint32_t count,
                         ScSideDefaults defaults, ScSide *sides, GError **error);
