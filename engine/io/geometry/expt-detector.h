/* A detector of a DIALS experiment list. */
#pragma once

#include "core/frame.h"
#include "io/json.h"

/* Gives @frame the detector's panels, sensor and trusted pixels. @to_source is the beam's
 * "direction"; everything is turned so that the beam runs along our z. */
bool sc_expt_place (JsonObject *detector, ScVector to_source, bool sets_saturation, ScFrame *frame,
                    GError **error);
