/* The lists in the settings "untrusted" and "scan_range", whose items stand between semicolons.
 * Their numbers mean what they do in DIALS. */
#pragma once

#include "core/geometry.h"
#include "core/mask.h"

typedef enum
{
  SC_UNTRUSTED_PANEL,
  SC_UNTRUSTED_RECTANGLE, /* x0 x1 y0 y1 */
  SC_UNTRUSTED_CIRCLE,
  SC_UNTRUSTED_POLYGON,
  SC_UNTRUSTED_PIXEL, /* y x */
  SC_UNTRUSTED_ROI,   /* all outside such a rectangle, on every panel */
  SC_UNTRUSTED_RANGE, /* two resolutions */
  SC_N_UNTRUSTED_KINDS,
} ScUntrustedKind;

extern const char *const sc_untrusted_names[SC_N_UNTRUSTED_KINDS];

typedef struct
{
  ScUntrustedKind kind;
  uint32_t panel, count;
  double *numbers;
} ScUntrusted;

/* An array of ScUntrusted, or NULL if @text is no such list. */
GArray *sc_untrusted_parse (const char *text);
bool sc_untrusted_is_valid (const char *text);

/* Sets the pixels of @mask that a shape covers. It leaves a range to the caller. */
bool sc_untrusted_fill (const ScUntrusted *shape, const ScSurface *surface, ScMask *mask,
                        GError **error);
void sc_fill_border (ScMask *mask, ScRegion block, ScRegion within);

bool sc_scan_range_is_valid (const char *text);
/* An empty list has every image. */
bool sc_scan_range_has (const char *text, double image);
