/* The options that the window and the subcommands share. */
#pragma once

#include "analysis/prepare/preparation.h"
#include "exchange/workspace.h"
#include "run/side.h"

typedef enum
{
  SC_OPTIONS_FILES = 1 << 0,       /* FILE..., how to read them, and --mask */
  SC_OPTIONS_CHOICE = 1 << 5,      /* --frame */
  SC_OPTIONS_PREPARATION = 1 << 6, /* --sum, --mean, --max, --bin */
  SC_OPTIONS_FRAME = SC_OPTIONS_FILES | SC_OPTIONS_CHOICE | SC_OPTIONS_PREPARATION,
  SC_OPTIONS_SETTINGS = 1 << 1, /* --algorithm, --set, --settings, --preset */
  SC_OPTIONS_SIDES = 1 << 2,    /* --a, --b */
  SC_OPTIONS_JSON = 1 << 3,
  SC_OPTIONS_ENGINE = 1 << 4,      /* --engine, as side A */
  SC_OPTIONS_SECOND_SIDE = 1 << 7, /* --a for the same, and --b with no default */
  SC_OPTIONS_OF_FIND = SC_OPTIONS_FRAME | SC_OPTIONS_ENGINE | SC_OPTIONS_SETTINGS | SC_OPTIONS_JSON,
  SC_OPTIONS_OF_COMPARE =
      SC_OPTIONS_FRAME | SC_OPTIONS_SIDES | SC_OPTIONS_SETTINGS | SC_OPTIONS_JSON,
} ScOptionSet;

/* Starts zeroed. */
typedef struct
{
  GStrv files;
  bool names_event;     /* they are one tracker event, whose algorithm is then the default */
  uint32_t frame_index; /* from 0 */
  bool frame_given;
  ScOpenOptions open;
  ScPreparation preparation;
  char *mask_file;
  char *sides[SC_N_SIDES];
  char *algorithm;
  GStrv assignments; /* begins with those of the preset */
  char *settings_file, *preset;
  gboolean json, takes_frames;
  GPtrArray *inputs;  /* of ScInUse: the files that the options name, besides the dataset's */
  bool from_starters; /* see ScSideDefaults */
} ScOptions;

/* Adds the options of @sets, a mask of ScOptionSet, to @context and parses the arguments. */
bool sc_options_parse (ScOptions *options, GOptionContext *context, uint32_t sets, char **argv,
                       GError **error);
void sc_options_clear (ScOptions *options);

/* The live address that is the one FILE, or NULL. */
const char *sc_options_address (const ScOptions *options);
/* The files that were named, which must be some; or a live source's next images, up to --frame. */
ScDataset *sc_options_open (const ScOptions *options, GError **error);
/* The value of --@flag. A NULL @text leaves @value. */
bool sc_parse_count_option (const char *flag, const char *text, uint32_t least, uint32_t most,
                            uint32_t *value, GError **error);

/* The same for "WxH". */
bool sc_parse_size_option (const char *flag, const char *text, uint32_t *width, uint32_t *height,
                           GError **error);
ScSideDefaults sc_options_defaults (const ScOptions *options);

/* Sides A and B. */
bool sc_options_sides (const ScOptions *options, ScSide *sides, GError **error);

/* The workspace that is the one FILE, changed by the options that were given; or else one of the
 * options alone. Without a FILE it has no paths. */
ScWorkspace *sc_options_workspace (const ScOptions *options, GError **error);
bool sc_options_name_workspace (const ScOptions *options);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (ScOptions, sc_options_clear)
