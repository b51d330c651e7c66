/* How the user wants the frame shown, what they or another program have put on it, and which tool's
 * page is open. */
#pragma once

#include "model/model.h"
#include "pipeline/source.h"
#include "render/event-scene.h"

/* What the sidebar shows. */
typedef enum
{
  SC_PAGE_OF_VIEW,
  SC_PAGE_SPOTS,
  SC_PAGE_SCAN,
  SC_PAGE_MASK,
  SC_PAGE_MEASURE,
  SC_PAGE_CENTRE,
  SC_PAGE_DRIFT,
  SC_PAGE_BINNING,
} ScPageKind;

#define SC_TYPE_DISPLAY (sc_display_get_type ())
G_DECLARE_FINAL_TYPE (ScDisplay, sc_display, SC, DISPLAY, ScModel)

ScDisplay *sc_display_new (ScSource *source);

const ScLook *sc_display_look (ScDisplay *self);
void sc_display_set_look (ScDisplay *self, const ScLook *look);
ScPageKind sc_display_page (ScDisplay *self);
ScFitMethod sc_display_fit_method (ScDisplay *self);
bool sc_display_shows_curves (ScDisplay *self);
/* The frame as the look has it. @map may be NULL. */
ScScene sc_display_scene (ScDisplay *self, const ScPicture *map);

/* Turns automatic contrast off. */
void sc_display_set_contrast (ScDisplay *self, ScContrast contrast);
/* A fixed contrast then outlasts the opening of other data. */
void sc_display_keep_contrast (ScDisplay *self);
void sc_display_set_probe (ScDisplay *self, ScProbe probe);
void sc_display_set_rings (ScDisplay *self, ScRings rings);
/* Shows rings and read-outs for @geometry, until committing it has reopened the data with it, or
 * NULL ends it. */
void sc_display_preview_geometry (ScDisplay *self, const ScGeometry *geometry);
void sc_display_commit_geometry (ScDisplay *self);
/* For the frame that is shown or being loaded, until another is. @marks may be NULL. */
void sc_display_set_sent_marks (ScDisplay *self, GArray *marks);

/* For when the source has changed, and when the user has opened another document. */
void sc_display_follow_source (ScDisplay *self);
void sc_display_suit_document (ScDisplay *self);
