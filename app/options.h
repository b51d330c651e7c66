/* The options that the window and the subcommands share. */
#pragma once

#include "find/side.h"
#include "io/dataset.h"

typedef enum
{
  SC_OPTIONS_FRAME = 1 << 0,    /* FILE..., --frame, and how to read them */
  SC_OPTIONS_SETTINGS = 1 << 1, /* --algorithm, --set, --settings, --preset */
  SC_OPTIONS_SIDES = 1 << 2,    /* --a, --b */
  SC_OPTIONS_JSON = 1 << 3,
  SC_OPTIONS_ENGINE = 1 << 4, /* --engine, as side A */
} ScOptionSet;

/* Starts zeroed. */
typedef struct
{
  GStrv files;
  uint32_t frame_index; /* from 0 */
  bool frame_given;
  ScOpenOptions open;
  char *sides[SC_N_SIDES];
  char *algorithm;
  GStrv assignments; /* begins with those of the preset */
  char *settings_file, *preset;
  gboolean json;
  bool from_starters; /* see ScSideDefaults */
} ScOptions;

/* Adds the options of @sets, a mask of ScOptionSet, to @context and parses the arguments. */
bool sc_options_parse (ScOptions *options, GOptionContext *context, uint32_t sets, char **argv,
                       GError **error);
void sc_options_clear (ScOptions *options);

ScSideDefaults sc_options_defaults (const ScOptions *options);

/* Sides A and B. */
bool sc_options_sides (const ScOptions *options, ScSide *sides, GError **error);

/* Prints "PROGRAM: MESSAGE" and returns the exit status for an error. */
int sc_report_error (const GError *error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (ScOptions, sc_options_clear)
