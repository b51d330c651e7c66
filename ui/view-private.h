/* For the files that make up ScView. */
#pragma once

#include "pipeline/history.h"
#include "pipeline/worker.h"
#include "view.h"

struct _ScView
{
  GObject parent;
  ScPipeline *pipeline;
  ScLook look;
  uint32_t document; /* the source's, to which the contrast and the selection belong */
  bool keeps_contrast, is_restoring;
  ScPoint selected, pointer;
  uint32_t difference;
  ScWaveFocus focus;
  bool shows_magnifier, shows_kernel_settings;

  bool linked, keeps_sides;
  uint32_t shown_faults; /* that sc_view_show_faults() gave side B */
  ScSideId side;
  ScHistory *history;
  ScCurves *curves;
  bool shows_curves;

  ScWorker *mapper, *surveyor;
  ScSurvey *survey; /* the latest, which may be of an earlier result */

  ScTool tool;
  uint32_t edits;
  ScShapeKind draft_kind;
  GArray *draft;
  ScShapes *saved_shapes;
  char *mask_file;
  ScGeometry preview;
  bool has_preview, preview_is_committed;
  GArray *sent_marks;
  uint64_t marked_frame; /* the document and index that they are for; 0 until it has loaded */

  ScSeed seed;
  bool has_seed;
  ScPlane pointer_plane;
  ScFitMethod fit_method;
  bool is_for_events;
  ScSetup other_setup; /* the sides that the other kind of document had, without shapes */

  ScScanner *scanner;
  ScScanLook scan_look;
  bool was_following, scans_when_open;
  uint32_t play_rate;
  guint play_timer;
  double last_step_ms;
};

void sc_view_install_properties (GObjectClass *klass);
void sc_view_update_map (ScView *self);
void sc_view_update_survey (ScView *self);

ScSetup sc_view_setup (ScView *self);
/* Records it in the history. */
void sc_view_change (ScView *self, ScSetup setup);
/* For a new document: a case brings its sides, and the user's own data end the demo's faults. */
void sc_view_suit_sides (ScView *self, const ScFrame *frame);

/* These two are called when the source changes. */
void sc_view_update_drawing (ScView *self);
void sc_view_update_following (ScView *self);
void sc_view_set_playing (ScView *self, bool playing);
/* Gives the sides an algorithm for the kind of document that has been opened. */
void sc_view_suit_document (ScView *self);
