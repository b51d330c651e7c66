/* Why two sides differ. It works from their masks, and from running a side again; never from a
 * side's setting "fault". */
#pragma once

#include "compare/cause/cause.h"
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
  bool departs[SC_N_SIDES]; /* from the reference, run with that side's own settings */
  ScCause cause;
  GPtrArray *ruled_out; /* static strings */
  GPtrArray
      *reproduced_by; /* strings: every smallest set of known faults that gives the wrong mask */
  GArray *findings;
} ScDiagnosis;

/* Zeroed, nobody is watching. */
typedef struct
{
  GCancellable *cancellable;
  void (*report) (double share, const char *step, void *data); /* @step is static */
  void *data;
} ScWatcher;

/* NULL without an error if it was cancelled. @watcher may be NULL. */
ScDiagnosis *sc_diagnose (const ScComparison *comparison, const ScWatcher *watcher, GError **error);
void sc_diagnosis_free (ScDiagnosis *self);

/* What a result's side finds on its frame after it has done another, or NULL if it fails. */
ScResult *sc_find_again (const ScResult *result);
/* A plugin's first run can hide what it keeps between calls. So where the sides agree, this runs it
 * again, and gives that comparison if they then differ; otherwise another reference to @comparison.
 */
ScComparison *sc_compare_again (const ScComparison *comparison);

/* Only for the finders that a refit serves. */
bool sc_differ_only_in_ties (const ScComparison *comparison);
/* Failures of one algorithm that are alike in this are taken for one kind, and diagnosed once. Bit
 * 0 says that B lacks pixels or spots, and bit 1 that it has more. */
uint32_t sc_failure_symptom (const ScComparison *comparison);
#define SC_N_SYMPTOMS 4U

/* The cause; or without one, which side is wrong. */
const char *sc_diagnosis_headline (const ScDiagnosis *self);
/* A sentence on how sure the cause is, or on what was ruled out; or NULL. */
char *sc_diagnosis_standing (const ScDiagnosis *self);
/* All of it, a sentence a line. */
char *sc_diagnosis_text (const ScDiagnosis *self);
void sc_diagnosis_json (const ScDiagnosis *self, ScJson *json, const char *key);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ScDiagnosis, sc_diagnosis_free)
