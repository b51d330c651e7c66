/* A side is an engine running an algorithm with settings. This is how sides are read from text,
 * compared and written; runner.h runs them. */
#pragma once

#include "run/registry.h"

typedef struct ScEngine ScEngine;

typedef enum
{
  SC_SIDE_A,
  SC_SIDE_B,
  SC_N_SIDES,
} ScSideId;

/* A plain value: copy it freely. */
typedef struct
{
  const ScEngine *engine;
  const char *argument; /* interned: the "1" of "cuda:1", or NULL */
  const ScAlgorithm *algorithm;
  ScSettings settings;
} ScSide;

/* What --algorithm and --set say for all sides. Both may be NULL. */
typedef struct
{
  const char *algorithm;
  const char *const *assignments;
  bool from_starters; /* sides begin from their algorithm's starter preset, as in the window */
} ScSideDefaults;

/* Reads @count texts such as "emulated,waves=32". A shared assignment goes to each side that can
 * take it, and is refused if none can. */
bool sc_sides_parse (const char *const *texts, uint32_t count, ScSideDefaults defaults,
                     ScSide *sides, GError **error);

bool sc_side_parse (const char *text, ScSide *side, GError **error);

/* Sets the engine from "NAME" or "NAME:ARGUMENT". */
bool sc_side_set_engine (ScSide *side, const char *text, GError **error);

/* Refuses settings that contradict each other or the engine. */
bool sc_side_check (const ScSide *side, GError **error);

bool sc_side_equal (const ScSide *a, const ScSide *b);

/* Whether two sides ask for the same spots, whatever their engines and kernels. */
bool sc_sides_ask_alike (const ScSide *a, const ScSide *b);

/* Gives @side the algorithm and settings of @leader, but leaves it its engine and kernel settings.
 */
void sc_side_follow (ScSide *side, const ScSide *leader);

/* Whether two sides' engines would make the same mask in the same way. */
bool sc_sides_share_threshold (const ScSide *a, const ScSide *b);

/* Its settings, with "auto" replaced where @frame, which may be NULL, says what it stands for. */
ScSettings sc_side_resolve (const ScSide *side, const ScFrame *frame);

/* Changes to an algorithm's starter, keeping the settings that the old algorithm also has. */
void sc_side_set_algorithm (ScSide *side, const ScAlgorithm *algorithm);

/* Does nothing if its algorithm has no such setting. */
void sc_side_set (ScSide *side, const char *name, double value);

/* The file of a foreign side's work, interned; or NULL. */
const char *sc_side_file (const ScSide *side);
/* Whether its argument begins with a path, and so moves with a folder. */
bool sc_side_names_path (const ScSide *side);
/* Whether it runs the user's own code. */
bool sc_side_is_plugin (const ScSide *side);
bool sc_side_has_waves (const ScSide *side);

uint32_t sc_side_faults (const ScSide *side);

/* "cuda:1" */
char *sc_side_engine_text (const ScSide *side);

/* The engine and each setting that isn't the default, for sc_side_parse(). */
char *sc_side_to_text (const ScSide *side);

/* The same, where @shared's algorithm and settings, other than its kernel's, stand in for the
 * defaults. */
char *sc_side_to_text_against (const ScSide *side, const ScSide *shared);

/* The same with the algorithm and every setting that decides the spots, so that it outlasts a
 * change of defaults. Interned. */
const char *sc_side_full_text (const ScSide *side);
/* For people: "GPU kernel, emulated on CPU, with fault square-32". */
char *sc_side_label (const ScSide *side);

/* Puts "side A failed: " before the message. */
void sc_error_name_side (GError **error, ScSideId id);
