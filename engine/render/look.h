/* How the user wants a frame shown, whatever the frame. */
#pragma once

#include "analysis/explain/maps.h"
#include "render/colours.h"
#include "render/picture.h"
#include "render/viewport.h"

#define SC_MAX_RINGS 8

typedef enum
{
  SC_MODE_OVERLAY,
  SC_MODE_SPLIT,
  SC_MODE_BLINK,
} ScMode;

typedef enum
{
  SC_LAYER_AGREEING = 1 << 0,
  SC_LAYER_DIFFERENCES = 1 << 1,
  SC_LAYER_PIXELS = 1 << 2,
  SC_LAYER_VALUES = 1 << 3,
  SC_LAYER_WAVES = 1 << 4,
  SC_LAYER_ICE = 1 << 5,   /* the rings that were detected */
  SC_LAYER_RINGS = 1 << 6, /* of resolution, with the beam centre */
  SC_LAYER_MASK = 1 << 7,
  SC_LAYER_REJECTED = 1 << 8,
  SC_LAYER_ALL_ICE = 1 << 9,
  SC_LAYER_AS_STORED = 1 << 10, /* panels are not assembled */
  SC_USUAL_LAYERS = SC_LAYER_REJECTED - 1,
} ScLayer;

#define SC_N_LAYERS 11

/* Resolutions in Å. With none, they are chosen to suit the frame. */
typedef struct
{
  uint32_t count;
  double d[SC_MAX_RINGS];
} ScRings;

typedef enum
{
  SC_PROBE_NONE,
  SC_PROBE_LINE,
  SC_PROBE_RECTANGLE,
} ScProbeKind;

/* What is being measured. */
typedef struct
{
  ScProbeKind kind;
  double points[4]; /* x and y of its two ends or corners: on the detector, or in its picture */
  uint32_t width;   /* of a line */
} ScProbe;

/* A plain value. */
typedef struct
{
  ScMode mode;
  const ScColourMap *colours;
  uint32_t layers; /* of ScLayer */
  bool auto_contrast;
  ScContrast contrast; /* while that is off */
  ScScale scale;
  ScMap map;
  ScRings rings;
  ScProbe probe;
} ScLook;

ScLook sc_look_default (void);

/* For files, options and actions, each up to a NULL. Layers are in the order of their bits. */
extern const char *const sc_mode_names[], *const sc_layer_names[], *const sc_map_names[],
                                                                       *const sc_probe_names[],
                                                                           *const sc_scale_names[];

/* These set one thing by its name, or fail with the choices. */
bool sc_look_set_mode (ScLook *look, const char *name, GError **error);
bool sc_look_set_scale (ScLook *look, const char *name, GError **error);
bool sc_look_set_map (ScLook *look, const char *name, GError **error);
bool sc_look_set_colours (ScLook *look, const char *name, GError **error);
bool sc_look_set_layer (ScLook *look, const char *name, bool on, GError **error);
bool sc_look_set_contrast (ScLook *look, ScContrast contrast, GError **error);
