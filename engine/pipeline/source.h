/* Opens datasets and reads frames in the background. A failure leaves the current frame in place.
 *
 * Signals: "changed" when the frame or the loading state does; "failed" with a message. */
#pragma once

#include "io/dataset.h"
#include "render/picture.h"

#include <glib-object.h>

#define SC_TYPE_SOURCE (sc_source_get_type ())
G_DECLARE_FINAL_TYPE (ScSource, sc_source, SC, SOURCE, GObject)

ScSource *sc_source_new (void);

void sc_source_open (ScSource *self, const char *path, uint32_t index);

/* Another frame of the open dataset. */
void sc_source_seek (ScSource *self, uint32_t index);

/* These two are NULL until a frame has loaded. */
ScDataset *sc_source_dataset (ScSource *self);
const ScPicture *sc_source_picture (ScSource *self);

/* The frame that is shown, and the one last asked for. Stepping starts from the second, so that it
 * gets past a frame that cannot be read. */
uint32_t sc_source_index (ScSource *self);
uint32_t sc_source_wanted_index (ScSource *self);

bool sc_source_is_loading (ScSource *self);
