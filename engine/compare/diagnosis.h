/* Why two sides differ, worked out from their masks alone. */
#pragma once

#include "compare/comparison.h"
#include "io/json.h"

#include <gio/gio.h>

typedef struct
{
  const char *kind;
  char *text;           /* a sentence */
  double share, chance; /* of the wrong pixels, and what chance would give; or NAN */
} ScFinding;

typedef struct
{
  bool has_faults;          /* the algorithm of a side that departs has known ones */
  bool departs[SC_N_SIDES]; /* from the reference, run with that side's own settings */
  GPtrArray *reproduced_by; /* strings: every smallest set of faults that gives the wrong mask */
  GArray *findings;
} ScDiagnosis;

/* NULL without an error if @cancellable, which may be NULL, was cancelled. */
ScDiagnosis *sc_diagnose (const ScComparison *comparison, GCancellable *cancellable,
                          GError **error);
void sc_diagnosis_free (ScDiagnosis *self);

/* Which side is wrong, in a few words. */
const char *sc_diagnosis_headline (const ScDiagnosis *self);
/* A sentence a line. */
char *sc_diagnosis_text (const ScDiagnosis *self);
void sc_diagnosis_json (const ScDiagnosis *self, ScJson *json, const char *key);

/* The rest is for the diagnosis's own parts. */

/* A side that departs from the reference. */
typedef struct
{
  const ScResult *result;
  ScResult *right;       /* the reference's */
  ScMask *wrong;         /* the pixels that differ from that */
  ScPartition partition; /* with the usual one in place of what isn't known */
} ScSuspect;

void sc_diagnosis_add (ScDiagnosis *self, const char *kind, double share, double chance,
                       const char *format, ...) G_GNUC_PRINTF (5, 6);

/* Adds where the wrong pixels lie, and where more of them do than chance would put there. */
void sc_find_concentrations (const ScSuspect *suspect, ScDiagnosis *diagnosis);

/* Adds to @reproduced_by. */
bool sc_replay_faults (const ScSuspect *suspect, GPtrArray *reproduced_by,
                       GCancellable *cancellable, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ScDiagnosis, sc_diagnosis_free)
