/* A workspace: what a window has open, and how. docs/window.md gives the file's format. */
#pragma once

#include "analysis/prepare/preparation.h"
#include "render/look.h"

#define SC_WORKSPACE_FORMAT "spotcheck-workspace"
#define SC_WORKSPACE_VERSION 1

/* The window's three. */
typedef enum
{
  SC_VIEW_COMPARE,
  SC_VIEW_INSPECT,
  SC_VIEW_TUNE,
} ScViewKind;

extern const char *const sc_view_names[];

/* How a scan is shown. */
typedef struct
{
  uint32_t hit_spots;
  uint32_t grid_columns; /* 0 for a plot */
  bool grid_snakes;      /* every other row runs backwards */
} ScScanLook;

/* Owns its paths and its preparation's shapes. */
typedef struct
{
  GStrv paths;
  ScOpenOptions options;
  uint32_t index;
  ScPreparation preparation;
  ScSide sides[SC_N_SIDES];
  bool linked;
  ScSide baseline; /* without an engine, unless a trial is under way */
  ScViewKind view;
  bool follows;
  const char *scan; /* interned: the path of its scan, or NULL */
  ScLook look;
  ScScanLook scan_look;
  double zoom;    /* NAN for fitting the frame to the window */
  ScPoint centre; /* NAN for the frame's middle */
} ScWorkspace;

/* Without files or sides, and otherwise as a new window. */
ScWorkspace *sc_workspace_new (void);
void sc_workspace_free (ScWorkspace *workspace);

/* Errors name the file. Paths are stored relative to it. */
bool sc_workspace_save (const ScWorkspace *workspace, const char *path, GError **error);
ScWorkspace *sc_workspace_load (const char *path, GError **error);
bool sc_is_workspace (const char *path);

/* The path of a plugin that opening the workspace would run, or NULL. */
const char *sc_workspace_plugin (const ScWorkspace *workspace);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ScWorkspace, sc_workspace_free)
