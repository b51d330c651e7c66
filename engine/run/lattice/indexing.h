/* The crystal lattices that a result's spots lie on. */
#pragma once

#include "io/json.h"
#include "run/lattice/attempt.h"

#define SC_MAX_CRYSTALS 4U
/* A frame with fewer is a blank. */
#define SC_LEAST_INDEXED_SPOTS 10U

/* Zeroed, it looks for one lattice of any cell. */
typedef struct
{
  ScMatrix cell;
  bool has_cell;
  uint32_t more_crystals;
} ScIndexOptions;

/* A plain value. */
typedef struct
{
  ScCrystal crystals[SC_MAX_CRYSTALS]; /* without any, the first has the best try's score */
  uint32_t n_crystals;
  const char *reason; /* why there is none (static, translated), or NULL */
  double time_ms;
} ScIndexing;

/* On the engine that @runner is on, which is a built-in one. Finding no lattice is no failure. */
bool sc_index (ScRunner *runner, const ScResult *result, ScIndexOptions options,
               ScIndexing *indexing, GError **error);

/* The same on the CPU, where nothing can fail. */
ScIndexing sc_index_on_cpu (const ScResult *result, ScIndexOptions options, uint32_t threads);
/* @text is as for sc_cell_parse(); or NULL or empty for any cell. */
bool sc_index_options_parse (const char *text, ScIndexOptions *options, GError **error);

/* The members of an object. */
void sc_json_indexing (ScJson *json, const ScIndexing *indexing, const ScFrame *frame);
/* Where the lattice puts the beam, as --beam-x and --beam-y count. True if that is clearly not
 * where
 * @frame has it. */
bool sc_lattice_beam (const ScLattice *lattice, const ScFrame *frame, ScPoint *beam);
