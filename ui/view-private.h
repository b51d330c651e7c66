/* For the two files that make up ScView. */
#pragma once

#include "explain/maps.h"
#include "pipeline/background.h"
#include "pipeline/history.h"
#include "view.h"

struct _ScView
{
  GObject parent;
  ScPipeline *pipeline;
  ScMode mode;
  const ScColourMap *colours;
  uint32_t layers;
  bool auto_contrast;
  ScContrast contrast;
  ScDataset *dataset; /* the one that the contrast and the selection belong to */
  ScPoint selected, pointer;
  uint32_t difference;
  ScWaveFocus focus;

  bool linked, keeps_sides;
  ScSideId side;
  ScHistory *history;
  ScCurves *curves;
  bool shows_curves;

  ScMap map;
  ScBackground *mapper, *surveyor;
  const ScResult *mapped, *surveyed; /* only compared */
  ScSurvey *survey;                  /* the latest, which may be of an earlier result */
};

ScSetup sc_view_setup (ScView *self);

/* Takes the settings and sides that a case brings. */
void sc_view_adopt_case (ScView *self, const ScFrame *frame);
