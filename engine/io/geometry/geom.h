/* The text of a CrystFEL geometry, as the keys of each panel and bad region. */
#pragma once

#include "core/detector.h"
#include "io/options.h"

typedef struct
{
  char *name;
  GHashTable *keys; /* a panel's include the bare ones above its first line */
} ScGeomPart;

typedef struct
{
  ScGeomPart bare;
  GPtrArray *panels, *regions; /* of ScGeomPart */
  GString *unknown_keys;
} ScGeom;

/* Errors name the file. */
ScGeom *sc_geom_load (const char *path, GError **error);
ScGeom *sc_geom_parse (const char *text, GError **error);
void sc_geom_free (ScGeom *geom);

/* NULL if it is absent. */
const char *sc_geom_text (const ScGeomPart *part, const char *key);
/* NAN if it is absent. Parsing has checked that a number's key has one. */
double sc_geom_number (const ScGeomPart *part, const char *key);

/* How a panel lies in the data. */
typedef struct
{
  ScModuleAxis modules;
  uint32_t plane, plane_dim;
  bool is_transposed; /* its ss runs along the stored rows */
} ScGeomDims;

ScGeomDims sc_geom_dims (const ScGeomPart *panel);

/* Its fs or ss, in pixels and CrystFEL's axes. */
ScVector sc_geom_direction (const ScGeomPart *panel, const char *key);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ScGeom, sc_geom_free)
