/* A CrystFEL geometry applied to the frames of one file, from which it may take values and masks.
 */
#pragma once

#include "io/format.h"
#include "io/geometry/geom.h"

typedef struct ScGeomFrames ScGeomFrames;

/* Tells @options where in an HDF5 file the frames are. */
ScGeomFrames *sc_geom_frames_new (const char *path, const char *data_path, ScOpenOptions *options,
                                  GError **error);
void sc_geom_frames_free (ScGeomFrames *self);

/* Places and masks a frame that @reader has just read. */
bool sc_geom_frames_apply (ScGeomFrames *self, const ScReader *reader, uint32_t index,
                           bool sets_saturation, ScFrame *frame, GError **error);
