/* A battery: two sides over datasets × settings × algorithms. A suite lists its trials, and a run
 * holds what became of each as a case. */
#pragma once

#include "analysis/prepare/preparation.h"
#include "compare/diagnosis.h"
#include "run/lattice/indexing.h"

/* Texts in these two are interned, or NULL. */
typedef struct
{
  const char *name;
  GStrv files;
  const char *frames; /* as for --frames */
  const char *flags;  /* the options that read it so on the command line, quoted for a shell */
  ScOpenOptions open;
  ScPreparation preparation;
  ScIndexOptions index;
} ScSuiteDataset;

typedef struct
{
  const char *name;
  const ScSuiteDataset *dataset; /* NULL for conform's generated frames, which test side B */
  ScSide sides[SC_N_SIDES];
} ScSuiteTrial;

typedef struct
{
  const char *name;
  bool allows_ties;
  GPtrArray *datasets;
  GArray *trials;
  GPtrArray *inputs; /* of ScInUse */
} ScSuite;

typedef enum
{
  SC_OUTCOME_PASSED,
  SC_OUTCOME_FAILED,
  SC_OUTCOME_ERROR,
  SC_N_OUTCOMES,
} ScOutcome;

/* The texts of a case. All but the first three may be NULL. */
typedef enum
{
  SC_CASE_NAME,
  SC_CASE_KEY, /* changes with anything that the outcome depends on */
  SC_CASE_MESSAGE,
  SC_CASE_KIND, /* alike for failures that are taken for one */
  SC_CASE_COMMAND,
  SC_CASE_COST,    /* in real spots */
  SC_CASE_PICTURE, /* a PNG in base64 */
  /* Only the first of its kind has these. */
  SC_CASE_CAUSE,
  SC_CASE_FAMILY,
  SC_CASE_LEVEL,
  SC_CASE_DIAGNOSIS,
  SC_CASE_FILE, /* of the shrunk case */
  SC_CASE_FILE_NOTE,
  SC_N_CASE_TEXTS,
} ScCaseText;

/* Its figures, which are NAN where they don't apply. Counts are over all its frames. */
typedef enum
{
  SC_CASE_NUMBER, /* from 1, in the suite */
  SC_CASE_FRAMES,
  SC_CASE_FAILED_FRAMES,
  SC_CASE_DIFFERING_PIXELS,
  SC_CASE_SPOTS_A,
  SC_CASE_SPOTS_B,
  SC_CASE_DIGEST_A, /* of the strong pixels' places */
  SC_CASE_DIGEST_B,
  SC_CASE_MS_A, /* the median of a frame */
  SC_CASE_MS_B,
  SC_CASE_REAL_A, /* on the first frame that fails */
  SC_CASE_REAL_B,
  SC_CASE_SECONDS,
  SC_N_CASE_FIGURES,
} ScCaseFigure;

typedef struct
{
  ScOutcome outcome;
  char *texts[SC_N_CASE_TEXTS];
  double figures[SC_N_CASE_FIGURES];
} ScBatteryCase;

typedef struct
{
  char *name, *labels[SC_N_SIDES];
  char *key;        /* of its suite's trials */
  uint32_t planned; /* the whole suite's cases */
  uint32_t shard, n_shards;
  bool is_finished;
  GPtrArray *cases; /* in the suite's order */
} ScBattery;

typedef struct
{
  const ScSuite *suite;
  uint32_t shard, n_shards;
  const ScBattery
      *earlier; /* an unfinished run whose cases are taken where they still hold; or NULL */
  const char *case_folder;
  GBytes *(*draw) (const ScComparison *comparison, const ScSketch *sketch);
  /* After each case. Returning false stops the run. */
  bool (*report) (const ScBattery *battery, void *data);
  void *data;
} ScBatteryRun;

/* Whatever goes wrong is the outcome of a case. */
ScBattery *sc_battery_run (const ScBatteryRun *run);

ScBattery *sc_battery_new (void);
void sc_battery_free (ScBattery *battery);
/* Appends a case without texts or figures. */
ScBatteryCase *sc_battery_add (ScBattery *battery);
ScBatteryCase *sc_battery_add_copy (ScBattery *battery, const ScBatteryCase *from);
uint32_t sc_battery_count (const ScBattery *battery, ScOutcome outcome);
/* The first case whose text @which is @text, or NULL. */
const ScBatteryCase *sc_battery_find (const ScBattery *battery, ScCaseText which, const char *text);
/* The diagnosed case that stands for a failed one, or NULL. Kinds that came to the same cause share
 * one. */
const ScBatteryCase *sc_battery_example (const ScBattery *battery, const ScBatteryCase *failed);
/* "3 passed, 1 failed, 0 errors" */
char *sc_battery_tally_text (const ScBattery *battery);
/* Sentences on how the results and the speed differ from a @baseline's. */
GStrv sc_battery_changes (const ScBattery *battery, const ScBattery *baseline);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ScBattery, sc_battery_free)
