/* What the view's tool makes of the pointer. Positions are in the frame. */
#pragma once

#include "view.h"

typedef enum
{
  SC_GRIP_BEAM,
  SC_GRIP_RING,
  SC_GRIP_ICE,
} ScGrip;

/* Start with only @view set. */
typedef struct
{
  ScView *view;
  bool is_pressed;
  ScPoint start;
  double zoom;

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

/* How to use a tool, for the status bar. */
const char *sc_tool_hint (ScTool tool);
