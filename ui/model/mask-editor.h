/* The tool in the user's hand, the shape that is being drawn or is selected, and whether the mask
 * is saved. The mask itself is part of the setup.
 *
 * Emits "ring-picked", with its x and y, when the ring tool asks for a fit. */
#pragma once

#include "model/setup.h"
#include "render/scene.h"

/* What dragging on the image does. The first four draw the ScShapeKind of the same number. */
typedef enum
{
  SC_TOOL_RECTANGLE,
  SC_TOOL_CIRCLE,
  SC_TOOL_POLYGON,
  SC_TOOL_BAND,
  SC_TOOL_SELECT, /* a shape */
  SC_TOOL_LINE,
  SC_TOOL_AREA,
  SC_TOOL_GEOMETRY,
  SC_TOOL_RING,
  SC_TOOL_PAN,
} ScTool;

#define SC_NO_SHAPE UINT32_MAX

#define SC_TYPE_MASK_EDITOR (sc_mask_editor_get_type ())
G_DECLARE_FINAL_TYPE (ScMaskEditor, sc_mask_editor, SC, MASK_EDITOR, ScModel)

ScMaskEditor *sc_mask_editor_new (ScSetupModel *setup);

ScTool sc_editor_tool (ScMaskEditor *self);
/* Adds the mask, the draft and the selected shape. */
void sc_editor_add_to_scene (ScMaskEditor *self, ScScene *scene);
/* Copies it. One without numbers removes it. */
void sc_editor_set_draft (ScMaskEditor *self, ScShape draft);
/* Takes a corner off an unfinished polygon. Returns false without one. */
bool sc_editor_undo_corner (ScMaskEditor *self);
void sc_editor_pick_ring (ScMaskEditor *self, ScPoint at);

uint32_t sc_editor_selected (ScMaskEditor *self);
void sc_editor_select (ScMaskEditor *self, uint32_t index);
/* Takes @changed as the mask, and selects its shape @index; or if it is NULL, reports @error. */
void sc_editor_take_shapes (ScMaskEditor *self, ScShapes *changed, uint32_t index,
                            const GError *error);
void sc_editor_remove (ScMaskEditor *self, uint32_t index);

/* Notes that @shapes are in a file. @mask_file is its path, or NULL if it is a workspace. */
void sc_editor_mark_saved (ScMaskEditor *self, const ScShapes *shapes, const char *mask_file);
bool sc_editor_is_unsaved (ScMaskEditor *self);
/* The file that holds just the present mask, or NULL. */
const char *sc_editor_file (ScMaskEditor *self);
