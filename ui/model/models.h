/* One window's models, and the scene that they make together. A widget watches the model that it
 * shows; one that shows the scene watches this, which passes on every "changed" and "failed". */
#pragma once

#include "model/display.h"
#include "model/findings.h"
#include "model/lattices.h"
#include "model/live.h"
#include "model/mask-editor.h"
#include "model/playback.h"
#include "model/selection.h"

#define SC_TYPE_MODELS (sc_models_get_type ())
G_DECLARE_FINAL_TYPE (ScModels, sc_models, SC, MODELS, ScModel)

struct _ScModels
{
  ScModel parent;
  ScPipeline *pipeline;
  ScSource *source;
  ScSetupModel *setup;
  ScDisplay *display;
  ScSelection *selection;
  ScMaskEditor *editor;
  ScPlayback *playback;
  ScLive *live;
  ScFindings *findings;
  ScLattices *lattices;
  GMenu *presets;

  /* For its own use. */
  uint32_t document;
  bool is_restoring;
};

ScModels *sc_models_new (ScPipeline *pipeline);

/* Both are valid until the main loop runs again. The picture, or the event, is NULL unless one is
 * open. */
ScScene sc_models_scene (ScModels *self);
ScEventScene sc_models_event_scene (ScModels *self);
/* Only Compare splits and blinks. */
ScMode sc_models_mode (ScModels *self);
/* The shown side's, or NULL. */
const ScResult *sc_models_result (ScModels *self);

/* All but the zoom and the scan; NULL without a frame from a file or a demo, so that nothing saved
 * can connect. */
ScWorkspace *sc_models_workspace (ScModels *self);
void sc_models_restore (ScModels *self, const ScWorkspace *workspace);
