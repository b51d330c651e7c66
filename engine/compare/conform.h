/* Generated cases that test an engine against the reference, sized to its own partition. */
#pragma once

#include "compare/diagnosis.h"

typedef struct
{
  char *name;
  char *failure; /* NULL if it passed */
  uint32_t width, height, waves;
  uint32_t strong_pixels; /* the reference's */
  double seconds;
  bool is_operation;        /* and so has no strong pixels */
  bool is_skipped;          /* the user's settings leave the reference nothing to find */
  bool is_error;            /* the side failed to run */
  const char *side;         /* interned: with all its settings; NULL for an operation */
  ScComparison *comparison; /* with the reference as side A, if they differ */
  ScDiagnosis *diagnosis;   /* see sc_conformance_diagnose() */
  const char *diagnosed_as; /* the name of the trial of its kind that has one, or NULL */
} ScTrial;

typedef enum
{
  SC_COVERS_PRIMING,
  SC_COVERS_MAIN,
  SC_COVERS_DRAIN,
  SC_COVERS_WHOLE_WINDOW,
  SC_COVERS_EMPTY_WAVES,
  SC_COVERS_BLOCK_SEAMS,
  SC_COVERS_NEGATIVE,
  SC_COVERS_BRIGHT,
  SC_COVERS_LIMIT,
  SC_COVERS_MASKED,
  SC_COVERS_SATURATED,
  SC_COVERS_DISPERSION_LIMIT,
  SC_N_COVERS,
} ScCover;

typedef struct
{
  char *label;
  GArray *trials;
  uint32_t failed, skipped;
  bool applies[SC_N_COVERS]; /* to the algorithm */
  bool covered[SC_N_COVERS]; /* going by the partitions that the engine reported */
} ScConformance;

/* Zeroed, it asks for every case as it comes. */
typedef struct
{
  const char *only;               /* the name of one case */
  const char *const *assignments; /* these hold even where they give a default */
} ScConformChoice;

/* Each case brings finder settings, which give way to those of @side that are not the defaults.
 * Fails only if the engine cannot be run at all. */
ScConformance *sc_conform (const ScSide *side, ScConformChoice choice, GError **error);
/* Whether a trial differs, and in under half of its strong pixels. A worse one hides its cause. */
bool sc_trial_is_telling (const ScTrial *trial);
/* Diagnoses the first failure of each kind, taking telling ones only if there are any. */
void sc_conformance_diagnose (ScConformance *self);
/* The command that runs one trial of @side alone. */
char *sc_trial_command (const ScSide *side, const char *name);
void sc_conformance_json (const ScConformance *self, ScJson *json);
/* Adds cases for SUSAN and the image operations, which only built-in engines have. */
bool sc_conform_operations (ScConformance *self, const ScSide *side, const char *only,
                            GError **error);
void sc_conformance_free (ScConformance *self);

/* For JSON, and for people. */
const char *sc_cover_name (ScCover cover);
const char *sc_cover_label (ScCover cover);

bool sc_conformance_save_junit (const ScConformance *self, const char *path, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ScConformance, sc_conformance_free)
