/* Generated cases that test an engine against the reference, sized to its own partition. */
#pragma once

#include "run/result.h"

typedef struct
{
  char *name;
  char *failure; /* NULL if it passed */
  uint32_t width, height, waves;
  uint32_t strong_pixels; /* the reference's */
  double seconds;
  bool is_operation; /* and so has no strong pixels */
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
  SC_N_COVERS,
} ScCover;

typedef struct
{
  char *label;
  GArray *trials;
  uint32_t failed;
  bool covered[SC_N_COVERS]; /* going by the partitions that the engine reported */
} ScConformance;

/* The cases bring their own finder settings. Fails only if the engine cannot be run at all. */
ScConformance *sc_conform (const ScSide *side, GError **error);
/* Adds cases for SUSAN and the image operations, which only built-in engines have. */
bool sc_conform_operations (ScConformance *self, const ScSide *side, GError **error);
void sc_conformance_free (ScConformance *self);

/* For JSON, and for people. */
const char *sc_cover_name (ScCover cover);
const char *sc_cover_label (ScCover cover);

bool sc_conformance_save_junit (const ScConformance *self, const char *path, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ScConformance, sc_conformance_free)
