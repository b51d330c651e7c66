/* What the view's tool makes of the pointer. Positions are in the frame. */
#pragma once

#include "model/models.h"

typedef enum
{
  SC_GRIP_BEAM,
  SC_GRIP_RING,
  SC_GRIP_ICE,
} ScGrip;

/* Start with only @view set. */
typedef struct
{
  ScModels *models;
  bool is_pressed;
  ScPoint start;
  double zoom;

  bool holds_shape; /* the selected one, by its @handle or if that is UINT32_MAX as a whole */
  uint32_t handle;
  ScGrip grip;
  uint32_t ring;
  double ice;          /* 1/d² */
  ScGeometry geometry; /* at the start */
} ScTools;

/* @zoom says how near counts as on something. */
void sc_tools_press (ScTools *tools, ScPoint at, double zoom);
/* Pressed or not. */
void sc_tools_move (ScTools *tools, ScPoint at);
void sc_tools_release (ScTools *tools, ScPoint at);
/* Closes a polygon. Returns whether one was being drawn. */
bool sc_tools_finish (ScTools *tools);

/* These two are for SC_TOOL_GEOMETRY. */
void sc_tools_grip (ScTools *tools);
void sc_tools_drag_geometry (ScTools *tools, ScPoint at);

/* These move and resize a shape of the mask. Their positions are on the detector, and @d is the
 * resolution there. */
void sc_tools_grip_shape (ScTools *tools, ScPoint at, double d);
void sc_tools_drag_shape (ScTools *tools, ScPoint from, ScPoint to, double d);
void sc_tools_drop_shape (ScTools *tools);

/* How to use a tool, for the read-out. */
const char *sc_tool_hint (ScTool tool);
