/* The subcommands of spotcheck-cli, and what they share. */
#pragma once

#include "batch/scan.h"
#include "compare/comparison.h"
#include "core/table.h"
#include "exchange/spot-formats.h"
#include "io/live/receiver.h"
#include "options.h"

typedef enum
{
  SC_EXIT_DONE,
  SC_EXIT_DIFFER,
  SC_EXIT_ERROR, /* with the error set */
} ScExit;

/* @argv begins with the subcommand's name; @context has its summary already. */
typedef ScExit ScCommandFunc (GOptionContext *context, char **argv, GError **error);

ScCommandFunc sc_command_info, sc_command_find, sc_command_compare, sc_command_about,
    sc_command_bench, sc_command_explain, sc_command_waves, sc_command_shrink, sc_command_conform,
    sc_command_sweep, sc_command_stats, sc_command_settings, sc_command_scan, sc_command_merge,
    sc_command_mask, sc_command_measure, sc_command_render, sc_command_bin, sc_command_centre,
    sc_command_drift, sc_command_project, sc_command_fit, sc_command_index, sc_command_tune,
    sc_command_battery;

#define SC_CELL_OPTION(text)                                                                       \
  {                                                                                                \
    "cell", 0, 0, G_OPTION_ARG_STRING, (text),                                                     \
        N_ ("The crystal’s cell, in Å and degrees, with its centring unless that is P"),           \
        "a,b,c,α,β,γ[,P]"                                                                       \
  }

#define SC_JUNIT_OPTION(path)                                                                      \
  {                                                                                                \
    "junit", 0, 0, G_OPTION_ARG_FILENAME, (path), N_ ("Also write the results as JUnit XML"),      \
        "FILE"                                                                                     \
  }
#define SC_NO_DIAGNOSIS_OPTION(flag)                                                               \
  {                                                                                                \
    "no-diagnosis", 0, 0, G_OPTION_ARG_NONE, (flag), N_ ("Don’t work out why the sides differ"),   \
        NULL                                                                                       \
  }
#define SC_SHARD_OPTION(text)                                                                      \
  {                                                                                                \
    "shard", 0, 0, G_OPTION_ARG_STRING, (text),                                                    \
        N_ ("Take share I of N, from 1 (default: the task of a Slurm job array)"), "I/N"           \
  }

void sc_print_table (const ScTable *table);
/* Takes @content, which is NULL after an error. */
ScExit sc_print_bytes (GBytes *content);

/* One side's line in the table of a comparison. */
typedef struct
{
  const ScSide *side;
  const char *label, *note;
  uint32_t parts; /* that its work was cut into, or 0 */
  double time_ms;
  uint32_t found;
  double candidates; /* or NAN */
} ScSideRow;

/* @headings are those of the parts, the things found and the candidates. */
void sc_print_sides (const ScSideRow *rows, const char *const *headings, bool agree,
                     double agreement, uint32_t matched, const char *verdict);

typedef struct
{
  uint32_t hit_spots;
  bool as_json;
  bool is_saved;            /* then a table lists only failures */
  bool has_lines;           /* its frames have been printed by sc_print_scan_line() */
  const ScLiveStatus *live; /* or NULL */
} ScScanReport;

/* A scan that failed is listed too, and is then an error. */
ScExit sc_report_scan (ScScan *scan, ScScanReport report, GError **error);
/* A frame as a line of JSON, at once and from any thread. */
void sc_print_scan_line (ScScan *scan, uint32_t index, uint32_t hit_spots);
/* @text may be NULL. */
bool sc_parse_hit_spots (const char *text, uint32_t *hit_spots, GError **error);

/* The frame that the options name. Starts zeroed. */
typedef struct
{
  ScDataset *dataset;
  uint32_t index;
  ScFrame *frame;
} ScSubject;

bool sc_subject_load (ScSubject *subject, const ScOptions *options, GError **error);
void sc_subject_clear (ScSubject *subject);

/* Loads the frame and reads @count sides, of which NULL texts take their default, or what a case
 * file holds. One side is A. */
bool sc_subject_load_with_sides (ScSubject *subject, const ScOptions *options, char *const *texts,
                                 uint32_t count, ScSide *sides, GError **error);

const char *sc_subject_file (const ScSubject *subject);
void sc_subject_print_warnings (const ScSubject *subject);

ScComparison *sc_subject_compare_sides (const ScSubject *subject, const ScSide *sides,
                                        GError **error);
/* Loads the frame, and runs and compares the options' two sides. */
ScComparison *sc_subject_compare (ScSubject *subject, const ScOptions *options, GError **error);

/* Prints why there is no GPU, if that is why @side is emulated. */
void sc_print_emulation_reason (const ScSide *side);

/* Loads the frame, and runs the side of --engine. */
ScResult *sc_subject_run (ScSubject *subject, const ScOptions *options, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (ScSubject, sc_subject_clear)
