/* The model that a window's widgets observe: its pipeline, and how the user wants that shown.
 *
 * Its properties, which are also the window's actions, are listed in view-properties.c. Signals:
 * "changed" when the scene does; "reveal" and "reveal-wave" when the selection or the focused wave
 * should come into view; "pointer-moved"; "inspect" when the user asks about a pixel; "ring-picked"
 * with its x and y; "wants-plugin" when a case names one; "failed" with a message. */
#pragma once

#include "exchange/workspace.h"
#include "pipeline/curves.h"
#include "pipeline/pipeline.h"
#include "pipeline/scanner.h"
#include "render/event-scene.h"

/* What dragging on the image does. The first four draw the ScShapeKind of the same number. */
typedef enum
{
  SC_TOOL_RECTANGLE,
  SC_TOOL_CIRCLE,
  SC_TOOL_POLYGON,
  SC_TOOL_BAND,
  SC_TOOL_LINE,
  SC_TOOL_AREA,
  SC_TOOL_GEOMETRY,
  SC_TOOL_RING,
  SC_TOOL_PAN,
} ScTool;

#define SC_NO_DIFFERENCE UINT32_MAX

#define SC_TYPE_VIEW (sc_view_get_type ())
G_DECLARE_FINAL_TYPE (ScView, sc_view, SC, VIEW, GObject)

ScView *sc_view_new (ScPipeline *pipeline);

ScPipeline *sc_view_pipeline (ScView *self);
ScSource *sc_view_source (ScView *self);
ScMode sc_view_mode (ScView *self);
bool sc_view_is_linked (ScView *self);

/* Valid until the main loop runs again. Its picture is NULL before the first frame. */
ScScene sc_view_scene (ScView *self);

/* Turns automatic contrast off. */
void sc_view_set_contrast (ScView *self, ScContrast contrast);

/* While the sides are linked, the other follows, apart from its engine and kernel settings. */
void sc_view_set_side (ScView *self, ScSideId id, const ScSide *side);

void sc_view_set_linked (ScView *self, bool linked);

/* The side that the sliders, the Spots page and exports are about. */
ScSideId sc_view_side_id (ScView *self);
const ScSide *sc_view_side (ScView *self);

/* Gives both sides that one's settings, and unlinks them so that B can be tuned against A. */
void sc_view_pin (ScView *self);

/* An algorithm that the side has had before comes back as it was tuned. */
void sc_view_set_algorithm (ScView *self, ScSideId id, const ScAlgorithm *algorithm);

/* @step is −1 to undo a change of the sides, and 1 to redo it. */
bool sc_view_can_undo (ScView *self, int32_t step);
void sc_view_undo (ScView *self, int32_t step);

/* Of that side, or NULL. The last one stays until the next is ready. */
const ScSurvey *sc_view_survey (ScView *self);
bool sc_view_survey_is_current (ScView *self);

ScCurves *sc_view_curves (ScView *self);
bool sc_view_shows_curves (ScView *self);

/* Selects a place and brings it into view. */
void sc_view_reveal (ScView *self, ScPoint at);

/* Reveals the difference @step places on from the selected one, going round at the ends. */
void sc_view_step_difference (ScView *self, int32_t step);
void sc_view_select_difference (ScView *self, uint32_t index);
uint32_t sc_view_selected_difference (ScView *self);

/* The pixel under the pointer; NAN when there is none. */
ScPoint sc_view_pointer (ScView *self);
void sc_view_set_pointer (ScView *self, ScPoint pixel);

/* The same for an event, in mm. */
void sc_view_set_event_pointer (ScView *self, ScPlane plane, ScPoint at);
ScPlane sc_view_pointer_plane (ScView *self);
/* Selects a pixel without moving the view. */
void sc_view_inspect (ScView *self, ScPoint pixel);

void sc_view_focus_wave (ScView *self, ScWaveFocus focus);

/* Opening a case brings its own sides. This keeps the present ones for the first file. */
void sc_view_keep_sides (ScView *self);

/* Gives the sides these texts, and links them if they ask for the same. */
void sc_view_parse_sides (ScView *self, const char *a, const char *b);

/* Opens the demo, and gives side B two faults until other data are opened. */
void sc_view_show_faults (ScView *self);

/* Takes the settings and sides that a case brings. Unless it @is_trusted, the default engine stands
 * in for a plugin, and "wants-plugin" is emitted. */
void sc_view_adopt_case (ScView *self, const ScFrame *frame, bool is_trusted);

/* Drawing and measuring. */
ScTool sc_view_tool (ScView *self);
const ScShapes *sc_view_shapes (ScView *self);
/* One step of the history. */
void sc_view_set_shapes (ScView *self, const ScShapes *shapes);
/* The same for @longer, which it takes; or if that is NULL, reports @error. */
void sc_view_take_shapes (ScView *self, ScShapes *longer, const GError *error);
/* Notes that @shapes are in a file. @mask_file is its path, or NULL if it is a workspace. */
void sc_view_mark_saved (ScView *self, const ScShapes *shapes, const char *mask_file);
bool sc_view_has_unsaved_mask (ScView *self);
/* The file that holds just the present mask, or NULL. */
const char *sc_view_mask_file (ScView *self);
/* Copies it. One without numbers removes it. */
void sc_view_set_draft (ScView *self, ScShape draft);
void sc_view_set_probe (ScView *self, ScProbe probe);
/* Asks for the ring near a place on the detector to be fitted. */
void sc_view_pick_ring (ScView *self, ScPoint at);
void sc_view_set_rings (ScView *self, ScRings rings);
/* Shows rings and read-outs for @geometry, until sc_view_commit_geometry() has reopened the data
 * with it, or NULL ends it. */
void sc_view_preview_geometry (ScView *self, const ScGeometry *geometry);
void sc_view_commit_geometry (ScView *self);
/* For the frame that is shown or being loaded, until another is. @marks may be NULL. */
void sc_view_set_sent_marks (ScView *self, GArray *marks);
/* A fixed contrast then outlasts the opening of other data. */
void sc_view_keep_contrast (ScView *self);

/* A tracker event. The scene's is NULL unless one is open. */
ScEventScene sc_view_event_scene (ScView *self);
/* Copies @seed, which may be NULL. */
void sc_view_select_seed (ScView *self, const ScSeed *seed);

/* The whole dataset. */
ScScanner *sc_view_scanner (ScView *self);
ScScanLook sc_view_scan_look (ScView *self);
/* For @n_sides 0, B is scanned too if that could show anything. */
void sc_view_scan (ScView *self, uint32_t n_sides);
bool sc_view_scan_is_stale (ScView *self);
/* Returns false if the scan has no such frame in that direction. */
bool sc_view_seek_in_scan (ScView *self, ScSeek what, int32_t step);
/* Ends playing, following and scanning. */
void sc_view_stop (ScView *self);

/* All but the zoom; NULL without a frame. */
ScWorkspace *sc_view_workspace (ScView *self);
void sc_view_restore (ScView *self, const ScWorkspace *workspace);
