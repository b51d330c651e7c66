/* An algorithm is what users choose: a name and a table of settings, which it turns into the
 * parameters of a method. Sliders, --set, presets and help all come from the table. */
#pragma once

#include "algorithms/spots/params.h"
#include "algorithms/spots/rings/ring-map.h"
#include "core/mask.h"
#include "core/settings.h"
#include "core/spots.h"

/* What an engine is given. */
typedef struct
{
  ScFrame *frame; /* as finders see it */
  ScFindParams params;
  ScMask *allowed;  /* within the resolution limits; NULL for all */
  ScRingMap *rings; /* NULL unless the method has them */
} ScFindTask;

/* What the search for strong pixels gives. */
typedef struct
{
  ScMask *strong;      /* before resolution limits and spot filters; NULL for a list of spots */
  ScMask *first;       /* the first pass's, if the engine gives it */
  ScRingLevel *levels; /* for each of the task's rings */
} ScThreshold;

/* Components of strong pixels, as an engine has measured them. */
typedef struct
{
  const ScSpotSums *sums;
  const ScPeak *peaks; /* only where the parameters measure them */
} ScComponents;

/* Settings with a name. */
typedef struct
{
  const char *name, *label;   /* the label is untranslated */
  const char *assignments[8]; /* up to a NULL */
} ScBuiltinPreset;

typedef struct
{
  const char *name;
  const char *label, *summary; /* untranslated */
  ScSettingTable settings;
  const ScBuiltinPreset *starter; /* what the window starts from, if not the defaults */

  /* For each filter that it has, the setting behind it, or "" for none. */
  const char *filters[SC_N_FATES];

  /* It seeds tracker events instead, and has none of what follows. */
  bool is_for_events;
  /* Its spots' intensities are scores, taken from the frame on the host, and are reported highest
   * first. */
  bool gives_scores;
  /* As in DIALS, it sees counts less the pedestal, and what its settings leave out is masked. */
  bool masks_first;

  /* Optional: replaces "auto" by what it stands for on @frame, where that is known. */
  void (*resolve) (const ScFrame *frame, ScSettings *settings);

  /* Fills in the params, apart from the frame's size and the waves. */
  bool (*describe) (const ScFrame *frame, const ScSettings *settings, ScFindParams *params,
                    GError **error);

  /* Optional: applies its own filters to the spots whose ScFate is still SC_FATE_KEPT. */
  void (*judge) (const ScFindTask *task, ScComponents components, ScSpotList *list, uint8_t *fates);
} ScAlgorithm;

/* The defaults, changed by its starter preset if it has one. */
ScSettings sc_algorithm_starter (const ScAlgorithm *algorithm);

/* The rule of the algorithms that take a saturated pixel for strong, from min_pixels and
 * max_pixels. */
ScSpotRule sc_saturating_spot_rule (const ScFrame *frame, const ScSettings *settings,
                                    int32_t saturated_from);
