/* A side that departs from the reference, and the steps that look for the cause. diagnosis.c takes
 * them in order. */
#pragma once

#include "compare/diagnosis.h"
#include "run/runner.h"

typedef struct
{
  uint32_t x, y;
} ScPixel;

/* A frame as finders see it, with the right mask and the suspect's. */
typedef struct
{
  ScFrame *frame;
  ScMask *right, *right_first; /* the second may be NULL */
  ScMask *given, *wrong;
  uint32_t n_right, n_wrong, n_missed, n_added;
  uint32_t wave_rows; /* as the suspect states them for this frame, or 0 */
  uint32_t clusters;  /* of wrong pixels, which count as one mistake each */
} ScExhibit;

typedef struct
{
  const ScResult *result;
  ScSide side; /* for an exhibit's frame */
  ScFindParams params;
  ScRunner *runner; /* NULL if it cannot be run again */
  ScExhibit *own;
  ScExhibit
      *rich; /* a generated frame with many close decisions and every class of pixel; or NULL */
  GCancellable *cancellable;
  ScDiagnosis *diagnosis;
} ScSuspect;

/* What the suspect should find on @frame, or NULL. */
ScResult *sc_find_right (const ScSuspect *suspect, const ScFrame *frame);
ScExhibit *sc_exhibit_new (const ScFrame *frame, const ScResult *right, const ScResult *found);
/* Runs the suspect on @taken, which it takes. NULL if that fails, or @taken is NULL. */
ScExhibit *sc_exhibit_run (const ScSuspect *suspect, ScFrame *taken);
void sc_exhibit_free (ScExhibit *exhibit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (ScExhibit, sc_exhibit_free)

/* A part of @frame with nothing but its pixels, or NULL without memory. */
ScFrame *sc_bare_frame (const ScFrame *frame, uint32_t left, uint32_t top);
/* The same of all of it, turned by half. */
ScFrame *sc_turned_frame (const ScFrame *frame);
ScFrame *sc_rich_frame (const ScSuspect *suspect);

/* Up to @most ScPixels of @mask that @without, which may be NULL, lacks; evenly spread, in order.
 */
GArray *sc_sample_pixels (const ScMask *mask, const ScMask *without, uint32_t most);
uint32_t sc_mask_differences (const ScMask *a, const ScMask *b);
/* How far a pixel's decision can see, through all stages; 0 without windows. */
uint32_t sc_suspect_reach (const ScSuspect *suspect);

void sc_suspect_note (const ScSuspect *suspect, const char *kind, double share, double chance,
                      const char *format, ...) G_GNUC_PRINTF (5, 6);
/* @what is static and translated. */
void sc_suspect_rule_out (const ScSuspect *suspect, const char *what);

/* What the wrong pixels have in common. */
typedef struct
{
  ScCause cause;  /* by the strongest */
  ScSketch seams; /* whether or not they are that */
  double margin;  /* their median distance from the limit, as a share; or NAN */
} ScClues;

ScCause sc_try_repeating (const ScSuspect *suspect);
ScCause sc_try_moves (const ScSuspect *suspect, const ScExhibit *exhibit);
ScCause sc_try_regions (const ScSuspect *suspect, const ScExhibit *exhibit);
ScClues sc_gather_clues (const ScSuspect *suspect, const ScExhibit *exhibit);
/* @check, which may be NULL, is the second frame. */
ScCause sc_try_refit (const ScSuspect *suspect, const ScExhibit *exhibit, const ScExhibit *check,
                      const ScClues *clues);
ScCause sc_try_probes (const ScSuspect *suspect, const ScExhibit *exhibit, const ScClues *clues);
/* Also fills in the diagnosis's @reproduced_by. */
ScCause sc_try_known_faults (const ScSuspect *suspect);
